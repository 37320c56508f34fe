/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The conditions of the path that is being followed, and what they imply. */
#ifndef MIR_DECIDE_PATH_H
#define MIR_DECIDE_PATH_H

#include "core/decide/decide.h"
#include "core/support/budget.h"

/* The decider does about this much work in the time that an insn takes to run. */
enum { MIR_WORK_IN_A_STEP = 16 };

typedef struct mir_path {
    mir_decider decider;
    mir_budget *budget;
    const mir_fact *facts;
    /* In a search for a witness, the model that meets every fact. Nothing is proved then. */
    mir_model *model;
} mir_path;

typedef enum mir_truth { MIR_FALSE, MIR_TRUE, MIR_OPEN } mir_truth;

/* True if no input defines any bit of it. */
static inline bool mir_is_undefined(const mir_term *term)
{
    return term->op == MIR_TERM_UNDEFINED;
}

void mir_assume(mir_path *path, const mir_term *condition);

/* What a condition is, if it is constant or among the latest facts. */
mir_truth mir_truth_of(const mir_path *path, const mir_term *condition);

/* Whether the condition can hold on the path. */
mir_answer mir_can_hold(mir_path *path, const mir_term *condition);

/* The same for a condition that a proof needs to be impossible. */
mir_answer mir_can_violate(mir_path *path, const mir_term *violation);

/* True if it is proved that `new` has every bit that `old` defines. They have one width. */
bool mir_refines(mir_path *path, const mir_term *old, const mir_term *new);
/* The same with little effort, for a guess that is seldom right. */
bool mir_readily_refines(mir_path *path, const mir_term *old, const mir_term *new);
/* The same, from the structure of the terms alone. */
bool mir_plainly_refines(mir_terms *terms, const mir_term *old, const mir_term *new);

/* True if it is proved that two terms of one width are defined and equal. Unlike the others, this
   is also tried in a search for a witness. */
bool mir_proves_equal(mir_path *path, const mir_term *a, const mir_term *b);
/* The same with less effort, where nothing depends on the answer. */
bool mir_quickly_proves_equal(mir_path *path, const mir_term *a, const mir_term *b);

/* False if the samples show a difference that only the facts could rule out. */
static inline bool mir_samples_agree(const mir_term *old, const mir_term *new)
{
    uint64_t differing = (old->sample.value ^ new->sample.value) | new->sample.undefined;
    return (differing & ~old->sample.undefined & mir_mask(old->width)) == 0;
}

/* Changes the model so that the condition holds too. False if no way is found. */
bool mir_make_true(mir_path *path, const mir_term *condition);

#endif
