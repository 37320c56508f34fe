/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults in VLIW packets, delay slots, exposed latencies and the x87 stack. */
#include "testsuite/injector/injector.h"

/* The SEQUENCE that the instruction leads, or null. */
static rtx_sequence *led_sequence(rtx_insn *insn)
{
    rtx_sequence *sequence = sequence_of(insn);
    return sequence && sequence->insn(0) == insn ? sequence : nullptr;
}

/* The member of the SEQUENCE that follows in the same cycle, or null. */
static rtx_insn *next_in_cycle(rtx_insn *insn)
{
    rtx_sequence *sequence = sequence_of(insn);
    if (!sequence || insn == sequence->insn(sequence->len() - 1))
        return nullptr;
    return GET_MODE(NEXT_INSN(insn)) == TImode ? nullptr : NEXT_INSN(insn);
}

static bool write_twice_in_packet(site &at)
{
    rtx_insn *next = next_in_cycle(at.insn);
    rtx first = register_set(at.insn), second = next ? register_set(next) : nullptr;
    if (!first || !second || GET_MODE(SET_DEST(first)) != GET_MODE(SET_DEST(second)) ||
        MEM_P(SET_SRC(first)) != MEM_P(SET_SRC(second)))
        return false;
    validate_change(next, &SET_DEST(second), SET_DEST(first), true);
    return at.commit();
}

/* Adds more copies of the first member than any machine has units for. */
static bool crowd_packet(site &at)
{
    rtx_sequence *sequence = led_sequence(at.insn);
    rtx set = register_set(at.insn);
    rtx unused = sequence && set ? unused_register_like(SET_DEST(set)) : nullptr;
    if (!unused || !at.take())
        return false;
    enum { COPIES = 8 };
    rtvec members = rtvec_alloc(sequence->len() + COPIES);
    RTVEC_ELT(members, 0) = at.insn;
    rtx_insn *last = at.insn, *rest = NEXT_INSN(at.insn);
    std::vector<rtx> others = registers_like(SET_DEST(set));
    for (int i = 1; i <= COPIES; i++) {
        rtx_insn *copy =
            make_insn_raw(gen_rtx_SET(others[others.size() - i], copy_rtx(SET_SRC(set))));
        SET_PREV_INSN(copy) = last;
        SET_NEXT_INSN(last) = copy;
        RTVEC_ELT(members, i) = last = copy;
    }
    SET_NEXT_INSN(last) = rest;
    SET_PREV_INSN(rest) = last;
    for (int i = 1; i < sequence->len(); i++)
        RTVEC_ELT(members, COPIES + i) = sequence->insn(i);
    XVEC(sequence, 0) = members;
    return true;
}

static bool fill_slot_with_ineligible(site &at)
{
    rtx_sequence *sequence = led_sequence(at.insn);
    if (!sequence || NONJUMP_INSN_P(at.insn) || num_delay_slots(at.insn) == 0)
        return false;
    for (rtx_insn *model : all_insns()) {
        if (!is_plain(model) || !register_set(model) || recog_memoized(model) < 0 ||
            eligible_for_delay(at.insn, 0, model, 0) || !at.take())
            continue;
        PATTERN(sequence->insn(1)) = copy_insn(PATTERN(model));
        INSN_CODE(sequence->insn(1)) = INSN_CODE(model);
        return true;
    }
    return false;
}

static bool annul_impossibly(site &at)
{
    rtx_sequence *sequence = led_sequence(at.insn);
    if (!sequence || !JUMP_P(at.insn) || INSN_ANNULLED_BRANCH_P(at.insn) ||
        eligible_for_annul_true(at.insn, 0, sequence->insn(1), 0) || !at.take())
        return false;
    INSN_ANNULLED_BRANCH_P(at.insn) = true;
    INSN_FROM_TARGET_P(sequence->insn(1)) = false;
    return true;
}

static bool shorten_wait(site &at)
{
    if (!NONJUMP_INSN_P(at.insn) || recog_memoized(at.insn) < 0 ||
        strcmp(get_insn_name(INSN_CODE(at.insn)), "nop_count") != 0)
        return false;
    rtx *cycles = &XVECEXP(PATTERN(at.insn), 0, 0);
    return INTVAL(*cycles) > 1 && at.change(cycles, GEN_INT(INTVAL(*cycles) - 1));
}

static bool forget_pop(site &at)
{
#ifdef STACK_REGS
    for (rtx note = REG_NOTES(at.insn); note; note = XEXP(note, 1))
        if (regstack_completed && REG_NOTE_KIND(note) == REG_DEAD && STACK_REG_P(XEXP(note, 0)) &&
            at.take()) {
            remove_note(at.insn, note);
            return true;
        }
#endif
    (void)at;
    return false;
}

const fault_table packet_faults = {
    {"packet-conflict", write_twice_in_packet, "two insns of a packet write one register"},
    {"packet-rule", crowd_packet, "a packet gains eight insns"},
    {"delay-slot", fill_slot_with_ineligible, "a delay slot holds an insn that is not eligible"},
    {"impossible-annul", annul_impossibly, "a branch annuls a slot that it cannot"},
    {"late-result", shorten_wait, "a wait of several cycles is one short (C6X)"},
    {"x87-stack", forget_pop, "an insn no longer pops the x87 stack"},
};
