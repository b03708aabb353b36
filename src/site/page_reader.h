/* The one reader of built pages, for whatever needs a link's text, markup or surroundings.
 *
 * It cuts a page's content into passages, at the lines that start a block. libxml2 parses a passage
 * when it is first asked for, and the tree keeps the result for all readers and all equal pages.
 * Parsing the whole content would cost several times the check itself on a page of API docs.
 *
 * A reader belongs to one thread. It holds the text of the page that it was last asked about, so
 * ask page by page. */
#ifndef SITE_PAGE_READER_H
#define SITE_PAGE_READER_H

#include "html/passage.h"
#include "site/tree.h"

struct page_reader;

struct page_reader *page_reader_new(struct tree *tree);
/* Does nothing with NULL. */
void page_reader_free(struct page_reader *reader);

/* A link in or after a page's content. */
struct link_in_page {
    const struct marked_link *markup; /* NULL if it was not found; the rest is then empty */
    struct str text;
};

/* The link with this href on a line of a parsed file, after `skip` such links. It lasts as long as
 * the tree. */
struct link_in_page page_reader_find(struct page_reader *reader, const struct node *file,
                                     uint32_t line, struct str href, size_t skip);
/* Some sentences of the text on each side of the link that was found last. They last until the next
 * call. */
void page_reader_surroundings(struct page_reader *reader, struct str *before, struct str *after);

/* The HTML of the passage that has a line. A look at it may show that there is no need to parse it.
 * It lasts until the reader turns to another page. */
struct str page_reader_html(struct page_reader *reader, const struct node *file, uint32_t line);
/* Likewise, all from the start of the content. */
struct str page_reader_content(struct page_reader *reader, const struct node *file);
/* Whether a line lies outside the article. The pydata theme, and sphinx-book-theme with it, put
 * buttons, a sidebar and a footer into <main>, and the document into an article between them. */
bool page_reader_is_beside_article(struct page_reader *reader, const struct node *file,
                                   uint32_t line);

typedef ARRAY(struct link_in_page) unresolved_array;

/* The references that Sphinx left as text in a page's document. Each text is one line, and not
 * empty. */
unresolved_array page_reader_unresolved(struct page_reader *reader, struct arena *arena,
                                        const struct node *file);

#endif
