/* Recognises the pages that bot protection serves in place of the real one, with any status. */
#ifndef NET_CHALLENGE_H
#define NET_CHALLENGE_H

#include "base/str.h"

bool challenge_in_header(struct str name, struct str value);
bool challenge_in_page(struct str html);

#endif
