#include "trace/includes.h"

#include "base/path.h"

enum {
    DEEPEST = 8,
    MOST_INCLUDES = 5000
};

/* Where the line starts that an option counts to: from 0, or from the end if it is negative. */
static const char *find_line(struct str text, struct str value, const char *otherwise)
{
    uint64_t number, count = 0;
    bool is_from_end = str_take_prefix(&value, "-");
    if (!str_to_number(value, UINT32_MAX, &number))
        return otherwise;
    for (struct str rest = text; is_from_end && rest.size; str_take_line(&rest))
        count++;
    if (is_from_end)
        number = count > number ? count - number : 0;
    for (; number && text.size; number--)
        str_take_line(&text);
    return text.data;
}

/* The part of a file that an include's options choose. */
static struct str chosen_part(struct str text, const struct include *include)
{
    const char *start = find_line(text, include->start_line, text.data),
               *end = find_line(text, include->end_line, str_end(text));
    text = str_between(start, end < start ? start : end);
    if (include->start_after.size)
        text = str_skip(text, str_find_str(text, include->start_after) + include->start_after.size);
    return include->end_before.size ? str_head(text, str_find_str(text, include->end_before))
                                    : text;
}

/* Sphinx takes a path from the document's folder, even in a file that is itself included. */
static const struct project_file *find_included(struct inclusion *inclusion,
                                                const struct source_link *link)
{
    struct arena *arena = &inclusion->uses->arena;
    struct str path = link->value;
    if (!str_take_prefix(&path, "/"))
        path = path_join(arena, path_folder(inclusion->document), path);
    return project_files_get(inclusion->files, path_join(arena, inclusion->source_folder, path),
                             link->include->read);
}

/* Whether a document gets a link from a part of a file. A gallery shows the docstrings of a
 * script's functions as code. */
static bool is_in_part(const struct source_file *file, const struct source_link *link,
                       struct str part)
{
    return str_end(link->written) > part.data && link->written.data < str_end(part) &&
           !(file->read == read_python && link->around.scope) &&
           !(link->include && link->around.showing == HIDDEN);
}

/* Splits the links in a part of a file into definitions and others, once for all the pages that
 * include it. With a `setting`, it takes only the links in that setting's value. */
static const struct shared_part *find_shared(struct project_files *files, struct source_file *file,
                                             struct str part, const char *setting)
{
    struct arena *arena = &files->project.arena;
    const uintptr_t key[] = {(uintptr_t)part.data, part.size, (uintptr_t)setting};
    struct shared_part *shared =
        table_obtain(&files->shared_parts, ((struct str){(const char *)key, sizeof(key)}), arena,
                     struct shared_part);
    if (shared->is_listed)
        return shared;
    shared->is_listed = true;
    ARRAY_EACH (link, &file->links.all) {
        if (!is_in_part(file, link, part) || (setting && (link->type == SOURCE_LINK_SETTING ||
                                                          !str_is(link->around.owner, setting))))
            continue;
        if (link->is_definition && !link->include)
            uses_add(&shared->definitions, file, link);
        else
            array_push_in(arena, &shared->others, link);
    }
    uses_finish(&shared->definitions, STR(""));
    return shared;
}

static void add_link(struct inclusion *inclusion, struct source_file *file,
                     const struct source_link *link, unsigned depth);

static void add_shared(struct inclusion *inclusion, struct source_file *file, struct str part,
                       const char *setting, unsigned depth)
{
    const struct shared_part *shared = find_shared(inclusion->files, file, part, setting);
    if (shared->definitions.written.count)
        array_push_in(&inclusion->uses->arena, &inclusion->uses->borrowed, &shared->definitions);
    ARRAY_EACH (link, &shared->others)
        add_link(inclusion, file, *link, depth);
}

static void note_file(struct inclusion *inclusion, const struct source_file *file)
{
    inclusion->has_generated |= file->links.has_generated;
    inclusion->lacks_file |= file->links.has_fragments;
}

static void add_link(struct inclusion *inclusion, struct source_file *file,
                     const struct source_link *link, unsigned depth)
{
    if (!link->include) {
        uses_add(inclusion->uses, file, link);
        return;
    }
    bool may_follow = inclusion->files && depth < DEEPEST && inclusion->count++ < MOST_INCLUDES;
    const struct project_file *included = may_follow ? find_included(inclusion, link) : NULL;
    /* <isonum.txt> and the like are Docutils' own, and hold no links. */
    inclusion->lacks_file |= !included && !str_starts(link->value, "<");
    if (included) {
        note_file(inclusion, included->source);
        add_shared(inclusion, included->source, chosen_part(included->source->text, link->include),
                   NULL, depth + 1);
    }
}

static void add_setting(struct inclusion *inclusion, const char *name)
{
    if (!inclusion->files)
        return;
    struct str path = path_join(&inclusion->uses->arena, inclusion->source_folder, STR("conf.py"));
    const struct project_file *config = project_files_get(inclusion->files, path, read_config);
    if (config)
        add_shared(inclusion, config->source, config->source->text, name, 0);
}

void includes_add_document(struct inclusion *inclusion, struct source_file *file)
{
    bool is_markdown = file->read == read_markdown, is_notebook = file->read == read_notebook;
    if (is_notebook)
        add_setting(inclusion, "nbsphinx_prolog");
    add_setting(inclusion, is_markdown ? "myst_substitutions" : "rst_prolog");
    note_file(inclusion, file);
    ARRAY_EACH (link, &file->links.all)
        if (is_in_part(file, link, file->text))
            add_link(inclusion, file, link, 0);
    if (!is_markdown)
        add_setting(inclusion, is_notebook ? "nbsphinx_epilog" : "rst_epilog");
}
