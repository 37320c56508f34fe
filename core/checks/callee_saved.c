/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callee-saved: each such register, and the return address, holds its entry value at every exit. */
#include "core/checks/exits.h"
#include "core/checks/stack_balance.h"
#include "core/text/print.h"

static bool holds(const mir_expr_list *list, uint32_t reg)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i]->code == MIR_REG &&
            reg - (uint32_t)list->items[i]->number < list->items[i]->span)
            return true;
    return false;
}

/* True, after saying so, if the tracker cannot tell whether `value` is the entry value of `reg`. */
static bool cannot_judge(const mir_inspection *inspection, mir_tracked value, uint32_t reg)
{
    if (value.kind <= MIR_TRACKED_ENTRY || !mir_may_be_entry_value(value, reg))
        return false;
    mir_skip_check(inspection->findings, MIR_CHECK_CALLEE_SAVED,
                   mir_entry_sources(value) == UINT64_MAX ? MIR_REASON_UNKNOWN_RESTORE
                                                          : MIR_REASON_UNCERTAIN_RESTORE);
    return true;
}

static const char *describe(const mir_inspection *inspection, uint32_t reg, mir_tracked value)
{
    mir_arena *arena = inspection->scratch;
    if (value.kind != MIR_TRACKED_ENTRY || value.offset)
        return "";
    if (mir_is_return_address(inspection->function, value))
        return ": it holds the return address";
    if (value.base == reg)
        return mir_format(arena, ": only %u bytes of it are restored", value.size);
    return mir_format(arena, ": it holds the caller's %s",
                      mir_show_register(arena, inspection->function->machine, value.base));
}

static bool check_register(const mir_inspection *inspection, uint32_t index,
                           const mir_track_state *state, uint32_t reg)
{
    const mir_function *function = inspection->function;
    const mir_block *block = &function->blocks[index];
    mir_tracked value = mir_register_value(function->machine, state, reg);
    if (reg == mir_link_register(function) || holds(&function->abi.results, reg) ||
        cannot_judge(inspection, value, reg))
        return true;
    /* __builtin_eh_return hands over the exception in these. */
    if ((function->abi.flags & MIR_FUNCTION_EH_RETURN) && holds(&function->abi.exception_data, reg))
        return true;
    mir_report(inspection->findings, MIR_CHECK_CALLEE_SAVED, index, mir_closing_insn(block),
               "does not give back the callee-saved register %s at this %s%s",
               mir_show_register(inspection->scratch, function->machine, reg), mir_exit_name(block),
               describe(inspection, reg, value));
    return false;
}

static bool check_return_address(const mir_inspection *inspection, uint32_t index,
                                 const mir_frame_track *track)
{
    const mir_function *function = inspection->function;
    const mir_block *block = &function->blocks[index];
    const mir_track_state *state = track->blocks[index].exit;
    const mir_track_state *entry = track->blocks[0].start;
    uint32_t link = mir_link_register(function);
    mir_tracked value = {0};
    if (link != MIR_NONE) {
        value = mir_register_value(function->machine, state, link);
    } else if (mir_slot_at(entry, entry->stack_pointer)) {
        const mir_tracked_slot *slot = mir_slot_at(state, entry->stack_pointer);
        value = slot ? slot->value : value;
    } else {
        return true;
    }
    const mir_insn *insn = mir_closing_insn(block);
    if (mir_is_return_address(function, value) ||
        (function->abi.flags & (MIR_FUNCTION_EH_RETURN | MIR_FUNCTION_INTERRUPT)) ||
        mir_returns_through_register(function, state, insn) ||
        cannot_judge(inspection, value, link))
        return true;
    mir_report(inspection->findings, MIR_CHECK_CALLEE_SAVED, index, insn,
               "loses the return address before this %s", mir_exit_name(block));
    return false;
}

static bool check_exit(const mir_inspection *inspection, uint32_t index,
                       const mir_frame_track *track)
{
    const mir_track_state *state = track->blocks[index].exit;
    for (uint32_t word = 0; word < MIR_TRACK_REGISTERS / 64; word++)
        for (uint64_t bits = track->preserved[word] & ~state->intact[word]; bits; bits &= bits - 1)
            if (!check_register(inspection, index, state,
                                word * 64 + (uint32_t)__builtin_ctzll(bits)))
                return false;
    return check_return_address(inspection, index, track);
}

void mir_check_callee_saved(const mir_inspection *inspection)
{
    const mir_frame_track *track = mir_frame_for(inspection, MIR_CHECK_CALLEE_SAVED);
    if (!track)
        return;
    const mir_function *function = inspection->function;
    /* One that promises not to return need save nothing, even if it breaks the promise. */
    if (function->abi.flags & MIR_FUNCTION_NORETURN)
        return;
    for (uint32_t b = 0; b < function->block_count; b++)
        if (track->blocks[b].exit && !track->blocks[b].hidden_epilogue &&
            !check_exit(inspection, b, track))
            return;
}
