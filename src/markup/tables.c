/* The tables of reStructuredText. Each cell is a document of its own. A table that Docutils would
 * call malformed shows no links, and counts as code. */
#include "markup/columns.h"
#include "markup/readers.h"

/* A cell with all its lines, and the columns at which it starts and ends. */
struct entry {
    size_t left, right;
    struct excerpt text;
};

struct table_reading {
    struct source_links *links;
    ARRAY(struct entry) entries; /* in the order of the page */
    size_t first_cell;
};

/* Goes through a line from left to right. */
struct cursor {
    struct str rest;
    size_t column;
};

static struct str take_to(struct cursor *cursor, size_t column)
{
    struct str part = str_head(cursor->rest, columns_find(cursor->rest, column - cursor->column));
    cursor->rest = str_skip(cursor->rest, part.size);
    cursor->column += columns_of(part);
    return part;
}

static void add_cell(struct table_reading *table, struct str text, size_t left, size_t right,
                     size_t room, char fill)
{
    array_push(&table->links->cells,
               (struct cell){text, (uint32_t)table->first_cell, table->links->depth, (uint32_t)left,
                             (uint32_t)right, (uint32_t)room, fill});
}

static size_t finish(struct table_reading *table, bool is_sound, const struct str *lines,
                     size_t count)
{
    if (!is_sound) {
        table->links->cells.count = table->first_cell;
        source_links_add_code(table->links, str_between(lines->data, str_end(lines[count - 1])));
    }
    ARRAY_EACH (entry, &table->entries) {
        if (is_sound)
            excerpt_read(&entry->text, table->links, table->links->documents->rst);
        excerpt_free(&entry->text);
    }
    array_free(&table->entries);
    return count;
}

typedef ARRAY(size_t) index_array;

/* A line of a grid table, and the cells that go on below it. */
struct grid_line {
    struct table_reading *table;
    struct cursor below; /* in the next line, which is empty after the last */
    index_array open;
    bool extends; /* the last of them has no right border yet */
};

/* Notes a rule from the corner at `left` on. Cells start under it, and each ends at the first
 * corner that has a border under it. */
static void read_grid_rule(struct grid_line *line, struct str rule, size_t left)
{
    struct table_reading *table = line->table;
    while (rule.size) {
        struct str part = str_take_until(&rule, '+');
        size_t right = left + part.size + 1;
        add_cell(table, part, left, right, 0, (char)(part.size ? part.data[0] : '-'));
        if (line->below.rest.size) {
            if (!line->extends) {
                array_push(&line->open, table->entries.count);
                array_push(&table->entries, (struct entry){.left = left});
            }
            table->entries.items[table->entries.count - 1].right = right;
            take_to(&line->below, right);
            line->extends = !ascii_is_one_of(str_at(line->below.rest, 0), "|+");
        }
        left = right;
    }
}

/* Gives each open cell its part of a line. False if a border is missing. */
static bool read_grid_row(struct grid_line *line, const index_array *open, struct str text)
{
    struct cursor cursor = {text, 0};
    ARRAY_EACH (index, open) {
        struct entry *entry = &line->table->entries.items[*index];
        size_t left = entry->left, right = entry->right;
        struct str border = take_to(&cursor, left + 1), inside = take_to(&cursor, right);
        if (cursor.column != right || !ascii_is_one_of(str_at(cursor.rest, 0), "|+"))
            return false;
        if (str_is(border, "+") && cursor.rest.data[0] == '+' && str_is_made_of(inside, "+-=")) {
            read_grid_rule(line, inside, left);
            continue;
        }
        if (line->extends)
            return false;
        size_t spaces = inside.size - str_strip_end(inside, " ").size;
        add_cell(line->table, inside, left, right, spaces - (spaces > 0), ' ');
        excerpt_add_line(&entry->text, inside);
        array_push(&line->open, *index);
    }
    return cursor.rest.size == 1 && !line->extends;
}

size_t read_grid_table(struct source_links *links, const struct str *lines, size_t count)
{
    if (!str_starts(*lines, "+-") || !str_ends(*lines, "-+") || !str_is_made_of(*lines, "+-"))
        return 0;
    size_t size = 1;
    while (size < count && ascii_is_one_of(str_at(lines[size], 0), "+|"))
        size++;
    struct table_reading table = {.links = links, .first_cell = links->cells.count};
    /* The top rule is read as the end of a cell that has no text. */
    SCOPED_ARRAY index_array open = {0};
    array_push(&open, 0);
    array_push(&table.entries, (struct entry){.right = lines->size - 1});
    bool is_sound = true;
    for (size_t i = 0; i < size && is_sound; i++) {
        struct grid_line line = {&table, {i + 1 < size ? lines[i + 1] : STR(""), 0}, {0}, false};
        is_sound = read_grid_row(&line, &open, lines[i]);
        array_free(&open);
        open = line.open;
    }
    is_sound &= !open.count;
    return finish(&table, is_sound, lines, size);
}

/* Finds the next column of a simple table's rule, from *right on. */
static bool next_column(struct str rule, size_t *left, size_t *right)
{
    *left = *right + columns_of_indent(str_skip(rule, *right));
    *right = *left + str_find(str_skip(rule, *left), " ");
    return *left < rule.size;
}

/* Reads the lines of a row, with the columns of a rule. False if text stands between those. The
 * last column has no end. */
static bool read_simple_row(struct table_reading *table, const struct str *lines, size_t count,
                            struct str rule)
{
    size_t first = table->entries.count;
    for (size_t left, right = 0; count && next_column(rule, &left, &right);)
        array_push(&table->entries, (struct entry){left, right, {{0}, {0}}});
    for (size_t i = 0; i < count; i++) {
        struct cursor cursor = {lines[i], 0};
        for (size_t at = first; at < table->entries.count; at++) {
            struct entry *entry = &table->entries.items[at];
            bool is_last = at + 1 == table->entries.count;
            if (str_trim(take_to(&cursor, entry->left)).size)
                return false;
            struct str text = is_last ? cursor.rest : take_to(&cursor, entry->right);
            excerpt_add_line(&entry->text, text);
            if (!is_last && text.size)
                add_cell(table, text, entry->left, entry->right,
                         entry->right - cursor.column + text.size - str_strip_end(text, " ").size,
                         cursor.rest.size ? ' ' : '\0');
        }
    }
    return true;
}

static bool is_simple_rule(struct str line, const char *signs)
{
    return str_at(line, 0) == signs[0] && str_is_made_of(line, signs);
}

size_t read_simple_table(struct source_links *links, const struct str *lines, size_t count)
{
    if (!is_simple_rule(*lines, "= ") || !str_contains(*lines, " "))
        return 0;
    /* It ends at its third rule, or at one that a blank line follows. */
    size_t size = 0;
    for (size_t rules = 0; size < count && rules < 3;) {
        if (!is_simple_rule(lines[size++], "= "))
            continue;
        if (++rules > 1 &&
            (size == count || !lines[size].size || lines[size - 1].size != lines->size))
            break;
    }
    struct table_reading table = {.links = links, .first_cell = links->cells.count};
    size_t first_column = str_find(*lines, " ");
    bool is_sound = size > 1 && is_simple_rule(lines[size - 1], "= ");
    for (size_t i = 0, start = 0; i < size && is_sound; i++) {
        struct str line = lines[i];
        bool is_rule = is_simple_rule(line, "= ") || is_simple_rule(line, "- ");
        /* A row starts where the first column has text, and a rule under it may join columns. */
        if (is_rule || str_trim(str_head(line, first_column)).size) {
            is_sound = read_simple_row(&table, lines + start, i - start, is_rule ? line : *lines) &&
                       (!is_rule || line.size == lines->size);
            start = i + is_rule;
        } else if (start == i) {
            start++;
        }
        for (size_t left, right = 0; is_rule && next_column(line, &left, &right);)
            add_cell(&table, str_skip(str_head(line, right), left), left, right, 0, line.data[0]);
    }
    return finish(&table, is_sound, lines, size);
}
