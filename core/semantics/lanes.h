/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The operations on predicates and scalable vectors that core/ir/meaning.h offers to targets. */
#ifndef MIR_SEMANTICS_LANES_H
#define MIR_SEMANTICS_LANES_H

#include "core/semantics/opaque.h"

enum { MIR_MOST_LANE_OPERANDS = 6 };

/* The expression whose arguments such an operation takes, or null if `expr` is not one. */
const mir_expr *mir_lane_operands(const mir_expr *expr);

/* `args` has a value for each of those arguments. */
mir_value mir_compute_lanes(mir_state *state, const mir_expr *expr, const mir_typed *args);

#endif
