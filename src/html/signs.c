#include "html/signs.h"

#include "html/repeated.h"
#include "html/roles.h"
#include "html/simd_skip.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

enum {
    NEAR = 2400 /* more than a link's text and address take */
};

/* Highlighted and inline code is cut into <span>s with short class names, such as "s2" or "pre". */
static bool is_in_code(struct str before)
{
    before = str_skip(before, before.size > NEAR ? before.size - NEAR : 0);
    struct str tag = str_skip(before, str_find_last(before, '<'));
    return str_take_prefix(&tag, "<span class=\"") &&
           (str_at(tag, 1) == '"' || str_at(tag, 2) == '"' || str_at(tag, 3) == '"');
}

/* A chunk may end just before the link that Docutils made of an address. */
static bool may_be_url(struct str text)
{
    return !text.size || str_starts(text, "<a class=\"reference external") ||
           str_starts(text, "<a href") || str_starts(text, "http");
}

static bool may_be_path(struct str text)
{
    text = str_head(text, NEAR);
    text = str_head(text, str_find_any(text, " )\n"));
    return str_find_any(text, "./#:") < text.size && !str_starts(text, "</");
}

static bool follows_role(struct str before)
{
    bool has_space = str_take_suffix(&before, " ");
    bool has_end = str_take_suffix(&before, ":") || str_take_suffix(&before, "}");
    struct str role = has_end || !has_space ? role_ending(before) : STR("");
    return role.size && ((has_end && !has_space) ||
                         ascii_is_one_of(str_at(before, before.size - role.size - 1), ":{"));
}

/* Whether a text ends in "[words", as opposed to "array[index". */
static bool ends_in_link_text(struct str before)
{
    before = str_skip(before, before.size > NEAR ? before.size - NEAR : 0);
    size_t open = str_find_last(before, '[');
    char previous = str_at(before, open - 1);
    return before.size - open > 2 && !ascii_is_alnum(previous) && previous != ']' &&
           !str_is_digits(str_skip(before, open + 1));
}

static bool is_bracket_sign(struct str before, struct str rest)
{
    if (str_take_prefix(&rest, "]("))
        return may_be_url(rest) || may_be_path(rest) || str_starts(rest, "&lt;");
    if (str_take_prefix(&rest, "] (") || str_take_prefix(&rest, "]: ") ||
        (str_ends(before, ")") && str_take_prefix(&rest, "[")))
        return may_be_url(rest);
    return str_take_prefix(&rest, "][") && ends_in_link_text(before) &&
           (ascii_is_alnum(str_at(rest, 0)) || str_starts(rest, "]"));
}

static bool is_tag_sign(struct str before, struct str rest)
{
    if (str_starts(rest, "<code"))
        return str_ends(before, ":") && follows_role(before);
    if (!str_starts(rest, "<cite>"))
        return str_starts(rest, "<em>") && str_ends(before, "&gt;</span></code>");
    rest = str_head(str_skip(rest, strlen("<cite>")), NEAR);
    rest = str_take_until(&rest, '<');
    str_take_suffix(&rest, "_");
    return (str_ends(rest, "&gt;") && str_find_any(rest, "./#") < rest.size) ||
           follows_role(before);
}

static bool is_sign(struct str html, size_t at)
{
    struct str before = str_head(html, at), rest = str_skip(html, at);
    switch (rest.data[0]) {
    case '<':
        return is_tag_sign(before, rest);
    case '>':
        return str_ends(before, "</code") && str_starts(rest, ">_");
    case ' ':
        return str_ends(before, "..") && str_starts(rest, " _") && !is_in_code(before);
    case '`':
        return !is_in_code(before) && (str_ends(before, "&gt;") || follows_role(before));
    case '[':
    case ']':
        return is_bracket_sign(before, rest) && !is_in_code(before);
    default:
        return false;
    }
}

/* Given vectors of the bytes at four places in a row, marks the second of those where is_sign()
 * must look. */
#define CANDIDATES(before, at, next, last)                                                         \
    ((((at) == ALL(']')) & (((next) == ALL('(')) | ((next) == ALL('[')) | ((next) == ALL(':')) |   \
                            ((last) == ALL('(')))) |                                               \
     (((at) == ALL('[')) & ((before) == ALL(')'))) | ((at) == ALL('`')) |                          \
     (((at) == ALL('<')) &                                                                         \
      ((((next) == ALL('c')) & (((last) == ALL('i')) | ((before) == ALL(':')))) |                  \
       (((next) == ALL('e')) & ((before) == ALL('>'))))) |                                         \
     (((next) == ALL('_')) & ((((at) == ALL('>')) & ((before) == ALL('e'))) |                      \
                              (((at) == ALL(' ')) & ((before) == ALL('.'))))))

/* Both of these stop at a sign, or where no whole vector is left. */

static size_t skip_narrow(struct str html, size_t at)
{
    typedef signed char bytes __attribute__((vector_size(16), aligned(1), may_alias));
    for (; at + sizeof(bytes) + 2 <= html.size; at += sizeof(bytes)) {
        const char *place = html.data + at;
        bytes candidates = CANDIDATES(*(const bytes *)(place - 1), *(const bytes *)place,
                                      *(const bytes *)(place + 1), *(const bytes *)(place + 2));
        uint64_t halves[2];
        memcpy(halves, &candidates, sizeof(halves));
        for (size_t i = 0; (halves[0] | halves[1]) && i < sizeof(bytes); i++)
            if (candidates[i] && is_sign(html, at + i))
                return at + i;
    }
    return at;
}

#if defined(__x86_64__)
__attribute__((target("avx2"))) static size_t skip_wide(struct str html, size_t at)
{
    typedef signed char bytes __attribute__((vector_size(32), aligned(1), may_alias));
    for (;; at += sizeof(bytes)) {
        /* A loop with no call in it keeps its constants in registers. */
        unsigned bits = 0;
        for (; at + sizeof(bytes) + 2 <= html.size; at += sizeof(bytes)) {
            const char *place = html.data + at;
            bits = (unsigned)_mm256_movemask_epi8(
                (__m256i)CANDIDATES(*(const bytes *)(place - 1), *(const bytes *)place,
                                    *(const bytes *)(place + 1), *(const bytes *)(place + 2)));
            if (bits)
                break;
        }
        if (!bits)
            return at;
        for (; bits; bits &= bits - 1)
            if (is_sign(html, at + (size_t)__builtin_ctz(bits)))
                return at + (size_t)__builtin_ctz(bits);
    }
}
#endif

size_t signs_find_link_markup(struct str html)
{
    size_t at = 1;
    if (!html.size || is_sign(html, 0))
        return 0;
#if defined(__x86_64__)
    if (simd_skip_is_available())
        at = skip_wide(html, at);
#endif
    at = skip_narrow(html, at);
    while (at < html.size && !is_sign(html, at))
        at++;
    return at;
}
