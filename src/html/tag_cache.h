/* Gathers filtered tags, has libxml2 parse those that are new in one go, and fills their chunks.
 * It remembers parsed tags by their exact bytes, within a fixed amount of memory. */
#ifndef HTML_TAG_CACHE_H
#define HTML_TAG_CACHE_H

#include "base/buffer.h"
#include "base/table.h"
#include "html/lexer.h"
#include "html/page.h"

/* A tag as it stands in a chunk. Its refs are not yet known. */
struct tag_use {
    struct tag_cache_tag *tag;
    struct chunk_refs *chunk_refs;
    struct ref_at ref_at;
};

/* Set the first two members, and leave the rest zeroed. */
struct tag_cache {
    const struct names *names;
    struct arena *arena; /* for refs */
    size_t tags_parsed;  /* by libxml2, in all */

    struct table remembered; /* a tag as the tag filter wrote it -> struct tag_cache_tag */
    struct arena memory;     /* for those */
    struct buffer document;
    ARRAY(struct tag_cache_tag *) unparsed;
    size_t next_unparsed;
    ARRAY(struct tag_use) uses;
    ARRAY(const struct ref *) refs;
    ARRAY(struct ref_at) refs_at;
};

/* Adds a tag to a chunk. A chunk's tags must come together. */
void tag_cache_add(struct tag_cache *tag_cache, const struct token *token,
                   struct chunk_refs *chunk_refs, struct ref_at ref_at);
/* Adds a ref that is known already, in its turn among the tags. */
void tag_cache_add_ref(struct tag_cache *tag_cache, struct chunk_refs *chunk_refs,
                       struct ref_at ref_at);
bool tag_cache_is_full(const struct tag_cache *tag_cache);
/* Fills the chunks. False if libxml2 did not report every tag. */
bool tag_cache_flush(struct tag_cache *tag_cache);
void tag_cache_free(struct tag_cache *tag_cache);

#endif
