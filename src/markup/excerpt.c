#include "markup/excerpt.h"

#include "base/utf8.h"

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
        struct buffer character = {0};
        utf8_add(&character, code >= 0xD800 && code < 0xE000 ? UTF8_REPLACEMENT : code);
        add_piece(excerpt, str_head(text, size), buffer_str(&character));
        buffer_free(&character);
        return size;
    }
    if (ascii_is_one_of(c, "ntr"))
        add_piece(excerpt, str_head(text, 2),
                  c == 'n'   ? STR("\n")
                  : c == 't' ? STR("\t")
                             : STR(""));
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

/* The bytes of the original that the excerpt's byte at `at` comes from. */
static struct str origin_of(const struct excerpt *excerpt, size_t at)
{
    size_t low = 0, high = excerpt->pieces.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (excerpt->pieces.items[middle].at <= at)
            low = middle;
        else
            high = middle;
    }
    const struct excerpt_piece *piece = &excerpt->pieces.items[low];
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

void excerpt_read(struct excerpt *excerpt, struct source_links *links, source_reader *read)
{
    size_t first = links->all.count;
    if (excerpt->text.size)
        read(links, buffer_str(&excerpt->text));
    for (size_t i = first; i < links->all.count; i++) {
        struct source_link *link = &links->all.items[i];
        link->written = in_original(excerpt, link->written);
        link->caption = in_original(excerpt, link->caption);
        for (size_t part = 0; part < link->part_count; part++)
            link->parts[part] = in_original(excerpt, link->parts[part]);
    }
    excerpt_free(excerpt);
}

void excerpt_free(struct excerpt *excerpt)
{
    buffer_free(&excerpt->text);
    array_free(&excerpt->pieces);
    *excerpt = (struct excerpt){0};
}
