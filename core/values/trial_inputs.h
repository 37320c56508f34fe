/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the inputs of a trial, and evaluates on them the nodes that trial.c has gathered. */
#ifndef MIR_VALUES_TRIAL_INPUTS_H
#define MIR_VALUES_TRIAL_INPUTS_H

#include "core/values/trial.h"

enum { MAX_FACTS = 24, BASE_TRIALS = 16 };

/* Who needs a node. */
enum { FOR_OLD = 1, FOR_NEW = 2, FOR_BOTH = 3, FOR_FACT = 4 };

typedef struct mir_trial_node {
    const mir_term *term;
    uint32_t args[3];
    uint8_t users;
    bool input; /* Its value is chosen, not computed. */
    mir_bits bits;
} node;

typedef struct trial {
    mir_bench *bench;
    uint64_t random;
    unsigned style;
    uint64_t favourite; /* A value that many inputs share. */
    bool overshifted;   /* A shift that only one term has went out of range. */
    uint32_t facts[MAX_FACTS];
    unsigned fact_count;
    uint32_t conditions[2]; /* The two terms, if they are conditions. */
    bool on_conditions, chooses, exact;
} trial;

static inline bool is_comparison(const mir_term *term)
{
    return term->op == MIR_TERM_EQUAL || term->op == MIR_TERM_LESS || term->op == MIR_TERM_BELOW;
}

static inline bool counts_zeros(const mir_term *term)
{
    return term->op == MIR_TERM_LEADING_ZEROS || term->op == MIR_TERM_TRAILING_ZEROS;
}

static inline bool is_unshared(const node *at)
{
    return (at->users & FOR_BOTH) == FOR_OLD || (at->users & FOR_BOTH) == FOR_NEW;
}

/* False if the inputs are off the path. Trials from BASE_TRIALS on aim at the bench's goals. */
bool mir_set_up_trial(trial *run, unsigned number);

#endif
