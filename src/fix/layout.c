#include "fix/layout.h"

#include "markup/columns.h"

enum {
    SHORTEST_RULE = 4
};

struct str layout_line(const struct layout *layout, size_t index)
{
    if (index >= layout->lines.count)
        return STR("");
    const struct layout_line *line = &layout->lines.items[index];
    return line->changed.data ? buffer_str(&line->changed) : line->old;
}

size_t layout_find_line(const struct layout *layout, const char *at)
{
    size_t low = 0, high = layout->lines.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (layout->lines.items[middle].old.data <= at)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* A line's text, without white space or a comment sign. */
static struct str content_of(const struct layout *layout, size_t index)
{
    struct str text = str_trim(layout_line(layout, index)), rest = text;
    return layout->is_code && str_in_list(str_take_word(&rest), "# #: * /// //!") ? str_trim(rest)
                                                                                  : text;
}

static bool is_made_of(struct str text, const char *signs)
{
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(signs, text.data[i]))
            return false;
    return text.size > 0;
}

static bool is_simple_rule(struct str text)
{
    return is_made_of(text, "= \t") && str_find_any(text, " \t") < text.size;
}

/* A simple table ends at the rule that a blank line, or the end of a docstring, follows. */
static void mark_simple_tables(struct layout *layout)
{
    for (size_t i = 0, top = 0, rules = 0; i < layout->lines.count; i++) {
        if (!is_simple_rule(content_of(layout, i)))
            continue;
        struct str next = content_of(layout, i + 1);
        top = rules++ ? top : i;
        if (next.size && !is_made_of(next, "\"'*/") && rules < 3)
            continue;
        for (size_t row = top; row <= i; row++)
            layout->lines.items[row].table = top + 1;
        rules = 0;
    }
}

struct layout layout_new(struct str text, bool is_code)
{
    struct layout layout = {.is_code = is_code};
    while (text.size) {
        const char *start = text.data;
        str_take_line(&text);
        array_push(&layout.lines, (struct layout_line){.old = str_between(start, text.data)});
    }
    mark_simple_tables(&layout);
    return layout;
}

void layout_free(struct layout *layout)
{
    ARRAY_EACH (line, &layout->lines)
        buffer_free(&line->changed);
    array_free(&layout->lines);
}

/* Turns `size` bytes of a line into `new_size` bytes, and returns those for the caller to fill. */
static char *resize(struct layout *layout, size_t index, size_t offset, size_t size,
                    size_t new_size)
{
    struct layout_line *line = &layout->lines.items[index];
    struct buffer *bytes = &line->changed;
    if (!bytes->data)
        buffer_add(bytes, line->old);
    buffer_reserve(bytes, new_size);
    memmove(bytes->data + offset + new_size, bytes->data + offset + size,
            bytes->size - offset - size);
    bytes->size = bytes->size - size + new_size;
    return bytes->data + offset;
}

void layout_replace(struct layout *layout, size_t index, size_t offset, size_t size,
                    struct str text)
{
    char *room = resize(layout, index, offset, size, text.size);
    if (text.size)
        memcpy(room, text.data, text.size);
}

static void insert(struct layout *layout, size_t index, size_t offset, char sign, size_t count)
{
    memset(resize(layout, index, offset, 0, count), sign, count);
    layout->changed_shape |= sign != ' ';
}

/* A change that is about to be made. */
struct growth_at {
    size_t index, end; /* its line, and the byte after it */
    ptrdiff_t growth;  /* in columns */
};

/* Takes the growth out of the spaces before `limit`, or adds to them. */
static void repad(struct layout *layout, size_t index, size_t limit, ptrdiff_t growth)
{
    if (growth > 0)
        resize(layout, index, limit - (size_t)growth, (size_t)growth, 0);
    else
        insert(layout, index, limit, ' ', (size_t)-growth);
}

static size_t spaces_before(struct str line, size_t at)
{
    size_t count = 0;
    while (count < at && line.data[at - count - 1] == ' ')
        count++;
    return count;
}

static bool is_grid_row(const struct layout *layout, size_t index)
{
    struct str text = content_of(layout, index);
    return text.size > 1 && ascii_is_one_of(text.data[0], "+|") &&
           ascii_is_one_of(str_last(text), "+|");
}

/* Whether the nearest rule above or below has a corner at a column, or the row has no rules. */
static bool is_grid_border(const struct layout *layout, size_t index, size_t column)
{
    bool has_rule = false;
    for (int step = -1; step <= 1; step += 2) {
        size_t row = index;
        while (is_grid_row(layout, row) && !is_made_of(content_of(layout, row), "+-="))
            row += (size_t)step;
        struct str rule = is_grid_row(layout, row) ? layout_line(layout, row) : STR("");
        if (str_at(rule, columns_find(rule, column)) == '+')
            return true;
        has_rule |= rule.size > 0;
    }
    return !has_rule;
}

/* The first border of a row's cell from a byte on; or the line's size. */
static size_t find_grid_border(const struct layout *layout, size_t index, size_t at)
{
    struct str line = layout_line(layout, index);
    for (; at < line.size; at++)
        if (ascii_is_one_of(line.data[at], "|+") &&
            is_grid_border(layout, index, columns_of(str_head(line, at))))
            break;
    return at;
}

static void widen_grid(struct layout *layout, size_t index, size_t column, size_t count)
{
    size_t first = index;
    while (is_grid_row(layout, first - 1))
        first--;
    /* The rules tell where the borders are, so those places are found before any line changes. */
    ARRAY(size_t) borders = {0};
    for (size_t row = first; is_grid_row(layout, row); row++)
        array_push(&borders,
                   find_grid_border(layout, row, columns_find(layout_line(layout, row), column)));
    for (size_t i = 0; i < borders.count; i++) {
        struct str line = layout_line(layout, first + i);
        size_t at = borders.items[i];
        char before = str_at(line, at - 1);
        bool is_rule = str_at(line, at) == '+' && ascii_is_one_of(before, "-=");
        if (at < line.size)
            insert(layout, first + i, at, (char)(is_rule ? before : ' '), count);
    }
    array_free(&borders);
}

static void fit_in_grid(struct layout *layout, struct growth_at change)
{
    struct str line = layout_line(layout, change.index);
    size_t border = find_grid_border(layout, change.index, change.end);
    if (border == line.size)
        return;
    ptrdiff_t padding = (ptrdiff_t)spaces_before(line, border),
              lack = change.growth - padding + (padding > 0);
    if (lack > 0) {
        widen_grid(layout, change.index, columns_of(str_head(line, border)), (size_t)lack);
        border += (size_t)lack;
    }
    repad(layout, change.index, border, change.growth);
}

/* Widens the column that ends at `end`. Text that spans columns gets the room at its next space. */
static void widen_simple(struct layout *layout, size_t table, size_t end, size_t count)
{
    for (size_t row = table - 1;
         row < layout->lines.count && layout->lines.items[row].table == table; row++) {
        struct str line = layout_line(layout, row), text = content_of(layout, row);
        size_t at = columns_find(line, end);
        bool is_rule =
            is_made_of(text, "= ") || (is_made_of(text, "- ") && str_contains(text, "--"));
        if (is_rule && at < line.size && ascii_is_one_of(str_at(line, at - 1), "=-")) {
            insert(layout, row, at, line.data[at - 1], count);
            continue;
        }
        at += str_find(str_skip(line, at), " ");
        if (str_trim(str_skip(line, at)).size)
            insert(layout, row, at, ' ', count);
    }
}

static void fit_in_simple_table(struct layout *layout, struct growth_at change)
{
    size_t table = layout->lines.items[change.index].table;
    struct str line = layout_line(layout, change.index), rule = layout_line(layout, table - 1);
    /* The end of the cell's column, and the start of the next. The last column has no end. */
    size_t end = columns_of(str_head(line, change.end));
    while (end < rule.size && (rule.data[end] != ' ' || str_at(rule, end - 1) != '=' ||
                               !ascii_is_one_of(str_at(line, columns_find(line, end)), " \r\n")))
        end++;
    size_t next = rule.size - str_trim_start(str_skip(rule, end)).size;
    if (next >= rule.size) {
        size_t gap = change.end + str_find(str_skip(line, change.end), "  "),
               limit = line.size - str_trim_start(str_skip(line, gap)).size;
        if (limit < line.size && (ptrdiff_t)(limit - gap) - change.growth >= 2)
            repad(layout, change.index, limit, change.growth);
        return;
    }
    struct str cell = str_trim(str_head(line, columns_find(line, next)));
    size_t text_end = (size_t)(str_end(cell) - line.data);
    bool has_more = str_trim(str_skip(line, text_end)).size > 0;
    ptrdiff_t lack =
        (ptrdiff_t)columns_of(str_head(line, text_end)) + change.growth - (ptrdiff_t)end;
    if (lack > 0)
        widen_simple(layout, table, end, (size_t)lack);
    if (has_more)
        repad(layout, change.index, text_end + (change.growth > 0 ? (size_t)change.growth : 0),
              change.growth);
}

static bool is_even_grid(const struct layout *layout, size_t index)
{
    size_t row = index, width = columns_of(content_of(layout, index));
    while (is_grid_row(layout, row - 1))
        row--;
    /* The top rule may follow a bullet, and is then no row. */
    if (str_ends(content_of(layout, row - 1), "-+"))
        return false;
    for (; is_grid_row(layout, row); row++)
        if (str_contains(content_of(layout, row), "\t") ||
            columns_of(content_of(layout, row)) != width)
            return false;
    return true;
}

bool layout_is_rigid(const struct layout *layout, size_t index, bool in_grid_table)
{
    if (is_grid_row(layout, index))
        return !is_even_grid(layout, index);
    size_t table = layout->lines.items[index].table;
    for (size_t row = table - 1;
         table && row < layout->lines.count && layout->lines.items[row].table == table; row++)
        if (str_contains(content_of(layout, row), "\t") ||
            (layout->is_code && str_contains(content_of(layout, row), "\\\\")))
            return true;
    return in_grid_table;
}

static bool is_title_rule(struct str text)
{
    return text.size >= SHORTEST_RULE && !ascii_is_alnum(text.data[0]) && text.data[0] > ' ' &&
           text.data[0] <= '~' && is_made_of(text, (char[]){text.data[0], '\0'});
}

static size_t end_of_content(const struct layout *layout, size_t index)
{
    return (size_t)(str_end(content_of(layout, index)) - layout_line(layout, index).data);
}

static void fit_title(struct layout *layout, struct growth_at change)
{
    size_t index = change.index;
    struct str rule = content_of(layout, index + 1);
    ptrdiff_t lack =
        (ptrdiff_t)columns_of(str_head(layout_line(layout, index), end_of_content(layout, index))) +
        change.growth -
        (ptrdiff_t)columns_of(
            str_head(layout_line(layout, index + 1), end_of_content(layout, index + 1)));
    if (lack <= 0 || change.growth <= 0)
        return;
    char sign = rule.data[0];
    if (str_equal(rule, content_of(layout, index - 1)))
        insert(layout, index - 1, end_of_content(layout, index - 1), sign, (size_t)lack);
    insert(layout, index + 1, end_of_content(layout, index + 1), sign, (size_t)lack);
}

void layout_replace_in_rst(struct layout *layout, size_t index, size_t offset, size_t size,
                           struct str text)
{
    struct str old = str_head(str_skip(layout_line(layout, index), offset), size);
    struct growth_at change = {index, offset + size,
                               (ptrdiff_t)columns_of(text) - (ptrdiff_t)columns_of(old)};
    if (is_grid_row(layout, index))
        fit_in_grid(layout, change);
    else if (layout->lines.items[index].table)
        fit_in_simple_table(layout, change);
    else if (is_title_rule(content_of(layout, index + 1)))
        fit_title(layout, change);
    layout_replace(layout, index, offset, size, text);
}
