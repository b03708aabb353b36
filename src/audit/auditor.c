#include "audit/auditor.h"

#include "check/judge.h"

struct verdict auditor_judge(struct auditor *auditor, const struct stated_link *link,
                             struct target *target)
{
    struct checker *checker = auditor->checker;
    struct verdict verdict = {.state = LINK_SKIPPED, .skip = SKIP_EXCLUDED};
    arena_reset(&auditor->scratch);
    site_resolve_from(&checker->site, &auditor->scratch, &checker->site.home, link->base,
                      link->href, target);
    if (!checker_excludes_page(checker, link->file->path) &&
        !checker_matches(checker, PATTERNS_EXCLUDE_HREF, link->href))
        judge(checker, &auditor->scratch, target, link->role, auditor->outcomes->question,
              &verdict);
    return verdict;
}

void auditor_record(struct auditor *auditor, const struct stated_link *link,
                    const struct target *target, const struct verdict *verdict)
{
    struct outcomes *outcomes = auditor->outcomes;
    outcomes->stats.links++;
    if (stats_concern(target->type, verdict))
        stats_count(&outcomes->stats, target_full_name(&auditor->scratch, target), target->type,
                    verdict);
    if (verdict->state == LINK_GOOD && !verdict->fragment_unchecked)
        return;
    const struct ref *ref = ref_new(&outcomes->arena, REF_LINK, link->role, link->href);
    struct outcome *outcome =
        outcomes_keep(outcomes, &auditor->scratch, ref, link->base, target, verdict);
    outcome->is_in_page = link->file->page != NULL;
    /* Where such an address stands in a page, the theme has put it there. */
    struct outcome_at *at = arena_new(&outcomes->arena, struct outcome_at);
    at->outcome = outcome;
    outcomes_add_file(outcomes, link_file_of(auditor->checker, link->file), link->file->is_page,
                      &(struct chunk_outcomes){at, 1, link->line}, 1);
}

struct outcome *auditor_blame(struct auditor *auditor, struct node *file, struct other_fault found)
{
    found.file = link_file_of(auditor->checker, file);
    return outcomes_add_fault(auditor->outcomes, auditor->checker, &found);
}

void auditor_blame_file(struct auditor *auditor, const struct fault *fault, struct node *file,
                        uint32_t line, struct str detail)
{
    auditor_blame(auditor, file,
                  (struct other_fault){
                      .fault = fault, .target.page = file->path, .detail = detail, .line = line});
}
