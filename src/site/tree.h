/* A folder of built pages: the checked tree, a mapped folder or an earlier build.
 *
 * Names are matched against folder listings, never by asking the system for a path. So letter case
 * counts on every file system, and no spelling of a link can lead outside. A folder is listed and
 * a page is parsed when it is first needed; tree_walk(), tree_read_pages() and tree_read_files() do
 * that in bulk. Those three are for the main thread: the walk must have the tree to itself, and no
 * other thread may parse during the other two. Any thread may call the rest. */
#ifndef SITE_TREE_H
#define SITE_TREE_H

#include "base/buffer.h"
#include "base/log.h"
#include "html/parser.h"
#include "site/host_rules.h"
#include "site/page_name.h"

#include <pthread.h>
#include <stdatomic.h>

enum node_type {
    NODE_FILE,
    NODE_FOLDER,
    NODE_SPECIAL
};

struct node {
    struct str path; /* from the root, ending in a NUL; a folder's ends in '/', the root's is "" */
    struct node *parent;
    enum node_type type;
    bool is_page, is_symlink;
    bool walked;        /* the walk came to it */
    bool aliased;       /* under a symlink such as stable -> 2.1, so its links work as there */
    bool leads_outside; /* a symlink to something that is not in the tree */

    atomic_bool ready; /* listed or parsed; the members below may be read once this is set */
    int error;         /* why that failed, for node_error() */
    struct table children;
    struct table *dead_symlinks; /* a folder's, by name; NULL if it has none */
    const struct page *page;
    unsigned reader; /* which worker parsed it; its pages share chunks */
    bool is_snippet; /* a piece of HTML under _static/, which a script may put into other pages */

    bool is_leftover;      /* only an earlier build made this page; see check/facts.c */
    bool can_be_deleted;   /* it surely is one, and no page that stays links to it */
    atomic_bool is_linked; /* by another file; kept only under _static/ */
    atomic_uchar is_lfs_pointer, declares_bare_links; /* for tree_test_head() */
};

typedef ARRAY(struct node *) node_array;

struct tree {
    struct str folder; /* as the user named it */
    struct str real_folder;
    struct node *root;
    enum parser_mode mode;
    bool keeps_excerpts; /* of its pages; set it before any is read */
    const struct hosting *hosting;
    struct url url;                /* where it is served; URL_LOCAL if that is not known */
    bool is_server_root;           /* its _redirects file shows that it is served at "/" */
    struct host_rules *host_rules; /* NULL if it has none that its host reads */
    /* Set by tree_walk(). A folder's pages come together, and in order. */
    node_array pages, folders;
    node_array outside_links; /* symlinks that lead out of the tree; such folders are not walked */

    pthread_mutex_t lock; /* guards the members below, and all that is done on first need */
    struct arena arena;
    struct table passages;    /* that libxml2 has parsed; see site/page_reader.h */
    struct table anchor_maps; /* a file's path -> json_t or NULL; see site/anchor_redirects.h */
    ARRAY(struct parser *) parsers; /* the first one parses on first need */

    pthread_mutex_t originals_lock; /* guards the members below */
    struct table originals;         /* a key of a file's contents -> the latest node that had it */
    struct arena original_keys;
};

enum {
    NODE_UNPARSABLE = -100,
    NODE_INTERRUPTED = -101
};

/* Touches no file yet, but to resolve the folder's symlinks. */
struct tree *tree_new(const char *folder, enum parser_mode mode);
void tree_free(struct tree *tree);

/* Says how the tree is served, and reads its rules. `site` is its URL. Call it before all else. */
void tree_set_host(struct tree *tree, const struct hosting *hosting, const struct url *site);

/* Finds every page outside .git, .doctrees and symlinked folders. A second call does nothing. */
void tree_walk(struct tree *tree, size_t jobs);
/* Walks, then parses every page on `jobs` threads. */
void tree_read_pages(struct tree *tree, size_t jobs, struct progress *progress);
/* Parses further files, such as style sheets, on at most as many threads as the pages had. */
void tree_read_files(struct tree *tree, const node_array *files, struct progress *progress);

/* Whether a file has been opened to be parsed. Only then may its `page` be read, since another
 * thread may be parsing it on first need. */
static inline bool node_was_read(const struct node *file)
{
    return atomic_load(&file->ready);
}

/* A folder's entries: name -> struct node, in no particular order. */
const struct table *tree_children(struct tree *tree, struct node *folder);
/* An entry of a folder, or NULL. */
struct node *tree_child(struct tree *tree, struct node *folder, struct str name);
/* What a decoded path from `folder` leads to, or NULL. If a folder on the way cannot be listed,
 * that folder is the result, and its `error` is set. */
struct node *tree_find(struct tree *tree, struct node *folder, struct str path);
/* The same for the path of a link, which is much quicker than resolving it as a URL. NULL also if
 * the path is not a plain relative one. */
struct node *tree_follow_plain(struct tree *tree, struct node *folder, struct str path);

/* Whether a path that tree_find() does not find is, or goes through, a symlink to nothing. */
bool tree_has_dead_symlink(struct tree *tree, struct str path);

/* The ids and links of a page, an SVG file or a style sheet. NULL if it cannot be read. */
const struct page *tree_page(struct tree *tree, struct node *file);
/* A file's bytes, as file_read() gives them. */
int tree_read(const struct tree *tree, const struct node *file, struct buffer *contents);
/* Some of them, as file_read_part() gives them. */
int tree_read_part(const struct tree *tree, const struct node *file, size_t offset, size_t limit,
                   struct buffer *contents);
/* Whether a test holds for a file's first kilobytes. The answer is remembered in `memo`. */
bool tree_test_head(const struct tree *tree, const struct node *file, atomic_uchar *memo,
                    bool (*test)(struct str head));
bool tree_is_lfs_pointer(const struct tree *tree, struct node *file);
/* The path by which the user can open a node. */
struct str tree_path(const struct tree *tree, struct arena *arena, const struct node *node);

const char *node_error(const struct node *node);
bool path_is_static(struct str path);

#endif
