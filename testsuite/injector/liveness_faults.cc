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

static rtx pseudo_set(rtx_insn *insn)
{
    rtx set = is_plain(insn) ? single_set(insn) : nullptr;
    return set && REG_P(SET_DEST(set)) && !HARD_REGISTER_P(SET_DEST(set)) ? set : nullptr;
}

static bool drop_pseudo_set(site &at)
{
    rtx set = pseudo_set(at.insn);
    rtx_insn *next = set ? next_plain(at.insn) : nullptr;
    if (!next || !reg_referenced_p(SET_DEST(set), PATTERN(next)) || !at.take())
        return false;
    delete_insn(at.insn);
    return true;
}

/* Repeats an earlier insn that clobbers the flags, just after a comparison. */
static bool clobber_live_flags(site &at)
{
    rtx set = is_plain(at.insn) ? single_set(at.insn) : nullptr;
    if (!set || GET_CODE(SET_SRC(set)) != COMPARE)
        return false;
    for (rtx_insn *other = previous_in_block(at.insn); other; other = previous_in_block(other)) {
        if (!pseudo_set(other) || !reg_set_p(SET_DEST(set), other) || !at.take())
            continue;
        rtx pattern = copy_insn(PATTERN(other));
        rtx_insn *copy = emit_insn_after(pattern, at.insn);
        rtx result = gen_reg_rtx(GET_MODE(SET_DEST(single_set(copy))));
        validate_change(copy, &SET_DEST(single_set(copy)), result, false);
        return true;
    }
    return false;
}

static bool note_wrong_sum(site &at)
{
    rtx set = pseudo_set(at.insn);
    rtx sum = set ? SET_SRC(set) : nullptr;
    if (!sum || GET_CODE(sum) != PLUS || !REG_P(XEXP(sum, 0)) || !CONST_INT_P(XEXP(sum, 1)) ||
        reg_mentioned_p(SET_DEST(set), sum) || !at.take())
        return false;
    set_unique_reg_note(at.insn, REG_EQUAL, plus_constant(GET_MODE(sum), copy_rtx(sum), 1));
    return true;
}

static bool note_wrong_constant(site &at)
{
    rtx set = pseudo_set(at.insn);
    if (!set || !SCALAR_INT_MODE_P(GET_MODE(SET_DEST(set))) || !BINARY_P(SET_SRC(set)) ||
        !at.take())
        return false;
    set_unique_reg_note(at.insn, REG_EQUAL, const1_rtx);
    return true;
}

static bool hoist_over_call(site &at)
{
    rtx set = cfun->calls_setjmp ? pseudo_set(at.insn) : nullptr;
    rtx_insn *call = set && CONSTANT_P(SET_SRC(set)) ? previous_in_block(at.insn) : nullptr;
    if (!call || !CALL_P(call) || !at.take())
        return false;
    reorder_insns(at.insn, at.insn, PREV_INSN(call));
    return true;
}

const fault_table liveness_faults = {
    {"undef-use", read_unwritten_register, "an input is a register that nothing writes"},
    {"clobbered-use", keep_in_clobbered_register,
     "a value crosses calls in a register that they clobber (before the prologue)"},
    {"unset-pseudo", drop_pseudo_set, "the set of a pseudo that the next insn reads is deleted"},
    {"clobbered-flags", clobber_live_flags,
     "an insn that clobbers the flags follows a comparison (before allocation)"},
    {"setjmp-order", hoist_over_call, "a pseudo is set before a call, not after it, near a setjmp"},
    {"equal-note", note_wrong_sum, "a sum has a REG_EQUAL note that is off by one"},
    {"constant-note", note_wrong_constant, "a computed value has a REG_EQUAL note of 1"},
    {"live-in", forget_live_register, "a live register is missing from a block's live-in set"},
    {"kill-flag", kill_early, "REG_DEAD is on a register that the next insn reads"},
    {"dead-flag", call_result_unused, "REG_UNUSED is on a result that the next insn reads"},
    {"cc-mode", weaken_comparison, "a comparison sets the flags in a mode that gives less"},
    {"spill-undef", drop_spill, "a spill is deleted"},
};
