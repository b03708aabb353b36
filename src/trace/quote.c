/* The line of a source that a report shows for a link. */
#include "trace/place.h"

#include "base/url.h"
#include "base/utf8.h"

/* In bytes. */
enum {
    LONGEST_LINK = 100,
    LONGEST_REST = 100, /* of a line that is shown whole, less its link */
    KEPT_BESIDE = 40,   /* on each side of the link, where a line is cut */
    FARTHEST = 256,     /* that the line's ends are sought, since a notebook may be one line */
};

/* A cut through a URL could leave a part of a password, which is then no longer known for one. So
 * these two drop such a word. */
static struct str cut_front(struct arena *arena, struct str text)
{
    text = str_skip(text, utf8_head(text, text.size - KEPT_BESIDE).size);
    struct str word = str_head(text, str_find_any(text, " \t"));
    return arena_concat(arena, STR("..."), str_skip(text, str_contains(word, "@") ? word.size : 0));
}

static struct str cut_end(struct arena *arena, struct str text)
{
    text = utf8_head(text, KEPT_BESIDE);
    size_t space = str_find_last(text, ' '), start = space < text.size ? space + 1 : 0;
    return arena_concat(arena,
                        str_contains(str_skip(text, start), ":/") ? str_head(text, start) : text,
                        STR("..."));
}

struct quote quote_of(struct arena *arena, struct str text, struct str link)
{
    SCOPED(arena) scratch = {0};
    struct str first_line = str_head(link, str_find_any(link, "\r\n"));
    /* A password that is wrapped over two lines could not be hidden. */
    if (first_line.size < link.size && str_contains(link, "@"))
        return (struct quote){0};
    const char *start = link.data;
    while (start > text.data && !ascii_is_one_of(start[-1], "\r\n") && link.data - start < FARTHEST)
        start--;
    struct str before = str_between(start, link.data),
               after = str_head(str_between(str_end(first_line), str_end(text)), FARTHEST);
    after = str_trim_end(str_take_line(&after));
    before = before.size < FARTHEST ? str_trim_start(before) : before;
    bool is_long = before.size + after.size > LONGEST_REST;
    before = is_long && before.size > KEPT_BESIDE ? cut_front(&scratch, before) : before;
    after = is_long && after.size > KEPT_BESIDE ? cut_end(&scratch, after) : after;
    link = password_hide(&scratch, first_line);
    if (link.size > LONGEST_LINK) {
        link = utf8_head(link, LONGEST_LINK);
        after = STR("...");
    }
    struct str line = arena_concat(&scratch, arena_concat(&scratch, before, link), after);
    return (struct quote){arena_replace(arena, password_hide_in_text(&scratch, line), '\t', ' '),
                          (uint16_t)password_hide_in_text(&scratch, before).size,
                          (uint16_t)link.size};
}
