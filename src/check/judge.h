/* Gives the verdict on one link. Any thread may call it. */
#ifndef CHECK_JUDGE_H
#define CHECK_JUDGE_H

#include "check/checker.h"
#include "check/verdict.h"

/* A link's journey through stubs and redirects. */
struct journey {
    struct checker *checker;
    struct arena *arena;
    const struct target *start;
    struct verdict *verdict; /* its `end` is where the journey stands */
    bool through_stub, drops_fragment;
};

void judge_link(struct checker *checker, struct arena *arena, const struct target *target,
                enum fact_role role, struct verdict *verdict);

/* The part of a journey that is on the web, in judge_remote.c. */
void judge_remote(struct journey *journey);

/* For both parts: */
/* Notes whether the reader keeps the fragment. `own_fragment` is that of the stub's destination. */
void journey_pass_stub(struct journey *journey, const struct page *stub, struct str own_fragment);
/* The fragment's id has been found at the journey's end. */
void journey_arrive(struct journey *journey);

#endif
