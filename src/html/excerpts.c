#include "html/excerpts.h"

#include "html/fast_path.h"
#include "html/scan.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

enum {
    NEAR = 2400,      /* more than a link's text and address take */
    MOST_AT_ONCE = 64 /* chunks that are searched in one go */
};

/* A sign is a cheap hint of link markup or a reference that has become text. It decides only which
 * parts of a page libxml2 is given, so a false sign only costs time, and a missed one loses a
 * finding. audit/slip.c and html/passage.c have the rules. */

/* Highlighted and inline code is cut into <span>s with short class names, such as "s2" or "pre". */
static bool is_in_code(struct str before)
{
    before = str_tail(before, NEAR);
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

struct str role_ending(struct str text)
{
    size_t start = text.size;
    while (start && text.size - start < 16 && ascii_is_alpha(text.data[start - 1]))
        start--;
    struct str name = str_skip(text, start), before = str_head(text, start);
    if (!name.size || ascii_is_upper(name.data[0]) ||
        !str_in_list(name, "ref doc any term download numref eq pep rfc class func meth mod attr "
                           "exc data obj const struct member type enum macro var"))
        return STR("");
    if (str_take_suffix(&before, "py:") || str_take_suffix(&before, "cpp:") ||
        str_take_suffix(&before, "std:"))
        return str_skip(text, before.size);
    return str_ends(before, ":c:") || str_ends(before, "{c:") ? str_skip(text, start - 2) : name;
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
    before = str_tail(before, NEAR);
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

bool xref_must_link(struct str classes)
{
    if (!str_take_prefix(&classes, "xref ") || str_starts(classes, "py "))
        return false;
    return str_in_list(str_head(classes, str_find_any(classes, " \"")), "download myst") ||
           (str_take_prefix(&classes, "std std-") &&
            str_in_list(str_head(classes, str_find_any(classes, " \"")), MUST_LINK_ROLES));
}

static bool is_in_link(struct str before)
{
    before = str_tail(before, NEAR);
    while (before.size && !str_ends(before, "<a ") && !str_ends(before, "</a>"))
        before.size--;
    return str_ends(before, "<a ");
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
    case 'x':
        return (xref_must_link(rest) && !is_in_link(before)) ||
               (str_starts(rest, "xygen") &&
                (str_ends(before, "<p>do") || str_ends(before, "<p>autodo")));
    case '[':
    case ']':
        return is_bracket_sign(before, rest) && !is_in_code(before);
    default:
        return false;
    }
}

bool excerpts_show_lost_link(const struct html_excerpt *list)
{
    for (; list; list = list->next)
        for (size_t at = 0; (at += str_find(str_skip(list->html, at), "xref ")) < list->html.size;
             at++)
            if (is_sign(list->html, at))
                return true;
    return false;
}

/* Given vectors of the bytes at four places in a row, marks the second of those where is_sign()
 * must look. */
#define CANDIDATES(before, at, next, last)                                                         \
    ((((at) == ALL(']')) & (((next) == ALL('(')) | ((next) == ALL('[')) | ((next) == ALL(':')) |   \
                            ((last) == ALL('(')))) |                                               \
     (((at) == ALL('[')) & ((before) == ALL(')'))) | ((at) == ALL('`')) |                          \
     (((at) == ALL('x')) & (((before) == ALL('"')) | ((next) == ALL('y')))) |                      \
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

/* Where the first sign is, or html.size. `html` starts and ends between tags. */
static size_t first_sign(struct str html)
{
    size_t at = 1;
    if (!html.size || is_sign(html, 0))
        return 0;
#if defined(__x86_64__)
    if (platform_has_avx2())
        at = skip_wide(html, at);
#endif
    at = skip_narrow(html, at);
    while (at < html.size && !is_sign(html, at))
        at++;
    return at;
}

/* Goes through the tags near a sign, to find where its paragraph starts and ends. It only ever
 * moves on. */
struct walker {
    struct lexer lexer;
    struct nesting nesting;
    const char *counted; /* `line` is that of this byte */
    uint32_t line;
};

static bool is_content(const struct page *page, const struct html_excerpt *chunks, size_t i)
{
    return !(page->traits & PAGE_HAS_MAIN) || chunks[i].before.main_depth ||
           (page->uses[i].chunk_refs->traits & PAGE_HAS_MAIN);
}

/* The first sign in the content after `from`, or NULL. *i moves on to the chunk that has it. The
 * content is nearly always new to the parser, and the theme around it is not looked at. */
static const char *find_sign(const struct page *page, const struct html_excerpt *chunks, size_t *i,
                             const char *from)
{
    while (*i < page->use_count) {
        size_t end = *i;
        while (end < page->use_count && end - *i < MOST_AT_ONCE && is_content(page, chunks, end))
            end++;
        const char *start = from > chunks[*i].html.data ? from : chunks[*i].html.data;
        if (end > *i && start < str_end(chunks[end - 1].html)) {
            struct str html = str_between(start, str_end(chunks[end - 1].html));
            size_t sign = first_sign(html);
            while (sign < html.size && str_end(chunks[*i].html) <= start + sign)
                ++*i;
            if (sign < html.size)
                return start + sign;
        }
        *i = end > *i ? end : *i + 1;
    }
    return NULL;
}

/* No inline markup and no listing goes on past the end tag of one of these. */
static bool ends_paragraph(const struct token *token)
{
    return token->is_end &&
           (str_is(token->name, "p") || str_is(token->name, "pre") || str_is(token->name, "td") ||
            str_is(token->name, "dd") || str_is(token->name, "li"));
}

/* Moves past the next end of a paragraph, a listing or a script, or to the end of the page. Gives
 * where the prose before that ends. */
static const char *pass_paragraph(struct walker *walker)
{
    const char *listing = NULL;
    for (struct token token; lexer_next(&walker->lexer, &token);) {
        if (token.is_end) {
            nesting_close(&walker->nesting, &token);
        } else if (nesting_open(&walker->nesting, &token)) {
            lexer_take_raw_text(&walker->lexer, &token);
            return listing ? listing : token.text.data;
        } else if (!listing && str_is(token.name, "pre")) {
            listing = token.text.data;
        }
        if (ends_paragraph(&token))
            break;
    }
    return listing ? listing : walker->lexer.at;
}

/* To save reading, jumps ahead to the last chunk before the i-th in which a paragraph ends. */
static void approach(struct walker *walker, const struct html_excerpt *chunks, size_t i)
{
    while (i-- > 0 && chunks[i].html.data > walker->lexer.at) {
        if (!str_contains(chunks[i].html, "</p>") && !str_contains(chunks[i].html, "</li>"))
            continue;
        walker->lexer.at = walker->counted = chunks[i].html.data;
        walker->nesting = chunks[i].before;
        walker->line = chunks[i].line;
    }
}

static struct html_excerpt take_paragraph(struct walker *walker, const char *sign)
{
    struct html_excerpt paragraph;
    do {
        paragraph = (struct html_excerpt){.html.data = walker->lexer.at, .before = walker->nesting};
        paragraph.html = str_between(paragraph.html.data, pass_paragraph(walker));
    } while (walker->lexer.at <= sign);
    walker->line += scan_count_lines(walker->counted, paragraph.html.data, true);
    walker->counted = paragraph.html.data;
    paragraph.line = walker->line;
    return paragraph;
}

const struct html_excerpt *excerpts_keep(struct arena *arena, const struct names *names,
                                         const struct page *page, const struct html_excerpt *chunks)
{
    if (!page->use_count)
        return NULL;
    const struct html_excerpt *list = NULL, **end = &list;
    const char *start = chunks->html.data, *stop = str_end(chunks[page->use_count - 1].html);
    struct walker walker = {
        {names, start, stop, .vector = true}, chunks->before, start, chunks->line};
    size_t i = 0;
    for (const char *sign; (sign = find_sign(page, chunks, &i, walker.lexer.at));) {
        approach(&walker, chunks, i);
        struct html_excerpt paragraph = take_paragraph(&walker, sign);
        if (sign >= str_end(paragraph.html))
            continue;
        paragraph.html = arena_copy(arena, paragraph.html);
        struct html_excerpt *kept = arena_keep(arena, paragraph);
        *end = kept;
        end = &kept->next;
    }
    return list;
}
