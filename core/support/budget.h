/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A limit on work. It counts steps and not time, so that verdicts repeat. */
#ifndef MIR_SUPPORT_BUDGET_H
#define MIR_SUPPORT_BUDGET_H

#include <setjmp.h>
#include <stdint.h>

enum { MIR_BUDGET_EXHAUSTED = 0 };

typedef struct mir_budget {
    uint64_t steps, limit;
    int cause; /* Why the work was abandoned. */
    jmp_buf *escape;
} mir_budget;

static inline __attribute__((noreturn)) void mir_abandon(mir_budget *budget, int cause)
{
    budget->cause = cause;
    longjmp(*budget->escape, 1);
}

static inline void mir_spend(mir_budget *budget, uint64_t steps)
{
    budget->steps += steps;
    if (budget->steps > budget->limit)
        mir_abandon(budget, MIR_BUDGET_EXHAUSTED);
}

#endif
