/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes to registers, subregs, bit fields and memory. They are queued while a step reads, and are
   made together at its end. */
#ifndef MIR_SEMANTICS_ASSIGN_H
#define MIR_SEMANTICS_ASSIGN_H

#include "core/semantics/state.h"

void mir_assign(mir_state *state, const mir_expr *place, mir_value value);
/* Writes from bit `low` up, and keeps the rest. */
void mir_assign_part(mir_state *state, const mir_expr *place, uint32_t low, mir_value value);
/* `field` is a ZERO_EXTRACT or a SIGN_EXTRACT. */
void mir_assign_field(mir_state *state, const mir_expr *field, const mir_expr *source);

void mir_commit_writes(mir_state *state);

static inline void mir_commit(mir_state *state)
{
    if (state->writes.count)
        mir_commit_writes(state);
}

#endif
