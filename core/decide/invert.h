/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Directed inversion: works a wanted value back through a term to the inputs of a model. */
#ifndef MIR_DECIDE_INVERT_H
#define MIR_DECIDE_INVERT_H

#include "core/decide/model.h"

/* Changes inputs so that `term` probably has `value`. Where there are several ways it picks one at
   random, so a second call may do better. It disregards every other term. */
void mir_steer(mir_model *model, const mir_term *term, uint64_t value);

/* Gives a load or an input `value`, but only through inputs not yet chosen. */
void mir_steer_if_free(mir_model *model, const mir_term *term, uint64_t value);

#endif
