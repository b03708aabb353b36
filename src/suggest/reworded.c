#include "suggest/reworded.h"

#include "base/table.h"
#include "sphinx/cpp_id.h"
#include "sphinx/symbol.h"

/* The sections that one version alone has, between two that both have. */
struct gap {
    struct str before, after; /* empty at the page's start and end */
    struct str id;            /* of the last of them */
    size_t count;
};

typedef ARRAY(struct gap) gap_array;

/* As opposed to an object's definition, whose successor is another object. */
static bool is_heading(const struct page *page, const struct ref_at *ref_at)
{
    struct str id = ref_text(ref_at->ref);
    return ref_at->ref->type == REF_ID && ref_at->ref->role == ROLE_SECTION &&
           page_is_content(page, ref_at) && !symbol_id_is_generated(id) && !cpp_id_is_mangled(id) &&
           str_find_any(id, ".:") == id.size && !str_starts(id, "term-") &&
           !str_starts(id, "cmdoption-") && !str_starts(id, "envvar-");
}

/* The gaps that hold exactly one section. */
static gap_array list_gaps(const struct page *page, const struct page *other)
{
    gap_array gaps = {0};
    struct gap gap = {.before = STR("")};
    PAGE_EACH_REF (use, ref_at, page) {
        if (!is_heading(page, ref_at))
            continue;
        struct str id = ref_text(ref_at->ref);
        if (!page_count_id(other, id)) {
            gap.id = id;
            gap.count++;
            continue;
        }
        if (gap.count == 1)
            array_push(&gaps, (struct gap){gap.before, id, gap.id, 1});
        gap = (struct gap){.before = id};
    }
    if (gap.count == 1)
        array_push(&gaps, gap);
    return gaps;
}

rewording_array reworded_find(const struct page *old, const struct page *new)
{
    gap_array gone = list_gaps(old, new), come = list_gaps(new, old);
    struct table by_start = {0};
    ARRAY_EACH (gap, &come)
        table_enter(&by_start, gap->before, NULL)->value = gap;
    rewording_array pairs = {0};
    ARRAY_EACH (gap, &gone) {
        const struct gap *successor = table_get(&by_start, gap->before);
        if (successor && str_equal(successor->after, gap->after))
            array_push(&pairs, (struct rewording){gap->id, successor->id});
    }
    table_free(&by_start);
    array_free(&gone);
    array_free(&come);
    return pairs;
}
