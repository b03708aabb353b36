#include "fix/plan.h"

#include "base/file.h"
#include "base/git.h"
#include "base/path.h"
#include "compare/baseline.h"

enum {
    /* Finding the edits that fail takes further readings of a file, but not without end. */
    LEAST_READINGS = 64,
    MOST_BYTES_READ = 64 * 1024 * 1024
};

static const char *find_refusal(struct arena *arena, const struct planned_file *file,
                                struct str path)
{
    int error = file_check_replace(file->real_path.data);
    if (error || !file->source)
        return error
                   ? arena_format(arena, "the file cannot be replaced: %s", file_error(error)).data
                   : "the file cannot be read";
    if (file->source->is_generated)
        return "the file says that it is generated";
    if (str_contains(str_head(file->source->bytes, 256), BASELINE_SIGNATURE))
        return "the file is a baseline";
    return !path_is_inside(file->real_path, path_real(arena, ".")) && file_check_way(path.data)
               ? "a symlink in the checkout leads out of the working folder to the file"
               : NULL;
}

static struct planned_file *find_file(struct plan *plan, struct str path, source_reader *read)
{
    struct arena *arena = &plan->arena;
    struct table_entry *known = table_enter(&plan->by_path, path, arena);
    if (known->value)
        return known->value;
    struct table_entry *entry = table_enter(&plan->files, path_real(arena, known->key.data), NULL);
    if (entry->value)
        return known->value = entry->value;
    struct planned_file *file = known->value = entry->value = arena_new(arena, struct planned_file);
    file->real_path = entry->key;
    file->edits.arena = arena;
    file->source = source_file_load(file->real_path, read);
    file->refusal = find_refusal(arena, file, known->key);
    struct str text = file->source ? file->source->text : STR("");
    file->budget = LEAST_READINGS + MOST_BYTES_READ / (text.size + 4096);
    file->may_be_formatted =
        (read == read_python || read == read_config) &&
        (str_contains(text, "\" %") || str_contains(text, "' %") || str_contains(text, "%("));
    return file;
}

struct edit *plan_edit(struct plan *plan, struct str path, struct link_span span)
{
    struct planned_file *file = find_file(plan, path, span.read);
    const char *problem = !file->source ? file->refusal
                          : source_file_fingerprint(file->source) != span.fingerprint
                              ? "the file has changed since it was read"
                          : file->source->read != span.read ? "the file is read in two languages"
                                                            : NULL;
    /* A role that is not Sphinx's own is listed as a label, and then with its argument. */
    const struct source_link *link =
        problem || !file->source ? NULL : &file->source->links.all.items[span.index];
    if (link && link->type == SOURCE_LINK_LABEL && link->role.size &&
        span.index + 1 < file->source->links.all.count && link[1].type == SOURCE_LINK_ROLE)
        span.index++;
    const uint32_t key[] = {problem ? UINT32_MAX : span.index, span.offset};
    struct table_entry *entry =
        table_enter(&file->edits, (struct str){(const char *)key, sizeof(key)}, &plan->arena);
    if (entry->value)
        return entry->value;
    struct edit *edit = entry->value = arena_new(&plan->arena, struct edit);
    *edit = (struct edit){
        .file = file, .number = plan->edits.count, .refusal = problem ? problem : file->refusal};
    if (problem)
        return edit;
    edit->link = &file->source->links.all.items[span.index];
    if (edit->link->type == SOURCE_LINK_TEXT)
        edit->markup = (struct str){file->source->text.data + span.offset, span.size};
    array_push(&plan->edits, edit);
    return edit;
}

struct edit *plan_edit_use(struct plan *plan, const struct use *use)
{
    return plan_edit(plan, use->file->path, link_span_of(use->file, use->link, use_written(use)));
}

/* The nearest folder above a file that has a conf.py, or else the checkout, or else its own. */
static struct str find_source_folder(struct arena *arena, struct str path)
{
    struct str own = path_normalize(arena, path_folder(path)), top = git_find_top(arena, own.data);
    for (struct str folder = path_folder(path); folder.size > top.size;
         folder = path_parent(folder))
        if (file_is_regular(path_join(arena, folder, STR("conf.py")).data))
            return path_normalize(arena, folder);
    return top.size ? top : own;
}

struct project_files *plan_project(struct plan *plan, const struct planned_file *file)
{
    if (project_find(&plan->tracer->files.project, file->real_path).size)
        return &plan->tracer->files;
    /* That is a file of --links-from. The files around it are read only for a run that edits. */
    if (!plan->settings->wants_edits || file->source->read == read_url_list)
        return NULL;
    struct table_entry *entry =
        table_enter(&plan->projects, find_source_folder(&plan->arena, file->real_path), NULL);
    if (!entry->value) {
        struct source_settings settings = *plan->settings;
        settings.source_folder = entry->key.data;
        settings.project_folder = NULL;
        project_files_init(entry->value = arena_new(&plan->arena, struct project_files), &settings);
    }
    return entry->value;
}

void plan_free(struct plan *plan)
{
    TABLE_EACH (entry, &plan->files)
        source_file_free(((struct planned_file *)entry->value)->source);
    TABLE_EACH (entry, &plan->projects)
        project_files_free(entry->value);

    array_free(&plan->fixes);
    array_free(&plan->edits);
    array_free(&plan->translated);
}

struct edit *edit_set(struct edit *edit)
{
    for (; edit->tied; edit = edit->tied)
        if (edit->tied->tied)
            edit->tied = edit->tied->tied;
    return edit;
}

void edit_tie(struct edit *a, struct edit *b)
{
    if ((a = edit_set(a)) == (b = edit_set(b)))
        return;
    b->tied = a;
    a->has_partners = true;
    edit_refuse(a, b->refusal);
    if (b->new_href.size)
        edit_ask(a, b->old_href, b->new_href);
}

void edit_ask(struct edit *edit, struct str old_href, struct str new_href)
{
    struct edit *set = edit_set(edit);
    if (set->new_href.size && !str_equal(set->new_href, new_href))
        edit_refuse(set, "the pages that show it need different addresses");
    set->old_href = old_href;
    set->new_href = new_href;
}

void edit_refuse(struct edit *edit, const char *reason)
{
    struct edit *set = edit_set(edit);
    set->refusal = set->refusal ? set->refusal : reason;
}
