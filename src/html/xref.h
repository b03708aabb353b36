/* Finds the cross-references that Sphinx left unlinked: elements of class "xref" outside any <a>.
 * This needs a page's text, so it is a pass of its own, made only when asked for. */
#ifndef HTML_XREF_H
#define HTML_XREF_H

#include "html/page.h"

/* A page whose links are the references' texts. */
struct page *xref_read(struct arena *arena, struct str bytes);

#endif
