/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs instructions on a state. Control flow is the caller's business. */
#ifndef MIR_VALUES_EXECUTE_H
#define MIR_VALUES_EXECUTE_H

#include "core/values/state.h"

/* Reads what `insn` reads and queues its writes, which happen if `guard`, when there is one,
   holds. Its predicate is not looked at, nor is a SET of the PC. */
void mir_issue(mir_state *state, const mir_insn *insn, const mir_term *guard);

/* Ends a step: makes the queued writes. */
void mir_commit(mir_state *state);

/* Runs a call's effect on registers: its clobbers, and then its results. */
void mir_return_from(mir_state *state, const mir_insn *call);

/* Makes the assignments of the phis that lead block `to`, on arrival from block `from` by a
   branch or by falling through. */
void mir_enter_block(mir_state *state, uint32_t from, uint32_t to, bool fell_through);

#endif
