#include "suggest/moves.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"
#include "sphinx/symbol.h"
#include "suggest/rules.h"
#include "suggest/search_anchor.h"

/* Where a lost address went. */
struct move {
    struct suggestion *place; /* NULL if that is not known */
    bool is_new_section;      /* it is a section that is new there */
};

struct finder {
    const struct snapshot *old;
    const old_addresses *lost;
    const struct replacements *replacements;
    struct searcher *searcher;
    struct arena *arena; /* of the suggestions */
    struct move *moves;  /* beside the lost addresses */
    struct arena scratch;
};

/* An object keeps its role and name, even where its id changes. */
static struct proposal *find_object(const struct query *query, const struct inventory_object *old)
{
    const struct inventory_object *new = build_index_follow(query->view.index, old);
    if (!new)
        return NULL;
    return search_propose(query, percent_decode(query->arena, new->page),
                          percent_decode(query->arena, new->fragment), CONFIDENCE_CERTAIN,
                          STR("the inventory has the same object here"));
}

/* Of the pages that have an id, the one that did not have it before is where it went. */
static struct proposal *find_newcomer(const struct query *query, const struct snapshot *old_build)
{
    enum {
        MOST_COMPARED = 64
    };
    struct build_index *index = query->view.index;
    if (!index->build || old_build->is_inventory || !query->id.size)
        return NULL;
    const struct place *newcomer = NULL;
    size_t compared = 0;
    for (const struct place *place = build_index_find_id(index, query->id); place;
         place = place->other) {
        bool is_new = !snapshot_has(
            old_build, query->arena,
            arena_concat(query->arena, index->build->root->path, place->page), place->id);
        if (++compared > MOST_COMPARED || (is_new && newcomer))
            return NULL;
        newcomer = is_new ? place : newcomer;
    }
    if (!newcomer)
        return NULL;
    return search_propose(query, newcomer->page, newcomer->id, CONFIDENCE_LIKELY,
                          STR("the same anchor is new on this page"));
}

static bool is_section(struct str id, const struct inventory_object *object)
{
    return id.size && !object && !str_contains(id, ".") && !cpp_id_is_mangled(id);
}

/* A page must have half of the old one's anchors, or most of its sections: a class's members may
 * all have changed. It must also have its name, or two anchors that are no mere common headings. */
static bool has_kept_enough(const struct old_page *old, const struct target *from,
                            const struct target *to)
{
    size_t kept = 0, own = 0, sections = 0, kept_sections = 0;
    ARRAY_EACH (anchor, &old->anchors) {
        bool is_kept = to->node && to->node->page && page_count_id(to->node->page, anchor->id);
        kept += is_kept;
        own += is_kept && !symbol_id_is_commonplace(anchor->id);
        sections += is_section(anchor->id, anchor->object);
        kept_sections += is_section(anchor->id, anchor->object) && is_kept;
    }
    return (kept * 2 >= old->anchors.count || kept_sections * 2 > sections) &&
           (own > 1 || str_equal(page_name(from->path), page_name(to->path)));
}

static const struct place_list *list_anchors(struct arena *arena, const struct old_page *page)
{
    const struct place_list *list = NULL;
    for (size_t i = page->anchors.count; i--;) {
        const struct old_anchor *anchor = &page->anchors.items[i];
        struct place place = {.page = page->path, .id = anchor->id, .object = anchor->object};
        list = arena_keep(arena, (struct place_list){arena_keep(arena, place), list});
    }
    return list;
}

/* Only the same page or anchor counts as the new place, and not something related to it, such as a
 * member's class. For a match that is merely likely, the old build decides. If the old build had
 * that place too, it is something else. If the place is new, it is the moved one: an object at
 * once, a page if it has kept enough, and a section only if confirm_sections() finds company for
 * it. An inventory alone does not list ordinary sections, and so cannot show that one is new. */
static struct proposal *find_new_place(struct finder *finder, size_t index, struct query query)
{
    const struct old_address *address = &finder->lost->items[index];
    const struct inventory_object *object = address->anchor ? address->anchor->object : NULL;
    if (!address->anchor)
        query.former.places = list_anchors(query.arena, address->page);
    if (!rules_prepare(&query))
        return search_wait(&query);
    struct proposal *found = rules_find_target(&query), *better;
    if (query.view.index && proposal_is_open(found) && (better = find_object(&query, object)))
        found = better;
    if (query.view.index && proposal_is_open(found) &&
        (better = find_newcomer(&query, finder->old)))
        found = better;
    if (!proposal_is_found(found) || found->confidence == CONFIDENCE_RELATED)
        return NULL;
    struct str id = percent_decode(query.arena, found->target.fragment);
    bool is_likely = found->confidence == CONFIDENCE_LIKELY,
         is_overload = cpp_id_is_mangled(id) && !str_equal(id, query.id),
         is_plain = is_section(id, object) && !verdict_is(&query.verdict, KIND_FRAGMENT_LOST);
    if ((is_likely || is_overload || is_plain) &&
        snapshot_has(finder->old, query.arena, found->target.path, id))
        return NULL;
    if (!is_likely || (id.size && finder->old->is_inventory))
        return found;
    finder->moves[index].is_new_section = is_plain && str_equal(id, query.id);
    if (id.size ? !is_plain : has_kept_enough(address->page, &query.start, &found->target))
        found->confidence = CONFIDENCE_CERTAIN;
    return found;
}

static void find_move(void *context, size_t index)
{
    struct finder *finder = context;
    const struct old_address *address = &finder->lost->items[index];
    if (interrupt_requested())
        return;
    arena_reset(&finder->scratch);
    struct query query = search_query(finder->searcher, &finder->scratch, address->outcome);
    /* The suggestion is for a stub or a script in the old page's place, so it starts there. */
    query.base = query.start.url;
    struct str href = query.href;
    query.href = str_skip(href, path_folder(str_head(href, str_find(href, "#"))).size);
    struct move *move = &finder->moves[index];
    *move = (struct move){0};
    struct proposal *found = replacements_propose(finder->replacements, &query), *reworded;
    if (!found && !address->anchor && address->page->refresh.size)
        found = search_propose_link(&query, &query.base, address->page->refresh, CONFIDENCE_CERTAIN,
                                    STR("where it used to redirect"));
    if (!found) {
        found = find_new_place(finder, index, query);
        if (proposal_is_open(found) && (reworded = search_reworded_heading(&query))) {
            found = reworded;
            move->is_new_section = false;
        }
    }
    if (proposal_is_found(found))
        move->place = search_suggestion(&query, found, finder->arena);
}

/* How many of one old page's lost addresses have gone to another page. */
struct votes {
    const struct suggestion *first;
    size_t certain;  /* anchors */
    size_t sections; /* that are not certain yet, and not common headings */
    bool has_page;   /* the page itself has, for certain */
};

static struct votes *votes_for(struct table *tally, const struct suggestion *place)
{
    struct votes *votes = table_obtain(tally, place->target.page, tally->arena, struct votes);
    votes->first = votes->first ? votes->first : place;
    return votes;
}

/* One heading proves nothing: an unrelated page may have gained it. It has moved if its page went
 * the same way, or, unless it is a common one, if another of the page's anchors did. */
static void confirm_sections(struct finder *finder, size_t first, size_t end, struct table *tally)
{
    for (size_t i = first; i < end; i++) {
        const struct old_address *address = &finder->lost->items[i];
        const struct suggestion *place = finder->moves[i].place;
        if (!place)
            continue;
        struct votes *votes = votes_for(tally, place);
        votes->has_page |= place->certain && !address->anchor;
        votes->certain += place->certain && address->anchor;
        votes->sections +=
            finder->moves[i].is_new_section && !symbol_id_is_commonplace(place->target.id);
    }
    for (size_t i = first; i < end; i++) {
        struct suggestion *place = finder->moves[i].place;
        if (!place || !finder->moves[i].is_new_section)
            continue;
        const struct votes *votes = votes_for(tally, place);
        place->certain = votes->has_page || (!symbol_id_is_commonplace(place->target.id) &&
                                             votes->certain + votes->sections > 1);
    }
}

/* Sends a removed page to the one that took most of its anchors, which follow it up to `end`. */
static void follow_anchors(struct finder *finder, size_t first, size_t end, struct table *tally)
{
    const struct votes *best = NULL;
    table_clear(tally);
    for (size_t i = first + 1; i < end; i++) {
        const struct suggestion *place = finder->moves[i].place;
        struct votes *votes = place && place->certain ? votes_for(tally, place) : NULL;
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
    finder->moves[first].place = arena_keep(finder->arena, most);
}

/* Weighs the addresses of each old page together. */
static void weigh_pages(struct finder *finder)
{
    const struct old_address *lost = finder->lost->items;
    for (size_t first = 0, end; first < finder->lost->count; first = end) {
        for (end = first + 1; end < finder->lost->count && lost[end].page == lost[first].page;)
            end++;
        struct table tally = {.arena = &finder->scratch}; /* a page -> struct votes */
        arena_reset(&finder->scratch);
        confirm_sections(finder, first, end, &tally);
        const struct suggestion *place = finder->moves[first].place;
        if (!lost[first].anchor && !(place && place->certain))
            follow_anchors(finder, first, end, &tally);
    }
}

/* The one section that a version alone has, between two that both have. */
struct gap {
    struct str id, after; /* the latter is empty at the page's end */
};

/* As opposed to an object's definition, whose successor is another object. */
static bool is_heading(const struct page *page, const struct ref_at *ref_at)
{
    struct str id = ref_text(ref_at->ref);
    return ref_at->ref->type == REF_ID && ref_at->ref->role == ROLE_SECTION &&
           page_is_content(page, ref_at) && !symbol_id_is_generated(id) && !cpp_id_is_mangled(id) &&
           str_find_any(id, ".:") == id.size && !str_starts(id, "term-") &&
           !str_starts(id, "cmdoption-") && !str_starts(id, "envvar-");
}

/* The id of the section before a gap, or "" at the page's start -> struct gap. */
static struct table list_gaps(struct arena *arena, const struct page *page,
                              const struct page *other)
{
    struct table gaps = {.arena = arena};
    struct str before = STR(""), last = STR("");
    size_t count = 0;
    PAGE_EACH_REF (use, ref_at, page) {
        struct str id = ref_text(ref_at->ref);
        if (!is_heading(page, ref_at))
            continue;
        if (page_count_id(other, id)) {
            if (count == 1)
                *table_obtain(&gaps, before, arena, struct gap) = (struct gap){last, id};
            before = id;
        }
        count = page_count_id(other, id) ? 0 : count + 1;
        last = id;
    }
    if (count == 1)
        *table_obtain(&gaps, before, arena, struct gap) = (struct gap){last, STR("")};
    return gaps;
}

/* A heading was reworded where exactly one section has gone and one has come, between the same two
 * neighbours. The page's start and end count as neighbours. */
static void pair_headings(struct finder *finder, const struct page *old, const struct page *new)
{
    struct arena *scratch = &finder->scratch, *arena = &finder->searcher->arena;
    arena_reset(scratch);
    struct table gone = list_gaps(scratch, old, new), come = list_gaps(scratch, new, old);
    TABLE_EACH (entry, &gone) {
        const struct gap *gap = entry->value, *successor = table_get(&come, entry->key);
        struct str key = arena_concat(scratch, TABLE_KEY(new), gap->id);
        if (successor && str_equal(successor->after, gap->after))
            *table_obtain(&finder->searcher->reworded, key, arena, struct str) = successor->id;
    }
}

void moves_find(const struct snapshot *old, const old_addresses *lost,
                const struct replacements *replacements, struct searcher *searcher,
                struct advice_list *advice, struct progress *progress)
{
    struct finder finder = {
        old,
        lost,
        replacements,
        searcher,
        &advice->arena,
        .moves = arena_zeroed(&searcher->arena, lost->count + 1, sizeof(struct move))};
    struct tree *tree = checker_tree(searcher->checker);
    ARRAY_EACH (address, lost) {
        bool is_first = address == lost->items || address->page != address[-1].page;
        const struct node *now = is_first ? tree_find(tree, tree->root, address->page->path) : NULL;
        if (now && now->page && address->page->page)
            pair_headings(&finder, address->page->page, now->page);
    }
    web_settle(searcher->checker->web, lost->count, find_move, &finder, progress);
    weigh_pages(&finder);
    for (size_t i = 0; i < lost->count; i++)
        if (finder.moves[i].place)
            advice_add(advice, (struct advice){lost->items[i].outcome,
                                               .suggestion = finder.moves[i].place});
    arena_free(&finder.scratch);
}
