/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an insn does to a state. Control flow is the cursor's concern. */
#ifndef MIR_SEMANTICS_EXECUTE_H
#define MIR_SEMANTICS_EXECUTE_H

#include "core/semantics/assign.h"

static inline void mir_begin_insn(mir_state *state, const mir_insn *insn)
{
    state->insn = insn;
    state->first_reference = state->environment->log.references.count;
}

/* Reads the insn's operands and queues its writes. `guard` may be null. */
void mir_issue(mir_state *state, const mir_insn *insn, const mir_term *guard);

/* Queues the clobbers of hard registers that are among some effects. */
void mir_clobber_like(mir_state *state, const mir_expr *const *effects, unsigned count);

/* Gives a call its results. `old`, the old version's call, says what else it changes. The
   results are a function of `inputs` or, if that is null, whatever the latest event gave. */
void mir_return_from(mir_state *state, const mir_insn *call, const mir_insn *old,
                     const mir_term *inputs);

/* Runs the phis at the start of block `to`. */
void mir_run_phis(mir_state *state, uint32_t from, uint32_t to, bool fell_through);

#endif
