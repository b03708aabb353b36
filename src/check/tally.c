#include "check/tally.h"

static void merge_set(struct table *set, const struct table *other)
{
    TABLE_EACH (entry, other)
        table_add(set, entry->key, NULL);
}

void tally_merge(struct tally *tally, struct tally *other)
{
    tally->links += other->links;
    tally->excluded_pages += other->excluded_pages;
    tally->unfinished |= other->unfinished;
    merge_set(&tally->external, &other->external);
    merge_set(&tally->unchecked_fragments, &other->unchecked_fragments);
    for (size_t i = 0; i < SKIP_COUNT; i++)
        merge_set(&tally->skipped[i], &other->skipped[i]);
    arena_adopt(&tally->arena, &other->arena);
    tally_free(other);
}

size_t tally_skipped(const struct tally *tally)
{
    size_t count = 0;
    for (size_t i = 0; i < SKIP_COUNT; i++)
        count += table_count(&tally->skipped[i]);
    return count;
}

void tally_free(struct tally *tally)
{
    table_free(&tally->external);
    table_free(&tally->unchecked_fragments);
    for (size_t i = 0; i < SKIP_COUNT; i++)
        table_free(&tally->skipped[i]);
    arena_free(&tally->arena);
    *tally = (struct tally){0};
}
