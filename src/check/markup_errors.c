#include "check/markup_errors.h"

#include "base/password.h"
#include "base/utf8.h"
#include "html/prose.h"

enum {
    MOST_QUOTED = 200, /* in one page */
    MOST_READ = 600,   /* bytes of HTML for each */
    LONGEST_QUOTE = 80,
    /* A lone * or ` is hard to find in a source, so it is quoted with the words after it. */
    SHORTEST_QUOTE = 4,
    QUOTE_WITH_WORDS = 30,
};

static void keep_first_paragraph(void *context, const struct prose *prose)
{
    struct buffer *text = context;
    struct str rest = text->size ? STR("") : prose->text;
    for (struct str word; (word = str_take_word(&rest)).size;) {
        buffer_add_text(text, text->size ? " " : "");
        buffer_add(text, word);
    }
}

static struct str text_of(struct arena *arena, const struct names *names, struct str html,
                          size_t most)
{
    struct buffer text = {0};
    html = arena_concat(arena, STR("<p>"), html);
    prose_read(names, &(struct html_excerpt){.html = html}, keep_first_paragraph, &text);
    struct str all = password_hide(arena, buffer_str(&text)), head = utf8_head(all, most);
    struct str quote = arena_concat(arena, head, head.size < all.size ? STR("...") : STR(""));
    buffer_free(&text);
    return quote;
}

/* `rest` starts at the link's line. */
static struct str quote(struct arena *arena, const struct names *names, struct str rest,
                        struct str href)
{
    rest = str_skip(rest, str_find_str(rest, arena_concat(arena, href, STR("\""))));
    rest = utf8_head(str_skip(rest, str_find(rest, ">") + 1), MOST_READ);
    struct str text = text_of(arena, names, str_head(rest, str_find(rest, "</a>")), LONGEST_QUOTE);
    rest = str_head(rest, str_find(rest, "</p>"));
    return text.size < SHORTEST_QUOTE ? text_of(arena, names, rest, QUOTE_WITH_WORDS) : text;
}

bool markup_error_is_quoted(const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    return occurrence->after_markup_error && link->finding->is_markup_error &&
           str_equal(link->start.page, occurrence->file->path);
}

void markup_errors_quote(struct arena *arena, const struct names *names,
                         const struct file_places *places, const struct reread *page)
{
    struct arena scratch = {0};
    struct str rest = page->text;
    uint32_t line = page->first_line;
    size_t quoted = 0;
    ARRAY_EACH (each, &places->occurrences) {
        const struct outcome *link = (*each)->link;
        if (!markup_error_is_quoted(*each) || quoted++ >= MOST_QUOTED)
            continue;
        for (; line < (*each)->line && rest.size; line++)
            str_take_line(&rest);
        arena_reset(&scratch);
        struct str text = quote(&scratch, names, rest, link->href);
        link->finding->quote = text.size ? arena_copy(arena, text).data : NULL;
    }
    arena_free(&scratch);
}
