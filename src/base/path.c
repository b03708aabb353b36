#include "base/path.h"

#include "base/buffer.h"
#include "platform/platform.h"

struct str path_from_user(struct arena *arena, struct str path)
{
    return arena_take(arena, memory_checked(platform_path_from_user(arena_copy(arena, path).data)));
}

const char *path_for_library(struct arena *arena, const char *path)
{
    char *converted = platform_path_for_library(path);
    return converted ? arena_take(arena, converted).data : path;
}

struct str path_root(struct str path)
{
    return str_head(path, platform_root_size(path.data, path.size));
}

struct str path_folder(struct str path)
{
    size_t slash = str_find_last(path, '/');
    return str_head(path, slash < path.size ? slash + 1 : 0);
}

struct str path_parent(struct str path)
{
    str_take_suffix(&path, "/");
    return path_folder(path);
}

struct str path_name(struct str path)
{
    return str_skip(path, path_folder(path).size);
}

struct str path_extension(struct str path)
{
    for (size_t i = path.size; i > 0 && path.data[i - 1] != '/'; i--)
        if (path.data[i - 1] == '.')
            return str_skip(path, i - 1);
    return str_skip(path, path.size);
}

struct str path_stem(struct str path)
{
    return str_head(path, path.size - path_extension(path).size);
}

struct str path_join(struct arena *arena, struct str folder, struct str path)
{
    if (!folder.size || path_is_absolute(path) || (path.size && str_is(folder, ".")))
        return arena_copy(arena, path);
    if (path.size && !str_ends(folder, "/"))
        folder = arena_concat(arena, folder, STR("/"));
    return arena_concat(arena, folder, path);
}

struct str path_normalize(struct arena *arena, struct str path)
{
    struct buffer out = {0};
    buffer_add(&out, path_root(path));
    size_t root = out.size, fixed = root; /* ".." cannot remove this much */
    path = str_skip(path, root);
    while (path.size) {
        struct str part = str_take_until(&path, '/');
        if (!part.size || str_is(part, "."))
            continue;
        if (str_is(part, "..") && out.size > fixed) {
            out.size = path_folder(str_head(buffer_str(&out), out.size - 1)).size;
            continue;
        }
        buffer_add(&out, part);
        buffer_add_char(&out, '/');
        if (str_is(part, ".."))
            fixed = out.size;
    }
    if (out.size > root)
        out.size--;
    return buffer_finish(&out, arena);
}

struct str path_relative(struct arena *arena, struct str folder, struct str path)
{
    if (path_is_absolute(folder) && path_is_absolute(path) &&
        !str_equal(path_root(folder), path_root(path)))
        return arena_copy(arena, path);
    size_t shared = 0;
    for (size_t i = 0; i < folder.size && folder.data[i] == str_at(path, i); i++)
        if (folder.data[i] == '/')
            shared = i + 1;
    struct buffer out = {0};
    for (size_t up = str_count(str_skip(folder, shared), '/'); up; up--)
        buffer_add_text(&out, "../");
    buffer_add(&out, str_skip(path, shared));
    return buffer_finish(&out, arena);
}

struct str path_real(struct arena *arena, const char *path)
{
    return arena_take(arena, platform_real_path(*path ? path : "."));
}

bool path_is_inside(struct str path, struct str folder)
{
    str_take_suffix(&folder, "/");
    return path.size && str_has_prefix(path, folder) &&
           (path.size == folder.size || path.data[folder.size] == '/');
}

struct str path_from_here(struct arena *arena, const char *path)
{
    struct str here = path_real(arena, "."), there = path_real(arena, path);
    if (!here.size || !there.size)
        return arena_copy(arena, str_from(path));
    if (!str_ends(here, "/"))
        here = arena_concat(arena, here, STR("/"));
    return path_normalize(arena, path_relative(arena, here, arena_concat(arena, there, STR("/"))));
}
