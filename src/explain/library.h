/* Finds the catalog of the build that a broken link points into. For the main thread. */
#ifndef EXPLAIN_LIBRARY_H
#define EXPLAIN_LIBRARY_H

#include "check/checker.h"
#include "explain/catalog.h"

/* Ready once the first two members are set. */
struct library {
    struct checker *checker;
    struct builds *builds;

    struct arena arena;
    struct table local;   /* a build's address -> struct catalog */
    struct table remote;  /* an inventory's URL -> struct catalog, or NULL if there is none */
    struct table lacking; /* the builds and hosts where an inventory was wanted in vain */
};

/* A catalog, as seen from one link. */
struct shelf {
    struct catalog *catalog; /* NULL if there is none */
    struct str path;         /* of the link's page in it */
    /* The URL of its root. If the link reached it through a redirect, the link's own way comes
     * first. */
    struct url roots[2];
    size_t root_count;
};

/* `end` is where the link's redirects led. False if it must wait for web_fetch(). */
bool library_find(struct library *library, struct arena *scratch, const struct target *start,
                  const struct target *end, struct shelf *shelf);

/* Says in one message where an inventory was lacking. */
void library_note_lacking(const struct library *library);
void library_free(struct library *library);

#endif
