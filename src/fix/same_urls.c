#include "fix/same_urls.h"

#include "base/path.h"
#include "input/file_links.h"
#include "trace/keys.h"
#include "trace/spot.h"
#include "trace/tracer.h"

static bool is_in_prose(const struct source_file *file, const struct source_link *link)
{
    return link->type == SOURCE_LINK_URL && file_links_is_source(file->path) &&
           (link->setting.holder == HELD_BY_DOCUMENT || link->setting.holder == HELD_BY_DOCSTRING);
}

static void add_places(place_array *places, struct arena *arena, const use_array *uses,
                       bool for_theme)
{
    ARRAY_EACH (use, uses) {
        if (for_theme ? !trace_is_for_theme(use->link) : !is_in_prose(use->file, use->link))
            continue;
        struct str path = arena_copy(arena, use->file->path);
        array_push(places, (struct source_place){
                               .file = path,
                               .path = path,
                               .line = source_file_line(use->file, use->link->written.data),
                               .spot = spot_new(arena, use->file, use->link)});
    }
}

place_array same_urls_find(struct project_files *files, struct arena *arena, struct str url,
                           bool for_theme)
{
    place_array places = {0};
    struct str key = key_of_url(arena, url);
    project_file_array found = project_files_with(files, key, STR(""));
    ARRAY_EACH (file, &found) {
        const struct use_list *list = uses_find(&(*file)->uses, key);
        if (list && path_is_inside((*file)->source->path, files->project.source_folder)) {
            add_places(&places, arena, &list->used, for_theme);
            add_places(&places, arena, &list->definitions, for_theme);
        }
    }
    array_free(&found);
    return places;
}
