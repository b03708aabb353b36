#include "markup/source_links.h"

#include "base/buffer.h"

void source_links_free(struct source_links *links)
{
    array_free(&links->all);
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

struct str source_links_make_name(struct arena *arena, struct str name)
{
    name = str_trim(name);
    char *words = arena_alloc(arena, name.size), *out = words;
    for (size_t i = 0; i < name.size; i++) {
        if (!ascii_is_space(name.data[i]))
            *out++ = ascii_lower(name.data[i]);
        else if (!ascii_is_space(name.data[i - 1]))
            *out++ = ' ';
    }
    return str_between(words, out);
}

struct source_link *source_links_add(struct source_links *links, enum source_link_type type,
                                     struct str value, struct str written)
{
    array_push(&links->all, (struct source_link){.type = (uint8_t)type,
                                                 .setting = links->setting,
                                                 .value = arena_copy(&links->arena, value),
                                                 .written = written});
    return &links->all.items[links->all.count - 1];
}

static struct str join_url(struct arena *arena, struct str text)
{
    char *url = arena_alloc(arena, text.size), *out = url;
    for (size_t i = 0; i < text.size; i++) {
        bool escaped = text.data[i] == '\\' && i + 1 < text.size;
        i += escaped;
        if (escaped || !ascii_is_space(text.data[i]))
            *out++ = text.data[i];
    }
    return str_between(url, out);
}

struct source_link *source_links_add_wrapped(struct source_links *links, struct str written)
{
    written = str_trim(written);
    struct source_link *link = source_links_add(links, SOURCE_LINK_URL, STR(""), written);
    link->value = join_url(&links->arena, written);
    if (str_find_any(written, "\r\n") == written.size)
        return link;
    ARRAY(struct str) parts = {0};
    while (written.size) {
        struct str part = str_trim(str_take_line(&written));
        if (part.size)
            array_push(&parts, part);
    }
    link->parts = arena_duplicate(&links->arena, parts.items, parts.count * sizeof(struct str));
    link->part_count = parts.count;
    array_free(&parts);
    return link;
}

static bool ends_bare_url(struct str text)
{
    if (text.data[0] == '\\')
        return !ascii_is_one_of(str_at(text, 1), "_*");
    /* Beyond ASCII: the no-break space, and general, CJK and full-width punctuation. */
    return (unsigned char)text.data[0] <= ' ' || ascii_is_one_of(text.data[0], "<>\"`|{}") ||
           str_starts(text, "](") || str_starts(text, "\xC2\xA0") || str_starts(text, "\xE2\x80") ||
           str_starts(text, "\xE3\x80") || str_starts(text, "\xEF\xBC");
}

/* Docutils leaves a closing parenthesis out of the link. Markdown keeps one that it saw open. */
static struct str without_punctuation(struct str url, bool in_rst)
{
    ptrdiff_t open = 0;
    for (size_t i = 0; i < url.size; i++)
        open += (url.data[i] == '(') - (url.data[i] == ')');
    for (;; url.size--) {
        char last = str_last(url);
        if (last == ')' ? !in_rst && open++ >= 0 : !ascii_is_one_of(last, ".,;:!?']*"))
            return url;
    }
}

size_t source_links_add_bare(struct source_links *links, struct str text, size_t at)
{
    if (!ascii_is_one_of(text.data[at], "hHf") || (at > 0 && ascii_is_alnum(text.data[at - 1])))
        return 0;
    struct str rest = str_skip(text, at);
    if (!str_starts_nocase(rest, "http://") && !str_starts_nocase(rest, "https://") &&
        !str_starts(rest, "file://"))
        return 0;
    size_t size = 0;
    while (size < rest.size && !ends_bare_url(str_skip(rest, size)))
        size++;
    struct str url = str_head(rest, size);
    bool in_brackets = str_at(text, at - 1) == '<' && str_at(rest, size) == '>';
    if (!in_brackets)
        url = without_punctuation(url, links->setting.in_rst);
    /* A pattern such as https://host/{name} is no address. */
    if (str_at(rest, size) != '{')
        source_links_add_wrapped(links, url)->syntax = LINK_BARE;
    return size;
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
    links->setting = (struct link_setting){.holder = (uint8_t)holder,
                                           .owner = arena_copy(&links->arena, owner),
                                           .scope = links->setting.scope + 1};
    if (links->anonymous_uses < links->anonymous_urls)
        links->anonymous_uses = links->anonymous_urls;
    links->anonymous_urls = links->anonymous_uses;
}
