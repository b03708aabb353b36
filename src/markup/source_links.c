#include "markup/source_links.h"

#include "base/path.h"

void source_links_free(struct source_links *links)
{
    array_free(&links->all);
    array_free(&links->cells);
    arena_free(&links->arena);
}

struct str source_links_make_id(struct arena *arena, struct str name)
{
    char *id = arena_alloc(arena, name.size), *out = id;
    for (size_t i = 0; i < name.size; i++) {
        if (ascii_is_alnum(name.data[i]) || (unsigned char)name.data[i] >= 0x80)
            *out++ = ascii_lower(name.data[i]);
        else if (out > id && out[-1] != '-')
            *out++ = '-';
    }
    return str_between(id, out > id && out[-1] == '-' ? out - 1 : out);
}

static struct str with_single_spaces(struct arena *arena, struct str text, bool to_lower)
{
    text = str_trim(text);
    char *words = arena_alloc(arena, text.size), *out = words;
    for (size_t i = 0; i < text.size; i++) {
        if (!ascii_is_space(text.data[i]))
            *out++ = (char)(to_lower ? ascii_lower(text.data[i]) : text.data[i]);
        else if (!ascii_is_space(text.data[i - 1]))
            *out++ = ' ';
    }
    return str_between(words, out);
}

struct str source_links_make_name(struct arena *arena, struct str name)
{
    return with_single_spaces(arena, name, true);
}

struct source_link *source_links_add(struct source_links *links, enum source_link_type type,
                                     struct str value, struct str written)
{
    struct source_link link = {.type = (uint8_t)type, .around = links->around, .written = written};
    link.value = value.size ? arena_copy(&links->arena, value) : STR("");
    if (type == SOURCE_LINK_URL || type == SOURCE_LINK_ROLE || type == SOURCE_LINK_SETTING)
        link.address = (piece_array){arena_keep(&links->arena, written), 1, 1};
    array_push(&links->all, link);
    return &links->all.items[links->all.count - 1];
}

piece_array source_links_split(struct source_links *links, struct str text)
{
    piece_array pieces = {0};
    for (struct str word; (word = str_take_word(&text)).size;)
        array_push_in(&links->arena, &pieces, word);
    return pieces;
}

struct source_link *source_links_add_wrapped(struct source_links *links, struct str written)
{
    written = str_trim(written);
    struct source_link *link = source_links_add(links, SOURCE_LINK_URL, STR(""), written);
    char *url = arena_alloc(&links->arena, written.size), *out = url;
    for (size_t i = 0; i < written.size; i++) {
        bool escaped = written.data[i] == '\\' && i + 1 < written.size;
        i += escaped;
        if (escaped || !ascii_is_space(written.data[i]))
            *out++ = written.data[i];
    }
    link->value = str_between(url, out);
    link->address = source_links_split(links, written);
    return link;
}

void source_links_add_image(struct source_links *links, struct str value, struct str written)
{
    source_links_add(links, SOURCE_LINK_URL, value, written)->syntax = LINK_IMAGE;
    if (str_contains(value, "://"))
        return;
    source_links_add(links, SOURCE_LINK_IMAGE, path_name(value), written);
    /* An image that was not found keeps its path from the source root. */
    source_links_add(links, SOURCE_LINK_DOCUMENT, value, written);
}

static uint64_t add_to_digest(uint64_t digest, const char *at, const char *end)
{
    for (; at < end; at++)
        if (ascii_is_alnum(*at) || (unsigned char)*at >= 0x80)
            digest = digest * 1099511628211U + (unsigned char)*at;
    return digest;
}

/* Adds the text up to the pieces, and passes over them. */
static uint64_t skip_in_digest(uint64_t digest, const char **at, piece_array pieces)
{
    for (size_t i = 0; i < pieces.count; i++) {
        digest = add_to_digest(digest, *at, pieces.items[i].data);
        *at = str_end(pieces.items[i]) > *at ? str_end(pieces.items[i]) : *at;
    }
    return digest;
}

void source_links_add_prose(struct source_links *links, struct str text, source_reader *read)
{
    if (!(text = str_trim(text)).size)
        return;
    size_t first = links->all.count;
    source_links_add(links, SOURCE_LINK_TEXT, STR(""), text);
    read(links, text);
    bool has_markup = links->all.count > first + 1 || str_find_any(text, "`[") < text.size;
    struct str message = has_markup ? with_single_spaces(&links->arena, text, false) : STR("");
    uint64_t digest = 0;
    const char *at = text.data;
    for (size_t i = first; i < links->all.count; i++) {
        struct source_link *link = &links->all.items[i];
        link->message = message;
        if (link->caption.count && link->caption.items->data < link->written.data)
            digest = skip_in_digest(digest, &at, link->caption);
        digest = skip_in_digest(digest, &at, link->address);
        digest = skip_in_digest(digest, &at, link->caption);
    }
    links->all.items[first].digest = add_to_digest(digest, at, str_end(text));
}

void source_links_add_code(struct source_links *links, struct str text)
{
    if ((text = str_trim(text)).size)
        source_links_add(links, SOURCE_LINK_CODE, STR(""), text)->digest =
            add_to_digest(0, text.data, str_end(text));
}

void source_links_refer(struct source_links *links, struct str name, struct str written)
{
    source_links_add(links, SOURCE_LINK_REFERENCE, STR(""), written)->value =
        source_links_make_name(&links->arena, name);
}

static struct str substitution_name(struct arena *arena, struct str name)
{
    return arena_concat(arena, STR("|"), source_links_make_name(arena, name));
}

void source_links_define_substitution(struct source_links *links, size_t first, struct str name)
{
    name = substitution_name(&links->arena, name);
    for (size_t i = first; i < links->all.count; i++) {
        links->all.items[i].is_definition = true;
        links->all.items[i].name = name;
    }
}

void source_links_substitute(struct source_links *links, struct str name)
{
    source_links_refer(links, substitution_name(&links->arena, name), name);
}

void source_links_enter(struct source_links *links, enum link_holder holder, struct str owner)
{
    links->around = (struct surroundings){.holder = (uint8_t)holder,
                                          .owner = arena_copy(&links->arena, owner),
                                          .scope = ++links->scope_count};
    if (links->anonymous_uses < links->anonymous_urls)
        links->anonymous_uses = links->anonymous_urls;
    links->anonymous_urls = links->anonymous_uses;
}
