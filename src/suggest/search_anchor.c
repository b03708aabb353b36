/* The rules for an id that is not where the link says, in the order in which they are tried. */
#include "suggest/search.h"

#include "base/percent.h"
#include "markup/source_links.h"
#include "sphinx/cpp_id.h"
#include "sphinx/symbol.h"
#include "suggest/reworded.h"

enum {
    MOST_OVERLOADS_COMPARED = 256
};

static bool propose_place(struct search *search, const struct place *place,
                          enum confidence confidence, struct str reason)
{
    return place && !place->is_ambiguous &&
           search_propose(search, place->page, place->id, confidence, reason);
}

/* The id that Docutils makes of the link's text, which is often the heading's. */
static bool named_by_text(struct search *search)
{
    return search->verdict.page &&
           search_propose_on_page(search,
                                  source_links_make_id(search->arena, search_link_text(search)),
                                  CONFIDENCE_RELATED, STR("this heading is the link's text"));
}

/* An object is one thing in the whole site. A section or a label of the same id may be about
 * something else, as any page may have a section "Windows", unless an older inventory gave that
 * label to the link's page. Where that page is gone, ranking.c weighs such an id. */
static bool same_id_elsewhere(struct search *search)
{
    struct str id = search->id, reason = STR("the same anchor is on another page");
    const struct place *place =
        symbol_id_is_generated(id) ? NULL : build_index_find_id(search->view.index, id);
    if (!place)
        return false;
    bool is_bare = str_find_any(id, "-_.:") == id.size;
    /* An object's documentation is not its source. */
    if (!is_bare && (cpp_id_is_mangled(id) || (place->is_listed && !place_is_label(place))))
        return propose_place(search, place,
                             search_is_in_listing(search) ? CONFIDENCE_RELATED : CONFIDENCE_CERTAIN,
                             reason);
    if (!verdict_lacks_anchor(&search->verdict) || search_is_in_listing(search))
        return false;
    if (search->former.is_proof && place->object && search_follow_fragment(search) == place->object)
        return propose_place(search, place, CONFIDENCE_CERTAIN,
                             STR("an older inventory gave this label to the old page"));
    return named_by_text(search) || propose_place(search, place, CONFIDENCE_LIKELY, reason);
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
static const struct place *nearest_overload(const struct search *search,
                                            const struct place_list *choice, const struct str *page)
{
    const struct place *best = NULL;
    size_t best_score = 0;
    for (size_t n = 0; choice && n < MOST_OVERLOADS_COMPARED; choice = choice->next, n++) {
        const struct place *place = choice->place;
        size_t score = likeness(search->id, place->id);
        if ((!page || str_equal(place->page, *page)) &&
            (!best || score > best_score ||
             (score == best_score && str_compare(place->id, best->id) < 0))) {
            best = place;
            best_score = score;
        }
    }
    return best;
}

static bool same_qualified_name(struct search *search, struct symbol symbol)
{
    struct build_index *index = search->view.index;
    const struct place_list *choices = build_index_find_name(index, symbol.name);
    /* In Sphinx's first scheme, a C ends the id of a const method without parameters. */
    if (!choices && !cpp_id_is_mangled(search->id) && str_take_suffix(&symbol.name, "C"))
        choices = build_index_find_name(index, symbol.name);
    if (!choices)
        return false;
    /* A name with no scope may well be another thing on another page. */
    const struct place *place =
        nearest_overload(search, choices, symbol.scope.size ? NULL : &search->view.path);
    if (place &&
        !str_equal(symbol.specialization, symbol_from_id(search->arena, place->id).specialization))
        return propose_place(search, place, CONFIDENCE_RELATED,
                             STR("the same template, with other arguments"));
    return propose_place(search, place, choices->next ? CONFIDENCE_LIKELY : CONFIDENCE_CERTAIN,
                         choices->next ? STR("the nearest overload of the same name")
                                       : STR("the same name, with another signature"));
}

static bool member_or_class(struct search *search, struct symbol symbol)
{
    struct build_index *index = search->view.index;
    const struct place *owner =
        nearest_overload(search, build_index_find_name(index, symbol.scope), NULL);
    if (!owner)
        return false;
    for (struct str name = symbol.name; str_contains(name, "::");) {
        name = str_skip(name, str_find(name, "::") + 2);
        if (propose_place(
                search, nearest_overload(search, build_index_find_name(index, name), &owner->page),
                CONFIDENCE_LIKELY, STR("the same member, on its class's page")))
            return true;
    }
    struct str reason =
        symbol.name.size
            ? arena_format(search->arena, "the member is gone; this is its class, %.*s",
                           STR_ARG(symbol.scope))
            : arena_format(search->arena, "the member's id is gone; this is its class, %.*s",
                           STR_ARG(symbol.scope));
    return propose_place(search, owner, CONFIDENCE_RELATED, reason);
}

bool search_moved_anchor(struct search *search)
{
    if (same_id_elsewhere(search))
        return true;
    struct symbol symbol = symbol_from_id(search->arena, search->id);
    return symbol.is_sure &&
           (same_qualified_name(search, symbol) || member_or_class(search, symbol));
}

static struct spelling *ids_of_page(struct search *search)
{
    struct searcher *searcher = search->searcher;
    const struct page *page = search->verdict.page;
    struct table_entry *entry =
        table_enter(&searcher->spellings, TABLE_KEY(page), &searcher->arena);
    if (!entry->value) {
        struct spelling *ids = entry->value = arena_new(&searcher->arena, struct spelling);
        PAGE_EACH_REF (use, ref_at, page)
            if (ref_at->ref->type == REF_ID)
                array_push(&ids->words, ref_text(ref_at->ref));
    }
    return entry->value;
}

bool search_propose_on_page(struct search *search, struct str id, enum confidence confidence,
                            struct str reason)
{
    if (!id.size || !page_count_id(search->verdict.page, id))
        return false;
    struct str href =
        arena_concat(search->arena, STR("#"), percent_encode(search->arena, id, PERCENT_ID));
    const struct url *end = &search->verdict.end.url;
    /* A published address that redirects, such as /stable/, is the one to keep. */
    return (search->start.type == TARGET_WEB &&
            search_propose_link(search, &search->start.url, href, confidence, reason)) ||
           search_propose_link(search, end, href, search_confidence_under(search, end, confidence),
                               reason);
}

static struct str last_part(struct str name)
{
    size_t dot = str_find_last(name, '.');
    return dot < name.size ? str_skip(name, dot + 1) : name;
}

static struct str without_last_part(struct str name)
{
    size_t dot = str_find_last(name, '.');
    return str_head(name, dot < name.size ? dot : 0);
}

static bool looks_like_class(struct str name)
{
    name = last_part(name);
    str_take_prefix(&name, "_");
    return ascii_is_upper(str_at(name, 0));
}

struct str search_plain_id(const struct search *search)
{
    /* Here the signs matter: add_ is another function than add, as operator< is than operator>. */
    struct str id = search->id, plain = source_links_make_id(search->arena, id);
    return str_starts(id, "_") || str_ends(id, "_") || str_find_any(id, "<>=*+#") < id.size ||
                   !plain.size
               ? id
               : plain;
}

/* Whether each letter and sign of an id counts. Tensor is another class than tensor, and -V another
 * option than -v. The ids of sections and labels are not like that. */
static bool is_exact_name(const struct search *search, struct str id)
{
    const struct place *place =
        search->view.index ? build_index_find_id(search->view.index, id) : NULL;
    return (place && place->is_object) || search_is_in_listing(search) || str_contains(id, ".") ||
           str_contains(id, "::") || cpp_id_is_mangled(id) || str_starts(id, "cmdoption-") ||
           str_starts(id, "envvar-") || str_starts(id, "module-");
}

static bool case_or_punctuation(struct search *search)
{
    struct str reason = STR("it differs only in letter case or punctuation"), id = search->id,
               plain = search_plain_id(search);
    if (page_count_id(search->verdict.page, plain)) {
        /* A page about pkg.tensor has both that id and the section pkg-tensor. */
        bool has_rival =
            str_contains(id, ".") && !spelling_find_variant(ids_of_page(search), id).size;
        bool is_doubtful = is_exact_name(search, plain) || str_contains(id, "._") || has_rival;
        if (search_propose_on_page(search, plain,
                                   is_doubtful ? CONFIDENCE_RELATED : CONFIDENCE_CERTAIN, reason))
            return true;
    }
    struct str variant = spelling_find_variant(ids_of_page(search), id);
    if (str_ends(id, "_") != str_ends(variant, "_"))
        return false;
    bool is_doubtful = str_starts(id, "_") != str_starts(variant, "_") || str_contains(id, "._") ||
                       is_exact_name(search, variant);
    return search_propose_on_page(search, variant,
                                  is_doubtful ? CONFIDENCE_RELATED : CONFIDENCE_CERTAIN, reason);
}

/* viewcode links to an object under the module that defines it, not the one that documents it. */
static bool same_object_in_other_module(struct search *search)
{
    bool is_member = looks_like_class(without_last_part(search->id));
    struct str other = spelling_find_by_ending(ids_of_page(search), search->id, is_member ? 2 : 1);
    return is_member == looks_like_class(without_last_part(other)) &&
           search_propose_on_page(search, other, CONFIDENCE_LIKELY,
                                  STR("the same name, under another module"));
}

static bool close_spelling(struct search *search)
{
    struct str id = search->id;
    /* Methods such as sin and sinh are a slip apart, so a dotted name is allowed only one. */
    size_t edits = search_edits_allowed(last_part(id));
    struct str close =
        spelling_find_close(ids_of_page(search), id, str_contains(id, ".") && edits ? 1 : edits);
    return str_ends(id, "_") == str_ends(close, "_") &&
           search_propose_on_page(search, close, CONFIDENCE_RELATED, STR("a close spelling"));
}

/* "indexed-updates" for "syntactic-sugar-for-indexed-updates". One word alone must be most of it.
 */
static bool shortened_heading(struct search *search)
{
    struct str id = search_plain_id(search);
    for (struct str tail = id; str_take_until(&tail, '-'), tail.size;)
        if ((str_contains(tail, "-") || tail.size * 2 >= id.size) &&
            !symbol_id_is_generated(tail) &&
            search_propose_on_page(search, tail, CONFIDENCE_RELATED,
                                   STR("the id has lost its first words")))
            return true;
    return false;
}

static bool python_class(struct search *search)
{
    struct str owner = without_last_part(search->id);
    return search->view.index && looks_like_class(owner) && str_contains(owner, ".") &&
           propose_place(search, build_index_find_id(search->view.index, owner), CONFIDENCE_RELATED,
                         arena_format(search->arena, "the member is gone; this is its class, %.*s",
                                      STR_ARG(owner)));
}

bool search_misspelled_anchor(struct search *search)
{
    if (symbol_id_is_generated(search->id) || cpp_id_is_mangled(search->id))
        return false;
    bool is_dotted = str_contains(search->id, ".");
    return case_or_punctuation(search) || (is_dotted && same_object_in_other_module(search)) ||
           close_spelling(search) ||
           (is_dotted ? python_class(search)
                      : (!is_exact_name(search, search->id) && shortened_heading(search)) ||
                            named_by_text(search));
}

void searcher_compare_page(struct searcher *searcher, const struct page *old,
                           const struct page *new)
{
    struct arena *arena = &searcher->arena;
    rewording_array pairs = reworded_find(old, new);
    ARRAY_EACH (pair, &pairs)
        table_enter(&searcher->reworded, arena_concat(arena, TABLE_KEY(new), pair->old_id), NULL)
            ->value = arena_duplicate(arena, &pair->new_id, sizeof(pair->new_id));
    array_free(&pairs);
}

/* Never certain, since a section may also have been replaced by one on another subject. */
bool search_reworded_heading(struct search *search)
{
    const struct page *page = search->verdict.page;
    const struct str *id = table_get(&search->searcher->reworded,
                                     arena_concat(search->arena, TABLE_KEY(page), search->id));
    return id && search_propose_on_page(search, *id, CONFIDENCE_LIKELY,
                                        STR("a new heading stands in its place"));
}
