/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The entry of the frame checks, with the three that judge single calls and accesses: args-size,
   call-align and frame-bounds. */
#include "core/checks/frame.h"

#include <inttypes.h>

#include "core/frame/track.h"
#include "core/ir/notes.h"

const mir_insn *mir_closing_insn(const mir_block *block)
{
    for (uint32_t i = block->item_count; i-- > 0;) {
        const mir_item *item = &block->items[i];
        if (!mir_insn_runs(item->insn))
            continue;
        for (const mir_item *mate = item;; mate--) {
            if (mate->insn->kind == MIR_INSN_JUMP || mate->insn->call)
                return mate->insn;
            if (mate == block->items || mate->bond == MIR_NEW_PACKET)
                return item->insn;
        }
    }
    return NULL;
}

const char *mir_exit_name(const mir_block *block)
{
    const mir_insn *insn = mir_closing_insn(block);
    return insn && insn->call ? "tail call" : "return";
}

bool mir_returns_through_register(const mir_function *function, const mir_track_state *state,
                                  const mir_insn *insn)
{
    const mir_machine *machine = function->machine;
    for (uint32_t r = 0; insn && !insn->call && r < insn->ref_count; r++)
        if (insn->refs[r].reg < machine->register_count &&
            mir_is_return_address(function, mir_register_value(machine, state, insn->refs[r].reg)))
            return true;
    return false;
}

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
static void check_args_size(const mir_inspection *inspection, const mir_frame_track *track)
{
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

static void check_call_alignment(const mir_inspection *inspection, const mir_frame_track *track)
{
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

/* How far an access reaches beyond the top of the stack. */
static int64_t overreach(const mir_function *function, const mir_stack_access *access)
{
    if (access->address.kind != MIR_TRACKED_STACK ||
        access->address.base != access->stack_pointer.base ||
        (access->mem->access->flags & MIR_ACCESS_OUTSIDE) ||
        access->mem->mode->kind == MIR_MODE_BLOCK)
        return 0;
    mir_tracked top = mir_tracked_plus(access->stack_pointer, function->abi.stack_bias);
    if (function->machine->stack_grows_up)
        return mir_tracked_distance(mir_tracked_plus(access->address, access->mem->mode->size),
                                    top);
    return mir_tracked_distance(top, access->address);
}

/* Whether the compiler put data there. The source may take a pointer anywhere, and probes go beyond
 * the stack on purpose. */
static bool is_in_frame_object(const mir_stack_access *access)
{
    const mir_access *facts = access->mem->access;
    if (mir_insn_note(access->insn, MIR_NOTE_STACK_CHECK) ||
        ((facts->flags & MIR_ACCESS_VOLATILE) && !facts->object))
        return false;
    return (facts->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE)) ||
           (facts->object && (facts->flags & MIR_ACCESS_OFFSET_KNOWN)) ||
           (access->insn->flags & (MIR_INSN_EPILOGUE | MIR_INSN_FRAME_RELATED));
}

static void check_bounds(const mir_inspection *inspection, const mir_frame_track *track)
{
    const mir_function *function = inspection->function;
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t a = track->blocks[b].first_access; a < track->blocks[b].access_end; a++) {
            const mir_stack_access *access = &track->accesses.items[a];
            int64_t distance = overreach(function, access);
            if (distance <= (int64_t)function->abi.red_zone || !is_in_frame_object(access))
                continue;
            mir_report(inspection->findings, MIR_CHECK_FRAME_BOUNDS, b, access->insn,
                       "%s %" PRId64 " bytes beyond the stack pointer, where a signal handler may "
                       "write (the red zone is %" PRIu32 " bytes)",
                       access->stores ? "stores" : "loads from", distance, function->abi.red_zone);
            return;
        }
    }
}

typedef struct frame_check {
    mir_check_id check, companion;
    void (*run)(const mir_inspection *inspection, const mir_frame_track *track);
} frame_check;

static const frame_check after_balance[] = {
    {MIR_CHECK_CALLEE_SAVED, MIR_CHECK_CALLEE_SAVED, mir_check_callee_saved},
    {MIR_CHECK_ARGS_SIZE, MIR_CHECK_ARGS_SIZE, check_args_size},
    {MIR_CHECK_FRAME_BOUNDS, MIR_CHECK_FRAME_BOUNDS, check_bounds},
    {MIR_CHECK_CALL_ALIGN, MIR_CHECK_CALL_ALIGN, check_call_alignment},
    {MIR_CHECK_SPILL_UNDEF, MIR_CHECK_SPILL_UNDEF, mir_check_spills},
    {MIR_CHECK_CFI_JOIN, MIR_CHECK_CFI_MATCH, mir_check_unwind},
};
enum { AFTER_BALANCE_COUNT = sizeof after_balance / sizeof after_balance[0] };

/* Which of the row's checks is wanted and has something to judge, or MIR_CHECK_COUNT. */
static mir_check_id due_check(const mir_inspection *inspection, const frame_check *row)
{
    if (row->run == mir_check_unwind && !mir_function_note(inspection->function, MIR_NOTE_CFI))
        return MIR_CHECK_COUNT;
    if (mir_wanted(inspection->findings, row->check))
        return row->check;
    return mir_wanted(inspection->findings, row->companion) ? row->companion : MIR_CHECK_COUNT;
}

void mir_check_frame(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    mir_findings *findings = inspection->findings;
    mir_check_id wanted =
        mir_wanted(findings, MIR_CHECK_SP_BALANCE) ? MIR_CHECK_SP_BALANCE : MIR_CHECK_COUNT;
    for (unsigned i = 0; i < AFTER_BALANCE_COUNT && wanted == MIR_CHECK_COUNT; i++)
        wanted = due_check(inspection, &after_balance[i]);
    /* A naked function has no frame but what its own asm makes. */
    if (wanted == MIR_CHECK_COUNT || (function->abi.flags & MIR_FUNCTION_NAKED))
        return;
    const mir_frame_track *track =
        mir_track_frame(inspection->scratch, inspection->pool, inspection->now);
    if (!track) {
        if (function->machine->register_count > MIR_TRACK_REGISTERS)
            mir_skip_check(findings, wanted, MIR_REASON_TOO_MANY_REGISTERS);
        return;
    }
    if (!mir_check_stack_balance(inspection, track))
        return;
    for (unsigned i = 0; i < AFTER_BALANCE_COUNT; i++)
        if (due_check(inspection, &after_balance[i]) != MIR_CHECK_COUNT)
            after_balance[i].run(inspection, track);
}
