/* Finds the versions of a site, and tells each file that has a broken link which one it is in. */
#include "audit/auditor.h"

static size_t count_folders(struct str path)
{
    size_t count = 0;
    for (size_t i = 0; i < path.size; i++)
        count += path.data[i] == '/';
    return count;
}

static struct str take_digits(struct str *text)
{
    struct str digits = str_head(*text, 0);
    while (ascii_is_digit(str_at(*text, digits.size)))
        digits.size++;
    *text = str_skip(*text, digits.size);
    return digits;
}

/* Compares the numbers in two names as numbers, so that 2.9 comes before 2.10. */
static int compare_names(struct str a, struct str b)
{
    int order = 0;
    while (!order && (a.size || b.size)) {
        struct str x = take_digits(&a), y = take_digits(&b);
        order = x.size != y.size ? COMPARE(x.size, y.size) : str_compare(x, y);
        order = order ? order : str_compare(str_head(a, 1), str_head(b, 1));
        a = str_skip(a, 1);
        b = str_skip(b, 1);
    }
    return order;
}

static bool has_number(struct str name)
{
    return str_find_any(name, "0123456789") < name.size;
}

/* The root comes first, then names such as "stable", and then the numbers from high to low. */
static int compare_versions(const void *left, const void *right)
{
    struct str a = (*(struct version *const *)left)->folder,
               b = (*(struct version *const *)right)->folder;
    int order = COMPARE(count_folders(a), count_folders(b));
    order = order ? order : COMPARE(has_number(a), has_number(b));
    return order ? order : has_number(a) ? compare_names(b, a) : str_compare(a, b);
}

/* A pattern may name a folder with its last slash or without. */
static bool is_named_frozen(const struct checker *checker, struct str folder)
{
    return checker_matches(checker, PATTERNS_FROZEN, folder) ||
           (str_take_suffix(&folder, "/") && checker_matches(checker, PATTERNS_FROZEN, folder));
}

static struct version *version_of(struct auditor *auditor, struct table *versions,
                                  struct node *folder)
{
    const struct build *build = build_of(auditor->builds, auditor->tree, folder);
    struct node *root = build->root;
    struct version *version = table_get(versions, root->path);
    if (version)
        return version;
    version = arena_new(&auditor->outcomes->arena, struct version);
    version->folder = root->path;
    version->is_build = build_has_own_files(auditor->tree, root);
    /* A build inside a frozen one is frozen too. The root is the one that all others are inside. */
    const struct version *outer = root->parent ? version_of(auditor, versions, root->parent) : NULL;
    version->is_frozen = is_named_frozen(auditor->checker, root->path) ||
                         (outer && outer->folder.size && outer->is_frozen);
    table_enter(versions, root->path, NULL)->value = version;
    array_push(&auditor->outcomes->versions, version);
    return version;
}

void audit_versions(struct auditor *auditor)
{
    struct outcomes *outcomes = auditor->outcomes;
    struct tree *tree = auditor->tree;
    struct table versions = {0};
    ARRAY_EACH (page, &tree->pages)
        version_of(auditor, &versions, (*page)->parent)->pages++;
    ARRAY_EACH (holder, &outcomes->files) {
        struct link_file *file = &holder->file;
        const struct node *node = file->node ? file->node : tree_find(tree, tree->root, file->path);
        file->version =
            version_of(auditor, &versions, node && node->parent ? node->parent : tree->root);
        file->is_leftover = node && node->is_leftover;
    }
    array_sort(&outcomes->versions, compare_versions);
    for (size_t i = 0; i < outcomes->versions.count; i++)
        outcomes->versions.items[i]->index = (uint32_t)i;
    table_free(&versions);
}
