#include "trace/includes.h"

#include "base/path.h"
#include "markup/directives.h"

enum {
    DEEPEST = 8,
    MOST_INCLUDES = 5000
};

static source_reader *reader_of(struct str options)
{
    struct str parser = STR("");
    directive_find_option(options, "parser", &parser);
    if (str_contains(parser, "myst") || str_contains(parser, "mark"))
        return read_markdown;
    return str_is(parser, "csv") ? read_csv : str_is(parser, "html") ? read_html : read_rst;
}

/* Where the line starts that an option counts to: from 0, or from the end if it is negative. */
static const char *find_line(struct str text, struct str options, const char *name,
                             const char *otherwise)
{
    struct str value;
    uint64_t number;
    if (!directive_find_option(options, name, &value))
        return otherwise;
    bool is_from_end = str_take_prefix(&value, "-");
    if (!str_to_number(value, UINT32_MAX, &number))
        return otherwise;
    uint64_t count = 0;
    for (struct str rest = text; is_from_end && rest.size; str_take_line(&rest))
        count++;
    if (is_from_end)
        number = count > number ? count - number : 0;
    for (; number && text.size; number--)
        str_take_line(&text);
    return text.data;
}

static const char *find_marker(struct arena *arena, struct str options, const char *name)
{
    struct str value;
    if (!directive_find_option(options, name, &value))
        return NULL;
    if (value.size > 2 && ascii_is_one_of(value.data[0], "\"'") &&
        str_last(value) == value.data[0] && !str_starts(value, "\"\"\""))
        value = str_skip(str_head(value, value.size - 1), 1);
    return arena_copy(arena, value).data;
}

/* The part of a file that an include's options choose. */
static struct str chosen_part(struct arena *arena, struct str text, struct str options)
{
    const char *start = find_line(text, options, "start-line", text.data),
               *end = find_line(text, options, "end-line", str_end(text)),
               *after = find_marker(arena, options, "start-after"),
               *before = find_marker(arena, options, "end-before");
    text = str_between(start, end < start ? start : end);
    if (after)
        text = str_skip(text, str_find(text, after) + strlen(after));
    return before ? str_head(text, str_find(text, before)) : text;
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
                             reader_of(link->options));
}

static void add_part(struct inclusion *inclusion, struct source_file *file, struct str part,
                     unsigned depth)
{
    inclusion->has_generated |= file->links.has_generated;
    ARRAY_EACH (link, &file->links.all) {
        if (str_end(link->written) <= part.data || link->written.data >= str_end(part))
            continue;
        if (link->type != SOURCE_LINK_INCLUDE) {
            uses_add(inclusion->uses, file, link);
            continue;
        }
        bool may_follow = inclusion->files && depth < DEEPEST && inclusion->count++ < MOST_INCLUDES;
        const struct project_file *included = may_follow ? find_included(inclusion, link) : NULL;
        if (included)
            add_part(inclusion, included->source,
                     chosen_part(&inclusion->uses->arena, included->source->text, link->options),
                     depth + 1);
        else /* <isonum.txt> and the like are Docutils' own, and hold no links */
            inclusion->lacks_file |= !str_starts(link->value, "<");
    }
}

static void add_setting(struct inclusion *inclusion, const struct project_file *config,
                        const char *name)
{
    if (!config)
        return;
    ARRAY_EACH (link, &config->source->links.all)
        if (link->type == SOURCE_LINK_INCLUDE && str_is(link->setting.owner, name))
            add_part(inclusion, config->source, link->written, 0);
        else if (link->type != SOURCE_LINK_SETTING && str_is(link->setting.owner, name))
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
    bool is_markdown = reader_for(file->path) == read_markdown;
    add_setting(inclusion, is_markdown ? NULL : config, "rst_prolog");
    add_part(inclusion, file, file->text, 0);
    add_setting(inclusion, config, is_markdown ? "myst_substitutions" : "rst_epilog");
}
