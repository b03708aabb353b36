#include "check/outcomes.h"

#include "check/judge.h"

struct link_file link_file_of(struct checker *checker, struct node *file)
{
    struct tree *tree = checker_tree(checker);
    /* What lies behind a symlink to a folder counts for the build that has the symlink. */
    struct node *folder = file->parent ? file->parent : file;
    while (!folder->walked && folder->parent)
        folder = folder->parent;
    return (struct link_file){.folder = tree->folder,
                              .path = file->path,
                              .node = file->page ? file : NULL,
                              .version = &build_of(&checker->builds, tree, folder)->version,
                              .is_leftover = file->is_leftover};
}

void outcomes_add_file(struct outcomes *outcomes, struct link_file file, bool has_main,
                       const struct chunk_outcomes *chunks, size_t count)
{
    chunks = arena_duplicate(&outcomes->arena, chunks, count * sizeof(*chunks));
    array_push(&outcomes->files, (struct file_outcomes){file, has_main, chunks, count});
}

void outcomes_add_place(struct outcomes *outcomes, struct outcome *outcome, struct link_file file,
                        uint32_t line)
{
    struct outcome_at *at = arena_keep(&outcomes->arena, (struct outcome_at){.outcome = outcome});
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

struct outcome *outcomes_check_link(struct outcomes *outcomes, struct checker *checker,
                                    struct str href, bool is_excluded, bool is_from_file)
{
    SCOPED(arena) scratch = {0};
    const struct node *root = checker_tree(checker)->root;
    struct target start;
    struct verdict verdict = {.state = LINK_SKIPPED, .skip = SKIP_EXCLUDED};
    site_resolve_from(&checker->site, &scratch, &checker->site.home, root, href, &start);
    if (!is_excluded)
        judge(checker, &scratch, &start, ROLE_PLAIN,
              is_from_file ? outcomes->question : ASK_THE_FILES, &verdict);
    if (is_from_file && verdict.state != LINK_PENDING)
        stats_count(&outcomes->stats, target_full_name(&scratch, &start), start.type, &verdict);
    if (verdict.state == LINK_GOOD && !verdict.fragment_unchecked)
        return NULL;
    const struct ref *ref = ref_new(&outcomes->arena, REF_LINK, ROLE_PLAIN, href);
    struct outcome *outcome = outcomes_keep(outcomes, &scratch, ref, root, &start, &verdict);
    outcome->is_from_file = is_from_file;
    return outcome;
}

struct outcome *outcomes_keep(struct outcomes *outcomes, struct arena *scratch,
                              const struct ref *ref, const struct node *base,
                              const struct target *start, const struct verdict *verdict)
{
    struct arena *arena = &outcomes->arena;
    struct outcome *outcome = arena_keep(
        arena, (struct outcome){.start = address_new(arena, start->name,
                                                     fragment_decode(scratch, start->fragment)),
                                .ref = ref,
                                .base = base,
                                .target_type = (uint8_t)start->type});
    outcome->href =
        start->type == TARGET_TOO_LONG ? outcome->start.page : password_hide(arena, ref_text(ref));
    outcome_set_verdict(outcome, &outcomes->arena, verdict);
    if (verdict->state == LINK_PENDING || verdict_is(verdict, KIND_INSECURE_ASSET) ||
        (verdict->state == LINK_SKIPPED && verdict->skip == SKIP_OFFLINE))
        outcome->web_address =
            verdict->hops ? arena_copy(arena, target_full_name(scratch, &verdict->end)).data
                          : address_text(outcome->start).data;
    array_push(&outcomes->all, outcome);
    return outcome;
}

void outcomes_note_sought(struct outcomes *outcomes, const struct checker *checker)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds[kind].way == FOUND_IN_LINKS ||
            (kinds[kind].way == FOUND_ON_THE_WEB && checker->web))
            outcomes->was_sought[kind] = checker_wants(checker, kind);
}

struct settling {
    struct checker *checker;
    struct outcomes *outcomes;
    struct arena scratch;
    outcome_array pending;
    struct {
        bool is_from_cache, is_overdue;
    } * answers; /* for each of those */
};

static void judge_pending(void *context, size_t index)
{
    struct settling *settling = context;
    struct outcome *outcome = settling->pending.items[index];
    struct target start;
    struct verdict verdict;
    arena_reset(&settling->scratch);
    outcome_resolve(outcome, &settling->checker->site, &settling->scratch, &start);
    judge(settling->checker, &settling->scratch, &start, outcome->ref->role,
          settling->outcomes->question | ASK_THE_WEB, &verdict);
    outcome_set_verdict(outcome, &settling->outcomes->arena, &verdict);
    settling->answers[index].is_from_cache = verdict.is_from_cache;
    settling->answers[index].is_overdue = verdict.is_overdue;
}

/* If all new links fail, one that --since skipped can be fetched to see whether the network works.
 */
static void offer_witnesses(struct settling *settling)
{
    struct checker *checker = settling->checker;
    ARRAY_EACH (each, &settling->outcomes->all) {
        if ((*each)->skip != SKIP_UNCHANGED || !(*each)->web_address)
            continue;
        struct target target;
        arena_reset(&settling->scratch);
        site_resolve(&checker->site, &settling->scratch, NULL, str_from((*each)->web_address),
                     &target);
        if (target.type != TARGET_WEB || target.url.userinfo.size)
            continue;
        struct url url = site_request_url(&settling->scratch, &target);
        web_add_witness(checker->web, &url);
    }
}

void outcomes_settle(struct outcomes *outcomes, struct checker *checker, struct progress *progress)
{
    SCOPED(arena) arena = {0};
    struct settling settling = {.checker = checker, .outcomes = outcomes};
    ARRAY_EACH (each, &outcomes->all)
        if ((*each)->state == LINK_PENDING)
            array_push_in(&arena, &settling.pending, *each);
    settling.answers = arena_zeroed(&arena, settling.pending.count, sizeof(*settling.answers));
    if (settling.pending.count)
        offer_witnesses(&settling);
    web_settle(checker->web, settling.pending.count, judge_pending, &settling, progress);
    struct table cached = {.arena = &arena}, overdue = {.arena = &arena};
    for (size_t i = 0; i < settling.pending.count; i++) {
        const struct outcome *outcome = settling.pending.items[i];
        struct verdict verdict = {outcome->state, outcome->skip, outcome->fragment_unchecked,
                                  .fault = outcome->fault};
        outcomes->stats.unfinished |= verdict_is_unfinished(&verdict);
        if (outcome->is_in_page || outcome->is_from_file)
            stats_count(&outcomes->stats, address_text(outcome->start), outcome->target_type,
                        &verdict);
        struct str address = str_from(outcome->web_address), page = str_take_until(&address, '#');
        if (settling.answers[i].is_from_cache)
            table_add(&cached, page, NULL);
        if (settling.answers[i].is_overdue)
            table_add(&overdue, page, NULL);
    }
    outcomes->stats.cached = table_count(&cached);
    outcomes->stats.overdue = table_count(&overdue);
    arena_free(&settling.scratch);
}

void stats_count(struct stats *stats, struct str name, enum target_type type,
                 const struct verdict *verdict)
{
    if (type == TARGET_WEB)
        table_add(&stats->external, name, &stats->arena);
    if (verdict->state == LINK_SKIPPED)
        table_add(&stats->skipped[verdict->skip], name, &stats->arena);
    else if (verdict->fragment_unchecked)
        table_add(&stats->unchecked_fragments, name, &stats->arena);
}

size_t stats_skipped(const struct stats *stats)
{
    size_t count = 0;
    for (size_t i = 0; i < SKIP_COUNT; i++)
        count += table_count(&stats->skipped[i]);
    return count;
}

void outcomes_free(struct outcomes *outcomes)
{
    array_free(&outcomes->all);
    array_free(&outcomes->files);
    array_free(&outcomes->unread);

    table_free(&outcomes->audited);
    table_free(&outcomes->stats.external);
    table_free(&outcomes->stats.unchecked_fragments);
    for (size_t i = 0; i < SKIP_COUNT; i++)
        table_free(&outcomes->stats.skipped[i]);
    arena_free(&outcomes->stats.arena);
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
    struct stats *stats = &outcomes->stats;
    stats->links += other->stats.links;
    stats->excluded_pages += other->stats.excluded_pages;
    stats->unfinished |= other->stats.unfinished;
    table_merge(&stats->external, &other->stats.external);
    table_merge(&stats->unchecked_fragments, &other->stats.unchecked_fragments);
    for (size_t i = 0; i < SKIP_COUNT; i++)
        table_merge(&stats->skipped[i], &other->stats.skipped[i]);
    arena_adopt(&stats->arena, &other->stats.arena);
    arena_adopt(&outcomes->arena, &other->arena);
    outcomes_free(other);
}

struct address address_new(struct arena *arena, struct str page, struct str id)
{
    char *text = arena_alloc(arena, page.size + id.size + 2);
    if (page.size)
        memcpy(text, page.data, page.size);
    text[page.size] = id.size ? '#' : '\0';
    if (id.size)
        memcpy(text + page.size + 1, id.data, id.size);
    text[page.size + id.size + 1] = '\0';
    return (struct address){{text, page.size}, {text + page.size + 1, id.size}};
}

void outcome_set_verdict(struct outcome *outcome, struct arena *arena,
                         const struct verdict *verdict)
{
    outcome->state = (uint8_t)verdict->state;
    outcome->skip = (uint8_t)verdict->skip;
    outcome->fragment_unchecked = verdict->fragment_unchecked;
    outcome->fault = NULL;
    outcome->verdict = NULL;
    if (verdict->state != LINK_BROKEN)
        return;
    outcome->fault = verdict->fault;
    outcome->kind = (uint8_t)verdict->fault->kind;
    enum ref_role role = outcome->ref ? outcome->ref->role : ROLE_PLAIN;
    if ((role == ROLE_STYLE_ASSET || role == ROLE_STYLE_IMPORT) &&
        kinds[outcome->kind].severity == SEVERITY_ERROR)
        outcome->kind = KIND_MISSING_STYLE_ASSET;
    if (!verdict->hops && !verdict->detail.size && !verdict->blamed.size &&
        verdict->end.type != TARGET_WEB)
        return;
    struct verdict *kept = arena_duplicate(arena, verdict, sizeof(*verdict));
    target_keep(arena, &kept->end);
    kept->detail = arena_copy(arena, kept->detail);
    kept->blamed = arena_copy(arena, kept->blamed);
    outcome->verdict = kept;
}

struct url outcome_resolve(const struct outcome *outcome, const struct site *site,
                           struct arena *arena, struct target *start)
{
    return site_resolve_from(site, arena, &site->home, outcome->base, ref_text(outcome->ref),
                             start);
}

struct verdict outcome_verdict(const struct outcome *outcome, const struct target *start)
{
    if (outcome->verdict)
        return *outcome->verdict;
    struct verdict verdict = {.state = LINK_BROKEN,
                              .fault = outcome->fault,
                              .fragment_unchecked = outcome->fragment_unchecked,
                              .end = *start,
                              .page = start->node ? start->node->page : NULL};
    if (outcome->fragment_unchecked)
        verdict.end.fragment = STR("");
    return verdict;
}
