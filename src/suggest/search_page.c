#include "suggest/search_page.h"

#include "base/path.h"
#include "sphinx/symbol.h"

enum {
    MOST_OF_A_NAME = 256
};

/* Where clues are sought, and for which link. */
struct gatherer {
    struct ranking *ranking;
    const struct query *query;
    struct arena *arena;
    struct build_index *index;
    struct str path, id; /* of the link, in that index */
};

static void add(const struct gatherer *in, struct evidence evidence)
{
    ranking_add(in->ranking, &in->query->view, evidence);
}

static void add_page(const struct gatherer *in, enum clue clue, enum confidence confidence,
                     struct str page)
{
    add(in, (struct evidence){clue, confidence, .page = page});
}

/* The list, or NULL if it has more than so many places. */
static const struct place_list *if_short(const struct place_list *list, size_t most)
{
    const struct place_list *rest = list;
    for (; rest && most; most--)
        rest = rest->next;
    return rest ? NULL : list;
}

static const struct place_list *find_named(const struct gatherer *in, enum name_type type,
                                           struct str name)
{
    return if_short(build_index_find_named(in->index, type, name), MOST_OF_A_NAME);
}

/* Whether a listed place is its page's first heading, or the object that the page is named after.
 */
static bool is_top_of_page(struct build_index *index, struct str page,
                           const struct inventory_object *object)
{
    if (!object)
        return false;
    const struct inventory_object *document = build_index_object_at(index, page, STR(""));
    return str_equal(object->name, page_name(page)) ||
           (document && object->title.size && str_equal(document->title, object->title));
}

static void add_place(const struct gatherer *in, enum clue clue, enum confidence confidence,
                      const struct place *place, unsigned percent)
{
    bool is_top = is_top_of_page(in->index, place->page, place->object);
    add(in, (struct evidence){clue, confidence, place->page, is_top ? STR("") : place->id,
                              .percent = percent});
}

/* Whether a page was there beside the missing one, and so is something else. */
static bool was_there_before(const struct gatherer *in, struct str page)
{
    return in->query->former.view.index &&
           build_index_find_listed(in->query->former.view.index, page);
}

/* Such a page gets half of a clue's weight. */
static unsigned percent_for(const struct gatherer *in, struct str page)
{
    return was_there_before(in, page) ? 50 : 100;
}

static void add_named(const struct gatherer *in, enum clue clue, enum name_type type,
                      struct str name)
{
    const struct place_list *choice = find_named(in, type, name);
    if (choice && !symbol_id_is_commonplace(arena_replace(in->arena, name, ' ', '-')))
        for (; choice; choice = choice->next)
            add_place(in, clue, CONFIDENCE_RELATED, choice->place,
                      percent_for(in, choice->place->page));
}

static void exhale_name(const struct gatherer *in)
{
    struct symbol symbol = symbol_from_page(in->arena, in->path);
    if (symbol.hash.size) {
        const struct place_list *pages = build_index_find(in->index, KEY_HASH, symbol.hash);
        if (pages && !pages->next)
            add_page(in, CLUE_SYMBOL, CONFIDENCE_LIKELY, pages->place->page);
        return;
    }
    const struct place_list *choices = build_index_find(in->index, KEY_CPP_NAME, symbol.name);
    if (!choices || choices->next || choices->place->is_ambiguous)
        return;
    bool means_class = !in->id.size || str_starts(in->id, "exhale-") ||
                       str_equal(symbol_from_id(in->arena, in->id).name, symbol.name);
    bool is_specialized = symbol.specialization.size ||
                          symbol_from_id(in->arena, choices->place->id).specialization.size;
    enum confidence confidence = !means_class || is_specialized ? CONFIDENCE_RELATED
                                 : symbol.is_sure               ? CONFIDENCE_CERTAIN
                                                                : CONFIDENCE_LIKELY;
    add(in, (struct evidence){CLUE_SYMBOL, confidence, choices->place->page,
                              .id = choices->place->id, .id_is_final = true,
                              .reason = arena_format(in->arena, "%.*s is documented here",
                                                     STR_ARG(symbol.name))});
}

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    int order = str_compare(a->id, b->id);
    return order ? order : str_compare(a->page, b->page);
}

/* Doxygen's hash changes with a member's signature, and the name cannot be read from it. Where only
 * a few members are left to choose from, the reader is given them all. */
static void exhale_candidates(const struct gatherer *in)
{
    enum {
        MOST_CANDIDATES = 5
    };
    struct symbol symbol = symbol_from_page(in->arena, in->path);
    if (!symbol.hash.size)
        return;
    const struct place_list *choice = NULL;
    if (str_starts(page_name(in->path), "function_"))
        choice = build_index_find(in->index, KEY_CPP_SCOPE, symbol.scope);
    if (!choice)
        choice = build_index_find(in->index, KEY_SIBLINGS, in->path);
    struct place places[MOST_CANDIDATES];
    size_t count = 0;
    for (; choice && count < MOST_CANDIDATES; choice = choice->next)
        places[count++] = *choice->place;
    if (choice || !count)
        return;
    array_sort_items(places, count, sizeof(*places), compare_places);
    struct buffer reason = {0};
    buffer_add_text(&reason, "no page has that Doxygen hash now; ");
    buffer_add_text(&reason, count == 1 ? "the candidate is " : "the candidates are ");
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(&reason, i ? ", " : "");
        buffer_add(&reason, places[i].id.size ? symbol_from_id(in->arena, places[i].id).name
                                              : places[i].page);
    }
    add(in, (struct evidence){CLUE_FEW_MEMBERS, .page = places->page, .id = places->id,
                              .id_is_final = true, .reason = buffer_finish(&reason, in->arena)});
}

/* Whether two spellings of one part of a path may be the names of two things. autosummary and
 * Exhale name pages after objects, and Tensor, tensor, _tensor and tensor_ are four of those. */
static bool may_be_two_things(struct arena *arena, struct str a, struct str b)
{
    return !str_equal(a, b) &&
           (str_contains(a, ".") || str_contains(b, ".") ||
            str_starts(a, "_") != str_starts(b, "_") || str_ends(a, "_") != str_ends(b, "_") ||
            symbol_from_page(arena, a).is_sure || symbol_from_page(arena, b).is_sure);
}

static bool is_same_file(struct arena *arena, struct str path, struct str variant)
{
    /* Sphinx tells images of one name apart by a number: plot1.png is not plot-1.png. */
    if ((str_starts(path, "_images/") && !str_equal_nocase(path, variant)) ||
        !str_equal_nocase(path_extension(path), path_extension(variant)))
        return false;
    for (path = path_stem(path), variant = path_stem(variant); path.size || variant.size;)
        if (may_be_two_things(arena, str_take_until(&path, '/'), str_take_until(&variant, '/')))
            return false;
    return true;
}

static void case_or_punctuation(const struct gatherer *in)
{
    struct str path = in->path, variant = spelling_find_variant(build_index_paths(in->index), path);
    /* pkg._core is another module than pkg.core, as add_ is another function than add. */
    if (!search_is_in_listing(in->query) && !str_equal(path, variant) &&
        str_ends(page_name(variant), "_") == str_ends(page_name(path), "_"))
        add_page(in, CLUE_VARIANT,
                 is_same_file(in->arena, path, variant) ? CONFIDENCE_CERTAIN : CONFIDENCE_RELATED,
                 variant);
}

/* Whether the missing file is one format of a picture that is there. Plots are named after their
 * page, so one of that name in another folder, or of nearly that name, is another plot. */
static bool has_picture_beside(const struct gatherer *in)
{
    static const char *const formats[] = {".png", ".svg"};
    const struct target *end = &in->query->verdict.end;
    for (size_t i = 0; i < COUNT_OF(formats) && end->type == TARGET_FILE && !end->node; i++) {
        struct tree *tree = end->mount->tree;
        struct str path = arena_concat(in->arena, path_stem(end->path), str_from(formats[i]));
        if (!path_is_page(end->path) && tree_find(tree, tree->root, path))
            return true;
    }
    return false;
}

static void same_name_elsewhere(const struct gatherer *in, const struct place_list *choice)
{
    struct str name = page_name(in->path);
    if (!if_short(choice, MOST_OF_A_NAME) || has_picture_beside(in))
        return;
    for (; choice; choice = choice->next) {
        struct str page = choice->place->page;
        bool is_same =
            str_equal(name, page_name(page)) &&
            (path_name(in->path).size > name.size || build_index_links_to_folders(in->index) ||
             !path_name(in->path).size || !path_is_page(page));
        add(in, (struct evidence){is_same ? CLUE_SAME_NAME : CLUE_LIKE_NAME,
                                  is_same ? CONFIDENCE_LIKELY : CONFIDENCE_RELATED, page,
                                  .percent = percent_for(in, page)});
    }
}

/* Whether a page links to a file of its own name, as a "download this notebook" button does. */
static bool offers_its_source(const struct gatherer *in, struct str page, struct str extension)
{
    const struct build *build = in->index->build;
    struct node *node = build ? tree_find(build->tree, build->root, page) : NULL;
    if (!node || !node->is_page || !tree_page(build->tree, node))
        return false;
    struct searcher *searcher = in->query->searcher;
    struct str name = arena_concat(in->arena, page_name(node->path), extension),
               key = arena_concat(in->arena, TABLE_KEY(node), extension);
    bool is_known = table_find(&searcher->source_offers, key),
         *offers = table_obtain(&searcher->source_offers, key, &searcher->arena, bool);
    if (is_known)
        return *offers;
    PAGE_EACH_REF (use, ref_at, node->page) {
        struct str href = ref_text(ref_at->ref);
        *offers |= ref_at->ref->type == REF_LINK && !str_contains(href, "://") &&
                   !str_contains(href, "_downloads/") && !str_contains(href, "_sources/") &&
                   str_equal(path_name(href), name);
    }
    return *offers;
}

/* The same document under another ending: a.html, a/ and a.rst; or with other signs in its path.
 * True if the link names the source of a page that is there. */
static bool same_document(const struct gatherer *in)
{
    bool is_built = false;
    struct str path = in->path, name = document_name(path);
    for (const struct place_list *choice = build_index_find_named(in->index, NAME_DOCUMENT, name);
         choice; choice = choice->next) {
        struct str page = choice->place->page;
        bool is_exact = str_equal(name, document_name(page));
        if (is_exact && str_in_list(path_extension(path), ".rst .md .ipynb")) {
            is_built = true;
            bool is_offered = offers_its_source(in, page, path_extension(path));
            add(in, (struct evidence){CLUE_SOURCE_NAME,
                                      is_offered ? CONFIDENCE_RELATED : CONFIDENCE_CERTAIN, page,
                                      .percent = page_is_index(page) ? 90 : 100});
        } else if (is_exact || !search_is_in_listing(in->query)) {
            add_page(in, CLUE_DOCUMENT, is_exact ? CONFIDENCE_LIKELY : CONFIDENCE_RELATED, page);
        }
    }
    return is_built;
}

static void close_spelling(const struct gatherer *in)
{
    struct str path = in->path,
               name = path_stem(page_is_index(path) ? page_name(path) : path_name(path));
    /* Generated pages, such as torch.sin.html and torch.sinh.html, are often a slip apart. */
    if (str_contains(name, ".") || search_is_in_listing(in->query) ||
        symbol_from_page(in->arena, path).is_sure)
        return;
    struct str close =
        spelling_find_close(build_index_paths(in->index), path, spelling_edits_allowed(name));
    if (str_equal(path_extension(close), path_extension(path)) && !has_picture_beside(in))
        add_page(in, CLUE_CLOSE_SPELLING, CONFIDENCE_RELATED, close);
}

static size_t count_words(struct str name, struct str within)
{
    size_t count = 0;
    while (name.size)
        count += name_has_word(within, name_take_word(&name));
    return count;
}

/* capture.html for capture-output.html: all of one name's words are in the other, and make up at
 * least a third of it. A word that many pages have is not looked up. */
static void shared_words(const struct gatherer *in, struct str name)
{
    enum {
        MOST_PAGES_A_WORD = 12,
        LONGEST_NAME = 100
    };
    if (str_contains(name, ".") || name.size > LONGEST_NAME ||
        symbol_from_page(in->arena, in->path).is_sure)
        return;
    for (struct str rest = name; rest.size;) {
        struct str word = name_take_word(&rest);
        const struct place_list *choice = build_index_find_named(in->index, NAME_WORD, word);
        if (word.size < 5 || !if_short(choice, MOST_PAGES_A_WORD))
            continue;
        for (; choice; choice = choice->next) {
            struct str page = choice->place->page, other = page_name(page);
            size_t shared = count_words(name, other), ours = count_words(name, name),
                   theirs = count_words(other, other), most = ours > theirs ? ours : theirs;
            if (most && shared == ours + theirs - most && shared * 3 >= most &&
                !str_equal(name, other) && !was_there_before(in, page))
                add(in, (struct evidence){CLUE_SHARED_WORDS, .page = page,
                                          .percent = (unsigned)(50 + 50 * shared / most)});
        }
    }
}

/* `text <label>`_ was written where :ref:`text <label>` was meant. */
static void label_as_link(const struct gatherer *in)
{
    struct str href = in->query->href;
    const struct place *place =
        str_find_any(href, "/.#") == href.size ? build_index_find_id(in->index, href) : NULL;
    if (place && place->is_listed && !place->is_ambiguous)
        add(in, (struct evidence){CLUE_LABEL_AS_LINK, .page = place->page, .id = place->id});
}

/* autosummary names a page after its object, which may now be on another page or in another module.
 * The object on a page of the same name is proof. */
static void named_object(const struct gatherer *in, struct str name)
{
    struct str member = path_extension(name), owner = path_extension(path_stem(name));
    if (!ascii_is_alpha(str_at(member, 1)))
        return;
    const struct place *place = build_index_find_id(in->index, name);
    bool has_name = place && str_equal(name, page_name(place->page));
    if (place && place->is_object && !place->is_ambiguous)
        add_place(in, CLUE_NAMED_OBJECT, has_name ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY, place,
                  100);
    for (const struct place_list *choice = find_named(in, NAME_MEMBER, member); choice;
         choice = choice->next) {
        struct str page = choice->place->page, other = page_name(page),
                   other_owner = path_extension(path_stem(other));
        /* A method of another class is another method. */
        if (str_equal(member, path_extension(other)) && !str_equal(name, other) &&
            (str_equal(owner, other_owner) ||
             !(ascii_is_upper(str_at(owner, 1)) || ascii_is_upper(str_at(other_owner, 1)))))
            add(in, (struct evidence){CLUE_SAME_MEMBER, .page = page,
                                      .percent = percent_for(in, page)});
    }
}

/* With the file name, a label is proof. One bare word that no inventory lists is no clue at all. */
static void same_id(const struct gatherer *in)
{
    struct str id = in->id;
    const struct place *place =
        symbol_id_is_generated(id) ? NULL : build_index_find_id(in->index, id);
    bool is_bare = str_find_any(id, "-_.:") == id.size;
    if (!place || place->is_ambiguous ||
        (is_bare && (!place->is_listed || symbol_id_is_commonplace(id))))
        return;
    bool is_label = place->is_listed && !is_bare && !symbol_id_is_commonplace(id);
    bool has_name = str_equal(page_name(place->page), page_name(in->path));
    add_page(in, is_label ? CLUE_SAME_LABEL : CLUE_SAME_ID,
             is_label && has_name ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY, place->page);
}

static void fragment_as_page(const struct gatherer *in)
{
    if (!symbol_id_is_commonplace(in->id))
        for (const struct place_list *each = find_named(in, NAME_PAGE, in->id); each;
             each = each->next)
            add(in, (struct evidence){CLUE_FRAGMENT_NAME, .page = each->place->page,
                                      .id_is_final = true});
}

/* How many of the former page's ids each page has now. */
struct tally {
    struct table pages; /* a path -> size_t */
    size_t ids, found;
};

static void count_id(const struct gatherer *in, struct tally *tally, const struct place *former)
{
    enum {
        MOST_PAGES_AN_ID = 8
    };
    const struct inventory_object *object = build_index_follow(in->index, former->object);
    const struct place *place = object ? build_index_place_of(in->index, in->arena, object)
                                       : build_index_find_id(in->index, former->id);
    tally->ids++;
    tally->found += place != NULL;
    for (size_t i = 0; place && i < MOST_PAGES_AN_ID; place = place->other, i++)
        ++*table_obtain(&tally->pages, place->page, in->arena, size_t);
}

/* A renamed page keeps its labels. It is proof if all that are left are on one page, and they are
 * the page's own label, or most of them on a page that is new. */
static void gather_former(const struct gatherer *in)
{
    const struct former_page *former = &in->query->former;
    struct tally tally = {.pages.arena = in->arena};
    const struct place *own = NULL;
    for (const struct place_list *each = former->places; each && tally.ids < MOST_OF_A_NAME;
         each = each->next) {
        const struct place *place = each->place;
        if (!place->id.size && place->object)
            add_named(in, CLUE_FORMER_TITLE, NAME_TITLE, place->object->title);
        if (!place->id.size || symbol_id_is_generated(place->id) ||
            (!place->object && symbol_id_is_commonplace(place->id)))
            continue;
        count_id(in, &tally, place);
        const struct inventory_object *object = build_index_follow(in->index, place->object);
        if (!own && object && former->view.index &&
            is_top_of_page(former->view.index, place->page, place->object))
            own = build_index_place_of(in->index, in->arena, object);
    }
    bool is_proof = former->is_proof && table_count(&tally.pages) == 1;
    if (own)
        add_place(in, CLUE_FORMER_LABEL, is_proof ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY, own,
                  100);
    TABLE_EACH (entry, &tally.pages) {
        size_t count = *(size_t *)entry->value;
        size_t percent = 1 + 39 * count / tally.found + (count > 1 ? 60 : 10) * count / tally.ids;
        enum confidence confidence = CONFIDENCE_RELATED;
        if (count * 2 > tally.ids && count > 1)
            confidence = is_proof && !was_there_before(in, entry->key) ? CONFIDENCE_CERTAIN
                                                                       : CONFIDENCE_LIKELY;
        add(in, (struct evidence){CLUE_FORMER_IDS, confidence, entry->key,
                                  .percent = (unsigned)percent});
    }

    const struct inventory_object *object =
        build_index_follow_id(in->index, former->places, in->id);
    const struct place *place = object ? build_index_place_of(in->index, in->arena, object) : NULL;
    if (place)
        add(in, (struct evidence){CLUE_FORMER_ANCHOR,
                                  former->is_proof ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY,
                                  place->page, .id = place->id, .id_is_final = true});
}

void search_gather_pages(const struct query *query, struct ranking *ranking)
{
    const struct index_view *view = &query->view;
    const struct gatherer *in =
        &(struct gatherer){ranking, query, query->arena, view->index, view->path, .id = query->id};
    struct str path = in->path, name = page_name(path);
    bool is_page = document_name(path).size < path.size || !path_extension(path).size;
    /* A source may be offered for download too, but its page is what was meant. */
    if (is_page && same_document(in))
        return;
    exhale_name(in);
    case_or_punctuation(in);
    /* A source listing such as _modules/io.html has nothing to do with another io.html, and nor has
     * one folder's index.html with the site's. */
    if (search_is_in_listing(in->query) || str_is(document_name(path), "index"))
        return;
    if (!path_is_page(path) && path_name(path).size)
        same_name_elsewhere(in, build_index_find(in->index, KEY_FILE_NAME, path_name(path)));
    exhale_candidates(in);
    close_spelling(in);
    if (!is_page)
        return;
    const struct place_list *namesakes = build_index_find_named(in->index, NAME_PAGE, name);
    same_name_elsewhere(in, namesakes);
    if (!namesakes)
        shared_words(in, name);
    label_as_link(in);
    named_object(in, name);
    add_named(in, CLUE_NAMED_LABEL, NAME_LABEL, name);
    add_named(in, CLUE_NAMED_TITLE, NAME_TITLE, name);
    add_named(in, CLUE_LINK_TEXT, NAME_TITLE, search_link_text(in->query));
    if (in->id.size) {
        same_id(in);
        fragment_as_page(in);
    }
    if (in->query->former.places)
        gather_former(in);
}
