/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What RTL's operations make of scalar operands. */
#ifndef MIR_SEMANTICS_COMPUTE_H
#define MIR_SEMANTICS_COMPUTE_H

#include "core/semantics/opaque.h"

/* True for a standard code that the IR spells as `op`, and that works on each element alone. */
bool mir_is_named_arithmetic(const mir_expr *expr);

/* `expr` applied to `args` in `mode`, which is its own mode or that of its elements. */
mir_value mir_compute(mir_state *state, const mir_expr *expr, const mir_mode *mode,
                      const mir_typed *args);

/* ASHIFT to ROTATERT. A count that is out of range gives what the target says, or is undefined. */
mir_value mir_compute_shift(mir_state *state, mir_code code, const mir_mode *mode, mir_value value,
                            mir_value count);

#endif
