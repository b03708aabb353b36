/* Finds links in Python: in docstrings, in "#:" comments, in the text blocks of a sphinx-gallery
 * script, and in the strings of conf.py. */
#include "markup/columns.h"
#include "markup/excerpt.h"

enum {
    MOST_SCOPES = 32
};

struct reading {
    struct source_links *links;
    struct str rest;
    bool is_config;
    struct {
        struct str name;
        size_t indent;
        bool has_attributes; /* otherwise its variables are local */
    } scopes[MOST_SCOPES];   /* the open classes and functions */
    size_t scope_count;

    /* The statement at hand: */
    size_t indent, brackets;
    const char *start;
    struct str key; /* the latest key of a dictionary */
    /* What a string would document if it were the next statement. */
    bool expects_docstring;
    struct str attribute;
};

struct string {
    struct str inside;
    bool is_raw, is_long;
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
static void enter_docstring(struct reading *reading, struct str attribute)
{
    struct buffer owner = {0};
    for (size_t i = 0; i <= reading->scope_count; i++) {
        struct str name = i < reading->scope_count ? reading->scopes[i].name : attribute;
        if (!name.size || str_is(name, "__init__") || str_is(name, "__new__"))
            continue;
        buffer_add_text(&owner, owner.size ? "." : "");
        buffer_add(&owner, name);
    }
    source_links_enter(reading->links, HELD_BY_DOCSTRING, buffer_str(&owner));
    buffer_free(&owner);
}

static void read_prose(struct reading *reading, struct string string, source_reader *read)
{
    struct excerpt excerpt = {0};
    reading->links->setting.in_string = true;
    for (struct str rest = string.inside; rest.size;) {
        struct str line = str_take_line(&rest);
        size_t indent = line.size - str_trim_start(line).size;
        line = str_skip(line, indent < reading->indent ? indent : reading->indent);
        bool goes_on = !string.is_raw && !str_ends(line, "\\\\") && str_take_suffix(&line, "\\");
        (string.is_raw ? excerpt_add : excerpt_add_string)(&excerpt, line);
        if (!goes_on)
            excerpt_add_line(&excerpt, str_skip(line, line.size));
    }
    excerpt_read(&excerpt, reading->links, read);
}

static void read_setting(struct reading *reading, struct string string)
{
    struct source_links *links = reading->links;
    struct str name = first_name(str_between(reading->start, string.inside.data)),
               text = string.inside;
    size_t first = links->all.count;
    source_links_enter(links, HELD_BY_CONFIG, name);
    if (str_starts(str_trim_start(reading->rest), ":") && reading->brackets) {
        reading->key = text;
    } else if (str_is(name, "myst_substitutions")) {
        read_prose(reading, string, read_markdown);
        source_links_define_substitution(links, first, reading->key);
    } else if (str_find_any(text, " \r\n<`") == text.size) {
        source_links_add(links, SOURCE_LINK_SETTING, text, text);
    } else {
        bool is_html = !str_starts(name, "rst_") &&
                       (str_contains(text, "href=") || str_contains(text, "src="));
        read_prose(reading, string, is_html ? read_html : read_rst);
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
    return (struct string){str_head(text, size), is_raw, is_long};
}

static void read_string(struct reading *reading)
{
    struct str before = str_between(reading->start, reading->rest.data);
    bool is_raw = false;
    for (size_t i = 0; i < 2 && ascii_is_one_of(ascii_lower(str_last(before)), "rubf"); i++)
        is_raw |= ascii_lower(before.data[--before.size]) == 'r';
    struct string string = take_string(&reading->rest, is_raw);
    if (!before.size && reading->expects_docstring && !reading->is_config) {
        enter_docstring(reading, reading->attribute);
        read_prose(reading, string, read_rst);
    } else if (reading->is_config && before.size) {
        read_setting(reading, string);
    } else if (!reading->is_config && (string.is_long || (str_contains(string.inside, "://") &&
                                                          str_contains(string.inside, " ")))) {
        source_links_enter(reading->links, HELD_BY_STRING, last_name(before));
        read_prose(reading, string, read_rst);
    }
}

/* Removes the lines that start with `sign`, and adds what follows the sign. */
static void take_comments(struct str *rest, const char *sign, struct excerpt *excerpt)
{
    for (struct str after = *rest; after.size; *rest = after) {
        struct str line = str_trim_start(str_take_line(&after));
        if (!str_take_prefix(&line, sign))
            return;
        excerpt_add_line(excerpt, str_skip(line, str_starts(line, " ")));
    }
}

/* Reads from a '#' that starts its line, to the end of what belongs with it. */
static void read_comment(struct reading *reading)
{
    struct excerpt excerpt = {0};
    if (str_starts(reading->rest, "#:") && !reading->is_config) {
        take_comments(&reading->rest, "#:", &excerpt);
        while (reading->scope_count &&
               reading->scopes[reading->scope_count - 1].indent >= reading->indent)
            reading->scope_count--;
        enter_docstring(reading, first_name(reading->rest));
        excerpt_read(&excerpt, reading->links, read_rst);
        return;
    }
    struct str line = str_take_line(&reading->rest);
    if (reading->indent || reading->is_config ||
        (!str_starts(line, "# %%") && !str_starts(line, "#%%") &&
         !str_starts(line, "####################")))
        return;
    take_comments(&reading->rest, "#", &excerpt);
    /* A gallery script is one document, whose blocks share their names. */
    reading->links->setting =
        (struct link_setting){.holder = HELD_BY_DOCSTRING, .scope = reading->links->setting.scope};
    excerpt_read(&excerpt, reading->links,
                 str_contains(line, "[markdown]") ? read_markdown : read_rst);
}

/* Reads up to the end of a statement, which brackets and backslashes put off. */
static void read_to_end(struct reading *reading)
{
    struct str *rest = &reading->rest;
    while ((*rest = str_skip(*rest, str_find_any(*rest, "\"'#()[]{}\\\r\n"))).size) {
        char c = rest->data[0];
        if (c == '"' || c == '\'') {
            read_string(reading);
        } else if (ascii_is_one_of(c, "#\\\r\n")) {
            str_take_line(rest);
            if (!reading->brackets && c != '\\')
                return;
        } else {
            if (ascii_is_one_of(c, "([{"))
                reading->brackets++;
            else if (reading->brackets)
                reading->brackets--;
            *rest = str_skip(*rest, 1);
        }
    }
}

static void read_statement(struct reading *reading)
{
    struct str code = reading->rest;
    while (reading->scope_count &&
           reading->scopes[reading->scope_count - 1].indent >= reading->indent)
        reading->scope_count--;
    reading->start = code.data;
    str_take_prefix(&code, "async ");
    bool is_function = str_take_prefix(&code, "def ");
    bool opens =
        is_function || str_take_prefix(&code, "class ") || str_take_prefix(&code, "cdef class ");
    read_to_end(reading);
    code = str_between(code.data, reading->rest.data);
    struct str name = first_name(code);
    if (opens && reading->scope_count < MOST_SCOPES) {
        reading->scopes[reading->scope_count].name = name;
        reading->scopes[reading->scope_count].has_attributes =
            !is_function || str_is(name, "__init__");
        reading->scopes[reading->scope_count++].indent = reading->indent;
    }
    bool assigns =
        name.size &&
        (!reading->scope_count || reading->scopes[reading->scope_count - 1].has_attributes) &&
        ascii_is_one_of(str_at(str_trim_start(str_between(str_end(name), str_end(code))), 0), "=:");
    reading->expects_docstring = opens || assigns;
    reading->attribute = opens ? STR("") : name;
}

static void read_file(struct reading reading)
{
    reading.expects_docstring = true;
    while (reading.rest.size) {
        reading.indent = columns_of_indent(reading.rest);
        while (ascii_is_one_of(str_at(reading.rest, 0), " \t\f"))
            reading.rest = str_skip(reading.rest, 1);
        if (str_starts(reading.rest, "#"))
            read_comment(&reading);
        else if (!reading.rest.size || ascii_is_one_of(reading.rest.data[0], "\r\n"))
            str_take_line(&reading.rest);
        else
            read_statement(&reading);
    }
}

void read_python(struct source_links *links, struct str text)
{
    read_file((struct reading){.links = links, .rest = text});
}

void read_config(struct source_links *links, struct str text)
{
    read_file((struct reading){.links = links, .rest = text, .is_config = true});
}
