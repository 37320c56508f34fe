/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replays one pass: judges the new version as the plugin would, having seen the old one. */
#ifndef MIR_TOOLS_REPLAY_H
#define MIR_TOOLS_REPLAY_H

#include "tools/session.h"

/* It lasts until the session's scratch arena is reset. */
typedef struct replay {
    mir_outcome outcome;
    const char *undecided; /* Why the pass is neither accepted nor reported, or null. */
    bool solver_failed, solver_gave_up; /* If the pass is not settled. */
} replay;

/* Reads the two files. If they are bad or cannot be compared, says why and returns false. */
bool load_versions(session *self, const char *const paths[2], input versions[2]);

/* `solver` may be null. */
replay replay_pass(session *self, input versions[2], mir_solver *solver);

/* How much the solver may do: see mir_smt_solver. `prove` meets many undecided runs, and few of
   them are for want of a solver. */
typedef enum solver_credit { CREDIT_FOR_A_GLANCE = 20, FULL_CREDIT = 150 } solver_credit;

/* With the session's solver. */
replay replay_with_solver(session *self, input versions[2], solver_credit credit);

static inline bool is_settled(const replay *result)
{
    return result->outcome.findings.list.count ||
           (!result->undecided && result->outcome.comparison.verdict != MIR_TESTED);
}

#endif
