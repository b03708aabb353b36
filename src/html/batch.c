#include "html/batch.h"

#include "html/extract.h"
#include "html/sax.h"
#include "html/sieve.h"

enum {
    MEMORY_LIMIT = 512 * 1024,
    LONGEST_REMEMBERED = 2048,
    FULL_DOCUMENT = 128 * 1024,
    FULL_PLACES = 8192,
};

struct batch_tag {
    const struct fact **facts;
    size_t fact_count;
};

void batch_add(struct batch *batch, const struct token *token, struct block *block,
               struct mark mark)
{
    size_t start = batch->document.size;
    sieve_write_tag(&batch->document, token);
    struct str written = str_skip(buffer_str(&batch->document), start);
    struct table_entry unremembered = {0}, *entry = &unremembered;
    if (written.size <= LONGEST_REMEMBERED)
        entry = table_enter(&batch->remembered, written, &batch->memory);
    if (entry->value) {
        batch->document.size = start;
    } else {
        entry->value = arena_new(&batch->memory, struct batch_tag);
        array_push(&batch->unparsed, entry->value);
    }
    array_push(&batch->places, (struct batch_place){entry->value, block, mark});
}

bool batch_is_full(const struct batch *batch)
{
    return batch->document.size >= FULL_DOCUMENT || batch->places.count >= FULL_PLACES;
}

static void add_fact(void *context, enum fact_type type, enum fact_role role, struct str text)
{
    struct batch *batch = context;
    array_push(&batch->facts, fact_new(batch->arena, type, role, text));
}

/* The document is flat, so libxml2 reports one element for each tag, in order. */
static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    (void)sax;
    struct batch *batch = context;
    if (batch->next_unparsed++ >= batch->unparsed.count)
        return;
    struct batch_tag *tag = batch->unparsed.items[batch->next_unparsed - 1];
    batch->facts.count = 0;
    extract_facts(token->element, &token->attributes, add_fact, batch);
    tag->fact_count = batch->facts.count;
    tag->facts = arena_duplicate(&batch->memory, batch->facts.items,
                                 tag->fact_count * sizeof(const struct fact *));
}

static void fill_blocks(struct batch *batch)
{
    const struct batch_place *places = batch->places.items;
    for (size_t i = 0; i < batch->places.count; i++) {
        for (size_t n = 0; n < places[i].tag->fact_count; n++) {
            struct mark mark = places[i].mark;
            mark.fact = places[i].tag->facts[n];
            array_push(&batch->marks, mark);
        }
        if (i + 1 == batch->places.count || places[i + 1].block != places[i].block) {
            block_fill(places[i].block, batch->arena, batch->marks.items, batch->marks.count);
            batch->marks.count = 0;
        }
    }
}

bool batch_flush(struct batch *batch)
{
    static const struct sax_handler handler = {.element = on_element};
    bool parsed = sax_parse(batch->names, buffer_str(&batch->document), &handler, batch) &&
                  batch->next_unparsed == batch->unparsed.count;
    fill_blocks(batch);
    batch->tags_parsed += batch->unparsed.count;
    batch->document.size = batch->unparsed.count = batch->next_unparsed = batch->places.count = 0;
    if (!parsed || batch->memory.size > MEMORY_LIMIT) {
        table_clear(&batch->remembered);
        arena_reset(&batch->memory);
    }
    return parsed;
}

void batch_free(struct batch *batch)
{
    table_free(&batch->remembered);
    arena_free(&batch->memory);
    buffer_free(&batch->document);
    array_free(&batch->unparsed);
    array_free(&batch->places);
    array_free(&batch->facts);
    array_free(&batch->marks);
}
