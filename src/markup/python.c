/* Finds links in Python: in docstrings, in "#:" comments, in the text blocks of a sphinx-gallery
 * script, and in the strings of conf.py. */
#include "markup/columns.h"
#include "markup/readers.h"

enum {
    MOST_SCOPES = 32,
    LONGEST_HEAD = 200, /* of the code before a string, to be searched for its name */
    MODULE_SCOPE = 0    /* that of the module's docstring and a gallery script's blocks */
};

struct python_file {
    struct source_links *links;
    struct str rest;
    bool is_config;
    struct open_scope {
        struct str name;
        size_t indent;
        bool has_attributes; /* otherwise its variables are local */
    } scopes[MOST_SCOPES];   /* the open classes and functions */
    size_t scope_count;

    /* The statement at hand: */
    size_t indent, brackets;
    const char *start;
    struct str key;   /* the latest key of its outermost dictionary */
    size_t key_depth; /* the count of brackets there */
    bool opens;       /* it starts a class or a function */
    /* What a string would document if it were the next statement. */
    bool expects_docstring;
    struct str attribute;
};

struct string {
    struct str inside;
    bool is_raw, is_long, is_formatted;
};

static bool is_name_byte(char c)
{
    return ascii_is_alnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

static struct str first_name(struct str code)
{
    code = str_trim_start(code);
    str_take_prefix(&code, "self.");
    size_t size = 0;
    while (is_name_byte(str_at(code, size)))
        size++;
    return str_head(code, size);
}

/* The name in `f.__doc__ = ` or `add_docstring(module.f, `. */
static struct str last_name(struct str code)
{
    while (code.size && !is_name_byte(str_last(code)))
        code.size--;
    str_take_suffix(&code, ".__doc__");
    size_t start = code.size;
    while (start && is_name_byte(code.data[start - 1]))
        start--;
    return str_skip(code, start);
}

/* Starts a docstring of the innermost class or function, or of an attribute in it. */
static void enter_docstring(struct python_file *python, struct str attribute)
{
    SCOPED(buffer) owner = {0};
    for (size_t i = 0; i <= python->scope_count; i++) {
        struct str name = i < python->scope_count ? python->scopes[i].name : attribute;
        if (!name.size || str_is(name, "__init__") || str_is(name, "__new__"))
            continue;
        buffer_add_text(&owner, owner.size ? "." : "");
        buffer_add(&owner, name);
    }
    source_links_enter(python->links, HELD_BY_DOCSTRING, buffer_str(&owner));
    if (!owner.size)
        python->links->around.scope = MODULE_SCOPE;
}

static void read_prose(struct python_file *python, struct string string, source_reader *read)
{
    struct excerpt excerpt = {0};
    python->links->around.in_string = true;
    (string.is_raw ? excerpt_add : excerpt_add_string)(&excerpt, string.inside);
    excerpt_read(&excerpt, python->links, read);
}

/* Whether a string is all of a value: nothing is joined to it, or put into it. */
static bool is_plain(const struct python_file *python, struct str before, struct string string)
{
    struct str after = python->rest;
    while (ascii_is_one_of(str_at(after, 0), " \t") ||
           (python->brackets && ascii_is_one_of(str_at(after, 0), "\r\n#")))
        after = str_skip(after, after.data[0] == '#' ? str_find_any(after, "\r\n") : 1);
    /* Anything may stand before it, such as a comment, except an operator or another string. */
    return !string.is_formatted && !ascii_is_one_of(str_last(str_trim(before)), "+%\"'") &&
           (!after.size || ascii_is_one_of(after.data[0], ",;:)]}#\r\n"));
}

static void read_setting(struct python_file *python, struct str before, struct string string)
{
    struct source_links *links = python->links;
    struct str name = first_name(before), text = string.inside,
               after = str_trim_start(python->rest);
    size_t first = links->all.count;
    source_links_enter(links, HELD_BY_CONFIG, name);
    /* As in {"key": ...} or name["key"] = ... */
    bool is_key = str_starts(after, ":") ? python->brackets > 0
                                         : before.size == name.size + 1 && str_ends(before, "[");
    if (is_key && (!python->key.size || python->brackets <= python->key_depth)) {
        python->key = text;
        python->key_depth = str_starts(after, ":") ? python->brackets : 0;
    }
    if (!is_key && str_is(name, "myst_substitutions")) {
        read_prose(python, string, read_markdown);
        source_links_define_substitution(links, first, python->key);
    } else if (is_key || str_find_any(text, " \r\n<`") == text.size) {
        struct source_link *link = source_links_add(links, SOURCE_LINK_SETTING, text, text);
        link->role = arena_copy(&links->arena, python->key);
        link->is_partial = !is_plain(python, before, string);
        link->around.in_string = true;
    } else {
        bool is_html = !str_ends(name, "_prolog") && !str_ends(name, "_epilog") &&
                       (str_contains(text, "href=") || str_contains(text, "src="));
        read_prose(python, string, is_html ? read_html : read_docstring);
    }
}

/* Removes the string whose opening quote starts the text. */
static struct string take_string(struct str *rest, bool is_raw)
{
    char quote = rest->data[0];
    const char *end = quote == '"' ? "\"\"\"" : "'''";
    bool is_long = str_starts(*rest, end);
    if (!is_long)
        end += 2;
    struct str text = str_skip(*rest, strlen(end));
    size_t size = 0;
    while ((size += str_find_any(str_skip(text, size), "\"'\\\n")) < text.size &&
           !str_starts(str_skip(text, size), end) && (is_long || text.data[size] != '\n'))
        size += text.data[size] != '\\' ? 1 : str_starts(str_skip(text, size), "\\\r\n") ? 3 : 2;
    *rest = str_skip(text, size + (str_at(text, size) == quote ? strlen(end) : 0));
    return (struct string){str_head(text, size), is_raw, is_long, false};
}

static void read_string(struct python_file *python)
{
    struct str before = str_between(python->start, python->rest.data), prefix = before;
    while (prefix.size - before.size < 2 && ascii_is_one_of(ascii_lower(str_last(before)), "rubf"))
        before.size--;
    prefix = str_skip(prefix, before.size);
    struct string string = take_string(&python->rest, str_find_any(prefix, "rR") < prefix.size);
    string.is_formatted = str_find_any(prefix, "fF") < prefix.size;
    struct str head = str_tail(before, LONGEST_HEAD);
    bool is_first = python->opens ? !python->brackets && str_ends(str_trim(head), ":")
                                  : !before.size && python->expects_docstring;
    if (python->is_config) {
        if (before.size)
            read_setting(python, before, string);
    } else if (is_first && str_find_any(prefix, "fFbB") == prefix.size) {
        enter_docstring(python, python->opens ? STR("") : python->attribute);
        read_prose(python, string, read_docstring);
    } else if (string.is_long ||
               (str_contains(string.inside, "://") && str_contains(string.inside, " "))) {
        /* The name that the statement starts with, or what it calls. */
        head = str_head(before, LONGEST_HEAD);
        head = str_head(head, str_find_any(head, "\"'"));
        bool is_named = !str_starts(head, "assert") && str_find_nocase(head, "doc") < head.size;
        source_links_enter(python->links, is_named ? HELD_BY_NAMED_STRING : HELD_BY_STRING,
                           last_name(head));
        read_prose(python, string, read_docstring);
    }
}

/* Removes the lines that start with `sign`, and adds what follows the sign. */
static void take_comments(struct python_file *python, const char *sign, struct excerpt *excerpt)
{
    for (struct str after = python->rest; after.size; python->rest = after) {
        struct str line = str_trim_start(str_take_line(&after));
        if (!str_take_prefix(&line, sign))
            return;
        excerpt_add_line(excerpt, str_skip(line, str_starts(line, " ")));
    }
}

static void close_scopes(struct python_file *python)
{
    while (python->scope_count && python->scopes[python->scope_count - 1].indent >= python->indent)
        python->scope_count--;
}

/* Reads from a '#' that starts its line, to the end of what belongs with it. */
static void read_comment(struct python_file *python)
{
    struct excerpt excerpt = {0};
    if (str_starts(python->rest, "#:") && !python->is_config) {
        take_comments(python, "#:", &excerpt);
        close_scopes(python);
        enter_docstring(python, first_name(python->rest));
        excerpt_read(&excerpt, python->links, read_rst);
        return;
    }
    struct str line = str_take_line(&python->rest);
    if (python->indent || python->is_config ||
        (!str_starts(line, "# %%") && !str_starts(line, "#%%") &&
         !str_starts(line, "####################")))
        return;
    take_comments(python, "#", &excerpt);
    /* A gallery script is one document, whose blocks share their names. */
    python->links->around =
        (struct surroundings){.holder = HELD_BY_DOCSTRING, .scope = MODULE_SCOPE};
    excerpt_read(&excerpt, python->links,
                 str_contains(line, "[markdown]") ? read_markdown : read_rst);
}

/* Reads to the end of a statement. In brackets or after a backslash, it goes on in the next line.
 */
static void read_to_end(struct python_file *python)
{
    struct str *rest = &python->rest;
    while ((*rest = str_skip(*rest, str_find_any(*rest, "\"'#()[]{}\\\r\n"))).size) {
        char c = rest->data[0];
        if (c == '"' || c == '\'') {
            read_string(python);
        } else if (ascii_is_one_of(c, "#\\\r\n")) {
            struct str comment = str_take_line(rest);
            if (!python->is_config && !python->opens && str_take_prefix(&comment, "#:")) {
                enter_docstring(python, first_name(str_between(python->start, comment.data)));
                read_docstring(python->links, comment);
            }
            if (!python->brackets && c != '\\')
                return;
        } else {
            if (ascii_is_one_of(c, "([{"))
                python->brackets++;
            else if (python->brackets)
                python->brackets--;
            *rest = str_skip(*rest, 1);
        }
    }
}

static void read_statement(struct python_file *python)
{
    struct str code = python->rest;
    close_scopes(python);
    python->key = STR("");
    python->start = code.data;
    str_take_prefix(&code, "async ");
    bool is_function = str_take_prefix(&code, "def ");
    bool opens = python->opens =
        is_function || str_take_prefix(&code, "class ") || str_take_prefix(&code, "cdef class ");
    struct str name = first_name(code);
    if (opens && python->scope_count < MOST_SCOPES)
        python->scopes[python->scope_count++] =
            (struct open_scope){name, python->indent, !is_function || str_is(name, "__init__")};
    read_to_end(python);
    code = str_between(code.data, python->rest.data);
    bool assigns =
        name.size &&
        (!python->scope_count || python->scopes[python->scope_count - 1].has_attributes) &&
        ascii_is_one_of(str_at(str_trim_start(str_between(str_end(name), str_end(code))), 0), "=:");
    python->expects_docstring = opens || assigns;
    python->attribute = opens ? STR("") : name;
}

static void read_file(struct python_file python)
{
    python.expects_docstring = true;
    while (python.rest.size) {
        python.indent = columns_of_indent(python.rest);
        python.rest = str_skip(python.rest, str_span(python.rest, " \t\f"));
        if (str_starts(python.rest, "#"))
            read_comment(&python);
        else if (!python.rest.size || ascii_is_one_of(python.rest.data[0], "\r\n"))
            str_take_line(&python.rest);
        else
            read_statement(&python);
    }
}

void read_python(struct source_links *links, struct str text)
{
    read_file((struct python_file){.links = links, .rest = text});
}

void read_config(struct source_links *links, struct str text)
{
    read_file((struct python_file){.links = links, .rest = text, .is_config = true});
}
