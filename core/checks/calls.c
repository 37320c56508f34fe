/* SPDX-License-Identifier: GPL-3.0-or-later */
/* args-size and call-align: the stack pointer at each call. */
#include <inttypes.h>

#include "core/checks/stack_balance.h"
#include "core/ir/notes.h"

/* False where GCC may drop the pops before a call, and the call cannot throw: if it never returns,
   or the function has a frame pointer. */
static bool must_match_notes(const mir_function *function, const mir_insn *call)
{
    return (call->flags & MIR_INSN_MAY_THROW) ||
           !((call->call->flags & MIR_CALL_NORETURN) ||
             (function->abi.flags & MIR_FUNCTION_FRAME_POINTER));
}

static bool throws_with_pushed_arguments(const mir_frame_track *track)
{
    for (unsigned i = 0; i < track->calls.count; i++) {
        const mir_tracked_call *call = &track->calls.items[i];
        if ((call->insn->flags & MIR_INSN_MAY_THROW) &&
            !mir_same_tracked(call->stack_pointer, call->settled))
            return true;
    }
    return false;
}

/* The unwinder finds a landing pad's stack pointer by dropping as many bytes as the notes say, so
   that must give one answer at every call. alloca moves it without a note. */
void mir_check_args_size(const mir_inspection *inspection)
{
    const mir_frame_track *track = mir_frame_for(inspection, MIR_CHECK_ARGS_SIZE);
    if (!track)
        return;
    const mir_function *function = inspection->function;
    if (!track->has_args_size)
        return;
    if (function->abi.flags & MIR_FUNCTION_ALLOCA) {
        if (throws_with_pushed_arguments(track))
            mir_skip_check(inspection->findings, MIR_CHECK_ARGS_SIZE, MIR_REASON_ARGS_SIZE_ALLOCA);
        return;
    }
    static const mir_tracked_call before_prologue = {.settled.kind = MIR_TRACKED_STACK};
    const mir_tracked_call *first =
        function->properties & MIR_FRAME_LAID_OUT ? NULL : &before_prologue;
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t c = track->blocks[b].first_call; c < track->blocks[b].call_end; c++) {
            const mir_tracked_call *call = &track->calls.items[c];
            if (!must_match_notes(function, call->insn))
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

static uint64_t needed_alignment(const mir_function *function, const mir_insn *call)
{
    uint64_t alignment = function->abi.call_alignment < WIDEST_ALIGNMENT
                             ? function->abi.call_alignment
                             : WIDEST_ALIGNMENT;
    const mir_note *note = mir_insn_note(call, MIR_NOTE_STACK_ALIGNMENT);
    if (note && note->value && note->value->number > 0 && (uint64_t)note->value->number < alignment)
        return (uint64_t)note->value->number;
    return alignment;
}

/* Returns false after a finding. */
static bool check_alignment(const mir_inspection *inspection, uint32_t block,
                            const mir_tracked_call *call)
{
    const mir_function *function = inspection->function;
    mir_congruence top =
        mir_congruence_of(function, mir_tracked_plus(call->stack_pointer, function->abi.stack_bias),
                          function->abi.call_alignment);
    if (top.modulus >= WIDEST_ALIGNMENT && top.remainder % WIDEST_ALIGNMENT == 0)
        return true;
    uint64_t alignment = needed_alignment(function, call->insn);
    if (top.modulus < alignment)
        mir_skip_check(inspection->findings, MIR_CHECK_CALL_ALIGN, MIR_REASON_UNKNOWN_ALIGNMENT);
    else if (top.remainder % alignment)
        return !mir_report(inspection->findings, MIR_CHECK_CALL_ALIGN, block, call->insn,
                           "makes this call with the stack %" PRIu64 " bytes past a %" PRIu64
                           "-byte boundary",
                           top.remainder % alignment, alignment);
    return true;
}

void mir_check_call_alignment(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    const mir_frame_track *track = mir_frame_for(inspection, MIR_CHECK_CALL_ALIGN);
    for (uint32_t b = 0; track && function->abi.call_alignment && b < function->block_count; b++)
        for (uint32_t c = track->blocks[b].first_call; c < track->blocks[b].call_end; c++)
            if (!check_alignment(inspection, b, &track->calls.items[c]))
                return;
}
