/* One written link may be shown by several pages: those that include its file, or those of several
 * versions, or a code host's page of the file itself. An edit must suit them all, also the ones
 * that have no finding. */
#include "fix/plan.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"

/* Calls `visit` for each link in the content of each page that was read, until it gives
 * true. */
struct visitor {
    struct plan *plan;
    bool (*visit)(struct visitor *visitor, const struct node *page, struct str href);
    struct table seen; /* in the page at hand */
    struct arena arena;

    /* For other_pages_guard(): */
    struct table
        hrefs; /* a relative link that is to be edited -> the set of pages where it is broken */
    struct table working; /* keys of the others */
    /* For other_pages_use(): */
    const struct source_place *setting;
    struct str prefix;
    const struct table *moved;
};

static bool visit_pages(struct visitor *visitor)
{
    const struct tree *tree = visitor->plan->settings->tree;
    bool is_done = false;
    for (size_t i = 0; i < tree->pages.count && !is_done && !interrupt_requested(); i++) {
        const struct node *page = tree->pages.items[i];
        if (!node_page_if_read(page) || page->is_leftover)
            continue;
        table_clear(&visitor->seen);
        PAGE_EACH_REF (use, ref_at, page->page)
            if (!is_done && ref_at->ref->type != REF_ID && page_is_content(page->page, ref_at))
                is_done = visitor->visit(visitor, page, ref_text(ref_at->ref));
    }
    table_free(&visitor->seen);
    return is_done || interrupt_requested();
}

/* Traces a link the first time that a page has it. */
static struct trace_group trace_once(struct visitor *visitor, const struct node *page,
                                     struct str href)
{
    if (!table_add(&visitor->seen, href, NULL))
        return (struct trace_group){0};
    tracer_open(visitor->plan->tracer, page);
    return tracer_find(visitor->plan->tracer, href);
}

/* Stands for the text of a link and the words of its paragraph. */
static uint64_t describe(struct tracer *tracer, const struct node *page, uint32_t line,
                         struct str href)
{
    tracer_open(tracer, page);
    struct link_context context = page_context_find(&tracer->context, line, href, 0);
    uint64_t words = str_fingerprint(context.text);
    for (size_t i = 0; i < context.near_before + context.near_after; i++)
        words =
            words * 131 + (i < context.near_before ? context.before.items[i]
                                                   : context.after.items[i - context.near_before]);
    return words;
}

struct working_link {
    struct str path; /* of its source; empty if that is not known for sure */
    uint64_t mark;   /* its offset there, or else its words */
};

static struct str key_of_working(struct visitor *visitor, struct str href, struct working_link link)
{
    return arena_format(&visitor->arena, "%.*s\n%.*s\n%llx", STR_ARG(href), STR_ARG(link.path),
                        (unsigned long long)link.mark);
}

static bool note_working(struct visitor *visitor, const struct node *page, struct str href)
{
    const struct table *broken = table_get(&visitor->hrefs, href);
    if (!broken || table_find(broken, page->path))
        return false;
    struct tracer *tracer = visitor->plan->tracer;
    struct trace_group group = trace_once(visitor, page, href);
    for (size_t i = 0; i < group.count; i++) {
        const struct trace *trace = &group.traces[i];
        const struct use *use = &trace->use;
        struct working_link found = {STR(""), 0};
        if (use->file && !trace->refusal &&
            !(use->file == tracer->source.file && tracer->source.is_copy))
            found = (struct working_link){
                use->file->path, (uint64_t)(use->link->written.data - use->file->text.data)};
        else
            found.mark = describe(tracer, page, trace->page_line, href);
        table_add(&visitor->working, key_of_working(visitor, href, found), NULL);
    }
    return false;
}

static bool is_relative(const struct occurrence *occurrence)
{
    return occurrence->link->ref && occurrence->file->node && !occurrence->in_theme &&
           !str_contains(occurrence->link->href, "://");
}

void other_pages_guard(struct plan *plan)
{
    struct visitor visitor = {.plan = plan,
                              .visit = note_working,
                              .hrefs.arena = &visitor.arena,
                              .working.arena = &visitor.arena};
    ARRAY_EACH (fix, &plan->fixes) {
        if (!fix->edit || !is_relative(fix->occurrence))
            continue;
        table_obtain(&visitor.hrefs, ref_text(fix->occurrence->link->ref), &visitor.arena,
                     struct table)
            ->arena = &visitor.arena;
    }
    if (!table_count(&visitor.hrefs))
        return;
    /* The outcomes also have the links that are known, or whose kind is off. */
    OUTCOMES_EACH (holder, chunk, at, plan->findings->outcomes) {
        struct table *broken = at->outcome->state == LINK_BROKEN && at->outcome->ref
                                   ? table_get(&visitor.hrefs, ref_text(at->outcome->ref))
                                   : NULL;
        if (broken)
            table_add(broken, holder->file.path, NULL);
    }
    bool is_unsure = visit_pages(&visitor);
    ARRAY_EACH (fix, &plan->fixes) {
        const struct occurrence *occurrence = fix->occurrence;
        if (!fix->edit || !is_relative(occurrence) || !(is_unsure || table_count(&visitor.working)))
            continue;
        struct str href = ref_text(occurrence->link->ref);
        struct working_link by_place = {fix->edit->file->real_path, fix->place->span.offset},
                            by_words = {STR(""), describe(plan->tracer, occurrence->file->node,
                                                          occurrence->line, href)};
        if (is_unsure || table_find(&visitor.working, key_of_working(&visitor, href, by_place)) ||
            table_find(&visitor.working, key_of_working(&visitor, href, by_words)))
            edit_refuse(fix->edit, "another page has the same text, and there the link works; use "
                                   "a role such as :doc:");
    }

    arena_free(&visitor.arena);
}

const char *other_pages_in_repository(struct plan *plan, const struct edit *edit)
{
    const struct project *project = &plan->tracer->files.project;
    const struct source_link *link = edit->link;
    struct str file = edit->file->real_path,
               path = str_head(link->value, str_find_any(link->value, "#?"));
    if (link->type != SOURCE_LINK_URL || link->around.holder != HELD_BY_DOCUMENT ||
        (path_is_inside(file, project->source_folder) &&
         !str_starts_nocase(path_name(file), "readme")))
        return NULL;
    struct str folder = str_take_prefix(&path, "/") ? project->folder : path_folder(file);
    /* A fragment alone leads to that folder, and so counts. A code host has its own ids for
     * headings. */
    path = path_join(&plan->arena, folder, percent_decode(&plan->arena, path));
    return file_is_regular(path.data) || file_is_folder(path.data)
               ? "the link may work where the file is read in the repository; write a whole URL, "
                 "which works in both places"
               : NULL;
}

static bool is_made_by_setting(struct visitor *visitor, const struct node *page, struct str href)
{
    if (!str_has_prefix(href, visitor->prefix) || table_find(visitor->moved, href))
        return false;
    struct trace_group group = trace_once(visitor, page, href);
    for (size_t i = 0; i < group.count; i++) {
        const struct trace *trace = &group.traces[i];
        /* An inventory's links have a mark of their own, and a role's have none. */
        if (trace->setting
                ? str_equal(trace->setting->name, visitor->setting->setting_name)
                : !trace->use.file && !str_starts(visitor->setting->setting_name, "intersphinx"))
            return true;
    }
    return false;
}

bool other_pages_use(struct plan *plan, const struct source_place *setting, struct str prefix,
                     const struct table *moved)
{
    return visit_pages(&(struct visitor){.plan = plan,
                                         .visit = is_made_by_setting,
                                         .setting = setting,
                                         .prefix = prefix,
                                         .moved = moved});
}
