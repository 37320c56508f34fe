/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The SMT-LIB definitions of the operations on integers, and of their undefined bits. */
#include "core/terms/operation.h"
#include "core/terms/smtlib_writer.h"

static const char *const operators[MIR_TERM_EITHER + 1] = {
    [MIR_TERM_ADD] = "bvadd",
    [MIR_TERM_SUBTRACT] = "bvsub",
    [MIR_TERM_MULTIPLY] = "bvmul",
    [MIR_TERM_DIVIDE] = "bvsdiv",
    [MIR_TERM_DIVIDE_UNSIGNED] = "bvudiv",
    [MIR_TERM_AND] = "bvand",
    [MIR_TERM_OR] = "bvor",
    [MIR_TERM_XOR] = "bvxor",
    [MIR_TERM_EQUAL] = "=",
    [MIR_TERM_LESS] = "bvslt",
    [MIR_TERM_BELOW] = "bvult",
    [MIR_TERM_SHIFT_LEFT] = "bvshl",
    [MIR_TERM_SHIFT_RIGHT] = "bvlshr",
    [MIR_TERM_SHIFT_RIGHT_SIGNED] = "bvashr",
};

static const char *binary(mir_smt_writer *out, mir_op op, const char *a, const char *b)
{
    return MIR_SMT(out, "(%s %s %s)", operators[op], a, b);
}

static const char *inverted(mir_smt_writer *out, const char *a)
{
    return MIR_SMT(out, "(bvnot %s)", a);
}

static const char *shift(mir_smt_writer *out, const mir_term *term, const char *a,
                         mir_smt_value count)
{
    unsigned width = term->width;
    unsigned wide = count.width > 8 ? count.width : 8;
    const char *limit = mir_smt_number(out, wide, width);
    const char *amount = mir_smt_resize(out, count.value, count.width, wide);
    if (term->op == MIR_TERM_ROTATE_LEFT)
        amount = MIR_SMT(out, "(bvurem %s %s)", amount, limit);
    else if (count.width > width)
        amount = MIR_SMT(out, "(ite (bvult %s %s) %s %s)", amount, limit, amount, limit);
    amount = mir_smt_resize(out, amount, wide, width);
    if (term->op != MIR_TERM_ROTATE_LEFT)
        return binary(out, term->op, a, amount);
    const char *rest = binary(out, MIR_TERM_SUBTRACT, mir_smt_number(out, width, width), amount);
    return binary(out, MIR_TERM_OR, binary(out, MIR_TERM_SHIFT_LEFT, a, amount),
                  binary(out, MIR_TERM_SHIFT_RIGHT, a, rest));
}

/* An operation that only moves the bits of `a` and `b`, or null. They are the values or the
   undefined bits of two arguments. */
static const char *move_bits(mir_smt_writer *out, const mir_term *term, const char *a,
                             const char *b, const mir_smt_value *args)
{
    switch (term->op) {
    case MIR_TERM_EXTRACT:
        return mir_smt_bits(out, a, (unsigned)term->number, term->width);
    case MIR_TERM_CONCAT:
    case MIR_TERM_PAIR:
        return MIR_SMT(out, "(concat %s %s)", b, a);
    case MIR_TERM_SIGN_EXTEND:
        return MIR_SMT(out, "((_ sign_extend %u) %s)", term->width - args[0].width, a);
    case MIR_TERM_BYTE_SWAP: {
        const char *swapped = mir_smt_bits(out, a, 0, 8);
        for (unsigned low = 8; low < term->width; low += 8)
            swapped = MIR_SMT(out, "(concat %s %s)", swapped, mir_smt_bits(out, a, low, 8));
        return swapped;
    }
    case MIR_TERM_SHIFT_LEFT:
    case MIR_TERM_SHIFT_RIGHT:
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
    case MIR_TERM_ROTATE_LEFT:
        return shift(out, term, a, args[1]);
    default:
        return NULL;
    }
}

static const char *count_bits(mir_smt_writer *out, const mir_term *term, const char *a)
{
    unsigned width = term->width;
    const char *count = mir_smt_number(out, width, term->op == MIR_TERM_COUNT_ONES ? 0 : width);
    for (unsigned zeros = width; zeros-- > 0;) {
        const char *bit =
            mir_smt_bits(out, a, term->op == MIR_TERM_LEADING_ZEROS ? width - 1 - zeros : zeros, 1);
        count = term->op == MIR_TERM_COUNT_ONES
                    ? binary(out, MIR_TERM_ADD, count, mir_smt_resize(out, bit, 1, width))
                    : MIR_SMT(out, "(ite (= %s #b1) %s %s)", bit, mir_smt_number(out, width, zeros),
                              count);
    }
    return count;
}

static const char *differs(mir_smt_writer *out, const mir_term *term, mir_smt_value old,
                           mir_smt_value new)
{
    const char *wrong = binary(out, MIR_TERM_XOR, old.value, new.value);
    if (new.undefined)
        wrong = mir_only_nans_are_undefined(term->args[1])
                    ? binary(out, MIR_TERM_AND, wrong, inverted(out, new.undefined))
                    : binary(out, MIR_TERM_OR, wrong, new.undefined);
    if (old.undefined)
        wrong = binary(out, MIR_TERM_AND, wrong, inverted(out, old.undefined));
    return mir_smt_mask(out, mir_smt_is_nonzero(out, wrong, old.width), 1);
}

static const char *choice(mir_smt_writer *out, mir_smt_value condition, const char *if_true,
                          const char *if_false)
{
    return MIR_SMT(out, "(ite (= %s #b1) %s %s)", condition.value, if_true, if_false);
}

static const char *value_of(mir_smt_writer *out, const mir_term *term, const mir_smt_value *args)
{
    const char *a = args[0].value;
    const char *b = args[1].value;
    unsigned width = term->width;
    const char *moved = move_bits(out, term, a, b, args);
    if (moved)
        return moved;
    switch (term->op) {
    case MIR_TERM_SELECT:
        return choice(out, args[0], b, args[2].value);
    case MIR_TERM_EITHER:
        return b;
    case MIR_TERM_MULTIPLY_HIGH:
        a = mir_smt_resize(out, a, width, 2 * width);
        b = mir_smt_resize(out, b, width, 2 * width);
        return mir_smt_bits(out, binary(out, MIR_TERM_MULTIPLY, a, b), width, width);
    case MIR_TERM_EQUAL:
    case MIR_TERM_LESS:
    case MIR_TERM_BELOW:
        return mir_smt_mask(out, binary(out, term->op, a, b), 1);
    case MIR_TERM_COUNT_ONES:
    case MIR_TERM_LEADING_ZEROS:
    case MIR_TERM_TRAILING_ZEROS:
        return count_bits(out, term, a);
    case MIR_TERM_DIFFERS:
        return differs(out, term, args[0], args[1]);
    case MIR_TERM_FLAGS: {
        const char *tested[] = {[MIR_FLAG_UNORDERED] = "false",
                                [MIR_FLAG_EQUAL] = binary(out, MIR_TERM_EQUAL, a, b),
                                [MIR_FLAG_LESS] = binary(out, MIR_TERM_LESS, a, b),
                                [MIR_FLAG_BELOW] = binary(out, MIR_TERM_BELOW, a, b)};
        return mir_smt_flags(out, term, args, tested);
    }
    default:
        return operators[term->op]
                   ? binary(out, term->op, a, b)
                   : mir_smt_unknown(out, mir_function_name(term), width, args, term->count);
    }
}

/* `bits`, or all of them if one of the low `counted` bits of `cause` is undefined. */
static const char *spoiled_by(mir_smt_writer *out, const char *bits, unsigned width,
                              mir_smt_value cause, unsigned counted)
{
    if (!cause.undefined || !counted)
        return bits;
    const char *any = mir_smt_is_nonzero(
        out, mir_smt_resize(out, cause.undefined, cause.width, counted), counted);
    return binary(out, MIR_TERM_OR, bits, mir_smt_mask(out, any, width));
}

static const char *undefined_in_binary(mir_smt_writer *out, mir_op op, const mir_smt_value *args)
{
    const char *bits =
        binary(out, MIR_TERM_OR, mir_smt_undefined(out, args[0]), mir_smt_undefined(out, args[1]));
    if (op != MIR_TERM_AND && op != MIR_TERM_OR)
        return op == MIR_TERM_XOR ? bits : MIR_SMT(out, "(bvor %s (bvneg %s))", bits, bits);
    for (unsigned i = 0; i < 2; i++) {
        const char *passes = op == MIR_TERM_AND ? args[i].value : inverted(out, args[i].value);
        bits = binary(out, MIR_TERM_AND, bits,
                      binary(out, MIR_TERM_OR, passes, mir_smt_undefined(out, args[i])));
    }
    return bits;
}

static const char *undefined_bits(mir_smt_writer *out, const mir_term *term,
                                  const mir_smt_value *args)
{
    const char *a = mir_smt_undefined(out, args[0]);
    const char *b = mir_smt_undefined(out, args[1]);
    const char *bits = move_bits(out, term, a, b, args);
    if (bits) {
        bool shifts = term->op >= MIR_TERM_SHIFT_LEFT && term->op <= MIR_TERM_ROTATE_LEFT;
        return spoiled_by(out, bits, term->width, args[1], shifts ? mir_counted_bits(term) : 0);
    }
    switch (term->op) {
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
    case MIR_TERM_MULTIPLY:
    case MIR_TERM_AND:
    case MIR_TERM_OR:
    case MIR_TERM_XOR:
        return undefined_in_binary(out, term->op, args);
    case MIR_TERM_SELECT:
        bits = choice(out, args[0], b, mir_smt_undefined(out, args[2]));
        return spoiled_by(out, bits, term->width, args[0], 1);
    case MIR_TERM_EITHER:
        bits = binary(out, MIR_TERM_OR, binary(out, MIR_TERM_XOR, args[1].value, args[2].value),
                      mir_smt_undefined(out, args[2]));
        return choice(out, args[0], binary(out, MIR_TERM_OR, b, bits), b);
    default:
        bits = mir_smt_number(out, term->width, 0);
        for (unsigned i = 0; i < term->count; i++)
            bits = spoiled_by(out, bits, term->width, args[i], args[i].width);
        return bits;
    }
}

/* The number that stands for a state of memory depends on which stored bits are undefined. */
static mir_smt_value state_number(mir_smt_writer *out, const mir_term *store,
                                  const mir_smt_value *args)
{
    mir_smt_value all[] = {
        args[0], args[1], args[2], {mir_smt_undefined(out, args[2]), NULL, args[2].width}};
    return (mir_smt_value){mir_smt_unknown(out, mir_function_name(store), 64, all, 4), NULL, 64};
}

mir_smt_value mir_smt_operation(mir_smt_writer *out, const mir_term *term,
                                const mir_smt_value *args)
{
    if (mir_is_store(term))
        return state_number(out, term, args);
    mir_smt_value result = {value_of(out, term, args), NULL, term->width};
    if (term->op == MIR_TERM_PAIR)
        result.width = args[0].width + args[1].width;
    bool inherits = args[0].undefined || args[1].undefined || args[2].undefined;
    if ((inherits && term->op != MIR_TERM_DIFFERS) || term->op == MIR_TERM_EITHER)
        result.undefined = undefined_bits(out, term, args);
    return result;
}
