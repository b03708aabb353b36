#include "suggest/search_anchor.h"

#include "markup/source_links.h"
#include "sphinx/symbol.h"
#include "suggest/former.h"

enum {
    MOST_OVERLOADS_COMPARED = 256
};

static struct proposal *propose_place(const struct query *query, const struct place *place,
                                      struct str reason)
{
    return place && place->is_ambiguous ? NULL : search_propose(query, place, reason);
}

/* The id that Docutils makes of the link's text, which is often the heading's. */
static struct proposal *named_by_text(const struct query *query)
{
    if (!query->verdict.page)
        return NULL;
    return search_propose_id(query, source_links_make_id(query->arena, search_link_text(query)),
                             STR("this heading is the link's text"));
}

bool search_is_object(const struct place *place)
{
    bool is_bare = str_find_any(place->id, "-_.:") == place->id.size;
    return !is_bare &&
           (cpp_id_is_mangled(place->id) || (place->is_listed && !place_is_label(place)));
}

/* An object is one thing in the whole site. A section or a label of the same id may be about
 * something else, as any page may have a section "Windows". Where the link's page is gone,
 * ranking.c weighs such an id. */
static struct proposal *same_id_elsewhere(const struct query *query)
{
    struct str id = query->id, reason = STR("the same anchor is on another page");
    const struct place *place =
        symbol_id_is_generated(id) ? NULL : build_index_find_id(query->view.index, id);
    if (place && search_is_object(place))
        return propose_place(query, place, reason);
    if (!place || !verdict_lacks_anchor(&query->verdict) || search_is_in_listing(query))
        return NULL;
    struct proposal *found = named_by_text(query);
    return found ? found : propose_place(query, place, reason);
}

static size_t likeness(struct str a, struct str b)
{
    size_t start = 0, end = 0;
    a = str_skip(a, strlen("_CPPv4"));
    b = str_skip(b, strlen("_CPPv4"));
    while (start < a.size && a.data[start] == str_at(b, start))
        start++;
    while (start + end < a.size && start + end < b.size &&
           a.data[a.size - 1 - end] == b.data[b.size - 1 - end])
        end++;
    return start + end + (a.size == b.size);
}

/* The overload whose id is most like the one wanted. Given a page, only those on it count. */
static const struct place *nearest_overload(const struct query *query,
                                            const struct place_list *choice, const struct str *page)
{
    const struct place *best = NULL;
    size_t best_score = 0;
    for (size_t n = 0; choice && n < MOST_OVERLOADS_COMPARED; choice = choice->next, n++) {
        const struct place *place = choice->place;
        size_t score = likeness(query->id, place->id);
        if ((!page || str_equal(place->page, *page)) &&
            (!best || score > best_score ||
             (score == best_score && str_compare(place->id, best->id) < 0))) {
            best = place;
            best_score = score;
        }
    }
    return best;
}

static struct proposal *same_qualified_name(const struct query *query, struct symbol symbol)
{
    struct build_index *index = query->view.index;
    const struct place_list *choices = build_index_find(index, KEY_CPP_NAME, symbol.name);
    /* In Sphinx's first scheme, a C ends the id of a const method without parameters. */
    if (!choices && !cpp_id_is_mangled(query->id) && str_take_suffix(&symbol.name, "C"))
        choices = build_index_find(index, KEY_CPP_NAME, symbol.name);
    if (!choices)
        return NULL;
    /* A name with no scope may well be another thing on another page. */
    const struct place *place =
        nearest_overload(query, choices, symbol.scope.size ? NULL : &query->view.path);
    if (place &&
        !str_equal(symbol.specialization, symbol_from_id(query->arena, place->id).specialization))
        return propose_place(query, place, STR("the same template, with other arguments"));
    return propose_place(query, place,
                         choices->next ? STR("the nearest overload of the same name")
                                       : STR("the same name, with another signature"));
}

static struct proposal *member_or_class(const struct query *query, struct symbol symbol)
{
    struct build_index *index = query->view.index;
    const struct place *owner =
        nearest_overload(query, build_index_find(index, KEY_CPP_NAME, symbol.scope), NULL);
    if (!owner)
        return NULL;
    for (struct str name = symbol.name; str_contains(name, "::");) {
        name = str_skip(name, str_find(name, "::") + 2);
        const struct place *member =
            nearest_overload(query, build_index_find(index, KEY_CPP_NAME, name), &owner->page);
        struct proposal *found =
            propose_place(query, member, STR("the same member, on its class's page"));
        if (found)
            return found;
    }
    struct str reason = arena_format(query->arena, "the member%s is gone; this is its class, %.*s",
                                     symbol.name.size ? "" : "'s id", STR_ARG(symbol.scope));
    return propose_place(query, owner, reason);
}

struct proposal *search_moved_anchor(const struct query *query)
{
    struct proposal *found = search_propose(query, former_follow(query, query->former.object),
                                            STR("the inventory has the same label or object here"));
    found = found ? found : same_id_elsewhere(query);
    if (found)
        return found;
    struct symbol symbol = symbol_from_id(query->arena, query->id);
    if (!symbol.is_sure)
        return NULL;
    found = same_qualified_name(query, symbol);
    return found ? found : member_or_class(query, symbol);
}

struct spelling *search_ids_of_page(const struct query *query)
{
    struct searcher *searcher = query->searcher;
    const struct page *page = query->verdict.page;
    struct spelling *ids =
        table_obtain(&searcher->spellings, TABLE_KEY(page), &searcher->arena, struct spelling);
    if (!ids->words.count)
        PAGE_EACH_REF (use, ref_at, page)
            if (ref_at->ref->type == REF_ID)
                array_push(&ids->words, ref_text(ref_at->ref));
    return ids;
}

/* Whether the last part but one of a dotted name looks like a class. */
static bool is_member(struct str name)
{
    struct str owner = str_head(name, str_contains(name, ".") ? path_stem(name).size : 0);
    owner = str_contains(owner, ".") ? str_skip(path_extension(owner), 1) : owner;
    str_take_prefix(&owner, "_");
    return ascii_is_upper(str_at(owner, 0));
}

struct str search_plain_id(const struct query *query)
{
    /* Here the signs matter: add_ is another function than add, as operator< is than operator>. */
    struct str id = query->id, plain = source_links_make_id(query->arena, id);
    return str_starts(id, "_") || str_ends(id, "_") || str_find_any(id, "<>=*+#") < id.size ||
                   !plain.size
               ? id
               : plain;
}

bool search_is_exact_name(const struct query *query, struct str id)
{
    const struct place *place =
        query->view.index ? build_index_find_id(query->view.index, id) : NULL;
    return (place && place->is_object) || search_is_in_listing(query) || str_contains(id, ".") ||
           str_contains(id, "::") || cpp_id_is_mangled(id) || str_starts(id, "cmdoption-") ||
           str_starts(id, "envvar-") || str_starts(id, "module-");
}

static struct proposal *case_or_punctuation(const struct query *query)
{
    struct str reason = STR("it differs only in letter case or punctuation"), id = query->id;
    struct proposal *found = search_propose_id(query, search_plain_id(query), reason);
    if (found)
        return found;
    struct str variant = spelling_find_variant(search_ids_of_page(query), id);
    return str_ends(id, "_") == str_ends(variant, "_") ? search_propose_id(query, variant, reason)
                                                       : NULL;
}

/* viewcode links to an object under the module that defines it, not the one that documents it. */
static struct proposal *same_object_in_other_module(const struct query *query)
{
    struct str other =
        spelling_find_by_ending(search_ids_of_page(query), query->id, is_member(query->id) ? 2 : 1);
    if (is_member(query->id) != is_member(other))
        return NULL;
    return search_propose_id(query, other, STR("the same name, under another module"));
}

static struct proposal *close_spelling(const struct query *query)
{
    struct str id = query->id;
    /* Methods such as sin and sinh are a slip apart, so a dotted name is allowed only one. */
    size_t edits =
        spelling_edits_allowed(str_contains(id, ".") ? str_skip(path_extension(id), 1) : id);
    struct str close = spelling_find_close(search_ids_of_page(query), id,
                                           str_contains(id, ".") && edits ? 1 : edits);
    if (str_ends(id, "_") != str_ends(close, "_"))
        return NULL;
    return search_propose_id(query, close, STR("a close spelling"));
}

/* "indexed-updates" for "syntactic-sugar-for-indexed-updates". One word alone must be most of it.
 */
static struct proposal *shortened_heading(const struct query *query)
{
    struct str id = search_plain_id(query);
    struct proposal *found = NULL;
    for (struct str tail = id; str_take_until(&tail, '-'), tail.size && !found;)
        if ((str_contains(tail, "-") || tail.size * 2 >= id.size) && !symbol_id_is_generated(tail))
            found = search_propose_id(query, tail, STR("the id has lost its first words"));
    return found;
}

static struct proposal *python_class(const struct query *query)
{
    struct str owner = path_stem(query->id);
    if (!query->view.index || !is_member(query->id) || !str_contains(owner, "."))
        return NULL;
    return propose_place(
        query, build_index_find_id(query->view.index, owner),
        arena_format(query->arena, "the member is gone; this is its class, %.*s", STR_ARG(owner)));
}

struct proposal *search_misspelled_anchor(const struct query *query)
{
    if (symbol_id_is_generated(query->id) || cpp_id_is_mangled(query->id))
        return NULL;
    bool is_dotted = str_contains(query->id, ".");
    struct proposal *found = case_or_punctuation(query);
    if (!found && is_dotted)
        found = same_object_in_other_module(query);
    found = found ? found : close_spelling(query);
    if (is_dotted)
        return found ? found : python_class(query);
    if (!found && !search_is_exact_name(query, query->id))
        found = shortened_heading(query);
    return found ? found : named_by_text(query);
}

struct proposal *search_reworded_heading(const struct query *query)
{
    const struct page *page = query->verdict.page;
    const struct str *id = table_get(&query->searcher->reworded,
                                     arena_concat(query->arena, TABLE_KEY(page), query->id));
    if (!id)
        return NULL;
    return search_propose_id(query, *id, STR("a new heading stands in its place"));
}
