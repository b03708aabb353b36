/* The user's own fixes, from --replace: an old and a new URL on each line. A zeroed set is empty.
 * For the main thread. */
#ifndef SUGGEST_REPLACEMENTS_H
#define SUGGEST_REPLACEMENTS_H

#include "suggest/search.h"

struct replacement {
    struct str new; /* as written */
    size_t line;
};

struct replacements {
    const char *path;
    struct arena arena;
    struct table urls, prefixes; /* a decoded old URL -> struct replacement */
    size_t longest_prefix;
};

/* Gives NULL, or what is wrong and in *line where. */
const char *replacements_parse(struct replacements *replacements, struct str bytes, size_t *line);
/* `path` may be NULL, for none. It logs why it failed. */
bool replacements_load(struct replacements *replacements, const char *path);
void replacements_free(struct replacements *replacements);

static inline bool replacements_are_empty(const struct replacements *replacements)
{
    return !table_count(&replacements->urls) && !table_count(&replacements->prefixes);
}

/* The line that fits a link best, or NULL. *new is then what the link is to become. */
const struct replacement *replacements_find(const struct replacements *replacements,
                                            struct arena *arena, struct str href,
                                            const struct target *start, struct str *new);

/* The rule that goes before all others. */
struct proposal *replacements_propose(const struct replacements *replacements,
                                      const struct query *query);
/* After the last search: warns once for each line and each way in which its URLs failed. */
void replacements_warn(const struct replacements *replacements, struct searcher *searcher);

#endif
