/* One function for each language that finds the links and blocks in a text. */
#ifndef MARKUP_READERS_H
#define MARKUP_READERS_H

#include "base/buffer.h"
#include "markup/source_links.h"

source_reader read_rst, read_markdown, read_html, read_template, read_csv, read_notebook,
    read_catalog, read_python, read_config, read_theme_config, read_comments, read_url_list,
    read_data_file;

/* For the readers: */

/* A document may hold others, in any language. These read them. */
struct document_readers {
    source_reader *rst, *markdown, *csv;
};

/* reStructuredText whose first line lacks the indentation of the others. */
source_reader read_docstring;
/* The blocks of a text without tabs. Only for documents.c, which sets links->documents. */
source_reader read_rst_blocks, read_markdown_blocks;
/* Each of these reads one paragraph or the like. */
source_reader read_rst_inline, read_markdown_inline;

/* A role such as ref or py:class, with the text between its backquotes. */
void role_read(struct source_links *links, struct str role, struct str text);
/* What stands in the angle brackets of "title <target>", or else all of the text. */
struct str role_target(struct str text);
/* Adds what a target leads to: a URL, or another name with an underscore after it. */
struct source_link *rst_add_destination(struct source_links *links, struct str text);
/* A name for the next anonymous target or reference. No other file has it, even an included one. */
struct str rst_anonymous_name(struct source_links *links, unsigned *counter);
/* The size of the simple name that starts the text, such as "py:class" or "a-b"; or 0. */
size_t rst_name_size(struct str text);

/* Each of these reads the table that starts the lines, and gives its count of lines; or 0. */
size_t read_grid_table(struct source_links *links, const struct str *lines, size_t count);
size_t read_simple_table(struct source_links *links, const struct str *lines, size_t count);

/* Reads the definitions, "[name]: URL", that start a paragraph, and gives the rest of it. */
struct str read_markdown_definitions(struct source_links *links, struct str text);

/* If an HTML tag starts the text, adds its links and gives its size, with that of any content that
 * is code. */
size_t read_html_tag(struct source_links *links, struct str text);

struct directive_option {
    struct str name, value;
};

struct directive {
    struct str name, argument;
    ARRAY(struct directive_option) options;
};

/* Otherwise the text after the name starts the content, as in "note:: Text". */
bool directive_takes_argument(struct str name);
/* Reads the argument and the options, and gives the reader for the content. It may change
 * links->around for that, which the caller then sets back. */
source_reader *directive_read(struct source_links *links, const struct directive *directive);

/* Text that is put together from pieces of another: a docstring without its indentation, a table's
 * cell, a notebook's cell without its quotes. Links that are found in it end up pointing into the
 * original. A zeroed excerpt is empty. */
struct excerpt {
    struct buffer text;
    ARRAY(struct excerpt_piece) pieces;
};

void excerpt_add(struct excerpt *excerpt, struct str original);
/* Adds a line, and a line feed after it. */
void excerpt_add_line(struct excerpt *excerpt, struct str original);
/* Adds the inside of a string of Python, JSON or gettext, with its escapes undone. */
void excerpt_add_string(struct excerpt *excerpt, struct str original);

/* Finds the links in the excerpt, and frees it. */
void excerpt_read(struct excerpt *excerpt, struct source_links *links, source_reader *read);
void excerpt_free(struct excerpt *excerpt);

/* Reads a text without the indentation that its lines share. That of the first does not count, as
 * it may follow the opening of a docstring or a comment. */
void excerpt_read_dedented(struct source_links *links, struct str text, source_reader *read);
/* Reads a text with spaces for its tabs, up to each multiple of `width`, which is at most 8. */
void excerpt_read_without_tabs(struct source_links *links, struct str text, size_t width,
                               source_reader *read);

#endif
