/* The two attribute values that hold URLs among other things. Results are views of the value. */
#ifndef HTML_VALUES_H
#define HTML_VALUES_H

#include "base/str.h"

/* From this delay on, a page is meant to be read before it refreshes. */
enum {
    SLOW_REFRESH_SECONDS = 10
};

/* Removes the next candidate from a srcset and gives its URL. False when none is left. */
bool srcset_take(struct str *srcset, struct str *url);

/* Reads a meta refresh's content. False if it is invalid, or only reloads the page. */
bool refresh_parse(struct str content, unsigned *seconds, struct str *url);

#endif
