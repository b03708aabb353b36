/* The settings in conf.py that make many links from one address: a role of extlinks or
 * myst_url_schemes, an entry of intersphinx_mapping, or a link in a prolog or an epilog. The file
 * is read, never run. A zeroed set is empty. */
#ifndef TRACE_CONF_LINKS_H
#define TRACE_CONF_LINKS_H

#include "trace/uses.h"

enum conf_link_type {
    CONF_ROLE,
    CONF_INVENTORY,
    CONF_PROLOG,
};

struct conf_link {
    enum conf_link_type type;
    struct use use;             /* the address, or the entry's key if code makes the address */
    struct str name;            /* "extlinks['issue']" */
    struct str prefix;          /* what all its links start with; "" if that is not known */
    struct source_place *place; /* for the caller to keep its own record in */
};

struct conf_links {
    ARRAY(struct conf_link) all;
    struct arena arena;
};

void conf_links_read(struct conf_links *links, struct source_file *config);

/* The part of an address before its first placeholder. */
struct str conf_links_prefix(struct str address);
/* The setting that holds a written link, or that defines its role; or NULL. */
struct conf_link *conf_links_of(const struct conf_links *links, const struct use *use);
/* The setting of a type whose prefix an href starts with, the longest if there are several. */
struct conf_link *conf_links_find(const struct conf_links *links, enum conf_link_type type,
                                  struct str href);

#endif
