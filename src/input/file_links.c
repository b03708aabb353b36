#include "input/file_links.h"

#include "base/file.h"
#include "base/path.h"
#include "trace/spot.h"

bool file_links_is_source(struct str path)
{
    source_reader *read = reader_for(path);
    if (!str_in_list(path_extension(path), ".txt .inc"))
        return read && read != read_template && read != read_theme_config;
    struct str name = path_name(path);
    return str_ends(path_stem(name), ".rst") || str_starts(name, "README") ||
           str_starts(name, "CHANGE") || str_starts(name, "GALLERY_HEADER");
}

/* Of conf.py, only the strings that Sphinx reads as documents count. */
static bool is_link(const struct source_link *link)
{
    struct str setting = link->setting.owner;
    if (link->type != SOURCE_LINK_URL || link->setting.holder == HELD_BY_STRING ||
        (link->setting.holder == HELD_BY_CONFIG && !str_starts(setting, "rst_") &&
         !str_starts(setting, "html_") && !str_is(setting, "myst_substitutions")))
        return false;
    return (str_starts_nocase(link->value, "http://") ||
            str_starts_nocase(link->value, "https://")) &&
           !str_ends(link->value, "://") && !str_contains(link->value, "{") &&
           !str_contains(link->value, "%s") && !str_contains(link->value, "%(");
}

file_link_array file_links_read(struct arena *arena, struct str path, struct str bytes)
{
    source_reader *read = reader_for(path);
    struct source_file *file = source_file_new(path, bytes, read ? read : read_rst);
    file_link_array links = {0};
    ARRAY_EACH (link, &file->links.all) {
        if (!is_link(link))
            continue;
        const struct spot *spot = spot_new(arena, file, link);
        array_push(&links, (struct file_link){spot->value,
                                              source_file_line(file, link->written.data), spot});
    }
    source_file_free(file);
    return links;
}

path_array file_links_list(struct arena *arena, const char *folder,
                           const struct source_settings *settings)
{
    path_array all = project_list_folder(arena, folder, settings), sources = {0};
    struct str real = path_real(arena, folder);
    /* A project whose front page is index.txt writes its other pages so too. */
    bool uses_txt = file_is_regular(path_join(arena, real, STR("index.txt")).data);
    ARRAY_EACH (path, &all) {
        struct str rest = str_skip(*path, real.size);
        str_take_prefix(&rest, "/");
        if (file_links_is_source(*path) || (uses_txt && str_ends(*path, ".txt")))
            array_push(&sources, path_join(arena, str_from(folder), rest));
    }
    array_free(&all);
    return sources;
}

const struct source_place *file_link_place(struct arena *arena,
                                           const struct source_settings *settings, struct str path,
                                           const struct file_link *link)
{
    struct source_place *place = arena_new(arena, struct source_place);
    place->file = place->path = arena_copy(arena, path);
    if (settings->source_folder)
        place->file = path_relative(
            arena, arena_concat(arena, path_real(arena, settings->source_folder), STR("/")),
            path_real(arena, place->path.data));
    place->line = link->line;
    place->spot = link->spot;
    return place;
}
