/* One function for each language that finds the links in a text. The links keep views of it. */
#ifndef MARKUP_READERS_H
#define MARKUP_READERS_H

#include "markup/source_links.h"

typedef void source_reader(struct source_links *links, struct str text);

source_reader read_rst, read_markdown, read_html, read_template, read_csv, read_notebook,
    read_catalog, read_python, read_config, read_theme_config, read_comments;

/* The reader for a file of this name, or NULL. */
source_reader *reader_for(struct str path);

/* For the readers: */

/* If an HTML tag starts the text, adds its links and gives its size, with that of any content that
 * is code. */
size_t read_html_tag(struct source_links *links, struct str text);
/* Reads the cells of the grid table that starts the text, and gives its size; or 0. */
size_t read_grid_table(struct source_links *links, struct str text);

#endif
