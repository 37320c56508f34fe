/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values of any width, as words of 64 bits, and integer arithmetic on them. */
#ifndef MIR_TERMS_VALUE_H
#define MIR_TERMS_VALUE_H

#include "core/terms/build.h"

enum { MIR_MAX_VALUE_BITS = 8192 };

/* All words but the last are 64 bits wide. Bits at or above `bits` are undefined, so a zeroed
   value is wholly undefined. */
typedef struct mir_value {
    uint32_t bits;
    union {
        const mir_term *word;         /* Up to 64 bits. */
        const mir_term *const *words; /* More: least significant first. */
    };
} mir_value;

static inline mir_value mir_scalar(const mir_term *term)
{
    return (mir_value){.bits = term->width, .word = term};
}

static inline uint32_t mir_word_count(mir_value value)
{
    return (value.bits + 63) / 64;
}

static inline const mir_term *mir_word(mir_value value, uint32_t index)
{
    return value.bits <= 64 ? value.word : value.words[index];
}

static inline bool mir_identical(mir_value a, mir_value b)
{
    if (a.bits != b.bits)
        return false;
    return a.word == b.word ||
           (a.bits > 64 && memcmp(a.words, b.words, mir_word_count(a) * sizeof *a.words) == 0);
}

static inline const mir_term *mir_top_word(mir_value value)
{
    return mir_word(value, mir_word_count(value) - 1);
}

/* Puts a value together from its least significant end. Zeroed, it is empty. The caller keeps
   within MIR_MAX_VALUE_BITS. */
typedef struct mir_builder {
    uint32_t bits;
    const mir_term *words[MIR_MAX_VALUE_BITS / 64];
} mir_builder;

void mir_append_term(mir_terms *terms, mir_builder *builder, const mir_term *term);
void mir_append_value(mir_terms *terms, mir_builder *builder, mir_value value);
mir_value mir_built(mir_terms *terms, const mir_builder *builder);

/* Bits [low, low + width), which may lie beyond the value. */
const mir_term *mir_piece(mir_terms *terms, mir_value value, uint32_t low, unsigned width);
mir_value mir_slice(mir_terms *terms, mir_value value, uint32_t low, uint32_t bits);
/* `value` with the bits from `low` up replaced by `part`. It grows if need be. */
mir_value mir_insert(mir_terms *terms, mir_value value, uint32_t low, mir_value part);
mir_value mir_change_width(mir_terms *terms, mir_value value, uint32_t bits, mir_fill fill);

/* Truncates or extends. */
static inline mir_value mir_extend(mir_terms *terms, mir_value value, uint32_t bits, mir_fill fill)
{
    return value.bits == bits ? value : mir_change_width(terms, value, bits, fill);
}
mir_value mir_integer(mir_terms *terms, uint32_t bits, int64_t number);
mir_value mir_choose(mir_terms *terms, const mir_term *condition, mir_value if_true,
                     mir_value if_false);

/* Like mir_apply, for values of one width (a count aside). The result has no bits if the
   operation is not known at that width. */
mir_value mir_arithmetic(mir_terms *terms, mir_op op, mir_value a, mir_value b);
/* MIR_TERM_EQUAL, MIR_TERM_LESS or MIR_TERM_BELOW. */
const mir_term *mir_relate(mir_terms *terms, mir_op op, mir_value a, mir_value b);

#endif
