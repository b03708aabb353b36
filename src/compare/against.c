#include "compare/against.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"
#include "sphinx/symbol.h"

struct comparison {
    struct checker *checker;
    struct outcomes *outcomes;
    old_addresses tried;
    struct arena scratch;
};

/* People know a/index.html as a/, and so that may be what a redirect rule is written for. */
static struct str published_path(struct comparison *comparison, struct str path)
{
    struct arena *scratch = &comparison->scratch;
    const struct site *site = &comparison->checker->site;
    const struct tree *tree = site->home.tree;
    path = percent_encode(scratch, path, PERCENT_FILE_NAME);
    if (!tree->host_rules || !page_is_index(path))
        return path;
    struct target folder;
    site_resolve_from(site, scratch, &site->home, tree->root, path_folder(path), &folder);
    return host_rules_ask(tree->host_rules, scratch, &folder.url, false).rule ? path_folder(path)
                                                                              : path;
}

static void try_address(struct comparison *comparison, const struct old_page *page,
                        const struct old_anchor *anchor, bool is_excluded)
{
    struct arena *scratch = &comparison->scratch;

    arena_reset(scratch);
    struct str path = published_path(comparison, page->path);
    struct str href =
        arena_format(scratch, "%.*s%s%.*s", STR_ARG(path), anchor ? "#" : "",
                     STR_ARG(percent_encode(scratch, anchor ? anchor->id : STR(""), PERCENT_ID)));
    struct outcome *outcome =
        outcomes_check_link(comparison->outcomes, comparison->checker, href, is_excluded, false);
    if (outcome)
        array_push_in(&comparison->outcomes->arena, &comparison->tried,
                      (struct old_address){page, anchor, outcome});
}

/* Breathe writes Doxygen's id beside each entity's own, and it would only repeat that finding. */
static bool is_doxygens_id(struct arena *scratch, struct str id)
{
    return !cpp_id_is_mangled(id) && str_find_any(id, ".:") == id.size &&
           symbol_from_id(scratch, id).is_sure;
}

old_addresses against_try(const struct snapshot *old, struct checker *checker,
                          struct outcomes *outcomes)
{
    struct comparison comparison = {.checker = checker, .outcomes = outcomes};

    TABLE_EACH (entry, &old->pages) {
        const struct old_page *page = entry->value;
        bool is_excluded = checker_excludes_page(checker, page->path);
        if (page->error.size)
            array_push(&outcomes->unread, page->path);
        try_address(&comparison, page, NULL, is_excluded);
        bool has_entities = false;
        ARRAY_EACH (anchor, &page->anchors)
            has_entities |= cpp_id_is_mangled(anchor->id) || str_starts(anchor->id, "c.");
        ARRAY_EACH (anchor, &page->anchors)
            if (!interrupt_requested() &&
                !(has_entities && is_doxygens_id(&comparison.scratch, anchor->id)))
                try_address(&comparison, page, anchor, is_excluded);
    }
    outcomes->was_sought[KIND_REMOVED_PAGE] = checker_wants(checker, KIND_REMOVED_PAGE);
    outcomes->was_sought[KIND_REMOVED_ANCHOR] = checker_wants(checker, KIND_REMOVED_ANCHOR);
    arena_free(&comparison.scratch);
    return comparison.tried;
}

static bool is_lost(const struct outcome *outcome)
{
    enum kind kind = outcome->kind;
    return outcome->state == LINK_BROKEN &&
           (kind == KIND_MISSING_FILE || kind == KIND_MISSING_ANCHOR ||
            kind == KIND_MISSING_REMOTE_ANCHOR || kind == KIND_FRAGMENT_LOST ||
            kind == KIND_STALE_LINK);
}

void against_conclude(const struct snapshot *old, old_addresses *tried, struct outcomes *outcomes)
{
    bool page_is_lost = false;
    struct str last_path = STR("");
    size_t kept = 0;
    ARRAY_EACH (each, tried) {
        struct old_address address = *each;
        struct outcome *outcome = address.outcome;
        if (!str_equal(address.page->path, last_path))
            page_is_lost = !address.anchor && is_lost(outcome);
        last_path = address.page->path;
        if (is_lost(outcome)) {
            outcome->kind = page_is_lost ? KIND_REMOVED_PAGE : KIND_REMOVED_ANCHOR;
            tried->items[kept++] = address;
        } else if (outcome->state == LINK_BROKEN) {
            /* Any other fault is the new build's own, and is reported where that links to it. */
            outcome->state = LINK_REPORTED;
        }
        outcomes_add_place(outcomes, outcome,
                           (struct link_file){.folder = old->folder, .path = address.page->path},
                           address.anchor ? address.anchor->line : 0);
    }
    tried->count = kept;
}
