/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/terms/flags.h"
#include "core/terms/rules.h"

const mir_term *mir_fold(mir_terms *terms, const mir_term *draft)
{
    bool foldable = draft->op >= MIR_TERM_EXTRACT && draft->op <= MIR_TERM_DIFFERS;
    for (unsigned i = 0; i < draft->count && foldable; i++)
        foldable = mir_is_constant(draft->args[i]);
    if (!foldable)
        return mir_intern_term(terms, draft);
    mir_operands operands = {0};
    for (unsigned i = 0; i < draft->count; i++)
        operands.low[i].value = draft->args[i]->number;
    return mir_constant(terms, draft->width, mir_operate(draft, &operands, 0, false).value);
}

const mir_term *mir_make(mir_terms *terms, mir_op op, unsigned width, const mir_term *a,
                         const mir_term *b)
{
    mir_term draft = {.op = op, .width = width, .count = b ? 2 : 1, .args = {a, b}};
    return mir_fold(terms, &draft);
}

const mir_term *mir_load(mir_terms *terms, const mir_term *memory, const mir_term *address,
                         unsigned width)
{
    mir_term draft = {.op = MIR_TERM_LOAD, .width = width, .count = 2, .args = {memory, address}};
    return mir_intern_term(terms, &draft);
}

const mir_term *mir_store(mir_terms *terms, const mir_term *memory, const mir_term *address,
                          const mir_term *value)
{
    mir_term draft = {
        .op = MIR_TERM_STORE, .width = 64, .count = 3, .args = {memory, address, value}};
    return mir_intern_term(terms, &draft);
}

const mir_term *mir_not(mir_terms *terms, const mir_term *term)
{
    return mir_logic(terms, MIR_TERM_XOR, term, mir_constant(terms, term->width, UINT64_MAX));
}

static const mir_term *shift_by(mir_terms *terms, mir_op op, const mir_term *a, uint64_t power)
{
    return mir_shift(terms, op, a, mir_constant(terms, 8, (uint64_t)__builtin_ctzll(power)));
}

static const mir_term *multiply(mir_terms *terms, const mir_term *a, const mir_term *b)
{
    if (!a->may_be_undefined || !mir_is_constant(b))
        return mir_sum_or_product(terms, MIR_TERM_MULTIPLY, a, b);
    if (b->number == 0)
        return b;
    a = shift_by(terms, MIR_TERM_SHIFT_LEFT, a, b->number);
    uint64_t odd = b->number >> __builtin_ctzll(b->number);
    return odd == 1 ? a
                    : mir_sum_or_product(terms, MIR_TERM_MULTIPLY, a,
                                         mir_constant(terms, a->width, odd));
}

static const mir_term *multiply_high(mir_terms *terms, const mir_term *a, const mir_term *b)
{
    unsigned width = a->width;
    if (mir_both_defined(a, b) && width <= 32) {
        const mir_term *product =
            mir_apply(terms, MIR_TERM_MULTIPLY, mir_resize(terms, a, 2 * width, MIR_FILL_ZERO),
                      mir_resize(terms, b, 2 * width, MIR_FILL_ZERO));
        return mir_extract(terms, product, width, width);
    }
    if (mir_both_defined(a, b) && mir_is_constant(b) && b->number <= 1)
        return mir_constant(terms, width, 0);
    return mir_make(terms, MIR_TERM_MULTIPLY_HIGH, width, a, b);
}

static const mir_term *divide(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    if (!mir_both_defined(a, b))
        return mir_make(terms, op, a->width, a, b);
    if (op == MIR_TERM_DIVIDE && mir_known_zeros(a) & mir_known_zeros(b) & mir_sign_bit(a->width))
        op = MIR_TERM_DIVIDE_UNSIGNED;
    if (mir_is_constant(b) && mir_is_power_of_two(b->number) &&
        (op == MIR_TERM_DIVIDE_UNSIGNED || b->number == 1))
        return shift_by(terms, MIR_TERM_SHIFT_RIGHT, a, b->number);
    return mir_make(terms, op, a->width, a, b);
}

static const mir_term *swap_bytes(mir_terms *terms, const mir_term *a)
{
    if (a->op == MIR_TERM_BYTE_SWAP)
        return a->args[0];
    if (a->width <= 16)
        return mir_shift(terms, MIR_TERM_ROTATE_LEFT, a, mir_constant(terms, 8, 8));
    return mir_make(terms, MIR_TERM_BYTE_SWAP, a->width, a, NULL);
}

static const mir_term *differs(mir_terms *terms, const mir_term *old, const mir_term *new)
{
    if (old->op == MIR_TERM_CONCAT && old->args[1]->op == MIR_TERM_UNDEFINED) {
        old = old->args[0];
        new = mir_extract(terms, new, 0, old->width);
    }
    if (old == new || old->op == MIR_TERM_UNDEFINED)
        return mir_constant(terms, 1, 0);
    return mir_make(terms, MIR_TERM_DIFFERS, 1, old, new);
}

const mir_term *mir_apply(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    if (!b)
        return op == MIR_TERM_BYTE_SWAP ? swap_bytes(terms, a)
                                        : mir_make(terms, op, a->width, a, NULL);
    if (op <= MIR_TERM_EQUAL)
        mir_order_arguments(&a, &b);
    switch (op) {
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
        return mir_is_zero(b) ? a : mir_sum_or_product(terms, op, a, b);
    case MIR_TERM_MULTIPLY:
        return multiply(terms, a, b);
    case MIR_TERM_MULTIPLY_HIGH:
        return multiply_high(terms, a, b);
    case MIR_TERM_AND:
    case MIR_TERM_OR:
    case MIR_TERM_XOR:
        return mir_logic(terms, op, a, b);
    case MIR_TERM_EQUAL:
    case MIR_TERM_LESS:
    case MIR_TERM_BELOW:
        return mir_relation(terms, op, a, b);
    case MIR_TERM_DIVIDE:
    case MIR_TERM_DIVIDE_UNSIGNED:
        return divide(terms, op, a, b);
    case MIR_TERM_DIFFERS:
        return differs(terms, a, b);
    case MIR_TERM_FLAGS:
        return mir_make(terms, op, MIR_FLAGS_WIDTH, a, b);
    default:
        return mir_shift(terms, op, a, b);
    }
}

/* A choice between 0 and 1, or 0 and -1, is an extension of its condition. Otherwise null. */
static const mir_term *extended_condition(mir_terms *terms, const mir_term *condition,
                                          const mir_term *if_true, const mir_term *if_false)
{
    if (!mir_is_constant(if_true) || !mir_is_constant(if_false) ||
        (if_true->number && if_false->number))
        return NULL;
    uint64_t set = if_true->number | if_false->number;
    if (set != 1 && set != mir_mask(if_true->width))
        return NULL;
    return mir_resize(terms, if_true->number ? condition : mir_not(terms, condition),
                      if_true->width, set == 1 ? MIR_FILL_ZERO : MIR_FILL_SIGN);
}

const mir_term *mir_select(mir_terms *terms, const mir_term *condition, const mir_term *if_true,
                           const mir_term *if_false)
{
    if (mir_is_constant(condition))
        return condition->number ? if_true : if_false;
    if (mir_atom_of(condition) != condition)
        return mir_select(terms, mir_atom_of(condition), if_false, if_true);
    if (condition->op == MIR_TERM_UNDEFINED)
        return mir_undefined(terms, if_true->width);
    if (if_true->op == MIR_TERM_SELECT && if_true->args[0] == condition)
        if_true = if_true->args[1];
    if (if_false->op == MIR_TERM_SELECT && if_false->args[0] == condition)
        if_false = if_false->args[2];
    if (if_true == if_false && (!condition->may_be_undefined || if_true->op == MIR_TERM_UNDEFINED))
        return if_true;
    const mir_term *extended = condition->may_be_undefined
                                   ? NULL
                                   : extended_condition(terms, condition, if_true, if_false);
    if (extended)
        return extended;
    mir_term draft = {.op = MIR_TERM_SELECT,
                      .width = if_true->width,
                      .count = 3,
                      .args = {condition, if_true, if_false}};
    return mir_intern_term(terms, &draft);
}
