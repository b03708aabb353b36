#include "markup/directives.h"

#include "base/path.h"
#include "markup/readers.h"

/* What stands in the angle brackets of "title <target>", or else all of the text. */
static struct str target_of(struct str text)
{
    text = str_trim(text);
    size_t open = str_find_last(text, '<');
    if (open < text.size && str_take_suffix(&text, ">"))
        return str_trim(str_skip(text, open + 1));
    return text;
}

static void add_standard(struct source_links *links, struct str role, struct str target)
{
    struct str number = target;
    while (str_take_prefix(&number, "0"))
        continue;
    source_links_add(links, SOURCE_LINK_STANDARD,
                     arena_format(&links->arena, "%.*s-%.*s", STR_ARG(role), STR_ARG(number)),
                     target);
}

/* Roles such as :issue: take a list, as in "12, 15", where those of extlinks take all as one. */
static void add_arguments(struct source_links *links, struct str role, struct str target)
{
    if (str_contains(target, ","))
        source_links_add(links, SOURCE_LINK_ROLE, target, target)->options = role;
    while (target.size) {
        struct str argument = str_trim(str_take_until(&target, ','));
        if (!str_take_prefix(&argument, "#"))
            str_take_prefix(&argument, "@");
        if (argument.size)
            source_links_add(links, SOURCE_LINK_ROLE, argument, argument)->options = role;
    }
}

/* In "python:print", the first part may name an inventory of intersphinx. */
static void add_foreign_name(struct source_links *links, struct str target)
{
    struct str name = target;
    str_take_until(&name, ':');
    if (name.size && name.data[0] != ':')
        source_links_add(links, SOURCE_LINK_ROLE, name, target);
}

void role_read(struct source_links *links, struct str role, struct str text)
{
    struct str target = target_of(text);
    if (!target.size || str_in_list(role, "code math literal file samp kbd command program "
                                          "guilabel menuselection abbr dfn sub sup"))
        return;
    if (str_is(role, "doc") || str_ends(role, ":doc")) {
        source_links_add(links, SOURCE_LINK_DOCUMENT, target, target);
    } else if (str_is(role, "download") && str_contains(target, "://")) {
        source_links_add_wrapped(links, target);
    } else if (str_is(role, "download")) {
        source_links_add(links, SOURCE_LINK_IMAGE, path_name(target), target);
    } else if (str_in_list(role, "pep rfc")) {
        add_standard(links, role, target);
    } else {
        struct source_link *label = source_links_add(links, SOURCE_LINK_LABEL, target, target);
        if (str_contains(role, ":") ||
            str_in_list(role, "ref class func meth attr mod obj data exc const term any numref "
                              "option envvar keyword token eq")) {
            add_foreign_name(links, target);
            return;
        }
        label->options = arena_copy(&links->arena, role);
        add_arguments(links, label->options, target);
    }
}

void role_read_default(struct source_links *links, struct str text)
{
    struct str target = target_of(text), name = target;
    str_take_prefix(&name, "~");
    str_take_suffix(&name, "()");
    source_links_add(links, SOURCE_LINK_ROLE, name, target)->has_default_role = true;
}

bool directive_holds_code(struct str name, struct str argument)
{
    if (str_is(name, "only"))
        return str_contains(argument, "not html") ||
               str_in_list(str_trim(argument), "latex man texinfo text epub");
    return str_contains(name, "code") || str_ends(name, "-output") ||
           str_in_list(name, "math doctest testoutput testsetup testcleanup literalinclude "
                             "graphviz graph digraph ipython prompt plot mermaid uml tikz "
                             "jupyter-execute jupyter-input nbinput nboutput productionlist");
}

bool directive_holds_prose(struct str name, struct str argument)
{
    return !directive_holds_code(name, argument) &&
           !str_in_list(name, "raw toctree include mdinclude csv-table eval-rst");
}

bool directive_has_signature(struct str name)
{
    return str_contains(name, ":") || str_starts(name, "auto") ||
           str_in_list(name, "function method class exception attribute property data decorator "
                             "classmethod staticmethod module option cmdoption envvar confval "
                             "describe object");
}

bool directive_is_known(struct str name)
{
    return directive_has_signature(name) || str_starts(name, "version") ||
           str_starts(name, "grid") ||
           str_in_list(name, "admonition attention caution danger error hint important note tip "
                             "warning seealso todo deprecated topic sidebar rubric epigraph "
                             "highlights pull-quote compound container only ifconfig rst-class "
                             "centered hlist glossary table list-table image figure card "
                             "dropdown tabs tab group-tab tab-set tab-item");
}

/* Removes the first line if it is an option: ":name: value", or YAML's "name: value" in MyST. */
static bool take_option(struct str *body, bool *in_yaml, struct str *name, struct str *value)
{
    struct str rest = *body;
    *value = str_trim(str_take_line(&rest));
    bool is_fence = str_is(*value, "---");
    *in_yaml ^= is_fence;
    if (!body->size || (!str_take_prefix(value, ":") && !*in_yaml && !is_fence))
        return false;
    *name = str_take_until(value, ':');
    *value = str_trim(*value);
    *body = rest;
    return true;
}

bool directive_find_option(struct str body, const char *name, struct str *value)
{
    bool in_yaml = false;
    for (struct str key, found; take_option(&body, &in_yaml, &key, &found);) {
        if (!str_is(key, name))
            continue;
        if (value)
            *value = found;
        return true;
    }
    return false;
}

static struct str content_of(struct str body)
{
    bool in_yaml = false;
    for (struct str name, value; take_option(&body, &in_yaml, &name, &value);)
        continue;
    return body;
}

bool directive_read_option(struct source_links *links, struct str line)
{
    if (!str_take_prefix(&line, ":target:") && !str_take_prefix(&line, ":link:"))
        return false;
    line = str_trim(line);
    struct str name = line;
    if (!str_contains(line, "/") && str_take_suffix(&name, "_")) {
        if (str_take_prefix(&name, "`"))
            str_take_suffix(&name, "`");
        source_links_refer(links, name, line);
    } else if (line.size) {
        source_links_add_wrapped(links, line);
    }
    return true;
}

static void read_toctree(struct source_links *links, struct str body)
{
    bool is_hidden = directive_find_option(body, "hidden", NULL);
    links->setting.in_toctree = true;
    for (struct str rest = content_of(body); rest.size;) {
        struct str entry = target_of(str_take_line(&rest));
        if (str_contains(entry, "://"))
            source_links_add(links, SOURCE_LINK_URL, entry, entry)->is_definition = is_hidden;
        else if (entry.size && !is_hidden)
            source_links_add(links, SOURCE_LINK_DOCUMENT, entry, entry);
    }
    links->setting.in_toctree = false;
}

static void add_include(struct source_links *links, struct str path, const char *parser,
                        struct str body)
{
    if (directive_find_option(body, "literal", NULL) || directive_find_option(body, "code", NULL))
        return;
    /* Of two options with one name the first counts, so the directive's own parser does. */
    struct str options = str_trim(str_head(body, body.size - content_of(body).size));
    source_links_add(links, SOURCE_LINK_INCLUDE, path, path)->options = arena_format(
        &links->arena, "%.*s%s:parser: %s", STR_ARG(options), options.size ? "\n" : "", parser);
}

static void read_image(struct source_links *links, struct str path)
{
    source_links_add(links, SOURCE_LINK_URL, path, path)->syntax = LINK_IMAGE;
    if (str_contains(path, "://"))
        return;
    source_links_add(links, SOURCE_LINK_IMAGE, path_name(path), path);
    /* An image that was not found keeps its path from the source root. */
    source_links_add(links, SOURCE_LINK_DOCUMENT, path, path);
}

static void read_data(struct source_links *links, const char *parser, source_reader *read,
                      struct str body)
{
    struct str file;
    if (directive_find_option(body, "file", &file))
        add_include(links, file, parser, body);
    else
        read(links, content_of(body));
}

void directive_read(struct source_links *links, struct str name, struct str argument,
                    struct str body)
{
    argument = str_trim(argument);
    if (str_in_list(name, "image figure") && argument.size)
        read_image(links, argument);
    else if (str_is(name, "toctree"))
        read_toctree(links, body);
    else if (str_is(name, "include"))
        add_include(links, argument, links->setting.in_rst ? "rst" : "myst", body);
    else if (str_is(name, "mdinclude"))
        add_include(links, argument, "myst", body);
    else if (str_is(name, "raw") && str_has_word(argument, STR("html")))
        read_data(links, "html", read_html, body);
    else if (str_is(name, "csv-table") && directive_find_option(body, "delim", NULL))
        read_data(links, "rst", read_rst, body);
    else if (str_is(name, "csv-table"))
        read_data(links, "csv", links->setting.in_rst ? read_csv : read_markdown, body);
    else if (str_is(name, "eval-rst"))
        read_rst(links, body);
    else if (!str_is(name, "literalinclude"))
        links->has_generated |= str_starts(name, "auto") || str_starts(name, "doxygen") ||
                                str_ends(name, "include") || str_in_list(name, "jinja kernel-doc");
}
