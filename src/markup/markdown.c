/* The blocks of Markdown, found line by line as CommonMark describes, with tables, footnotes and
 * MyST's directives. */
#include "markup/columns.h"
#include "markup/readers.h"

enum {
    CODE_INDENT = 4,
    QUOTATION = 0 /* in place of an indentation */
};

enum leaf {
    NO_LEAF,
    PARAGRAPH,
    INDENTED_CODE,
    FENCE,
    HTML_BLOCK, /* up to a blank line */
    RAW_HTML,   /* a comment, <pre> or the like, up to its end */
};

struct markdown_blocks {
    struct source_links *links;
    size_t containers[DEEPEST_BLOCK], container_count; /* each list item's indentation */
    enum leaf leaf; /* the open block, whose lines are gathered in `text` */
    struct excerpt text;
    struct str end;      /* what ends a fence or raw HTML */
    size_t fence_indent; /* which its lines lose */
};

static struct str first_line(struct str text)
{
    return str_take_line(&text);
}

/* Whether a line has only these signs, and at least `least` of the first. */
static bool is_made_of(struct str line, const char *signs, size_t least)
{
    return str_is_made_of(line, signs) && str_count(line, signs[0]) >= least;
}

static void read_row(struct source_links *links, struct str row)
{
    for (size_t start = 0, at = 0; at <= row.size; at++) {
        if (at < row.size && (row.data[at] != '|' || str_at(row, at - 1) == '\\'))
            continue;
        read_markdown_inline(links, str_skip(str_head(row, at), start));
        start = at + 1;
    }
}

/* A table starts at the line above its rule, and takes the rest of the paragraph. */
static void read_paragraph(struct source_links *links, struct str text)
{
    struct str rest = text = read_markdown_definitions(links, text),
               table = str_skip(text, text.size);
    for (struct str start = rest; rest.size && !table.size; start = rest) {
        bool may_be_header = str_contains(str_take_line(&rest), "|");
        if (may_be_header && is_made_of(first_line(rest), "-|: ", 1))
            table = start;
    }
    read_markdown_inline(links, str_head(text, text.size - table.size));
    while (table.size)
        read_row(links, str_take_line(&table));
}

static void read_heading(struct source_links *links, struct str text)
{
    links->around.in_title = true;
    read_markdown_inline(links, read_markdown_definitions(links, text));
    links->around.in_title = false;
}

/* CommonMark leaves Markdown in a block of HTML as it is. Pandoc and Doxygen read it. */
static void read_html_block(struct source_links *links, struct str text)
{
    size_t first = links->all.count;
    read_markdown_inline(links, text);
    for (size_t i = first; i < links->all.count; i++) {
        struct source_link *link = &links->all.items[i];
        if (link->syntax != LINK_ATTRIBUTE && link->around.showing < MAYBE_CODE)
            link->around.showing = MAYBE_CODE;
    }
}

/* Removes a directive's options: lines of ":name: value", or YAML between two of "---". */
static void take_options(struct arena *arena, struct str *text, struct directive *directive)
{
    bool is_yaml = str_is(str_trim(first_line(*text)), "---");
    if (is_yaml)
        str_take_line(text);
    while (text->size && (is_yaml || (str_starts(str_trim(first_line(*text)), ":") &&
                                      !str_starts(str_trim(first_line(*text)), ":::")))) {
        struct str value = str_trim(str_take_line(text));
        if (str_is(value, "---"))
            return;
        str_take_prefix(&value, ":");
        struct str name = str_take_until(&value, ':');
        value = str_trim(value);
        if (value.size > 1 && ascii_is_one_of(value.data[0], "\"'") &&
            str_last(value) == value.data[0])
            value = (struct str){value.data + 1, value.size - 2};
        array_push_in(arena, &directive->options, (struct directive_option){name, value});
    }
}

/* `text` starts with the opening fence. */
static void read_fence(struct source_links *links, struct str text)
{
    char sign = text.data[0];
    struct str info = str_take_line(&text);
    info = str_trim(str_skip(info, str_span(info, (char[]){sign, 0})));
    struct directive directive = {0};
    if (str_is(info, "eval_rst")) { /* as recommonmark has it */
        directive.name = STR("eval-rst");
    } else if (str_take_prefix(&info, "{")) {
        directive.name = str_take_until(&info, '}');
        directive.argument = info;
    } else {
        (sign == ':' ? links->documents->markdown : source_links_add_code)(links, text);
        return;
    }
    struct surroundings around = links->around;
    if (!str_is(directive.name, "eval-rst"))
        take_options(&links->arena, &text, &directive);
    directive_read(links, &directive)(links, text);
    links->around = around;
}

static void close_leaf(struct markdown_blocks *blocks)
{
    static source_reader *const readers[] = {[PARAGRAPH] = read_paragraph,
                                             [INDENTED_CODE] = source_links_add_code,
                                             [FENCE] = read_fence,
                                             [HTML_BLOCK] = read_html_block,
                                             [RAW_HTML] = read_html};
    if (blocks->leaf)
        excerpt_read(&blocks->text, blocks->links, readers[blocks->leaf]);
    blocks->leaf = NO_LEAF;
}

/* Removes the '>' of a quotation. */
static bool take_quotation(struct str *line)
{
    size_t indent = columns_of_indent(str_head(*line, CODE_INDENT));
    if (indent >= CODE_INDENT || str_at(*line, indent) != '>')
        return false;
    *line = str_skip(*line, indent + 1);
    str_take_prefix(line, " ");
    return true;
}

/* Removes what continues the open containers, and gives the count of those that go on. */
static size_t take_containers(const struct markdown_blocks *blocks, struct str *line)
{
    size_t count = 0;
    for (; count < blocks->container_count; count++) {
        size_t indent = blocks->containers[count];
        if (indent == QUOTATION ? !take_quotation(line)
                                : line->size && columns_of_indent(str_head(*line, indent)) < indent)
            break;
        *line = str_skip(*line, indent);
    }
    return count;
}

static bool is_break(struct str text)
{
    return is_made_of(text, "- ", 3) || is_made_of(text, "* ", 3) || is_made_of(text, "_ ", 3);
}

/* Removes the marker of a list's item, a definition or a footnote, and gives the indentation of its
 * further lines; or 0. Not every item may interrupt a paragraph. */
static size_t take_marker(struct str *line, bool interrupts)
{
    struct str text = str_trim_start(*line), rest = text, word = str_take_word(&rest),
               number = str_head(word, word.size - 1);
    size_t spaces = columns_of_indent(rest), indent = line->size - text.size;
    bool is_footnote = str_starts(word, "[^") && str_ends(word, "]:"),
         is_bullet = word.size == 1 && ascii_is_one_of(word.data[0], "-*+:") && !is_break(text),
         is_number = ascii_is_one_of(str_last(word), ".)") && str_is_digits(number) &&
                     (!interrupts || str_is(number, "1"));
    if (indent >= CODE_INDENT || !(is_footnote || is_bullet || is_number) ||
        (interrupts && !rest.size))
        return 0;
    spaces = spaces && spaces <= CODE_INDENT ? spaces : 1;
    *line = str_skip(rest, spaces);
    return indent + (is_footnote ? CODE_INDENT : word.size + spaces);
}

/* The fence that starts the text, or "". */
static struct str find_fence(struct str text)
{
    size_t size = 0;
    while (ascii_is_one_of(str_at(text, 0), "`~:") && str_at(text, size) == text.data[0])
        size++;
    bool is_span = str_starts(text, "`") && str_contains(str_skip(text, size), "`");
    return str_head(text, size < 3 || is_span ? 0 : size);
}

/* The kind of HTML block that a line starts, or NO_LEAF. */
static enum leaf find_html(struct str text, bool in_paragraph, struct str *end)
{
    static const char *const raw_ends[] = {"</pre>", "</script>", "</style>", "</textarea>"};
    if (!str_take_prefix(&text, "<"))
        return NO_LEAF;
    *end = STR("-->");
    if (str_starts(text, "!--"))
        return RAW_HTML;
    bool is_end = str_take_prefix(&text, "/");
    struct str name = str_head(text, str_find_any(text, " />"));
    for (size_t i = 0; i < COUNT_OF(raw_ends) && !is_end; i++) {
        *end = str_from(raw_ends[i]);
        if (str_equal_nocase(name, (struct str){end->data + 2, end->size - 3}))
            return RAW_HTML;
    }
    bool is_alone = !in_paragraph && name.size && rst_name_size(name) == name.size &&
                    !str_contains(name, ":") && str_find(text, ">") + 1 == text.size;
    bool is_block =
        str_in_list(name, "article aside blockquote center dd details div dl dt figcaption figure "
                          "footer form h1 h2 h3 h4 h5 h6 header hr iframe li main nav ol p section "
                          "summary table tbody td th thead tr ul");
    return is_alone || is_block ? HTML_BLOCK : NO_LEAF;
}

/* Gives a line to the open fence, code or HTML. False if it is not theirs. */
static bool continue_leaf(struct markdown_blocks *blocks, struct str line)
{
    size_t indent = columns_of_indent(line);
    struct str fence = find_fence(str_skip(line, indent));
    if (blocks->leaf == FENCE && indent < CODE_INDENT && indent + fence.size == line.size &&
        str_has_prefix(fence, blocks->end)) {
        close_leaf(blocks);
        return true;
    }
    if (blocks->leaf == FENCE)
        line = str_skip(line, indent < blocks->fence_indent ? indent : blocks->fence_indent);
    else if (blocks->leaf <= PARAGRAPH || (blocks->leaf == HTML_BLOCK && !line.size) ||
             (blocks->leaf == INDENTED_CODE && line.size && indent < CODE_INDENT))
        return false;
    excerpt_add_line(&blocks->text, line);
    if (blocks->leaf == RAW_HTML && str_find_nocase(line, blocks->end.data) < line.size)
        close_leaf(blocks);
    return true;
}

/* Reads what is left of a line after its containers' markers. */
static void read_leaf(struct markdown_blocks *blocks, struct str line, size_t matched)
{
    struct str text = str_trim_start(line), rest = text, word = str_take_word(&rest), end = STR("");
    bool in_paragraph = blocks->leaf == PARAGRAPH, is_code = line.size - text.size >= CODE_INDENT;
    bool is_underline = is_made_of(text, "=", 1) || is_made_of(text, "-", 1),
         is_heading = word.size <= strlen("######") && is_made_of(word, "#", 1);
    enum leaf leaf = is_code ? INDENTED_CODE : find_html(text, in_paragraph, &end);
    if (!leaf && (end = find_fence(text)).size)
        leaf = FENCE;
    if (!leaf && in_paragraph && is_underline && matched == blocks->container_count) {
        excerpt_read(&blocks->text, blocks->links, read_heading);
        blocks->leaf = NO_LEAF;
        return;
    }
    /* MyST's comments start with '%', and its labels are "(name)=". */
    if (!leaf && text.size && !is_heading && !is_break(text) && !str_starts(text, "%") &&
        !(str_starts(text, "(") && str_ends(text, ")=")))
        leaf = PARAGRAPH;
    /* A paragraph goes on even where a line lacks its containers' markers. */
    if (in_paragraph && (leaf == PARAGRAPH || leaf == INDENTED_CODE)) {
        excerpt_add_line(&blocks->text, text);
        return;
    }
    close_leaf(blocks);
    blocks->container_count = matched;
    blocks->leaf = leaf;
    blocks->end = end;
    blocks->fence_indent = line.size - text.size;
    if (leaf == FENCE || leaf == PARAGRAPH)
        excerpt_add_line(&blocks->text, text);
    else if (leaf)
        continue_leaf(blocks, line);
    else if (is_heading)
        read_heading(blocks->links, rest);
}

static void read_line(struct markdown_blocks *blocks, struct str line)
{
    line = str_trim_end(line);
    size_t matched = take_containers(blocks, &line);
    if (matched == blocks->container_count && continue_leaf(blocks, line))
        return;
    while (matched < COUNT_OF(blocks->containers)) {
        size_t indent = QUOTATION;
        bool interrupts = blocks->leaf == PARAGRAPH && matched == blocks->container_count;
        if (!take_quotation(&line) && !(indent = take_marker(&line, interrupts)))
            break;
        close_leaf(blocks);
        blocks->containers[matched++] = indent;
        blocks->container_count = matched;
    }
    read_leaf(blocks, line, matched);
}

/* Front matter is data, but for the substitutions that it may define. */
static struct str read_front_matter(struct source_links *links, struct str text)
{
    struct str rest = text, name = STR("");
    if (!str_is(str_trim(str_take_line(&rest)), "---") || !str_contains(rest, "\n---"))
        return text;
    struct surroundings around = links->around;
    links->around.in_string = true;
    for (size_t list_indent = SIZE_MAX; rest.size;) {
        struct str line = str_take_line(&rest), value = str_trim(line), after = value;
        if (str_is(value, "---"))
            break;
        if (value.size && (list_indent == SIZE_MAX || columns_of_indent(line) <= list_indent)) {
            list_indent = str_ends(value, "substitutions:") ? columns_of_indent(line) : SIZE_MAX;
            continue;
        }
        struct str key = str_take_word(&after);
        if (str_take_suffix(&key, ":")) {
            name = key;
            value = after;
        }
        size_t first = links->all.count;
        read_markdown_inline(links, value);
        source_links_define_substitution(links, first, name);
    }
    links->around = around;
    return rest;
}

void read_markdown_blocks(struct source_links *links, struct str text)
{
    if (links->depth >= DEEPEST_BLOCK) {
        source_links_add_code(links, text);
        return;
    }

    struct markdown_blocks blocks = {.links = links};
    if (links->depth++ == 0)
        text = read_front_matter(links, text);
    while (text.size)
        read_line(&blocks, str_take_line(&text));
    close_leaf(&blocks);
    links->depth--;
}
