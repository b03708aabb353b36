#include "cli/reading.h"

#include "base/file.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/path.h"

struct reading {
    struct checker *checker;
    struct builds *builds;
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

struct checker *reading_new_checker(const struct settings *settings, const char *folder,
                                    bool is_online)
{
    struct arena arena = {0};
    enum parser_mode mode = settings->whole_pages ? PARSER_WHOLE : PARSER_FILTERED;
    /* With no folder the tree is never read, and links into the site are fetched like others. */
    struct site site = folder ? site_new(tree_new(folder, mode), settings->site_url)
                              : site_new(tree_new(".", mode), NULL);
    ARRAY_EACH (map, &settings->maps) {
        const char *mapped = map->folder;
        if (mapped && folder != settings->folder &&
            !(mapped = find_earlier_map(&arena, settings, mapped, folder)))
            continue;
        site_map(&site, &(struct mount){map->prefix, mapped ? tree_new(mapped, mode) : NULL,
                                        map->destination});
    }
    arena_free(&arena);
    return checker_new(&settings->rules, site, is_online ? &settings->net : NULL,
                       settings->jobs ? settings->jobs : parallel_cpu_count());
}

/* The inventories are needed later by one thread alone, so they are read beside the pages. */
static void read_share(void *context, size_t share)
{
    const struct reading *reading = context;
    struct tree *tree = checker_tree(reading->checker);
    if (share == 0)
        tree_read_pages(tree, reading->checker->jobs, reading->progress);
    else if (checker_wants(reading->checker, KIND_STALE_INVENTORY))
        ARRAY_EACH (folder, &tree->folders)
            build_inventory(build_of(reading->builds, tree, *folder));
}

bool reading_read(struct checker *checker, struct builds *builds, struct progress *progress)
{
    struct tree *tree = checker_tree(checker);
    tree_walk(tree, checker->jobs);
    parallel_run(2, checker->jobs, read_share, &(struct reading){checker, builds, progress});
    if (tree->root->error)
        return log_failure("cannot read the folder %s: %s", tree->folder.data,
                           node_error(tree->root));
    return tree->pages.count ||
           log_failure(
               "no HTML page in %s; name the folder that 'make html' writes, such as _build/html",
               tree->folder.data);
}

/* A branch may bring a symlink to any file of the machine, and a report quotes what it reads. */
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
