#include "trace/lines.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/path.h"
#include "trace/keys.h"

enum {
    PAGES_PER_THREAD = 16,
    MOST_LOADS_BY_HAND = 20
};

struct placing {
    struct tracer *tracer;
    struct arena arena;             /* for the places */
    struct str here, source_folder; /* real paths, with a slash at the end */

    struct table names;        /* a real path -> a struct source_place without a line */
    struct table theme_places; /* an href -> struct source_place, or NULL */
    struct buffer other_copy;  /* the bytes of another version's source */
};

/* What tells one link from another in a page. An unresolved reference has only its name. */
static struct str key_of(const struct outcome *link)
{
    return link->ref ? ref_text(link->ref) : link->href.size ? link->href : link->start.page;
}

static int compare_links(const struct traced_line *a, const struct traced_line *b)
{
    int order = COMPARE(a->occurrence->link->kind, b->occurrence->link->kind);
    order = order ? order : COMPARE(a->occurrence->maker, b->occurrence->maker);
    return order ? order : str_compare(key_of(a->occurrence->link), key_of(b->occurrence->link));
}

static int compare_entries(const void *left, const void *right)
{
    const struct traced_line *a = left, *b = right;
    const struct link_file *x = a->occurrence->file, *y = b->occurrence->file;
    int order = x == y ? 0 : str_compare(link_file_path_in_build(x), link_file_path_in_build(y));
    /* Equal files share one parsed page, and so come together for place_like(). */
    order = order ? order : COMPARE((uintptr_t)x->node->page, (uintptr_t)y->node->page);
    order = order ? order : COMPARE(x->version->index, y->version->index);
    order = order ? order : compare_links(a, b);
    return order ? order : COMPARE((uintptr_t)a->occurrence, (uintptr_t)b->occurrence);
}

/* A file's names, with no line. */
static struct source_place name_file(struct placing *placing, const struct source_file *file)
{
    const struct page_source *source = &placing->tracer->source;
    struct arena *arena = &placing->arena;
    struct table_entry *entry = table_enter(&placing->names, file->path, arena);
    if (entry->value)
        return *(struct source_place *)entry->value;
    struct source_place *place = entry->value = arena_new(arena, struct source_place);
    if (!project_exists(&placing->tracer->files.project) ||
        (file == source->file && source->is_copy)) {
        *place = (struct source_place){.file = arena_copy(arena, source->name),
                                       .path = entry->key,
                                       .is_copy = source->is_copy};
        return *place;
    }
    const char *named_folder = placing->tracer->settings->source_folder;
    place->file = path_relative(arena, placing->source_folder, file->path);
    place->path = named_folder && !str_starts(place->file, "../")
                      ? path_join(arena, str_from(named_folder), place->file)
                      : path_relative(arena, placing->here, file->path);
    return *place;
}

static const char *find_refusal(const struct placing *placing, const struct trace *trace)
{
    const struct page_source *source = &placing->tracer->source;
    const struct project *project = &placing->tracer->files.project;
    bool is_own = !trace->use.file || trace->use.file == source->file;
    if (is_own && source->is_copy)
        return "only this copy of its source was found; edit the original";
    if (!project_exists(project))
        return "the sources of built pages are edited only with --source-dir; name their folder";
    if (!trace->use.file)
        return "its line is not known";
    /* The link may have been taken out of the source after the build. The place that was found
     * would then be another link that only looks the same. */
    if (source->has_changed && trace->page_line)
        return "the page's source has changed since the build; build again";
    return trace->refusal;
}

static struct source_place *new_place(struct placing *placing, const struct trace *trace)
{
    const struct use *use = &trace->use;
    struct source_place place =
        name_file(placing, use->file ? use->file : placing->tracer->source.file);
    place.refusal = find_refusal(placing, trace);
    if (use->file) {
        place.line = source_file_line(use->file, use_written(use).data);
        place.quote = quote_of(&placing->arena, use->file->text, use_written(use));
    }
    if (use->file && !place.refusal)
        place.span = link_span_of(use->file, use->link, use_written(use));
    return arena_duplicate(&placing->arena, &place, sizeof(place));
}

static struct source_place *place_of_setting(struct placing *placing, struct conf_link *setting)
{
    if (!setting->place) {
        setting->place = new_place(placing, &(struct trace){.use = setting->use});
        setting->place->setting = setting->place;
        setting->place->setting_name = arena_copy(&placing->arena, setting->name);
        setting->place->setting_prefix = arena_copy(&placing->arena, setting->prefix);
    }
    return setting->place;
}

static const struct source_place *find_theme_place(struct placing *placing, struct str href)
{
    const struct table_entry *known = table_find(&placing->theme_places, href);
    if (known)
        return known->value;
    struct trace trace = {.use = trace_theme(placing->tracer, href)};
    bool is_data = trace.use.file && trace.use.link->around.holder == HELD_BY_DATA;
    trace.refusal = is_data ? "it stands in data, which is never edited" : NULL;
    struct source_place *place = trace.use.file ? new_place(placing, &trace) : NULL;
    if (place)
        place->is_for_theme = !is_data;
    table_enter(&placing->theme_places, href, NULL)->value = (void *)place;
    return place;
}

static void place_occurrence(struct placing *placing, struct traced_line *entry,
                             const struct trace *trace)
{
    const struct occurrence *occurrence = entry->occurrence;
    const struct page_source *source = &placing->tracer->source;
    const struct source_file *file = trace->use.file ? trace->use.file : source->file;
    /* A directive may make links of a data file. And where a page does not mark its content, the
     * theme's links are among the rest. */
    if (!trace->use.file && !trace->setting && source->is_of_project && occurrence->link->ref &&
        occurrence->maker == MAKER_NONE) {
        struct str href = ref_text(occurrence->link->ref);
        const struct source_place *other = find_theme_place(placing, href);
        if (other &&
            (other->is_for_theme
                 ? !(occurrence->file->node->page->traits & PAGE_HAS_MAIN)
                 : !uses_find(&source->uses, key_of_url(&placing->tracer->scratch, href)))) {
            entry->source = other;
            return;
        }
    }
    /* Where no role stands, as for a type in a signature, the setting is the only place. */
    if (trace->setting && (!trace->use.file || trace->use.link == trace->setting->use.link)) {
        entry->source = place_of_setting(placing, trace->setting);
        entry->is_generated = true;
        return;
    }
    if (!file)
        return;
    bool is_own = file == source->file, is_hidden = is_own && source->is_ignored;
    struct source_place *place = is_hidden ? NULL : new_place(placing, trace);
    if (place && trace->setting)
        place->setting = place_of_setting(placing, trace->setting);
    bool is_generated = trace->use.file ? !is_own || source->is_script
                                        : source->has_generated && !occurrence->after_markup_error;
    entry->source = place;
    entry->is_generated = is_hidden || is_generated;
}

/* Places the `count` equal links of one page. */
static void place_links(struct placing *placing, struct traced_line *entries, size_t count)
{
    struct tracer *tracer = placing->tracer;
    const struct occurrence *first = entries->occurrence;
    arena_reset(&tracer->scratch);
    struct trace_group group = {key_of(first->link),
                                arena_zeroed(&tracer->scratch, count, sizeof(struct trace)), count,
                                first->maker == MAKER_NONE};
    for (size_t i = 0; i < count; i++)
        group.traces[i].page_line = entries[i].occurrence->line;
    if (first->after_markup_error)
        trace_markup_errors(tracer, &group);
    else if (first->link->ref)
        trace_links(tracer, &group);
    else if (first->link->kind == KIND_UNRESOLVED_XREF)
        (first->link->href.size ? trace_directives : trace_names)(tracer, &group);
    else if (first->link->href.size)
        trace_text(tracer, &group);
    if (first->link->ref)
        trace_bare_names(tracer, &group);
    for (size_t i = 0; i < count; i++)
        place_occurrence(placing, &entries[i], &group.traces[i]);
}

/* Places the sorted entries of one page. */
static void place_page(struct placing *placing, struct traced_line *entries, size_t count)
{
    tracer_open(placing->tracer, entries->occurrence->file->node);
    for (size_t first = 0, end; first < count && !interrupt_requested(); first = end) {
        for (end = first + 1; end < count && compare_links(&entries[first], &entries[end]) == 0;)
            end++;
        place_links(placing, &entries[first], end - first);
    }
}

/* A site may hold several copies of one build. If a page equals the page at hand, with the same
 * links broken and an equal copy in _sources, this gives it the same lines without tracing. An
 * equal source alone is not enough: each translation of it may show another of its links. */
static bool place_like(struct placing *placing, const struct traced_line *done,
                       struct traced_line *entries, size_t count)
{
    const struct page_source *source = &placing->tracer->source;
    const struct link_file *old = done->occurrence->file, *new = entries->occurrence->file;
    if (old->node->page != new->node->page || project_exists(&placing->tracer->files.project) ||
        !source->is_copy || !new->version->folder.size)
        return false;
    for (size_t i = 0; i < count; i++)
        if (compare_links(&done[i], &entries[i]) != 0)
            return false;
    size_t start = path_join(&placing->arena, old->folder, old->version->folder).size;
    struct str path =
        arena_concat(&placing->arena, path_join(&placing->arena, new->folder, new->version->folder),
                     str_skip(source->file->path, start));
    if (file_read(path.data, &placing->other_copy) != 0 ||
        !str_equal(buffer_str(&placing->other_copy), source->file->bytes))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct source_place *place =
            arena_duplicate(&placing->arena, done[i].source, sizeof(*place));
        place->path = path;
        entries[i].source = place;
        entries[i].is_generated = done[i].is_generated;
    }
    return true;
}

/* The documents that are to be placed, which threads take in turn. */
struct backlog {
    struct placing *placings; /* one for each thread */
    struct traced_line *entries;
    ARRAY(size_t) starts; /* of each document's entries, and then their end */
};

/* Places the sorted entries of one document, page by page. Each version has one. */
static void place_document(void *context, size_t index, size_t thread)
{
    const struct backlog *backlog = context;
    struct placing *placing = &backlog->placings[thread];
    struct traced_line *first = backlog->entries + backlog->starts.items[index],
                       *last = backlog->entries + backlog->starts.items[index + 1], *traced = NULL;
    for (size_t count, traced_count = 0; first < last && !interrupt_requested(); first += count) {
        const struct node *page = first->occurrence->file->node;
        for (count = 1; first + count < last && first[count].occurrence->file->node == page;)
            count++;
        if (count == traced_count && place_like(placing, traced, first, count))
            continue;
        traced = first;
        traced_count = count;
        place_page(placing, first, count);
    }
}

/* Where a page does not mark its content, a script or a style sheet that many pages load comes from
 * the theme or an extension. Seeking it in each page's source would double the time of a run. */
static bool is_shared_asset(const struct finding *finding, const struct occurrence *occurrence)
{
    const struct ref *ref = occurrence->link->ref;
    const struct node *file = occurrence->file->node;
    return finding->occurrences.count > MOST_LOADS_BY_HAND && ref && file && file->page &&
           (ref->role == ROLE_SCRIPT || ref->role == ROLE_STYLE_SHEET) &&
           !(file->page->traits & PAGE_HAS_MAIN);
}

/* A sidebar may give millions of occurrences, of few links. */
static void place_theme(struct placing *placing, const struct finding *finding,
                        struct traced_lines *lines)
{
    const struct outcome *link = NULL;
    const struct source_place *place = NULL;
    ARRAY_EACH (occurrence, &finding->occurrences) {
        const struct link_file *file = occurrence->file;
        bool is_themes = occurrence->maker == MAKER_THEME && occurrence->link->ref && file->node &&
                         file->node->is_page,
             is_in_switcher = file->version && str_ends(file->path, ".json");
        if (!(is_themes || is_in_switcher || is_shared_asset(finding, occurrence)) ||
            !link_file_is_current(file))
            continue;
        if (occurrence->link != link) {
            link = occurrence->link;
            arena_reset(&placing->tracer->scratch);
            place = find_theme_place(placing, key_of(link));
        }
        if (place)
            array_push(&lines->all, (struct traced_line){occurrence, place, false});
    }
}

static struct str with_slash(struct arena *arena, struct str folder)
{
    return str_ends(folder, "/") ? folder : arena_concat(arena, folder, STR("/"));
}

static void placing_init(struct placing *placing, struct tracer *tracer)
{
    struct arena *arena = &placing->arena;
    tracer_start(tracer);
    *placing =
        (struct placing){.tracer = tracer, .names.arena = arena, .theme_places.arena = arena};
    placing->here = with_slash(arena, path_real(arena, "."));
    placing->source_folder = with_slash(arena, tracer->files.project.source_folder);
}

/* Lists the occurrences in documents that may have a source, by document. */
static void list_documents(struct backlog *backlog, struct traced_lines *lines,
                           const struct findings *findings, const struct tracer *tracer)
{
    ARRAY_EACH (finding, &findings->list) {
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            struct node *page = occurrence->in_theme ? NULL : occurrence->file->node;
            if (page && link_file_is_current(occurrence->file) &&
                !is_shared_asset(*finding, occurrence) &&
                (project_exists(&tracer->files.project) ||
                 build_of(tracer->builds, tracer->tree, page->parent)->has_sources))
                array_push(&lines->all, (struct traced_line){.occurrence = occurrence});
        }
    }
    array_sort(&lines->all, compare_entries);
    const struct traced_line *entries = backlog->entries = lines->all.items;
    for (size_t i = 0; i < lines->all.count; i++)
        if (!i || !str_equal(link_file_path_in_build(entries[i].occurrence->file),
                             link_file_path_in_build(entries[i - 1].occurrence->file)))
            array_push_in(&lines->arena, &backlog->starts, i);
    array_push_in(&lines->arena, &backlog->starts, lines->all.count);
}

struct traced_lines lines_find(const struct findings *findings, struct tracer *tracer)
{
    const struct source_settings *settings = tracer->settings;
    struct traced_lines lines = {0};
    if (!settings->tree || !findings->list.count)
        return lines;
    struct backlog backlog = {
        .placings = arena_zeroed(&lines.arena, settings->jobs, sizeof(struct placing))};
    placing_init(backlog.placings, tracer);
    const struct project *project = &tracer->files.project;
    if (project->listing.folder_problem)
        log_warning("%s", project->listing.folder_problem);
    if (project->listing.git_problem)
        log_warning("%s", project->listing.git_problem);
    list_documents(&backlog, &lines, findings, tracer);
    /* Pages share a project's files. Without one, each has only its own source to look in, so
     * further threads can work with empty tracers of their own. */
    size_t threads =
        project_exists(project)
            ? 1
            : parallel_thread_count(backlog.starts.count, PAGES_PER_THREAD, settings->jobs);
    for (size_t i = 1; i < threads; i++)
        placing_init(&backlog.placings[i],
                     arena_keep(&lines.arena, (struct tracer){.settings = settings}));
    parallel_each(backlog.starts.count - 1, threads, place_document, &backlog);
    ARRAY_EACH (finding, &findings->list)
        if (project_exists(project) && !interrupt_requested())
            place_theme(backlog.placings, *finding, &lines);
    for (size_t i = 0; i < threads; i++) {
        arena_adopt(&lines.arena, &backlog.placings[i].arena);
        buffer_free(&backlog.placings[i].other_copy);
        if (i)
            tracer_free(backlog.placings[i].tracer);
    }
    return lines;
}

void lines_attach(struct traced_lines *lines, struct findings *findings)
{
    ARRAY_EACH (line, &lines->all) {
        struct link_file *file =
            arena_duplicate(&findings->arena, line->occurrence->file, sizeof(*file));
        file->source = line->source;
        file->is_generated = line->is_generated;
        line->occurrence->file = file;
    }
    array_free(&lines->all);
    arena_adopt(&findings->arena, &lines->arena);
}
