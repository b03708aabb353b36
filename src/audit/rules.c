/* Checks each rule of _redirects: that the host can read it, and that it leads somewhere. */
#include "audit/auditor.h"

#include "base/file.h"
#include "base/password.h"

static const struct fault unreadable = {KIND_BROKEN_METADATA, 0,
                                        "cannot read the redirect rules ({detail})"};
static const struct fault malformed = {KIND_BROKEN_METADATA, 0,
                                       "this redirect rule is not used: {detail}"};
static const struct fault spoils_file = {
    KIND_BROKEN_METADATA, 0, "the host ignores all redirect rules because of this one: {detail}"};
static const struct fault too_large = {
    KIND_BROKEN_METADATA, 0,
    "the host ignores all redirect rules, since their file has more than {detail} bytes"};

static void check_rule(struct auditor *auditor, struct node *file, const struct host_rule *rule)
{
    const struct host_rules *rules = auditor->tree->host_rules;
    struct arena *arena = &auditor->outcomes->arena;
    if (rule->problem) {
        outcomes_add_fault(
            auditor->outcomes, auditor->checker,
            &(struct other_fault){.fault = rule->spoils_file ? &spoils_file : &malformed,
                                  .target.page = password_hide(arena, rule->text),
                                  .detail = str_from(rule->problem),
                                  .file = link_file_of(auditor->checker, file),
                                  .line = rule->line});
        return;
    }
    struct stated_link link = {rule->to, ROLE_RULE_DESTINATION, auditor->tree->root, file,
                               rule->line};
    struct target target;
    struct verdict verdict = auditor_judge(auditor, &link, &target);
    if (host_rule_has_open_end(rule) || rule->needs_query ||
        (rule->origin.scheme != URL_LOCAL && !url_same_origin(&rule->origin, &rules->site) &&
         str_starts(rule->to, "/")))
        verdict_skip(&verdict, SKIP_HOST_RULE);
    auditor_record(auditor, &link, &target, &verdict);
}

void audit_host_rules(struct auditor *auditor)
{
    const struct host_rules *rules = auditor->tree->host_rules;
    if (!rules)
        return;
    struct node *file = tree_child(auditor->tree, auditor->tree->root, STR(HOST_RULES_NAME));
    auditor_note_read(auditor, file);
    if (rules->error) {
        array_push(&auditor->outcomes->unread, file->path);
        auditor_blame_file(auditor, &unreadable, file, 0, str_from(file_error(rules->error)));
    }
    if (rules->is_too_large)
        auditor_blame_file(auditor, &too_large, file, 0,
                           arena_format(&auditor->scratch, "%u", rules->hosting->largest_file));
    ARRAY_EACH (rule, &rules->all)
        check_rule(auditor, file, rule);
}
