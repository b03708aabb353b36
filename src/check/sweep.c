#include "check/sweep.h"

#include "base/parallel.h"
#include "check/judge.h"
#include "site/shortcut.h"

/* Pages of one folder resolve a link alike, so a verdict is remembered for the folder, by the
 * fact's address. So is a block with nothing to report. A slot that is taken over only costs a
 * repeat. */
enum {
    MEMO_SLOTS = 16384
};

struct memo {
    const void *subject; /* a fact or a block */
    const void *scope;   /* what it was resolved against; NULL if that makes no difference */
    struct finding *finding;
    struct link *link;
};

struct sweeper {
    struct checker *checker;
    struct findings findings;
    struct tally tally;
    struct table used_files; /* style sheets and SVG files, by path */
    struct arena scratch, page_arena;
    struct memo *memos;
    bool takes_shortcuts; /* no rule or map can apply to a link that is plainly good */

    struct node *file;
    struct url base;
    const void *scope;
    bool in_static;
};

static struct memo *memo_slot(const struct sweeper *sweeper, const void *subject)
{
    return &sweeper->memos[((uint64_t)(uintptr_t)subject * UINT64_C(0x9E3779B97F4A7C15) >> 40) %
                           MEMO_SLOTS];
}

static void count_link(struct sweeper *sweeper, const struct target *target,
                       const struct verdict *verdict)
{
    struct tally *tally = &sweeper->tally;
    tally->unfinished |= verdict->unfinished;
    if (target->type != TARGET_WEB && verdict->state != VERDICT_SKIPPED &&
        !verdict->fragment_unchecked)
        return;
    struct str name = target_full_name(&sweeper->scratch, target);
    if (target->type == TARGET_WEB)
        table_add(&tally->external, name, &tally->arena);
    if (verdict->state == VERDICT_SKIPPED)
        table_add(&tally->skipped[verdict->skip], name, &tally->arena);
    else if (verdict->fragment_unchecked)
        table_add(&tally->unchecked_fragments, name, &tally->arena);
}

static void note_used_file(struct sweeper *sweeper, const struct fact *fact,
                           const struct target *target)
{
    const struct node *node = target->node;
    if (!node || node->type != NODE_FILE || node->is_page ||
        target->mount != &sweeper->checker->site.home)
        return;
    bool is_sheet = fact->role == ROLE_STYLE_SHEET || fact->role == ROLE_STYLE_IMPORT;
    if (str_ends_nocase(node->path, ".svg")
            ? fact->role == ROLE_EMBEDDED
            : is_sheet && checker_wants(sweeper->checker, KIND_MISSING_STYLE_ASSET))
        table_enter(&sweeper->used_files, node->path, NULL)->value = target->node;
}

/* "https://h/p" means the same in every page, but "https:p" may be relative. */
static bool names_its_host(struct str href)
{
    return str_contains(str_head(href, strlen("https://")), "://");
}

static struct memo judge_fact(struct sweeper *sweeper, const struct fact *fact)
{
    struct arena *scratch = &sweeper->scratch;
    struct memo memo = {fact, sweeper->scope, NULL, NULL};
    struct target target;
    struct verdict verdict;
    arena_reset(scratch);
    site_resolve(&sweeper->checker->site, scratch, &sweeper->base, fact_text(fact), &target);
    if (checker_matches(sweeper->checker, PATTERNS_EXCLUDE_HREF, str_trim(fact_text(fact))))
        verdict = (struct verdict){.state = VERDICT_SKIPPED, .skip = SKIP_EXCLUDED};
    else
        judge_link(sweeper->checker, scratch, &target, fact->role, &verdict);
    count_link(sweeper, &target, &verdict);
    if (verdict.state == VERDICT_GOOD)
        note_used_file(sweeper, fact, &target);
    if (verdict.state != VERDICT_BROKEN) {
        if (target.url.absolute && names_its_host(fact_text(fact)))
            memo.scope = NULL;
        return memo;
    }

    if ((fact->role == ROLE_STYLE_ASSET || fact->role == ROLE_STYLE_IMPORT) &&
        kinds[verdict.kind].severity == SEVERITY_ERROR)
        verdict.kind = KIND_MISSING_STYLE_ASSET;
    memo.finding = findings_add(&sweeper->findings, verdict.kind, verdict.name, verdict.message,
                                verdict.status);
    memo.link = findings_new_link(&sweeper->findings,
                                  target.type == TARGET_TOO_LONG ? target.name : fact_text(fact),
                                  fragment_decode(scratch, target.fragment));
    memo.link->fact = fact;
    memo.link->page = sweeper->file;
    return memo;
}

/* Whether a link may have no path of its own, and so mean the page that it stands in. */
static bool depends_on_page(struct str href)
{
    href = str_trim_start(href);
    return !href.size || (unsigned char)href.data[0] <= ' ' || href.data[0] == '#' ||
           href.data[0] == '?' || (str_starts_nocase(href, "http") && !names_its_host(href));
}

static bool is_template(const struct sweeper *sweeper, struct str href)
{
    return sweeper->in_static && (str_contains(href, "{{") || str_contains(href, "{%"));
}

/* True if the link is of no concern on any page of this scope. */
static bool sweep_link(struct sweeper *sweeper, const struct block_use *use,
                       const struct mark *mark)
{
    const struct fact *fact = mark->fact;
    struct str href = fact_text(fact);
    if (is_template(sweeper, href)) {
        sweeper->tally.links--;
        return false;
    }
    struct memo *slot = memo_slot(sweeper, fact), memo = *slot;
    bool is_shared = true;
    if (memo.subject != fact || (memo.scope && memo.scope != sweeper->scope)) {
        bool is_plainly_good =
            sweeper->takes_shortcuts && !sweeper->file->page->base && fact->role == ROLE_PLAIN &&
            shortcut_is_good(sweeper->checker->site.home.tree, sweeper->file, href);
        if (is_plainly_good && str_is(href, "#"))
            return true;
        memo = is_plainly_good ? (struct memo){.subject = fact, .scope = sweeper->scope}
                               : judge_fact(sweeper, fact);
        is_shared = !depends_on_page(href);
        if (is_shared)
            *slot = memo;
    }
    if (!memo.finding)
        return is_shared;
    const struct mark *next =
        mark + 1 < use->block->marks + use->block->mark_count ? mark + 1 : NULL;
    finding_add_occurrence(
        memo.finding, (struct occurrence){
                          .page = sweeper->file->path,
                          .node = sweeper->file,
                          .link = memo.link,
                          .line = use->line + mark->line,
                          .in_content = page_is_content(sweeper->file->page, mark),
                          .after_markup_error = next && next->fact->type == FACT_MARKUP_ERROR &&
                                                next->line == mark->line,
                      });
    return false;
}

static void sweep_block(struct sweeper *sweeper, const struct block_use *use)
{
    const struct block *block = use->block;
    struct memo *slot = memo_slot(sweeper, block);
    sweeper->tally.links += block->link_count;
    if (slot->subject == block && slot->scope == sweeper->scope)
        return;
    bool is_quiet = true;
    for (const struct mark *mark = block->marks; mark < block->marks + block->mark_count; mark++)
        if (mark->fact->type == FACT_LINK)
            is_quiet = sweep_link(sweeper, use, mark) && is_quiet;
    if (is_quiet)
        *slot = (struct memo){.subject = block, .scope = sweeper->scope};
}

static void report_unreadable(struct sweeper *sweeper, const struct node *node)
{
    if (node->error == NODE_INTERRUPTED) {
        sweeper->tally.unfinished = true;
        return;
    }
    struct str path = node->path.size ? node->path : STR(".");
    bool is_folder = str_take_suffix(&path, "/");
    findings_add_for_file(&sweeper->findings, KIND_UNREADABLE_PAGE, path,
                          arena_format(&sweeper->scratch, "cannot read %s (%s)",
                                       is_folder ? "the folder" : "it", node_error(node)));
}

static void sweep_file(struct sweeper *sweeper, struct node *file)
{
    const struct mount *home = &sweeper->checker->site.home;
    if (checker_matches(sweeper->checker, PATTERNS_EXCLUDE_PAGE, file->path)) {
        sweeper->tally.excluded_pages += file->is_page;
        return;
    }
    const struct page *page = tree_page(home->tree, file);
    if (!page) {
        report_unreadable(sweeper, file);
        return;
    }
    arena_reset(&sweeper->page_arena);
    struct url url = site_url_of(&sweeper->page_arena, home, file);
    sweeper->file = file;
    sweeper->base = site_base(&sweeper->page_arena, &url, page);
    sweeper->scope = page->base ? file : file->parent;
    sweeper->in_static =
        str_starts(file->path, "_static/") || str_contains(file->path, "/_static/");
    for (size_t i = 0; i < page->use_count; i++)
        sweep_block(sweeper, &page->uses[i]);
}

/* Each worker takes the pages that one parser read, because only those share facts and blocks. */
static void sweep_share(void *context, size_t share)
{
    struct sweeper *sweeper = (struct sweeper *)context + share;
    const struct checker *checker = sweeper->checker;
    sweeper->memos = memory_zeroed(MEMO_SLOTS, sizeof(struct memo));
    sweeper->takes_shortcuts =
        !checker->rules->patterns[PATTERNS_EXCLUDE].count &&
        !checker->rules->patterns[PATTERNS_EXCLUDE_HREF].count &&
        !checker->rules->patterns[PATTERNS_IGNORE_ANCHOR].count &&
        !(url_is_web(&checker->site.home.prefix) && checker->site.maps.count);
    ARRAY_EACH (page, &sweeper->checker->site.home.tree->pages)
        if ((*page)->reader == share)
            sweep_file(sweeper, *page);
}

void sweep_site(struct checker *checker, struct findings *findings, struct tally *tally)
{
    const struct tree *tree = checker->site.home.tree;
    size_t count = tree->parsers.count;
    struct sweeper *sweepers = memory_zeroed(count, sizeof(*sweepers)), *first = sweepers;
    for (size_t i = 0; i < count; i++)
        sweepers[i].checker = checker;
    parallel_run(count, count, sweep_share, sweepers);

    ARRAY_EACH (folder, &tree->folders)
        if ((*folder)->error && !checker_matches(checker, PATTERNS_EXCLUDE_PAGE, (*folder)->path))
            report_unreadable(first, *folder);
    for (size_t i = 1; i < count; i++)
        TABLE_EACH (entry, &sweepers[i].used_files)
            table_enter(&first->used_files, entry->key, NULL)->value = entry->value;
    /* The set grows meanwhile, as one style sheet imports another. */
    for (size_t i = 0; i < table_count(&first->used_files); i++)
        sweep_file(first, first->used_files.entries.items[i].value);

    for (struct sweeper *sweeper = sweepers; sweeper < sweepers + count; sweeper++) {
        findings_merge(findings, &sweeper->findings);
        tally_merge(tally, &sweeper->tally);
        table_free(&sweeper->used_files);
        arena_free(&sweeper->scratch);
        arena_free(&sweeper->page_arena);
        free(sweeper->memos);
    }
    free(sweepers);
}
