/* Gathers sieved tags, has libxml2 parse those that are new in one go, and fills their blocks.
 * It remembers parsed tags by their exact bytes, within a fixed amount of memory. */
#ifndef HTML_BATCH_H
#define HTML_BATCH_H

#include "base/buffer.h"
#include "base/table.h"
#include "html/lexer.h"
#include "html/page.h"

/* A tag's place in a block. The mark's fact is not yet known. */
struct batch_place {
    struct batch_tag *tag;
    struct block *block;
    struct mark mark;
};

/* A zeroed one is ready once `names` and `arena` are set. */
struct batch {
    const struct names *names;
    struct arena *arena; /* for facts and marks */
    size_t tags_parsed;  /* by libxml2, in all */

    struct table remembered; /* a tag as the sieve wrote it -> struct batch_tag */
    struct arena memory;     /* for those */
    struct buffer document;
    ARRAY(struct batch_tag *) unparsed;
    size_t next_unparsed;
    ARRAY(struct batch_place) places;
    ARRAY(const struct fact *) facts;
    ARRAY(struct mark) marks;
};

/* Adds a tag to a block. A block's tags must come together. */
void batch_add(struct batch *batch, const struct token *token, struct block *block,
               struct mark mark);
bool batch_is_full(const struct batch *batch);
/* Fills the blocks. False if libxml2 did not report every tag. */
bool batch_flush(struct batch *batch);
void batch_free(struct batch *batch);

#endif
