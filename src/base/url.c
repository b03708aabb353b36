#include "base/url.h"

#include "base/buffer.h"
#include "base/percent.h"
#include "base/utf8.h"
#include "platform/sockets.h"

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

struct str url_tidy(struct arena *arena, struct str text)
{
    while (text.size && (unsigned char)text.data[0] <= ' ')
        text = str_skip(text, 1);
    while (text.size && (unsigned char)str_last(text) <= ' ')
        text.size--;
    if (str_find_any(text, "\t\n\r") == text.size)
        return text;
    char *tidy = arena_alloc(arena, text.size), *out = tidy;
    for (size_t i = 0; i < text.size; i++)
        if (!ascii_is_one_of(text.data[i], "\t\n\r"))
            *out++ = text.data[i];
    return str_between(tidy, out);
}

/* Removes the scheme and its colon. URL_LOCAL means that there is none. */
static enum url_scheme take_scheme(struct str *text)
{
    if (!ascii_is_alpha(str_at(*text, 0)))
        return URL_LOCAL;
    size_t size = 1;
    for (char c; c = str_at(*text, size), ascii_is_alnum(c) || c == '+' || c == '-' || c == '.';)
        size++;
    if (str_at(*text, size) != ':')
        return URL_LOCAL;
    struct str name = str_head(*text, size);
    *text = str_skip(*text, size + 1);
    if (str_is_nocase(name, "https"))
        return URL_HTTPS;
    if (str_is_nocase(name, "http"))
        return URL_HTTP;
    return str_is_nocase(name, "file") ? URL_FILE : URL_OTHER;
}

static struct str parse_userinfo(struct arena *arena, struct str text)
{
    struct str user = percent_encode(arena, str_take_until(&text, ':'), PERCENT_USERINFO);
    struct str password = percent_encode(arena, text, PERCENT_USERINFO);
    if (!user.size && !password.size)
        return STR("");
    return arena_format(arena, "%.*s%s%.*s@", STR_ARG(user), password.size ? ":" : "",
                        STR_ARG(password));
}

static bool take_authority(struct arena *arena, struct str *text, struct url *url)
{
    while (is_slash(str_at(*text, 0)))
        *text = str_skip(*text, 1);
    struct str authority = str_head(*text, str_find_any(*text, "/\\"));
    *text = str_skip(*text, authority.size);

    size_t at = str_find_last(authority, '@');
    if (at < authority.size) {
        url->userinfo = parse_userinfo(arena, str_head(authority, at));
        authority = str_skip(authority, at + 1);
    }
    size_t bracket = str_starts(authority, "[") ? str_find_any(authority, "]") : 0;
    size_t colon = bracket + str_find_any(str_skip(authority, bracket), ":");
    struct str digits = str_skip(authority, colon + 1);
    if (digits.size) {
        uint64_t port;
        if (!str_to_number(digits, 65535, &port))
            return false;
        /* Port 0 is kept apart from "no port" by a number that no port has. */
        url->port = port == (url->scheme == URL_HTTP ? 80 : 443) ? 0
                    : port                                       ? (unsigned)port
                                                                 : 65536;
    }
    return host_parse(arena, str_head(authority, colon), &url->host);
}

/* 1 for ".", 2 for "..", in any spelling; otherwise 0. */
static int count_dots(struct str segment)
{
    int dots = 0;
    for (; segment.size; dots++) {
        size_t size = segment.data[0] == '.'                                        ? 1
                      : segment.data[0] == '%' && str_starts_nocase(segment, "%2e") ? 3
                                                                                    : 0;
        if (!size || dots == 2)
            return 0;
        segment = str_skip(segment, size);
    }
    return dots;
}

/* Sets the path to `relative` taken from `folder`, which ends in a slash. */
static void resolve_path(struct arena *arena, struct str folder, struct str relative,
                         struct url *url)
{
    relative = percent_encode(arena, relative, PERCENT_PATH);
    char *path = arena_alloc(arena, folder.size + relative.size + 1);
    memcpy(path, folder.data, folder.size);
    size_t size = folder.size;
    for (bool last = false; !last;) {
        struct str segment = str_head(relative, str_find_any(relative, "/\\"));
        last = segment.size == relative.size;
        relative = str_skip(relative, segment.size + 1);
        int dots = count_dots(segment);
        if (dots == 2 && size == 1) {
            url->climbs += url->scheme == URL_LOCAL && !url->rooted;
        } else if (dots == 2) {
            for (size--; path[size - 1] != '/';)
                size--;
        } else if (dots == 0) {
            if (segment.size)
                memcpy(path + size, segment.data, segment.size);
            size += segment.size;
            if (!last)
                path[size++] = '/';
        }
    }
    url->path = (struct str){path, size};
}

/* Removes the fragment and the query from the end of the text. */
static void take_tail(struct arena *arena, struct str *text, struct url *url)
{
    url->fragment = *text;
    struct str front = str_take_until(&url->fragment, '#');
    url->has_fragment = front.size < text->size;
    struct str query = front;
    *text = str_take_until(&query, '?');
    url->query = percent_encode(arena, str_skip(front, text->size), PERCENT_QUERY);
}

static void resolve_relative(struct arena *arena, const struct url *base, struct str text,
                             struct url *url)
{
    url->userinfo = base->userinfo;
    url->host = base->host;
    url->port = base->port;
    if (is_slash(str_at(text, 0))) {
        url->rooted = true;
        resolve_path(arena, STR("/"), str_skip(text, 1), url);
        return;
    }
    url->rooted = base->rooted;
    url->climbs = base->climbs;
    if (text.size) {
        resolve_path(arena, str_head(base->path, str_find_last(base->path, '/') + 1), text, url);
        return;
    }
    url->path = base->path;
    if (!url->query.size)
        url->query = base->query;
}

bool url_parse(struct arena *arena, const struct url *base, struct str text, struct url *url)
{
    text = url_tidy(arena, text);
    enum url_scheme named = take_scheme(&text);
    if (named == URL_LOCAL && !base)
        return false;
    *url = (struct url){.scheme = named == URL_LOCAL ? base->scheme : named};
    if (url->scheme == URL_FILE || url->scheme == URL_OTHER)
        return true;

    take_tail(arena, &text, url);
    bool two_slashes = is_slash(str_at(text, 0)) && is_slash(str_at(text, 1));
    if (!two_slashes && base && url->scheme == base->scheme) {
        resolve_relative(arena, base, text, url);
        return true;
    }
    url->absolute = named != URL_LOCAL;
    if (url->scheme == URL_LOCAL)
        url->scheme = URL_HTTPS;
    if (!take_authority(arena, &text, url))
        return false;
    resolve_path(arena, STR("/"), str_skip(text, 1), url);
    return true;
}

bool url_parse_web(struct arena *arena, struct str text, struct url *url)
{
    return url_parse(arena, NULL, text, url) && url_is_web(url);
}

struct str url_text(struct arena *arena, const struct url *url)
{
    struct str text = STR("");
    if (url_is_web(url)) {
        text = arena_concat(arena, url->scheme == URL_HTTP ? STR("http://") : STR("https://"),
                            url->userinfo);
        text = arena_concat(arena, text, url->host);
    }
    if (url->port)
        text = arena_format(arena, "%s:%u", text.data, url->port % 65536);
    return arena_concat(arena, arena_concat(arena, text, url->path), url->query);
}

struct str url_host_and_port(struct arena *arena, const struct url *url)
{
    return url->port ? arena_format(arena, "%.*s:%u", STR_ARG(url->host), url->port) : url->host;
}

bool url_same_origin(const struct url *a, const struct url *b)
{
    return a->scheme == b->scheme && a->port == b->port && str_equal(a->host, b->host);
}

bool url_equal(const struct url *a, const struct url *b)
{
    return url_same_origin(a, b) && str_equal(a->path, b->path) && str_equal(a->query, b->query);
}

/* Reads a path as servers do: an escape is its byte, unless that is a slash, and slashes merge. */
static int take_path_byte(struct str *path)
{
    int byte = (unsigned char)path->data[0], high = ascii_hex(str_at(*path, 1)),
        low = ascii_hex(str_at(*path, 2));
    if (byte == '%' && high >= 0 && low >= 0) {
        *path = str_skip(*path, 3);
        return (high << 4 | low) == '/' ? -1 : high << 4 | low;
    }
    do
        *path = str_skip(*path, 1);
    while (byte == '/' && str_starts(*path, "/"));
    return byte;
}

bool url_is_under(const struct url *url, const struct url *prefix, struct str *rest)
{
    struct str folder = prefix->path;
    str_take_suffix(&folder, "/");
    if (!url_same_origin(url, prefix))
        return false;
    for (*rest = url->path; folder.size;)
        if (!rest->size || take_path_byte(rest) != take_path_byte(&folder))
            return false;
    return !rest->size || str_take_prefix(rest, "/");
}

void url_keep(struct arena *arena, struct url *url)
{
    struct str *parts[] = {&url->userinfo, &url->host, &url->path, &url->query, &url->fragment};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = parts[i]->size ? arena_copy(arena, *parts[i]) : STR("");
}

/* Reads a decimal, octal or hexadecimal part. A huge one stays huge without overflowing. */
static bool parse_ipv4_number(struct str text, uint64_t *number)
{
    if (!text.size)
        return false;
    int radix = str_take_prefix(&text, "0x") ? 16 : text.size > 1 && text.data[0] == '0' ? 8 : 10;
    *number = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = ascii_hex(text.data[i]);
        if (digit < 0 || digit >= radix)
            return false;
        if (*number <= UINT32_MAX)
            *number = *number * (uint64_t)radix + (uint64_t)digit;
    }
    return true;
}

static bool ends_in_number(struct str name)
{
    size_t dot = str_find_last(name, '.');
    struct str last = dot < name.size ? str_skip(name, dot + 1) : name;
    uint64_t number;
    return str_is_digits(last) || parse_ipv4_number(last, &number);
}

static bool parse_ipv4(struct arena *arena, struct str text, struct str *host)
{
    uint64_t address = 0;
    for (int shift = 24; text.size; shift -= 8) {
        uint64_t number;
        if (shift < 0 || !parse_ipv4_number(str_take_until(&text, '.'), &number))
            return false;
        /* The last part fills all the bytes that are left. */
        if (number >> (text.size ? 8 : shift + 8))
            return false;
        address |= text.size ? number << shift : number;
    }
    unsigned value = (unsigned)address;
    *host = arena_format(arena, "%u.%u.%u.%u", value >> 24, value >> 16 & 255, value >> 8 & 255,
                         value & 255);
    return true;
}

/* inet_ntop is no help here: it writes some addresses with a dotted tail. */
static bool parse_ipv6(struct arena *arena, struct str text, struct str *host)
{
    unsigned char bytes[16];
    struct str copy = arena_copy(arena, text);
    if (strspn(copy.data, "0123456789abcdefABCDEF:.") != copy.size ||
        inet_pton(AF_INET6, copy.data, bytes) != 1)
        return false;
    unsigned pieces[8];
    size_t gap = 8, gap_size = 1;
    for (size_t i = 0, zeros = 0; i < 8; i++) {
        pieces[i] = (unsigned)bytes[2 * i] << 8 | bytes[2 * i + 1];
        zeros = pieces[i] ? 0 : zeros + 1;
        if (zeros > gap_size) {
            gap_size = zeros;
            gap = i + 1 - zeros;
        }
    }
    struct buffer out = {0};
    buffer_add_char(&out, '[');
    for (size_t i = 0; i < 8; i++) {
        if (i == gap)
            buffer_add_text(&out, i == 0 ? "::" : ":");
        else if (i < gap || i >= gap + gap_size)
            buffer_format(&out, "%x%s", pieces[i], i < 7 ? ":" : "");
    }
    buffer_add_char(&out, ']');
    *host = buffer_finish(&out, arena);
    return true;
}

/* The part of IDNA's mapping that turns other characters into ASCII's digits, letters and dots.
 * Without it an address could pass for a name. */
static struct str fold_name(struct arena *arena, struct str name)
{
    struct buffer folded = {0};
    while (name.size) {
        uint32_t code = utf8_take(&name);
        if (code >= 0xFF01 && code <= 0xFF5E)
            code -= 0xFEE0;
        else if (code == 0x3002 || code == 0xFF61)
            code = '.';
        else if (code == 0xA0 || code == UTF8_REPLACEMENT)
            code = ' ';
        if (code != 0xAD && code != 0x200B && code != 0xFEFF)
            utf8_add(&folded, ascii_is_upper((int)code) ? code | 0x20 : code);
    }
    return buffer_finish(&folded, arena);
}

bool host_parse(struct arena *arena, struct str text, struct str *host)
{
    if (str_take_prefix(&text, "["))
        return str_take_suffix(&text, "]") && parse_ipv6(arena, text, host);
    struct str name = fold_name(arena, percent_decode(arena, text));
    for (size_t i = 0; i < name.size; i++)
        if ((unsigned char)name.data[i] <= ' ' || strchr("#%/:<>?@[\\]^|\x7F", name.data[i]))
            return false;
    *host = name;
    str_take_suffix(&name, ".");
    if (ends_in_number(name))
        return parse_ipv4(arena, name, host);
    return host->size > 0;
}

bool host_is_within(struct str host, struct str domain)
{
    str_take_suffix(&host, ".");
    if (host.size > domain.size && host.data[host.size - domain.size - 1] == '.')
        host = str_skip(host, host.size - domain.size);
    return str_equal_nocase(host, domain);
}

enum {
    LONGEST_PASSWORD = 512
};

/* What stands before the '@' of the authority that `text` starts with, or an empty view. A token is
 * often given as the user's name, so that counts as part of the password. */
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
    return str_head(authority, at < authority.size ? at : 0);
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
    if (has_authority || (slashes >= 2 && !str_starts_nocase(link, "mailto:"))) {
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
        size_t colon = str_find(rest, ":/");
        bool is_mail = str_ends_nocase(str_head(rest, colon), "mailto");
        rest = str_skip(rest, colon + 2);
        str_take_prefix(&rest, "/");
        struct str password = find_password(rest, "/\\?# \t\r\n");
        if (password.size && !is_mail) {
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
