/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callee-saved: each such register, and the return address, holds its entry value at every exit. */
#include "core/checks/frame.h"
#include "core/text/print.h"

static bool holds(const mir_expr_list *list, uint32_t reg)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i]->code == MIR_REG && reg - list->items[i]->number < list->items[i]->span)
            return true;
    return false;
}

/* What was encoded on the way in is taken to be decoded on the way out. */
static bool is_excused(const mir_inspection *inspection, mir_tracked value)
{
    if (value.kind == MIR_TRACKED_LOST)
        mir_add_doubt(inspection->findings, MIR_CHECK_CALLEE_SAVED,
                      "a register is restored from an unknown place");
    return value.kind >= MIR_TRACKED_ENCODED;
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

/* The RTL of a routine that finishes the epilogue names the registers that it restores, but not
 * always from where. */
static bool is_left_to_routine(const mir_function *function, const mir_track_state *state,
                               const mir_insn *insn, uint32_t reg)
{
    bool named = false;
    if (!mir_returns_through_routine(function, insn))
        return false;
    for (uint32_t r = 0; r < insn->ref_count; r++)
        named |= insn->refs[r].reg == reg && (insn->refs[r].flags & MIR_REF_DEF);
    for (uint32_t i = 0; named && i < state->slot_count; i++)
        if (mir_may_be_entry_value(state->slots[i].value, reg))
            return true;
    return false;
}

static bool check_register(const mir_inspection *inspection, uint32_t index,
                           const mir_track_state *state, uint32_t reg)
{
    const mir_function *function = inspection->function;
    const mir_block *block = &function->blocks[index];
    mir_tracked value = mir_register_value(function->machine, state, reg);
    if (reg == mir_link_register(function) || holds(&function->abi.results, reg) ||
        is_left_to_routine(function, state, mir_closing_insn(block), reg) ||
        is_excused(inspection, value))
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
        is_left_to_routine(function, state, insn, link) || is_excused(inspection, value))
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

void mir_check_callee_saved(const mir_inspection *inspection, const mir_frame_track *track)
{
    const mir_function *function = inspection->function;
    /* One that promises not to return need save nothing, even if it breaks the promise. */
    if (function->abi.flags & MIR_FUNCTION_NORETURN)
        return;
    for (uint32_t b = 0; b < function->block_count; b++)
        if (track->blocks[b].exit && !track->blocks[b].released &&
            !check_exit(inspection, b, track))
            return;
}
