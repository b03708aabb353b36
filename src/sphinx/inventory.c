#include "sphinx/inventory.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    INFLATED_LIMIT = 128 * 1024 * 1024,
    PIECE_SIZE = 64 * 1024,
    HEADER_LINES = 4
};

static bool is_priority(struct str word)
{
    str_take_prefix(&word, "-");
    return str_is_digits(word);
}

static bool is_left_out(const struct inventory_object *object)
{
    if (str_is(object->role, "std:label"))
        return !object->fragment.size && (str_in_list(object->name, "genindex modindex search") ||
                                          str_ends(object->name, "index"));
    return str_ends(object->role, ":functionParam") || str_ends(object->role, ":templateParam");
}

/* A row is "name role priority location title". The name may hold spaces, so the role is found by
 * its colon and the number after it. A line that does not fit is the rest of a title. */
static void parse_row(struct inventory *inventory, struct str row)
{
    struct str rest = row;
    str_take_until(&rest, ' ');
    struct str role = str_take_until(&rest, ' '), priority = str_take_until(&rest, ' ');
    while (!is_priority(priority) || !role.size || !memchr(role.data, ':', role.size)) {
        if (!rest.size)
            return;
        role = priority;
        priority = str_take_until(&rest, ' ');
    }
    struct inventory_object object = {.name = str_trim(str_between(row.data, role.data)),
                                      .role = role};
    object.fragment = str_take_until(&rest, ' ');
    object.page = str_take_until(&object.fragment, '#');
    if (is_left_out(&object))
        return;

    struct arena *arena = &inventory->arena;
    const struct inventory_object *last =
        inventory->objects.count ? &inventory->objects.items[inventory->objects.count - 1] : NULL;
    bool page_is_short = !object.fragment.size && str_take_suffix(&object.page, "$");
    bool fragment_is_short = str_take_suffix(&object.fragment, "$");
    object.name = arena_copy(arena, object.name);
    object.role = last && str_equal(last->role, role) ? last->role : arena_copy(arena, role);
    if (page_is_short || !last || !str_equal(last->page, object.page))
        object.page = arena_concat(arena, object.page, page_is_short ? object.name : STR(""));
    else
        object.page = last->page;
    if (fragment_is_short && !object.fragment.size)
        object.fragment = object.name;
    else
        object.fragment =
            arena_concat(arena, object.fragment, fragment_is_short ? object.name : STR(""));
    if (str_is(role, "std:doc") || str_is(role, "std:label"))
        object.title = str_is(rest, "-") ? object.name : arena_copy(arena, rest);
    array_push(&inventory->objects, object);
}

/* Parses the whole rows among the text's last `fresh` bytes and before, and removes them. */
static void take_rows(struct inventory *inventory, struct buffer *text, size_t fresh)
{
    size_t old = text->size - fresh, last = str_find_last(str_skip(buffer_str(text), old), '\n');
    if (last == fresh)
        return;
    size_t whole = old + last + 1;
    for (struct str rows = str_head(buffer_str(text), whole); rows.size;)
        parse_row(inventory, str_take_until(&rows, '\n'));
    text->size -= whole;
    memmove(text->data, text->data + whole, text->size);
}

static const char *inflate_rows(struct inventory *inventory, struct str bytes)
{
    z_stream stream = {.next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.size};
    if (inflateInit(&stream) != Z_OK)
        memory_exhausted();
    SCOPED(buffer) text = {0};
    int result = Z_OK;
    while (result == Z_OK && stream.total_out <= INFLATED_LIMIT) {
        stream.next_out = (Bytef *)buffer_reserve(&text, PIECE_SIZE);
        stream.avail_out = PIECE_SIZE;
        result = inflate(&stream, Z_NO_FLUSH);
        text.size += PIECE_SIZE - stream.avail_out;
        take_rows(inventory, &text, PIECE_SIZE - stream.avail_out);
    }
    parse_row(inventory, buffer_str(&text));
    inflateEnd(&stream);
    return result == Z_STREAM_END ? NULL
           : result == Z_OK       ? "it inflates to more than the limit of 128 MiB"
                                  : "its compressed part is damaged or cut short";
}

const char *inventory_parse(struct inventory *inventory, struct str bytes)
{
    inventory_free(inventory);
    if (!str_starts(bytes, "# Sphinx inventory version 2") || bytes.size > UINT_MAX)
        return "it is not a Sphinx inventory of version 2";
    for (int line = 0; line < HEADER_LINES; line++) {
        struct str text = str_take_until(&bytes, '\n');
        if (str_take_prefix(&text, "# Version:"))
            inventory->version = arena_copy(&inventory->arena, str_trim(text));
    }
    const char *problem = inflate_rows(inventory, bytes);
    if (problem)
        inventory_free(inventory);
    return problem;
}

void inventory_free(struct inventory *inventory)
{
    array_free(&inventory->objects);
    arena_free(&inventory->arena);
    inventory->version = STR("");
}

struct str inventory_link(struct arena *arena, const struct inventory_object *object)
{
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(object->page),
                        object->fragment.size ? "#" : "", STR_ARG(object->fragment));
}

struct str inventory_role(struct arena *arena, const struct inventory_object *object)
{
    /* The other types have a role of their own name. */
    static const char *const roles[][2] = {
        {"std:doc", "doc"},          {"std:label", "ref"},          {"std:term", "term"},
        {"std:cmdoption", "option"}, {"std:envvar", "envvar"},      {"py:function", "py:func"},
        {"py:method", "py:meth"},    {"py:classmethod", "py:meth"}, {"py:staticmethod", "py:meth"},
        {"py:attribute", "py:attr"}, {"py:property", "py:attr"},    {"py:exception", "py:exc"},
        {"py:module", "py:mod"},     {"c:function", "c:func"},      {"cpp:function", "cpp:func"},
        {"js:function", "js:func"},  {"js:method", "js:meth"},      {"js:attribute", "js:attr"},
        {"js:module", "js:mod"},     {"rst:directive", "rst:dir"}};
    struct str role = object->role, both = arena_concat(arena, role, object->name);
    if (str_span(both, ASCII_ALNUM "_.:/-") < both.size)
        return STR("");
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (str_is(object->role, roles[i][0]))
            role = str_from(roles[i][1]);
    return object->name.size
               ? arena_format(arena, ":external:%.*s:`%.*s`", STR_ARG(role), STR_ARG(object->name))
               : STR("");
}
