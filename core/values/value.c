/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/value.h"

void mir_append_term(mir_terms *terms, mir_builder *builder, const mir_term *term)
{
    uint32_t index = builder->bits / 64;
    unsigned used = builder->bits % 64;
    builder->bits += term->width;
    if (used == 0) {
        builder->words[index] = term;
        return;
    }
    unsigned fits = term->width < 64 - used ? term->width : 64 - used;
    builder->words[index] =
        mir_concat(terms, builder->words[index], mir_extract(terms, term, 0, fits));
    if (fits < term->width)
        builder->words[index + 1] = mir_extract(terms, term, fits, term->width - fits);
}

void mir_append_value(mir_terms *terms, mir_builder *builder, mir_value value)
{
    for (uint32_t i = 0; i < mir_word_count(value); i++)
        mir_append_term(terms, builder, mir_word(value, i));
}

mir_value mir_built(mir_terms *terms, const mir_builder *builder)
{
    if (builder->bits <= 64)
        return builder->bits ? mir_scalar(builder->words[0]) : (mir_value){0};
    mir_value value = {.bits = builder->bits};
    const mir_term **words = MIR_NEW_RAW(terms->arena, const mir_term *, mir_word_count(value));
    value.words = memcpy(words, builder->words, mir_word_count(value) * sizeof *words);
    return value;
}

const mir_term *mir_piece(mir_terms *terms, mir_value value, uint32_t low, unsigned width)
{
    if (low >= value.bits)
        return mir_undefined(terms, width);
    const mir_term *word = mir_word(value, low / 64);
    unsigned available = word->width - low % 64;
    if (width <= available)
        return mir_extract(terms, word, low % 64, width);
    return mir_concat(terms, mir_extract(terms, word, low % 64, available),
                      mir_piece(terms, value, low + available, width - available));
}

static void append_slice(mir_terms *terms, mir_builder *builder, mir_value value, uint32_t low,
                         uint32_t bits)
{
    for (uint32_t done = 0; done < bits; done += 64)
        mir_append_term(terms, builder,
                        mir_piece(terms, value, low + done, bits - done < 64 ? bits - done : 64));
}

mir_value mir_slice(mir_terms *terms, mir_value value, uint32_t low, uint32_t bits)
{
    if (low == 0 && bits == value.bits)
        return value;
    if (bits && bits <= 64)
        return mir_scalar(mir_piece(terms, value, low, bits));
    mir_builder builder;
    builder.bits = 0;
    append_slice(terms, &builder, value, low, bits);
    return mir_built(terms, &builder);
}

mir_value mir_insert(mir_terms *terms, mir_value value, uint32_t low, mir_value part)
{
    mir_builder builder;
    builder.bits = 0;
    append_slice(terms, &builder, value, 0, low);
    mir_append_value(terms, &builder, part);
    if (value.bits > builder.bits)
        append_slice(terms, &builder, value, builder.bits, value.bits - builder.bits);
    return mir_built(terms, &builder);
}

static const mir_term *top_word(mir_value value)
{
    return mir_word(value, mir_word_count(value) - 1);
}

mir_value mir_change_width(mir_terms *terms, mir_value value, uint32_t bits, mir_fill fill)
{
    if (bits <= value.bits || fill == MIR_FILL_UNDEFINED || value.bits == 0)
        return mir_slice(terms, value, 0, bits);
    if (bits <= 64)
        return mir_scalar(mir_resize(terms, value.word, bits, fill));
    const mir_term *top = mir_resize(terms, top_word(value), 64, fill);
    const mir_term *filler = mir_constant(terms, 64, 0);
    if (fill == MIR_FILL_SIGN)
        filler = mir_resize(terms, mir_extract(terms, top, 63, 1), 64, fill);
    mir_builder builder;
    builder.bits = 0;
    append_slice(terms, &builder, value, 0, (mir_word_count(value) - 1) * 64);
    for (const mir_term *word = top; builder.bits < bits; word = filler) {
        unsigned width = bits - builder.bits < 64 ? bits - builder.bits : 64;
        mir_append_term(terms, &builder, mir_extract(terms, word, 0, width));
    }
    return mir_built(terms, &builder);
}

mir_value mir_integer(mir_terms *terms, uint32_t bits, int64_t number)
{
    mir_value low = mir_scalar(mir_constant(terms, bits < 64 ? bits : 64, (uint64_t)number));
    return bits <= 64 ? low : mir_extend(terms, low, bits, MIR_FILL_SIGN);
}

mir_value mir_choose(mir_terms *terms, const mir_term *condition, mir_value if_true,
                     mir_value if_false)
{
    uint32_t bits = if_true.bits > if_false.bits ? if_true.bits : if_false.bits;
    mir_builder builder;
    builder.bits = 0;
    while (builder.bits < bits) {
        unsigned width = bits - builder.bits < 64 ? bits - builder.bits : 64;
        mir_append_term(terms, &builder,
                        mir_select(terms, condition, mir_piece(terms, if_true, builder.bits, width),
                                   mir_piece(terms, if_false, builder.bits, width)));
    }
    return mir_built(terms, &builder);
}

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

static mir_value pair(mir_terms *terms, const mir_term *low, const mir_term *high)
{
    return mir_insert(terms, mir_scalar(low), 64, mir_scalar(high));
}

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

/* A barrel shifter: one stage for each bit of the count. */
static mir_value shift(mir_terms *terms, mir_op op, mir_value a, const mir_term *count)
{
    if (mir_is_constant(count))
        return shift_by_constant(terms, op, a, (uint32_t)(count->number % a.bits));
    for (unsigned bit = 0; 1U << bit < a.bits && bit < count->width; bit++)
        a = mir_choose(terms, mir_extract(terms, count, bit, 1),
                       shift_by_constant(terms, op, a, 1U << bit), a);
    return a;
}

static mir_value double_word_product(mir_terms *terms, mir_value a, mir_value b)
{
    const mir_term *low = mir_apply(terms, MIR_TERM_MULTIPLY, a.words[0], b.words[0]);
    const mir_term *cross =
        mir_apply(terms, MIR_TERM_ADD, mir_apply(terms, MIR_TERM_MULTIPLY, a.words[0], b.words[1]),
                  mir_apply(terms, MIR_TERM_MULTIPLY, a.words[1], b.words[0]));
    const mir_term *high = mir_apply(terms, MIR_TERM_MULTIPLY_HIGH, a.words[0], b.words[0]);
    return pair(terms, low, mir_apply(terms, MIR_TERM_ADD, high, cross));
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
        if (a.bits == 128)
            return double_word_product(terms, a, b);
        break;
    default:
        break;
    }
    return mir_built(terms, &builder);
}
