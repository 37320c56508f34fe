/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a block ends, and where the caller's stack is: what the frame checks share. */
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

/* The call frame address: the top of the stack in the caller, before the call. */
static inline mir_tracked mir_call_frame_address(const mir_function *function)
{
    int64_t depth = function->abi.entry_offset;
    int64_t offset =
        function->abi.stack_bias + (function->machine->stack_grows_up ? -depth : depth);
    return (mir_tracked){.kind = MIR_TRACKED_STACK, .offset = offset};
}

#endif
