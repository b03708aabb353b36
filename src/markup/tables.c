/* Finds links in the cells of grid tables and CSV tables. Each cell is reStructuredText. */
#include "markup/columns.h"
#include "markup/excerpt.h"

enum {
    MOST_COLUMNS = 64
};

struct grid {
    struct source_links *links;
    size_t borders[MOST_COLUMNS + 1], border_count; /* the columns at which some rule has a '+' */
    struct excerpt cells[MOST_COLUMNS];             /* the open ones, by their left border */
};

static bool is_rule(struct str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!ascii_is_one_of(text.data[i], "+-="))
            return false;
    return text.size > 0;
}

static void add_border(struct grid *grid, size_t column)
{
    size_t at = 0;
    while (at < grid->border_count && grid->borders[at] < column)
        at++;
    if (grid->border_count > MOST_COLUMNS ||
        (at < grid->border_count && grid->borders[at] == column))
        return;
    memmove(grid->borders + at + 1, grid->borders + at,
            (grid->border_count++ - at) * sizeof(size_t));
    grid->borders[at] = column;
}

/* Notes the borders, and gives the table's lines. */
static struct str survey(struct grid *grid, struct str text)
{
    struct str rest = text;
    for (struct str after = text; after.size; rest = after) {
        struct str line = str_take_line(&after), row = str_trim(line);
        if (!ascii_is_one_of(str_at(row, 0), "+|"))
            break;
        size_t indent = columns_of_indent(line);
        for (size_t i = 0, size = is_rule(row) ? row.size : 0; i < size; i++)
            if (row.data[i] == '+')
                add_border(grid, indent + i);
    }
    return str_head(text, text.size - rest.size);
}

/* Gives each open cell its part of a line. A rule ends the cell above it. */
static void read_row(struct grid *grid, struct str line)
{
    size_t left = 0, start = columns_find(line, grid->borders[0]);
    for (size_t i = 1, at = start; i < grid->border_count; i++) {
        at += columns_find(str_skip(line, at), grid->borders[i] - grid->borders[i - 1]);
        if (!ascii_is_one_of(str_at(line, at), "|+") && i + 1 < grid->border_count)
            continue;
        struct str inside = str_skip(str_head(line, at), start + 1);
        if (is_rule(inside))
            excerpt_read(&grid->cells[left], grid->links, read_rst);
        else
            excerpt_add_line(&grid->cells[left], inside);
        left = i;
        start = at;
    }
}

size_t read_grid_table(struct source_links *links, struct str text)
{
    struct str rest = text, top = str_trim(str_take_line(&rest));
    if (!str_starts(top, "+-") || !str_ends(top, "-+") || !is_rule(top))
        return 0;
    struct grid grid = {.links = links};
    struct str table = survey(&grid, text);
    bool was_in_table = links->setting.in_grid_table;
    links->setting.in_grid_table = true;
    for (rest = table; rest.size;)
        read_row(&grid, str_take_line(&rest));
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        excerpt_read(&grid.cells[i], links, read_rst);
    links->setting.in_grid_table = was_in_table;
    return table.size;
}

/* Removes a cell and what ends it, and gives it without its quotes. */
static struct str take_cell(struct str *rest)
{
    *rest = str_trim_start(*rest);
    bool is_quoted = str_take_prefix(rest, "\"");
    size_t size = is_quoted ? str_find(*rest, "\"") : str_find_any(*rest, ",\r\n");
    while (is_quoted && str_at(*rest, size + 1) == '"')
        size += 2 + str_find(str_skip(*rest, size + 2), "\"");
    struct str cell = str_head(*rest, size);
    *rest = str_skip(*rest, size + 1);
    return cell;
}

void read_csv(struct source_links *links, struct str text)
{
    bool was_in_csv = links->setting.in_csv;
    links->setting.in_csv = true;
    while (text.size)
        read_rst(links, take_cell(&text));
    links->setting.in_csv = was_in_csv;
}
