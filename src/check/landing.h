/* What a URL's spelling says about the kind of page that a reader lands on. Pure functions. */
#ifndef CHECK_LANDING_H
#define CHECK_LANDING_H

#include "base/url.h"

bool landing_is_front_page(const struct url *url);
bool landing_is_sign_in(const struct url *url);
/* Such as /404.html. */
bool landing_is_error_page(const struct url *url);

/* Whether a link's path speaks of that subject, so that such a page is what its author meant. */
bool landing_speaks_of_sign_in(const struct url *url);
bool landing_speaks_of_errors(const struct url *url);

/* Whether a part of a path is such as "2.3", "v2", "1.x" or "latest". */
bool landing_is_version(struct str segment);

/* A path without any "index.html" and slash at its end, or else without its extension. */
struct str landing_bare_path(struct str path);

#endif
