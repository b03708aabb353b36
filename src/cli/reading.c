#include "cli/reading.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/path.h"
#include "compare/compare.h"

#include <errno.h>

struct tree_reading {
    struct checker *checker;
    struct progress *progress;
};

/* The change may have altered a mapped folder too, so an earlier build needs its own: for new/docs
 * and new/api, base/docs has base/api. NULL if it has none. */
static const char *find_earlier_map(struct arena *arena, const struct settings *settings,
                                    const char *mapped, const char *earlier)
{
    struct str now = path_real(arena, mapped),
               home = arena_concat(arena, path_real(arena, settings->folder), STR("/")),
               way = path_relative(arena, home, arena_concat(arena, now, STR("/"))),
               before = path_real(arena, path_join(arena, path_real(arena, earlier), way).data);
    if (before.size && !str_equal(before, now) && file_is_folder(before.data))
        return before.data;
    if (earlier == settings->since && !settings->quiet)
        log_note(
            "%s has no copy of the mapped folder %s beside it, so each fault there counts as new",
            earlier, mapped);
    return NULL;
}

/* `folder` is that of the settings, or an earlier build. `net` is NULL for none. */
static struct checker *new_checker(const struct settings *settings, const char *folder,
                                   const struct net_settings *net)
{
    SCOPED(arena) arena = {0};
    enum parser_mode mode = settings->whole_pages ? PARSER_WHOLE : PARSER_FILTERED;
    /* With no folder the tree is never read, and links into the site are fetched like others. */
    struct site site = folder ? site_new(tree_new(folder, mode), settings->site_url)
                              : site_new(tree_new(".", mode), NULL);
    ARRAY_EACH (map, &settings->maps) {
        const char *mapped = map->folder;
        if (mapped && folder != settings->folder &&
            !(mapped = find_earlier_map(&arena, settings, mapped, folder)))
            continue;
        array_push(&site.maps, (struct mount){map->prefix, mapped ? tree_new(mapped, mode) : NULL,
                                              map->destination});
    }
    return checker_new(&settings->rules, site, net,
                       settings->jobs ? settings->jobs : platform_cpu_count());
}

struct checker *reading_new_checker(const struct settings *settings)
{
    return new_checker(settings, settings->folder, settings->offline ? NULL : &settings->net);
}

/* The inventories and search indexes are needed later by one thread alone, so they are read beside
 * the pages. */
static void read_share(void *context, size_t share)
{
    const struct tree_reading *reading = context;
    struct tree *tree = checker_tree(reading->checker);
    if (share == 0)
        tree_read_pages(tree, reading->checker->jobs, reading->progress);
    else
        builds_read_lists(&reading->checker->builds, tree);
}

static struct tree *read_tree(struct checker *checker, struct progress *progress)
{
    tree_walk(checker_tree(checker), checker->jobs);
    parallel_run(2, checker->jobs, read_share, &(struct tree_reading){checker, progress});
    facts_find(checker);
    return checker_tree(checker);
}

/* Whether the patterns leave anything of a page to check, as a target or among its links. They may
 * exclude every page as a target, if the aim is to check only the external links. */
static bool is_left(const struct checker *checker, const struct node *file)
{
    bool is_target = !checker_matches(checker, PATTERNS_EXCLUDE, file->path);
    if (!file->page || (is_target && !checker_matches(checker, PATTERNS_EXCLUDE_HREF, file->path)))
        return true;
    PAGE_EACH_REF (use, ref_at, file->page) {
        struct str href = ref_text(ref_at->ref);
        if (ref_at->ref->type == REF_LINK &&
            !checker_matches(checker, PATTERNS_EXCLUDE_HREF, href) &&
            (is_target || (checker->web && str_contains(href, "://") &&
                           !checker_matches(checker, PATTERNS_EXCLUDE, href))))
            return true;
    }
    return false;
}

bool reading_leaves_work(const struct checker *checker)
{
    ARRAY_EACH (file, &checker_tree(checker)->pages)
        if (!checker_excludes_page(checker, (*file)->path) && is_left(checker, *file))
            return true;
    return log_failure(
        "the patterns exclude every page in %s, so the run would pass whatever is broken; each is "
        "a regular expression that may match anywhere, so write one as ^https://example\\.org/",
        checker_tree(checker)->folder.data);
}

bool reading_read(struct checker *checker, struct progress *progress)
{
    const struct tree *tree = read_tree(checker, progress);
    if (tree->root->error)
        return log_failure("cannot read the folder %s: %s", tree->folder.data,
                           node_error(tree->root));
    return tree->pages.count ||
           log_failure(
               "no HTML page in %s; name the folder that 'make html' writes, such as _build/html",
               tree->folder.data);
}

/* A stranger's branch may add a symlink to any file of the machine, and a report may quote it. */
void reading_warn_of_symlinks(const struct checker *checker)
{
    const struct node *first_read = NULL;
    size_t read = 0;
    ARRAY_EACH (each, &checker_tree(checker)->outside_links) {
        const struct node *link = *each;
        if (link->type != NODE_FOLDER && node_was_read(link))
            first_read = read++ ? first_read : link;
        else if (link->type == NODE_FOLDER && !checker_excludes_page(checker, link->path))
            log_warning("%s is a symlink to a folder outside the tree: links into it are checked, "
                        "but its own are not",
                        link->path.data);
    }
    if (read == 1)
        log_warning("%s is a symlink to a file outside the tree, which was read",
                    first_read->path.data);
    else if (read)
        log_warning("%s and %zu more are symlinks to files outside the tree, which were read",
                    first_read->path.data, read - 1);
}

struct loader {
    struct snapshot *snapshot;
    enum snapshot_part part;
    const char *source;
    struct checker *checker;
    struct progress *progress;
    struct url url;
    struct answer answer;
};

/* This and the next two loaders give NULL, or what is wrong. */
static const char *load_folder(struct loader *loader, const struct settings *settings)
{
    struct snapshot *snapshot = loader->snapshot;
    struct checker *earlier = new_checker(settings, loader->source, NULL);
    const struct tree *tree = read_tree(earlier, loader->progress);
    struct buffer records = {0};
    const char *problem = tree->root->error ? node_error(tree->root)
                          : tree->pages.count
                              ? NULL
                              : "no HTML page in it; give an earlier build's output folder";
    if (!problem)
        records_write(earlier, &(struct links_from){0}, loader->part, &records);
    snapshot->folder = arena_copy(&snapshot->arena, tree->folder);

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
    SCOPED(buffer) bytes = {0};
    int error = file_read(loader->source, &bytes);
    if (error == ENOENT && loader->part == SNAPSHOT_LINKS)
        return "no such folder or file; name the base branch's snapshot or built pages";
    if (error)
        return file_error(error);
    return snapshot_unpack(loader->snapshot, buffer_str(&bytes), loader->part, loader->checker);
}

bool reading_load_earlier(struct snapshot *snapshot, enum snapshot_part part,
                          const struct settings *settings, struct checker *checker,
                          struct progress *progress)
{
    const char *option = part == SNAPSHOT_LINKS ? "--since" : "--against",
               *source = part == SNAPSHOT_LINKS ? settings->since : settings->against;
    struct loader loader = {snapshot, part, source, checker, .progress = progress};
    const char *problem = url_parse_web(&snapshot->arena, str_from(source), &loader.url)
                              ? load_url(&loader)
                          : file_is_folder(source) ? load_folder(&loader, settings)
                                                   : load_file(&loader);
    if (problem)
        return log_failure("%s %s: %s", option, source, problem);
    if (snapshot->has_other_settings)
        log_warning("%s was written with other options (--host, --site-url or --map), so what "
                    "depends on them counts as new",
                    source);
    TABLE_EACH (entry, &snapshot->pages) {
        const struct old_page *page = entry->value;
        if (page->error.size && part == SNAPSHOT_ANCHORS && !interrupt_requested())
            log_warning("cannot read %s/%s (%.*s), so its anchors are not compared", source,
                        page->path.data, STR_ARG(page->error));
    }
    return true;
}
