/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Trials: seeded guesses at the inputs for which a condition holds. They try boundary values, the
   condition's own constants, equal values, pointers that meet, and ordinary and special floats. */
#ifndef MIR_DECIDE_TRIAL_H
#define MIR_DECIDE_TRIAL_H

#include "core/decide/model.h"

enum { MIR_TRIAL_TERMS = 96 };

typedef struct mir_term_set {
    unsigned count;
    const mir_term *terms[MIR_TRIAL_TERMS];
} mir_term_set;

/* The terms nearest to a condition, by kind. */
typedef struct mir_trials {
    mir_model *model;
    mir_term_set inputs, operands, constants, addresses, float_operations;
} mir_trials;

void mir_prepare_trials(mir_trials *trials, mir_model *model, const mir_term *condition);
/* Changes the model. Successive rounds make guesses of different kinds. */
void mir_make_trial(mir_trials *trials, unsigned round);

#endif
