/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the way that one run takes through the old version, in a search for a witness: to the
   place where a proof failed, and then on to an exit. Runs differ in what they visit first, how
   long they stay in loops, and how often they take a way at random. If none of them gets to
   the place, later runs vary the turns of one loop at a time, and keep what gets furthest. */
#ifndef MIR_COMPARE_ROUTE_H
#define MIR_COMPARE_ROUTE_H

#include "core/compare/walk.h"

enum { MIR_MOST_GOALS = 12 };

/* To make one, zero it and set `walk`. */
typedef struct mir_route {
    mir_walk *walk;
    mir_map distances; /* By the block that they are to. */
    bool *covered;     /* By block: some run has entered it. */
    /* By block: the turns to spend there in this run, and in the best one so far. Null until runs
       start to climb. */
    uint8_t *tried_turns, *best_turns;
    uint32_t *best_visits;
    uint32_t best_progress;

    uint64_t random;
    uint32_t *visits; /* By block. */
    uint32_t goals[MIR_MOST_GOALS];
    unsigned goal_count, first_repeated_goal, next_goal;
    uint32_t way_out; /* The block to make for after the goals, or MIR_EXIT for the nearest. */
    unsigned laps;    /* How many more times to make for the failure. */
    unsigned turns;   /* How many to spend in a loop that could be left. */
    unsigned noise;   /* Of 16 choices, how many are random. */
    unsigned beyond;  /* Blocks entered since the last goal. */
    uint32_t latest;  /* The block that the old version is in. */
} mir_route;

/* Plans the `run`th run, from 0, towards a failure. */
void mir_plan_route(mir_route *route, const mir_failure *failure, unsigned run, uint64_t seed);

/* Goes back to the start of a plan, of which `planned` is a copy. */
void mir_repeat_route(mir_route *route, const mir_route *planned);

/* Whether no run has entered the block of a failure, or some block that the pass changed. */
bool mir_route_falls_short(mir_route *route, const mir_failure *failure);
/* Plans a run that differs from the one that has come furthest in the turns of a loop. */
void mir_plan_climb(mir_route *route, const mir_failure *failure, uint64_t seed);
/* Ends such a run. */
void mir_rate_climb(mir_route *route);

/* A number below `limit`. */
unsigned mir_route_random(mir_route *route, unsigned limit);

/* Returns false if the run has gone far enough. */
bool mir_note_block(mir_route *route, uint32_t block);

/* The lower the score of a block, or of MIR_EXIT, the better it is to go there next. */
uint64_t mir_score_block(mir_route *route, uint32_t block);

#endif
