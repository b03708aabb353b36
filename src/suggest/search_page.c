#include "suggest/search_page.h"

#include "base/path.h"
#include "sphinx/symbol.h"
#include "suggest/former.h"
#include "suggest/successor.h"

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

static void add_page(const struct gatherer *in, struct str page, unsigned weight,
                     const char *reason)
{
    add(in, (struct evidence){{weight, reason}, .page = page});
}

/* The place's id, or its lack of one, takes the place of the link's fragment. */
static void add_whole(const struct gatherer *in, const struct place *place, struct clue clue)
{
    add(in, (struct evidence){clue, place->page, place->id, .id_is_final = true});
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

/* Halves a clue's weight if the earlier build already had that page. */
static unsigned if_new(const struct gatherer *in, struct str page, unsigned weight)
{
    return former_had(in->query, page, STR("")) ? weight / 2 : weight;
}

static void add_named(const struct gatherer *in, enum name_type type, struct str name,
                      unsigned weight, const char *reason)
{
    const struct place_list *choice = find_named(in, type, name);
    if (!choice || symbol_id_is_commonplace(arena_replace(in->arena, name, ' ', '-')))
        return;
    for (; choice; choice = choice->next) {
        const struct place *place = choice->place;
        const struct inventory_object *page =
            build_index_object_at(in->index, place->page, STR(""));
        /* A page's first heading stands for the page. */
        bool is_top = str_equal(place->object->name, page_name(place->page)) ||
                      (page && str_equal(page->title, place->object->title));
        add(in, (struct evidence){{if_new(in, place->page, weight), reason},
                                  place->page,
                                  .id = is_top ? STR("") : place->id});
    }
}

/* Exhale, Doxygen and autosummary name a page after its symbol, and it goes where that went. But
 * name.v4.html, beside name.html, has nothing to do with another member v4. */
static void symbol_of_page(const struct gatherer *in)
{
    struct str name = page_name(in->path), shorter = path_stem(document_name(in->path));
    const struct place_list *pages =
        symbol_hash(name).size ? build_index_find_files(in->index, symbol_hash(name)) : NULL;
    if (pages && !pages->next)
        add_page(in, pages->place->page, 300, "the same Doxygen hash, under a new name");
    pages =
        str_contains(name, ".") ? build_index_find_named(in->index, NAME_DOCUMENT, shorter) : NULL;
    const struct successor *found = successor_of_page(in->query);
    if (pages &&
        !(found && (found->shared > 1 ||
                    str_has_prefix(found->new_scope, str_head(name, str_find(name, ".") + 1))))) {
        add_page(in, pages->place->page, 38, "the same name, without its last part");
    } else if (found) {
        const struct place *new = found->new;
        bool is_top = symbol_hash(page_name(new->page)).size ||
                      str_equal(page_name(new->page), new->symbol->name);
        struct clue clue = {successor_is_renamed(found) ? 100 : 300,
                            successor_reason(in->arena, found).data};
        add(in, (struct evidence){clue, new->page, is_top ? STR("") : new->id,
                                  str_starts(in->id, "exhale-") ||
                                      (new->id.size && !is_top && !found->old.is_python),
                                  found});
    }
}

static void case_or_punctuation(const struct gatherer *in)
{
    struct str path = in->path, variant = spelling_find_variant(build_index_paths(in->index), path);
    /* pkg._core is another module than pkg.core, as add_ is another function than add. */
    if (!search_is_in_listing(in->query) && !str_equal(path, variant) &&
        str_ends(page_name(variant), "_") == str_ends(page_name(path), "_"))
        add_page(in, variant, 90, "it differs only in letter case or punctuation");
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
        add_page(in, page, if_new(in, page, is_same ? 50 : 40),
                 is_same ? "the same file name, in another folder"
                         : "nearly the same file name, in another folder");
    }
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
            add_page(in, page, page_is_index(page) ? 180 : 200,
                     "the page that is built from that source");
        } else if (is_exact || !search_is_in_listing(in->query)) {
            add_page(in, page, 70, "the page of that name");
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
        add_page(in, close, 30, "a close spelling");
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
                !str_equal(name, other) && !former_had(in->query, page, STR("")))
                add_page(in, page, (unsigned)(17 + 17 * shared / most),
                         "its name has much the same words");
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
        add_whole(in, place, (struct clue){48, "a label of that name; the source may need :ref:"});
}

/* The page that has the link's anchor. An id of one word counts only if the inventory lists it. */
static void same_id(const struct gatherer *in)
{
    struct str id = in->id;
    const struct place *place = symbol_id_is_local(id) ? NULL : build_index_find_id(in->index, id);
    bool is_bare = str_find_any(id, "-_.:") == id.size;
    if (!place || place->is_ambiguous ||
        (is_bare && (!place->is_listed || symbol_id_is_commonplace(id))))
        return;
    bool is_label = place->is_listed && !is_bare && !symbol_id_is_commonplace(id);
    add_page(in, place->page, is_label ? 110 : 54, "the same anchor is on another page");
}

static void fragment_as_page(const struct gatherer *in)
{
    if (!symbol_id_is_commonplace(in->id))
        for (const struct place_list *each = find_named(in, NAME_PAGE, in->id); each;
             each = each->next)
            add_whole(in, each->place, (struct clue){40, "the fragment names this page"});
}

/* A renamed page keeps its title and its labels. */
static void gather_former(const struct gatherer *in)
{
    struct heirs heirs = former_heirs(in->query);
    add_page(in, heirs.by_title, 200, "it has the title that the old page had");
    size_t share = heirs.taken ? (heirs.taken > 1 ? 120 : 10) * heirs.taken / heirs.anchors : 0;
    add_page(in, heirs.by_anchors, 40 + (unsigned)share,
             "anchors that the old page had are here now");
    const struct place_list *each = heirs.taken || in->id.size ? NULL : in->query->former.places;
    for (; each; each = each->next) {
        const struct place *place = build_index_find_id(in->index, each->place->id);
        if (place && !place->other && !symbol_id_is_commonplace(place->id))
            add_page(in, place->page, 20, "an anchor that the old page had is here");
    }
    const struct place *place = former_follow(in->query, in->query->former.object);
    if (place)
        add_whole(in, place, (struct clue){400, "the inventory has the same label or object here"});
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
    gather_former(in);
    case_or_punctuation(in);
    /* A source listing such as _modules/io.html has nothing to do with another io.html, and nor has
     * one folder's index.html with the site's. */
    if (search_is_in_listing(in->query) || str_is(document_name(path), "index"))
        return;
    if (!path_is_page(path) && path_name(path).size)
        same_name_elsewhere(in, build_index_find_files(in->index, path_name(path)));
    close_spelling(in);
    if (!is_page)
        return;
    const struct place_list *namesakes = build_index_find_named(in->index, NAME_PAGE, name);
    same_name_elsewhere(in, namesakes);
    if (!namesakes || in->id.size)
        shared_words(in, name);
    label_as_link(in);
    symbol_of_page(in);
    add_named(in, NAME_LABEL, name, 42, "it has a label of the old page's name");
    add_named(in, NAME_TITLE, name, 26, "its title is the old page's name");
    add_named(in, NAME_TITLE, search_link_text(in->query), 28, "its title is the link's text");
    if (in->id.size) {
        same_id(in);
        fragment_as_page(in);
    }
}
