/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a rounding mode that the program may change does to the sign of a zero. */
#ifndef MIR_SEMANTICS_ROUNDING_H
#define MIR_SEMANTICS_ROUNDING_H

#include "core/semantics/state.h"
#include "core/terms/float.h"

/* `nearest` is the operation's result when rounding to nearest. Under MIR_NOTE_DYNAMIC_ROUNDING the
   mode may be downward, and then a sum that is zero is -0 unless both its terms are +0. */
mir_value mir_round_dynamically(mir_state *state, mir_float_op op, const mir_value *operands,
                                mir_value nearest);

#endif
