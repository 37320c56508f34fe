/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that turn one valid instruction into another. */
#include "testsuite/injector/injector.h"

typedef std::vector<rtx> variants;

/* Tries the variants that `vary` gives for each part of the instruction. */
template <variants (*vary)(part)> static bool vary_part(site &at)
{
    rtx set = single_set(at.insn);
    if (set && find_reg_note(at.insn, REG_UNUSED, SET_DEST(set)))
        return false; /* Nothing would show. */
    for (part each : at.shuffled(parts_of(at.insn)))
        for (rtx variant : at.shuffled(vary(each)))
            if (at.change(each.where, variant))
                return true;
    return false;
}

static variants other_inputs(part each)
{
    return each.written ? variants() : registers_like(*each.where);
}

static variants other_outputs(part each)
{
    return each.written ? registers_like(*each.where) : variants();
}

static variants other_constants(part each)
{
    if (!CONST_INT_P(*each.where) || each.in_address)
        return {};
    unsigned HOST_WIDE_INT value = UINTVAL(*each.where);
    variants others;
    for (unsigned HOST_WIDE_INT other :
         {value + 1, value - 1, value * 2, -value, value ^ 8, value ^ 256})
        if (other != value)
            others.push_back(GEN_INT(other));
    return others;
}

static variants other_offsets(part each)
{
    rtx memory = *each.where;
    if (!MEM_P(memory) || GET_MODE(memory) == BLKmode || side_effects_p(XEXP(memory, 0)))
        return {};
    poly_int64 size = GET_MODE_SIZE(GET_MODE(memory));
    variants others;
    for (int steps : {1, -1, 2, -2})
        others.push_back(adjust_address_nv(copy_rtx(memory), GET_MODE(memory), size * steps));
    return others;
}

typedef std::vector<std::vector<rtx_code>> code_groups;

/* The part with each other code from the groups that hold its own. */
static variants recoded(part each, const code_groups &groups)
{
    variants others;
    rtx_code own = GET_CODE(*each.where);
    for (const std::vector<rtx_code> &group : groups) {
        if (each.written || std::find(group.begin(), group.end(), own) == group.end())
            continue;
        for (rtx_code code : group)
            if (code != own) {
                others.push_back(shallow_copy_rtx(*each.where));
                PUT_CODE(others.back(), code);
            }
    }
    return others;
}

static variants other_operators(part each)
{
    static const code_groups groups = {{PLUS, MINUS, AND, IOR, XOR, MULT},
                                       {ASHIFT, LSHIFTRT, ROTATE},
                                       {ASHIFT, ASHIFTRT},
                                       {MULT, DIV},
                                       {NEG, NOT, ABS},
                                       {SMIN, SMAX},
                                       {UMIN, UMAX}};
    return recoded(each, groups);
}

static variants other_sense(part each)
{
    static const code_groups groups = {{EQ, NE},   {LT, GE},   {GT, LE},
                                       {LTU, GEU}, {GTU, LEU}, {ORDERED, UNORDERED}};
    return recoded(each, groups);
}

static variants other_strictness(part each)
{
    static const code_groups groups = {{LT, LE},   {GT, GE},     {LTU, LEU},
                                       {GTU, GEU}, {UNLT, UNLE}, {UNGT, UNGE}};
    return recoded(each, groups);
}

static variants other_signedness(part each)
{
    static const code_groups groups = {
        {LT, LTU},          {LE, LEU},   {GT, GTU},    {GE, GEU},    {ASHIFTRT, LSHIFTRT},
        {DIV, UDIV},        {MOD, UMOD}, {SMIN, UMIN}, {SMAX, UMAX}, {FLOAT, UNSIGNED_FLOAT},
        {FIX, UNSIGNED_FIX}};
    return recoded(each, groups);
}

static variants other_extension(part each)
{
    static const code_groups groups = {{SIGN_EXTEND, ZERO_EXTEND}, {SIGN_EXTRACT, ZERO_EXTRACT}};
    return recoded(each, groups);
}

static variants swapped_operands(part each)
{
    rtx x = *each.where;
    int first = GET_CODE(x) == IF_THEN_ELSE;
    bool ordered = first || NON_COMMUTATIVE_P(x);
    if (!ordered || rtx_equal_p(XEXP(x, first), XEXP(x, first + 1)))
        return {};
    rtx swapped = shallow_copy_rtx(x);
    std::swap(XEXP(swapped, first), XEXP(swapped, first + 1));
    return {swapped};
}

static variants half_moves(part each)
{
    variants moves;
    rtx set = *each.where;
    if (GET_CODE(set) != SET || GET_MODE_CLASS(GET_MODE(SET_DEST(set))) == MODE_CC)
        return moves;
    machine_mode whole = GET_MODE(SET_DEST(set));
    for (int number = 0; number < NUM_MACHINE_MODES; number++) {
        machine_mode half = machine_mode(number);
        if (GET_MODE_CLASS(half) != GET_MODE_CLASS(whole) || half == whole ||
            maybe_ne(GET_MODE_SIZE(half) * 2, GET_MODE_SIZE(whole)))
            continue;
        rtx to = in_mode(SET_DEST(set), half), from = in_mode(SET_SRC(set), half);
        if (to && from)
            moves.push_back(gen_rtx_SET(to, from));
    }
    return moves;
}

const fault_table expression_faults = {
    {"wrong-register", vary_part<other_inputs>, "an input is another register"},
    {"wrong-destination", vary_part<other_outputs>, "an output is another register"},
    {"wrong-constant", vary_part<other_constants>, "a constant is another"},
    {"wrong-offset", vary_part<other_offsets>, "a load or store reaches a neighbouring place"},
    {"wrong-operator", vary_part<other_operators>, "an operation is another"},
    {"operand-order", vary_part<swapped_operands>, "operands that do not commute are swapped"},
    {"wrong-sense", vary_part<other_sense>, "a condition is reversed"},
    {"wrong-strictness", vary_part<other_strictness>, "< stands for <=, or the like"},
    {"wrong-signedness", vary_part<other_signedness>, "signed stands for unsigned, or the reverse"},
    {"wrong-extension", vary_part<other_extension>, "sign and zero extension are confused"},
    {"half-move", vary_part<half_moves>, "a copy, load or store moves half of its value"},
};
