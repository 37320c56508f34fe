/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The state of a search for a witness, which its parts share. */
#ifndef MIR_COMPARE_SEARCH_H
#define MIR_COMPARE_SEARCH_H

#include "core/compare/inputs.h"
#include "core/compare/leap.h"
#include "core/compare/route.h"

/* One jump went different ways in the two versions. */
typedef struct mir_divergence {
    const mir_term *conditions[2]; /* Null if there was none. */
    const mir_insn *jumps[2];
    uint64_t last_event_id;
    bool in_step; /* Both versions had made that jump equally often. */
} mir_divergence;

typedef struct mir_search {
    mir_route route;
    mir_input_record inputs;
    mir_reason_id reason; /* The best account so far of why there is no witness. */
    mir_map failures;     /* By place: how often the decider has found no inputs there. */
    mir_divergence divergence;
    uint64_t steps, step_limit; /* Of all runs. */
    mir_map
        leads; /* By a jump's UID: how many more times the new version has made it in this run. */
    size_t memory_limit;
    const struct mir_setjmp_state *setjmp;
    mir_leap *leap; /* Null in a run that takes every turn of its loops. */
} mir_search;

static inline mir_search *mir_search_of(const mir_walk *walk)
{
    return walk->plan.context;
}

/* Ends the run for a reason. */
void mir_end_run(mir_walk *walk, mir_reason_id reason);
void mir_note_reason(mir_search *search, mir_reason_id reason);

/* Like mir_make_true, but it stops asking the decider at a place where that keeps failing. */
bool mir_try_to_meet(mir_walk *walk, const mir_term *condition, uint64_t place);

/* True if the flags let this pass make floating terms differ. */
bool mir_may_round_differently(const mir_walk *walk, const mir_term *a, const mir_term *b);

/* True if one of two terms depends on an approximation that the other does not, or that only
   one version makes. */
bool mir_differ_by_approximation(mir_walk *walk, const mir_term *a, const mir_term *b);

#endif
