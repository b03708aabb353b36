/* The one list of what makes a fix certain. Rules only propose, and a proposal without a proof is
 * a guess. anchorwatch(1) gives the list under SUGGESTIONS. For the main thread. */
#ifndef SUGGEST_PROOFS_H
#define SUGGEST_PROOFS_H

#include "suggest/search.h"

/* Looks for a proposal's proof, and judges its address as the link that it will be. Gives the
 * proposal back, which may be NULL, and may now be pending. Call it once for each. */
struct proposal *proofs_judge(const struct query *query, struct proposal *proposal);
/* Once all advice is in: marks the suggestions whose proofs stand as certain. */
void proofs_certify(const struct advice_list *advice, const struct findings *findings);

#endif
