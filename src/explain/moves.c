#include "explain/moves.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"
#include "sphinx/cpp_id.h"
#include "sphinx/symbol.h"

struct finder {
    const struct snapshot *old;
    const old_addresses *lost;
    struct searcher *searcher;
    struct arena *arena;
    struct arena scratch;
};

/* An object keeps its role and name, even where its id changes. C++ overloads share theirs. */
static void find_object(struct search *search, const struct inventory_object *old)
{
    if (!old || !search->view.index || str_starts(old->role, "cpp:") ||
        search->confidence == CONFIDENCE_CERTAIN)
        return;
    const struct inventory_object *new = build_index_find_object(search->view.index, old);
    if (new)
        search_propose(search, percent_decode(search->arena, new->page),
                       percent_decode(search->arena, new->fragment), CONFIDENCE_CERTAIN,
                       STR("the inventory has the same object here"));
}

/* Of the pages that have an id, the one that did not have it before is where it went. */
static void find_newcomer(struct search *search, const struct snapshot *old_build)
{
    enum {
        MOST_COMPARED = 64
    };
    struct build_index *index = search->view.index;
    if (!index || !index->build || old_build->is_inventory || !search->id.size ||
        search->confidence == CONFIDENCE_CERTAIN)
        return;
    const struct place *newcomer = NULL;
    size_t compared = 0;
    for (const struct place *place = build_index_find_id(index, search->id); place;
         place = place->other) {
        bool is_new = !snapshot_has(
            old_build, search->arena,
            arena_concat(search->arena, index->build->root->path, place->page), place->id);
        if (++compared > MOST_COMPARED || (is_new && newcomer))
            return;
        newcomer = is_new ? place : newcomer;
    }
    if (newcomer)
        search_propose(search, newcomer->page, newcomer->id, CONFIDENCE_LIKELY,
                       STR("the same anchor is new on this page"));
}

static bool has_half_its_anchors(const struct old_page *old, const struct node *heir)
{
    size_t kept = 0;
    ARRAY_EACH (anchor, &old->anchors)
        kept += heir && heir->page && page_count_id(heir->page, anchor->id);
    return kept * 2 >= old->anchors.count;
}

/* Only the same page or anchor counts as the new place, and not something related to it, such as a
 * member's class. For a match that is merely likely, the old build decides. If the old build had
 * that place too, it is something else. If the place is new, it is the moved one, unless its name
 * is so common that it may be new by chance. An inventory alone does not list ordinary sections,
 * and so cannot show that one is new. */
static bool find_new_place(const struct snapshot *old_build, const struct old_page *page,
                           struct search *search, const struct inventory_object *object)
{
    search_target(search);
    find_object(search, object);
    find_newcomer(search, old_build);
    if (!search->found || search->confidence == CONFIDENCE_RELATED)
        return false;
    struct str id = percent_decode(search->arena, search->result.fragment);
    bool is_likely = search->confidence == CONFIDENCE_LIKELY,
         is_overload = cpp_id_is_mangled(id) && !str_equal(id, search->id);
    bool is_section = id.size && !object && !str_contains(id, ".") && !cpp_id_is_mangled(id) &&
                      !verdict_is(&search->verdict, KIND_FRAGMENT_LOST);
    if ((is_likely || is_overload || is_section) &&
        snapshot_has(old_build, search->arena, search->result.path, id))
        return false;
    if (is_likely && (id.size ? !old_build->is_inventory && !symbol_id_is_commonplace(id)
                              : has_half_its_anchors(page, search->result.node)))
        search->confidence = CONFIDENCE_CERTAIN;
    return true;
}

static void find_move(void *context, size_t index)
{
    struct finder *finder = context;
    const struct old_address *address = &finder->lost->items[index];
    if (interrupt_requested())
        return;
    arena_reset(&finder->scratch);
    struct search search = search_new(finder->searcher, &finder->scratch, address->outcome);
    /* The suggestion is for a stub or a script in the old page's place, so it starts there. */
    search.base = search.start.url;
    search.href =
        str_skip(search.href, path_folder(str_head(search.href, str_find(search.href, "#"))).size);
    bool is_found, is_replaced = search_replacement(&search);
    if (is_replaced || (!address->anchor && address->page->refresh.size &&
                        search_propose_link(&search, &search.base, address->page->refresh,
                                            CONFIDENCE_CERTAIN, STR("where it used to redirect"))))
        is_found = search.found;
    else
        is_found = find_new_place(finder->old, address->page, &search,
                                  address->anchor ? address->anchor->object : NULL);
    if (!is_replaced && (!is_found || search.confidence != CONFIDENCE_CERTAIN))
        is_found |= search_reworded_heading(&search) && search.found;
    address->outcome->suggestion = is_found ? search_suggestion(&search, finder->arena) : NULL;
}

/* Sends a removed page to the one that took most of its anchors, which follow it up to `end`. */
static void find_heir(struct finder *finder, const struct old_address *page,
                      const struct old_address *end)
{
    struct table votes = {0};
    const struct suggestion *best = NULL;
    size_t most = 0, anchors = 0;
    for (const struct old_address *each = page + 1; each < end && each->page == page->page;
         each++) {
        const struct suggestion *place = each->outcome->suggestion;
        anchors++;
        if (!outcome_has_certain_fix(each->outcome))
            continue;
        struct table_entry *entry = table_enter(&votes, place->target.page, NULL);
        if (!entry->value)
            entry->value = arena_new(&finder->scratch, size_t);
        if (++*(size_t *)entry->value > most) {
            most++;
            best = place;
        }
    }
    table_free(&votes);
    if (!best)
        return;
    struct suggestion heir = {.target = address_new(finder->arena, best->target.page, STR("")),
                              .href = str_head(best->href, str_find(best->href, "#")),
                              .reason =
                                  STR("more of its anchors have moved here than to any other page"),
                              .certain = most == anchors};
    page->outcome->suggestion = arena_duplicate(finder->arena, &heir, sizeof(heir));
}

/* Compares each page that has lost an anchor with its earlier version. */
static void compare_pages(const struct finder *finder)
{
    struct tree *new = checker_tree(finder->searcher->checker);
    const struct old_page *last = NULL;
    ARRAY_EACH (address, finder->lost) {
        if (address->page == last)
            continue;
        last = address->page;
        const struct node *after = tree_find(new, new->root, last->path);
        if (last->page && after && after->page)
            searcher_compare_page(finder->searcher, last->page, after->page);
    }
}

void moves_find(const struct snapshot *old, const old_addresses *lost, struct searcher *searcher,
                struct arena *arena, struct progress *progress)
{
    struct finder finder = {old, lost, searcher, arena, {0}};
    compare_pages(&finder);
    web_settle(searcher->checker->web, lost->count, find_move, &finder, progress);
    ARRAY_EACH (address, lost)
        if (!address->anchor && !outcome_has_certain_fix(address->outcome))
            find_heir(&finder, address, lost->items + lost->count);
    arena_free(&finder.scratch);
}
