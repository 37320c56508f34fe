/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the arithmetic, comparisons and conversions of expressions do to values. */
#ifndef MIR_VALUES_COMPUTE_H
#define MIR_VALUES_COMPUTE_H

#include "core/values/state.h"

/* A value, and the mode that it is to be read in. */
typedef struct mir_typed {
    mir_value value;
    const mir_mode *mode;
} mir_typed;

/* The operation of `expr` on scalar `args`, with a result in `mode`. For a vector operation,
   `mode` and `args` are one element's. What is not known is opaque. */
mir_value mir_compute(mir_state *state, const mir_expr *expr, const mir_mode *mode,
                      const mir_typed *args);

/* Whether comparison `code` holds. A left operand in a CC mode is condition codes. */
const mir_term *mir_holds(mir_state *state, const mir_expr *comparison, const mir_typed *args);

/* Some function of `args`, named by `name`, on behalf of `expr`. */
mir_value mir_opaque(mir_state *state, const mir_expr *expr, uint64_t name, uint32_t bits,
                     const mir_typed *args, unsigned count);

#endif
