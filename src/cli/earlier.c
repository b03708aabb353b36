#include "cli/earlier.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "cli/reading.h"
#include "compare/records.h"

#include <errno.h>

struct loader {
    struct snapshot *snapshot;
    enum snapshot_part part;
    const char *source;
    struct checker *checker;
    struct progress *progress;
    struct url url;
    struct answer answer;
};

/* Each of the three gives NULL, or what is wrong. */
static const char *load_folder(struct loader *loader, const struct settings *settings)
{
    struct snapshot *snapshot = loader->snapshot;
    struct checker *earlier = reading_new_checker(settings, loader->source, false);
    struct tree *tree = checker_tree(earlier);
    struct builds builds = {0};
    struct buffer records = {0};
    tree_read_pages(tree, earlier->jobs, loader->progress);
    const char *problem = tree->root->error ? node_error(tree->root)
                          : tree->pages.count
                              ? NULL
                              : "no HTML page in it; give an earlier build's output folder";
    if (!problem)
        records_write(earlier, &builds, loader->part, &records);
    snapshot->folder = arena_copy(&snapshot->arena, tree->folder);
    builds_free(&builds);
    checker_free(earlier);
    struct str text = buffer_finish(&records, &snapshot->arena);
    return problem ? problem : snapshot_parse(snapshot, text, loader->part, loader->checker);
}

static void download(void *context, size_t index)
{
    (void)index;
    struct loader *loader = context;
    web_get_file(loader->checker->web, &loader->url, &loader->answer);
}

static const char *load_url(struct loader *loader)
{
    struct arena *arena = &loader->snapshot->arena;
    struct checker *checker = loader->checker;
    if (!checker->web)
        return "it needs the network; download it first, or leave out --offline";
    if (str_ends(loader->url.path, "/") && loader->part == SNAPSHOT_ANCHORS)
        loader->url.path = arena_concat(arena, loader->url.path, STR(INVENTORY_NAME));
    struct target target;
    site_resolve(&checker->site, arena, NULL, url_text(arena, &loader->url), &target);
    /* With --site-url this is the published copy of the tree, and not the tree itself. */
    if (target.type == TARGET_WEB)
        loader->url = site_request_url(arena, &target);
    web_settle(checker->web, 1, download, loader, loader->progress);
    if (loader->answer.failure)
        return failure_describe(loader->answer.failure);
    if (!status_is_success(loader->answer.status))
        return arena_format(arena, "the server answered %d", loader->answer.status).data;
    return snapshot_unpack(loader->snapshot, loader->answer.body, loader->part, checker);
}

static const char *load_file(struct loader *loader)
{
    struct buffer bytes = {0};
    int error = file_read(loader->source, &bytes);
    const char *problem =
        error == ENOENT && loader->part == SNAPSHOT_LINKS
            ? "no such folder or file; name the base branch's snapshot or built pages"
        : error
            ? file_error(error)
            : snapshot_unpack(loader->snapshot, buffer_str(&bytes), loader->part, loader->checker);
    buffer_free(&bytes);
    return problem;
}

bool earlier_load(struct snapshot *snapshot, enum snapshot_part part,
                  const struct settings *settings, struct checker *checker,
                  struct progress *progress)
{
    const char *option = part == SNAPSHOT_LINKS ? "--since" : "--against",
               *source = part == SNAPSHOT_LINKS ? settings->since : settings->against;
    struct loader loader = {.snapshot = snapshot,
                            .part = part,
                            .source = source,
                            .checker = checker,
                            .progress = progress};
    const char *problem = url_parse_web(&snapshot->arena, str_from(source), &loader.url)
                              ? load_url(&loader)
                          : file_is_folder(source) ? load_folder(&loader, settings)
                                                   : load_file(&loader);
    if (problem)
        return log_failure("%s %s: %s", option, source, problem);
    if (snapshot->doubted_faults)
        log_warning(
            "%s was made with another --host, --site-url or --map, so faults that depend on "
            "that count as new; write it with this run's options",
            source);
    TABLE_EACH (entry, &snapshot->pages) {
        const struct old_page *page = entry->value;
        if (page->error.size && part == SNAPSHOT_ANCHORS && !interrupt_requested())
            log_warning("cannot read %s/%s (%.*s), so its anchors are not compared", source,
                        page->path.data, STR_ARG(page->error));
    }
    return true;
}
