#include "fix/edits.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "compare/baseline.h"
#include "fix/layout.h"
#include "fix/same_urls.h"
#include "fix/working_links.h"

enum {
    MOST_LISTED = 50
};

/* A link at a place, and what it should become. */
struct wish {
    struct str real_path;
    struct source_place place;
    struct str old_href, new_href;
    const char *obstacle; /* or NULL */
    const struct source_place *original;
};

struct planner {
    struct edits edits;
    const struct source_settings *settings;
    ARRAY(struct wish) wishes;
    struct table real_paths; /* of the places' paths */
    struct table seen;       /* the links without a place that have been dealt with */
    struct working_links working;
    struct project_files files;
    bool has_files;
};

static void leave(struct planner *planner, struct str path, uint32_t line, struct str href,
                  const char *reason)
{
    array_push(&planner->edits.left, (struct left_link){path, href, line, reason});
}

static void add_wish(struct planner *planner, const struct source_place *place,
                     const struct outcome *link, const char *obstacle)
{
    struct arena *arena = &planner->edits.arena;
    struct table_entry *entry = table_enter(&planner->real_paths, place->path, NULL);
    if (!entry->value)
        entry->value = (void *)path_real(arena, place->path.data).data;
    array_push(&planner->wishes, (struct wish){str_from(entry->value), *place, link->href,
                                               link->suggestion->href, obstacle, place});
}

/* For a link of the theme, or of a page with no source. False if the sources do not have it. */
static bool wish_for_same_urls(struct planner *planner, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    if (!str_starts_nocase(link->href, "http://") && !str_starts_nocase(link->href, "https://"))
        return false;
    if (!planner->has_files)
        project_files_init(&planner->files, planner->settings);
    planner->has_files = true;
    place_array places = same_urls_find(&planner->files, &planner->edits.arena, link->href,
                                        !occurrence->in_document);
    bool has_any = places.count > 0;
    ARRAY_EACH (place, &places)
        add_wish(planner, arena_duplicate(&planner->edits.arena, place, sizeof(*place)), link,
                 NULL);
    array_free(&places);
    return has_any;
}

static void gather_placeless(struct planner *planner, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    const uintptr_t key[] = {(uintptr_t)link, occurrence->origin};
    if (!table_add(&planner->seen, (struct str){(const char *)key, sizeof(key)},
                   &planner->edits.arena))
        return;
    if (occurrence->origin != ORIGIN_GENERATED && link->is_in_page &&
        wish_for_same_urls(planner, occurrence))
        return;
    const char *reason = occurrence->in_document ? "its source is not among the project's files"
                                                 : "it is in no template or setting of the project";
    if (!planner->settings->source_folder && !planner->settings->project_folder)
        reason = "the sources of built pages are looked for only with --source-dir";
    leave(planner,
          path_join(&planner->edits.arena, occurrence->file->folder, occurrence->file->path),
          occurrence->line, link->href, reason);
}

static void gather(struct planner *planner, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    const struct source_place *place = occurrence->file->source;
    if (occurrence->maker != MAKER_NONE && occurrence->maker != MAKER_THEME)
        planner->edits.made_count++;
    else if (!place)
        gather_placeless(planner, occurrence);
    else if (place->is_copy)
        leave(planner, place->path, place->line, link->href,
              "only this copy of its source was found");
    else if (!place->spot)
        leave(planner, place->path, place->line, link->href,
              place->line ? "the line has several links that it could be"
                          : "its line is not known");
    else if (str_contains(link->suggestion->href, ":***@"))
        leave(planner, place->path, place->line, link->href, "the address has a password");
    else
        add_wish(planner, place, link,
                 place->spot->may_be_shared && working_links_have(&planner->working, occurrence)
                     ? "another page has the same text, and there the link works"
                     : NULL);
}

static int compare_spots(const struct wish *a, const struct wish *b)
{
    int order = str_compare(a->real_path, b->real_path);
    return order ? order : COMPARE(a->place.spot->parts[0].offset, b->place.spot->parts[0].offset);
}

static int compare_wishes(const void *left, const void *right)
{
    const struct wish *a = left, *b = right;
    int order = compare_spots(a, b);
    order = order ? order : COMPARE(a->obstacle == NULL, b->obstacle == NULL);
    return order ? order : str_compare(a->new_href, b->new_href);
}

/* Why a file cannot be edited, or NULL. */
static const char *read_file(struct planner *planner, struct edited_file *file,
                             const struct wish *first)
{
    struct arena *arena = &planner->edits.arena;
    int error = file_load(arena, file->real_path.data, &file->old_bytes);
    if (error)
        return arena_format(arena, "the file cannot be read: %s", file_error(error)).data;
    if (str_fingerprint(file->old_bytes) != first->place.spot->fingerprint)
        return "the file has changed since it was read";
    if (str_contains(str_head(file->old_bytes, 256), BASELINE_SIGNATURE))
        return "the file is a baseline";
    return file_check_way(first->place.path.data) &&
                   !path_is_inside(file->real_path, path_real(arena, "."))
               ? "a symlink in the checkout leads out of the working folder to the file"
               : NULL;
}

/* Adds a wish's changes, or says why it cannot. */
static const char *add_changes(change_array *changes, struct arena *arena, struct str text,
                               const struct layout *layout, const struct wish *wish)
{
    const struct spot *spot = wish->place.spot;
    size_t first = changes->count;
    const char *obstacle = change_link(changes, arena, text, spot, wish->old_href, wish->new_href);
    for (size_t i = first; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        if (change->in_rst && change->text.size != change->span.size &&
            layout_is_rigid(layout, layout_find_line(layout, text.data + change->span.offset),
                            spot->in_grid_table)) {
            changes->count = first;
            return "its table has tabs, escapes or uneven rows, and would lose its shape";
        }
    }
    return obstacle;
}

/* Plans the wishes from `first` up to `end`, which are all of one file. */
static void plan_file(struct planner *planner, struct wish *first, const struct wish *end)
{
    struct arena *arena = &planner->edits.arena;
    struct edited_file file = {.real_path = first->real_path,
                               .path = path_from_here(arena, first->real_path.data)};
    const char *problem = read_file(planner, &file, first);
    struct str text = charset_read_saved(arena, file.old_bytes);
    source_reader *read = reader_for(file.path);
    bool is_code = read == read_python || read == read_config || read == read_comments;
    struct layout layout = layout_new(text, is_code);
    change_array changes = {0};
    bool has_wrapped = false;
    for (struct wish *wish = first, *next; wish < end; wish = next) {
        for (next = wish + 1; next < end && compare_spots(wish, next) == 0; next++)
            if (!str_equal(wish->new_href, next->new_href))
                wish->obstacle = "the pages that show it need different addresses";
        const struct spot *spot = wish->place.spot;
        if (problem || spot->fingerprint != first->place.spot->fingerprint)
            wish->obstacle = problem ? problem : "the file has changed since it was read";
        if (!wish->obstacle)
            wish->obstacle = add_changes(&changes, arena, text, &layout, wish);
        file.link_count += !wish->obstacle;
        has_wrapped |= spot->part_count > 1;
    }
    layout_free(&layout);
    file.text = rewrite_text(arena, text, &changes, is_code);
    file.text.lines_are_tied |= has_wrapped;
    for (const struct wish *wish = first; wish < end; wish++)
        ((struct source_place *)wish->original)->is_editable = !wish->obstacle;
    for (const struct wish *wish = first; wish < end; wish++)
        if ((wish == first || compare_spots(wish - 1, wish)) &&
            (wish->obstacle || !file.text.is_sound))
            leave(planner, file.path, wish->place.line, wish->old_href,
                  wish->obstacle ? wish->obstacle : "edits in this file overlap");
    if (file.link_count && file.text.is_sound)
        array_push(&planner->edits.files, file);
    else
        array_free(&file.text.lines);
    array_free(&changes);
}

static int compare_left(const void *left, const void *right)
{
    const struct left_link *a = left, *b = right;
    int order = str_compare(a->path, b->path);
    order = order ? order : COMPARE(a->line, b->line);
    order = order ? order : str_compare(a->href, b->href);
    return order ? order : strcmp(a->reason, b->reason);
}

struct edits edits_plan(const struct findings *findings, const struct source_settings *settings)
{
    struct planner planner = {.settings = settings, .working = working_links_new(findings)};
    ARRAY_EACH (finding, &findings->list) {
        const struct source_place *last = NULL;
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            /* A template's link comes again on every page. */
            if (!outcome_has_certain_fix(occurrence->link) || kind_is_removal((*finding)->kind) ||
                (last && last == occurrence->file->source &&
                 occurrence[-1].link == occurrence->link))
                continue;
            last = occurrence->file->source;
            gather(&planner, occurrence);
        }
    }
    array_sort(&planner.wishes, compare_wishes);
    struct wish *wishes = planner.wishes.items;
    for (size_t first = 0, end = 0; first < planner.wishes.count; first = end) {
        while (end < planner.wishes.count &&
               str_equal(wishes[first].real_path, wishes[end].real_path))
            end++;
        plan_file(&planner, wishes + first, wishes + end);
    }
    array_sort(&planner.edits.left, compare_left);
    array_free(&planner.wishes);
    table_free(&planner.real_paths);
    table_free(&planner.seen);
    working_links_free(&planner.working);
    project_files_free(&planner.files);
    return planner.edits;
}

void edits_note_left(const struct edits *edits, const struct source_settings *settings)
{
    if (settings->quiet)
        return;
    size_t count = 0;
    ARRAY_EACH (link, &edits->left) {
        if ((link > edits->left.items && compare_left(link - 1, link) == 0) ||
            (++count > MOST_LISTED && !settings->verbose))
            continue;
        if (link->line)
            log_note("not edited: %.*s:%u: %.*s: %s", STR_ARG(link->path), link->line,
                     STR_ARG(link->href), link->reason);
        else
            log_note("not edited: %.*s: %.*s: %s", STR_ARG(link->path), STR_ARG(link->href),
                     link->reason);
    }
    if (count > MOST_LISTED && !settings->verbose)
        log_note("not edited: %zu more; --verbose lists them", count - MOST_LISTED);
    if (edits->made_count)
        log_note(
            "not edited: links that Sphinx or an extension wrote (%zu); --repair mends those in "
            "the built pages",
            edits->made_count);
}

void edits_free(struct edits *edits)
{
    ARRAY_EACH (file, &edits->files)
        array_free(&file->text.lines);
    array_free(&edits->files);
    array_free(&edits->left);
    arena_free(&edits->arena);
}
