/* One written link may be shown by several pages: those that include its file, or those of several
 * versions, or a code host's page of the file itself. An edit must suit them all, also the ones
 * that have no finding. */
#include "fix/plan.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/percent.h"

/* After Ctrl-C no further page is searched, so the callers then assume the worst. */
static bool is_to_search(const struct node *page)
{
    return node_was_read(page) && page->page && !page->is_leftover && !interrupt_requested();
}

/* A hash of the text of a link and the words of its paragraph. */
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

/* A written link is known by its file and its offset there. Where those are not sure, it is known
 * by an empty path and the result of describe(). */
static struct str key_of(struct arena *arena, struct str href, struct str path, uint64_t mark)
{
    return arena_format(arena, "%.*s\n%.*s\n%llx", STR_ARG(href), STR_ARG(path),
                        (unsigned long long)mark);
}

/* Adds the keys of the written links that give a page this href. */
static void note_working(struct table *working, struct tracer *tracer, const struct node *page,
                         struct str href)
{
    tracer_open(tracer, page);
    struct trace_group group = tracer_find(tracer, href);
    for (size_t i = 0; i < group.count; i++) {
        const struct trace *trace = &group.traces[i];
        const struct source_file *file = trace->use.file;
        bool is_sure =
            file && !trace->refusal && !(file == tracer->source.file && tracer->source.is_copy);
        uint64_t mark = is_sure ? (uint64_t)(trace->use.link->written.data - file->text.data)
                                : describe(tracer, page, trace->page_line, href);
        table_add(working, key_of(working->arena, href, is_sure ? file->path : STR(""), mark),
                  NULL);
    }
}

static bool is_relative(const struct occurrence *occurrence)
{
    return occurrence->link->ref && occurrence->file->node && !occurrence->in_theme &&
           !str_contains(occurrence->link->href, "://");
}

void other_pages_guard(struct plan *plan)
{
    SCOPED(arena) arena = {0};
    /* A relative link that is to be edited -> the set of pages where it is broken. */
    struct table hrefs = {.arena = &arena}, working = hrefs, seen = hrefs;
    ARRAY_EACH (fix, &plan->fixes)
        if (fix->edit && is_relative(fix->occurrence))
            table_obtain(&hrefs, ref_text(fix->occurrence->link->ref), &arena, struct table)
                ->arena = &arena;
    if (!table_count(&hrefs))
        return;
    /* The outcomes also have the links that are known, or whose kind is off. */
    OUTCOMES_EACH (holder, chunk, at, plan->findings->outcomes) {
        struct table *broken = at->outcome->state == LINK_BROKEN && at->outcome->ref
                                   ? table_get(&hrefs, ref_text(at->outcome->ref))
                                   : NULL;
        if (broken)
            table_add(broken, holder->file.path, NULL);
    }
    ARRAY_EACH (page, &plan->settings->tree->pages) {
        if (!is_to_search(*page))
            continue;
        table_clear(&seen);
        PAGE_EACH_CONTENT_REF (use, ref_at, (*page)->page) {
            struct str href = ref_text(ref_at->ref);
            const struct table *broken =
                ref_at->ref->type != REF_ID ? table_get(&hrefs, href) : NULL;
            if (broken && !table_find(broken, (*page)->path) && table_add(&seen, href, NULL))
                note_working(&working, plan->tracer, *page, href);
        }
    }
    bool is_unsure = interrupt_requested();
    ARRAY_EACH (fix, &plan->fixes) {
        const struct occurrence *occurrence = fix->occurrence;
        if (!fix->edit || !is_relative(occurrence) || !(is_unsure || table_count(&working)))
            continue;
        struct str href = ref_text(occurrence->link->ref);
        uint64_t words = describe(plan->tracer, occurrence->file->node, occurrence->line, href);
        if (is_unsure || table_find(&working, key_of(&arena, href, STR(""), words)) ||
            table_find(&working,
                       key_of(&arena, href, fix->edit->file->real_path, fix->place->span.offset)))
            edit_refuse(fix->edit, "another page has the same text, and there the link works; use "
                                   "a role such as :doc:");
    }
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
    /* For "#usage" the path is the folder, which exists. So that link is left too, since a code
     * host gives headings other ids than Sphinx does. */
    path = path_join(&plan->arena, folder, percent_decode(&plan->arena, path));
    return file_is_regular(path.data) || file_is_folder(path.data)
               ? "the link may work where the file is read in the repository; write a whole URL, "
                 "which works in both places"
               : NULL;
}

static bool is_made_by(struct tracer *tracer, struct str setting, const struct node *page,
                       struct str href)
{
    tracer_open(tracer, page);
    struct trace_group group = tracer_find(tracer, href);
    for (size_t i = 0; i < group.count; i++) {
        const struct trace *trace = &group.traces[i];
        /* A link of intersphinx is always traced to its setting. One of extlinks may not be, so an
         * untraced link counts for it. */
        if (trace->setting ? str_equal(trace->setting->name, setting)
                           : !trace->use.file && !str_starts(setting, "intersphinx"))
            return true;
    }
    return false;
}

bool other_pages_use(struct plan *plan, const struct source_place *setting, struct str prefix,
                     const struct table *moved)
{
    SCOPED(table) seen = {0};
    ARRAY_EACH (page, &plan->settings->tree->pages) {
        if (!is_to_search(*page))
            continue;
        table_clear(&seen);
        PAGE_EACH_CONTENT_REF (use, ref_at, (*page)->page) {
            struct str href = ref_text(ref_at->ref);
            if (ref_at->ref->type != REF_ID && str_has_prefix(href, prefix) &&
                !table_find(moved, href) && table_add(&seen, href, NULL) &&
                is_made_by(plan->tracer, setting->setting_name, *page, href))
                return true;
        }
    }
    return interrupt_requested();
}
