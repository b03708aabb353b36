/* Finds the source file of a page, and reads it with all that it includes. */
#include "trace/tracer.h"

#include "base/file.h"
#include "base/git.h"
#include "base/path.h"
#include "trace/includes.h"

static const char *const suffixes[] = {".rst",  ".md",       ".ipynb", ".rest",
                                       ".myst", ".markdown", ".txt"};

/* Where the sources usually are, seen from the built tree or from the working folder. A file there
 * counts only if it equals the copy in _sources. */
static const char *const usual_folders[] = {"../..", "../../source", "..",   "../../src",
                                            ".",     "source",       "docs", "docs/source",
                                            "doc",   "doc/source"};

enum {
    HEADER_SIZE = 1024
};

static const struct node *find_copy(const struct build *build, struct arena *scratch,
                                    struct str file)
{
    struct str path = arena_format(scratch, "_sources/%.*s", STR_ARG(file));
    const struct node *copy =
        tree_find(build->tree, build->root, arena_concat(scratch, path, STR(".txt")));
    if (!copy) /* html_sourcelink_suffix may be empty */
        copy = tree_find(build->tree, build->root, path);
    return copy && copy->type == NODE_FILE ? copy : NULL;
}

/* Takes the file in a folder as the source if it is there, and has any `expected` bytes. */
static bool try_folder(struct page_source *source, const struct project *project, struct str folder,
                       const struct str *expected)
{
    struct str path = path_join(&source->arena, folder, source->name), bytes;
    if (project_exists(project)) {
        path = path_real(&source->arena, path.data);
        if (!path_is_inside(path, project->folder) && !path_is_inside(path, project->source_folder))
            return false;
    }
    if (file_load(&source->arena, path.data, &bytes) != 0 ||
        (expected && !str_equal(bytes, *expected)))
        return false;
    source->file = source_file_new(path, bytes, reader_for(source->name));
    source->folder = folder;
    source->is_ignored = project_exists(project) && !project_find(project, path).size;
    return true;
}

static bool try_name(struct page_source *source, const struct build *build,
                     const struct project_files *files)
{
    const struct project *project = &files->project;
    const struct node *copy = find_copy(build, &source->arena, source->name);
    struct str bytes, copy_path = copy ? tree_path(build->tree, &source->arena, copy) : STR("");
    if (copy && file_load(&source->arena, copy_path.data, &bytes) != 0)
        copy = NULL;

    /* A site may have many versions, and the project has the sources of one at most. The copy in
     * _sources shows whether it is this one. */
    bool is_one_of_many = build->root->parent != NULL;
    bool must_equal = is_one_of_many || files->config_folders.count > 1;
    ARRAY_EACH (folder, &files->config_folders)
        if (try_folder(source, project, *folder, must_equal && copy ? &bytes : NULL)) {
            source->has_changed = copy && !str_equal(source->file->bytes, bytes);
            source->file->saved = copy ? 0 : file_modified(source->file->path.data);
            return true;
        }
    if (!copy)
        return false;
    for (size_t i = 0;
         i < COUNT_OF(usual_folders) && !files->config_folders.count && !is_one_of_many; i++) {
        struct str folder = str_from(usual_folders[i]);
        if (str_starts(folder, ".."))
            folder = path_normalize(&source->arena,
                                    path_join(&source->arena, build->tree->folder, folder));
        if (try_folder(source, project, folder, &bytes))
            return true;
    }
    source->file = source_file_new(copy_path, bytes, reader_for(source->name));
    source->is_copy = true;
    source->is_of_project &= !is_one_of_many;
    return true;
}

static bool find_file(struct page_source *source, const struct build *build,
                      const struct node *page, const struct project_files *files)
{
    struct str names[2];
    size_t count = page->is_page ? build_document_names(build_path(build, page), names) : 0;
    for (size_t n = 0; n < count; n++) {
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            source->document = names[n];
            source->name = arena_concat(&source->arena, names[n], str_from(suffixes[i]));
            if (try_name(source, build, files))
                return true;
        }
    }
    return false;
}

static size_t count_shared_folders(struct str a, struct str b)
{
    size_t count = 0;
    for (; a.size && b.size && str_last(a) == str_last(b); a.size--, b.size--)
        count += str_last(a) == '/';
    return count;
}

/* The header that sphinx-gallery writes names its own copy of the script. The original has the same
 * name, and the same subfolders. NULL unless one file fits best. */
static const struct project_file *find_script(const struct page_source *source,
                                              struct project_files *files)
{
    struct str header = str_head(source->file->text, HEADER_SIZE);
    header = str_skip(header, str_find(header, "EDIT THE SOURCE PYTHON FILE"));
    str_take_until(&header, '"');
    struct str copy = str_take_until(&header, '"'), best = STR("");
    const path_array *paths = copy.size ? project_files_named(files, path_name(copy)) : NULL;
    size_t most = 0;
    for (size_t i = 0; paths && i < paths->count; i++) {
        if (str_equal(path_folder(paths->items[i]), path_folder(source->file->path)))
            continue;
        size_t shared = 1 + count_shared_folders(paths->items[i], copy);
        best = shared > most ? paths->items[i] : shared == most ? STR("") : best;
        most = shared > most ? shared : most;
    }
    return best.size ? project_files_get(files, best, read_python) : NULL;
}

/* sphinx-autoapi and autodoc2 copy docstrings into documents that do not say they are generated.
 * Those describe Python objects, and git does not track them. */
static bool is_made_of_docstrings(const struct source_file *file, struct project_files *files)
{
    if (!str_contains(file->text, ".. py:") && !str_contains(file->text, "{py:module}"))
        return false;
    const struct checkout *checkout = git_checkout_of(&files->checkouts, file->path);
    return checkout && !git_lists(checkout, &checkout->tracked, file->path);
}

void page_source_read(struct page_source *source, const struct build *build,
                      const struct node *page, struct project_files *files)
{
    *source = (struct page_source){.is_of_project = project_exists(&files->project)};
    if (!find_file(source, build, page, files)) {
        source->has_unknown_text = true;
        return;
    }
    source->file->is_generated |=
        source->is_of_project && is_made_of_docstrings(source->file, files);
    source->has_unknown_text = page_source_is_derived(source);
    const struct project_file *script = source->is_of_project ? find_script(source, files) : NULL;
    if (script) {
        source_file_free(source->file);
        source->file = script->source;
        source->is_script = true;
        source->is_copy = source->is_ignored = source->has_changed = source->has_unknown_text =
            false;
    }
    struct inclusion inclusion = {
        .uses = &source->uses,
        .files = source->is_of_project ? files : NULL,
        .source_folder = source->folder.size ? source->folder : files->project.source_folder,
        .document = source->document,
    };
    includes_add_document(&inclusion, source->file);
    bool lacks_file = inclusion.lacks_file || (source->is_of_project && build->is_single_page);
    source->has_generated = inclusion.has_generated || lacks_file;
    source->has_unknown_text |= lacks_file;
    uses_finish(&source->uses, source->document);
}

void page_source_free(struct page_source *source)
{
    uses_free(&source->uses);
    if (!source->is_script)
        source_file_free(source->file);
    arena_free(&source->arena);
    *source = (struct page_source){0};
}
