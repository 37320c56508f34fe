/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the way that one run takes through the old version, in a search for a witness: to the
   place where a proof failed, and then on to an exit. Runs differ in what they visit first, how
   long they stay in loops, and how often they take a way at random. */
#ifndef MIR_COMPARE_ROUTE_H
#define MIR_COMPARE_ROUTE_H

#include "core/compare/walk.h"

enum { MIR_MOST_GOALS = 12 };

/* To make one, zero it and set `walk`. */
typedef struct mir_route {
    mir_walk *walk;
    mir_map distances; /* By the block that they are to. */
    bool *covered;     /* By block: some run has entered it. */

    uint64_t random;
    uint32_t *visits; /* By block. */
    uint32_t goals[MIR_MOST_GOALS];
    unsigned goal_count, first_repeated_goal, next_goal;
    unsigned laps;   /* How many more times to make for the failure. */
    unsigned turns;  /* How many to spend in a loop that could be left. */
    unsigned noise;  /* Of 16 choices, how many are random. */
    unsigned beyond; /* Blocks entered since the last goal. */
    uint32_t latest; /* The block that the old version is in. */
} mir_route;

/* Plans the `run`th run, from 0, towards a failure. */
void mir_plan_route(mir_route *route, const mir_failure *failure, unsigned run, uint64_t seed);

/* A number below `limit`. */
unsigned mir_route_random(mir_route *route, unsigned limit);

/* Returns false if the run has gone far enough. */
bool mir_note_block(mir_route *route, uint32_t block);

/* The lower the score of a block, or of MIR_EXIT, the better it is to go there next. */
uint64_t mir_score_block(mir_route *route, uint32_t block);

#endif
