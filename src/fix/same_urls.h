/* Finds every link to a URL under --source-dir. An absolute URL means the same everywhere, so these
 * can be mended for a page whose own source is not known. For one thread. */
#ifndef FIX_SAME_URLS_H
#define FIX_SAME_URLS_H

#include "trace/project_files.h"

typedef ARRAY(struct source_place) place_array;

/* With `for_theme`, the links in templates and settings; otherwise those in documents and
 * docstrings. Each place has its real path, its line and its spot. The caller frees the array. */
place_array same_urls_find(struct project_files *files, struct arena *arena, struct str url,
                           bool for_theme);

#endif
