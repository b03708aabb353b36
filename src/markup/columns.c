#include "markup/columns.h"

#include "base/utf8.h"

#include <stdlib.h>

static const struct range {
    uint32_t first, last, width;
} ranges[] = {
#include "markup/widths.inc"
};

static int compare_with_range(const void *code, const void *item)
{
    const struct range *range = item;
    return *(const uint32_t *)code < range->first ? -1 : *(const uint32_t *)code > range->last;
}

/* Removes a character that stands at a column, and gives the column after it. */
static size_t advance(struct str *line, size_t column)
{
    uint32_t code = utf8_take(line);
    const struct range *range = code < ranges->first ? NULL
                                                     : bsearch(&code, ranges, COUNT_OF(ranges),
                                                               sizeof(*ranges), compare_with_range);
    return code == '\t' ? column / 8 * 8 + 8 : column + (range ? range->width : 1);
}

size_t columns_of(struct str line)
{
    size_t column = 0;
    while (line.size)
        column = advance(&line, column);
    return column;
}

size_t columns_of_indent(struct str line)
{
    size_t columns = 0;
    for (size_t i = 0; i < line.size && (line.data[i] == ' ' || line.data[i] == '\t'); i++)
        columns = line.data[i] == '\t' ? columns / 8 * 8 + 8 : columns + 1;
    return columns;
}

size_t columns_find(struct str line, size_t column)
{
    struct str rest = line;
    for (size_t reached = 0; rest.size;) {
        size_t at = line.size - rest.size;
        if ((reached = advance(&rest, reached)) > column)
            return at;
    }
    return line.size;
}
