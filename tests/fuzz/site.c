/* The targets for what is read of a site besides its links. */
#include "targets.h"

#include "audit/slip.h"
#include "html/parser.h"
#include "site/host_rules.h"

/* The first line is the path that is asked for, and the rest is _redirects. */
void fuzz_redirects(struct arena *arena, struct str input)
{
    static const char *const hosts[] = {"gitlab", "netlify", "cloudflare"};
    struct url root = {.path = STR("/")}, url;
    if (!url_parse(arena, &root, str_take_line(&input), &url) || url.scheme != URL_LOCAL)
        url = root;
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        struct host_rules *rules = host_rules_new(hosting_find(str_from(hosts[i])), &root, input);
        ARRAY_EACH (rule, &rules->all) {
            require(rule->problem || (rule->status >= 100 && rule->to.size),
                    "a rule has a problem, or a status and a destination");
            if (rules->is_ignored || rule->problem || rule->wildcards ||
                !host_rules_is_certain(rules, rule))
                continue;
            const struct host_rule *first =
                host_rules_ask(rules, arena, &(struct url){.path = rule->from}, false).rule;
            require(first && first->line <= rule->line, "a rule or an earlier one takes its path");
        }
        const struct host_rule *rule = host_rules_ask(rules, arena, &url, true).rule;
        require(!rule || (rule->is_forced && !rule->problem), "only a forced rule hides a file");
        host_rules_ask(rules, arena, &url, false);
        host_rules_free(rules);
    }
}

static void find_slips(void *slips, const struct prose *prose)
{
    slips_find(slips, prose);
}

/* The input is a page. */
void fuzz_slips(struct arena *arena, struct str input)
{
    struct names names;
    names_init(&names);
    struct parser *parser = parser_new(PARSER_FILTERED);
    parser_keep_excerpts(parser, true);
    const struct page *page = parser_read(parser, input, SYNTAX_HTML, STR(""));
    struct slips slips = {
        .arena = arena, .definitions.arena = arena, .syntax = (enum source_syntax)(input.size % 3)};
    for (const struct html_excerpt *each = page ? page->excerpts : NULL; each; each = each->next)
        prose_read(&names, each, find_slips, &slips);
    slips_finish(&slips);
    ARRAY_EACH (slip, &slips.found) {
        require(slip->wrong.size && !str_contains(slip->wrong, "\n"), "a slip is one line of text");
        require(!slip->is_verbatim || slip->right.size, "a verbatim slip has its right markup");
    }
    parser_free(parser);
}
