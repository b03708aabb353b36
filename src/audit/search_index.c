/* Checks that a build's search works: that a browser can load its index, and that the results lead
 * to pages. */
#include "audit/audit.h"
#include "audit/auditor.h"

#include "base/percent.h"

const struct fault fault_search_damaged = {
    KIND_BROKEN_METADATA, 0, "search does not work, since its index is damaged ({detail})"};
const struct fault fault_search_lacks_page = {KIND_BROKEN_METADATA, 0,
                                              "search offers a page that is not there"};

/* How the builders, and html_file_suffix, may name a document's page. */
static const char *const endings[] = {"/index.html", ".html", ".htm", ".xhtml"};

/* The ending with which a document has a page, or NULL. */
static const char *find_ending(struct auditor *auditor, const struct build *build, struct str name,
                               const char *likely)
{
    arena_reset(&auditor->scratch);
    for (size_t i = 0; i <= COUNT_OF(endings); i++) {
        const char *ending = i ? endings[i - 1] : likely;
        if (tree_find(build->tree, build->root,
                      arena_concat(&auditor->scratch, name, str_from(ending))))
            return ending;
    }
    return NULL;
}

/* A host's rule may still lead the reader to the page. */
static void check_missing(struct auditor *auditor, const struct build *build, struct node *file,
                          struct str name, const char *ending)
{
    struct arena *arena = &auditor->outcomes->arena;
    if (str_is(name, "index") || str_ends(name, "/index"))
        ending = strcmp(ending, endings[0]) == 0 ? ".html" : ending;
    struct str href =
        arena_concat(arena, percent_encode(arena, name, PERCENT_FILE_NAME), str_from(ending));
    struct target target;
    struct verdict verdict = auditor_judge(
        auditor, &(struct stated_link){href, ROLE_PLAIN, build->root, file, 0}, &target);
    if (verdict.state != LINK_GOOD)
        auditor_blame(auditor, file,
                      (struct other_fault){.fault = verdict_is(&verdict, KIND_MISSING_FILE)
                                                        ? &fault_search_lacks_page
                                                        : NULL,
                                           .target.page = target.name,
                                           .href = href});
}

void audit_search_index(struct auditor *auditor, struct build *build)
{
    struct node *file = build_file(build, SEARCH_INDEX_NAME);
    if (!file)
        return;
    const struct search_index *index = build_search_index(build);
    auditor_note_read(auditor, file);
    if (index->damage)
        auditor_blame_file(auditor, &fault_search_damaged, file, 0, str_from(index->damage));
    const char *usual = NULL;
    ARRAY(struct str) missing = {0};
    TABLE_EACH (document, &index->documents) {
        const char *ending = find_ending(auditor, build, document->key, usual ? usual : ".html");
        if (!ending)
            array_push_in(&auditor->outcomes->arena, &missing, document->key);
        /* Both builders give a document named "index" the same page. */
        else if (!usual || !str_ends(document->key, "index"))
            usual = ending;
    }
    /* If no document has a page, they have an ending that is not known here. */
    for (size_t i = 0; usual && i < missing.count; i++)
        check_missing(auditor, build, file, missing.items[i], usual);
}
