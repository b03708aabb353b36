/* The clues that one index has to a file that is not where the link says. ranking.c weighs them. */
#include "base/path.h"
#include "sphinx/symbol.h"
#include "suggest/ranking.h"

enum {
    MOST_OF_A_NAME = 256
};

static void add_page(struct search *search, enum clue clue, enum confidence confidence,
                     struct str page)
{
    ranking_add(search, (struct evidence){.clue = clue, .confidence = confidence, .page = page});
}

static bool is_short_list(const struct place_list *choice, size_t most)
{
    for (; choice && most; most--)
        choice = choice->next;
    return !choice;
}

/* Whether a listed place is its page's first heading, or the object that the page is named after.
 */
static bool is_top_of_page(struct build_index *index, struct str page,
                           const struct inventory_object *object)
{
    const struct inventory_object *document = build_index_object_at(index, page, STR(""));
    return str_equal(object->name, path_name(document_name(page))) ||
           (document && object->title.size && str_equal(document->title, object->title));
}

static void add_place(struct search *search, struct evidence evidence, const struct place *place)
{
    evidence.page = place->page;
    if (!place->object || !is_top_of_page(search->view.index, place->page, place->object))
        evidence.id = place->id;
    ranking_add(search, evidence);
}

/* Whether a page was there beside the missing one, and so is something else. */
static bool was_there_before(const struct search *search, struct str page)
{
    return search->former.view.index && build_index_find_listed(search->former.view.index, page);
}

static void add_named(struct search *search, enum clue clue, enum name_type type, struct str name)
{
    const struct place_list *choice = build_index_find_named(search->view.index, type, name);
    if (choice && is_short_list(choice, MOST_OF_A_NAME) &&
        !symbol_id_is_commonplace(arena_replace(search->arena, name, ' ', '-')))
        for (; choice; choice = choice->next)
            add_place(search,
                      (struct evidence){
                          .clue = clue,
                          .percent = was_there_before(search, choice->place->page) ? 50 : 100},
                      choice->place);
}

static void exhale_name(struct search *search)
{
    struct symbol symbol = symbol_from_page(search->arena, search->view.path);
    struct build_index *index = search->view.index;
    if (symbol.hash.size) {
        const struct place_list *pages = build_index_find_hash(index, symbol.hash);
        if (pages && !pages->next)
            add_page(search, CLUE_SYMBOL, CONFIDENCE_LIKELY, pages->place->page);
        return;
    }
    const struct place_list *choices = build_index_find_name(index, symbol.name);
    if (!choices || choices->next || choices->place->is_ambiguous)
        return;
    bool means_class = !search->id.size || str_starts(search->id, "exhale-") ||
                       str_equal(symbol_from_id(search->arena, search->id).name, symbol.name);
    bool is_specialized = symbol.specialization.size ||
                          symbol_from_id(search->arena, choices->place->id).specialization.size;
    enum confidence confidence = !means_class || is_specialized ? CONFIDENCE_RELATED
                                 : symbol.is_sure               ? CONFIDENCE_CERTAIN
                                                                : CONFIDENCE_LIKELY;
    ranking_add(search,
                (struct evidence){.clue = CLUE_SYMBOL,
                                  .confidence = confidence,
                                  .page = choices->place->page,
                                  .id = choices->place->id,
                                  .id_is_final = true,
                                  .reason = arena_format(search->arena, "%.*s is documented here",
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
static void exhale_candidates(struct search *search)
{
    enum {
        MOST_CANDIDATES = 5
    };
    struct symbol symbol = symbol_from_page(search->arena, search->view.path);
    if (!symbol.hash.size)
        return;
    const struct place_list *choice = NULL;
    if (str_starts(page_name(search->view.path), "function_"))
        choice = build_index_find_functions(search->view.index, symbol.scope);
    if (!choice)
        choice = build_index_find_siblings(search->view.index, search->view.path);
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
        buffer_add(&reason, places[i].id.size ? symbol_from_id(search->arena, places[i].id).name
                                              : places[i].page);
    }
    ranking_add(search, (struct evidence){.clue = CLUE_FEW_MEMBERS,
                                          .page = places->page,
                                          .id = places->id,
                                          .id_is_final = true,
                                          .reason = buffer_finish(&reason, search->arena)});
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

static void case_or_punctuation(struct search *search)
{
    struct str path = search->view.path,
               variant = spelling_find_variant(build_index_paths(search->view.index), path);
    /* pkg._core is another module than pkg.core, as add_ is another function than add. */
    if (!search_is_in_listing(search) && !str_equal(path, variant) &&
        str_ends(page_name(variant), "_") == str_ends(page_name(path), "_"))
        add_page(search, CLUE_VARIANT,
                 is_same_file(search->arena, path, variant) ? CONFIDENCE_CERTAIN
                                                            : CONFIDENCE_RELATED,
                 variant);
}

/* Whether the missing file is one format of a picture that is there. Plots are named after their
 * page, so one of that name in another folder, or of nearly that name, is another plot. */
static bool has_picture_beside(struct search *search)
{
    static const char *const formats[] = {".png", ".svg"};
    const struct target *end = &search->verdict.end;
    for (size_t i = 0; i < COUNT_OF(formats) && end->type == TARGET_FILE && !end->node; i++) {
        struct tree *tree = end->mount->tree;
        struct str path = arena_concat(search->arena, path_stem(end->path), str_from(formats[i]));
        if (!path_is_page(end->path) && tree_find(tree, tree->root, path))
            return true;
    }
    return false;
}

static bool is_source_name(struct str path)
{
    return str_in_list(path_extension(path), ".rst .md .ipynb");
}

static void same_name_elsewhere(struct search *search, const struct place_list *choice)
{
    struct str name = path_name(document_name(search->view.path));
    if (!is_short_list(choice, MOST_OF_A_NAME) || (choice && has_picture_beside(search)))
        return;
    for (; choice; choice = choice->next) {
        struct str page = choice->place->page;
        bool is_same = str_equal(name, path_name(document_name(page))) &&
                       (path_name(search->view.path).size > name.size ||
                        build_index_links_to_folders(search->view.index) ||
                        !path_name(search->view.path).size || !path_is_page(page));
        ranking_add(search, (struct evidence){
                                .clue = is_same ? CLUE_SAME_NAME : CLUE_LIKE_NAME,
                                .confidence = is_same ? CONFIDENCE_LIKELY : CONFIDENCE_RELATED,
                                .page = page,
                                .percent = was_there_before(search, page) ? 50 : 100});
    }
}

/* Whether a page links to a file of its own name, as a "download this notebook" button does. */
static bool offers_its_source(struct search *search, struct str page, struct str extension)
{
    const struct build *build = search->view.index->build;
    struct node *node = build ? tree_find(build->tree, build->root, page) : NULL;
    if (!node || !node->is_page || !tree_page(build->tree, node))
        return false;
    struct searcher *searcher = search->searcher;
    struct str name = arena_concat(search->arena, page_name(node->path), extension),
               key = arena_concat(search->arena, TABLE_KEY(node), extension);
    struct table_entry *entry = table_enter(&searcher->source_offers, key, &searcher->arena);
    if (!entry->value) {
        bool *offers = entry->value = arena_new(&searcher->arena, bool);
        PAGE_EACH_REF (use, ref_at, node->page) {
            struct str href = ref_text(ref_at->ref);
            *offers |= ref_at->ref->type == REF_LINK && !str_contains(href, "://") &&
                       !str_contains(href, "_downloads/") && !str_contains(href, "_sources/") &&
                       str_equal(path_name(href), name);
        }
    }
    return *(bool *)entry->value;
}

/* The same document under another ending: a.html, a/ and a.rst; or with other signs in its path.
 * True if the link names the source of a page that is there. */
static bool same_document(struct search *search)
{
    bool is_built = false;
    struct str path = search->view.path, name = document_name(path);
    for (const struct place_list *choice =
             build_index_find_named(search->view.index, NAME_DOCUMENT, name);
         choice; choice = choice->next) {
        struct str page = choice->place->page;
        bool is_exact = str_equal(name, document_name(page));
        is_built |= is_exact && is_source_name(path);
        if (is_exact && is_source_name(path))
            ranking_add(search,
                        (struct evidence){.clue = CLUE_SOURCE_NAME,
                                          .confidence =
                                              offers_its_source(search, page, path_extension(path))
                                                  ? CONFIDENCE_RELATED
                                                  : CONFIDENCE_CERTAIN,
                                          .page = page,
                                          .percent = page_is_index(page) ? 90 : 100});
        else if (is_exact || !search_is_in_listing(search))
            add_page(search, CLUE_DOCUMENT, is_exact ? CONFIDENCE_LIKELY : CONFIDENCE_RELATED,
                     page);
    }
    return is_built;
}

static void close_spelling(struct search *search)
{
    struct str path = search->view.path,
               name = path_stem(page_is_index(path) ? page_name(path) : path_name(path));
    /* Generated pages, such as torch.sin.html and torch.sinh.html, are often a slip apart. */
    if (str_contains(name, ".") || search_is_in_listing(search) ||
        symbol_from_page(search->arena, path).is_sure)
        return;
    struct str close = spelling_find_close(build_index_paths(search->view.index), path,
                                           search_edits_allowed(name));
    if (str_equal(path_extension(close), path_extension(path)) && !has_picture_beside(search))
        add_page(search, CLUE_CLOSE_SPELLING, CONFIDENCE_RELATED, close);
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
static void shared_words(struct search *search, struct str name)
{
    enum {
        MOST_PAGES_A_WORD = 12,
        LONGEST_NAME = 100
    };
    if (str_contains(name, ".") || name.size > LONGEST_NAME ||
        symbol_from_page(search->arena, search->view.path).is_sure)
        return;
    for (struct str rest = name; rest.size;) {
        struct str word = name_take_word(&rest);
        const struct place_list *choice =
            build_index_find_named(search->view.index, NAME_WORD, word);
        if (word.size < 5 || !is_short_list(choice, MOST_PAGES_A_WORD))
            continue;
        for (; choice; choice = choice->next) {
            struct str page = choice->place->page, other = path_name(document_name(page));
            size_t shared = count_words(name, other), ours = count_words(name, name),
                   theirs = count_words(other, other), most = ours > theirs ? ours : theirs;
            if (most && shared == ours + theirs - most && shared * 3 >= most &&
                !str_equal(name, other) && !was_there_before(search, page))
                ranking_add(search,
                            (struct evidence){.clue = CLUE_SHARED_WORDS,
                                              .page = page,
                                              .percent = (unsigned)(50 + 50 * shared / most)});
        }
    }
}

/* `text <label>`_ was written where :ref:`text <label>` was meant. */
static void label_as_link(struct search *search)
{
    struct str href = search->href;
    const struct place *place = str_find_any(href, "/.#") == href.size
                                    ? build_index_find_id(search->view.index, href)
                                    : NULL;
    if (place && place->is_listed && !place->is_ambiguous)
        ranking_add(search, (struct evidence){
                                .clue = CLUE_LABEL_AS_LINK, .page = place->page, .id = place->id});
}

/* autosummary names a page after its object, which may now be on another page or in another module.
 * The object on a page of the same name is proof.
 */
static void named_object(struct search *search, struct str name)
{
    struct str member = path_extension(name), owner = path_extension(path_stem(name));
    if (!ascii_is_alpha(str_at(member, 1)))
        return;
    const struct place *place = build_index_find_id(search->view.index, name);
    if (place && place->is_object && !place->is_ambiguous)
        add_place(
            search,
            (struct evidence){.clue = CLUE_NAMED_OBJECT,
                              .confidence = str_equal(name, path_name(document_name(place->page)))
                                                ? CONFIDENCE_CERTAIN
                                                : CONFIDENCE_LIKELY},
            place);
    const struct place_list *choice =
        build_index_find_named(search->view.index, NAME_MEMBER, member);
    for (choice = is_short_list(choice, MOST_OF_A_NAME) ? choice : NULL; choice;
         choice = choice->next) {
        struct str page = choice->place->page, other = path_name(document_name(page)),
                   other_owner = path_extension(path_stem(other));
        /* A method of another class is another method. */
        if (str_equal(member, path_extension(other)) && !str_equal(name, other) &&
            (str_equal(owner, other_owner) ||
             !(ascii_is_upper(str_at(owner, 1)) || ascii_is_upper(str_at(other_owner, 1)))))
            ranking_add(search,
                        (struct evidence){.clue = CLUE_SAME_MEMBER,
                                          .page = page,
                                          .percent = was_there_before(search, page) ? 50 : 100});
    }
}

/* With the file name, a label is proof. One bare word that no inventory lists is no clue at all. */
static void same_id(struct search *search)
{
    struct str id = search->id;
    const struct place *place =
        symbol_id_is_generated(id) ? NULL : build_index_find_id(search->view.index, id);
    bool is_bare = str_find_any(id, "-_.:") == id.size;
    if (!place || place->is_ambiguous ||
        (is_bare && (!place->is_listed || symbol_id_is_commonplace(id))))
        return;
    bool is_label = place->is_listed && !is_bare && !symbol_id_is_commonplace(id);
    bool has_name = str_equal(path_name(document_name(place->page)),
                              path_name(document_name(search->view.path)));
    add_page(search, is_label ? CLUE_SAME_LABEL : CLUE_SAME_ID,
             is_label && has_name ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY, place->page);
}

static void fragment_as_page(struct search *search)
{
    const struct place_list *choice =
        build_index_find_named(search->view.index, NAME_PAGE, search->id);
    if (is_short_list(choice, MOST_OF_A_NAME) && !symbol_id_is_commonplace(search->id))
        for (; choice; choice = choice->next)
            ranking_add(search, (struct evidence){.clue = CLUE_FRAGMENT_NAME,
                                                  .page = choice->place->page,
                                                  .id_is_final = true});
}

/* Where the index has a former label or object now, or NULL. C++ overloads share their names. */
static const struct inventory_object *follow_object(struct search *search,
                                                    const struct place *former)
{
    const struct inventory_object *object = former->object;
    return object && former->id.size && !str_starts(object->role, "cpp:")
               ? build_index_find_object(search->view.index, object)
               : NULL;
}

const struct inventory_object *search_follow_fragment(struct search *search)
{
    const struct inventory_object *found = NULL;
    for (const struct place_list *each = search->former.places; each && !found; each = each->next)
        if (str_equal(each->place->id, search->id))
            found = follow_object(search, each->place);
    return found;
}

/* How many of the former page's ids each page has now. */
struct tally {
    struct table pages; /* a path -> size_t */
    size_t ids, found;
};

static void count_id(struct search *search, struct tally *tally, const struct place *former)
{
    enum {
        MOST_PAGES_AN_ID = 8
    };
    const struct inventory_object *object = follow_object(search, former);
    const struct place *place =
        object ? build_index_place_of(search->view.index, search->arena, object)
               : build_index_find_id(search->view.index, former->id);
    tally->ids++;
    tally->found += place != NULL;
    for (size_t i = 0; place && i < MOST_PAGES_AN_ID; place = place->other, i++) {
        struct table_entry *entry = table_enter(&tally->pages, place->page, NULL);
        entry->value = entry->value ? entry->value : arena_new(search->arena, size_t);
        ++*(size_t *)entry->value;
    }
}

/* A renamed page keeps its labels. It is proof if all that are left are on one page, and they are
 * the page's own label, or most of them on a page that is new. */
static void gather_former(struct search *search)
{
    const struct former_page *former = &search->former;
    struct build_index *index = search->view.index;
    struct tally tally = {0};
    const struct place *own = NULL;
    for (const struct place_list *each = former->places; each && tally.ids < MOST_OF_A_NAME;
         each = each->next) {
        const struct place *place = each->place;
        if (!place->id.size && place->object)
            add_named(search, CLUE_FORMER_TITLE, NAME_TITLE, place->object->title);
        if (!place->id.size || symbol_id_is_generated(place->id) ||
            (!place->object && symbol_id_is_commonplace(place->id)))
            continue;
        count_id(search, &tally, place);
        const struct inventory_object *object = follow_object(search, place);
        if (!own && object && former->view.index &&
            is_top_of_page(former->view.index, place->page, place->object))
            own = build_index_place_of(index, search->arena, object);
    }
    bool is_proof = former->is_proof && table_count(&tally.pages) == 1;
    if (own)
        add_place(
            search,
            (struct evidence){.clue = CLUE_FORMER_LABEL,
                              .confidence = is_proof ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY},
            own);
    TABLE_EACH (entry, &tally.pages) {
        size_t count = *(size_t *)entry->value;
        bool is_most = count * 2 > tally.ids && count > 1;
        ranking_add(search, (struct evidence){
                                .clue = CLUE_FORMER_IDS,
                                .confidence = !is_most ? CONFIDENCE_RELATED
                                              : is_proof && !was_there_before(search, entry->key)
                                                  ? CONFIDENCE_CERTAIN
                                                  : CONFIDENCE_LIKELY,
                                .page = entry->key,
                                .percent = (unsigned)(1 + 39 * count / tally.found +
                                                      (count > 1 ? 60 : 10) * count / tally.ids)});
    }
    table_free(&tally.pages);

    const struct inventory_object *object = search->id.size ? search_follow_fragment(search) : NULL;
    const struct place *place = object ? build_index_place_of(index, search->arena, object) : NULL;
    if (place)
        ranking_add(search, (struct evidence){.clue = CLUE_FORMER_ANCHOR,
                                              .confidence = former->is_proof ? CONFIDENCE_CERTAIN
                                                                             : CONFIDENCE_LIKELY,
                                              .page = place->page,
                                              .id = place->id,
                                              .id_is_final = true});
}

void search_gather_pages(struct search *search)
{
    struct build_index *index = search->view.index;
    struct str path = search->view.path, name = path_name(document_name(path));
    bool is_page = document_name(path).size < path.size || !path_extension(path).size;
    /* A source may be offered for download too, but its page is what was meant. */
    if (is_page && same_document(search))
        return;
    exhale_name(search);
    case_or_punctuation(search);
    /* A source listing such as _modules/io.html has nothing to do with another io.html, and nor has
     * one folder's index.html with the site's. */
    if (search_is_in_listing(search) || str_is(document_name(path), "index"))
        return;
    if (!path_is_page(path) && path_name(path).size)
        same_name_elsewhere(search, build_index_find_file_name(index, path));
    exhale_candidates(search);
    close_spelling(search);
    if (!is_page)
        return;
    const struct place_list *namesakes = build_index_find_named(index, NAME_PAGE, name);
    same_name_elsewhere(search, namesakes);
    if (!namesakes)
        shared_words(search, name);
    label_as_link(search);
    named_object(search, name);
    add_named(search, CLUE_NAMED_LABEL, NAME_LABEL, name);
    add_named(search, CLUE_NAMED_TITLE, NAME_TITLE, name);
    add_named(search, CLUE_LINK_TEXT, NAME_TITLE, search_link_text(search));
    if (search->id.size) {
        same_id(search);
        fragment_as_page(search);
    }
    if (search->former.places)
        gather_former(search);
}
