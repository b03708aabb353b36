/* A fault is one way in which a link or a file can be wrong. Each is a constant beside the check
 * that finds it, and is known by its address. Several faults may share a kind. */
#ifndef CHECK_FAULT_H
#define CHECK_FAULT_H

#include "check/kind.h"

enum fault_trait {
    /* The page is there, so the finding is named "page#id" and not after the page alone. */
    FAULT_OF_FRAGMENT = 1 << 0,
    /* The run ended, or lost the network, before it could tell. */
    FAULT_UNFINISHED = 1 << 1,
};

struct fault {
    enum kind kind;
    unsigned traits;
    /* causes/message.c fills in {detail}, {end}, {status} and {failure} from the outcome. */
    const char *message;
};

#endif
