/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/terms/value.h"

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

mir_value mir_change_width(mir_terms *terms, mir_value value, uint32_t bits, mir_fill fill)
{
    if (bits <= value.bits || fill == MIR_FILL_UNDEFINED || value.bits == 0)
        return mir_slice(terms, value, 0, bits);
    if (bits <= 64)
        return mir_scalar(mir_resize(terms, value.word, bits, fill));
    const mir_term *top = mir_resize(terms, mir_top_word(value), 64, fill);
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
