#include "html/excerpts.h"

#include "html/scan.h"
#include "html/signs.h"

enum {
    MOST_AT_ONCE = 64 /* chunks that are searched in one go */
};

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
            size_t sign = signs_find_link_markup(html);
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

/* Jumps to the nearest chunk before the i-th in which a paragraph ends, if that is a way on. */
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
    struct walker walker = {.lexer = {.names = names,
                                      .at = chunks->html.data,
                                      .end = str_end(chunks[page->use_count - 1].html),
                                      .vector = true},
                            .nesting = chunks->before,
                            .counted = chunks->html.data,
                            .line = chunks->line};
    size_t i = 0;
    for (const char *sign; (sign = find_sign(page, chunks, &i, walker.lexer.at));) {
        approach(&walker, chunks, i);
        struct html_excerpt paragraph = take_paragraph(&walker, sign);
        if (sign >= str_end(paragraph.html))
            continue;
        paragraph.html = arena_copy(arena, paragraph.html);
        struct html_excerpt *kept = arena_duplicate(arena, &paragraph, sizeof(paragraph));
        *end = kept;
        end = &kept->next;
    }
    return list;
}
