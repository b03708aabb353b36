/* Checks the files that are for the host: that it can read each rule of _redirects and that the
 * rule leads somewhere, and that the links of 404.html work. */
#include "audit/auditor.h"

#include "base/file.h"
#include "base/url.h"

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
        auditor_blame(auditor, file,
                      (struct other_fault){.fault = rule->spoils_file ? &spoils_file : &malformed,
                                           .target.page = password_hide(arena, rule->text),
                                           .detail = str_from(rule->problem),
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

/* A host shows 404.html at whatever address was asked for. Its relative links then start from
 * there, and so lead nowhere. */
static const struct fault relative_links = {
    KIND_BROKEN_METADATA, 0,
    "the host shows this page at any depth, where relative links such as {detail} break "
    "(sphinx-notfound-page makes them absolute)"};

static bool depends_on_depth(struct arena *arena, struct str href)
{
    struct url url;
    href = url_tidy(arena, href);
    return href.size && !ascii_is_one_of(href.data[0], "#?") &&
           url_parse(arena, &(struct url){.path = STR("/")}, href, &url) &&
           url.scheme == URL_LOCAL && !url.rooted;
}

static void check_page(struct auditor *auditor, struct node *file, bool is_served)
{
    const struct page *page = file->page;
    arena_reset(&auditor->scratch);
    if (page->base && !depends_on_depth(&auditor->scratch, ref_text(page->base)))
        return;
    PAGE_EACH_REF (use, ref_at, page) {
        struct str href = ref_text(ref_at->ref);
        if (ref_at->ref->type == REF_LINK && depends_on_depth(&auditor->scratch, href)) {
            auditor_blame_file(auditor, is_served ? &relative_links : NULL, file,
                               use->line + ref_at->line, href);
            return;
        }
    }
}

void audit_error_pages(struct auditor *auditor)
{
    struct tree *tree = auditor->tree;
    ARRAY_EACH (folder, &tree->folders) {
        bool is_served =
            tree->hosting->traits & ((*folder)->parent ? HOSTING_HAS_NESTED_404 : HOSTING_HAS_404);
        if (!is_served && !auditor->outcomes->keeps_unchecked)
            return;
        struct node *file = tree_child(tree, *folder, STR("404.html"));
        if (file && file->page)
            check_page(auditor, file, is_served);
    }
}
