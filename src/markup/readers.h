/* One function for each language that finds the links and blocks in a text. */
#ifndef MARKUP_READERS_H
#define MARKUP_READERS_H

#include "markup/source_links.h"

source_reader read_rst, read_markdown, read_html, read_template, read_csv, read_notebook,
    read_catalog, read_python, read_config, read_theme_config, read_comments, read_url_list;

/* The reader for a file of this name, or NULL. */
source_reader *reader_for(struct str path);

/* For the readers: */

/* reStructuredText whose first line lacks the indentation of the others. */
source_reader read_docstring;
/* Each of these reads one paragraph or the like. */
source_reader read_rst_inline, read_markdown_inline;

/* Adds a reference to a name, or to the next anonymous target. */
void rst_refer(struct source_links *links, struct str name, bool is_anonymous);
/* Adds what a target leads to: a URL, or another name with an underscore after it. */
struct source_link *rst_add_destination(struct source_links *links, struct str text);
/* The name of the next anonymous target. */
struct str rst_anonymous_target(struct source_links *links);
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

#endif
