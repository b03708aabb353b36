/* What the spelling of the URL at which a link ends says about its page. Pure functions. What is
 * known of code hosts is in code_host.h. */
#ifndef CHECK_FINAL_URL_H
#define CHECK_FINAL_URL_H

#include "base/url.h"

bool final_url_is_sign_in(const struct url *url);
/* Such as /404.html. */
bool final_url_is_error_page(const struct url *url);

/* Whether a link's path speaks of that subject, so that such a page is what its author meant. */
bool final_url_speaks_of_sign_in(const struct url *url);
bool final_url_speaks_of_errors(const struct url *url);

/* A path without any "index.html" and slash at its end, or else without its extension. */
struct str final_url_bare_path(struct str path);

/* Some hosts answer 200 to every URL, and then have a script fetch a file from elsewhere. True if
 * the URL is such a one; *file is then the URL of that file. */
bool final_url_shows_file(struct arena *arena, const struct url *url, struct url *file);

#endif
