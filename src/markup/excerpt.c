#include "markup/readers.h"

#include "base/utf8.h"
#include "markup/columns.h"

struct excerpt_piece {
    size_t at; /* in the excerpt's text */
    struct str original;
    bool is_verbatim;
};

static void add_piece(struct excerpt *excerpt, struct str original, struct str text)
{
    if (!text.size)
        return;
    array_push(&excerpt->pieces,
               (struct excerpt_piece){excerpt->text.size, original, text.data == original.data});
    buffer_add(&excerpt->text, text);
}

void excerpt_add(struct excerpt *excerpt, struct str original)
{
    add_piece(excerpt, original, original);
}

void excerpt_add_line(struct excerpt *excerpt, struct str original)
{
    excerpt_add(excerpt, original);
    add_piece(excerpt, str_skip(original, original.size), STR("\n"));
}

/* Adds what the escape that starts the text stands for, and gives its size. */
static size_t add_escape(struct excerpt *excerpt, struct str text)
{
    char c = str_at(text, 1);
    uint32_t code = 0;
    size_t size = 2;
    for (; c == 'u' && size < 6 && ascii_hex(str_at(text, size)) >= 0; size++)
        code = code * 16 + (uint32_t)ascii_hex(text.data[size]);
    if (size == 6) {
        SCOPED(buffer) character = {0};
        utf8_add(&character, code >= 0xD800 && code < 0xE000 ? UTF8_REPLACEMENT : code);
        add_piece(excerpt, str_head(text, size), buffer_str(&character));
        return size;
    }
    if (ascii_is_one_of(c, "ntr"))
        add_piece(excerpt, str_head(text, 2), str_from(c == 'n' ? "\n" : c == 't' ? "\t" : ""));
    else if (ascii_is_one_of(c, "\r\n")) /* the line goes on in the next */
        return 2 + str_starts(text, "\\\r\n");
    else if (ascii_is_one_of(c, "\\\"'/"))
        add_piece(excerpt, str_head(text, 2), (struct str){text.data + 1, 1});
    else
        excerpt_add(excerpt, str_head(text, 2));
    return 2;
}

void excerpt_add_string(struct excerpt *excerpt, struct str original)
{
    while (original.size) {
        size_t plain = str_find_any(original, "\\");
        excerpt_add(excerpt, str_head(original, plain));
        original = str_skip(original, plain);
        if (original.size)
            original = str_skip(original, add_escape(excerpt, original));
    }
}

static int compare_with_offset(const void *piece, const void *at)
{
    return COMPARE(((const struct excerpt_piece *)piece)->at, *(const size_t *)at);
}

static const struct excerpt_piece *piece_at(const struct excerpt *excerpt, size_t at)
{
    return &excerpt->pieces
                .items[array_rank(&excerpt->pieces, &(size_t){at + 1}, compare_with_offset) - 1];
}

/* The bytes of the original that the excerpt's byte at `at` comes from. */
static struct str origin_of(const struct excerpt *excerpt, size_t at)
{
    const struct excerpt_piece *piece = piece_at(excerpt, at);
    return piece->is_verbatim ? str_head(str_skip(piece->original, at - piece->at), 1)
                              : piece->original;
}

static struct str in_original(const struct excerpt *excerpt, struct str view)
{
    if (!view.data)
        return view;
    size_t at = (size_t)(view.data - excerpt->text.data);
    const char *start = origin_of(excerpt, at).data;
    return str_between(start, view.size ? str_end(origin_of(excerpt, at + view.size - 1)) : start);
}

/* What is whole in the excerpt may have gaps in the original, as a catalog's URL has that goes on
 * in the next string. It is cut at each gap. */
static piece_array pieces_in_original(const struct excerpt *excerpt, struct arena *arena,
                                      piece_array pieces)
{
    piece_array cut = {0};
    for (size_t i = 0; i < pieces.count; i++) {
        struct str rest = pieces.items[i];
        size_t at = (size_t)(rest.data - excerpt->text.data), end = at + rest.size;
        for (const struct excerpt_piece *piece = piece_at(excerpt, at) + 1;
             piece < excerpt->pieces.items + excerpt->pieces.count && piece->at < end; piece++) {
            if (piece->original.data == str_end(piece[-1].original))
                continue;
            array_push_in(arena, &cut, in_original(excerpt, str_head(rest, piece->at - at)));
            rest = str_skip(rest, piece->at - at);
            at = piece->at;
        }
        array_push_in(arena, &cut, in_original(excerpt, rest));
    }
    return cut;
}

void excerpt_read(struct excerpt *excerpt, struct source_links *links, source_reader *read)
{
    size_t first = links->all.count, first_cell = links->cells.count;
    if (excerpt->text.size)
        read(links, buffer_str(&excerpt->text));
    for (size_t i = first; i < links->all.count; i++) {
        struct source_link *link = &links->all.items[i];
        link->written = in_original(excerpt, link->written);
        link->address = pieces_in_original(excerpt, &links->arena, link->address);
        link->caption = pieces_in_original(excerpt, &links->arena, link->caption);
    }
    for (size_t i = first_cell; i < links->cells.count; i++)
        links->cells.items[i].text = in_original(excerpt, links->cells.items[i].text);
    excerpt_free(excerpt);
}

void excerpt_read_dedented(struct source_links *links, struct str text, source_reader *read)
{
    struct excerpt excerpt = {0};
    excerpt_add_line(&excerpt, str_trim_start(str_take_line(&text)));
    size_t least = SIZE_MAX;
    for (struct str rest = text; rest.size;) {
        struct str line = str_take_line(&rest);
        if (str_trim_start(line).size && columns_of_indent(line) < least)
            least = columns_of_indent(line);
    }
    while (text.size) {
        struct str line = str_take_line(&text);
        excerpt_add_line(&excerpt, str_skip(line, columns_find(line, least)));
    }
    excerpt_read(&excerpt, links, read);
}

void excerpt_read_without_tabs(struct source_links *links, struct str text, size_t width,
                               source_reader *read)
{
    if (!str_contains(text, "\t")) {
        read(links, text);
        return;
    }
    struct excerpt excerpt = {0};
    while (text.size) {
        struct str line = str_take_line(&text);
        for (size_t column = 0, at; (at = str_find(line, "\t")) < line.size;) {
            column += columns_of(str_head(line, at));
            size_t spaces = width - column % width;
            excerpt_add(&excerpt, str_head(line, at));
            add_piece(&excerpt, (struct str){line.data + at, 1}, str_head(STR("        "), spaces));
            column += spaces;
            line = str_skip(line, at + 1);
        }
        excerpt_add_line(&excerpt, line);
    }
    excerpt_read(&excerpt, links, read);
}

void excerpt_free(struct excerpt *excerpt)
{
    buffer_free(&excerpt->text);
    array_free(&excerpt->pieces);
}
