#include "suggest/search_anchor.h"

#include "markup/source_links.h"
#include "sphinx/symbol.h"
#include "suggest/former.h"
#include "suggest/successor.h"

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

/* An object's id means the same on any page. A section's or a label's may not, as any page may have
 * a section "Windows". So if the link's page is gone, ranking.c weighs those. */
static struct proposal *same_id_elsewhere(const struct query *query)
{
    struct str id = query->id, reason = STR("the same anchor is on another page");
    const struct place *place =
        symbol_id_is_local(id) ? NULL : build_index_find_id(query->view.index, id);
    bool is_object = place && search_is_object(place);
    if (!place ||
        (!is_object && (!verdict_lacks_anchor(&query->verdict) || search_is_in_listing(query))))
        return NULL;
    struct proposal *found = is_object ? NULL : named_by_text(query);
    return found || place->is_ambiguous ? found : search_propose(query, place, reason);
}

struct proposal *search_moved_anchor(const struct query *query)
{
    struct proposal *found = search_propose(query, former_follow(query, query->former.object),
                                            STR("the inventory has the same label or object here"));
    found = found ? found : same_id_elsewhere(query);
    if (found || (query->verdict.page && symbol_from_any_id(query->arena, query->id).is_python))
        return found; /* on a page that is there, a slip in Python's name is sought first */
    found = successor_propose(query);
    return found || str_contains(query->id, ".") ? found : successor_propose_class(query);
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

/* "indexed-updates" for "syntactic-sugar-for-indexed-updates". One word alone must be most of it,
 * or have lost only one, as Kokkos::View does its namespace. And one may be gained. */
static struct proposal *other_first_words(const struct query *query)
{
    struct str id = search_plain_id(query);
    struct proposal *found = NULL;
    for (struct str tail = id; str_take_until(&tail, '-'), tail.size && !found;)
        if ((str_contains(tail, "-") || tail.size * 2 >= id.size ||
             (str_count(id, '-') == 1 && !symbol_id_is_commonplace(tail))) &&
            !symbol_id_is_generated(tail))
            found = search_propose_id(query, tail, STR("the id has lost its first words"));
    if (found || symbol_id_is_commonplace(id))
        return found;
    return search_propose_id(query, spelling_find_with_word_before(search_ids_of_page(query), id),
                             STR("the id has gained a first word"));
}

struct proposal *search_misspelled_anchor(const struct query *query)
{
    if (symbol_id_is_generated(query->id))
        return NULL;
    if (cpp_id_is_mangled(query->id))
        return successor_propose(query);
    struct proposal *found = case_or_punctuation(query);
    found = found ? found : successor_propose(query);
    found = found ? found : close_spelling(query);
    if (str_contains(query->id, "."))
        return found ? found : successor_propose_class(query);
    if (!found && !search_is_exact_name(query, query->id))
        found = other_first_words(query);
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
