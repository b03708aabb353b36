#include "fix/splice.h"

#include "base/charset.h"
#include "base/percent.h"
#include "html/decode.h"

struct page_text page_text_new(struct str bytes)
{
    struct names names;
    names_init(&names);
    struct page_text page = {.bytes = bytes};
    struct str body = bytes;
    page.charset = decode_find_charset(&names, &body, STR(""));
    page.bom_size = bytes.size - body.size;
    page.text = decode_page(&names, bytes, STR(""), &page.storage);
    return page;
}

void page_text_free(struct page_text *page)
{
    buffer_free(&page->storage);
}

/* A link in a page always has one of these on either side. No encoding that builds use has them as
 * part of another character, so the text's tenth is also the file's tenth. That finds a place of
 * the text in the file without converting anything back. */
static bool is_delimiter(unsigned code)
{
    return code < 0x40 && ascii_is_one_of((int)code, "\"'=<>,; \t\n\f\r");
}

/* The same place in the text and in the file. */
struct cursor {
    const struct page_text *page;
    size_t text, byte;
    size_t unit; /* the bytes of an ASCII character in the file */
    bool is_big_endian;
};

static unsigned code_at(const struct cursor *cursor)
{
    const unsigned char *at = (const unsigned char *)cursor->page->bytes.data + cursor->byte;
    return cursor->unit == 1 ? at[0] : at[!cursor->is_big_endian] << 8 | at[cursor->is_big_endian];
}

/* Moves to the delimiter at an offset of the text, and gives its offset in the file. */
static size_t move_to(struct cursor *cursor, size_t offset)
{
    const struct page_text *page = cursor->page;
    if (page->text.data == page->bytes.data + page->bom_size)
        return page->bom_size + offset;
    size_t passed = 0;
    for (; cursor->text < offset; cursor->text++)
        passed += is_delimiter((unsigned char)page->text.data[cursor->text]);
    for (; cursor->byte + cursor->unit <= page->bytes.size; cursor->byte += cursor->unit)
        if (is_delimiter(code_at(cursor)) && passed-- == 0)
            break;
    return cursor->byte;
}

/* The href in ASCII, and safe with any quotes or none. */
static struct str escape(struct arena *arena, const struct splice *splice)
{
    struct str href = percent_encode(arena, splice->href, "\"'`<>\\");
    if (splice->link.is_in_script)
        return href;
    struct buffer escaped = {0};
    for (size_t i = 0; i < href.size; i++)
        buffer_add(&escaped, href.data[i] == '&' ? STR("&amp;") : (struct str){href.data + i, 1});
    return buffer_finish(&escaped, arena);
}

static void add_ascii(struct buffer *out, struct str text, const struct cursor *cursor)
{
    for (size_t i = 0; i < text.size; i++) {
        char pair[3] = {0, text.data[i], 0};
        buffer_add(out, (struct str){pair + !cursor->is_big_endian, cursor->unit});
    }
}

static int compare_splices(const void *left, const void *right)
{
    const struct splice *a = left, *b = right;
    return COMPARE((uintptr_t)a->link.written.data, (uintptr_t)b->link.written.data);
}

bool splice_page(const struct page_text *page, struct splice *splices, size_t count,
                 struct buffer *out)
{
    array_sort_items(splices, count, sizeof(*splices), compare_splices);
    struct cursor cursor = {.page = page,
                            .byte = page->bom_size,
                            .unit = str_starts(str_from(page->charset), "UTF-16") ? 2 : 1,
                            .is_big_endian = strcmp(page->charset, CHARSET_UTF_16_BE) == 0};
    struct arena arena = {0};
    struct buffer expected = {0};
    size_t text_done = 0, bytes_done = 0;
    bool is_sound = true;
    for (const struct splice *splice = splices; splice < splices + count && is_sound; splice++) {
        size_t start = (size_t)(splice->link.written.data - page->text.data),
               end = start + splice->link.written.size;
        is_sound = splice->link.written.size && start > text_done && end < page->text.size;
        if (!is_sound)
            break;
        struct str href = escape(&arena, splice);
        buffer_add(&expected, str_skip(str_head(page->text, start), text_done));
        buffer_add(&expected, href);
        buffer_add(out, str_skip(str_head(page->bytes, move_to(&cursor, start - 1) + cursor.unit),
                                 bytes_done));
        add_ascii(out, href, &cursor);
        text_done = end;
        bytes_done = move_to(&cursor, end);
    }
    buffer_add(&expected, str_skip(page->text, text_done));
    buffer_add(out, str_skip(page->bytes, bytes_done));

    struct page_text result = page_text_new(buffer_str(out));
    is_sound = is_sound && str_equal(result.text, buffer_str(&expected));
    page_text_free(&result);
    buffer_free(&expected);
    arena_free(&arena);
    return is_sound;
}
