#include "trace/spot.h"

static struct span span_of(const struct source_file *file, struct str view)
{
    return (struct span){view.size ? (uint32_t)(view.data - file->text.data) : 0,
                         (uint32_t)view.size};
}

static enum spot_type type_of(const struct source_link *link)
{
    switch (link->type) {
    case SOURCE_LINK_URL:
        return SPOT_URL;
    case SOURCE_LINK_SETTING:
        return str_ends(link->value, "/") && !str_starts(link->setting.owner, "html_") ? SPOT_PREFIX
                                                                                       : SPOT_URL;
    case SOURCE_LINK_TEXT:
        return SPOT_MARKUP;
    default:
        return link->options.size ? SPOT_ARGUMENT : SPOT_REFERENCE;
    }
}

struct spot *spot_new(struct arena *arena, struct source_file *file, const struct source_link *link)
{
    if (!file->fingerprint)
        file->fingerprint = str_fingerprint(file->bytes);
    size_t count = link->part_count ? link->part_count : 1;
    struct spot *spot = arena_alloc(arena, sizeof(*spot) + count * sizeof(struct span));
    *spot = (struct spot){
        .fingerprint = file->fingerprint,
        .type = (uint8_t)type_of(link),
        .syntax = link->syntax,
        .in_rst = link->setting.in_rst,
        .in_grid_table = link->setting.in_grid_table,
        .in_csv = link->setting.in_csv,
        .in_string = link->setting.in_string,
        .in_generated_file = file->is_generated,
        .in_misread_file = file->is_misread,
        .may_be_code = source_link_may_be_code(link),
        .value = arena_copy(arena, link->value),
        .caption = span_of(file, link->caption),
        .part_count = count,
    };
    for (size_t i = 0; i < count; i++)
        spot->parts[i] = span_of(file, link->part_count ? link->parts[i] : link->written);
    return spot;
}

struct spot *spot_of_word(struct arena *arena, uint64_t fingerprint, struct str text,
                          struct str url)
{
    struct spot *spot = arena_alloc(arena, sizeof(*spot) + sizeof(struct span));
    *spot =
        (struct spot){.fingerprint = fingerprint, .value = arena_copy(arena, url), .part_count = 1};
    spot->parts[0] = (struct span){(uint32_t)(url.data - text.data), (uint32_t)url.size};
    return spot;
}
