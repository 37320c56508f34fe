/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults in the stack frame and its unwind information. */
#include "testsuite/injector/injector.h"

static bool release_too_much(site &at)
{
    rtx *amount = stack_adjustment(at.insn);
    return amount && INTVAL(*amount) > 0 && at.change(amount, GEN_INT(INTVAL(*amount) + 16));
}

static bool misstate_argument_size(site &at)
{
    rtx note = nullptr;
    for (rtx_insn *insn = at.insn; CALL_P(at.insn) && insn && !note; insn = prev_real_insn(insn))
        note = find_reg_note(insn, REG_ARGS_SIZE, nullptr);
    return note && at.force(&XEXP(note, 0), plus_constant(Pmode, XEXP(note, 0), 32));
}

static bool restore_elsewhere(site &at)
{
    rtx set = register_set(at.insn);
    if (!set || !epilogue_contains(at.insn) || !MEM_P(SET_SRC(set)))
        return false;
    rtx unused = unused_register_like(SET_DEST(set));
    return unused && at.change(&SET_DEST(set), unused);
}

/* Moves a slot in every instruction that uses it, so that only its place is wrong. */
static bool sink_slot(site &at)
{
    rtx set = is_plain(at.insn) && !RTX_FRAME_RELATED_P(at.insn) ? single_set(at.insn) : nullptr;
    if (!set || !MEM_P(SET_DEST(set)) || side_effects_p(XEXP(SET_DEST(set), 0)) ||
        !reg_mentioned_p(stack_pointer_rtx, SET_DEST(set)))
        return false;
    rtx slot = SET_DEST(set);
    for (rtx_insn *insn : all_insns())
        for (part each : parts_of(insn))
            if (rtx_equal_p(*each.where, slot))
                validate_change(insn, each.where,
                                replace_equiv_address_nv(
                                    slot, plus_constant(Pmode, copy_rtx(XEXP(slot, 0)), -1024)),
                                true);
    return at.commit();
}

static bool misalign_call(site &at)
{
    if (!CALL_P(at.insn) || SIBLING_CALL_P(at.insn) || sequence_of(at.insn) || !at.take())
        return false;
    auto adjustment = [](int bytes) {
        return gen_rtx_SET(stack_pointer_rtx, plus_constant(Pmode, stack_pointer_rtx, bytes));
    };
    emit_insn_before(adjustment(-UNITS_PER_WORD), at.insn);
    emit_insn_after(adjustment(UNITS_PER_WORD), at.insn);
    return true;
}

/* Drops the first unwind directive between this instruction and the next. */
static bool drop_directive(site &at)
{
    for (rtx_insn *next = NEXT_INSN(at.insn); next && !INSN_P(next); next = NEXT_INSN(next))
        if (NOTE_P(next) && NOTE_KIND(next) == NOTE_INSN_CFI && at.take()) {
            remove_insn(next);
            return true;
        }
    return false;
}

static bool hide_adjustment(site &at)
{
    /* A later adjustment's directive would mend the damage before a call could see it. */
    rtx_insn *next = next_real_insn(at.insn);
    while (next && !CALL_P(next) && !reg_set_p(stack_pointer_rtx, next))
        next = next_real_insn(next);
    return next && CALL_P(next) && reg_set_p(stack_pointer_rtx, at.insn) && drop_directive(at);
}

static bool keep_state_after_return(site &at)
{
    return returnjump_p(at.insn) && drop_directive(at);
}

const fault_table frame_faults = {
    {"sp-balance", release_too_much, "16 bytes too many are popped"},
    {"args-size", misstate_argument_size, "the REG_ARGS_SIZE note before a call is 32 too high"},
    {"callee-saved", restore_elsewhere, "the epilogue restores into the wrong register"},
    {"frame-bounds", sink_slot, "a stack slot moves 1,024 bytes down"},
    {"call-align", misalign_call, "the stack pointer is one word lower during a call"},
    {"cfi-match", hide_adjustment, "a stack adjustment has no CFI (dwarf2)"},
    {"cfi-join", keep_state_after_return, "the CFI state is not restored after a return (dwarf2)"},
};
