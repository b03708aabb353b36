#include "fix/edits.h"

#include "base/git.h"
#include "base/path.h"
#include "base/percent.h"
#include "input/file_links.h"
#include "suggest/depth.h"
#include "suggest/index_set.h"
#include "trace/keys.h"

#include <stdio.h>

enum {
    MOST_LISTED = 50
};

static void add_fix(struct plan *plan, const struct occurrence *occurrence,
                    const struct source_place *place)
{
    const struct outcome *link = occurrence->link;
    struct wanted_fix fix = {occurrence, place, NULL, place->refusal};
    if (!fix.refusal && password_is_in(link->suggestion->href))
        fix.refusal = "the address has a password";
    else if (!fix.refusal && !link->suggestion->href.size)
        fix.refusal = "the new address is empty";
    else if (!fix.refusal && occurrence->in_theme && link->ref && depth_is_the_mistake(link))
        fix.refusal = "pages at other depths need other addresses; write it with pathto(LINK, 1)";
    array_push(&plan->fixes, fix);
}

/* Adds a fix for each written link with the occurrence's URL; false if there is none. A theme's
 * link may stand in several templates or toctrees. And a tree that Sphinx did not build does not
 * name its sources, so there all prose counts. */
static bool add_same_urls(struct plan *plan, const struct occurrence *occurrence)
{
    struct tracer *tracer = plan->tracer;
    const struct outcome *link = occurrence->link;
    const struct build *build =
        build_of(tracer->builds, tracer->tree, occurrence->file->node->parent);
    if (!str_contains(link->href, "://") ||
        (!occurrence->in_theme && (build->has_sources || build_file(build, "objects.inv"))))
        return false;
    size_t count = plan->fixes.count;
    struct str key = key_of_url(&plan->arena, link->href);
    project_file_array files = project_files_with(&plan->arena, &tracer->files, key, STR(""));
    ARRAY_EACH (each, &files) {
        struct source_file *file = (*each)->source;
        const struct use_list *list = uses_find(&(*each)->uses, key);
        if (!list || !path_is_inside(file->path, tracer->files.project.source_folder))
            continue;
        ARRAY_EACH (use, &list->written) {
            const struct source_link *written = use->link;
            bool is_prose = written->type == SOURCE_LINK_URL && file_links_is_source(file->path) &&
                            written->around.holder <= HELD_BY_DOCSTRING && use->showing != HIDDEN;
            if (!occurrence->in_theme ? !is_prose : !trace_is_for_theme(written))
                continue;
            struct source_place place = file_link_of(&plan->arena, file, written).place;
            place.path = path_from_here(&plan->arena, file->path.data);
            add_fix(plan, occurrence, arena_keep(&plan->arena, place));
        }
    }
    return plan->fixes.count > count;
}

static void add_placeless(struct plan *plan, const struct occurrence *occurrence)
{
    const char *reason = !occurrence->in_theme ? "its source is not among the project's files"
                                               : "it is in no template or setting of the project";
    if (!project_exists(&plan->tracer->files.project))
        reason =
            "the sources of built pages are looked for only with --source-dir; name their folder";
    else if (!occurrence->file->is_generated && occurrence->link->is_in_page &&
             occurrence->file->node && add_same_urls(plan, occurrence))
        return;
    array_push(&plan->fixes, (struct wanted_fix){.occurrence = occurrence, .refusal = reason});
}

/* The occurrences that have a certain fix, and that an edit could mend. */
static void gather(struct plan *plan, struct edits *edits)
{
    struct table seen = {.arena = &plan->arena};
    ARRAY_EACH (finding, &plan->findings->list) {
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            const struct source_place *place = occurrence->file->source;
            if (!outcome_has_certain_fix(occurrence->link) || kind_is_removal((*finding)->kind) ||
                !link_file_is_current(occurrence->file))
                continue;
            if (occurrence->maker != MAKER_NONE && occurrence->maker != MAKER_THEME) {
                edits->made_count++;
                continue;
            }
            /* A template's link comes again on every page. */
            const uintptr_t key[] = {(uintptr_t)occurrence->link,
                                     place ? (uintptr_t)place
                                           : occurrence->in_theme * 2U +
                                                 occurrence->file->is_generated};
            if (!table_add(&seen, (struct str){(const char *)key, sizeof(key)}, &plan->arena))
                continue;
            tracer_start(plan->tracer);
            if (place)
                add_fix(plan, occurrence, place);
            else
                add_placeless(plan, occurrence);
        }
    }
}

/* What a link's new address has in place of `prefix`, if the rest is the same; or "". */
static struct str new_prefix_of(struct arena *arena, const struct outcome *link, struct str prefix)
{
    struct str rest = str_skip(link->href, prefix.size), new = link->suggestion->href;
    if (!str_has_suffix(new, rest))
        rest = percent_encode(arena, rest, "");
    if (!str_has_prefix(link->href, prefix) || !str_has_suffix(new, rest))
        return STR("");
    new.size -= rest.size;
    /* From wiki/Moon to wiki/The_Moon, "The_" is for that one page, and no part of the prefix. */
    return str_contains(new, "://") && !password_is_in(new) &&
                   (str_starts(rest, "/") || str_last(new) == str_last(prefix))
               ? new
               : STR("");
}

struct inventory_search {
    struct plan *plan;
    struct url url;
    bool is_found;
};

static void seek_inventory(void *context, size_t index)
{
    (void)index;
    struct inventory_search *search = context;
    struct checker *checker = search->plan->checker;
    struct arena *arena = &search->plan->arena;
    struct target target;
    struct answer answer = {0};
    SCOPED(buffer) bytes = {0};
    site_resolve_url(&checker->site, arena, &search->url, &target);
    if (target.node)
        tree_read(target.mount->tree, target.node, &bytes);
    else
        index_set_fetch(&(struct index_set){.checker = checker}, arena, &search->url, NEED_BODY,
                        &answer);
    search->is_found = str_starts(target.node ? buffer_str(&bytes) : answer.body, "# Sphinx");
}

static bool has_inventory(struct plan *plan, struct str base)
{
    struct inventory_search search = {.plan = plan};
    str_take_suffix(&base, "/");
    if (url_parse_web(&plan->arena, arena_concat(&plan->arena, base, STR("/" INVENTORY_NAME)),
                      &search.url))
        web_settle(plan->checker->web, 1, seek_inventory, &search, &(struct progress){0});
    return search.is_found;
}

/* Why a setting's own address may not have moved from one prefix to another; or NULL. */
static const char *doubt_prefix(struct plan *plan, const struct source_place *setting,
                                struct str prefix, struct str new)
{
    struct table moved = {.arena = &plan->arena}, pages = moved;
    ARRAY_EACH (fix, &plan->fixes) {
        const struct outcome *link = fix->occurrence->link;
        if (!fix->place || fix->place->setting != setting ||
            !str_equal(new_prefix_of(&plan->arena, link, prefix), new))
            continue;
        struct str rest = str_skip(link->href, prefix.size);
        table_add(&moved, ref_text(link->ref), NULL);
        table_add(&pages, str_take_until(&rest, '#'), NULL);
    }
    if (!new.size || other_pages_use(plan, setting, prefix, &moved))
        return "the links that this setting makes have not all moved alike";
    if (!str_starts(setting->setting_name, "intersphinx"))
        return table_count(&pages) > 1
                   ? NULL
                   : "one page that moved says nothing of this setting's other addresses";
    if (has_inventory(plan, new))
        return NULL;
    return "no objects.inv was found at the new base, so the pages alone may have moved; build "
           "again with -E, which reads the inventory anew";
}

/* The edit of a setting that mends all its links, or one that is refused. */
static struct edit *edit_setting(struct plan *plan, const struct source_place *setting,
                                 const struct outcome *link)
{
    struct edit *edit = plan_edit(plan, setting->path, setting->span);
    if (edit->refusal || edit->is_of_prefix)
        return edit;
    edit->is_of_prefix = true;
    struct str prefix = conf_links_prefix(edit->link->value),
               new = new_prefix_of(&plan->arena, link, prefix);
    edit_refuse(edit, edit->link->is_partial || !str_contains(prefix, "://")
                          ? "conf.py puts the address together from parts"
                          : doubt_prefix(plan, setting, prefix, new));
    edit_ask(edit, prefix, new);
    return edit;
}

static void make_edit(struct plan *plan, struct wanted_fix *fix)
{
    const struct outcome *link = fix->occurrence->link;
    const struct source_place *place = fix->place, *setting = place ? place->setting : NULL;
    /* A prolog's link that is written in full is edited as any other. */
    bool is_in_full = setting && !str_ends(setting->setting_name, "]");
    if (setting && !setting->refusal && !is_in_full) {
        fix->edit = edit_setting(plan, setting, link);
        /* Failing that, a role may take another argument. */
        if (!fix->edit->refusal || setting == place ||
            str_starts(setting->setting_name, "intersphinx"))
            return;
        fix->edit = NULL;
    }
    if (fix->refusal || !place)
        return;
    fix->edit = plan_edit(plan, place->path, place->span);
    edit_ask(fix->edit, link->href, link->suggestion->href);
}

static int compare_fixes(const void *left, const void *right)
{
    const struct wanted_fix *a = left, *b = right;
    return str_compare(a->occurrence->file->path, b->occurrence->file->path);
}

static void prove(struct plan *plan)
{
    ARRAY_EACH (edit, &plan->edits)
        spell_note_needs(*edit);
    ARRAY_EACH (edit, &plan->edits) {
        if (edit_is_live(*edit))
            edit_refuse(*edit, other_pages_in_repository(plan, *edit));
        if (edit_is_live(*edit))
            edit_refuse(*edit, spell_edit(&plan->arena, *edit));
    }
    /* A set that fails in one file leaves the others too, and those are then proved without it. */
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        TABLE_EACH (entry, &plan->files)
            has_changed |= proof_make(&plan->arena, entry->value);
        if (has_changed)
            continue;
        ARRAY_EACH (pair, &plan->translated) {
            if (!edit_is_live(pair->source) ||
                sets_is_translated_by(pair->source->new_message, pair->msgid->new_message))
                continue;
            edit_refuse(pair->source, "the paragraph would no longer match its translation");
            has_changed = true;
        }
    }
}

static void give_verdicts(struct plan *plan, struct edits *edits)
{
    ARRAY_EACH (fix, &plan->fixes) {
        const struct occurrence *occurrence = fix->occurrence;
        const struct source_place *place = fix->place;
        const char *refusal = fix->edit ? edit_set(fix->edit)->refusal : fix->refusal;
        if (!refusal) {
            table_add(&edits->places, TABLE_KEY(place), &plan->arena);
            if (fix->edit && fix->edit->is_of_prefix)
                table_add(&edits->places, TABLE_KEY(place->setting), &plan->arena);
            continue;
        }
        struct str path =
            place ? place->path
                  : path_join(&plan->arena, occurrence->file->folder, occurrence->file->path);
        array_push_in(&plan->arena, &edits->left,
                      (struct left_link){path, occurrence->link->href,
                                         place ? place->line : occurrence->line, refusal});
    }
}

static struct planned_file *group_of(struct planned_file *file)
{
    for (; file->tied; file = file->tied)
        if (file->tied->tied)
            file->tied = file->tied->tied;
    return file;
}

/* Whether git tracks a .pot or .mo file with the catalog's name, as index.pot for index.po. `names`
 * gathers those of each checkout. */
static bool has_products(struct plan *plan, struct table *names, struct str catalog)
{
    const struct checkout *checkout = git_checkout_of(&plan->tracer->files.checkouts, catalog);
    if (checkout && table_add(names, checkout->top, NULL))
        TABLE_EACH (entry, &checkout->tracked)
            if (str_in_list(path_extension(entry->key), ".pot .mo"))
                table_add(names, path_name(path_stem(entry->key)), NULL);
    return table_find(names, path_name(path_stem(catalog)));
}

static void list_groups(struct plan *plan, struct edits *edits)
{
    ARRAY_EACH (edit, &plan->edits) {
        if (!edit_is_live(*edit))
            continue;
        struct planned_file *own = group_of((*edit)->file),
                            *other = group_of(edit_set(*edit)->file);
        own->tied = own == other ? NULL : other;
        (*edit)->file->result.lines_are_tied |= edit_set(*edit)->has_partners;
    }
    table_sort(&plan->files);
    struct table names = {.arena = &plan->arena};
    TABLE_EACH (entry, &plan->files) {
        struct planned_file *file = entry->value;
        if (!file->result.link_count)
            continue;
        file->path = path_from_here(&plan->arena, file->real_path.data);
        file->has_products =
            file->source->read == read_catalog && has_products(plan, &names, file->real_path);
        file_group *group =
            table_obtain(&edits->groups, group_of(file)->real_path, &plan->arena, file_group);
        array_push_in(&plan->arena, group, file);
    }
}

static int compare_left(const void *left, const void *right)
{
    const struct left_link *a = left, *b = right;
    int order = str_compare(a->path, b->path);
    order = order ? order : COMPARE(a->line, b->line);
    order = order ? order : str_compare(a->href, b->href);
    return order ? order : strcmp(a->reason, b->reason);
}

struct edits edits_plan(const struct findings *findings, struct checker *checker,
                        struct tracer *tracer)
{
    struct plan plan = {
        .findings = findings, .checker = checker, .settings = tracer->settings, .tracer = tracer};
    plan.files.arena = plan.by_path.arena = plan.projects.arena = &plan.arena;
    struct edits edits = {.groups = plan.files, .places = plan.files};
    gather(&plan, &edits);
    array_sort(&plan.fixes, compare_fixes);
    ARRAY_EACH (fix, &plan.fixes)
        make_edit(&plan, fix);
    other_pages_guard(&plan);
    sets_tie(&plan);
    prove(&plan);
    give_verdicts(&plan, &edits);
    list_groups(&plan, &edits);
    array_sort(&edits.left, compare_left);
    TABLE_EACH (entry, &plan.projects)
        project_files_free(entry->value);
    array_free(&plan.fixes);
    array_free(&plan.edits);
    edits.files = plan.files;
    edits.arena = plan.arena;
    return edits;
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
        char line[16] = "";
        if (link->line)
            snprintf(line, sizeof(line), ":%u", link->line);
        log_note("not edited: %.*s%s: %.*s: %s%s", STR_ARG(link->path), line, STR_ARG(link->href),
                 link->reason, strchr(link->reason, ';') ? "" : "; edit it by hand");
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
    TABLE_EACH (entry, &edits->files) {
        struct planned_file *file = entry->value;
        source_file_free(file->source);
        array_free(&file->result.lines);
    }
    arena_free(&edits->arena);
}
