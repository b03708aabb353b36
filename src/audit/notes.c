/* Says what was not checked for want of --site-url, or because only the host can tell. */
#include "audit/audit.h"

#include "base/log.h"
#include "base/percent.h"

/* The dirhtml builder writes a/index.html, and some versions name a.html as its canonical address.
 * Gives what stands before that name, or nothing. */
static struct str find_site_of_wrong_canonical(struct arena *arena, const struct node *file)
{
    struct str document = file->path;
    if (!file->page || file->page->refresh || !str_take_suffix(&document, "/index.html"))
        return STR("");
    struct str wrong =
        arena_concat(arena, percent_encode(arena, document, PERCENT_FILE_NAME), STR(".html"));
    PAGE_EACH_REF (use, ref_at, file->page) {
        struct str href = ref_text(ref_at->ref);
        struct url url;
        if (ref_at->ref->role != ROLE_CANONICAL)
            continue;
        struct str site = str_head(href, href.size - wrong.size);
        return str_has_suffix(href, wrong) && str_ends(site, "/") &&
                       url_parse_web(arena, site, &url)
                   ? site
                   : STR("");
    }
    return STR("");
}

static void note_canonicals(struct tree *tree)
{
    enum {
        MOST_TRIED = 8 /* a build has this fault on all of its pages, or on none */
    };
    SCOPED(arena) arena = {0};
    size_t tried = 0;
    for (size_t i = 0; i < tree->pages.count && tried < MOST_TRIED; i++) {
        const struct node *file = tree->pages.items[i];
        tried += page_is_index(file->path);
        struct str site = find_site_of_wrong_canonical(&arena, file);
        if (site.size) {
            log_note("the canonical link of %s ends in .html, which this build does not write; "
                     "--site-url %.*s checks such links",
                     file->path.data, STR_ARG(site));
            break;
        }
    }
}

static void note_rules(const struct host_rules *rules)
{
    const struct host_rule *first = NULL;
    size_t count = 0;
    ARRAY_EACH (rule, &rules->all)
        if (!rule->problem && !host_rules_is_certain(rules, rule))
            first = count++ ? first : rule;
    if (first)
        log_note("%zu of the rules in " HOST_RULES_NAME " cannot be judged offline, the first on "
                 "line %u: they depend on the reader, the query or the host's name",
                 count, (unsigned)first->line);
}

void audit_log_notes(const struct checker *checker, const struct outcomes *outcomes)
{
    struct tree *tree = checker_tree(checker);
    bool has_frozen = false;
    ARRAY_EACH (version, &checker->facts.versions)
        has_frozen |= (*version)->is_frozen;
    if (checker->rules->patterns[PATTERNS_FROZEN].count && !has_frozen)
        log_warning("--frozen matches no build; a build is a folder with objects.inv, "
                    "searchindex.js or _sources, and is named from the root of the tree");
    if (tree->host_rules)
        note_rules(tree->host_rules);
    if (url_is_web(&checker->site.home.prefix))
        return;
    note_canonicals(tree);
    size_t count = table_count(&outcomes->stats.skipped[SKIP_NO_SITE_URL]);
    if (count)
        log_note("--site-url would check %zu more of the addresses in the sitemap, the version "
                 "switcher or the redirect rules",
                 count);
}
