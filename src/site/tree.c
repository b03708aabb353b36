#include "site/tree.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/json.h"
#include "base/parallel.h"
#include "base/path.h"

#include <errno.h>

enum {
    /* Neighbouring pages share most of their HTML, so a worker takes several at a time. */
    SHORTEST_TURN = 8,
    HEAD_SIZE = 2048,
    LFS_POINTER_LIMIT = 1024 /* a pointer is smaller */
};

/* What tree_test_head() remembers. */
enum {
    UNTESTED,
    TEST_FAILED,
    TEST_HELD
};

bool path_is_static(struct str path)
{
    return str_starts(path, "_static/") || str_contains(path, "/_static/");
}

const char *node_error(const struct node *node)
{
    return node->error == NODE_UNPARSABLE    ? "libxml2 gave up on it"
           : node->error == NODE_INTERRUPTED ? "the run was interrupted"
                                             : file_error(node->error);
}

struct tree *tree_new(const char *folder, enum parser_mode mode)
{
    struct tree *tree = memory_zeroed(1, sizeof(*tree));
    pthread_mutex_init(&tree->lock, NULL);
    pthread_mutex_init(&tree->originals_lock, NULL);
    tree->mode = mode;
    tree->passages.arena = tree->anchor_maps.arena = &tree->arena;
    tree->hosting = hosting_find(STR("static"));
    tree->folder = arena_copy(&tree->arena, str_from(folder));
    tree->real_folder = path_real(&tree->arena, folder);
    tree->root = arena_keep(&tree->arena, (struct node){.path = STR(""), .type = NODE_FOLDER});
    array_push_in(&tree->arena, &tree->parsers, parser_new(mode));
    return tree;
}

void tree_set_host(struct tree *tree, const struct hosting *hosting, const struct url *site)
{
    tree->hosting = hosting;
    tree->url = *site;
    const struct node *file =
        hosting->statuses ? tree_child(tree, tree->root, STR(HOST_RULES_NAME)) : NULL;
    if (!file)
        return;
    SCOPED(buffer) bytes = {0};
    int error = tree_read(tree, file, &bytes);
    tree->host_rules = host_rules_new(hosting, site, error ? STR("") : buffer_str(&bytes));
    tree->host_rules->error = error;
    struct str prefix = host_rules_find_prefix(tree->host_rules);
    tree->is_server_root = !prefix.size || tree_find(tree, tree->root, prefix);
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    host_rules_free(tree->host_rules);
    TABLE_EACH (entry, &tree->anchor_maps)
        json_decref(entry->value);
    table_free(&tree->originals);
    arena_free(&tree->original_keys);
    ARRAY_EACH (parser, &tree->parsers)
        parser_free(*parser);
    arena_free(&tree->arena);
    pthread_mutex_destroy(&tree->lock);
    pthread_mutex_destroy(&tree->originals_lock);
    free(tree);
}

struct str tree_path(const struct tree *tree, struct arena *arena, const struct node *node)
{
    return path_join(arena, tree->folder, node->path);
}

/* False for a symlink that leads nowhere: to a web server there is no such file. */
static bool find_type(const struct tree *tree, struct arena *arena, const struct node *folder,
                      struct folder_entry entry, struct node *node)
{
    node->is_symlink = entry.type == TYPE_SYMLINK;
    int error = 0;
    if (node->is_symlink || entry.type == TYPE_NONE)
        error = file_type(path_join(arena, tree_path(tree, arena, folder), entry.name).data,
                          &entry.type);
    node->type = entry.type == TYPE_FOLDER          ? NODE_FOLDER
                 : error || entry.type == TYPE_FILE ? NODE_FILE
                                                    : NODE_SPECIAL;
    return !error || error == EACCES;
}

static void add_entry(const struct tree *tree, struct arena *arena, struct node *folder,
                      struct folder_entry entry)
{
    struct str name = entry.name;
    struct node *node = arena_new(arena, struct node);
    if (!find_type(tree, arena, folder, entry, node)) {
        if (!folder->dead_symlinks)
            folder->dead_symlinks = arena_keep(arena, (struct table){.arena = arena});
        if (node->is_symlink)
            table_add(folder->dead_symlinks, name, arena);
        return;
    }
    node->parent = folder;
    node->aliased = folder->aliased;
    node->path = arena_concat(arena, folder->path, name);
    if (node->type == NODE_FOLDER)
        node->path = arena_concat(arena, node->path, STR("/"));
    node->is_page = node->type != NODE_FOLDER && path_is_page(name);
    if (node->is_symlink) {
        struct str real = path_real(arena, tree_path(tree, arena, node).data);
        struct str beside = path_real(arena, tree_path(tree, arena, folder).data);
        node->leads_outside = !path_is_inside(real, tree->real_folder);
        if (node->type == NODE_FOLDER)
            node->aliased = !node->leads_outside && path_is_inside(real, beside) &&
                            path_folder(real).size == beside.size + 1;
    }
    name.data = node->path.data + folder->path.size;
    table_enter(&folder->children, name, NULL)->value = node;
}

static void list_folder(const struct tree *tree, struct arena *arena, struct node *folder)
{
    SCOPED(arena) names = {0};
    SCOPED_ARRAY folder_listing entries = {0};
    folder->children.arena = arena; /* nothing is added after this call */
    folder->error = file_list(&names, tree_path(tree, &names, folder).data, &entries);
    ARRAY_EACH (entry, &entries)
        add_entry(tree, arena, folder, *entry);
}

int tree_read_part(const struct tree *tree, const struct node *file, size_t offset, size_t limit,
                   struct buffer *contents)
{
    if (file->type != NODE_FILE)
        return FILE_NOT_REGULAR;
    SCOPED(buffer) path = {0};
    buffer_format(&path, "%s/%s", tree->folder.data, file->path.data);
    return file_read_part(path.data, offset, limit, contents);
}

int tree_read(const struct tree *tree, const struct node *file, struct buffer *contents)
{
    return tree_read_part(tree, file, 0, SIZE_MAX, contents);
}

bool tree_test_head(const struct tree *tree, const struct node *file, atomic_uchar *memo,
                    bool (*test)(struct str head))
{
    if (atomic_load(memo) == UNTESTED) {
        SCOPED(buffer) head = {0};
        bool holds = !tree_read_part(tree, file, 0, HEAD_SIZE, &head) && test(buffer_str(&head));
        atomic_store(memo, holds ? TEST_HELD : TEST_FAILED);
    }
    return atomic_load(memo) == TEST_HELD;
}

/* A checkout without Git LFS has a short text, a pointer, in place of each large file. */
static bool lfs_is_pointer(struct str head)
{
    return head.size < LFS_POINTER_LIMIT &&
           str_starts(head, "version https://git-lfs.github.com/spec/v1") &&
           str_contains(head, "\noid sha256:") && str_contains(head, "\nsize ");
}

bool tree_is_lfs_pointer(const struct tree *tree, struct node *file)
{
    /* Most files are too large to be one, which is seen without opening them. */
    if (atomic_load(&file->is_lfs_pointer) == UNTESTED) {
        SCOPED(arena) scratch = {0};
        struct file_status status;
        if (platform_status(tree_path(tree, &scratch, file).data, true, &status) == 0 &&
            status.size >= LFS_POINTER_LIMIT)
            atomic_store(&file->is_lfs_pointer, TEST_FAILED);
    }
    return tree_test_head(tree, file, &file->is_lfs_pointer, lfs_is_pointer);
}

static bool is_whole_document(struct str bytes)
{
    struct str head = str_head(bytes, HEAD_SIZE);
    return str_find_nocase(head, "<!doctype") < head.size ||
           str_find_nocase(head, "<html") < head.size || str_find_nocase(head, "<body") < head.size;
}

/* The versions of a site have many files in common, such as the theme's style sheets. This gives
 * the links of an equal file that has been parsed, or else parses this one. The key only chooses
 * the file to compare with. */
static const struct page *parse_once(struct tree *tree, const struct node *file,
                                     struct parser *parser, struct str bytes, struct buffer *other)
{
    /* Source listings are large, and all code. */
    bool keeps_excerpts = tree->keeps_excerpts && file->is_page &&
                          !str_starts(file->path, "_modules/") &&
                          !str_contains(file->path, "/_modules/");
    bool is_xml = str_ends_nocase(file->path, ".xhtml") || str_ends_nocase(file->path, ".svg");
    enum syntax syntax = is_xml ? SYNTAX_XML : path_is_page(file->path) ? SYNTAX_HTML : SYNTAX_CSS;
    uint64_t key[] = {str_hash(path_name(file->path)) ^ str_hash(str_head(bytes, HEAD_SIZE)),
                      str_hash(str_tail(bytes, HEAD_SIZE)),
                      (uint64_t)bytes.size << 8 | (uint64_t)syntax << 1 | keeps_excerpts};
    pthread_mutex_lock(&tree->originals_lock);
    struct table_entry *entry = table_enter(
        &tree->originals, (struct str){(const char *)key, sizeof(key)}, &tree->original_keys);
    const struct node *original = entry->value;
    entry->value = (void *)file;
    pthread_mutex_unlock(&tree->originals_lock);
    if (original && node_was_read(original) && !original->error &&
        tree_read(tree, original, other) == 0 && str_equal(buffer_str(other), bytes))
        return original->page;
    parser_keep_excerpts(parser, keeps_excerpts);
    return parser_read(parser, bytes, syntax, STR(""));
}

static void parse_file(struct tree *tree, struct node *file, struct parser *parser,
                       struct buffer *bytes, struct buffer *other)
{
    file->error = interrupt_requested() ? NODE_INTERRUPTED : tree_read(tree, file, bytes);
    if (file->error)
        return;
    atomic_store(&file->is_lfs_pointer,
                 lfs_is_pointer(buffer_str(bytes)) ? TEST_HELD : TEST_FAILED);
    file->is_snippet =
        file->is_page && path_is_static(file->path) && !is_whole_document(buffer_str(bytes));
    file->page = parse_once(tree, file, parser, buffer_str(bytes), other);
    if (!file->page)
        file->error = NODE_UNPARSABLE;
}

static void make_ready(struct tree *tree, struct node *node)
{
    if (atomic_load_explicit(&node->ready, memory_order_acquire))
        return;
    pthread_mutex_lock(&tree->lock);
    if (!atomic_load(&node->ready)) {
        SCOPED(buffer) bytes = {0}, other = {0};
        if (node->type == NODE_FOLDER)
            list_folder(tree, &tree->arena, node);
        else
            parse_file(tree, node, tree->parsers.items[0], &bytes, &other);
        atomic_store(&node->ready, true);
    }
    pthread_mutex_unlock(&tree->lock);
}

const struct table *tree_children(struct tree *tree, struct node *folder)
{
    make_ready(tree, folder);
    return &folder->children;
}

struct node *tree_child(struct tree *tree, struct node *folder, struct str name)
{
    return folder->type == NODE_FOLDER ? table_get(tree_children(tree, folder), name) : NULL;
}

struct node *tree_find(struct tree *tree, struct node *folder, struct str path)
{
    struct node *node = folder;
    while (node && path.size) {
        struct str name = str_take_until(&path, '/');
        if (!name.size)
            continue;
        struct node *child = tree_child(tree, node, name);
        if (!child && node->type == NODE_FOLDER && node->error)
            return node;
        node = child;
    }
    return node;
}

struct node *tree_follow_plain(struct tree *tree, struct node *folder, struct str path)
{
    while (folder && str_take_prefix(&path, "../"))
        folder = folder->parent;
    /* Any of these may make a URL mean something other than the file of that name. */
    if (!folder || str_find_any(path, "%:?\\ \t\r\n") < path.size ||
        (unsigned char)str_at(path, 0) < ' ' || str_starts(path, "/") || str_ends(path, "/"))
        return NULL;
    return tree_find(tree, folder, path);
}

bool tree_has_dead_symlink(struct tree *tree, struct str path)
{
    for (struct node *folder = tree->root; folder->type == NODE_FOLDER && path.size;) {
        struct str name = str_take_until(&path, '/');
        struct node *child = tree_child(tree, folder, name);
        if (!child)
            return folder->dead_symlinks && table_find(folder->dead_symlinks, name);
        folder = child;
    }
    return false;
}

const struct page *tree_page(struct tree *tree, struct node *file)
{
    make_ready(tree, file);
    return file->page;
}

static int compare_paths(const void *a, const void *b)
{
    return str_compare((*(struct node *const *)a)->path, (*(struct node *const *)b)->path);
}

static void walk_folder(struct tree *tree, struct node *folder)
{
    folder->walked = true;
    SCOPED_ARRAY node_array children = {0};
    TABLE_EACH (entry, &folder->children) {
        struct node *child = entry->value;
        if (child->is_page || (child->type == NODE_FOLDER && !str_is(entry->key, ".git") &&
                               !str_is(entry->key, ".doctrees")))
            array_push(&children, child);
        if (child->leads_outside)
            array_push_in(&tree->arena, &tree->outside_links, child);
    }
    array_sort(&children, compare_paths);
    ARRAY_EACH (child, &children) {
        (*child)->walked = (*child)->is_page;
        if ((*child)->is_page)
            array_push_in(&tree->arena, &tree->pages, *child);
        else if (!(*child)->is_symlink)
            array_push_in(&tree->arena, &tree->folders, *child);
    }
}

/* The folders at one depth, from `next` to the end of tree->folders. They are listed side by side,
 * without the lock, since nothing else uses a tree while it is walked. */
struct level {
    const struct tree *tree;
    struct arena *arenas;
    atomic_size_t next;
};

static void list_share(void *context, size_t share)
{
    struct level *level = context;
    const node_array *folders = &level->tree->folders;
    for (size_t i; (i = atomic_fetch_add(&level->next, 1)) < folders->count;)
        if (!atomic_exchange(&folders->items[i]->ready, true))
            list_folder(level->tree, &level->arenas[share], folders->items[i]);
}

void tree_walk(struct tree *tree, size_t jobs)
{
    if (tree->folders.count)
        return;
    array_push_in(&tree->arena, &tree->folders, tree->root);
    struct arena *arenas = arena_zeroed(&tree->arena, jobs, sizeof(*arenas));
    for (size_t done = 0, end; done < (end = tree->folders.count);) {
        size_t shares = parallel_thread_count(end - done, SHORTEST_TURN, jobs);
        parallel_run(shares, shares, list_share, &(struct level){tree, arenas, done});
        while (done < end)
            walk_folder(tree, tree->folders.items[done++]);
    }
    for (size_t i = 0; i < jobs; i++)
        arena_adopt(&tree->arena, &arenas[i]);
    array_sort(&tree->outside_links, compare_paths);
}

struct file_queue {
    struct tree *tree;
    const node_array *files;
    struct progress *progress;
    size_t jobs;
    atomic_size_t next, done;
};

/* Claims the next files, and gives how many. */
static size_t take_turn(struct file_queue *queue, size_t *first)
{
    size_t total = queue->files->count, count;
    *first = atomic_load(&queue->next);
    do {
        size_t left = total - *first;
        count = left / (2 * queue->jobs) + SHORTEST_TURN;
        count = count < left ? count : left;
    } while (!atomic_compare_exchange_weak(&queue->next, first, *first + count));
    return count;
}

static void read_share(void *context, size_t share)
{
    struct file_queue *queue = context;
    const node_array *files = queue->files;
    struct parser *parser = queue->tree->parsers.items[share];
    SCOPED(buffer) bytes = {0}, other = {0};
    for (size_t first, count; (count = take_turn(queue, &first));) {
        for (size_t i = first; i < first + count; i++) {
            struct node *file = files->items[i];
            size_t done = atomic_fetch_add(&queue->done, 1);
            if (share == 0 && progress_is_due(queue->progress))
                progress_show(queue->progress, done, files->count, "page", STR(" read"));
            if (atomic_load(&file->ready))
                continue;
            parse_file(queue->tree, file, parser, &bytes, &other);
            file->reader = (unsigned)share;
            atomic_store(&file->ready, true);
        }
    }
    parser_trim(parser);
}

void tree_read_files(struct tree *tree, const node_array *files, struct progress *progress)
{
    size_t jobs = parallel_thread_count(files->count, SHORTEST_TURN, tree->parsers.count);
    parallel_run(
        jobs, jobs, read_share,
        &(struct file_queue){.tree = tree, .files = files, .progress = progress, .jobs = jobs});
    progress_clear(progress);
}

void tree_read_pages(struct tree *tree, size_t jobs, struct progress *progress)
{
    tree_walk(tree, jobs);
    /* A file may have been repaired since it was parsed. */
    table_free(&tree->originals);
    while (tree->parsers.count < parallel_thread_count(tree->pages.count, SHORTEST_TURN, jobs))
        array_push_in(&tree->arena, &tree->parsers, parser_new(tree->mode));
    tree_read_files(tree, &tree->pages, progress);
}
