/* The ways to name one page: "a/b/index.html" is its file, "a/b/" its address, and "a/b" the
 * document that it is built from. The functions take paths of files and of URLs alike. */
#ifndef SITE_PAGE_NAME_H
#define SITE_PAGE_NAME_H

#include "base/arena.h"

/* Whether a file of this name is read as a page. */
bool path_is_page(struct str path);
/* Whether the page is the one that a server gives for its folder, as "a/index.html" is. The one at
 * the top of a tree, with no slash before it, does not count. */
bool page_is_index(struct str path);
/* "a/" of "a/index.html". Any other path stays as it is. */
struct str page_as_folder(struct str path);
/* "a/index.html" of "a/", and "index.html" of "". Any other path stays as it is. */
struct str page_as_file(struct arena *arena, struct str path);
/* "a/b" of a/b.html, a/b/, a/b/index.html and a/b.rst. Another file's path stays as it is. */
struct str document_name(struct str path);
/* "b" of each of those. */
struct str page_name(struct str path);

#endif
