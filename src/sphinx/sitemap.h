/* Reads a sitemap.xml, or an index of sitemaps. */
#ifndef SPHINX_SITEMAP_H
#define SPHINX_SITEMAP_H

#include "base/str.h"

/* `location` lasts only for the call. `is_sitemap` holds for an entry of an index. */
typedef void sitemap_sink(void *context, struct str location, uint32_t line, bool is_sitemap);

/* Hands each <loc> to the sink. False if the text is not well-formed XML; *line then says where. */
bool sitemap_read(struct str bytes, sitemap_sink *sink, void *context, uint32_t *line);

#endif
