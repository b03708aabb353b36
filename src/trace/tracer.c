#include "trace/tracer.h"

#include "base/file.h"
#include "base/path.h"

void tracer_start(struct tracer *tracer)
{
    const struct source_settings *settings = tracer->settings;
    if (tracer->is_started)
        return;
    *tracer =
        (struct tracer){.settings = settings,
                        .is_started = true,
                        .tree = settings->tree,
                        .builds = settings->builds,
                        .context.reader = settings->tree ? page_reader_new(settings->tree) : NULL};
    project_files_init(&tracer->files, settings);
    if (tracer->files.config)
        tracer->conf = conf_links_read(&tracer->files.project.arena, tracer->files.config->source);
}

void tracer_free(struct tracer *tracer)
{
    page_source_free(&tracer->source);
    arena_free(&tracer->scratch);
    page_reader_free(tracer->context.reader);
    array_free(&tracer->context.headings);
    arena_free(&tracer->context.scratch);
    project_files_free(&tracer->files);
}

static int64_t written_at(struct tracer *tracer, const struct node *file)
{
    return file ? file_modified(tree_path(tracer->tree, &tracer->scratch, file).data) : 0;
}

void tracer_open(struct tracer *tracer, const struct node *page)
{
    if (tracer->context.page == page)
        return;
    const struct build *build = build_of(tracer->builds, tracer->tree, page->parent);
    page_source_free(&tracer->source);
    page_source_read(&tracer->source, build, page, &tracer->files);
    tracer->context.page = page;
    tracer->context.headings.count = 0;
    tracer->page_folder = path_folder(build_path(build, page));
    tracer->catalog =
        tracer->source.is_of_project && table_count(&tracer->files.catalogs)
            ? project_files_catalog(&tracer->files,
                                    page_context_language(&tracer->context, tracer->tree),
                                    tracer->source.document)
            : NULL;
    if (!project_exists(&tracer->files.project))
        return;
    /* A build leaves the pages that are up to date as they are, but writes the search index. */
    int64_t of_page = written_at(tracer, page),
            of_index = written_at(tracer, build_file(build, "searchindex.js"));
    tracer->built = of_page > of_index ? of_page : of_index;
}

struct trace_group tracer_find(struct tracer *tracer, struct str href)
{
    ARRAY(struct trace) traces = {0};
    arena_reset(&tracer->scratch);
    PAGE_EACH_REF (use, ref_at, tracer->context.page->page)
        if (ref_at->ref->type != REF_ID && page_is_content(tracer->context.page->page, ref_at) &&
            str_equal(ref_text(ref_at->ref), href))
            array_push_in(&tracer->scratch, &traces,
                          (struct trace){.page_line = use->line + ref_at->line});
    struct trace_group group = {href, traces.items, traces.count, true};
    if (traces.count)
        trace_links(tracer, &group);
    return group;
}
