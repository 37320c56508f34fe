/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The values of expressions in a state. What has no meaning here is an unknown function.
   Auto-modified registers are queued in the state's writes. */
#ifndef MIR_SEMANTICS_EVALUATE_H
#define MIR_SEMANTICS_EVALUATE_H

#include "core/semantics/access.h"

/* A value of exactly `bits` bits, which is not 0. */
mir_value mir_evaluate(mir_state *state, const mir_expr *expr, uint32_t bits);

/* Whether `expr` is not zero. */
const mir_term *mir_evaluate_condition(mir_state *state, const mir_expr *expr);

const mir_term *mir_evaluate_address(mir_state *state, const mir_expr *mem);

/* What holds the bit field that a ZERO_EXTRACT or SIGN_EXTRACT names. */
const mir_expr *mir_field_holder(mir_state *state, const mir_expr *field);

/* True if these bytes are in the version's constant pool. */
bool mir_in_pool(mir_state *state, mir_extent extent);

/* Whether a paradoxical SUBREG keeps the bits beyond its pseudo. A scalar that is moved to a vector
   register is given the whole of it. The allocator also gives a pseudo room for the widest mode
   that names it, and a splitter may rely on that, so no witness may take those bits to be lost. */
bool mir_widens_pseudo(const mir_state *state, const mir_expr *subreg);

#endif
