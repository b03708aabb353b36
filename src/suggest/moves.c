#include "suggest/moves.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"
#include "sphinx/symbol.h"
#include "suggest/former.h"
#include "suggest/proofs.h"
#include "suggest/rules.h"
#include "suggest/search_anchor.h"
#include "suggest/successor.h"

/* Its tables live in the searcher's arena. */
struct finder {
    const old_addresses *lost;
    const struct replacements *replacements;
    struct searcher *searcher;
    struct advice_list *advice;
    struct table pages;  /* the path of an old page -> struct former_page */
    struct table titles; /* see uses_of() */
    struct arena scratch;
};

/* How many pages of an old page's build had an id or a title. */
static size_t *uses_of(struct finder *finder, struct table *uses, const struct old_page *page,
                       struct str name)
{
    arena_reset(&finder->scratch);
    return table_obtain(uses, arena_concat(&finder->scratch, name, page->build), uses->arena,
                        size_t);
}

static struct former_page *former_at(struct finder *finder, struct str path)
{
    return table_obtain(&finder->pages, path, finder->pages.arena, struct former_page);
}

/* A stored snapshot has no titles. A folder has them in its builds' inventories. */
static void read_titles(struct finder *finder, const struct old_page *page)
{
    const struct snapshot *old = finder->searcher->against;
    struct arena *arena = &finder->searcher->arena;
    SCOPED(inventory) own = {0};
    struct str bytes, path = arena_concat(arena, page->build, STR(INVENTORY_NAME));
    if (old->folder.size && !file_load(arena, path_join(arena, old->folder, path).data, &bytes))
        inventory_parse(&own, bytes);
    ARRAY_EACH (object, &(old->is_inventory ? &old->inventory : &own)->objects)
        if (str_is(object->role, "std:doc")) {
            former_at(finder, snapshot_page_of(arena, page->build, object))->title =
                arena_copy(arena, object->title);
            ++*uses_of(finder, &finder->titles, page, object->title);
        }
}

static void count_uses(struct finder *finder)
{
    TABLE_EACH (entry, &finder->searcher->against->pages) {
        const struct old_page *page = entry->value;
        if (!(*uses_of(finder, &finder->titles, page, STR("\n")))++)
            read_titles(finder, page);
        ARRAY_EACH (anchor, &page->anchors)
            ++*uses_of(finder, &finder->searcher->old_ids, page, anchor->id);
    }
}

static void describe_removed(struct finder *finder, const struct old_page *page)
{
    struct arena *arena = &finder->searcher->arena;
    struct former_page *former = former_at(finder, page->path);
    if (*uses_of(finder, &finder->titles, page, former->title) > 1)
        former->title = STR("");
    for (size_t i = page->anchors.count; i--;) {
        const struct old_anchor *anchor = &page->anchors.items[i];
        struct place place = {
            page->path, anchor->id, anchor->object,
            .is_ambiguous = *uses_of(finder, &finder->searcher->old_ids, page, anchor->id) > 1};
        former->places =
            arena_keep(arena, (struct place_list){arena_keep(arena, place), former->places});
    }
}

/* Of the pages that have an id, the one that did not have it before is where it went. */
static struct proposal *find_newcomer(const struct query *query)
{
    enum {
        MOST_COMPARED = 64
    };
    struct build_index *index = query->view.index;
    if (!index->build || query->searcher->against->is_inventory || !query->id.size)
        return NULL;
    const struct place *newcomer = NULL;
    size_t compared = 0;
    for (const struct place *place = build_index_find_id(index, query->id); place;
         place = place->other) {
        bool is_new = !former_had(query, place->page, place->id);
        if (++compared > MOST_COMPARED || (is_new && newcomer))
            return NULL;
        newcomer = is_new ? place : newcomer;
    }
    return search_propose(query, newcomer, STR("the same anchor is new on this page"));
}

/* Sphinx writes a section's label on the line after the section's own id. NULL if it has none. */
static const struct old_anchor *label_of(const struct old_address *address)
{
    const struct old_anchor *anchor = address->anchor, *next = anchor ? anchor + 1 : NULL;
    if (!anchor || next == address->page->anchors.items + address->page->anchors.count)
        return NULL;
    bool is_label = former_is_name(next->object) && str_is(next->object->role, "std:label");
    return is_label && !former_is_name(anchor->object) && anchor->line &&
                   next->line - anchor->line <= 1
               ? next
               : NULL;
}

/* A guess counts only if the earlier build did not have its target, and if an anchor becomes an
 * anchor. */
static struct proposal *find_new_place(struct query *query)
{
    if (!rules_prepare(query))
        return search_wait(query);
    struct proposal *found = rules_find_target(query), *better;
    if (proposal_is_open(found) && ((better = search_reworded_heading(query)) ||
                                    (query->view.index && (better = find_newcomer(query)))))
        return proofs_judge(query, better);
    if (!found || !proposal_is_open(found) || found->grounds == GROUNDS_REDIRECT)
        return found;
    struct str id = percent_decode(query->arena, found->target.fragment);
    bool is_old = snapshot_has(query->searcher->against, query->arena, found->target.path, id);
    return is_old || (query->id.size && !id.size) ? NULL : found;
}

/* It lasts until the next is asked. */
static struct query ask(struct finder *finder, const struct old_address *address)
{
    arena_reset(&finder->scratch);
    struct query query = search_query(finder->searcher, &finder->scratch, address->outcome);
    /* The suggestion is for a stub or a script in the old page's place, so it starts there. */
    query.base = query.start.url;
    struct str page = str_head(query.href, str_find(query.href, "#"));
    query.href = str_skip(query.href, path_folder(page).size);
    query.former = *former_at(finder, address->page->path);
    query.former.object = address->anchor ? address->anchor->object : NULL;
    query.former.is_older = true;
    return query;
}

static void find_move(void *context, size_t index)
{
    struct finder *finder = context;
    const struct old_address *address = &finder->lost->items[index];
    if (interrupt_requested())
        return;
    struct query query = ask(finder, address);
    struct proposal *found = replacements_propose(finder->replacements, &query);
    if (!found && !address->anchor && address->page->refresh.size)
        found = proofs_judge(&query,
                             search_explain(search_try(&query, &query.base, address->page->refresh),
                                            GROUNDS_FORMER_STUB, STR("where it used to redirect")));
    found = found ? found : find_new_place(&query);
    if (!found && query.view.index && label_of(address))
        found = search_propose(&query, former_follow(&query, label_of(address)->object),
                               STR("its label is here"));
    advice_add(finder->advice, &query, found, NULL);
}

/* Whether an id is a heading's, and not that of an object, a term or an option. */
static bool is_heading(const struct page *page, const struct ref_at *ref_at)
{
    struct str id = ref_text(ref_at->ref);
    return ref_at->ref->type == REF_ID && ref_at->ref->role == ROLE_SECTION &&
           page_is_content(page, ref_at) && !symbol_id_is_generated(id) && !cpp_id_is_mangled(id) &&
           str_find_any(id, ".:") == id.size && !str_starts(id, "term-") &&
           !str_starts(id, "cmdoption-") && !str_starts(id, "envvar-");
}

/* Lists the sections that the other page lacks. The key is the ids of a section's two neighbours,
 * with "" for the page's start and end. */
static struct table list_lone_sections(struct arena *arena, const struct page *page,
                                       const struct page *other)
{
    ARRAY(struct str) ids = {0};
    array_push_in(arena, &ids, STR(""));
    PAGE_EACH_REF (use, ref_at, page)
        if (is_heading(page, ref_at))
            array_push_in(arena, &ids, ref_text(ref_at->ref));
    array_push_in(arena, &ids, STR(""));
    struct table sections = {.arena = arena};
    for (struct str *id = ids.items + 1; id < ids.items + ids.count - 1; id++)
        if (!page_count_id(other, *id))
            table_enter(&sections,
                        arena_format(arena, "%.*s %.*s", STR_ARG(id[-1]), STR_ARG(id[1])), NULL)
                ->value = id;
    return sections;
}

static void note_reworded(struct finder *finder, const struct page *page, struct str old,
                          struct str new)
{
    struct table *reworded = &finder->searcher->reworded;
    *table_obtain(reworded, arena_concat(&finder->scratch, TABLE_KEY(page), old), reworded->arena,
                  struct str) = new;
}

/* A heading was reworded where one section has gone and one has come between the same neighbours.
 */
static void pair_headings(struct finder *finder, const struct page *old, const struct page *new)
{
    arena_reset(&finder->scratch);
    struct table gone = list_lone_sections(&finder->scratch, old, new),
                 come = list_lone_sections(&finder->scratch, new, old);
    TABLE_EACH (entry, &gone) {
        const struct str *id = entry->value, *successor = table_get(&come, entry->key);
        if (successor)
            note_reworded(finder, new, *id, *successor);
    }
}

void moves_find(const old_addresses *lost, const struct replacements *replacements,
                struct searcher *searcher, struct advice_list *advice, struct progress *progress)
{
    struct table empty = {.arena = &searcher->arena};
    struct finder finder = {lost, replacements, searcher, advice, empty, .titles = empty};
    struct tree *tree = checker_tree(searcher->checker);
    if (lost->count)
        count_uses(&finder);
    ARRAY_EACH (address, lost) {
        bool is_first = address == lost->items || address->page != address[-1].page;
        const struct node *now = is_first ? tree_find(tree, tree->root, address->page->path) : NULL;
        if (now && now->page && address->page->page)
            pair_headings(&finder, address->page->page, now->page);
        if (!address->anchor)
            describe_removed(&finder, address->page);
        struct query query = ask(&finder, address);
        query.depth = DEPTH_INDEX;
        if (label_of(address) && verdict_lacks_anchor(&query.verdict) &&
            page_count_id(query.verdict.page, label_of(address)->id))
            note_reworded(&finder, query.verdict.page, query.id, label_of(address)->id);
        if (query.verdict.end.type == TARGET_FILE && !interrupt_requested() &&
            rules_prepare(&query))
            successor_learn(&query);
    }
    web_settle(searcher->checker->web, lost->count, find_move, &finder, progress);
    arena_free(&finder.scratch);
}
