#include "html/link_tags.h"

#include "base/url.h"
#include "html/charref.h"
#include "html/extract.h"
#include "html/scan.h"
#include "html/simd_skip.h"
#include "html/tag_filter.h"

struct tag_listing {
    struct arena *arena;
    struct buffer decoded;
    uint32_t line; /* of the tag, or of the script's text */
    written_links links;
};

/* The attributes are not decoded, so the text is a view of the page. That does not hold in CSS, and
 * a link that is too long is cut. */
static void add_link(void *context, enum ref_type type, enum ref_role role, struct str written)
{
    struct tag_listing *listing = context;
    if ((type != REF_LINK && type != REF_BASE) || role == ROLE_STYLE_ASSET ||
        role == ROLE_STYLE_IMPORT || role == ROLE_PREVIEW_IMAGE || written.size > URL_SIZE_LIMIT)
        return;
    listing->decoded.size = 0;
    charref_decode(&listing->decoded, written);
    struct str href = buffer_str(&listing->decoded);
    href = str_equal(href, written) ? written : arena_copy(listing->arena, href);
    array_push(&listing->links, (struct written_link){listing->line, href, written, false});
}

static void add_scripted(void *context, enum ref_type type, enum ref_role role, struct str written,
                         uint32_t line)
{
    struct tag_listing *listing = context;
    if (type == REF_LINK && role == ROLE_EXHALE_TREE)
        array_push(&listing->links,
                   (struct written_link){listing->line + line, written, written, true});
}

written_links link_tags_find(struct arena *arena, struct str text, bool is_xml, uint32_t last_line)
{
    struct names names;
    names_init(&names);
    struct tag_listing listing = {.arena = arena};
    struct tag_filter filter = {
        .lexer = {.names = &names, .at = text.data, .end = str_end(text), .vector = true},
        .nesting.is_xml = is_xml,
        .uses_simd_skip = simd_skip_is_available(),
    };
    const char *counted = text.data;
    struct token token;
    for (uint32_t line = 1; text.size && line <= last_line && tag_filter_next(&filter, &token);) {
        line += scan_count_lines(counted, token.text.data, true);
        counted = token.text.data;
        listing.line = line;
        extract_refs(token.element, &token.attributes, add_link, &listing);
        struct str raw = tag_filter_accept(&filter, &token);
        listing.line += raw.size ? scan_count_lines(counted, raw.data, true) : 0;
        extract_text_refs(token.element, raw, add_scripted, &listing);
    }
    buffer_free(&listing.decoded);
    return listing.links;
}
