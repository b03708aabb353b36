/* Keeps the few paragraphs of a page that show a sign of link markup or of a lost reference, so
 * that no other page has to be read again, or given to libxml2 whole, to look at its text. */
#ifndef HTML_EXCERPTS_H
#define HTML_EXCERPTS_H

#include "html/lexer.h"
#include "html/page.h"

/* A span of a page that starts and ends between tags. */
struct html_excerpt {
    struct str html;
    uint32_t line;
    struct nesting before;
    const struct html_excerpt *next;
};

/* `chunks` has one excerpt for each of the page's chunks, as views of its text. Gives copies of
 * the paragraphs in its content that have a sign. */
const struct html_excerpt *excerpts_keep(struct arena *arena, const struct names *names,
                                         const struct page *page,
                                         const struct html_excerpt *chunks);

/* Whether one has a sign of a reference that must be a link and is none. */
bool excerpts_show_lost_link(const struct html_excerpt *list);

/* The Sphinx role that a text ends in, with any domain, as in "py:func"; if it is one that links.
 */
struct str role_ending(struct str text);

#define MUST_LINK_ROLES "doc ref numref term" /* of the standard domain */

/* Whether a text starts with the classes of a reference that Sphinx always warns of if it cannot
 * link it, such as :doc: or a link of MyST. A name such as :class: is often left as text on
 * purpose. */
bool xref_must_link(struct str classes);

#endif
