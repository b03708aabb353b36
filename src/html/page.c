#include "html/page.h"

#include "base/percent.h"

const struct fact *fact_new(struct arena *arena, enum fact_type type, enum fact_role role,
                            struct str text)
{
    struct fact *fact = arena_alloc(arena, sizeof(*fact) + text.size);
    fact->size = (uint32_t)text.size;
    fact->type = (uint8_t)type;
    fact->role = (uint8_t)role;
    if (text.size)
        memcpy(fact->text, text.data, text.size);
    return fact;
}

void block_fill(struct block *block, struct arena *arena, const struct mark *marks, size_t count)
{
    block->marks = arena_duplicate(arena, marks, count * sizeof(*marks));
    block->mark_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const struct fact *fact = marks[i].fact;
        block->id_count += fact->type == FACT_ID;
        block->link_count += fact->type == FACT_LINK;
        if (fact->type == FACT_GENERATOR)
            block->traits |= PAGE_IS_GENERATED;
        if (fact->type == FACT_BASE || fact_is_refresh(fact) || fact->role == ROLE_FORWARDER)
            block->traits |= PAGE_HAS_DIRECTIONS;
    }
}

/* The slot that holds an id, or the free one where it belongs. */
static size_t find_slot(const struct page *page, struct str id)
{
    size_t slot = (size_t)((str_hash(id) >> 32) * page->id_slot_count >> 32);
    while (page->id_slots[slot] && !str_equal(fact_text(page->id_slots[slot]), id))
        slot = slot + 1 < page->id_slot_count ? slot + 1 : 0;
    return slot;
}

static void note_block(struct page *page, const struct block *block)
{
    if (!block->id_count && !(block->traits & PAGE_HAS_DIRECTIONS))
        return;
    for (size_t i = 0; i < block->mark_count; i++) {
        const struct fact *fact = block->marks[i].fact;
        if (fact->type == FACT_ID) {
            size_t slot = find_slot(page, fact_text(fact));
            page->id_repeats[slot] = page->id_slots[slot] != NULL;
            page->id_slots[slot] = fact;
        } else if (fact->type == FACT_BASE && !page->base) {
            page->base = fact;
        } else if (fact_is_refresh(fact) && !page->refresh) {
            page->refresh = fact;
        } else if (fact->role == ROLE_FORWARDER && !page->forwarder) {
            page->forwarder = fact;
        }
    }
}

struct page *page_new(struct arena *arena, const struct block_use *uses, size_t count)
{
    struct page *page = arena_new(arena, struct page);
    page->uses = arena_duplicate(arena, uses, count * sizeof(*uses));
    page->use_count = count;
    size_t ids = 0;
    for (size_t i = 0; i < count; i++) {
        page->traits |= uses[i].block->traits;
        ids += uses[i].block->id_count;
    }
    page->id_slot_count = ids + ids / 2 + 1;
    page->id_slots = arena_zeroed(arena, page->id_slot_count, sizeof(const struct fact *));
    page->id_repeats = arena_zeroed(arena, page->id_slot_count, sizeof(bool));
    for (size_t i = 0; i < count; i++)
        note_block(page, uses[i].block);
    return page;
}

struct page *page_from_marks(struct arena *arena, const struct mark *marks, size_t count,
                             unsigned traits)
{
    struct block *block = arena_new(arena, struct block);
    block->traits = traits;
    block_fill(block, arena, marks, count);
    return page_new(arena, &(struct block_use){block, 1}, 1);
}

int page_count_id(const struct page *page, struct str id)
{
    size_t slot = find_slot(page, id);
    return page->id_slots[slot] ? 1 + page->id_repeats[slot] : 0;
}

int page_count_fragment(const struct page *page, struct arena *scratch, struct str fragment)
{
    int count = page_count_id(page, fragment);
    if (count)
        return count;
    struct str decoded = percent_decode(scratch, fragment);
    count = page_count_id(page, decoded);
    if (!count)
        count = page_count_id(page, percent_encode(scratch, fragment, PERCENT_FRAGMENT));
    return count ? count : !decoded.size || str_is_nocase(decoded, "top");
}
