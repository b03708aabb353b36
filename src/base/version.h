/* The order of version names. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#include "base/str.h"

/* Compares names such as "1.26" and "v2.0" by their numbers. "2.1rc1" comes before "2.1", and a
 * name with no number before all others. */
int version_compare(struct str a, struct str b);

#endif
