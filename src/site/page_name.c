#include "site/page_name.h"

#include "base/path.h"

bool path_is_page(struct str path)
{
    return str_ends_nocase(path, ".html") || str_ends_nocase(path, ".htm") ||
           str_ends_nocase(path, ".xhtml");
}

bool page_is_index(struct str path)
{
    return str_ends(path, "/index.html");
}

struct str page_as_folder(struct str path)
{
    return page_is_index(path) ? path_folder(path) : path;
}

struct str page_as_file(struct arena *arena, struct str path)
{
    return path_name(path).size ? path : arena_concat(arena, path, STR("index.html"));
}

struct str document_name(struct str path)
{
    if (path_is_page(path) || str_in_list(path_extension(path), ".rst .md .ipynb"))
        path = path_stem(path);
    if (!str_take_suffix(&path, "/index"))
        str_take_suffix(&path, "/");
    return path;
}

struct str page_name(struct str path)
{
    return path_name(document_name(path));
}
