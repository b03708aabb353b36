#include "check/findings.h"

#include "base/path.h"
#include "platform/platform.h"

static int compare_targets(const struct outcome *a, const struct outcome *b)
{
    int order = str_compare(outcome_target(a), outcome_target(b));
    return order || a->kind == b->kind ? order : strcmp(kinds[a->kind].name, kinds[b->kind].name);
}

/* What a link is resolved against, as far as that makes a difference to it. */
static struct str scope_of(const struct outcome *outcome)
{
    if (!outcome->base || str_contains(str_head(outcome->href, strlen("https://")), "://"))
        return STR("");
    const struct page *page = outcome->base->page;
    return page && page->base ? outcome->base->path : path_folder(outcome->base->path);
}

/* Links to one target may fail in different ways. The first in this order speaks for them. */
static int compare_faults(const struct outcome *a, const struct outcome *b)
{
    static const struct verdict plain;
    const struct verdict *x = a->verdict ? a->verdict : &plain,
                         *y = b->verdict ? b->verdict : &plain;
    int order = a->fault == b->fault ? 0 : strcmp(a->fault->message, b->fault->message);
    order = order ? order : COMPARE(x->status, y->status);
    order = order ? order : COMPARE(x->failure, y->failure);
    order = order ? order : str_compare(x->detail, y->detail);
    return order ? order : str_compare(x->end.name, y->end.name);
}

/* Zero for two records of the same link. */
static int compare_outcomes(const void *left, const void *right)
{
    const struct outcome *a = *(struct outcome *const *)left, *b = *(struct outcome *const *)right;
    int order = compare_targets(a, b);
    order = order ? order : compare_faults(a, b);
    order = order ? order : str_compare(address_text(a->start), address_text(b->start));
    order = order ? order : COMPARE(a->ref != NULL, b->ref != NULL);
    order = order    ? order
            : a->ref ? str_compare(ref_text(a->ref), ref_text(b->ref))
                     : str_compare(a->href, b->href);
    order = order || !a->ref ? order : COMPARE(a->ref->role, b->ref->role);
    order = order ? order : COMPARE(a->is_in_page, b->is_in_page);
    return order ? order : str_compare(scope_of(a), scope_of(b));
}

static int compare_files(const void *left, const void *right)
{
    const struct file_outcomes *a = left, *b = right;
    int order = str_compare(a->file.path, b->file.path);
    return order ? order : COMPARE(a->chunks->line, b->chunks->line);
}

/* Makes a finding, as yet without occurrences, for each target and kind. */
static void group_outcomes(struct findings *findings, const struct outcomes *outcomes)
{
    SCOPED_ARRAY outcome_array broken = {0};
    ARRAY_EACH (each, &outcomes->all)
        if ((*each)->state == LINK_BROKEN)
            array_push(&broken, *each);
    array_sort(&broken, compare_outcomes);
    struct finding *finding = NULL;
    ARRAY_EACH (each, &broken) {
        struct outcome *outcome = *each;
        bool is_new = !finding || compare_targets(finding->outcome, outcome) != 0;
        if (is_new) {
            finding = arena_new(&findings->arena, struct finding);
            *finding = (struct finding){
                .kind = outcome->kind, .target = outcome_target(outcome), .outcome = outcome};
            const struct inventory_gap *gap =
                table_get(&findings->facts->inventory_gaps, finding->target);
            finding->is_in_inventory = gap && gap->fault;
            array_push_in(&findings->arena, &findings->list, finding);
        }
        outcome->is_duplicate = !is_new && compare_outcomes(each - 1, each) == 0;
        if (outcome->is_duplicate)
            outcome->original = outcome_original(each[-1]);
        else
            outcome->finding = finding;
    }
}

static void make_room_for_occurrences(struct findings *findings, const struct outcomes *outcomes)
{
    size_t total = 0;
    OUTCOMES_EACH (holder, chunk, at, outcomes) {
        if (at->outcome->state == LINK_BROKEN) {
            outcome_original(at->outcome)->finding->occurrences.count++;
            total++;
        }
    }
    struct occurrence *room = arena_alloc(&findings->arena, total * sizeof(*room));
    /* Each page of a site with a broken sidebar writes to thousands of places in it. */
    platform_prefer_huge_pages(room, total * sizeof(*room));
    ARRAY_EACH (each, &findings->list) {
        (*each)->occurrences.items = room;
        room += (*each)->occurrences.count;
        (*each)->occurrences.count = 0;
    }
}

struct findings findings_gather(struct outcomes *outcomes, const struct facts *facts)
{
    struct findings findings = {.outcomes = outcomes, .facts = facts};
    group_outcomes(&findings, outcomes);
    array_free(&outcomes->all);
    array_sort(&outcomes->files, compare_files);
    make_room_for_occurrences(&findings, outcomes);
    /* The files are in order, so each finding's occurrences come out sorted. */
    OUTCOMES_EACH (holder, chunk, at, outcomes) {
        if (at->outcome->state != LINK_BROKEN)
            continue;
        struct outcome *link = outcome_original(at->outcome);
        struct finding *finding = link->finding;
        finding->is_markup_error |= at->after_markup_error && finding->kind == KIND_MISSING_ANCHOR;
        finding->is_on_current_page |= !holder->file.is_leftover;
        bool in_content = outcome_at_is_content(holder, at);
        finding->occurrences.items[finding->occurrences.count++] =
            (struct occurrence){.link = link,
                                .file = &holder->file,
                                .line = chunk->line + at->line,
                                .in_theme = !in_content,
                                .in_content = in_content,
                                .is_reference = at->is_reference,
                                .after_markup_error = at->after_markup_error};
    }

    return findings;
}

size_t findings_count_gone(const struct findings *before, const struct findings *after)
{
    size_t gone = 0, next = 0;
    ARRAY_EACH (finding, &before->list) {
        int order = 1;
        while (next < after->list.count &&
               (order = compare_targets(after->list.items[next]->outcome, (*finding)->outcome)) < 0)
            next++;
        gone += order != 0;
    }
    return gone;
}

void findings_free(struct findings *findings)
{
    arena_free(&findings->arena);
}
