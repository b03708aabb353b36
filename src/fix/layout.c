#include "fix/plan.h"

#include "markup/columns.h"

static void add_change(change_array *changes, struct str old, struct str new)
{
    if (!str_equal(old, new))
        array_push(changes, (struct change){old, new});
}

/* A URL that is wrapped over several lines stays wrapped. A cut in the ending that the old and the
 * new URL share keeps its distance from the end, and any other its distance from the start. So a
 * paragraph and its msgid get the same cut, even if one of them has further cuts. */
static void replace_pieces(change_array *changes, piece_array pieces, struct str new)
{
    SCOPED(buffer) joined = {0};
    for (size_t i = 0; i < pieces.count; i++)
        buffer_add(&joined, pieces.items[i]);
    size_t size = joined.size, tail = 0;
    while (tail < size &&
           tail + 1 < new.size &&joined.data[size - tail - 1] == new.data[new.size - tail - 1])
        tail++;
    for (size_t i = 0, cut = 0, start = 0; i < pieces.count; i++) {
        cut += pieces.items[i].size;
        size_t end = size - cut <= tail      ? new.size - (size - cut)
                     : cut < new.size - tail ? cut
                                             : new.size - tail - 1;
        add_change(changes, pieces.items[i], str_skip(str_head(new, end), start));
        start = end;
    }
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    return a->old.data != b->old.data ? COMPARE(a->old.data, b->old.data)
                                      : COMPARE(a->old.size, b->old.size);
}

/* The sorted changes that the tables of one level must make room for. */
struct growths {
    const change_array *changes;
    size_t count;
    ptrdiff_t *sums; /* of the columns that those before each one add */
};

static int compare_with_start(const void *change, const void *at)
{
    return COMPARE(((const struct change *)change)->old.data, (const char *)at);
}

static ptrdiff_t growth_before(const struct growths *growths, const char *at)
{
    return growths->sums[array_rank_items(growths->changes->items, growths->count,
                                          sizeof(struct change), at, compare_with_start)];
}

/* What is put in at a cell's very end counts as in it. */
static ptrdiff_t growth_of(const struct growths *growths, const struct cell *cell)
{
    return growth_before(growths, str_end(cell->text) + 1) -
           growth_before(growths, cell->text.data);
}

/* The columns that are added just before one border of a table. */
struct widening {
    uint32_t border;
    ptrdiff_t columns;
};

typedef ARRAY(struct widening) widening_array;

static ptrdiff_t widening_of(const widening_array *widenings, const struct cell *cell)
{
    ptrdiff_t columns = 0;
    ARRAY_EACH (each, widenings)
        columns += each->border > cell->left && each->border <= cell->right ? each->columns : 0;
    return columns;
}

static void widen(widening_array *widenings, uint32_t border, ptrdiff_t columns)
{
    ARRAY_EACH (each, widenings) {
        if (each->border == border) {
            each->columns += columns;
            return;
        }
    }
    array_push(widenings, (struct widening){border, columns});
}

static void fit_table(change_array *changes, struct arena *arena, const struct growths *growths,
                      const struct cell *cells, const struct cell *end)
{
    SCOPED_ARRAY widening_array widenings = {0};
    for (const struct cell *cell = cells; cell < end; cell++) {
        ptrdiff_t lack = growth_of(growths, cell) - cell->room - widening_of(&widenings, cell);
        if (lack > 0)
            widen(&widenings, cell->right, lack);
    }
    for (const struct cell *cell = cells; cell < end; cell++) {
        ptrdiff_t padding =
            cell->fill ? widening_of(&widenings, cell) - growth_of(growths, cell) : 0;
        struct str spaces = str_skip(cell->text, cell->text.size);
        while ((ptrdiff_t)spaces.size < -padding && spaces.data > cell->text.data &&
               spaces.data[-1] == ' ')
            spaces = (struct str){spaces.data - 1, spaces.size + 1};
        size_t size = padding > 0 ? (size_t)padding : 0;
        char *fill = size ? memset(arena_alloc(arena, size), cell->fill, size) : NULL;
        add_change(changes, spaces, fill ? (struct str){fill, size} : STR(""));
    }
}

static void fit_level(change_array *changes, struct arena *arena, const struct source_links *links,
                      uint32_t level)
{
    struct growths growths = {changes, changes->count,
                              arena_zeroed(arena, changes->count + 1, sizeof(ptrdiff_t))};
    for (size_t i = 0; i < growths.count; i++)
        growths.sums[i + 1] = growths.sums[i] + (ptrdiff_t)columns_of(changes->items[i].new) -
                              (ptrdiff_t)columns_of(changes->items[i].old);
    const struct cell *cells = links->cells.items;
    for (size_t first = 0, end; first < links->cells.count; first = end) {
        for (end = first + 1; end < links->cells.count && cells[end].table == cells[first].table;)
            end++;
        if (cells[first].level == level)
            fit_table(changes, arena, &growths, cells + first, cells + end);
    }

    array_sort(changes, compare_changes);
}

change_array layout_changes(struct arena *arena, const struct source_file *file,
                            const edit_array *edits)
{
    change_array changes = {0};
    ARRAY_EACH (each, edits) {
        const struct edit *edit = *each;
        if (edit->markup.size)
            add_change(&changes, edit->markup, edit->text);
        replace_pieces(&changes, edit->link->address, edit->text);
        replace_pieces(&changes, edit->link->caption, edit->caption);
    }
    array_sort(&changes, compare_changes);
    /* A table that widens makes the cell around it grow, so the innermost come first. */
    uint64_t levels = 0;
    ARRAY_EACH (cell, &file->links.cells)
        levels |= UINT64_C(1) << cell->level;
    for (uint32_t level = DEEPEST_BLOCK + 1; level-- > 0;)
        if (levels >> level & 1)
            fit_level(&changes, arena, &file->links, level);
    return changes;
}
