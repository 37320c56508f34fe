/* SPDX-License-Identifier: GPL-3.0-or-later */
/* args-size and call-align: the stack pointer at each call. */
#include <inttypes.h>

#include "core/checks/exits.h"
#include "core/checks/stack_balance.h"
#include "core/ir/notes.h"

/* GCC drops the pops before a call that never returns, and with a frame pointer, before those that
 * it adds on the way out. That does no harm unless the call can throw. */
static bool is_held_to_notes(const mir_function *function, const mir_insn *call)
{
    return (call->flags & MIR_INSN_MAY_THROW) ||
           !((call->call->flags & MIR_CALL_NORETURN) ||
             (function->abi.flags & MIR_FUNCTION_FRAME_POINTER));
}

/* The unwinder finds a landing pad's stack pointer by dropping as many bytes as the notes say, so
   that must give one answer at every call. alloca moves it without a note. */
void mir_check_args_size(const mir_inspection *inspection)
{
    const mir_frame_track *track = mir_frame_for(inspection, MIR_CHECK_ARGS_SIZE);
    if (!track)
        return;
    const mir_function *function = inspection->function;
    if (!track->has_args_size || (function->abi.flags & MIR_FUNCTION_ALLOCA))
        return;
    static const mir_tracked_call before_prologue = {.settled.kind = MIR_TRACKED_STACK};
    const mir_tracked_call *first =
        function->properties & MIR_FRAME_LAID_OUT ? NULL : &before_prologue;
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t c = track->blocks[b].first_call; c < track->blocks[b].call_end; c++) {
            const mir_tracked_call *call = &track->calls.items[c];
            if (!is_held_to_notes(function, call->insn))
                continue;
            first = first ? first : call;
            int64_t error = mir_tracked_distance(call->settled, first->settled);
            if (call->settled.base != first->settled.base || error == 0)
                continue;
            mir_finding *finding = mir_report(
                inspection->findings, MIR_CHECK_ARGS_SIZE, b, call->insn,
                "leaves REG_ARGS_SIZE and the stack pointer %" PRIu64 " bytes apart at this call",
                error < 0 ? -(uint64_t)error : (uint64_t)error);
            if (first->insn)
                mir_add_remark(inspection->findings, finding,
                               (mir_remark){"measured from this call", first->insn, false});
            return;
        }
    }
}

/* A function's call alignment is the most that any of its calls needs. Only those that pass vectors
 * on the stack need more than this. */
enum { WIDEST_ALIGNMENT = 16 };

/* By how many bytes the stack misses `alignment` at a call, or 0 if it is not known to. */
static uint64_t misalignment(const mir_function *function, mir_tracked top, uint64_t alignment)
{
    top = mir_tracked_plus(top, function->abi.stack_bias);
    if (top.origin == MIR_BASE_ENTRY)
        return (uint64_t)mir_tracked_distance(top, mir_call_frame_address(function)) % alignment;
    if (top.origin == MIR_BASE_ALIGNED && (uint64_t)1 << top.alignment >= alignment)
        return (uint64_t)top.offset % alignment;
    return 0;
}

void mir_check_call_alignment(const mir_inspection *inspection)
{
    const mir_frame_track *track = mir_frame_for(inspection, MIR_CHECK_CALL_ALIGN);
    if (!track)
        return;
    const mir_function *function = inspection->function;
    if (function->abi.call_alignment == 0)
        return;
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t c = track->blocks[b].first_call; c < track->blocks[b].call_end; c++) {
            const mir_tracked_call *call = &track->calls.items[c];
            uint64_t alignment = function->abi.call_alignment < WIDEST_ALIGNMENT
                                     ? function->abi.call_alignment
                                     : WIDEST_ALIGNMENT;
            if (misalignment(function, call->stack_pointer, alignment) == 0)
                continue;
            const mir_note *note = mir_insn_note(call->insn, MIR_NOTE_STACK_ALIGNMENT);
            if (note && note->value && note->value->number > 0 &&
                (uint64_t)note->value->number < alignment)
                alignment = (uint64_t)note->value->number;
            uint64_t excess = misalignment(function, call->stack_pointer, alignment);
            if (excess) {
                mir_report(inspection->findings, MIR_CHECK_CALL_ALIGN, b, call->insn,
                           "makes this call with the stack %" PRIu64 " bytes past a %" PRIu64
                           "-byte boundary",
                           excess, alignment);
                return;
            }
        }
    }
}
