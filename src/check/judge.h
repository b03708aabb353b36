/* Gives the verdict on one link, by following it as a reader's browser would. */
#ifndef CHECK_JUDGE_H
#define CHECK_JUDGE_H

#include "check/checker.h"
#include "check/verdict.h"

/* Any thread may call it, unless the question has ASK_THE_WEB. That is for a task of web_settle(),
 * which runs it again until the verdict is no longer pending. */
void judge(struct checker *checker, struct arena *arena, const struct target *target,
           enum ref_role role, unsigned question, struct verdict *verdict);

#endif
