/* Links with a scheme other than http, https and file. Most are for another program, and are
 * skipped. A few can only be slips of the pen. */
#ifndef CHECK_SCHEME_H
#define CHECK_SCHEME_H

#include "check/verdict.h"

void scheme_judge(struct arena *arena, struct str url, struct verdict *verdict);
/* "http", "https" or "mailto" for a scheme in lower case that is that one, or a slip away; or "".
 */
struct str scheme_meant(struct str scheme);

#endif
