#include "compare/predecessors.h"

#include "base/path.h"
#include "base/url.h"

enum {
    TERM_SIZE = 8,
    MOST_PAGES_A_KEY = 32 /* a key that more pages have says little of any of them */
};

/* What is compared of a file. */
struct build_page {
    const struct old_page *old; /* NULL for the new file */
    struct str path, build, terms;
    bool has_terms; /* not a file that is no page, nor a baseline's page that is gone */
    size_t votes;   /* in the search at hand */
    const struct predecessors *compared_for; /* the last search that compared its terms */
};

struct candidate_list {
    struct build_page *first;
    size_t count;
    const struct candidate_list *next;
};

static int compare_hashes(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

struct str predecessors_terms_of(struct arena *arena, const struct page *page)
{
    SCOPED_ARRAY ARRAY(uint32_t) hashes = {0};
    PAGE_EACH_CONTENT_REF (use, ref_at, page) {
        struct str text = ref_text(ref_at->ref);
        /* A page that moves to another depth gets more or fewer of these. */
        while (str_take_prefix(&text, "../"))
            continue;
        array_push(&hashes, (uint32_t)str_fingerprint(password_hide(arena, text)));
    }
    array_sort(&hashes, compare_hashes);
    char *terms = arena_alloc(arena, hashes.count * TERM_SIZE + 1), *end = terms;
    ARRAY_EACH (hash, &hashes)
        for (int shift = 28; shift >= 0 && (hash == hashes.items || *hash != hash[-1]); shift -= 4)
            *end++ = "0123456789abcdef"[*hash >> shift & 15];
    return str_between(terms, end);
}

struct str predecessors_build_of(struct checker *checker, const struct node *file)
{
    return file && file->parent ? checker_build(checker, file)->root->path : STR("");
}

/* With only --links-from, no tree has been walked. */
static const struct node *find_now(const struct predecessor_finder *finder, struct str path)
{
    struct tree *tree = checker_tree(finder->checker);
    return tree->root->walked ? tree_find(tree, tree->root, path) : NULL;
}

/* A file as the new tree has it. */
static struct build_page describe(struct predecessor_finder *finder, struct str path)
{
    const struct node *file = find_now(finder, path);
    struct build_page candidate = {
        .path = path,
        .build = predecessors_build_of(finder->checker, file),
        .has_terms = file && file->is_page && file->page,
    };
    if (candidate.has_terms)
        candidate.terms = predecessors_terms_of(finder->arena, file->page);
    return candidate;
}

static struct str path_in_build(const struct build_page *file)
{
    return str_skip(file->path, file->build.size);
}

/* A file is looked up by its name, by all its terms together, and by each term. */
static size_t count_keys(const struct build_page *file)
{
    return 2 + file->terms.size / TERM_SIZE;
}

static struct str key_of(const struct build_page *file, size_t index)
{
    if (index < 2)
        return index ? file->terms : page_name(path_in_build(file));
    return str_head(str_skip(file->terms, (index - 2) * TERM_SIZE), TERM_SIZE);
}

static void list_file(struct predecessor_finder *finder, struct str key, struct build_page *file)
{
    struct table_entry *entry = table_enter(&finder->by_key, key, NULL);
    const struct candidate_list *list = entry->value;
    if (!list || list->count < MOST_PAGES_A_KEY)
        entry->value = arena_duplicate(
            finder->arena, &(struct candidate_list){file, list ? list->count + 1 : 1, list},
            sizeof(*list));
}

static void list_old_files(struct predecessor_finder *finder)
{
    TABLE_EACH (entry, &finder->old->files) {
        const struct old_page *old = entry->value;
        struct build_page *file = arena_new(finder->arena, struct build_page);
        /* A baseline has only the paths of its pages, so today's pages are compared in their place.
         */
        *file = finder->old->is_baseline
                    ? describe(finder, old->path)
                    : (struct build_page){.path = old->path,
                                          .build = old->build,
                                          .terms = old->terms,
                                          .has_terms = path_is_page(old->path)};
        file->old = old;
        table_add(&finder->old_builds, file->build, NULL);
        list_file(finder, file->path, file);
        for (size_t i = 0; i < count_keys(file); i++)
            list_file(finder, key_of(file, i), file);
    }
}

/* Whether two pages share at least half of the smaller one's terms. A single one is not enough,
 * since it may be the very link that is in question. */
static bool are_alike(struct str a, struct str b)
{
    size_t shared = 0, fewer = (a.size < b.size ? a.size : b.size) / TERM_SIZE;
    for (size_t i = 0, j = 0; i + TERM_SIZE <= a.size && j + TERM_SIZE <= b.size;) {
        int order = memcmp(a.data + i, b.data + j, TERM_SIZE);
        shared += order == 0;
        i += order <= 0 ? TERM_SIZE : 0;
        j += order >= 0 ? TERM_SIZE : 0;
    }
    return (shared * 2 >= fewer && shared > 1) || str_equal(a, b);
}

/* A stub or a leftover may stay where a renamed page was. */
static bool is_gone(struct predecessor_finder *finder, const struct build_page *old)
{
    const struct node *now = find_now(finder, old->path);
    return !now || (now->page && now->page->refresh) ||
           (now->is_leftover && !old->old->was_leftover && !finder->old->is_baseline);
}

static bool may_continue(struct predecessor_finder *finder, const struct build_page *old,
                         const struct build_page *new)
{
    bool is_in_new_build = !table_find(&finder->old_builds, new->build);
    if (!old->has_terms || !new->has_terms) {
        struct str path = path_in_build(new);
        return is_in_new_build && str_has_suffix(old->path, path) &&
               (old->path.size == path.size ||
                old->path.data[old->path.size - path.size - 1] == '/');
    }
    /* A baseline lists only pages with faults. In a build that it knows, any other page may have
     * existed already. */
    if (!str_equal(old->build, new->build) && finder->old->is_baseline && !is_in_new_build)
        return false;
    if (is_gone(finder, old))
        return true;
    if (!str_equal(old->build, new->build) &&
        str_equal(page_name(path_in_build(old)), page_name(path_in_build(new))))
        return true;
    /* Pages of one build often have a file name and a few headings in common. */
    return str_equal(path_name(old->path), path_name(new->path)) &&
           str_equal(old->terms, new->terms);
}

/* Whether two folders differ only in the first part that has a number, as en/1.0/ and en/v2/ do. */
static bool are_one_series(struct str a, struct str b)
{
    size_t in_a = str_find_any(a, ASCII_DIGITS), in_b = str_find_any(b, ASCII_DIGITS);
    struct str after_a = str_skip(a, in_a), after_b = str_skip(b, in_b);
    str_take_until(&after_a, '/');
    str_take_until(&after_b, '/');
    return in_a < a.size && in_b < b.size && str_equal(after_a, after_b) &&
           str_equal(path_folder(str_head(a, in_a)), path_folder(str_head(b, in_b)));
}

/* Of the numbered versions of a page, a new one continues only the highest that is not above it, or
 * else the lowest. A fault that 2.0 had mended is new in 3.0, though 1.0 still has it. */
static struct build_page *in_nearest_version(struct predecessor_finder *finder,
                                             struct build_page *old, const struct build_page *new)
{
    bool has_number = str_find_any(new->build, ASCII_DIGITS) < new->build.size;
    if (!has_number && is_gone(finder, old))
        return old;
    SCOPED(arena) scratch = {0};
    TABLE_EACH (build, &finder->old_builds) {
        bool is_above = has_number && version_compare(old->build, new->build) > 0;
        int order = version_compare(build->key, old->build);
        bool is_nearer =
            is_above ? order < 0
                     : order > 0 && (!has_number || version_compare(build->key, new->build) <= 0);
        const struct candidate_list *list =
            is_nearer && are_one_series(build->key, old->build)
                ? table_get(&finder->by_key, arena_concat(&scratch, build->key, path_in_build(old)))
                : NULL;
        old = list ? list->first : old;
    }
    return old;
}

static int compare_votes(const void *left, const void *right)
{
    const struct build_page *a = *(struct build_page *const *)left,
                            *b = *(struct build_page *const *)right;
    return a->votes != b->votes ? COMPARE(b->votes, a->votes) : str_compare(a->path, b->path);
}

static void find_alike(struct predecessor_finder *finder, struct str path,
                       struct predecessors *found)
{
    if (!table_count(&finder->by_key))
        list_old_files(finder);
    struct build_page new = describe(finder, path);
    SCOPED_ARRAY ARRAY(struct build_page *) candidates = {0};
    for (size_t i = 0; i < count_keys(&new); i++) {
        const struct candidate_list *list = table_get(&finder->by_key, key_of(&new, i));
        /* A rare key counts for more. */
        for (size_t weight = list ? MOST_PAGES_A_KEY / list->count : 0; list; list = list->next) {
            if (!list->first->votes)
                array_push(&candidates, list->first);
            list->first->votes += weight;
        }
    }
    array_sort(&candidates, compare_votes);
    size_t compared = 0;
    ARRAY_EACH (each, &candidates) {
        struct build_page *old = *each;
        old->votes = 0;
        if (compared == MOST_PREDECESSORS || !may_continue(finder, old, &new))
            continue;
        old = in_nearest_version(finder, old, &new);
        if (old->compared_for == found)
            continue;
        old->compared_for = found;
        compared++;
        if (!old->has_terms || are_alike(old->terms, new.terms)) {
            found->is_gone[found->count] = is_gone(finder, old);
            found->pages[found->count++] = old->old;
            found->has_stayed |=
                str_equal(path_folder(path_in_build(old)), path_folder(path_in_build(&new)));
        }
    }
}

const struct predecessors *predecessors_of(struct predecessor_finder *finder, struct str path)
{
    struct table_entry *entry = table_enter(&finder->known, path, finder->arena);
    if (entry->value)
        return entry->value;
    struct predecessors *found = entry->value = arena_new(finder->arena, struct predecessors);
    const struct old_page *same = table_get(&finder->old->files, path);
    if (same)
        *found = (struct predecessors){.pages = {same}, .count = 1, .has_stayed = true};
    else if (find_now(finder, path))
        find_alike(finder, entry->key, found);
    return found;
}
