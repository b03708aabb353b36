#include "html/fast_path.h"

#include "html/extract.h"
#include "html/sax.h"

enum {
    MEMORY_LIMIT = 512 * 1024,
    LONGEST_REMEMBERED = 2048,
    FULL_DOCUMENT = 128 * 1024,
    FULL_USES = 8192,
};

struct tag_cache_tag {
    const struct ref **refs;
    size_t ref_count;
};

void tag_cache_add(struct tag_cache *tag_cache, const struct token *token,
                   struct chunk_refs *chunk_refs, struct ref_at ref_at)
{
    size_t start = tag_cache->document.size;
    tag_filter_write_tag(&tag_cache->document, token);
    struct str written = str_skip(buffer_str(&tag_cache->document), start);
    struct table_entry unremembered = {0}, *entry = &unremembered;
    if (written.size <= LONGEST_REMEMBERED)
        entry = table_enter(&tag_cache->remembered, written, &tag_cache->memory);
    if (entry->value) {
        tag_cache->document.size = start;
    } else {
        entry->value = arena_new(&tag_cache->memory, struct tag_cache_tag);
        array_push(&tag_cache->unparsed, entry->value);
    }
    array_push(&tag_cache->uses, (struct tag_use){entry->value, chunk_refs, ref_at});
}

void tag_cache_add_ref(struct tag_cache *tag_cache, struct chunk_refs *chunk_refs,
                       struct ref_at ref_at)
{
    struct tag_cache_tag *tag = arena_new(&tag_cache->memory, struct tag_cache_tag);
    tag->refs = arena_duplicate(&tag_cache->memory, &ref_at.ref, sizeof(const struct ref *));
    tag->ref_count = 1;
    array_push(&tag_cache->uses, (struct tag_use){tag, chunk_refs, ref_at});
}

bool tag_cache_is_full(const struct tag_cache *tag_cache)
{
    return tag_cache->document.size >= FULL_DOCUMENT || tag_cache->uses.count >= FULL_USES;
}

static void add_ref(void *context, enum ref_type type, enum ref_role role, struct str text,
                    uint32_t line)
{
    (void)line;
    struct tag_cache *tag_cache = context;
    array_push(&tag_cache->refs, ref_new(tag_cache->arena, type, role, text));
}

/* The document is flat, so libxml2 reports one element for each tag, in order. */
static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    (void)sax;
    struct tag_cache *tag_cache = context;
    if (tag_cache->next_unparsed++ >= tag_cache->unparsed.count)
        return;
    struct tag_cache_tag *tag = tag_cache->unparsed.items[tag_cache->next_unparsed - 1];
    tag_cache->refs.count = 0;
    extract_refs(token->element, &token->attributes, add_ref, tag_cache);
    tag->ref_count = tag_cache->refs.count;
    tag->refs = arena_duplicate(&tag_cache->memory, tag_cache->refs.items,
                                tag->ref_count * sizeof(const struct ref *));
}

static void fill_chunks(struct tag_cache *tag_cache)
{
    const struct tag_use *uses = tag_cache->uses.items;
    for (size_t i = 0; i < tag_cache->uses.count; i++) {
        for (size_t n = 0; n < uses[i].tag->ref_count; n++) {
            struct ref_at ref_at = uses[i].ref_at;
            ref_at.ref = uses[i].tag->refs[n];
            array_push(&tag_cache->refs_at, ref_at);
        }
        if (i + 1 == tag_cache->uses.count || uses[i + 1].chunk_refs != uses[i].chunk_refs) {
            chunk_refs_fill(uses[i].chunk_refs, tag_cache->arena, tag_cache->refs_at.items,
                            tag_cache->refs_at.count);
            tag_cache->refs_at.count = 0;
        }
    }
}

bool tag_cache_flush(struct tag_cache *tag_cache)
{
    bool parsed = sax_parse(tag_cache->names, buffer_str(&tag_cache->document), on_element, NULL,
                            tag_cache) &&
                  tag_cache->next_unparsed == tag_cache->unparsed.count;
    fill_chunks(tag_cache);
    tag_cache->tags_parsed += tag_cache->unparsed.count;
    tag_cache->document.size = tag_cache->unparsed.count = tag_cache->next_unparsed =
        tag_cache->uses.count = 0;
    if (!parsed || tag_cache->memory.size > MEMORY_LIMIT) {
        table_clear(&tag_cache->remembered);
        arena_reset(&tag_cache->memory);
    }
    return parsed;
}

void tag_cache_free(struct tag_cache *tag_cache)
{
    table_free(&tag_cache->remembered);
    arena_free(&tag_cache->memory);
    buffer_free(&tag_cache->document);
    array_free(&tag_cache->unparsed);
    array_free(&tag_cache->uses);
    array_free(&tag_cache->refs);
    array_free(&tag_cache->refs_at);
}
