#include "html/page.h"

#include "base/percent.h"

const struct ref *ref_new(struct arena *arena, enum ref_type type, enum ref_role role,
                          struct str text)
{
    struct ref *ref = arena_alloc(arena, sizeof(*ref) + text.size);
    ref->size = (uint32_t)text.size;
    ref->type = (uint8_t)type;
    ref->role = (uint8_t)role;
    if (text.size)
        memcpy(ref->text, text.data, text.size);
    return ref;
}

void chunk_refs_fill(struct chunk_refs *chunk_refs, struct arena *arena,
                     const struct ref_at *refs_at, size_t count)
{
    chunk_refs->refs_at = arena_duplicate(arena, refs_at, count * sizeof(*refs_at));
    chunk_refs->ref_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const struct ref *ref = refs_at[i].ref;
        chunk_refs->id_count += ref->type == REF_ID;
        chunk_refs->link_count += ref->type == REF_LINK;
        if (ref->type == REF_GENERATOR)
            chunk_refs->traits |= PAGE_IS_GENERATED |
                                  (str_is_nocase(ref_text(ref), "doxygen") ? PAGE_IS_DOXYGENS : 0);
        if (ref->type == REF_BASE || ref->type == REF_SWITCHER || ref_is_refresh(ref) ||
            ref->role == ROLE_FORWARDER)
            chunk_refs->traits |= PAGE_HAS_DIRECTIONS;
    }
}

/* A slot's mark has some bits of its id's hash, so that a search rarely looks at another id. */
enum {
    MARK_REPEATED = 1,
    MARK_TAKEN = 2
};

struct id_slot {
    size_t index;
    uint8_t mark; /* that the id has when it stands once */
};

/* The slot that holds an id, or the free one where it belongs. */
static struct id_slot find_slot(const struct page *page, struct str id)
{
    uint64_t hash = str_hash(id);
    size_t index = (size_t)((hash >> 32) * page->id_slot_count >> 32);
    uint8_t mark = (uint8_t)((hash | MARK_TAKEN) & ~(uint64_t)MARK_REPEATED);
    while (page->id_marks[index] && !((page->id_marks[index] & ~MARK_REPEATED) == mark &&
                                      str_equal(ref_text(page->id_slots[index]), id)))
        index = index + 1 < page->id_slot_count ? index + 1 : 0;
    return (struct id_slot){index, mark};
}

static void note_chunk(struct page *page, const struct chunk_refs *chunk_refs)
{
    if (!chunk_refs->id_count && !(chunk_refs->traits & PAGE_HAS_DIRECTIONS))
        return;
    for (size_t i = 0; i < chunk_refs->ref_count; i++) {
        const struct ref *ref = chunk_refs->refs_at[i].ref;
        if (ref->type == REF_ID) {
            struct id_slot slot = find_slot(page, ref_text(ref));
            page->id_marks[slot.index] =
                page->id_marks[slot.index] ? slot.mark | MARK_REPEATED : slot.mark;
            page->id_slots[slot.index] = ref;
        } else if (ref->type == REF_BASE && !page->base) {
            page->base = ref;
        } else if (ref_is_refresh(ref) && !page->refresh) {
            page->refresh = ref;
        } else if (ref->role == ROLE_FORWARDER && !page->forwarder) {
            page->forwarder = ref;
        } else if (ref->type == REF_SWITCHER && !page->switcher) {
            page->switcher = ref;
        }
    }
}

static uint32_t find_main_line(const struct page *page)
{
    if (page->traits & PAGE_HAS_MAIN)
        PAGE_EACH_CONTENT_REF (use, ref_at, page)
            return use->line + ref_at->line;
    return 0;
}

struct page *page_new(struct arena *arena, const struct chunk_use *uses, size_t count)
{
    struct page *page = arena_new(arena, struct page);
    page->uses = arena_duplicate(arena, uses, count * sizeof(*uses));
    page->use_count = count;
    size_t ids = 0;
    for (size_t i = 0; i < count; i++) {
        page->traits |= uses[i].chunk_refs->traits;
        ids += uses[i].chunk_refs->id_count;
    }
    page->main_line = find_main_line(page);
    page->id_slot_count = ids + ids / 2 + 1;
    page->id_slots = arena_zeroed(arena, page->id_slot_count, sizeof(const struct ref *));
    page->id_marks = arena_zeroed(arena, page->id_slot_count, sizeof(uint8_t));
    for (size_t i = 0; i < count; i++)
        note_chunk(page, uses[i].chunk_refs);
    return page;
}

struct page *page_from_refs(struct arena *arena, const struct ref_at *refs_at, size_t count,
                            unsigned traits)
{
    struct chunk_refs *chunk_refs = arena_new(arena, struct chunk_refs);
    chunk_refs->traits = traits;
    chunk_refs_fill(chunk_refs, arena, refs_at, count);
    return page_new(arena, &(struct chunk_use){chunk_refs, 1, 0}, 1);
}

int page_count_id(const struct page *page, struct str id)
{
    uint8_t mark = page->id_marks[find_slot(page, id).index];
    return mark & MARK_REPEATED ? 2 : mark != 0;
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
