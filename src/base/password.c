#include "base/password.h"

#include "base/buffer.h"

enum {
    LONGEST_PASSWORD = 512
};

/* The password in the authority that `text` starts with, or an empty view. */
static struct str find_password(struct str text, const char *authority_ends)
{
    struct str authority = str_head(text, str_find_any(text, authority_ends));
    size_t at = str_find_last(authority, '@');
    /* What follows the colon is no port, so it is a password with a '/' or the like in it. */
    struct str port = authority;
    str_take_until(&port, ':');
    if (at == authority.size && port.size && !str_is_digits(port) && authority.data[0] != '[') {
        authority = str_head(text, str_find_any(str_head(text, LONGEST_PASSWORD), " \t\r\n"));
        at = str_find_last(authority, '@');
    }
    if (at == authority.size)
        return STR("");
    struct str password = str_head(authority, at);
    str_take_until(&password, ':');
    return password;
}

struct str password_hide(struct arena *arena, struct str link)
{
    if (!link.size || !memchr(link.data, '@', link.size))
        return link;
    struct str rest = str_trim_start(link);
    bool has_authority = str_starts_nocase(rest, "http:") || str_starts_nocase(rest, "https:");
    size_t scheme = str_find_any(rest, ":/\\?#");
    if (str_at(rest, scheme) == ':')
        rest = str_skip(rest, scheme + 1);
    size_t slashes = str_span(rest, "/\\\t\r\n");
    if (has_authority || slashes >= 2) {
        struct str password = find_password(str_skip(rest, slashes), "/\\?#");
        if (password.size)
            link =
                arena_format(arena, "%.*s***%.*s", STR_ARG(str_between(link.data, password.data)),
                             STR_ARG(str_between(str_end(password), str_end(link))));
    }
    /* A link can hold another: an archive's, or one that stray punctuation made relative. */
    return password_hide_in_text(arena, link);
}

struct str password_hide_in_text(struct arena *arena, struct str text)
{
    struct buffer hidden = {0};
    const char *copied = text.data;
    for (struct str rest = text; str_contains(rest, ":/");) {
        rest = str_skip(rest, str_find(rest, ":/") + 2);
        str_take_prefix(&rest, "/");
        struct str password = find_password(rest, "/\\?# \t\r\n");
        if (password.size) {
            buffer_add(&hidden, str_between(copied, password.data));
            buffer_add_text(&hidden, "***");
            copied = str_end(password);
            rest = str_between(copied, str_end(text));
        }
    }
    if (!hidden.size)
        return text;
    buffer_add(&hidden, str_between(copied, str_end(text)));
    return buffer_finish(&hidden, arena);
}

bool password_is_in(struct str link)
{
    SCOPED(arena) scratch = {0};
    return password_hide(&scratch, link).data != link.data;
}
