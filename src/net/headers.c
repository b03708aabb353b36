/* The user's --header rules: which of them go with a request, and keeping secret their values and
 * the signed URLs that they lead to. */
#include "net/request.h"

#include "base/buffer.h"
#include "base/percent.h"

enum {
    /* Of the words in a header's value, the last is the likeliest to be the secret. */
    SHORTEST_SECRET = 8,
    SHORTEST_LAST_SECRET = 4,
    /* Each redirect may encode the URL before it once more. */
    MOST_DECODINGS = 32,
};

static bool applies(const struct header *header, const struct url *url)
{
    struct str rest;
    if (header->is_exact)
        return url_equal(url, &header->prefix);
    return header->is_for_all || url_is_under(url, &header->prefix, &rest);
}

static size_t prefix_size(const struct header *header)
{
    return header->is_for_all ? 0 : header->is_exact ? SIZE_MAX : 1 + header->prefix.path.size;
}

const struct header *headers_choose(const header_array *headers, struct str name,
                                    const struct url *url)
{
    const struct header *chosen = NULL;
    ARRAY_EACH (header, headers)
        if (str_equal_nocase(header->name, name) && applies(header, url) &&
            (!chosen || prefix_size(header) >= prefix_size(chosen)))
            chosen = header;
    return chosen;
}

bool headers_send_secret(const header_array *headers, const struct url *url)
{
    ARRAY_EACH (header, headers)
        if (!header->is_for_all && applies(header, url))
            return true;
    return false;
}

/* A URL's last segment and query, which stay the same if it is mapped. Empty without a query. */
static struct str signed_part(struct str url)
{
    url = str_take_until(&url, '#');
    size_t sign = str_find(url, "?");
    return sign < url.size ? str_skip(url, str_find_last(str_head(url, sign), '/')) : STR("");
}

void secrets_note_redirect(struct secrets *secrets, const struct url *from, const struct url *to)
{
    SCOPED(arena) scratch = {0};
    bool has_login = from->userinfo.size || headers_send_secret(secrets->headers, from);
    if (to->query.size &&
        (table_find(&secrets->signed_urls, signed_part(url_text(&scratch, from))) ||
         (has_login && !str_equal(to->query, from->query))))
        table_add(&secrets->signed_urls, signed_part(url_text(&scratch, to)),
                  secrets->signed_urls.arena);
}

/* In any letter case, since a host name is made lower case. */
static struct str hide_word(struct arena *arena, struct str text, const char *secret)
{
    if (str_find_nocase(text, secret) == text.size)
        return text;
    struct buffer hidden = {0};
    while (text.size) {
        size_t at = str_find_nocase(text, secret);
        buffer_add(&hidden, str_head(text, at));
        buffer_add_text(&hidden, at < text.size ? "***" : "");
        text = str_skip(text, at + strlen(secret));
    }
    return buffer_finish(&hidden, arena);
}

static struct str hide_plain_secrets(const header_array *headers, struct arena *arena,
                                     struct str text)
{
    ARRAY_EACH (header, headers) {
        /* The secret of "Bearer abc" or "session=abc" may come back alone. */
        for (struct str rest = header->value; rest.size && !header->is_for_all;) {
            struct str secret = arena_copy(arena, str_head(rest, str_find_any(rest, " ;,=")));
            rest = str_skip(rest, secret.size + 1);
            if (secret.size >= (rest.size ? SHORTEST_SECRET : SHORTEST_LAST_SECRET))
                text = hide_word(arena, text, secret.data);
        }
    }
    return text;
}

/* The text is shown decoded only as often as it took to find the last secret. */
struct str secrets_hide(const struct secrets *secrets, struct arena *arena, struct str text)
{
    if (table_find(&secrets->signed_urls, signed_part(text)))
        text = arena_concat(arena, str_take_until(&text, '?'), STR("?***"));
    const header_array *headers = secrets->headers;
    bool has_secrets = false;
    ARRAY_EACH (header, headers)
        has_secrets |= !header->is_for_all;
    if (!has_secrets)
        return text;
    struct str shown = text;
    for (unsigned decodings = 0; decodings <= MOST_DECODINGS; decodings++) {
        struct str hidden = hide_plain_secrets(headers, arena, text);
        if (!str_equal(hidden, text))
            shown = hidden;
        text = percent_decode(arena, hidden);
        if (text.size == hidden.size)
            return shown;
    }
    return arena_concat(arena, str_head(shown, str_find_any(shown, "%?")), STR("***"));
}
