/* Finds the baseline's entries about which a run can say nothing, because it did not check their
 * links. They stay in the baseline: an entry is fixed only if its link is good or gone. */
#include "compare/compare.h"

#include "base/file.h"
#include "base/path.h"
#include "base/percent.h"
#include "site/page_reader.h"

#define ANY_TARGET STR("\n")

/* The links that this run did not see to be good: a page and a name -> the kinds of entry, as bits,
 * that such a link leaves open. The theme's page is "". */
struct open_links {
    struct arena arena, scratch;
    struct table kinds;
};

/* --site-url and --host decide how a target's path starts and ends, and the baseline may have been
 * written with others. So a target is known by its id alone, or else by its page's name. */
static struct str key_of(struct open_links *open, struct str page, struct str target)
{
    struct str path = str_take_until(&target, '#'), name = page_name(str_take_until(&path, '?'));
    return arena_format(&open->scratch, "%.*s\n%.*s#%.*s", STR_ARG(page),
                        STR_ARG(target.size ? STR("") : percent_decode(&open->scratch, name)),
                        STR_ARG(target));
}

static void leave_open(struct open_links *open, struct str page, struct str target, uint32_t mask)
{
    *table_obtain(&open->kinds, key_of(open, page, target), &open->arena, uint32_t) |= mask;
}

static void add_link(struct open_links *open, struct str page, const struct outcome *link)
{
    /* The target of these kinds is a stub or page on a link's way. So any link that was not
     * followed may be the one behind such an entry. */
    const uint32_t indirect =
        1 << KIND_REDIRECT_LOOP | 1 << KIND_DUPLICATE_ID | 1 << KIND_UNREADABLE_PAGE;
    bool is_broken = link->state == LINK_BROKEN;
    /* An entry of the finding's own kind is left to known.c. */
    uint32_t mask = is_broken && !link->finding->is_off ? ~(UINT32_C(1) << link->kind) : UINT32_MAX;
    /* A link that is good on the published site may still be missing from the tree. */
    if (link->state == LINK_GOOD && !link->fragment_unchecked)
        mask = 1 << KIND_MISSING_FILE | 1 << KIND_MISSING_ANCHOR;
    if (is_broken ? !(link->fault->traits & FAULT_OF_FRAGMENT) : link->state != LINK_GOOD)
        leave_open(open, page, link->start.page, mask);
    leave_open(open, page, address_text(link->start), mask);
    if (is_broken)
        leave_open(open, page, outcome_target(link), mask);
    else if (link->target_type == TARGET_FILE && (link->is_in_page || link->is_from_file))
        leave_open(open, page, ANY_TARGET, indirect);
}

static void mark_links(struct baseline *baseline, const struct outcomes *outcomes)
{
    struct open_links open = {.kinds.arena = &open.arena};
    struct table seen = {.arena = &open.arena};
    OUTCOMES_EACH (holder, chunk, at, outcomes) {
        const struct outcome *link = outcome_original(at->outcome);
        arena_reset(&open.scratch);

        if (table_add(&seen, TABLE_KEY(link), &open.arena))
            add_link(&open, STR(""), link);
        if (outcome_at_is_content(holder, at) || at->is_reference)
            add_link(&open, holder->file.path, link);
    }
    ARRAY_EACH (entry, &baseline->entries) {
        struct str page = entry->in_content ? entry->place : STR("");
        const struct str names[] = {entry->target, ANY_TARGET};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            arena_reset(&open.scratch);
            const uint32_t *mask = table_get(&open.kinds, key_of(&open, page, names[i]));
            entry->is_unproven |= mask && *mask >> entry->kind & 1;
        }
    }
    arena_free(&open.scratch);
    arena_free(&open.arena);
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

/* Whether a page names one of the tree's style sheets by a URL that was not resolved into the tree,
 * so that it was not read. A baseline's entries do not say which style sheet they are from. */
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

/* Marks the entries of the --links-from files that this run did not read. Without a built tree,
 * that is also every entry of a page or of the theme. */
static void mark_unread_files(struct baseline *baseline, const struct links_from *links,
                              const struct checker *checker, struct tree *tree)
{
    SCOPED(table)
    streamed = {0}; /* the URLs that came through streams, with and without fragments */
    TABLE_EACH (entry, &links->files) {
        const struct input_file *file = entry->value;
        for (size_t i = 0; file->is_stream && i < file->links.count; i++) {
            struct str url = file->links.items[i].url;
            table_add(&streamed, url, NULL);
            table_add(&streamed, str_take_until(&url, '#'), NULL);
        }
    }
    SCOPED(arena) scratch = {0};
    ARRAY_EACH (entry, &baseline->entries) {
        const struct input_file *file =
            entry->in_content ? table_get(&links->files, entry->place) : NULL;
        arena_reset(&scratch);
        /* An entry that names a path in the site was judged with --site-url, and needs it again. */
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
}

/* By default a name such as :class: is not reported, so its entry is fixed only if its page no
 * longer has it as text. */
static void mark_references(struct baseline *baseline, struct tree *tree)
{
    SCOPED(arena) arena = {0};
    struct table pages = {.arena = &arena};
    struct page_reader *reader = page_reader_new(tree);
    ARRAY_EACH (entry, &baseline->entries) {
        const struct node *file =
            entry->kind == KIND_UNRESOLVED_XREF ? tree_find(tree, tree->root, entry->place) : NULL;
        if (!file || !file->page)
            continue;
        unresolved_array *found = table_obtain(&pages, entry->place, &arena, unresolved_array);
        if (!found->count)
            *found = page_reader_unresolved(reader, &arena, file);
        ARRAY_EACH (each, found)
            entry->is_unproven |= str_equal(each->text, entry->target);
    }
    page_reader_free(reader);
}

void unproven_mark(struct baseline *baseline, const struct outcomes *outcomes,
                   const struct links_from *links, const struct checker *checker, struct tree *tree,
                   bool complete)
{
    if (!baseline->entries.count)
        return;
    SCOPED(table) unread = {0};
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
    mark_links(baseline, outcomes);
    if (tree)
        mark_references(baseline, tree);
    mark_unread_files(baseline, links, checker, tree);
}
