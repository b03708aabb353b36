#include "check/plain_links.h"

static struct node *follow_path(struct tree *tree, struct node *folder, struct str path)
{
    while (folder && str_take_prefix(&path, "../"))
        folder = folder->parent;
    /* Any of these may make a URL mean something other than the file of that name. */
    if (!folder || str_find_any(path, "%:?\\ \t\r\n") < path.size ||
        (unsigned char)str_at(path, 0) < ' ' || str_starts(path, "/") || str_ends(path, "/"))
        return NULL;
    return tree_find(tree, folder, path);
}

/* The page that `href` leads to, if that is a plain relative path to a page that was read and is no
 * stub, with a fragment, if any, that stands there exactly once. */
static const struct node *find_good(struct tree *tree, struct node *page, struct str href)
{
    struct str id = href, path = str_take_until(&id, '#');
    struct node *file = path.size ? follow_path(tree, page->parent, path) : page;
    if (!file || !file->walked || !file->page || file->page->refresh || href.size > URL_SIZE_LIMIT)
        return NULL;
    if (file->is_snippet || file->is_leftover || tree_is_lfs_pointer(tree, file))
        return NULL;
    bool is_good =
        !id.size || (str_find_any(id, "~\t\r\n") == id.size && (unsigned char)str_last(id) > ' ' &&
                     page_count_id(file->page, id) == 1);
    return is_good ? file : NULL;
}

struct plain_links plain_links_new(const struct checker *checker)
{
    const struct host_rules *host_rules = checker_tree(checker)->host_rules;
    const pattern_array *patterns = checker->rules->patterns;
    return (struct plain_links){
        .checker = checker,
        .is_possible = !(host_rules && host_rules->may_hide_files) &&
                       !(url_is_web(&checker->site.home.prefix) && checker->site.maps.count),
        .has_target_patterns =
            patterns[PATTERNS_EXCLUDE].count || patterns[PATTERNS_IGNORE_ANCHOR].count};
}

void plain_links_free(struct plain_links *links)
{
    table_free(&links->targets);
    table_free(&links->hrefs);
    arena_free(&links->arena);
    buffer_free(&links->name);
}

/* `tried` is for one use of patterns, or for two that see the same text. */
static bool matches_once(struct plain_links *links, struct table *tried, struct str text,
                         enum pattern_use use, enum pattern_use other_use)
{
    size_t count = table_count(tried);
    struct table_entry *entry = table_enter(tried, text, &links->arena);
    if (table_count(tried) > count &&
        (checker_matches(links->checker, use, text) ||
         (other_use != use && checker_matches(links->checker, other_use, text))))
        entry->value = tried;
    return entry->value != NULL;
}

static bool target_matches(struct plain_links *links, const struct node *file, struct str href)
{
    struct str id = href;
    str_take_until(&id, '#');
    links->name.size = 0;
    buffer_add(&links->name, file->path);
    buffer_add_text(&links->name, id.size ? "#" : "");
    buffer_add(&links->name, fragment_decode(&links->arena, id));
    return matches_once(links, &links->targets, buffer_str(&links->name), PATTERNS_EXCLUDE,
                        id.size ? PATTERNS_IGNORE_ANCHOR : PATTERNS_EXCLUDE);
}

bool plain_links_is_good(struct plain_links *links, struct node *page, struct str href)
{
    const struct checker *checker = links->checker;
    const struct node *file =
        links->is_possible ? find_good(checker_tree(checker), page, href) : NULL;
    return file && !(links->has_target_patterns && target_matches(links, file, href)) &&
           !(checker->rules->patterns[PATTERNS_EXCLUDE_HREF].count &&
             matches_once(links, &links->hrefs, href, PATTERNS_EXCLUDE_HREF,
                          PATTERNS_EXCLUDE_HREF));
}
