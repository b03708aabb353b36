/* Keeps the passwords of URLs out of what is shown or stored. Both functions return their
 * argument itself if it has none. */
#ifndef BASE_PASSWORD_H
#define BASE_PASSWORD_H

#include "base/arena.h"

/* For one link, however it is spelled and whether or not it is a valid URL. */
struct str password_hide(struct arena *arena, struct str link);
/* For running text, in which URLs are known by their "://". */
struct str password_hide_in_text(struct arena *arena, struct str text);

#endif
