#include "check/outcomes.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "check/judge.h"
#include "check/local.h"

/* The page that `href` leads to, if that is a plain relative path to a page that was read and is no
 * stub, with a fragment, if any, that stands there exactly once. */
static const struct node *find_good(struct tree *tree, struct node *page, struct str href)
{
    struct str id = href, path = str_take_until(&id, '#');
    struct node *file = path.size ? tree_follow_plain(tree, page->parent, path) : page;
    if (!file || !file->walked || !file->page || file->page->refresh || href.size > URL_SIZE_LIMIT)
        return NULL;
    if (file->is_snippet || file->is_leftover || tree_is_lfs_pointer(tree, file))
        return NULL;
    bool is_good =
        !id.size || (str_find_any(id, "~\t\r\n") == id.size && (unsigned char)str_last(id) > ' ' &&
                     page_count_id(file->page, id) == 1);
    return is_good ? file : NULL;
}

/* Pages of one folder resolve a link alike, so what came of a link or of a whole chunk is
 * remembered for the folder, by its address in memory. If another link takes the slot, the first is
 * only judged again. */
enum {
    MEMO_SLOTS = 16384
};

struct memo {
    const void *subject; /* a ref or a chunk */
    const void *scope;   /* what it was resolved against; NULL if that makes no difference */
    union {
        struct {
            struct outcome *outcome; /* of a ref; NULL if it is good */
            bool leads_to_leftover;
        };
        struct chunk_outcomes found; /* of a chunk */
    };
};

struct worker {
    struct checker *checker;
    struct outcomes outcomes;
    struct table used_files;   /* style sheets and SVG files that are to be checked, by path */
    struct table unused_files; /* those that only skipped links lead to */
    struct arena arena, scratch, page_arena;
    struct memo *memos;
    bool has_shortcut; /* no map or rule of the host's can apply to a plain relative link */
    struct table tried_targets,
        tried_hrefs; /* what the patterns were tried on -> NULL if none matched */
    struct buffer name;
    ARRAY(struct outcome_at) found;
    ARRAY(struct chunk_outcomes) chunks;

    /* The file at hand. */
    struct node *file;
    struct url base;
    const void *scope;
    bool in_static;
    bool is_document; /* a current page that a source makes */
    bool is_excluded; /* its links are only recorded as skipped */
};

static struct memo *memo_slot(const struct worker *worker, const void *subject)
{
    return &worker->memos[((uint64_t)(uintptr_t)subject * UINT64_C(0x9E3779B97F4A7C15) >> 40) %
                          MEMO_SLOTS];
}

/* `tried` is for one use of patterns, or for two that see the same text. */
static bool matches_once(struct worker *worker, struct table *tried, struct str text,
                         enum pattern_use use, enum pattern_use other_use)
{
    size_t count = table_count(tried);
    struct table_entry *entry = table_enter(tried, text, &worker->arena);
    if (table_count(tried) > count &&
        (checker_matches(worker->checker, use, text) ||
         (other_use != use && checker_matches(worker->checker, other_use, text))))
        entry->value = tried;
    return entry->value != NULL;
}

/* Sees that the usual kind of link is good and that none of the user's patterns applies to it,
 * without resolving it. False means only "judge it". */
static bool is_plainly_good(struct worker *worker, struct str href)
{
    const pattern_array *patterns = worker->checker->rules->patterns;
    if (!worker->has_shortcut || worker->file->page->base || worker->is_excluded)
        return false;
    const struct node *file = find_good(checker_tree(worker->checker), worker->file, href);
    if (file && (patterns[PATTERNS_EXCLUDE].count || patterns[PATTERNS_IGNORE_ANCHOR].count)) {
        struct str id = str_skip(href, str_find(href, "#") + 1);
        worker->name.size = 0;
        buffer_add(&worker->name, file->path);
        buffer_add_text(&worker->name, id.size ? "#" : "");
        buffer_add(&worker->name, fragment_decode(&worker->arena, id));
        if (matches_once(worker, &worker->tried_targets, buffer_str(&worker->name),
                         PATTERNS_EXCLUDE, id.size ? PATTERNS_IGNORE_ANCHOR : PATTERNS_EXCLUDE))
            return false;
    }
    return file && !(patterns[PATTERNS_EXCLUDE_HREF].count &&
                     matches_once(worker, &worker->tried_hrefs, href, PATTERNS_EXCLUDE_HREF,
                                  PATTERNS_EXCLUDE_HREF));
}

/* Notes a style sheet or an SVG file whose own links count because a page uses it. */
static void note_used_file(struct worker *worker, const struct ref *ref,
                           const struct target *target, enum link_state state)
{
    const struct node *node = target->node;
    if (!node || node->type != NODE_FILE || node->is_page ||
        target->mount != &worker->checker->site.home)
        return;
    bool is_sheet = ref->role == ROLE_STYLE_SHEET || ref->role == ROLE_STYLE_IMPORT;
    if (str_ends_nocase(node->path, ".svg") ? ref->role != ROLE_EMBEDDED : !is_sheet)
        return;
    bool is_wanted = state != LINK_SKIPPED &&
                     (!is_sheet || checker_wants(worker->checker, KIND_MISSING_STYLE_ASSET));
    if (is_wanted || worker->outcomes.keeps_unchecked)
        table_enter(is_wanted ? &worker->used_files : &worker->unused_files, node->path, NULL)
            ->value = target->node;
}

/* "https://h/p" means the same in every page, but "https:p" may be relative. */
static bool names_its_host(struct str href)
{
    return str_contains(str_head(href, strlen("https://")), "://");
}

static struct outcome *keep(struct worker *worker, const struct ref *ref,
                            const struct target *target, const struct verdict *verdict)
{
    struct outcome *outcome =
        outcomes_keep(&worker->outcomes, &worker->scratch, ref, worker->file, target, verdict);
    outcome->is_in_page = true;
    return outcome;
}

static struct memo judge_ref(struct worker *worker, const struct ref *ref)
{
    struct arena *scratch = &worker->scratch;
    struct outcomes *outcomes = &worker->outcomes;
    struct str href = ref_text(ref);
    struct target target;
    struct verdict verdict;
    arena_reset(scratch);
    site_resolve(&worker->checker->site, scratch, &worker->base, href, &target);
    if (worker->is_excluded ||
        checker_matches(worker->checker, PATTERNS_EXCLUDE_HREF, str_trim(href)))
        verdict = (struct verdict){.state = LINK_SKIPPED, .skip = SKIP_EXCLUDED};
    else
        judge(worker->checker, scratch, &target, ref->role, outcomes->question | ASK_AS_PUBLISHED,
              &verdict);
    if (!worker->file->is_page && str_ends_nocase(worker->file->path, ".svg"))
        local_judge_in_graphic(worker->file, scratch, &verdict);
    if (target.node && target.node != worker->file && path_is_static(target.node->path))
        atomic_store(&target.node->is_linked, true);
    outcomes->stats.unfinished |= verdict_is_unfinished(&verdict);
    if (!worker->is_excluded && verdict.state != LINK_PENDING &&
        stats_concern(target.type, &verdict))
        stats_count(&outcomes->stats, target_full_name(scratch, &target), target.type, &verdict);
    note_used_file(worker, ref, &target, verdict.state);

    bool is_same_everywhere = target.url.absolute && names_its_host(href) && !worker->is_excluded;
    struct memo memo = {.subject = ref, .scope = is_same_everywhere ? NULL : worker->scope};
    if (verdict.state == LINK_BROKEN || verdict.state == LINK_PENDING ||
        (outcomes->keeps_unchecked && (verdict.state != LINK_GOOD || verdict.fragment_unchecked)))
        memo.outcome = keep(worker, ref, &target, &verdict);
    memo.leads_to_leftover = verdict.end.node && verdict.end.node->is_leftover;
    return memo;
}

/* Judges a link to a leftover as it will be after a clean build. Sphinx does not write an unchanged
 * page or listing anew, so its sidebar may still name a leftover. A clean build mends that by
 * itself, so only a document's own links count. */
static void check_stale_link(struct worker *worker, const struct ref_at *at)
{
    if (!worker->is_document || !page_is_content(worker->file->page, at) ||
        !checker_wants(worker->checker, KIND_STALE_LINK))
        return;
    struct arena *scratch = &worker->scratch;
    struct target target;
    struct verdict verdict;
    arena_reset(scratch);
    site_resolve(&worker->checker->site, scratch, &worker->base, ref_text(at->ref), &target);
    judge(worker->checker, scratch, &target, at->ref->role, worker->outcomes.question, &verdict);
    if (verdict_is(&verdict, KIND_STALE_LINK))
        array_push_in(&worker->arena, &worker->found,
                      (struct outcome_at){keep(worker, at->ref, &target, &verdict), at->line,
                                          at->in_main, false, false});
}

/* Whether a link may have no path of its own, and so mean the page that it stands in. */
static bool depends_on_page(struct str href)
{
    href = str_trim_start(href);
    return !href.size || (unsigned char)href.data[0] <= ' ' || href.data[0] == '#' ||
           href.data[0] == '?' || (str_starts_nocase(href, "http") && !names_its_host(href));
}

/* Whether a link can only have a finding of a kind that is off. */
static bool is_unwanted(const struct checker *checker, enum ref_role role)
{
    if (role == ROLE_PREVIEW_IMAGE)
        return !checker_wants(checker, KIND_BROKEN_METADATA);
    return role == ROLE_STYLE_ASSET && !checker_wants(checker, KIND_MISSING_STYLE_ASSET);
}

/* Gives a link's outcomes. Clears *is_shared if another page of the same
 * scope may come to another result. */
static struct memo check_link(struct worker *worker, const struct ref *ref, bool *is_shared)
{
    struct str href = ref_text(ref);
    bool is_template = worker->in_static && (str_contains(href, "{{") || str_contains(href, "{%"));
    if (is_template || (ref->role != ROLE_PLAIN && worker->file->is_page &&
                        is_unwanted(worker->checker, ref->role))) {
        worker->outcomes.stats.links -= !worker->is_excluded;
        *is_shared = false;
        return (struct memo){0};
    }
    struct memo *slot = memo_slot(worker, ref);
    if (slot->subject == ref && (slot->scope ? slot->scope == worker->scope : !worker->is_excluded))
        return *slot;
    bool is_good = ref->role == ROLE_PLAIN && is_plainly_good(worker, href);
    if (is_good ? str_is(href, "#") : interrupt_requested())
        return (struct memo){0};
    struct memo memo =
        is_good ? (struct memo){.subject = ref, .scope = worker->scope} : judge_ref(worker, ref);
    if (depends_on_page(href))
        *is_shared = false;
    else
        *slot = memo;
    return memo;
}

/* Docutils puts its span right inside the link, but a theme may give each tag a line of its own. */
static bool holds_markup_error(const struct ref_at *link, const struct ref_at *next)
{
    return next->ref->type == REF_MARKUP_ERROR &&
           next->line <= link->line + str_starts(ref_text(link->ref), "#id");
}

static struct chunk_outcomes check_chunk(struct worker *worker, const struct chunk_refs *chunk)
{
    struct memo *slot = memo_slot(worker, chunk);
    if (slot->subject == chunk && slot->scope == worker->scope)
        return slot->found;
    bool is_shared = true;
    worker->found.count = 0;
    for (const struct ref_at *at = chunk->refs_at, *end = at + chunk->ref_count; at < end; at++) {
        if (at->ref->type != REF_LINK)
            continue;
        struct memo memo = check_link(worker, at->ref, &is_shared);
        if (memo.outcome)
            array_push_in(&worker->arena, &worker->found,
                          (struct outcome_at){memo.outcome, at->line, at->in_main,
                                              at + 1 < end && holds_markup_error(at, at + 1),
                                              at->is_reference});
        is_shared &= !memo.leads_to_leftover;
        if (memo.leads_to_leftover)
            check_stale_link(worker, at);
    }
    struct chunk_outcomes found = {.count = (uint32_t)worker->found.count};
    if (found.count)
        found.items = arena_duplicate(&worker->outcomes.arena, worker->found.items,
                                      found.count * sizeof(*found.items));
    if (is_shared)
        *slot = (struct memo){.subject = chunk, .scope = worker->scope, .found = found};
    return found;
}

static void report_unreadable(struct worker *worker, struct node *node)
{
    struct outcomes *outcomes = &worker->outcomes;
    array_push(&outcomes->unread, node->path);
    if (node->error == NODE_INTERRUPTED)
        return;
    struct str path = node->path.size ? node->path : STR(".");
    bool is_folder = str_take_suffix(&path, "/");
    struct outcome *outcome = arena_new(&outcomes->arena, struct outcome);
    outcome->start = address_new(&outcomes->arena, path, STR(""));
    outcome_set_verdict(
        outcome, &outcomes->arena,
        &(struct verdict){.state = worker->is_excluded ? LINK_SKIPPED : LINK_BROKEN,
                          .fault = is_folder ? &fault_unreadable_folder : &fault_unreadable_page,
                          .detail = str_from(node_error(node))});
    array_push(&outcomes->all, outcome);
    struct link_file file = link_file_of(worker->checker, node);
    file.path = outcome->start.page;
    outcomes_add_place(outcomes, outcome, file, 0);
}

static void check_file(struct worker *worker, struct node *file, bool is_unused)
{
    const struct mount *home = &worker->checker->site.home;
    struct outcomes *outcomes = &worker->outcomes;
    worker->is_excluded = is_unused ||
                          (file->is_leftover && checker_skips_leftovers(worker->checker)) ||
                          checker_excludes_page(worker->checker, file->path);
    outcomes->stats.excluded_pages += worker->is_excluded && file->is_page;
    if (worker->is_excluded && !outcomes->keeps_unchecked)
        return;
    const struct page *page = file->type == NODE_FOLDER ? NULL : tree_page(home->tree, file);
    if (!page) {
        report_unreadable(worker, file);
        return;
    }
    arena_reset(&worker->page_arena);
    struct url url = site_url_of(&worker->page_arena, home, file);
    worker->file = file;
    worker->base = site_base(&worker->page_arena, &url, page);
    /* An SVG file or a snippet shares no results: its links to itself have rules of their own. */
    bool stands_alone = page->base || worker->is_excluded || !file->is_page || file->is_snippet;
    worker->scope = stands_alone ? file : file->parent;
    worker->in_static = path_is_static(file->path);
    worker->is_document =
        file->is_page && !file->is_leftover &&
        !build_is_auxiliary_page(build_path(checker_build(worker->checker, file), file));
    worker->chunks.count = 0;
    for (const struct chunk_use *use = page->uses; use < page->uses + page->use_count; use++) {
        outcomes->stats.links += worker->is_excluded ? 0 : use->chunk_refs->link_count;
        struct chunk_outcomes found = check_chunk(worker, use->chunk_refs);
        found.line = use->line;
        if (found.count)
            array_push_in(&worker->arena, &worker->chunks, found);
    }
    if (worker->chunks.count)
        outcomes_add_file(outcomes, link_file_of(worker->checker, file),
                          page->traits & PAGE_HAS_MAIN, worker->chunks.items, worker->chunks.count);
}

struct batch {
    struct worker *workers;
    const node_array *files;
};

/* Each worker takes the files that one parser read, because only those share refs and chunks. */
static void check_share(void *context, size_t share)
{
    const struct batch *batch = context;
    struct worker *worker = &batch->workers[share];

    ARRAY_EACH (file, batch->files)
        if ((*file)->reader == share && !interrupt_requested())
            check_file(worker, *file, false);
}

/* The style sheets and SVG files that pages use. It goes in rounds, as one style sheet imports
 * another. */
static void check_used_files(struct worker *workers, size_t count)
{
    enum {
        FILES_PER_THREAD = 16
    };
    struct worker *worker = workers;
    struct table used = {.arena = &worker->arena};
    for (size_t done = 0;;) {
        for (size_t i = 0; i < count; i++)
            table_merge(&used, &workers[i].used_files);
        if (done == table_count(&used))
            break;
        node_array files = {0};
        for (; done < table_count(&used); done++) {
            struct node *file = used.entries.items[done].value;
            /* An excluded file is read only if its links must be recorded as skipped. */
            if (checker_excludes_page(worker->checker, file->path))
                check_file(worker, file, false);
            else
                array_push_in(&worker->arena, &files, file);
        }
        tree_read_files(checker_tree(worker->checker), &files, &(struct progress){0});
        parallel_run(count, parallel_thread_count(files.count, FILES_PER_THREAD, count),
                     check_share, &(struct batch){workers, &files});
    }
    for (size_t i = 1; i < count; i++)
        table_merge(&worker->unused_files, &workers[i].unused_files);
    for (size_t i = 0; i < table_count(&worker->unused_files); i++) {
        struct table_entry entry = worker->unused_files.entries.items[i];
        if (!table_find(&used, entry.key))
            check_file(worker, entry.value, true);
    }
}

/* A snippet's "#id" means the page that a script puts it into, unless it is linked as a page. */
static void excuse_snippets(struct outcomes *outcomes)
{
    ARRAY_EACH (each, &outcomes->all) {
        struct outcome *outcome = *each;
        if (outcome->state != LINK_BROKEN || outcome->kind != KIND_MISSING_ANCHOR ||
            !outcome->base->is_snippet || atomic_load(&outcome->base->is_linked) ||
            !str_starts(outcome->href, "#"))
            continue;
        struct verdict verdict = {.state = LINK_GOOD, .fragment_unchecked = true};
        outcome_set_verdict(outcome, &outcomes->arena, &verdict);
        stats_count(&outcomes->stats, address_text(outcome->start), TARGET_FILE, &verdict);
    }
}

void check_pages(struct checker *checker, struct outcomes *outcomes)
{
    const struct tree *tree = checker_tree(checker);

    size_t count = tree->parsers.count;
    struct worker *workers = memory_zeroed(count, sizeof(*workers)), *first = workers;
    bool may_be_plain = !(tree->host_rules && tree->host_rules->may_hide_files) &&
                        !(url_is_web(&checker->site.home.prefix) && checker->site.maps.count);
    for (struct worker *worker = workers; worker < workers + count; worker++) {
        struct table table = {.arena = &worker->arena};
        *worker = (struct worker){.checker = checker,
                                  .outcomes = {.keeps_unchecked = outcomes->keeps_unchecked,
                                               .question = outcomes->question},
                                  .memos = memory_zeroed(MEMO_SLOTS, sizeof(struct memo)),
                                  .used_files = table,
                                  .unused_files = table,
                                  .has_shortcut = may_be_plain,
                                  .tried_targets = table,
                                  .tried_hrefs = table};
    }
    parallel_run(count, count, check_share, &(struct batch){workers, &tree->pages});

    ARRAY_EACH (folder, &tree->folders)
        if ((*folder)->error)
            check_file(first, *folder, false);
    check_used_files(workers, count);

    for (struct worker *worker = workers; worker < workers + count; worker++) {
        excuse_snippets(&worker->outcomes);
        outcomes_merge(outcomes, &worker->outcomes);
        arena_free(&worker->arena);
        arena_free(&worker->scratch);
        arena_free(&worker->page_arena);
        buffer_free(&worker->name);
        free(worker->memos);
    }
    free(workers);
    outcomes->stats.pages = tree->pages.count;
    outcomes_note_sought(outcomes, checker);
    outcomes->was_sought[KIND_INSECURE_ASSET] = insecure_is_sought(checker);
}
