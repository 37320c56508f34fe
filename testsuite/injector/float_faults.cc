/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that treat floating-point values as if they were real numbers. */
#include "testsuite/injector/injector.h"

/* The latest instruction of the block that writes `reg` before `insn`, if it is a plain one. */
static rtx_insn *setter_of(rtx reg, rtx_insn *insn)
{
    if (!REG_P(reg) || sequence_of(insn))
        return nullptr;
    do
        insn = previous_in_block(insn);
    while (insn && !reg_set_p(reg, insn));
    rtx set = is_plain(insn) ? register_set(insn) : nullptr;
    return set && REGNO(SET_DEST(set)) == REGNO(reg) ? insn : nullptr;
}

/* The test that differs from `code` only where an operand is a NaN, or UNKNOWN. */
static rtx_code other_on_nans(rtx_code code)
{
    static const rtx_code pairs[][2] = {{LT, UNLT}, {LE, UNLE}, {GT, UNGT},
                                        {GE, UNGE}, {EQ, UNEQ}, {NE, LTGT}};
    for (const auto &pair : pairs)
        if (code == pair[0] || code == pair[1])
            return pair[code == pair[0]];
    return UNKNOWN;
}

static rtx with_code(rtx x, rtx_code code)
{
    rtx copy = shallow_copy_rtx(x);
    PUT_CODE(copy, code);
    return copy;
}

static rtx with_operands_swapped(rtx x)
{
    rtx copy = copy_rtx(x);
    if (GET_CODE(copy) == UNSPEC)
        std::swap(XVECEXP(copy, 0, 0), XVECEXP(copy, 0, 1));
    else
        std::swap(XEXP(copy, 0), XEXP(copy, 1));
    return copy;
}

/* Where the floats are compared whose condition codes `test` reads, or null. */
static rtx *float_comparison(rtx test, rtx_insn *setter)
{
    rtx *source = setter ? &SET_SRC(register_set(setter)) : nullptr;
    bool compares = source && GET_CODE(*source) == COMPARE && XEXP(test, 1) == const0_rtx;
    return compares && FLOAT_MODE_P(GET_MODE(XEXP(*source, 0))) ? source : nullptr;
}

/* Turns `a < b` into `!(a >= b)`. Some machines can test that only with the operands swapped. */
static bool ignore_nans(site &at)
{
    for (part each : parts_of(at.insn)) {
        rtx test = *each.where;
        rtx_code other = COMPARISON_P(test) ? other_on_nans(GET_CODE(test)) : UNKNOWN;
        if (other == UNKNOWN)
            continue;
        rtx_insn *setter = setter_of(XEXP(test, 0), at.insn);
        rtx *comparison = float_comparison(test, setter);
        if (!comparison && !FLOAT_MODE_P(GET_MODE(XEXP(test, 0))))
            continue;
        if (at.change(each.where, with_code(test, other)))
            return true;
        if (!comparison)
            continue;
        validate_change(setter, comparison, with_operands_swapped(*comparison), true);
        if (at.change(each.where, with_code(test, swap_condition(other))))
            return true;
    }
    return false;
}

static bool is_float_zero(rtx x, rtx_insn *insn)
{
    rtx zero = CONST0_RTX(GET_MODE(x));
    rtx_insn *setter = setter_of(x, insn);
    if (!setter)
        return avoid_constant_pool_reference(x) == zero;
    rtx note = find_reg_equal_equiv_note(setter);
    rtx source = note ? XEXP(note, 0) : SET_SRC(register_set(setter));
    return avoid_constant_pool_reference(source) == zero;
}

/* The SET of a plain instruction that computes a float in a register, or null. */
static rtx float_set(rtx_insn *insn)
{
    rtx set = is_movable(insn) ? register_set(insn) : nullptr;
    return set && FLOAT_MODE_P(GET_MODE(SET_DEST(set))) ? set : nullptr;
}

/* Folds `x + 0` to x, `x * 0` to 0, and `0 - x` to -x. */
static bool ignore_signed_zeros(site &at)
{
    rtx set = float_set(at.insn);
    rtx_code code = set ? GET_CODE(SET_SRC(set)) : UNKNOWN;
    if (code != PLUS && code != MULT && code != MINUS)
        return false;
    for (int i = 0; i < (code == MINUS ? 1 : 2); i++) {
        rtx zero = XEXP(SET_SRC(set), i), other = XEXP(SET_SRC(set), 1 - i);
        rtx folded = code == PLUS ? other : zero;
        if (code == MINUS)
            folded = gen_rtx_NEG(GET_MODE(other), other);
        if (is_float_zero(zero, at.insn) &&
            at.change(&PATTERN(at.insn), gen_rtx_SET(SET_DEST(set), folded)))
            return true;
    }
    return false;
}

/* Where the result is tied to the first operand, a free register takes the result first. */
static bool swap_float_operands(site &at)
{
    rtx set = float_set(at.insn);
    rtx source = set ? SET_SRC(set) : nullptr;
    bool is_unspec = source && GET_CODE(source) == UNSPEC && XVECLEN(source, 0) == 2;
    if (!source || (GET_CODE(source) != MINUS && GET_CODE(source) != DIV && !is_unspec))
        return false;
    rtx swapped = with_operands_swapped(source);
    if (rtx_equal_p(swapped, source))
        return false;
    if (at.change(&SET_SRC(set), swapped))
        return true;
    rtx &first = is_unspec ? XVECEXP(swapped, 0, 0) : XEXP(swapped, 0);
    rtx operand = first;
    if (GET_MODE(operand) != GET_MODE(SET_DEST(set)))
        return false;
    for (rtx spare : unused_registers_like(SET_DEST(set))) {
        first = spare;
        if (at.insert({gen_rtx_SET(spare, operand), gen_rtx_SET(spare, swapped),
                       gen_rtx_SET(SET_DEST(set), spare)})) {
            delete_insn(at.insn);
            return true;
        }
    }
    return false;
}

/* Turns `(double)(float)x` into x. */
static bool drop_rounding(site &at)
{
    rtx set = float_set(at.insn);
    if (!set || GET_CODE(SET_SRC(set)) != FLOAT_EXTEND)
        return false;
    rtx_insn *setter = setter_of(XEXP(SET_SRC(set), 0), at.insn);
    rtx rounding = setter ? register_set(setter) : nullptr;
    if (!rounding || GET_CODE(SET_SRC(rounding)) != FLOAT_TRUNCATE)
        return false;
    rtx exact = XEXP(SET_SRC(rounding), 0);
    if (!reload_completed)
        return REG_P(exact) && GET_MODE(exact) == GET_MODE(SET_DEST(set)) &&
               !reg_set_between_p(exact, setter, at.insn) && at.change(&SET_SRC(set), exact);
    rtx carrier = in_mode(SET_DEST(rounding), GET_MODE(exact));
    if (!carrier || GET_MODE(exact) != GET_MODE(SET_DEST(set)))
        return false;
    validate_change(setter, &PATTERN(setter), gen_rtx_SET(carrier, exact), true);
    return at.change(&PATTERN(at.insn), gen_rtx_SET(SET_DEST(set), carrier));
}

const fault_table float_faults = {
    {"nan-condition", ignore_nans, "a floating comparison is reversed without regard to NaNs"},
    {"signed-zero", ignore_signed_zeros, "x + 0, x * 0 or 0 - x is folded"},
    {"float-order", swap_float_operands, "floating operands that do not commute are swapped"},
    {"lost-rounding", drop_rounding, "a float is narrowed and widened again without rounding"},
};
