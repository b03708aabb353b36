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

/* A link in a page always has one of these signs on either side. No encoding but UTF-16 has their
 * bytes as part of another character. So counting them finds a place of the text in the file: the
 * tenth such sign of the text is the tenth such byte of the file. */
static bool is_delimiter(char c)
{
    return ascii_is_one_of(c, "\"'=<>,; \t\n\f\r");
}

/* The same place in the text and in the file. */
struct cursor {
    size_t text, byte;
};

/* Moves to the delimiter at an offset of the text, and gives its offset in the file. */
static size_t move_to(const struct page_text *page, struct cursor *cursor, size_t offset)
{
    if (page->text.data == page->bytes.data + page->bom_size)
        return page->bom_size + offset;
    size_t passed = 0;
    for (; cursor->text < offset; cursor->text++)
        passed += is_delimiter(page->text.data[cursor->text]);
    for (; cursor->byte < page->bytes.size; cursor->byte++)
        if (is_delimiter(page->bytes.data[cursor->byte]) && passed-- == 0)
            break;
    return cursor->byte;
}

/* The href in ASCII, and safe with any quotes or none. */
static struct str escape(struct arena *arena, const struct splice *splice)
{
    struct str href = percent_encode(arena, splice->href, "\"'`<>\\");
    return splice->link.is_in_script ? href : str_substitute(arena, href, "&", "&amp;");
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
    struct cursor cursor = {.byte = page->bom_size};
    SCOPED(arena) arena = {0};
    SCOPED(buffer) expected = {0};
    size_t text_done = 0, bytes_done = 0;
    bool is_sound = true;
    for (const struct splice *splice = splices; splice < splices + count; splice++) {
        size_t start = (size_t)(splice->link.written.data - page->text.data),
               end = start + splice->link.written.size;
        is_sound = splice->link.written.size && start > text_done && end < page->text.size;
        if (!is_sound)
            break;
        struct str href = escape(&arena, splice);
        buffer_add(&expected, str_skip(str_head(page->text, start), text_done));
        buffer_add(&expected, href);
        buffer_add(out, str_skip(str_head(page->bytes, move_to(page, &cursor, start - 1) + 1),
                                 bytes_done));
        buffer_add(out, href);
        text_done = end;
        bytes_done = move_to(page, &cursor, end);
    }
    buffer_add(&expected, str_skip(page->text, text_done));
    buffer_add(out, str_skip(page->bytes, bytes_done));
    /* UTF-16 is converted back whole instead, if that loses no byte. */
    if (charset_is_utf16(page->charset)) {
        is_sound &= str_equal(charset_save_like(&arena, page->text, page->bytes), page->bytes);
        out->size = 0;
        buffer_add(out, charset_save_like(&arena, buffer_str(&expected), page->bytes));
    }

    SCOPED(page_text) result = page_text_new(buffer_str(out));
    is_sound = is_sound && str_equal(result.text, buffer_str(&expected));
    return is_sound;
}
