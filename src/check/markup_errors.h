/* Docutils turns markup that it cannot read into a link such as "#id3", which tells an author
 * nothing. This finds the text of that link, for the reports to quote. */
#ifndef CHECK_MARKUP_ERRORS_H
#define CHECK_MARKUP_ERRORS_H

#include "check/places.h"
#include "html/names.h"
#include "site/reread.h"

/* Whether the text of this link is the one for its finding to quote. */
bool markup_error_is_quoted(const struct occurrence *occurrence);

/* Sets `quote` in the findings of one page's markup errors. Threads may do so for different pages.
 */
void markup_errors_quote(struct arena *arena, const struct names *names,
                         const struct file_places *places, const struct reread *page);

#endif
