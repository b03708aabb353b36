#include "fix/rewrite.h"

#include "fix/layout.h"
#include "markup/columns.h"

/* The part of a change that lies in one line. */
struct line_change {
    size_t line, offset, column;
    struct str old, new;
    bool in_rst;
};

typedef ARRAY(struct line_change) line_changes;

/* Of a change over several lines, the first takes the new text and the others lose theirs. */
static void split_change(line_changes *parts, const struct layout *layout, struct str text,
                         const struct change *change)
{
    struct str rest = str_head(str_skip(text, change->span.offset), change->span.size),
               new = change->text;
    bool in_rst = change->in_rst && str_find_any(rest, "\r\n") == rest.size;
    for (size_t index = layout_find_line(layout, rest.data); rest.size; index++, new = STR("")) {
        struct str line = layout->lines.items[index].old;
        size_t offset = (size_t)(rest.data - line.data);
        struct str old = str_head(rest, line.size - offset);
        array_push(parts, (struct line_change){index, offset, columns_of(str_head(line, offset)),
                                               old, new, in_rst});
        rest = str_skip(rest, old.size);
    }
}

/* From right to left, so that no change moves one that is still to come. */
static int compare_changes(const void *left, const void *right)
{
    const struct line_change *a = left, *b = right;
    return a->column != b->column ? COMPARE(b->column, a->column)
                                  : COMPARE(b->old.data, a->old.data);
}

/* A line that has lost its end takes in the next. For git, a CR by itself ends no line. */
static diff_lines list_lines(struct arena *arena, const struct layout *layout)
{
    diff_lines lines = {0};
    struct buffer new = {0};
    for (size_t i = 0, first = 0; i < layout->lines.count; i++) {
        const struct layout_line *line = &layout->lines.items[i];
        bool is_last = i + 1 == layout->lines.count;
        if (first == i && !line->changed.data && str_ends(line->old, "\n")) {
            array_push(&lines, (struct diff_line){line->old, line->old});
            first++;
            continue;
        }
        buffer_add(&new, layout_line(layout, i));
        if (!is_last && (!str_ends(line->old, "\n") || !str_ends(buffer_str(&new), "\n")))
            continue;
        struct str old = str_between(layout->lines.items[first].old.data, str_end(line->old)),
                   joined = arena_copy(arena, buffer_str(&new));
        for (; old.size; joined = STR("")) {
            array_push(&lines, (struct diff_line){str_head(old, str_find(old, "\n") + 1), joined});
            old = str_skip(old, str_find(old, "\n") + 1);
        }
        new.size = 0;
        first = i + 1;
    }
    buffer_free(&new);
    return lines;
}

struct rewritten rewrite_text(struct arena *arena, struct str text, const change_array *changes,
                              bool is_code)
{
    struct layout layout = layout_new(text, is_code);
    line_changes parts = {0};
    ARRAY_EACH (change, changes)
        split_change(&parts, &layout, text, change);
    array_sort(&parts, compare_changes);
    struct rewritten result = {.is_sound = true};
    ARRAY_EACH (part, &parts) {
        result.is_sound &=
            str_has_prefix(str_skip(layout_line(&layout, part->line), part->offset), part->old);
        if (result.is_sound)
            (part->in_rst ? layout_replace_in_rst : layout_replace)(
                &layout, part->line, part->offset, part->old.size, part->new);
    }
    if (result.is_sound)
        result.lines = list_lines(arena, &layout);
    result.lines_are_tied = layout.changed_shape || parts.count > changes->count;
    array_free(&parts);
    layout_free(&layout);
    return result;
}
