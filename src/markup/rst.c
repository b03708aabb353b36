/* The blocks of reStructuredText, found as Docutils finds them: a block's lines lose their
 * indentation, and are then read as a document of their own. */
#include "markup/columns.h"
#include "markup/readers.h"

enum {

    SHORTEST_RULE = 4,  /* a shorter one that is shorter than its title too is only text */
    LONGEST_FENCE = 200 /* in lines */
};

/* Lines without white space at their ends. Reading them moves their starts. */
struct lines {
    struct str *items;
    size_t count;
};

static void read_blocks(struct source_links *links, struct lines lines);

static struct str line_at(struct lines lines, size_t index)
{
    return index < lines.count ? lines.items[index] : STR("");
}

static struct lines take(struct lines *lines, size_t count)
{
    struct lines taken = {lines->items, count < lines->count ? count : lines->count};
    *lines = (struct lines){lines->items + taken.count, lines->count - taken.count};
    return taken;
}

/* All the lines as one text, with the indentation between them. */
static struct str text_of(struct lines lines)
{
    return lines.count ? str_between(lines.items->data, str_end(lines.items[lines.count - 1]))
                       : STR("");
}

static bool is_indented(struct str line)
{
    return str_starts(line, " ");
}

static size_t count_to_blank(struct lines lines)
{
    size_t count = 0;
    while (line_at(lines, count).size)
        count++;
    return count;
}

/* Removes `first` lines, and then those that are indented, which lose the indentation that they
 * share. Blank ones count unless `is_short`. */
static struct lines take_indented(struct lines *lines, size_t first, bool is_short)
{
    size_t count = first;
    while (count < lines->count &&
           (is_indented(lines->items[count]) || (!is_short && !lines->items[count].size)))
        count++;
    size_t least = SIZE_MAX;
    for (size_t i = first; i < count && least; i++)
        if (lines->items[i].size && columns_of_indent(str_head(lines->items[i], least)) < least)
            least = columns_of_indent(lines->items[i]);
    for (size_t i = first; i < count && least; i++)
        lines->items[i] = str_skip(lines->items[i], least);
    return take(lines, count);
}

/* Removes a block that starts with a marker of this size, and gives it without the marker. */
static struct lines take_marked(struct lines *lines, size_t marker, bool is_short)
{
    lines->items[0] = str_trim_start(str_skip(lines->items[0], marker));
    return take_indented(lines, 1, is_short);
}

/* A list's item goes on for as long as lines are indented as far as its text. */
static struct lines take_item(struct lines *lines, size_t marker)
{
    struct str first = lines->items[0], text = str_trim_start(str_skip(first, marker));
    if (!text.size)
        return take_marked(lines, marker, false);
    size_t count = 1, indent = columns_of(str_between(first.data, text.data));
    for (lines->items[0] = text; count < lines->count; count++) {
        struct str *line = &lines->items[count];
        if (line->size && columns_of_indent(str_head(*line, indent)) < indent)
            break;
        *line = str_skip(*line, indent);
    }
    return take(lines, count);
}

static bool ends_marker(struct str line, size_t size)
{
    return size == line.size || str_at(line, size) == ' ';
}

static bool has_marker(struct str line, const char *marker)
{
    return str_starts(line, marker) && ends_marker(line, strlen(marker));
}

/* Each of these gives the size of a marker that starts a line, or 0. */

static size_t bullet_size(struct str line)
{
    struct str word = str_head(line, str_find(str_head(line, 4), " "));
    return ends_marker(line, word.size) && str_in_list(word, "- * + • ‣ ⁃") ? word.size : 0;
}

static size_t number_size(struct str line)
{
    size_t start = str_starts(line, "("), end = start;
    while (ascii_is_alnum(str_at(line, end)) || str_at(line, end) == '#')
        end++;
    struct str number = str_skip(str_head(line, end), start);
    size_t roman = str_span(number, "ivxlcdmIVXLCDM");
    bool is_number = number.size == 1 || str_is_digits(number) || (roman && roman == number.size);
    return is_number && (str_at(line, end) == ')' || (!start && str_at(line, end) == '.')) &&
                   ends_marker(line, end + 1)
               ? end + 1
               : 0;
}

static size_t field_size(struct str line)
{
    if (!str_starts(line, ":") || ascii_is_one_of(str_at(line, 1), ": "))
        return 0;
    for (size_t at = 1; at < line.size; at += line.data[at] == '\\' ? 2 : 1)
        if (line.data[at] == ':' && (ends_marker(line, at + 1) || line.data[at + 1] == '`'))
            return ends_marker(line, at + 1) && line.data[at - 1] != ' ' ? at + 1 : 0;
    return 0;
}

/* "-v, --verbose  text" */
static size_t option_size(struct str line)
{
    size_t end = ascii_is_one_of(line.data[0], "-+/") ? str_find(line, "  ") : line.size;
    return end < line.size && ascii_is_alnum(str_at(line, 1 + str_starts(line, "--"))) ? end : 0;
}

static bool is_rule(struct str line)
{
    char sign = str_at(line, 0);
    return sign > ' ' && sign <= '~' && !ascii_is_alnum(sign) && str_count(line, sign) == line.size;
}

/* `lines` are the title and its one or two rules. */
static void read_title(struct source_links *links, struct lines lines)
{
    struct str title = lines.items[lines.count - 2];
    uint32_t width = (uint32_t)lines.items[lines.count - 1].size,
             used = (uint32_t)columns_of(title), table = (uint32_t)links->cells.count;
    for (size_t i = 0; i < lines.count; i++) {
        struct cell cell = {lines.items[i], table, links->depth, 0, width, 0, '\0'};
        if (i == lines.count - 2)
            cell.room = used < width ? width - used : 0;
        else
            cell.fill = cell.text.data[0];
        array_push(&links->cells, cell);
    }
    links->around.in_title = true;
    read_rst_inline(links, title);
    links->around.in_title = false;
}

/* What follows "::" is indented lines, or lines that all start with the same sign. */
static void read_literal_block(struct source_links *links, struct lines *lines)
{
    struct str code = str_trim(text_of(take_indented(lines, 0, false)));
    size_t count = 0;
    for (struct str sign = str_head(line_at(*lines, 0), 1);
         !code.size && is_rule(sign) && str_has_prefix(line_at(*lines, count), sign);)
        count++;
    source_links_add_code(links, count ? text_of(take(lines, count)) : code);
}

/* Docstrings often have code in Markdown's fences. Gives the count of its lines, or 0. */
static size_t count_fenced(struct lines lines)
{
    if (!str_starts(lines.items[0], "```") || str_contains(str_skip(lines.items[0], 3), "`"))
        return 0;
    for (size_t i = 1; i < lines.count && i < LONGEST_FENCE; i++)
        if (str_contains(lines.items[i], "```"))
            return i + 1;
    return 0;
}

/* Reads a title, a definition or a paragraph. */
static void read_text(struct source_links *links, struct lines *lines)
{
    struct str first = lines->items[0], second = line_at(*lines, 1);
    if (is_rule(first) && second.size && !is_rule(second) && str_equal(first, line_at(*lines, 2)) &&
        (first.size >= SHORTEST_RULE || first.size >= columns_of(second))) {
        read_title(links, take(lines, 3));
    } else if (is_rule(second) &&
               (second.size >= SHORTEST_RULE || second.size >= columns_of(first))) {
        read_title(links, take(lines, 2));
    } else if (is_indented(second)) {
        read_rst_inline(links, text_of(take(lines, 1)));
        /* Code was meant, but with no blank line before it Docutils reads a definition. */
        source_links_doubt(links, str_ends(first, "::") ? MAYBE_CODE : SHOWN);
        read_blocks(links, take_indented(lines, 0, false));
    } else {
        size_t count = 1;
        while (line_at(*lines, count).size && !is_indented(lines->items[count]) &&
               !str_starts(lines->items[count], "```"))
            count++;
        struct str paragraph = text_of(take(lines, count));
        bool has_literal = str_ends(paragraph, "::") && !str_ends(paragraph, "\\::");
        read_rst_inline(links, paragraph);
        if (has_literal)
            read_literal_block(links, lines);
    }
}

static void add_target(struct source_links *links, struct str name, struct str destination)
{
    if (str_is(name, "_"))
        name = rst_anonymous_name(links, &links->anonymous_urls);
    if (!str_trim(destination).size)
        return;
    struct source_link *link = rst_add_destination(links, destination);
    link->name = source_links_make_name(&links->arena, name);
    link->is_definition = true;
}

/* `text` is what follows ".. _". The name ends at the first colon that white space follows. */
static void read_target(struct source_links *links, struct str text)
{
    bool is_quoted = str_starts(text, "`");
    for (size_t at = 1; at < text.size; at += text.data[at] == '\\' ? 2 : 1) {
        struct str name = str_trim(str_skip(str_head(text, at), is_quoted));
        if (text.data[at] == ':' && (at + 1 == text.size || ascii_is_space(text.data[at + 1])) &&
            (!is_quoted || str_take_suffix(&name, "`"))) {
            add_target(links, name, str_skip(text, at + 1));
            return;
        }
    }
    source_links_add_code(links, text);
}

/* The size of "name::" or "name ::", or 0. */
static size_t directive_size(struct str line)
{
    size_t size = rst_name_size(line), end = size + (str_at(line, size) == ' ');
    return size && has_marker(str_skip(line, end), "::") ? end + 2 : 0;
}

/* `block` starts with "name::". */
static void read_directive(struct source_links *links, struct lines block)
{
    struct str *first = block.items;
    struct directive directive = {
        .name = arena_lower(&links->arena, str_head(*first, rst_name_size(*first)))};
    *first = str_trim_start(str_skip(*first, directive_size(*first)));
    take(&block, !first->size);
    struct lines content = block, options = take(&content, count_to_blank(content));
    size_t count = 0;
    while (count < options.count && !field_size(options.items[count]))
        count++;
    struct lines argument = take(&options, count);
    while (options.count) {
        size_t size = field_size(options.items[0]);
        struct str name = size ? (struct str){options.items->data + 1, size - 2} : STR("");
        array_push_in(
            &links->arena, &directive.options,
            (struct directive_option){name, str_trim(text_of(take_marked(&options, size, false)))});
    }
    if (directive_takes_argument(directive.name)) {
        directive.argument = text_of(argument);
    } else {
        /* Those lines start the content. They move down over the options, to join the rest. */
        content = (struct lines){content.items - count, content.count + count};
        if (count)
            memmove(content.items, argument.items, count * sizeof(struct str));
    }
    source_reader *read = directive_read(links, &directive);

    if (read == links->documents->rst) {
        read_blocks(links, content);
        return;
    }
    struct excerpt excerpt = {0};
    for (size_t i = 0; i < content.count; i++)
        excerpt_add_line(&excerpt, content.items[i]);
    excerpt_read(&excerpt, links, read);
}

/* `block` starts with "|name|". */
static void read_substitution(struct source_links *links, struct lines block)
{
    struct str rest = str_skip(block.items[0], 1), name = str_take_until(&rest, '|');
    block.items[0] = str_trim_start(rest);
    take(&block, !block.items->size);
    size_t first = links->all.count;
    if (directive_size(line_at(block, 0)))
        read_directive(links, block);
    source_links_define_substitution(links, first, name);
}

/* Reads a block that starts with "..". */
static void read_explicit(struct source_links *links, struct lines *lines)
{
    struct str text = str_trim_start(str_skip(lines->items[0], 2));
    size_t label = str_starts(text, "[") ? str_find(text, " ") : 0;
    /* An empty comment takes no block with it. */
    if (!text.size && !line_at(*lines, 1).size) {
        take(lines, 1);
        return;
    }
    bool is_target = str_starts(text, "_") && !ends_marker(text, 1);
    struct lines block = take_marked(lines, 2, is_target);
    if (is_target) {
        read_target(links, str_skip(text_of(block), 1));
    } else if (label && text.data[label - 1] == ']') {
        block.items[0] = str_trim_start(str_skip(text, label));
        read_blocks(links, block);
    } else if (str_starts(text, "|") && !ends_marker(text, 1)) {
        read_substitution(links, block);
    } else if (directive_size(text)) {
        read_directive(links, block);
    } else {
        source_links_add_code(links, text_of(block));
    }
}

static void read_block(struct source_links *links, struct lines *lines)
{
    struct str line = lines->items[0], next = line_at(*lines, 1);
    size_t size;
    if (!line.size) {
        take(lines, 1);
    } else if (is_indented(line)) {
        read_blocks(links, take_indented(lines, 0, false));
    } else if ((size = bullet_size(line)) ||
               ((size = number_size(line)) &&
                (!next.size || is_indented(next) || number_size(next)))) {
        read_blocks(links, take_item(lines, size));
    } else if ((size = field_size(line))) {
        read_rst_inline(links, (struct str){line.data + 1, size - 2});
        read_blocks(links, take_marked(lines, size, false));
    } else if ((size = option_size(line))) {
        read_blocks(links, take_marked(lines, size, false));
    } else if ((size = has_marker(line, ">>>") ? count_to_blank(*lines) : count_fenced(*lines))) {
        source_links_add_code(links, text_of(take(lines, size)));
    } else if (has_marker(line, "|")) {
        read_rst_inline(links, text_of(take_marked(lines, 1, true)));
    } else if ((size = read_grid_table(links, lines->items, lines->count)) ||
               (size = read_simple_table(links, lines->items, lines->count))) {
        take(lines, size);
    } else if (has_marker(line, "..")) {
        read_explicit(links, lines);
    } else if (has_marker(line, "__")) {
        add_target(links, STR("_"), text_of(take_marked(lines, 2, true)));
    } else {
        read_text(links, lines);
    }
}

static void read_blocks(struct source_links *links, struct lines lines)
{
    if (links->depth >= DEEPEST_BLOCK) {
        source_links_add_code(links, text_of(lines));
        return;
    }
    links->depth++;
    for (struct surroundings around = links->around; lines.count; links->around = around)
        read_block(links, &lines);
    links->depth--;
}

void read_rst_blocks(struct source_links *links, struct str text)
{

    SCOPED_ARRAY ARRAY(struct str) all = {0};
    while (text.size)
        array_push(&all, str_trim_end(str_take_line(&text)));
    bool was_in_rst = links->around.in_rst;
    links->around.in_rst = true;
    if (all.count)
        read_blocks(links, (struct lines){all.items, all.count});
    links->around.in_rst = was_in_rst;
}
