/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The checks that follow values through one capture. docs/frames.md gives the model.
   Each reports only the first fault that it sees, since the rest mostly follow from it. */
#ifndef MIR_CHECKS_FRAME_H
#define MIR_CHECKS_FRAME_H

#include "core/checks/checks.h"
#include "core/frame/results.h"

/* The entries. */
void mir_check_frame(const mir_inspection *inspection);
void mir_check_register_stack(const mir_inspection *inspection);
void mir_check_undefined(const mir_inspection *inspection);

/* The parts of mir_check_frame, which share the tracker's results. */

/* Returns whether the stack pointer is sound. If not, what is addressed through it means little. */
bool mir_check_stack_balance(const mir_inspection *inspection, const mir_frame_track *track);
void mir_check_callee_saved(const mir_inspection *inspection, const mir_frame_track *track);
void mir_check_spills(const mir_inspection *inspection, const mir_frame_track *track);
void mir_check_unwind(const mir_inspection *inspection, const mir_frame_track *track);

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
