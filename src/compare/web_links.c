#include "compare/web_links.h"

#include "check/insecure.h"
#include "check/judge.h"

/* A dead URL in such a place is only a warning, so it is no excuse for a link in a page. */
static bool is_minor(const struct ref *ref)
{
    return ref->role == ROLE_STYLE_ASSET || ref->role == ROLE_STYLE_IMPORT ||
           (ref->role >= ROLE_PREVIEW_IMAGE && ref->role < ROLE_SECTION);
}

/* Follows a link through the files. Gives the address at which it leaves them. */
static struct str follow(struct checker *checker, struct arena *scratch, const struct outcome *link,
                         struct target *start, struct verdict *verdict)
{
    arena_reset(scratch);
    outcome_resolve(link, &checker->site, scratch, start);
    judge_in_files(checker, scratch, start, link->ref->role, verdict);
    return target_full_name(scratch, verdict->hops ? &verdict->end : start);
}

struct table web_links_list(const struct outcomes *outcomes, struct checker *checker,
                            struct arena *arena)
{
    struct table links = {0};
    struct arena scratch = {0};
    ARRAY_EACH (each, &outcomes->all) {
        const struct outcome *link = *each;
        bool is_insecure = link->state == LINK_BROKEN && link->kind == KIND_INSECURE_ASSET;
        if (!link->ref || checker_excludes_page(checker, link->base->path) ||
            (!is_insecure &&
             !table_find(&outcomes->stats.skipped[SKIP_OFFLINE], address_text(link->start))))
            continue;
        struct target start;
        struct verdict verdict;
        struct str address = follow(checker, &scratch, link, &start, &verdict);
        if (!is_insecure && (verdict.state != LINK_SKIPPED || verdict.skip != SKIP_OFFLINE))
            continue;
        struct table_entry *entry = table_enter(&links, address, arena);
        if (!is_minor(link->ref))
            entry->value = arena;
    }
    arena_free(&scratch);
    return links;
}

void web_links_skip(const struct table *old, struct outcomes *outcomes, struct checker *checker)
{
    struct arena scratch = {0};
    ARRAY_EACH (each, &outcomes->all) {
        struct outcome *link = *each;
        if (link->state != LINK_PENDING)
            continue;
        struct target start;
        struct verdict verdict;
        const struct table_entry *entry =
            table_find(old, follow(checker, &scratch, link, &start, &verdict));
        if (verdict.state != LINK_PENDING || !entry || (!entry->value && !is_minor(link->ref)))
            continue;
        verdict = (struct verdict){.state = LINK_SKIPPED, .skip = SKIP_UNCHANGED};
        insecure_judge(checker, &start, link->ref->role, &verdict);
        outcome_set_verdict(link, &outcomes->arena, &verdict);
        stats_count(&outcomes->stats, address_text(link->start), link->target_type, &verdict);
    }
    arena_free(&scratch);
}
