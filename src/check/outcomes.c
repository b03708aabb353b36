#include "check/outcomes.h"

#include "base/password.h"
#include "check/judge.h"

struct outcomes outcomes_new(bool keeps_unchecked)
{
    return (struct outcomes){.keeps_unchecked = keeps_unchecked};
}

void outcomes_free(struct outcomes *outcomes)
{
    array_free(&outcomes->all);
    array_free(&outcomes->files);
    array_free(&outcomes->unread);
    array_free(&outcomes->versions);
    array_free(&outcomes->leftovers);
    table_free(&outcomes->audited);
    stats_free(&outcomes->stats);
    arena_free(&outcomes->arena);
}

void outcomes_merge(struct outcomes *outcomes, struct outcomes *other)
{
    ARRAY_EACH (each, &other->all)
        array_push(&outcomes->all, *each);
    ARRAY_EACH (each, &other->files)
        array_push(&outcomes->files, *each);
    ARRAY_EACH (each, &other->unread)
        array_push(&outcomes->unread, *each);
    stats_merge(&outcomes->stats, &other->stats);
    arena_adopt(&outcomes->arena, &other->arena);
    outcomes_free(other);
}

void outcomes_add_file(struct outcomes *outcomes, struct link_file file, bool has_main,
                       const struct chunk_outcomes *chunks, size_t count)
{
    array_push(&outcomes->files,
               (struct file_outcomes){
                   file, has_main,
                   arena_duplicate(&outcomes->arena, chunks, count * sizeof(*chunks)), count});
}

void outcomes_add_place(struct outcomes *outcomes, struct outcome *outcome, struct link_file file,
                        uint32_t line)
{
    struct outcome_at *at = arena_new(&outcomes->arena, struct outcome_at);
    at->outcome = outcome;
    outcomes_add_file(outcomes, file, false, &(struct chunk_outcomes){at, 1, line}, 1);
}

struct outcome *outcomes_add_fault(struct outcomes *outcomes, const struct checker *checker,
                                   const struct other_fault *found)
{
    struct arena *arena = &outcomes->arena;
    struct outcome *outcome = arena_new(arena, struct outcome);
    outcome->start = address_new(arena, found->target.page, found->target.id);
    outcome->href = arena_copy(arena, password_hide(arena, found->href));
    struct verdict verdict = {.detail = found->detail};
    if (!found->fault || checker_excludes_page(checker, found->file.path) ||
        checker_matches(checker, PATTERNS_EXCLUDE, address_text(outcome->start)))
        verdict_skip(&verdict, SKIP_EXCLUDED);
    else
        verdict_break(&verdict, found->fault);
    outcome_set_verdict(outcome, arena, &verdict);
    array_push(&outcomes->all, outcome);
    outcomes_add_place(outcomes, outcome, found->file, found->line);
    return outcome;
}

struct outcome *outcomes_add_link(struct outcomes *outcomes, const struct site *site,
                                  const struct node *base, struct str href)
{
    struct arena scratch = {0};
    const struct ref *ref = ref_new(&outcomes->arena, REF_LINK, ROLE_PLAIN, href);
    struct target start;
    site_resolve_from(site, &scratch, &site->home, base, ref_text(ref), &start);
    struct outcome *outcome = outcome_new(&outcomes->arena, &scratch, ref, base, &start);
    array_push(&outcomes->all, outcome);
    arena_free(&scratch);
    return outcome;
}

/* A pending outcome, and what the statistics need of its latest verdict. */
struct pending {
    struct outcome *outcome;
    enum skip skip;
    bool is_unfinished;
};

struct settling {
    struct checker *checker;
    struct arena *arena;
    struct arena scratch;
    ARRAY(struct pending) pending;
};

static void judge_pending(void *context, size_t index)
{
    struct settling *settling = context;
    struct pending *pending = &settling->pending.items[index];
    struct outcome *outcome = pending->outcome;
    struct target start;
    struct verdict verdict;
    arena_reset(&settling->scratch);
    outcome_resolve(outcome, &settling->checker->site, &settling->scratch, &start);
    judge_link(settling->checker, &settling->scratch, &start, outcome->ref->role, &verdict);
    outcome_set_verdict(outcome, settling->arena, &verdict);
    pending->skip = verdict.skip;
    pending->is_unfinished = verdict_is_unfinished(&verdict);
}

void outcomes_settle(struct outcomes *outcomes, struct checker *checker, struct progress *progress)
{
    struct settling settling = {.checker = checker, .arena = &outcomes->arena};
    ARRAY_EACH (each, &outcomes->all)
        if ((*each)->state == LINK_PENDING)
            array_push(&settling.pending, (struct pending){.outcome = *each});
    web_settle(checker->web, settling.pending.count, judge_pending, &settling, progress);
    ARRAY_EACH (pending, &settling.pending) {
        const struct outcome *outcome = pending->outcome;
        outcomes->stats.unfinished |= pending->is_unfinished;
        if (outcome->is_in_page || outcome->is_from_file)
            stats_count(&outcomes->stats, address_text(outcome->start), outcome->target_type,
                        &(struct verdict){.state = outcome->state,
                                          .skip = pending->skip,
                                          .fragment_unchecked = outcome->fragment_unchecked});
    }
    array_free(&settling.pending);
    arena_free(&settling.scratch);
}
