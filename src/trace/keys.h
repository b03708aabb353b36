/* Keys bring a page's links and a source's together. A link in a source has one key. An href has
 * several, one for each way in which it may have been written. */
#ifndef TRACE_KEYS_H
#define TRACE_KEYS_H

#include "markup/source_links.h"

/* `document` is the name of the document that holds the link. "" for a link that has no key. */
struct str key_of_link(struct arena *arena, const struct source_link *link, struct str document);
struct str key_of_url(struct arena *arena, struct str url);
struct str key_of_label(struct arena *arena, struct str label);
/* The key of the catalogs that have a msgid. */
struct str key_of_message(struct arena *arena, struct str message);
/* The key of the catalogs that have a link of this key. */
struct str key_of_translated(struct arena *arena, struct str key);
/* MyST escapes an ampersand twice, so that its page links to "&amp;" where the source has "&". */
struct str keys_undo_ampersands(struct arena *arena, struct str href);
/* The key of the docstrings of all objects whose dotted name ends as this one does. */
struct str key_of_owner(struct arena *arena, struct str name);

enum {
    MOST_KEYS = 24
};

struct href_keys {
    struct str keys[MOST_KEYS]; /* the likeliest first */
    size_t count;
    size_t sure_count; /* the rest are mere parts of the href, and prove nothing by themselves */
};

/* `page_folder` is from the root of the page's build. */
struct href_keys keys_of_href(struct arena *arena, struct str href, struct str page_folder);

#endif
