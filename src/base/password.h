/* Keeps the passwords of URLs out of what is shown or stored. The functions that hide one return
 * their argument itself if it has none. */
#ifndef BASE_PASSWORD_H
#define BASE_PASSWORD_H

#include "base/arena.h"

/* For one link, however it is spelled and whether or not it is a valid URL. */
struct str password_hide(struct arena *arena, struct str link);
/* For running text, in which URLs are known by their "://". */
struct str password_hide_in_text(struct arena *arena, struct str text);
/* Whether a link has a password, in the clear or already hidden. */
bool password_is_in(struct str link);

#endif
