/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What comparisons and condition codes mean. */
#ifndef MIR_SEMANTICS_CONDITION_H
#define MIR_SEMANTICS_CONDITION_H

#include "core/semantics/opaque.h"

/* Whether a comparison from EQ to LTGT holds for its two operands. */
const mir_term *mir_holds(mir_state *state, const mir_expr *comparison, const mir_typed *args);

/* The value of a COMPARE. */
mir_value mir_condition_codes(mir_state *state, const mir_expr *compare, const mir_typed *args);

/* A condition as a value of this mode. In a vector, an element is all ones or all zeros. */
mir_value mir_truth_value(mir_state *state, const mir_term *condition, const mir_mode *mode,
                          bool in_vector);

#endif
