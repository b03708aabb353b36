#include "compare/unproven.h"

#include "base/file.h"
#include "base/path.h"
#include "base/percent.h"
#include "input/url_list.h"

/* The ways in which entries are looked up. */
enum match {
    BY_TARGET_AND_PAGE, /* those in content */
    BY_THEME_TARGET,
    BY_THEME_HREF,
    BY_PAGE_OF_INDIRECT, /* see is_indirect(); the page is empty for the theme */
};

struct entry_list {
    struct baseline_entry *entry;
    const struct entry_list *next;
};

struct entry_index {
    struct arena arena;
    struct buffer key;
    struct table lists;
};

/* These kinds are named after something that a link leads to, and not after the link's own target.
 * So a link that was not followed may be theirs, whatever its name. */
static bool is_indirect(enum kind kind)
{
    return kind == KIND_REDIRECT_LOOP || kind == KIND_DUPLICATE_ID || kind == KIND_UNREADABLE_PAGE;
}

static struct str make_key(struct entry_index *index, enum match match, struct str name,
                           struct str page)
{
    index->key.size = 0;
    buffer_add_char(&index->key, (char)match);
    buffer_add(&index->key, name);
    buffer_add_char(&index->key, '\0');
    buffer_add(&index->key, page);
    return buffer_str(&index->key);
}

static void add_entry(struct entry_index *index, struct baseline_entry *entry, enum match match,
                      struct str name, struct str page)
{
    struct table_entry *slot =
        table_enter(&index->lists, make_key(index, match, name, page), &index->arena);
    slot->value = arena_duplicate(&index->arena, &(struct entry_list){entry, slot->value},
                                  sizeof(struct entry_list));
}

static struct entry_index index_entries(struct baseline *baseline)
{
    struct entry_index index = {0};
    ARRAY_EACH (entry, &baseline->entries) {
        struct str page = entry->in_content ? entry->place : STR("");
        add_entry(&index, entry, entry->in_content ? BY_TARGET_AND_PAGE : BY_THEME_TARGET,
                  entry->target, page);
        if (!entry->in_content)
            add_entry(&index, entry, BY_THEME_HREF, entry->place, page);
        if (is_indirect(entry->kind))
            add_entry(&index, entry, BY_PAGE_OF_INDIRECT, STR(""), page);
    }
    return index;
}

static void index_free(struct entry_index *index)
{
    table_free(&index->lists);
    buffer_free(&index->key);
    arena_free(&index->arena);
}

static const struct entry_list *find(struct entry_index *index, enum match match, struct str name,
                                     struct str page)
{
    return table_get(&index->lists, make_key(index, match, name, page));
}

/* An outcome that has a finding of the entry's own kind is left to known.c. */
static void mark_unproven(const struct entry_list *list, const struct outcome *outcome)
{
    bool is_listed = outcome->state == LINK_BROKEN && outcome->finding->severity != SEVERITY_OFF;
    for (; list; list = list->next)
        list->entry->is_unproven |= !is_listed || list->entry->kind != outcome->kind;
}

static void mark_name(struct entry_index *index, const struct outcome *outcome, struct str name,
                      struct str page)
{
    mark_unproven(find(index, BY_TARGET_AND_PAGE, name, page), outcome);
    mark_unproven(find(index, BY_THEME_TARGET, name, STR("")), outcome);
}

static void mark_place(struct entry_index *index, const struct outcome *outcome, struct str page,
                       bool in_content)
{
    bool is_broken = outcome->state == LINK_BROKEN;
    bool page_is_good =
        is_broken ? outcome->fault->traits & FAULT_OF_FRAGMENT : outcome->state == LINK_GOOD;
    if (!page_is_good)
        mark_name(index, outcome, outcome->start.page, page);
    if (outcome->start.id.size)
        mark_name(index, outcome, address_text(outcome->start), page);
    if (is_broken) {
        mark_name(index, outcome, outcome_target(outcome), page);
        return;
    }
    if (!in_content)
        mark_unproven(find(index, BY_THEME_HREF, outcome->href, STR("")), outcome);
    if (outcome->target_type == TARGET_FILE && (outcome->is_in_page || outcome->is_from_file))
        mark_unproven(find(index, BY_PAGE_OF_INDIRECT, STR(""), in_content ? page : STR("")),
                      outcome);
}

/* A link that stands in a page's content, or else in the theme. */
struct unchecked_link {
    const struct outcome *link;
    struct str page;
    bool in_content;
};

static void mark_other_name(struct entry_index *index, const struct unchecked_link *place,
                            struct str name)
{
    if (str_equal(name, place->link->start.page) ||
        str_equal(name, address_text(place->link->start)))
        return;
    for (const struct entry_list *list = place->in_content
                                             ? find(index, BY_TARGET_AND_PAGE, name, place->page)
                                             : find(index, BY_THEME_TARGET, name, STR(""));
         list; list = list->next)
        list->entry->is_unproven = true;
}

/* Marks the entries for each file that a host may serve at a path, which has no final slash. */
static void mark_files_at(struct entry_index *index, struct arena *scratch,
                          const struct unchecked_link *place, struct str path)
{
    const struct str files[] = {path, arena_concat(scratch, path, STR(".html")),
                                path_join(scratch, path, STR("index.html"))};
    struct str id = place->link->start.id;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        mark_other_name(index, place, files[i]);
        if (id.size)
            mark_other_name(index, place, address_text(address_new(scratch, files[i], id)));
    }
}

/* --site-url and --host decide what a link's target is called, and the baseline may have been
 * written with other options than this run has. */
static void mark_other_names(struct entry_index *index, struct arena *scratch,
                             const struct unchecked_link *place)
{
    const struct outcome *link = place->link;
    struct str path = link->start.page, href = link->href;
    bool is_outside = link->target_type == TARGET_WEB || link->target_type == TARGET_OUTSIDE;
    if (link->target_type == TARGET_FILE && link->state != LINK_GOOD &&
        (str_starts(href, "/") || str_starts(href, "../") || str_contains(href, "://"))) {
        mark_other_name(index, place, href);
        mark_other_name(index, place, str_take_until(&href, '#'));
    }
    if (!is_outside && !(link->state == LINK_BROKEN && link->kind == KIND_MISSING_FILE))
        return;
    if (link->target_type == TARGET_WEB)
        path = percent_decode(scratch, str_take_until(&path, '?'));
    path = page_as_folder(path);
    str_take_suffix(&path, "/");
    mark_files_at(index, scratch, place, path);
    /* The root of the site may be at any slash of an address that is outside the tree. */
    while (is_outside && path.size) {
        str_take_until(&path, '/');
        mark_files_at(index, scratch, place, path);
    }
}

static void mark_links(struct baseline *baseline, const struct outcomes *outcomes)
{
    struct entry_index index = index_entries(baseline);
    struct table seen_in_theme = {0};
    struct arena scratch = {0};
    OUTCOMES_EACH (holder, chunk, at, outcomes) {
        struct unchecked_link place = {outcome_original(at->outcome), holder->file.path,
                                       outcome_at_is_content(holder, at)};
        if (place.link->state != LINK_GOOD || place.link->fragment_unchecked)
            mark_place(&index, place.link, place.page, place.in_content);
        arena_reset(&scratch);
        if (place.in_content || table_add(&seen_in_theme, TABLE_KEY(place.link), &index.arena))
            mark_other_names(&index, &scratch, &place);
    }
    arena_free(&scratch);
    table_free(&seen_in_theme);
    index_free(&index);
}

/* Whether a page, or a folder above it, is in the set. */
static bool is_among(const struct table *paths, struct str path)
{
    while (!table_find(paths, path) && path.size)
        path = path_parent(path);
    return table_find(paths, path) != NULL;
}

/* Whether the tree has a file that this run had no reason to open: _redirects without --host, say.
 */
static bool was_passed_over(const struct outcomes *outcomes, struct tree *tree, struct str path)
{
    const struct node *file = tree ? tree_find(tree, tree->root, path) : NULL;
    return file && file->type == NODE_FILE && !node_was_read(file) &&
           !table_find(&outcomes->audited, path);
}

/* Whether a link that leaves the tree may mean one of its style sheets, which was then not read.
 * The entries of a style sheet are the theme's, and do not name it. */
static bool passed_over_a_sheet(const struct outcomes *outcomes, struct tree *tree)
{
    OUTCOMES_EACH (holder, chunk, at, outcomes) {
        const struct outcome *link = at->outcome;
        if (!link->ref || link->target_type == TARGET_FILE ||
            (link->ref->role != ROLE_STYLE_SHEET && link->ref->role != ROLE_STYLE_IMPORT))
            continue;
        struct str name = link->start.page;
        for (struct str path = str_take_until(&name, '?'); path.size; str_take_until(&path, '/'))
            if (was_passed_over(outcomes, tree, path))
                return true;
    }
    return false;
}

/* Whether a baseline's entry was made for a page or another part of a built tree, which may have
 * gone since. A baseline does not say so itself. */
static bool is_of_a_tree(const struct baseline_entry *entry, struct tree *tree)
{
    if (!entry->in_content || kinds[entry->kind].way == FOUND_OTHERWISE ||
        (tree && tree_find(tree, tree->root, entry->place)))
        return true;
    struct str extension = path_extension(entry->place);
    return path_is_page(entry->place) || str_in_list(extension, ".css .svg") ||
           (entry->kind == KIND_UNREADABLE_PAGE && !file_links_is_source(entry->place));
}

static bool was_deleted(const struct links_from *links, struct arena *scratch, struct str path)
{
    ARRAY_EACH (folder, &links->folders)
        if (folder->size ? path_is_inside(path, *folder)
                         : !path_is_absolute(path) && !str_starts(path, "../"))
            return file_links_is_source(path) && file_is_absent(arena_copy(scratch, path).data);
    return false;
}

/* The URLs that came through streams, with and without their fragments. */
static struct table list_streamed(const struct links_from *links)
{
    struct table urls = {0};
    TABLE_EACH (entry, &links->files) {
        const struct input_file *file = entry->value;
        for (size_t i = 0; file->is_stream && i < file->links.count; i++) {
            struct str url = file->links.items[i].url;
            table_add(&urls, url, NULL);
            table_add(&urls, str_take_until(&url, '#'), NULL);
        }
    }
    return urls;
}

/* Marks the entries of the --links-from files that this run did not read. Without a built tree,
 * that is also every entry of a page or of the theme. */
static void mark_unread_files(struct baseline *baseline, const struct links_from *links,
                              const struct checker *checker, struct tree *tree)
{
    struct table streamed = list_streamed(links);
    struct arena scratch = {0};
    ARRAY_EACH (entry, &baseline->entries) {
        const struct input_file *file =
            entry->in_content ? table_get(&links->files, entry->place) : NULL;
        arena_reset(&scratch);
        /* A link into the site is named by its path only where --site-url let it be judged there.
         */
        bool needs_site = entry->kind != KIND_BAD_URL && !str_equal(entry->target, entry->place) &&
                          !url_list_is_url(entry->target);
        if (file)
            entry->is_unproven |= file->is_excluded || file->error ||
                                  (file->is_stream && !table_find(&streamed, entry->target)) ||
                                  (needs_site && !url_is_web(&checker->site.home.prefix));
        else if (is_of_a_tree(entry, tree))
            entry->is_unproven |= !tree;
        else
            entry->is_unproven |= !was_deleted(links, &scratch, entry->place);
    }
    arena_free(&scratch);
    table_free(&streamed);
}

void unproven_mark(struct baseline *baseline, const struct outcomes *outcomes,
                   const struct links_from *links, const struct checker *checker, struct tree *tree,
                   bool complete)
{
    if (!baseline->entries.count)
        return;
    struct table unread = {0};
    ARRAY_EACH (path, &outcomes->unread)
        table_add(&unread, *path, NULL);
    bool lacks_sheet = passed_over_a_sheet(outcomes, tree);
    /* A link of the theme may stand on any page. */
    ARRAY_EACH (entry, &baseline->entries)
        entry->is_unproven = !complete || !outcomes->was_sought[entry->kind] ||
                             (lacks_sheet && entry->kind == KIND_MISSING_STYLE_ASSET) ||
                             (entry->in_content ? is_among(&unread, entry->place) ||
                                                      was_passed_over(outcomes, tree, entry->place)
                                                : table_count(&unread) > 0);
    table_free(&unread);
    mark_links(baseline, outcomes);
    mark_unread_files(baseline, links, checker, tree);
}
