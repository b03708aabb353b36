#include "fix/repair.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "check/makers.h"
#include "check/places.h"
#include "fix/splice.h"

typedef ARRAY(struct splice) splice_array;

struct repairing {
    struct tree *tree;
    const struct facts *facts;
    places_by_file places;
    splice_array *made; /* beside the places; each one's reason is its occurrence */

    atomic_bool failed;
};

/* An author's link is mended in its source, unless no source will be built again. */
static bool repair_is_for(const struct occurrence *occurrence)
{
    return occurrence->maker || link_file_is_frozen(occurrence->file);
}

static bool repair_applies(const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    if (!repair_is_for(occurrence) || !link->is_in_page)
        return false;
    if (!outcome_has_certain_fix(link))
        return maker_lists_module_without_page(occurrence);
    const struct node *file = occurrence->file->node;
    bool drops_fragment = link->start.id.size && !link->suggestion->target.id.size;
    /* A stub's script has the destination too, and would go on sending readers to the old one. */
    bool is_in_script_too =
        occurrence->maker == MAKER_STUB && (file->page->traits & PAGE_HAS_SCRIPT);
    bool is_style = link->ref->role == ROLE_STYLE_ASSET || link->ref->role == ROLE_STYLE_IMPORT;
    return !drops_fragment && !is_in_script_too && !is_style && link->suggestion->href.size &&
           !password_is_in(link->suggestion->href);
}

/* Whether the new link would fail where a symlink serves the file from another folder. */
static bool breaks_alias(const struct facts *facts, const struct occurrence *occurrence)
{
    const struct suggestion *fix = occurrence->link->suggestion;
    if (!outcome_has_certain_fix(occurrence->link) || str_contains(fix->href, "://"))
        return false;
    for (const struct node *node = occurrence->file->node; node; node = node->parent)
        if (table_find(&facts->aliased, node->path) &&
            !str_has_prefix(fix->target.page, node->path))
            return true;
    return false;
}

bool repair_would_mend(const struct facts *facts, const struct occurrence *occurrence)
{
    if (!repair_applies(occurrence) || breaks_alias(facts, occurrence))
        return false;
    for (const struct node *node = occurrence->file->node; node->parent; node = node->parent)
        if (node->is_symlink)
            return false;
    return true;
}

/* Equal links on one line are told apart by their order. So an author's links are listed too, to
 * keep that order right, though they may not be repaired. */
static bool may_have_fix(const struct occurrence *occurrence)
{
    return !occurrence->maker
               ? !occurrence->in_theme
               : occurrence->link->suggestion || maker_lists_module_without_page(occurrence);
}

/* Turns <a href="...">name</a> into <span>name</span>. Only the last splice stands for the link. */
static void unlink_name(splice_array *splices, struct str text, struct str href,
                        const struct occurrence *occurrence)
{
    struct str before = str_between(text.data, href.data),
               after = str_between(str_end(href), str_end(text));
    size_t open = str_find_last(before, '<'), end = str_find(after, ">"),
           close = str_find(after, "<");
    if (!str_starts(str_skip(before, open), "<a ") || close < end ||
        !str_starts(str_skip(after, close), "</a>"))
        return;
    array_push(splices,
               (struct splice){{.written = str_between(before.data + open + 1, after.data + end)},
                               STR("span"),
                               NULL});
    array_push(splices, (struct splice){{.written = str_head(str_skip(after, close + 1), 2)},
                                        STR("/span"),
                                        occurrence});
}

/* Pairs the links as they are written with their occurrences. Where the numbers differ, the file
 * has changed or was read otherwise, and those links are left. */
static splice_array list_splices(struct arena *arena, const struct file_places *places,
                                 const written_links *links, struct str text)
{
    splice_array splices = {0};
    size_t *written = arena_zeroed(arena, places->occurrences.count + 1, sizeof(*written)),
           *paired = arena_zeroed(arena, places->occurrences.count + 1, sizeof(*paired)), count;
    ARRAY_EACH (link, links) {
        size_t first = places_find(places, link->line, link->href, &count);
        written[first] += count > 0;
    }
    ARRAY_EACH (link, links) {
        size_t first = places_find(places, link->line, link->href, &count);
        if (!count || written[first] != count)
            continue;
        const struct occurrence *occurrence = places->occurrences.items[first + paired[first]++];
        if (!repair_applies(occurrence))
            continue;
        if (outcome_has_certain_fix(occurrence->link))
            array_push(&splices,
                       (struct splice){*link, occurrence->link->suggestion->href, occurrence});
        else
            unlink_name(&splices, text, link->written, occurrence);
    }

    return splices;
}

/* Whether the text has an attribute such as onload="...". */
static bool has_event_handler(struct str text)
{
    for (size_t at = 1; at < text.size; at++) {
        struct str rest = str_skip(text, at);
        if (ascii_is_one_of(text.data[at - 1], " \t\n\f\r\"'/") && str_starts_nocase(rest, "on") &&
            str_starts(str_trim_start(str_skip(rest, str_span(rest, ASCII_LETTERS))), "="))
            return true;
    }
    return false;
}

/* Adds the repaired file to `out`, and gives the changes. */
static splice_array repair_bytes(const struct file_places *places, struct str bytes,
                                 struct buffer *out)
{
    uint32_t last_line = 0;
    bool is_stub = false;
    ARRAY_EACH (occurrence, &places->occurrences) {
        last_line = (*occurrence)->line;
        is_stub |= (*occurrence)->maker == MAKER_STUB && repair_applies(*occurrence);
    }
    SCOPED(arena) arena = {0};
    SCOPED(page_text) page = page_text_new(bytes);
    struct str path = places->file->path;
    SCOPED_ARRAY written_links links =
        link_tags_find(&arena, page.text,
                       str_ends_nocase(path, ".svg") || str_ends_nocase(path, ".xhtml"), last_line);
    splice_array splices = list_splices(&arena, places, &links, page.text);

    if (is_stub && has_event_handler(page.text)) {
        log_warning("not repairing %s, since a script in it may redirect too", path.data);
        array_free(&splices);
    }
    if (splices.count && !splice_page(&page, splices.items, splices.count, out)) {
        log_warning("not repairing %s, since its encoding hides where the links are", path.data);
        array_free(&splices);
    }
    return splices;
}

static splice_array repair_file(struct repairing *repairing, const struct file_places *places)
{
    const struct tree *tree = repairing->tree;
    SCOPED(arena) arena = {0};
    SCOPED(buffer) bytes = {0}, repaired = {0};
    /* A file behind a symlink is left: it is outside the tree, or its links start in another
     * folder. */
    struct str path = path_join(&arena, tree->real_folder, places->file->path);
    splice_array made = {0};
    int error = 0;
    if (str_equal(path, path_real(&arena, path.data)) && !(error = file_read(path.data, &bytes)))
        made = repair_bytes(places, buffer_str(&bytes), &repaired);
    if (made.count)
        error = file_rewrite(path.data, buffer_str(&repaired));
    if (error) {
        log_error("cannot repair %s: %s", tree_path(tree, &arena, places->file).data,
                  file_error(error));
        atomic_store(&repairing->failed, true);
        array_free(&made);
    }
    return made;
}

static void repair_next(void *context, size_t index, size_t thread)
{
    (void)thread;
    struct repairing *repairing = context;
    const struct file_places *places = &repairing->places.items[index];
    bool has_repair = false;
    ARRAY_EACH (occurrence, &places->occurrences) {
        has_repair |= repair_applies(*occurrence);
        if (repair_applies(*occurrence) && breaks_alias(repairing->facts, *occurrence)) {
            log_warning("not repairing %s, since a symlink also serves it from another folder",
                        places->file->path.data);
            return;
        }
    }
    if (has_repair)
        repairing->made[index] = repair_file(repairing, places);
}

struct repairs repair_tree(const struct findings *findings, struct tree *tree, size_t jobs)
{
    struct repairs repairs = {0};
    ARRAY_EACH (finding, &findings->list)
        ARRAY_EACH (occurrence, &(*finding)->occurrences)
            repairs.left[occurrence->maker] += repair_is_for(occurrence);
    SCOPED(arena) arena = {0};
    struct repairing repairing = {.tree = tree,
                                  .facts = findings->facts,
                                  .places = places_list(&arena, findings, may_have_fix)};
    size_t files = repairing.places.count;
    repairing.made = arena_zeroed(&arena, files, sizeof(*repairing.made));
    parallel_each(files, parallel_thread_count(files, 1, jobs), repair_next, &repairing);
    for (size_t i = 0; i < files; i++) {
        ARRAY_EACH (splice, &repairing.made[i]) {
            const struct occurrence *occurrence = splice->reason;
            if (!occurrence)
                continue;
            array_push(&repairs.made, occurrence);
            repairs.left[occurrence->maker]--;
        }
        repairs.files += repairing.made[i].count > 0;
        if (repairing.made[i].count) /* A page that is not ready is parsed again. */
            atomic_store(&repairing.places.items[i].file->ready, false);
        array_free(&repairing.made[i]);
    }
    /* A symlink within the tree may lead to a page that has changed. */
    ARRAY_EACH (page, &tree->pages)
        if ((*page)->is_symlink && repairs.files)
            atomic_store(&(*page)->ready, false);
    if (repairs.files)
        tree_read_pages(tree, jobs, &(struct progress){0});
    repairs.failed = atomic_load(&repairing.failed);
    return repairs;
}
