#include "suggest/former.h"

#include "markup/source_links.h"
#include "sphinx/symbol.h"

enum {
    MOST_COMPARED = 256
};

bool former_is_name(const struct inventory_object *object)
{
    /* nbsphinx's labels are "/doc.rst#id". */
    if (!object || str_contains(object->name, "#"))
        return false;
    /* autosectionlabel's are "title" or "doc:title", with the letters beyond ASCII lowered too. */
    size_t start = object->name.size - object->title.size;
    bool is_title = !start || str_at(object->name, start - 1) == ':';
    for (size_t i = 0; i < object->title.size && is_title; i++) {
        char c = object->name.data[start + i];
        is_title = (unsigned char)c >= 0x80 || c == ascii_lower(object->title.data[i]);
    }
    return !is_title;
}

/* The only page that has a title, or "". */
static struct str find_titled(struct build_index *index, struct str title)
{
    struct str page = STR("");
    const struct place_list *each = build_index_find_named(index, NAME_TITLE, title);
    for (size_t i = 0; each; each = each->next, i++) {
        const struct inventory_object *object = each->place->object;
        bool fits = str_is(object->role, "std:doc") && str_equal(object->title, title);
        if (i == MOST_COMPARED || (fits && page.size))
            return STR("");
        page = fits ? each->place->page : page;
    }
    return page;
}

struct former_page former_in_version(const struct index_view *view, struct str id)
{
    const struct inventory_object *document =
        build_index_object_at(view->index, view->path, STR(""));
    return (struct former_page){
        build_index_find_listed(view->index, view->path),
        id.size ? build_index_object_at(view->index, view->path, id) : NULL,
        document && find_titled(view->index, document->title).size ? document->title : STR(""),
        .view = *view};
}

bool former_had(const struct query *query, struct str page, struct str id)
{
    struct build_index *old = query->former.view.index;
    const struct build *build = query->view.index ? query->view.index->build : NULL;
    if (old)
        return id.size ? build_index_find_id(old, id) != NULL
                       : build_index_find_listed(old, page) != NULL;
    return build && build->tree == checker_tree(query->searcher->checker) &&
           snapshot_has(query->searcher->against, query->arena,
                        arena_concat(query->arena, build->root->path, page), id);
}

bool former_had_anywhere(const struct query *query, const struct place *place)
{
    const struct build *build = query->view.index->build;
    return former_had(query, place->page, place->id) ||
           (build && build->tree == checker_tree(query->searcher->checker) && place->id.size &&
            table_find(&query->searcher->old_ids,
                       arena_concat(query->arena, place->id, build->root->path)));
}

const struct place *former_follow(const struct query *query, const struct inventory_object *old)
{
    const struct inventory_object *new = build_index_follow(query->view.index, old);
    return former_is_name(new) ? build_index_place_of(query->view.index, query->arena, new) : NULL;
}

/* An id that other pages had too, such as Exhale's "nested-types", says nothing of this one. */
static bool is_own_anchor(const struct query *query, const struct place *place)
{
    struct build_index *old = query->former.view.index;
    return place->id.size && !symbol_id_is_generated(place->id) &&
           !symbol_id_is_commonplace(place->id) &&
           !(old ? build_index_find_id(old, place->id) : place)->is_ambiguous;
}

struct heirs former_heirs(const struct query *query)
{
    struct build_index *index = query->view.index;
    struct str title = query->former.title;
    bool is_common = symbol_id_is_commonplace(source_links_make_id(query->arena, title));
    struct heirs heirs = {.by_title = is_common ? STR("") : find_titled(index, title)};
    struct table counts = {.arena = query->arena}; /* a page -> size_t */
    const struct place_list *each = query->former.places;
    for (size_t i = 0; each && i < MOST_COMPARED; each = each->next, i++) {
        if (!is_own_anchor(query, each->place))
            continue;
        heirs.anchors++;
        const struct place *named = former_follow(query, each->place->object),
                           *place = named ? named : build_index_find_id(index, each->place->id);
        if (!place || (!named && place->other) ||
            ++*table_obtain(&counts, place->page, query->arena, size_t) <= heirs.taken)
            continue;
        heirs.taken++;
        heirs.by_anchors = place->page;
        heirs.took_name = named;
    }
    return heirs;
}
