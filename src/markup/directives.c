/* Sphinx's directives, which reStructuredText and MyST share. */
#include "markup/readers.h"

/* The condition of "only", with its result for the HTML builders. */
struct condition {
    struct str rest;
    unsigned depth;
};

static bool take_token(struct condition *condition, const char *token)
{
    struct str rest = str_trim_start(condition->rest);
    if (!str_take_prefix(&rest, token) ||
        (ascii_is_alpha(token[0]) && (ascii_is_alnum(str_at(rest, 0)) || str_starts(rest, "_"))))
        return false;
    condition->rest = rest;
    return true;
}

static enum showing take_alternatives(struct condition *condition);

static enum showing take_term(struct condition *condition)
{
    bool is_negated = false;
    while (take_token(condition, "not"))
        is_negated = !is_negated;
    enum showing showing = MAYBE_SHOWN;
    if (take_token(condition, "(") && condition->depth++ < DEEPEST_BLOCK) {
        showing = take_alternatives(condition);
        take_token(condition, ")");
    } else {
        struct str rest = str_trim_start(condition->rest),
                   tag = str_head(rest, str_find_any(rest, " ()\n"));
        condition->rest = str_skip(rest, tag.size);
        bool is_html = str_in_list(tag, "html format_html");
        if (!str_take_prefix(&tag, "format_"))
            str_take_prefix(&tag, "builder_");
        if (is_html)
            showing = SHOWN;
        else if (str_in_list(tag, "latex man texinfo text epub xml pdf gettext"))
            showing = HIDDEN;
    }
    return !is_negated || showing == MAYBE_SHOWN ? showing : showing == SHOWN ? HIDDEN : SHOWN;
}

static enum showing take_alternatives(struct condition *condition)
{
    enum showing any = HIDDEN;
    do {
        enum showing all = SHOWN;
        do {
            enum showing term = take_term(condition);
            all = term > all ? term : all;
        } while (take_token(condition, "and"));
        any = all < any ? all : any;
    } while (take_token(condition, "or"));
    return any;
}

static bool holds_code(struct str name)
{
    return str_contains(name, "code") || str_ends(name, "-output") ||
           str_in_list(name, "math doctest testoutput testsetup testcleanup literalinclude "
                             "graphviz graph digraph ipython prompt plot mermaid uml tikz "
                             "jupyter-execute jupyter-input nbinput nboutput productionlist "
                             "unicode meta index");
}

static bool has_title(struct str name)
{
    return str_starts(name, "version") || str_starts(name, "grid-item") ||
           str_in_list(name, "admonition deprecated topic sidebar rubric centered table list-table "
                             "csv-table card dropdown tab group-tab tab-item margin sectionauthor "
                             "moduleauthor");
}

static bool has_plain_argument(struct str name)
{
    /* The first of these have a signature. */
    return str_contains(name, ":") || str_starts(name, "auto") ||
           str_in_list(
               name,
               "function method class exception attribute property data decorator classmethod "
               "staticmethod module option cmdoption envvar confval describe object") ||
           str_in_list(name, "container only ifconfig rst-class image figure grid div button-link "
                             "include mdinclude raw");
}

bool directive_takes_argument(struct str name)
{
    return !str_in_list(name, "attention caution danger error hint important note tip warning "
                              "seealso todo epigraph highlights pull-quote compound hlist glossary "
                              "tabs tab-set replace parsed-literal line-block toctree eval-rst");
}

static const struct str *find_option(const struct directive *directive, const char *name)
{
    ARRAY_EACH (option, &directive->options)
        if (str_is(option->name, name))
            return &option->value;
    return NULL;
}

static struct str copy_option(struct source_links *links, const struct directive *directive,
                              const char *name)
{
    const struct str *value = find_option(directive, name);
    return arena_copy(&links->arena, value ? *value : STR(""));
}

static void read_entries(struct source_links *links, struct str text, bool is_hidden)
{
    links->around.in_toctree = true;
    while (text.size) {
        struct str entry = role_target(str_take_line(&text));
        if (entry.size)
            source_links_add(links,
                             str_contains(entry, "://") ? SOURCE_LINK_URL : SOURCE_LINK_DOCUMENT,
                             entry, entry)
                ->is_definition = is_hidden;
    }
}

static void read_toctree(struct source_links *links, struct str text)
{
    read_entries(links, text, false);
}

static void read_hidden_toctree(struct source_links *links, struct str text)
{
    read_entries(links, text, true);
}

static void add_include(struct source_links *links, const struct directive *directive,
                        struct str path, source_reader *read)
{
    if (!path.size || find_option(directive, "literal") || find_option(directive, "code"))
        return;
    struct str parser = copy_option(links, directive, "parser");
    if (parser.size)
        read = str_contains(parser, "myst") || str_contains(parser, "mark")
                   ? links->documents->markdown
                   : links->documents->rst;
    struct include include = {read, copy_option(links, directive, "start-line"),
                              copy_option(links, directive, "end-line"),
                              copy_option(links, directive, "start-after"),
                              copy_option(links, directive, "end-before")};
    source_links_add(links, SOURCE_LINK_INCLUDE, path, path)->include =
        arena_keep(&links->arena, include);
}

/* For a directive whose content may also come from a file. */
static source_reader *read_data(struct source_links *links, const struct directive *directive,
                                source_reader *read)
{
    const struct str *file = find_option(directive, "file");
    if (file) /* An included file's reader does not get :delim:, so such a file is read as prose. */
        add_include(links, directive, *file,
                    find_option(directive, "delim") ? links->documents->rst : read);
    return read;
}

static source_reader *start_csv(struct source_links *links, const struct directive *directive)
{
    const struct str *header = find_option(directive, "header");
    struct str delimiter = copy_option(links, directive, "delim");
    if (header)
        links->documents->csv(links, *header);
    /* The others are "space", "tab" and the codes of characters. */
    if (delimiter.size == 1)
        links->around.delimiter = delimiter.data[0];
    else if (delimiter.size)
        source_links_doubt(links, MAYBE_CODE);
    return read_data(links, directive, links->documents->csv);
}

static void read_head(struct source_links *links, const struct directive *directive,
                      struct str argument, source_reader *read_inline)
{
    struct str name = directive->name;
    ARRAY_EACH (option, &directive->options) {
        if (str_in_list(option->name, "target link") && option->value.size)
            rst_add_destination(links, option->value);
        else if (str_in_list(option->name, "caption subtitle") && !str_is(name, "toctree"))
            read_inline(links, option->value);
    }
    if (str_in_list(name, "image figure") && argument.size)
        source_links_add_image(links, argument, argument);
    else if (str_is(name, "button-link") && argument.size)
        source_links_add_wrapped(links, argument);
    else if (str_starts(name, "doxygen") || str_starts(name, "autodoxygen"))
        source_links_add(links, SOURCE_LINK_CODE, STR(""), argument)->role = STR(BREATHE_ROLE);
    else if (!holds_code(name) && !has_plain_argument(name))
        read_inline(links, argument);
}

source_reader *directive_read(struct source_links *links, const struct directive *directive)
{
    struct str name = directive->name, argument = str_trim(directive->argument);
    source_reader *read_prose =
                      links->around.in_rst ? links->documents->rst : links->documents->markdown,
                  *read_inline = links->around.in_rst ? read_rst_inline : read_markdown_inline;
    if (str_is(name, "only"))
        source_links_doubt(links, take_alternatives(&(struct condition){argument, 0}));
    else if (str_in_list(name, "ifconfig todo"))
        source_links_doubt(links, MAYBE_SHOWN);
    else if (directive_takes_argument(name) && !has_title(name) && !has_plain_argument(name) &&
             !holds_code(name))
        source_links_doubt(links, MAYBE_CODE);
    read_head(links, directive, argument, read_inline);

    if (str_is(name, "toctree"))
        return find_option(directive, "hidden") ? read_hidden_toctree : read_toctree;
    if (str_is(name, "raw"))
        return str_has_word(argument, STR("html")) ? read_data(links, directive, read_html)
                                                   : source_links_add_code;
    if (str_is(name, "csv-table"))
        return start_csv(links, directive);
    if (str_in_list(name, "replace parsed-literal line-block"))
        return read_inline;
    if (holds_code(name))
        return source_links_add_code;
    if (str_in_list(name, "include mdinclude"))
        add_include(links, directive, argument,
                    str_is(name, "include") ? read_prose : links->documents->markdown);
    else if (str_starts(name, "towncrier"))
        links->has_generated = links->has_fragments = true;
    else
        links->has_generated |= str_starts(name, "auto") || str_starts(name, "doxygen") ||
                                str_ends(name, "include") || str_in_list(name, "jinja kernel-doc");
    return str_is(name, "eval-rst") ? links->documents->rst : read_prose;
}
