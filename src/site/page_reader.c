#include "site/page_reader.h"

#include "base/utf8.h"
#include "html/decode.h"
#include "html/lexer.h"
#include "html/scan.h"

enum {
    /* Surroundings have this many bytes of text on each side, or as much as so many lines hold. */
    SHORTEST_REACH = 256,
    LONGEST_REACH = 1024,
    LINES_AROUND = 12
};

/* Where a passage lies in the page at hand. */
struct part {
    struct str html;
    uint32_t line;
};

struct page_reader {
    struct tree *tree;
    struct names names;
    struct arena passages; /* that this reader has parsed; the tree gets them in the end */
    struct arena scratch;
    struct buffer bytes, decoded;
    /* The page at hand: */
    const struct node *file;
    struct str content;
    ARRAY(struct part) parts;
    uint32_t article_first, article_last;
    /* The link that was found last: */
    const struct part *part;
    const struct marked_link *link;
};

struct page_reader *page_reader_new(struct tree *tree)
{
    struct page_reader *reader = memory_zeroed(1, sizeof(*reader));
    reader->tree = tree;
    names_init(&reader->names);
    return reader;
}

void page_reader_free(struct page_reader *reader)
{
    if (!reader)
        return;
    pthread_mutex_lock(&reader->tree->lock);
    arena_adopt(&reader->tree->arena, &reader->passages);
    pthread_mutex_unlock(&reader->tree->lock);
    arena_free(&reader->scratch);
    buffer_free(&reader->bytes);
    buffer_free(&reader->decoded);
    array_free(&reader->parts);
    free(reader);
}

/* The chunk in which the main element starts, or NULL to read the whole file. What stands before it
 * is often a sidebar many times the size of the content. */
static const struct chunk_use *find_main_chunk(const struct page *page)
{
    const struct chunk_use *use = page->uses;
    while ((page->traits & PAGE_HAS_MAIN) && !(use->chunk_refs->traits & PAGE_HAS_MAIN))
        use++;
    /* The tag itself may be the last of the chunk before. */
    return use > page->uses + 1 && use[-1].offset ? use - 1 : NULL;
}

/* From the tag that has a text, or else nothing. */
static struct str from_tag_with(struct str html, const char *text)
{
    size_t at = str_find(html, text);
    return str_skip(html, at < html.size ? str_find_last(str_head(html, at + 1), '<') : at);
}

/* From the next tag that starts or ends the main element, or else nothing. */
static struct str from_edge_of_main(struct page_reader *reader, struct str html,
                                    struct nesting *nesting)
{
    struct lexer lexer = {
        .names = &reader->names, .at = html.data, .end = str_end(html), .vector = true};
    bool was_inside = nesting->main_depth;
    for (struct token token; lexer_next(&lexer, &token);) {
        if (token.is_end)
            nesting_close(nesting, &token);
        else if (nesting_open(nesting, &token))
            lexer_take_raw_text(&lexer, &token);
        if (was_inside != (nesting->main_depth > 0))
            return str_between(token.text.data, str_end(html));
    }
    return str_skip(html, html.size);
}

/* Reads a page from the start of its content, and gives the line of that. */
static uint32_t read_content(struct page_reader *reader)
{
    const struct chunk_use *start = find_main_chunk(reader->file->page);
    if (tree_read_part(reader->tree, reader->file, start ? start->offset : 0, SIZE_MAX,
                       &reader->bytes) != 0)
        reader->bytes.size = 0;
    struct str html = buffer_str(&reader->bytes);
    html = start ? html : decode_page(&reader->names, html, STR(""), &reader->decoded);
    /* Chunks are cut differently in each run, and no result may depend on that. */
    struct str inside = reader->file->page->traits & PAGE_HAS_MAIN
                            ? from_edge_of_main(reader, html, &(struct nesting){0})
                            : html;
    reader->content = inside.size ? inside : html;
    return (start ? start->line : 1) + scan_count_lines(html.data, reader->content.data, true);
}

static bool starts_block(struct str line)
{
    line = str_trim_start(str_head(line, 80));
    /* Most lines start with <span>, <a> or an end tag, so those are refused first. */
    return str_take_prefix(&line, "<") && !str_starts(line, "span") &&
           !ascii_is_one_of(str_at(line, 0), "/a") &&
           str_in_list(str_head(line, str_find_any(line, " >")),
                       "li p div dd dt dl tr td section table h1 h2 h3");
}

/* Where the list that starts the text has ended. */
static const char *find_list_end(struct str text)
{
    size_t depth = 0;
    for (size_t at = 0; (at += str_find(str_skip(text, at), "ul")) < text.size; at += 2) {
        if (str_at(text, at - 1) == '<')
            depth++;
        else if (depth && str_ends(str_head(text, at), "</") && --depth == 0)
            return text.data + at;
    }
    return str_end(text);
}

/* One of Exhale's lists stays in one part, since only its first tag tells what it is. */
static void cut_into_parts(struct page_reader *reader, uint32_t line)
{
    struct str rest = reader->content, list = from_tag_with(rest, "treeView");
    const char *list_end = rest.data;
    bool has_returns = str_contains(rest, "\r"), is_complete = true;
    reader->parts.count = 0;
    do {
        struct str text = has_returns ? str_take_line(&rest) : str_take_until(&rest, '\n');
        if (is_complete || (text.data > list_end && starts_block(text)))
            array_push(&reader->parts, (struct part){text, line});
        struct part *part = &reader->parts.items[reader->parts.count - 1];
        part->html = str_between(part->html.data, rest.size ? rest.data : str_end(reader->content));
        while (list.size && list.data < str_end(text)) {
            list_end = find_list_end(list);
            list = from_tag_with(str_between(list_end, str_end(list)), "treeView");
        }
        /* What follows the [docs] link of a listing is only code. */
        is_complete = str_starts(text, "<div class=\"viewcode-block\"") ||
                      str_starts(text, "<a class=\"viewcode-back\"");
        line++;
    } while (rest.size);
}

static void find_article(struct page_reader *reader, uint32_t line)
{
    struct str rest = from_tag_with(reader->content, "<article class=\"bd-article\"");
    const char *start = rest.data, *end = str_end(rest);
    reader->article_first = 0;
    reader->article_last = UINT32_MAX;
    if (!rest.size)
        return;
    for (; (rest = from_tag_with(rest, "</article>")).size; rest = str_skip(rest, 1))
        end = rest.data;
    reader->article_first = line + scan_count_lines(reader->content.data, start, true);
    reader->article_last = reader->article_first + scan_count_lines(start, end, true);
}

static void turn_to(struct page_reader *reader, const struct node *file)
{
    /* Equal files share one parsed page. */
    if (reader->file && reader->file->page == file->page)
        return;
    reader->file = file;
    arena_reset(&reader->scratch);
    uint32_t line = read_content(reader);
    cut_into_parts(reader, line);
    find_article(reader, line);
}

static int compare_with_line(const void *part, const void *line)
{
    return ((const struct part *)part)->line <= *(const uint32_t *)line ? -1 : 1;
}

static const struct part *part_at(struct page_reader *reader, const struct node *file,
                                  uint32_t line)
{
    turn_to(reader, file);
    size_t rank = array_rank(&reader->parts, &line, compare_with_line);
    return &reader->parts.items[rank ? rank - 1 : 0];
}

static const struct passage *passage_of(struct page_reader *reader, const struct part *part)
{
    struct tree *tree = reader->tree;
    const uintptr_t numbers[] = {(uintptr_t)reader->file->page, part->line};
    struct str key = {(const char *)numbers, sizeof(numbers)};
    pthread_mutex_lock(&tree->lock);
    struct passage *passage = table_get(&tree->passages, key);
    pthread_mutex_unlock(&tree->lock);
    if (passage)
        return passage;
    passage = passage_read(&reader->passages, &reader->names, part->html, part->line);
    pthread_mutex_lock(&tree->lock);
    table_enter(&tree->passages, key, &tree->arena)->value = passage;
    pthread_mutex_unlock(&tree->lock);
    return passage;
}

struct link_in_page page_reader_find(struct page_reader *reader, const struct node *file,
                                     uint32_t line, struct str href, size_t skip)
{
    reader->part = part_at(reader, file, line);
    const struct passage *passage = passage_of(reader, reader->part);
    reader->link = passage_find(passage, line, href, skip);
    return (struct link_in_page){reader->link,
                                 reader->link ? passage_text_of(passage, reader->link) : STR("")};
}

void page_reader_surroundings(struct page_reader *reader, struct str *before, struct str *after)
{
    const struct part *first = reader->part, *next = first + 1,
                      *end = reader->parts.items + reader->parts.count;
    const struct marked_link *link = reader->link;
    struct str text = passage_of(reader, first)->text;
    arena_reset(&reader->scratch);
    *before = str_tail(str_head(text, link->start), LONGEST_REACH);
    for (; before->size < SHORTEST_REACH && first > reader->parts.items &&
           first->line + LINES_AROUND > link->line;
         first--)
        *before =
            arena_concat(&reader->scratch,
                         str_tail(passage_of(reader, first - 1)->text, LONGEST_REACH), *before);
    *after = str_head(str_skip(text, link->end), LONGEST_REACH);
    for (; after->size < SHORTEST_REACH && next < end && next->line < link->line + LINES_AROUND;
         next++)
        *after = arena_concat(&reader->scratch, *after,
                              str_head(passage_of(reader, next)->text, LONGEST_REACH));
}

struct str page_reader_html(struct page_reader *reader, const struct node *file, uint32_t line)
{
    return part_at(reader, file, line)->html;
}

struct str page_reader_content(struct page_reader *reader, const struct node *file)
{
    turn_to(reader, file);
    return reader->content;
}

bool page_reader_is_beside_article(struct page_reader *reader, const struct node *file,
                                   uint32_t line)
{
    turn_to(reader, file);
    return line < reader->article_first || line > reader->article_last;
}

/* The line on which the document ends. A theme may repeat a title after it, and a reference in a
 * title is then text even if it was resolved. */
static uint32_t find_last_line(struct page_reader *reader)
{
    struct nesting nesting = {0};
    struct str rest = from_edge_of_main(reader, reader->content, &nesting);
    rest = from_edge_of_main(reader, str_skip(rest, 1), &nesting);
    uint32_t line =
        reader->parts.items->line + scan_count_lines(reader->content.data, rest.data, true);
    return line < reader->article_last ? line : reader->article_last;
}

unresolved_array page_reader_unresolved(struct page_reader *reader, struct arena *arena,
                                        const struct node *file)
{
    unresolved_array found = {0};
    turn_to(reader, file);
    uint32_t last_line = find_last_line(reader);
    ARRAY_EACH (part, &reader->parts) {
        if (!str_contains(part->html, "xref"))
            continue;
        const struct passage *passage = passage_of(reader, part);
        ARRAY_EACH (link, &passage->links) {
            if (link->sign != SIGN_UNRESOLVED || link->line < reader->article_first ||
                link->line > last_line)
                continue;
            struct str text = utf8_head(str_trim(passage_text_of(passage, link)), LONGEST_REACH);
            /* MyST's [](page.md) would have got its text from the page. */
            text = text.size ? arena_replace(arena, text, '\n', ' ') : STR("[]");
            array_push_in(arena, &found, (struct link_in_page){link, text});
        }
    }
    return found;
}
