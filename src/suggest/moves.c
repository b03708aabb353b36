#include "suggest/moves.h"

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
    /* For each lost address: it is a section that is new where it was found. */
    bool *is_new_section;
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

static bool is_section(struct str id, const struct inventory_object *object)
{
    return id.size && !object && !str_contains(id, ".") && !cpp_id_is_mangled(id);
}

/* Whether a page has half of the old one's anchors, or most of its sections: a class's members may
 * all have changed. */
static bool has_kept_enough(const struct old_page *old, const struct node *new)
{
    size_t kept = 0, sections = 0, kept_sections = 0;
    ARRAY_EACH (anchor, &old->anchors) {
        bool is_kept = new &&new->page &&page_count_id(new->page, anchor->id);
        kept += is_kept;
        sections += is_section(anchor->id, anchor->object);
        kept_sections += is_section(anchor->id, anchor->object) && is_kept;
    }
    return kept * 2 >= old->anchors.count || kept_sections * 2 > sections;
}

static bool has_same_name(const struct search *search)
{
    return str_equal(path_name(document_name(search->start.path)),
                     path_name(document_name(search->result.path)));
}

/* Whether a page has two of the old one's anchors that are not mere common headings. */
static bool has_own_anchors(const struct old_page *old, const struct node *new)
{
    size_t count = 0;
    ARRAY_EACH (anchor, &old->anchors)
        count += new &&new->page &&page_count_id(new->page, anchor->id) &&
                 !symbol_id_is_commonplace(anchor->id);
    return count > 1;
}

/* Lets the ranking know which ids the page had. */
static void set_former(struct search *search, const struct old_page *page)
{
    for (size_t i = page->anchors.count; i--;) {
        const struct old_anchor *anchor = &page->anchors.items[i];
        struct place place = {.page = page->path, .id = anchor->id, .object = anchor->object};
        struct place_list choice = {arena_duplicate(search->arena, &place, sizeof(place)),
                                    search->former.places};
        search->former.places = arena_duplicate(search->arena, &choice, sizeof(choice));
    }
}

/* Only the same page or anchor counts as the new place, and not something related to it, such as a
 * member's class. For a match that is merely likely, the old build decides. If the old build had
 * that place too, it is something else. If the place is new, it is the moved one: an object at
 * once, a page if it has kept enough, and a section only if confirm_sections() finds company for
 * it. An inventory alone does not list ordinary sections, and so cannot show that one is new. */
static bool find_new_place(struct finder *finder, size_t index, struct search *search)
{
    const struct old_address *address = &finder->lost->items[index];
    const struct inventory_object *object = address->anchor ? address->anchor->object : NULL;
    if (!address->anchor)
        set_former(search, address->page);
    search_target(search);
    find_object(search, object);
    find_newcomer(search, finder->old);
    if (!search->found || search->confidence == CONFIDENCE_RELATED)
        return false;
    struct str id = percent_decode(search->arena, search->result.fragment);
    bool is_likely = search->confidence == CONFIDENCE_LIKELY,
         is_overload = cpp_id_is_mangled(id) && !str_equal(id, search->id),
         is_plain = is_section(id, object) && !verdict_is(&search->verdict, KIND_FRAGMENT_LOST);
    if ((is_likely || is_overload || is_plain) &&
        snapshot_has(finder->old, search->arena, search->result.path, id))
        return false;
    if (!is_likely || (id.size && finder->old->is_inventory))
        return true;
    finder->is_new_section[index] = is_plain;
    const struct node *page = search->result.node;
    if (id.size ? !is_plain
                : has_kept_enough(address->page, page) &&
                      (has_same_name(search) || has_own_anchors(address->page, page)))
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
        is_found = find_new_place(finder, index, &search);
    if (!is_replaced && (!is_found || search.confidence != CONFIDENCE_CERTAIN))
        is_found |= search_reworded_heading(&search) && search.found;
    finder->is_new_section[index] &=
        is_found && str_equal(percent_decode(search.arena, search.result.fragment), search.id);
    address->outcome->suggestion = is_found ? search_suggestion(&search, finder->arena) : NULL;
}

/* How many of one old page's lost addresses have gone to another page. */
struct votes {
    const struct suggestion *first;
    size_t certain;  /* anchors */
    size_t sections; /* that are not certain yet, and not common headings */
    bool has_page;   /* the page itself has, for certain */
};

static struct votes *votes_for(struct finder *finder, struct table *tally,
                               const struct suggestion *place)
{
    struct table_entry *entry = table_enter(tally, place->target.page, NULL);
    if (!entry->value)
        entry->value = arena_duplicate(&finder->scratch, &(struct votes){.first = place},
                                       sizeof(struct votes));
    return entry->value;
}

/* One heading proves nothing: an unrelated page may have gained it. It has moved if its page went
 * the same way, or, unless it is a common one, if another of the page's anchors did. */
static void confirm_sections(struct finder *finder, size_t first, size_t end, struct table *tally)
{
    for (size_t i = first; i < end; i++) {
        const struct old_address *address = &finder->lost->items[i];
        const struct suggestion *place = address->outcome->suggestion;
        if (!place)
            continue;
        struct votes *votes = votes_for(finder, tally, place);
        votes->has_page |= place->certain && !address->anchor;
        votes->certain += place->certain && address->anchor;
        votes->sections += finder->is_new_section[i] && !symbol_id_is_commonplace(place->target.id);
    }
    for (size_t i = first; i < end; i++) {
        struct suggestion *place = finder->lost->items[i].outcome->suggestion;
        if (!place || !finder->is_new_section[i])
            continue;
        const struct votes *votes = votes_for(finder, tally, place);
        place->certain = votes->has_page || (!symbol_id_is_commonplace(place->target.id) &&
                                             votes->certain + votes->sections > 1);
    }
}

/* Sends a removed page to the one that took most of its anchors, which follow it up to `end`. */
static void follow_anchors(struct finder *finder, size_t first, size_t end, struct table *tally)
{
    struct outcome *page = finder->lost->items[first].outcome;
    const struct votes *best = NULL;
    table_clear(tally);
    for (size_t i = first + 1; i < end; i++) {
        const struct outcome *anchor = finder->lost->items[i].outcome;
        struct votes *votes =
            outcome_has_certain_fix(anchor) ? votes_for(finder, tally, anchor->suggestion) : NULL;
        if (votes && ++votes->certain > (best && best != votes ? best->certain : 0))
            best = votes;
    }
    if (!best)
        return;
    struct str href = best->first->href, old_url = best->first->old_url,
               new_url = best->first->new_url;
    struct suggestion most = {
        .target = address_new(finder->arena, best->first->target.page, STR("")),
        .href = str_take_until(&href, '#'),
        .old_url = str_take_until(&old_url, '#'),
        .new_url = str_take_until(&new_url, '#'),
        .reason = STR("more of its anchors have moved here than to any other page"),
        .certain = best->certain == end - first - 1};
    page->suggestion = arena_duplicate(finder->arena, &most, sizeof(most));
}

/* Weighs the addresses of each old page together. */
static void weigh_pages(struct finder *finder)
{
    const struct old_address *lost = finder->lost->items;
    for (size_t first = 0, end; first < finder->lost->count; first = end) {
        for (end = first + 1; end < finder->lost->count && lost[end].page == lost[first].page;)
            end++;
        struct table tally = {0}; /* a page -> struct votes */
        arena_reset(&finder->scratch);
        confirm_sections(finder, first, end, &tally);
        if (!lost[first].anchor && !outcome_has_certain_fix(lost[first].outcome))
            follow_anchors(finder, first, end, &tally);
        table_free(&tally);
    }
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
    struct finder finder = {old,   lost, searcher,
                            arena, {0},  memory_zeroed(lost->count + 1, sizeof(bool))};
    compare_pages(&finder);
    web_settle(searcher->checker->web, lost->count, find_move, &finder, progress);
    weigh_pages(&finder);
    free(finder.is_new_section);
    arena_free(&finder.scratch);
}
