#include "html/link_tags.h"

#include "html/charref.h"
#include "html/scan.h"
#include "html/simd_skip.h"
#include "html/tag_filter.h"
#include "html/values.h"

struct tag_listing {
    struct arena *arena;
    struct buffer decoded;
    written_links links;
};

static void add_link(struct tag_listing *listing, uint32_t line, struct str written)
{
    listing->decoded.size = 0;
    charref_decode(&listing->decoded, written);
    struct str href = buffer_str(&listing->decoded);
    array_push(&listing->links,
               (struct written_link){
                   line, str_equal(href, written) ? written : arena_copy(listing->arena, href),
                   written, false});
}

static void add_tag(struct tag_listing *listing, uint32_t line, const struct token *token)
{
    static const enum attribute whole[] = {ATTRIBUTE_HREF, ATTRIBUTE_XLINK_HREF,
                                           ATTRIBUTE_SRC,  ATTRIBUTE_POSTER,
                                           ATTRIBUTE_DATA, ATTRIBUTE_ACTION};
    const struct attributes *attributes = &token->attributes;
    unsigned links = attributes->present & token->element->attributes, seconds;
    if (links & ATTRIBUTE_BIT(HREF))
        links &= ~ATTRIBUTE_BIT(XLINK_HREF);
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        if (links >> whole[i] & 1)
            add_link(listing, line, attributes->values[whole[i]]);
    struct str url;
    if (links & ATTRIBUTE_BIT(SRCSET))
        for (struct str rest = attributes->values[ATTRIBUTE_SRCSET]; srcset_take(&rest, &url);)
            add_link(listing, line, url);
    if (str_is_nocase(str_trim(attributes_get(attributes, ATTRIBUTE_HTTP_EQUIV)), "refresh") &&
        refresh_parse(attributes_get(attributes, ATTRIBUTE_CONTENT), &seconds, &url))
        add_link(listing, line, url);
}

/* Exhale's script holds its tree as objects with the member href: "...". */
void link_tags_add_scripted(written_links *links, struct str text)
{
    struct str script = text;
    uint32_t line = 1;
    for (const char *counted = script.data; script.size;) {
        script = str_trim_start(str_skip(script, str_find(script, "href:") + strlen("href:")));
        if (!str_take_prefix(&script, "\""))
            continue;
        struct str written = str_take_until(&script, '"');
        line += scan_count_lines(counted, written.data, true);
        counted = written.data;
        array_push(links, (struct written_link){line, written, written, true});
    }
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
        add_tag(&listing, line, &token);
        tag_filter_accept(&filter, &token);
    }
    buffer_free(&listing.decoded);
    return listing.links;
}
