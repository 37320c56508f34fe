/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The insn that ends a block, for the checks that judge exits. */
#ifndef MIR_CHECKS_EXITS_H
#define MIR_CHECKS_EXITS_H

#include "core/frame/state.h"

/* The jump or call that closes a block, or else its last insn that runs, or null. */
const mir_insn *mir_closing_insn(const mir_block *block);
/* "return" or "tail call", for a block that leaves the function. */
const char *mir_exit_name(const mir_block *block);
/* Whether an insn reads or writes a register that holds the return address in `state`. */
bool mir_returns_through_register(const mir_function *function, const mir_track_state *state,
                                  const mir_insn *insn);

#endif
