/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults in the insns that configure RISC-V's vector unit. They fit nowhere on other targets. */
#include "testsuite/injector/injector.h"

/* The operands of a `vsetvl` insn end with these. */
enum configuration_field { AVL, SEW, LMUL, TAIL_POLICY, MASK_POLICY, FIELD_COUNT };

/* The number of the operand that holds a field, or -1. recog_data then describes the insn. */
static int operand_for(rtx_insn *insn, configuration_field field)
{
#ifdef VTYPE_REGNUM
    if (!is_plain(insn) || asm_noperands(PATTERN(insn)) >= 0 ||
        !reg_set_p(gen_rtx_REG(SImode, VTYPE_REGNUM), insn) || !is_recognized(insn))
        return -1;
    return std::max(recog_data.n_operands - FIELD_COUNT + field, -1);
#else
    (void)insn;
    (void)field;
    return -1;
#endif
}

/* The pattern repeats its operands, once for each register that it sets. */
static bool change_operand(site &at, int number, rtx value)
{
    std::vector<rtx *> places = {recog_data.operand_loc[number]};
    for (int i = 0; i < recog_data.n_dups; i++)
        if (recog_data.dup_num[i] == number)
            places.push_back(recog_data.dup_loc[i]);
    for (rtx *place : places)
        validate_change(at.insn, place, value, true);
    return at.commit();
}

template <configuration_field field> static bool change_field(site &at)
{
    int number = operand_for(at.insn, field);
    if (number < 0)
        return false;
    rtx old = recog_data.operand[number];
    std::vector<int> choices = {0, 1, 2, 3, 7};
    if (field == SEW)
        choices = {8, 16, 32, 64};
    if (field >= TAIL_POLICY)
        choices = {1};
    for (int choice : at.shuffled(choices))
        if (old != GEN_INT(choice))
            return change_operand(at, number, GEN_INT(choice));
    return false;
}

static bool change_policy(site &at)
{
    return change_field<TAIL_POLICY>(at) || change_field<MASK_POLICY>(at);
}

const fault_table vector_faults = {
    {"wrong-vector-length", change_field<AVL>, "a vsetvl asks for another length"},
    {"wrong-element-width", change_field<SEW>, "a vsetvl sets another SEW"},
    {"wrong-grouping", change_field<LMUL>, "a vsetvl sets another LMUL"},
    {"wrong-policy", change_policy, "a vsetvl makes undisturbed elements agnostic"},
};
