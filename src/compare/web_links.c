#include "compare/web_links.h"

#include "check/insecure.h"
#include "check/judge.h"

struct table web_links_list(struct outcomes *outcomes, struct checker *checker)
{
    struct table links = {0};
    struct arena scratch = {0};
    ARRAY_EACH (each, &outcomes->all) {
        struct outcome *link = *each;
        bool is_insecure = link->state == LINK_BROKEN && link->kind == KIND_INSECURE_ASSET;
        if (!link->ref ||
            (link->state != LINK_PENDING && !is_insecure &&
             !table_find(&outcomes->stats.skipped[SKIP_OFFLINE], address_text(link->start))))
            continue;
        struct target start;
        struct verdict verdict;
        arena_reset(&scratch);
        outcome_resolve(link, &checker->site, &scratch, &start);
        judge_in_files(checker, &scratch, &start, link->ref->role, &verdict);
        if (verdict.state != LINK_PENDING && !is_insecure &&
            (verdict.state != LINK_SKIPPED || verdict.skip != SKIP_OFFLINE))
            continue;
        struct table_entry *entry =
            table_enter(&links, target_full_name(&scratch, verdict.hops ? &verdict.end : &start),
                        &outcomes->arena);
        if (!entry->value)
            entry->value = arena_new(&outcomes->arena, struct web_link);
        link->web_link = entry->value;
        link->web_link->address = entry->key;
    }
    arena_free(&scratch);
    return links;
}

void web_links_skip(struct outcomes *outcomes, const struct checker *checker)
{
    struct arena scratch = {0};
    ARRAY_EACH (each, &outcomes->all) {
        struct outcome *link = *each;
        if (link->state != LINK_PENDING || !link->web_link || link->web_link->is_added)
            continue;
        struct target start;
        struct verdict verdict = {.state = LINK_SKIPPED, .skip = SKIP_UNCHANGED};
        arena_reset(&scratch);
        outcome_resolve(link, &checker->site, &scratch, &start);
        insecure_judge(checker, &start, link->ref->role, &verdict);
        outcome_set_verdict(link, &outcomes->arena, &verdict);
        stats_count(&outcomes->stats, address_text(link->start), link->target_type, &verdict);
    }
    arena_free(&scratch);
}
