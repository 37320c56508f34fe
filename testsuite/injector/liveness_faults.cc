/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults in where values live, and in what GCC has recorded about that. */
#include "testsuite/injector/injector.h"

static bool read_unwritten_register(site &at)
{
    for (rtx *input : register_inputs(at.insn)) {
        rtx unused = unused_register_like(*input);
        if (unused && at.change(input, unused))
            return true;
    }
    return false;
}

/* Renames a callee-saved register throughout, as if the allocator had overlooked the calls. */
static bool keep_in_clobbered_register(site &at)
{
    rtx set = register_set(at.insn);
    if (!set || epilogue_completed ||
        default_function_abi.clobbers_full_reg_p(REGNO(SET_DEST(set))))
        return false;
    unsigned saved = REGNO(SET_DEST(set));
    rtx unused = unused_register_like(SET_DEST(set));
    if (!unused)
        return false;
    for (rtx_insn *insn : all_insns())
        for (part each : parts_of(insn))
            if (REG_P(*each.where) && REGNO(*each.where) == saved)
                validate_change(insn, each.where, gen_raw_REG(GET_MODE(*each.where), REGNO(unused)),
                                true);
    return at.commit();
}

static bool forget_live_register(site &at)
{
    basic_block block = has_cfg() && df && df_lr ? BLOCK_FOR_INSN(at.insn) : nullptr;
    if (!block || block == ENTRY_BLOCK_PTR_FOR_FN(cfun)->next_bb)
        return false;
    for (rtx *input : register_inputs(at.insn))
        if (bitmap_bit_p(DF_LR_IN(block), REGNO(*input)) && at.take()) {
            bitmap_clear_bit(DF_LR_IN(block), REGNO(*input));
            bitmap_clear_bit(df_get_live_in(block), REGNO(*input));
            return true;
        }
    return false;
}

/* Adds a note that says that `reg` is not needed, if the next instruction reads it. */
static bool add_false_note(site &at, reg_note kind, rtx reg)
{
    rtx_insn *next = is_plain(at.insn) ? next_plain(at.insn) : nullptr;
    if (!next || !reg_referenced_p(reg, PATTERN(next)) || !at.take())
        return false;
    add_reg_note(at.insn, kind, reg);
    return true;
}

static bool kill_early(site &at)
{
    for (rtx *input : register_inputs(at.insn))
        if (!reg_set_p(*input, at.insn) && add_false_note(at, REG_DEAD, *input))
            return true;
    return false;
}

static bool call_result_unused(site &at)
{
    rtx set = register_set(at.insn);
    return set && !fixed_regs[REGNO(SET_DEST(set))] &&
           add_false_note(at, REG_UNUSED, SET_DEST(set));
}

static bool weaken_comparison(site &at)
{
    rtx set = register_set(at.insn);
    if (!set || GET_CODE(SET_SRC(set)) != COMPARE)
        return false;
    machine_mode needed = GET_MODE(SET_DEST(set));
    rtx comparison = SET_SRC(set);
    for (int number = MIN_MODE_CC; number <= MAX_MODE_CC; number++) {
        machine_mode mode = machine_mode(number);
        if (targetm.cc_modes_compatible(mode, needed) == mode)
            continue;
        validate_change(at.insn, &SET_DEST(set), gen_raw_REG(mode, REGNO(SET_DEST(set))), true);
        validate_change(at.insn, &SET_SRC(set),
                        gen_rtx_COMPARE(mode, XEXP(comparison, 0), XEXP(comparison, 1)), true);
        if (at.commit())
            return true;
    }
    return false;
}

static bool drop_spill(site &at)
{
    rtx set = is_plain(at.insn) ? single_set(at.insn) : nullptr;
    tree slot = get_spill_slot_decl(false);
    if (!set || !slot || !MEM_P(SET_DEST(set)) || MEM_EXPR(SET_DEST(set)) != slot || !at.take())
        return false;
    delete_insn(at.insn);
    return true;
}

const fault_table liveness_faults = {
    {"undef-use", read_unwritten_register, "an input is a register that nothing writes"},
    {"clobbered-use", keep_in_clobbered_register,
     "a value crosses calls in a register that they clobber (before the prologue)"},
    {"live-in", forget_live_register, "a live register is missing from a block's live-in set"},
    {"kill-flag", kill_early, "REG_DEAD is on a register that the next insn reads"},
    {"dead-flag", call_result_unused, "REG_UNUSED is on a result that the next insn reads"},
    {"cc-mode", weaken_comparison, "a comparison sets the flags in a mode that gives less"},
    {"spill-undef", drop_spill, "a spill is deleted"},
};
