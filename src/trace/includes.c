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

static void add_part(struct inclusion *inclusion, struct source_file *file, struct str part,
                     unsigned depth)
{
    inclusion->has_generated |= file->links.has_generated;
    inclusion->lacks_file |= file->links.has_fragments;
    ARRAY_EACH (link, &file->links.all) {
        /* A gallery shows the docstrings of a script's functions as code. */
        if (str_end(link->written) <= part.data || link->written.data >= str_end(part) ||
            (file->read == read_python && link->around.scope) ||
            (link->include && link->around.showing == HIDDEN))
            continue;
        if (!link->include) {
            uses_add(inclusion->uses, file, link);
            continue;
        }
        bool may_follow = inclusion->files && depth < DEEPEST && inclusion->count++ < MOST_INCLUDES;
        const struct project_file *included = may_follow ? find_included(inclusion, link) : NULL;
        if (included)
            add_part(inclusion, included->source,
                     chosen_part(included->source->text, link->include), depth + 1);
        else /* <isonum.txt> and the like are Docutils' own, and hold no links */
            inclusion->lacks_file |= !str_starts(link->value, "<");
    }
}

static void add_setting(struct inclusion *inclusion, const struct project_file *config,
                        const char *name)
{
    if (!config || !*name)
        return;
    ARRAY_EACH (link, &config->source->links.all)
        if (link->type == SOURCE_LINK_INCLUDE && str_is(link->around.owner, name))
            add_part(inclusion, config->source, link->written, 0);
        else if (link->type != SOURCE_LINK_SETTING && str_is(link->around.owner, name))
            uses_add(inclusion->uses, config->source, link);
}

void includes_add_document(struct inclusion *inclusion, struct source_file *file)
{
    const struct project_file *config =
        inclusion->files ? project_files_get(inclusion->files,
                                             path_join(&inclusion->uses->arena,
                                                       inclusion->source_folder, STR("conf.py")),
                                             read_config)
                         : NULL;
    const char *before = "rst_prolog", *after = "rst_epilog";
    if (file->read == read_markdown) {
        before = "myst_substitutions";
        after = "";
    } else if (file->read == read_notebook) {
        add_setting(inclusion, config, "nbsphinx_prolog");
        after = "nbsphinx_epilog";
    }
    add_setting(inclusion, config, before);
    add_part(inclusion, file, file->text, 0);
    add_setting(inclusion, config, after);
}
