/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether a value of the new version can stand for one of the old, on the world's path. */
#ifndef MIR_VALUES_AGREE_H
#define MIR_VALUES_AGREE_H

#include "core/values/world.h"

typedef enum mir_agreement {
    MIR_AGREE,
    MIR_DISAGREE, /* On an input that takes the path. */
    MIR_UNSURE,
} mir_agreement;

typedef struct mir_disagreement {
    const mir_term *old, *new;
    uint64_t old_value, new_value; /* If they definitely disagree. */
} mir_disagreement;

/* Compares the bits that `old` has. Unless they agree, fills in `evidence`. */
mir_agreement mir_agree(mir_world *world, mir_value old, mir_value new, mir_disagreement *evidence);

/* For when a wrong "no" costs only precision: it says so at once if the samples do. */
bool mir_plainly_agree(mir_world *world, const mir_term *old, const mir_term *new);

/* What a condition is on every input found for the path. */
mir_truth mir_truth_by_trial(mir_world *world, const mir_term *condition);

#endif
