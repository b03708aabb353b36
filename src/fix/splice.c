#include "fix/splice.h"

#include "base/charset.h"
#include "base/percent.h"
#include "base/url.h"
#include "html/charref.h"
#include "html/decode.h"
#include "html/extract.h"
#include "html/fast_path.h"
#include "html/scan.h"

struct tag_listing {
    struct arena *arena;
    struct buffer decoded;
    uint32_t line; /* of the tag, or of the script's text */
    written_links links;
};

/* The attributes are not decoded, so the text is a view of the page. That does not hold in CSS, and
 * a link that is too long is cut. */
static void add_link(void *context, enum ref_type type, enum ref_role role, struct str written,
                     uint32_t line)
{
    struct tag_listing *listing = context;
    if ((type != REF_LINK && type != REF_BASE) || role == ROLE_STYLE_ASSET ||
        role == ROLE_STYLE_IMPORT || role == ROLE_PREVIEW_IMAGE || written.size > URL_SIZE_LIMIT)
        return;
    listing->decoded.size = 0;
    charref_decode(&listing->decoded, written);
    bool is_in_script = role == ROLE_EXHALE_TREE;
    struct str href = is_in_script ? written : buffer_str(&listing->decoded);
    href = str_equal(href, written) ? written : arena_copy(listing->arena, href);
    array_push(&listing->links,
               (struct written_link){listing->line + line, href, written, is_in_script});
}

written_links link_tags_find(struct arena *arena, struct str text, bool is_xml, uint32_t last_line)
{
    struct names names;
    names_init(&names);
    struct tag_listing listing = {.arena = arena};
    struct tag_filter filter = tag_filter_new(&names, text, is_xml, true);
    const char *counted = text.data;
    struct token token;
    for (uint32_t line = 1; text.size && line <= last_line && tag_filter_next(&filter, &token);) {
        line += scan_count_lines(counted, token.text.data, true);
        counted = token.text.data;
        listing.line = line;
        extract_refs(token.element, &token.attributes, add_link, &listing);
        struct str raw = tag_filter_accept(&filter, &token);
        listing.line += raw.size ? scan_count_lines(counted, raw.data, true) : 0;
        extract_text_refs(token.element, raw, add_link, &listing);
    }
    buffer_free(&listing.decoded);
    return listing.links;
}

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
 * bytes as part of another character. So an offset in the text is found in the file by counting
 * them: if nine such signs stand before it in the text, nine such bytes stand before it in the
 * file. */
static bool is_delimiter(char c)
{
    return ascii_is_one_of(c, "\"'=<>,; \t\n\f\r");
}

/* One position, as an offset in the text and as one in the file. */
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
        /* The href is written in ASCII, and so that it is safe with any quotes or none. */
        struct str href = percent_encode(&arena, splice->href, "\"'`<>\\");
        href = splice->link.is_in_script ? href : str_substitute(&arena, href, "&", "&amp;");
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
    return is_sound && str_equal(result.text, buffer_str(&expected));
}
