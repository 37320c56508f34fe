/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sp-balance: the stack pointer agrees at joins, and is back at every exit. */
#include "core/checks/stack_balance.h"

#include <inttypes.h>

#include "core/checks/exits.h"
#include "core/frame/track.h"
#include "core/ir/meaning.h"

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* For each block, whether a path from it returns or loops. Code that only runs into a trap or a
   call that never returns may be shared by paths with different stacks. */
static bool *blocks_that_return_or_loop(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    const mir_order *order = mir_order_of(inspection->now);
    bool *goes_on = MIR_NEW(inspection->scratch, bool, function->block_count);
    for (uint32_t rank = order->count; rank-- > 0;) {
        const mir_block *block = &function->blocks[order->blocks[rank]];
        for (uint32_t s = 0; s < block->successor_count; s++) {
            uint32_t to = block->successors[s].block;
            goes_on[order->blocks[rank]] |=
                to == MIR_EXIT || order->rank[to] <= rank || goes_on[to];
        }
    }
    return goes_on;
}

static bool check_joins(const mir_inspection *inspection, const mir_frame_track *track)
{
    const mir_function *function = inspection->function;
    unsigned moves_freely = MIR_FUNCTION_ALLOCA | MIR_FUNCTION_EH_RETURN;
    if (track->conflicts.count == 0 || (function->abi.flags & moves_freely))
        return true;
    const bool *goes_on = blocks_that_return_or_loop(inspection);
    const uint32_t *rank = mir_order_of(inspection->now)->rank;
    for (unsigned i = 0; i < track->conflicts.count; i++) {
        const mir_stack_conflict *conflict = &track->conflicts.items[i];
        /* With a frame pointer, the last arguments need not be popped on the way to the epilogue.
         * No loop is on that way. */
        bool loops = rank[conflict->block] <= rank[conflict->from];
        if (function->abi.flags & MIR_FUNCTION_FRAME_POINTER ? !loops : !goes_on[conflict->block])
            continue;
        mir_report(inspection->findings, MIR_CHECK_SP_BALANCE, conflict->from,
                   mir_closing_insn(&function->blocks[conflict->from]),
                   "enters block %" PRIu32 " from block %" PRIu32 " with the stack pointer %" PRIu64
                   " bytes %s than on another path",
                   function->blocks[conflict->block].id, function->blocks[conflict->from].id,
                   magnitude(conflict->difference), conflict->difference < 0 ? "lower" : "higher");
        return false;
    }
    return true;
}

/* Whether the stack pointer may be `offset` bytes from its entry value at this exit. */
static bool may_leave_at(const mir_inspection *inspection, const mir_block *block,
                         const mir_track_state *state, int64_t offset)
{
    const mir_function *function = inspection->function;
    const mir_abi *abi = &function->abi;
    const mir_expr *place = abi->return_address;
    if (!(function->properties & MIR_FRAME_LAID_OUT) || !place || place->code != MIR_MEM)
        return offset == 0;
    /* A return's meaning pops the arguments, and leaves the return address to its RETURN. */
    const mir_insn *insn = mir_closing_insn(block);
    if (insn && mir_real_effects(inspection->pool, function, insn).items != insn->effects)
        return offset == abi->popped;
    /* The epilogue has popped the return address, and so the arguments too. */
    if (mir_returns_through_register(function, state, insn))
        return offset == (int64_t)abi->entry_offset + abi->popped;
    /* A handler drops what the processor pushed after the return address. */
    if (abi->flags & MIR_FUNCTION_INTERRUPT)
        return offset == 0 || offset == (int64_t)abi->entry_offset - place->mode->size;
    return offset == 0;
}

static bool check_shadow_stack(const mir_inspection *inspection, uint32_t index,
                               const mir_track_state *state)
{
    const mir_function *function = inspection->function;
    for (uint32_t i = 0; i < state->known_count; i++) {
        mir_tracked top = state->known[i].value;
        if (top.origin != MIR_BASE_SHADOW || !top.offset ||
            !(function->machine->registers[state->known[i].reg].flags & MIR_REGISTER_SHADOW))
            continue;
        const mir_block *block = &function->blocks[index];
        mir_report(inspection->findings, MIR_CHECK_SP_BALANCE, index, mir_closing_insn(block),
                   "leaves the shadow call stack %" PRIu64 " bytes too %s at this %s",
                   magnitude(top.offset), top.offset < 0 ? "low" : "high", mir_exit_name(block));
        return false;
    }
    return true;
}

static bool check_exit(const mir_inspection *inspection, uint32_t index,
                       const mir_track_state *state)
{
    const mir_function *function = inspection->function;
    const mir_block *block = &function->blocks[index];
    mir_tracked top = state->stack_pointer;
    if (top.origin == MIR_BASE_ENTRY && may_leave_at(inspection, block, state, top.offset))
        return check_shadow_stack(inspection, index, state);
    /* __builtin_eh_return leaves with its target's stack. */
    if (top.origin != MIR_BASE_ENTRY && (function->abi.flags & MIR_FUNCTION_EH_RETURN))
        return true;
    if (top.origin == MIR_BASE_OTHER)
        mir_skip_check(inspection->findings, MIR_CHECK_SP_BALANCE,
                       MIR_REASON_UNKNOWN_STACK_POINTER);
    else if (top.origin == MIR_BASE_ENTRY)
        mir_report(inspection->findings, MIR_CHECK_SP_BALANCE, index, mir_closing_insn(block),
                   "leaves the stack pointer %" PRIu64 " bytes too %s at this %s",
                   magnitude(top.offset), top.offset < 0 ? "low" : "high", mir_exit_name(block));
    else
        mir_report(inspection->findings, MIR_CHECK_SP_BALANCE, index, mir_closing_insn(block),
                   "does not restore the stack pointer, which %s, before this %s",
                   top.origin == MIR_BASE_ALIGNED  ? "was realigned"
                   : top.origin == MIR_BASE_JOINED ? "depends on the path"
                                                   : "moved by a variable amount",
                   mir_exit_name(block));
    return false;
}

static bool is_balanced(const mir_inspection *inspection, const mir_frame_track *track)
{
    const mir_function *function = inspection->function;
    if (track->bad_pointer_insn) {
        mir_report(inspection->findings, MIR_CHECK_SP_BALANCE, track->bad_pointer_block,
                   track->bad_pointer_insn,
                   "makes the stack or frame pointer something that is no address in the stack");
        return false;
    }
    if (!check_joins(inspection, track))
        return false;
    /* An epilogue that is still to come can take the stack pointer from the frame pointer. */
    if (!(function->properties & MIR_FRAME_LAID_OUT) &&
        (function->abi.flags & (MIR_FUNCTION_FRAME_POINTER | MIR_FUNCTION_ALLOCA)))
        return true;
    for (uint32_t b = 0; b < function->block_count; b++)
        if (track->blocks[b].exit && !track->blocks[b].hidden_epilogue &&
            !check_exit(inspection, b, track->blocks[b].exit))
            return false;
    return true;
}

static bool check_balance(const mir_inspection *inspection, const mir_frame_track *track)
{
    const mir_machine *machine = inspection->function->machine;
    if (!(machine->registers[machine->stack_pointer].flags & MIR_REGISTER_GLOBAL))
        return is_balanced(inspection, track);
    /* The source has a variable in the stack pointer, so an imbalance may be what it asked for. */
    mir_findings unwanted = {.arena = inspection->scratch};
    mir_inspection silent = *inspection;
    silent.findings = &unwanted;
    if (is_balanced(&silent, track))
        return true;
    mir_skip_check(inspection->findings, MIR_CHECK_SP_BALANCE, MIR_REASON_STACK_POINTER_VARIABLE);
    return false;
}

const mir_frame_track *mir_frame_for(const mir_inspection *inspection, mir_check_id check)
{
    const mir_function *function = inspection->function;
    mir_findings *findings = inspection->findings;
    mir_frame_cache *cache = inspection->frame;
    /* A naked function has no frame but what its own asm makes. */
    if (function->abi.flags & MIR_FUNCTION_NAKED)
        return NULL;
    if (!cache->filled) {
        cache->filled = true;
        cache->track = mir_track_frame(inspection->scratch, inspection->pool, inspection->now);
        cache->balanced = cache->track && check_balance(inspection, cache->track);
    }
    if (function->machine->register_count > MIR_TRACK_REGISTERS)
        mir_skip_check(findings, check, MIR_REASON_TOO_MANY_REGISTERS);
    else if (cache->track && !cache->balanced && !mir_wanted(findings, MIR_CHECK_SP_BALANCE))
        mir_skip_check(findings, check, MIR_REASON_UNBALANCED_STACK);
    return cache->balanced ? cache->track : NULL;
}

void mir_check_stack_balance(const mir_inspection *inspection)
{
    mir_frame_for(inspection, MIR_CHECK_SP_BALANCE);
}
