/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Arithmetic on values of more than one word, in terms of their words. */
#include "core/terms/value.h"

const mir_term *mir_relate(mir_terms *terms, mir_op op, mir_value a, mir_value b)
{
    uint32_t count = mir_word_count(a);
    mir_op lower_op = op == MIR_TERM_EQUAL ? op : MIR_TERM_BELOW;
    const mir_term *result =
        mir_apply(terms, count == 1 ? op : lower_op, mir_word(a, 0), mir_word(b, 0));
    for (uint32_t i = 1; i < count; i++) {
        const mir_term *equal = mir_apply(terms, MIR_TERM_EQUAL, a.words[i], b.words[i]);
        result = mir_apply(terms, MIR_TERM_AND, equal, result);
        if (op != MIR_TERM_EQUAL)
            result =
                mir_apply(terms, MIR_TERM_OR, result,
                          mir_apply(terms, i + 1 == count ? op : lower_op, a.words[i], b.words[i]));
    }
    return result;
}

/* The count is less than the width. */
static mir_value shift_by_constant(mir_terms *terms, mir_op op, mir_value a, uint32_t count)
{
    if (count == 0)
        return a;
    uint32_t kept = a.bits - count;
    if (op == MIR_TERM_SHIFT_LEFT)
        return mir_insert(terms, mir_integer(terms, count, 0), count, mir_slice(terms, a, 0, kept));
    if (op == MIR_TERM_ROTATE_LEFT)
        return mir_insert(terms, mir_slice(terms, a, kept, count), count,
                          mir_slice(terms, a, 0, kept));
    return mir_extend(terms, mir_slice(terms, a, count, kept), a.bits,
                      op == MIR_TERM_SHIFT_RIGHT ? MIR_FILL_ZERO : MIR_FILL_SIGN);
}

/* What a shift leaves when its count is the width or more. */
static mir_value shifted_out(mir_terms *terms, mir_op op, mir_value a)
{
    return op == MIR_TERM_SHIFT_RIGHT_SIGNED ? shift_by_constant(terms, op, a, a.bits - 1)
                                             : mir_integer(terms, a.bits, 0);
}

/* A barrel shifter: one stage for each bit of the count. */
static mir_value shift(mir_terms *terms, mir_op op, mir_value a, const mir_term *count)
{
    bool rotates = op == MIR_TERM_ROTATE_LEFT;
    if (mir_is_constant(count))
        return count->number < a.bits || rotates
                   ? shift_by_constant(terms, op, a, (uint32_t)(count->number % a.bits))
                   : shifted_out(terms, op, a);
    unsigned bit = 0;
    for (uint32_t step = 1; bit < count->width && step && step < a.bits; bit++) {
        a = mir_choose(terms, mir_extract(terms, count, bit, 1),
                       shift_by_constant(terms, op, a, step), a);
        step = rotates ? step * 2 % a.bits : step * 2;
    }
    if (rotates || bit == count->width)
        return a;
    const mir_term *rest = mir_extract(terms, count, bit, count->width - bit);
    const mir_term *in_range =
        mir_apply(terms, MIR_TERM_EQUAL, rest, mir_constant(terms, rest->width, 0));
    return mir_choose(terms, in_range, a, shifted_out(terms, op, a));
}

/* The carry of `a + b`, or the borrow of `a - b`. */
static const mir_term *carry_of(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    return op == MIR_TERM_ADD ? mir_apply(terms, MIR_TERM_BELOW, mir_apply(terms, op, a, b), a)
                              : mir_apply(terms, MIR_TERM_BELOW, a, b);
}

static void append_sum(mir_terms *terms, mir_builder *builder, mir_op op, mir_value a, mir_value b)
{
    mir_append_term(terms, builder, mir_apply(terms, op, a.words[0], b.words[0]));
    const mir_term *carry = carry_of(terms, op, a.words[0], b.words[0]);
    for (uint32_t i = 1; i < mir_word_count(a); i++) {
        const mir_term *plain = mir_apply(terms, op, a.words[i], b.words[i]);
        const mir_term *carried = mir_resize(terms, carry, plain->width, MIR_FILL_ZERO);
        mir_append_term(terms, builder, mir_apply(terms, op, plain, carried));
        if (i + 1 < mir_word_count(a))
            carry = mir_apply(terms, MIR_TERM_OR, carry_of(terms, op, a.words[i], b.words[i]),
                              carry_of(terms, op, plain, carried));
    }
}

/* The low `bits` of the product of two words. */
static mir_value word_product(mir_terms *terms, const mir_term *a, const mir_term *b, uint32_t bits)
{
    a = mir_resize(terms, a, 64, MIR_FILL_ZERO);
    b = mir_resize(terms, b, 64, MIR_FILL_ZERO);
    mir_value product = mir_scalar(mir_apply(terms, MIR_TERM_MULTIPLY, a, b));
    if (bits > 64)
        product = mir_insert(terms, product, 64,
                             mir_scalar(mir_apply(terms, MIR_TERM_MULTIPLY_HIGH, a, b)));
    return mir_extend(terms, product, bits, MIR_FILL_ZERO);
}

/* The exponent if `value` is a constant power of two, or else -1. */
static int exponent_of(mir_value value)
{
    int exponent = -1;
    for (uint32_t i = 0; i < mir_word_count(value); i++) {
        const mir_term *word = mir_word(value, i);
        if (mir_is_zero(word))
            continue;
        if (!mir_is_constant(word) || word->number & (word->number - 1) || exponent >= 0)
            return -1;
        exponent = (int)i * 64 + __builtin_ctzll(word->number);
    }
    return exponent;
}

/* Long multiplication. The operands are put in order, so that it commutes. */
static mir_value multiply(mir_terms *terms, mir_value a, mir_value b)
{
    if (exponent_of(b) >= 0)
        return shift_by_constant(terms, MIR_TERM_SHIFT_LEFT, a, (uint32_t)exponent_of(b));
    if (exponent_of(a) >= 0 || a.words[0]->id > b.words[0]->id)
        return exponent_of(a) >= 0
                   ? shift_by_constant(terms, MIR_TERM_SHIFT_LEFT, b, (uint32_t)exponent_of(a))
                   : multiply(terms, b, a);
    mir_value total = word_product(terms, a.words[0], b.words[0], a.bits);
    for (uint32_t column = 1; column < mir_word_count(a); column++) {
        uint32_t low = column * 64;
        mir_value upper = mir_slice(terms, total, low, a.bits - low);
        for (uint32_t i = 0; i <= column; i++)
            upper =
                mir_arithmetic(terms, MIR_TERM_ADD, upper,
                               word_product(terms, a.words[i], b.words[column - i], upper.bits));
        total = mir_insert(terms, total, low, upper);
    }
    return total;
}

/* Words are visited so that the one which decides a count of zeros comes last. */
static mir_value count_bits(mir_terms *terms, mir_op op, mir_value a)
{
    const mir_term *total = mir_constant(terms, 64, 0);
    uint32_t count = mir_word_count(a);
    for (uint32_t i = 0; i < count; i++) {
        const mir_term *word = a.words[op == MIR_TERM_TRAILING_ZEROS ? count - 1 - i : i];
        const mir_term *own =
            mir_resize(terms, mir_apply(terms, op, word, NULL), 64, MIR_FILL_ZERO);
        if (op == MIR_TERM_COUNT_ONES || i == 0) {
            total = mir_apply(terms, MIR_TERM_ADD, total, own);
            continue;
        }
        const mir_term *empty =
            mir_apply(terms, MIR_TERM_EQUAL, word, mir_constant(terms, word->width, 0));
        total = mir_select(terms, empty, mir_offset(terms, total, word->width), own);
    }
    return mir_extend(terms, mir_scalar(total), a.bits, MIR_FILL_ZERO);
}

/* Wider products would take too many terms. */
enum { WIDEST_PRODUCT = 512 };

mir_value mir_arithmetic(mir_terms *terms, mir_op op, mir_value a, mir_value b)
{
    if (a.bits <= 64)
        return mir_scalar(mir_apply(terms, op, a.word, b.bits ? mir_word(b, 0) : NULL));
    mir_builder builder;
    builder.bits = 0;
    switch (op) {
    case MIR_TERM_AND:
    case MIR_TERM_OR:
    case MIR_TERM_XOR:
        for (uint32_t i = 0; i < mir_word_count(a); i++)
            mir_append_term(terms, &builder, mir_apply(terms, op, a.words[i], b.words[i]));
        break;
    case MIR_TERM_BYTE_SWAP:
        for (uint32_t i = mir_word_count(a); i-- > 0;)
            mir_append_term(terms, &builder, mir_apply(terms, op, a.words[i], NULL));
        break;
    case MIR_TERM_SHIFT_LEFT:
    case MIR_TERM_SHIFT_RIGHT:
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
    case MIR_TERM_ROTATE_LEFT:
        return shift(terms, op, a, mir_word(b, 0));
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
        append_sum(terms, &builder, op, a, b);
        break;
    case MIR_TERM_MULTIPLY:
        if (a.bits <= WIDEST_PRODUCT)
            return multiply(terms, a, b);
        break;
    case MIR_TERM_COUNT_ONES:
    case MIR_TERM_LEADING_ZEROS:
    case MIR_TERM_TRAILING_ZEROS:
        return count_bits(terms, op, a);
    default:
        break;
    }
    return mir_built(terms, &builder);
}
