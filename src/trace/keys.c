#include "trace/keys.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/percent.h"

struct str keys_undo_ampersands(struct arena *arena, struct str href)
{
    return str_contains(href, "&amp;") ? str_substitute(arena, href, "&amp;", "&") : href;
}

static struct str make_key(struct arena *arena, enum source_link_type type, struct str text)
{
    if (type == SOURCE_LINK_LABEL)
        text = source_links_make_id(arena, text);
    else if (type == SOURCE_LINK_STANDARD)
        text = arena_lower(arena, text);
    else if (type != SOURCE_LINK_CODE)
        text = percent_decode(arena, keys_undo_ampersands(arena, text));
    return arena_concat(arena, (struct str){&(char){(char)('a' + type)}, 1}, text);
}

struct str key_of_url(struct arena *arena, struct str url)
{
    return make_key(arena, SOURCE_LINK_URL, url);
}

struct str key_of_label(struct arena *arena, struct str label)
{
    return make_key(arena, SOURCE_LINK_LABEL, label);
}

struct str key_of_message(struct arena *arena, struct str message)
{
    return make_key(arena, SOURCE_LINK_CODE, message);
}

struct str key_of_translated(struct arena *arena, struct str key)
{
    return key.size ? arena_concat(arena, STR("~"), key) : key;
}

struct str key_of_owner(struct arena *arena, struct str name)
{
    size_t dot = str_find_last(name, '.');
    return make_key(arena, SOURCE_LINK_TEXT, dot < name.size ? str_skip(name, dot + 1) : name);
}

struct str key_of_link(struct arena *arena, const struct source_link *link, struct str document)
{
    struct str text = link->value;
    switch (link->type) {
    case SOURCE_LINK_REFERENCE:
    case SOURCE_LINK_INCLUDE:
    case SOURCE_LINK_TEXT:
    case SOURCE_LINK_CODE:
        return STR("");
    case SOURCE_LINK_SETTING:
        return key_of_url(arena, text);
    case SOURCE_LINK_DOCUMENT:
        if (!str_take_prefix(&text, "/"))
            text = path_join(arena, path_folder(document), text);
        return make_key(arena, SOURCE_LINK_DOCUMENT, path_normalize(arena, text));
    default:
        return make_key(arena, link->type, text);
    }
}

static void add(struct href_keys *keys, struct arena *arena, enum source_link_type type,
                struct str text)
{
    if (text.size && keys->count < MOST_KEYS)
        keys->keys[keys->count++] = make_key(arena, type, text);
}

/* ".../pep-0008/#x" is "pep-8#x", and ".../rfc2822.html" is "rfc-2822", on whatever host. */
static struct str standard_of(struct arena *arena, struct str path, struct str hash)
{
    if (!str_take_suffix(&path, "/"))
        str_take_suffix(&path, ".html");
    struct str name = path_name(path), number = name;
    if (!str_take_prefix(&number, "pep-") && !str_take_prefix(&number, "rfc"))
        return STR("");
    while (str_take_prefix(&number, "0"))
        continue;
    return arena_format(arena, "%.3s-%.*s%.*s", name.data, STR_ARG(number), STR_ARG(hash));
}

/* A role's argument is most often the end of the URL, but for a slash or ".html"; otherwise it is
 * one folder in it. */
static void add_arguments(struct href_keys *keys, struct arena *arena, struct str href)
{
    struct str stem = href;
    if (!str_take_suffix(&stem, "/"))
        str_take_suffix(&stem, ".html");
    size_t front = str_contains(href, "://") ? str_find(href, "://") + 3 : 0;
    for (size_t at = stem.size; at > front; at--) {
        if (!ascii_is_one_of(href.data[at - 1], "/#=?-:"))
            continue;
        struct str end = str_skip(stem, at), part = str_head(end, str_find_any(end, "/#?&"));
        add(keys, arena, SOURCE_LINK_ROLE, str_skip(href, at));
        if (stem.size < href.size)
            add(keys, arena, SOURCE_LINK_ROLE, end);
        if (part.size < end.size && href.data[at - 1] != '-')
            add(keys, arena, SOURCE_LINK_ROLE, part);
    }
}

struct href_keys keys_of_href(struct arena *arena, struct str href, struct str page_folder)
{
    struct href_keys keys = {.count = 0};
    struct str fragment = href, path = str_take_until(&fragment, '#'),
               hash = str_skip(href, path.size);
    add(&keys, arena, SOURCE_LINK_URL, href);
    if (str_contains(path, "://")) {
        add(&keys, arena, SOURCE_LINK_STANDARD, standard_of(arena, path, hash));
    } else if (path.size) {
        if (str_contains(path, "_images/") || str_contains(path, "_downloads/"))
            add(&keys, arena, SOURCE_LINK_IMAGE, path_name(path));
        struct str document = path_normalize(arena, path_join(arena, page_folder, path));
        str_take_suffix(&document, ".html");
        add(&keys, arena, SOURCE_LINK_DOCUMENT, arena_concat(arena, document, hash));
        if (!fragment.size && !str_equal(path, document))
            add(&keys, arena, SOURCE_LINK_DOCUMENT, path);
        /* Sphinx has labels of its own for these pages. */
        if (str_in_list(document, "genindex search py-modindex"))
            add(&keys, arena, SOURCE_LINK_LABEL, document);
        if (str_is(document, "py-modindex"))
            add(&keys, arena, SOURCE_LINK_LABEL, STR("modindex"));
    } else {
        /* MyST turns a destination that it cannot resolve into a fragment. */
        add(&keys, arena, SOURCE_LINK_URL, fragment);
    }
    add(&keys, arena, SOURCE_LINK_LABEL, fragment);
    keys.sure_count = keys.count;

    /* A role may name an object without its module, and never has the prefix of its id. */
    struct str name = fragment;
    if (str_take_prefix(&name, "module-") || str_take_prefix(&name, "term-") ||
        str_take_prefix(&name, "envvar-"))
        add(&keys, arena, SOURCE_LINK_LABEL, name);
    while (str_take_until(&name, '.').size && name.size)
        add(&keys, arena, SOURCE_LINK_LABEL, name);
    add_arguments(&keys, arena, href);
    return keys;
}
