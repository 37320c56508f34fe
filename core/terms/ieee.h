/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The floating operations of terms, and their values.

   A NaN result is quiet, and its sign and the rest of its payload evaluate as undefined. That does
   not set `may_be_undefined`: to a proof they are some function of the operands. A later floating
   operation sees a NaN. Any other undefined bit in an operand makes the result undefined. */
#ifndef MIR_TERMS_IEEE_H
#define MIR_TERMS_IEEE_H

#include "core/terms/operation.h"

typedef enum mir_ieee_op {
    MIR_IEEE_ADD,
    MIR_IEEE_MULTIPLY,
    MIR_IEEE_DIVIDE,
    MIR_IEEE_FUSED_MULTIPLY_ADD,
    MIR_IEEE_SQUARE_ROOT,
    MIR_IEEE_ROUND_TOWARDS_ZERO,
    MIR_IEEE_CONVERT,
    MIR_IEEE_FROM_SIGNED,
    MIR_IEEE_FROM_UNSIGNED,
    MIR_IEEE_TO_SIGNED, /* These two give 128 bits. */
    MIR_IEEE_TO_UNSIGNED,
    MIR_IEEE_TIE, /* One unknown bit: the operand that a minimum or maximum takes when it is free.
                   */
} mir_ieee_op;

enum {
    MIR_OUTCOME_LESS = 1 << 0,
    MIR_OUTCOME_EQUAL = 1 << 1,
    MIR_OUTCOME_GREATER = 1 << 2,
    MIR_OUTCOME_UNORDERED = 1 << 3,
    MIR_ALL_OUTCOMES = 15,
};

/* What the `number` of a MIR_TERM_FLOAT, MIR_TERM_FLOAT_TEST or MIR_TERM_FLOAT_FLAGS holds. */
typedef struct mir_float_code {
    uint8_t op;       /* mir_ieee_op */
    uint8_t from, to; /* The widths of the operands and of the result. */
    uint8_t word;     /* Which word of the result the term is. */
    uint8_t outcomes; /* For which a test holds. */
    bool no_nans;     /* The result of a test does not matter if an operand is a NaN. */
} mir_float_code;

static inline uint64_t mir_encode_float(mir_float_code code)
{
    return code.op | (uint64_t)code.from << 8 | (uint64_t)code.to << 16 |
           (uint64_t)code.word << 24 | (uint64_t)code.outcomes << 32 | (uint64_t)code.no_nans << 40;
}

static inline mir_float_code mir_float_code_of(const mir_term *term)
{
    uint64_t n = term->number;
    return (mir_float_code){(uint8_t)n,         (uint8_t)(n >> 8),  (uint8_t)(n >> 16),
                            (uint8_t)(n >> 24), (uint8_t)(n >> 32), n >> 40 != 0};
}

/* Whether the operands of a term with this code are floats, and not integers. */
static inline bool mir_takes_floats(mir_float_code code)
{
    return code.op != MIR_IEEE_FROM_SIGNED && code.op != MIR_IEEE_FROM_UNSIGNED;
}

static inline unsigned mir_exponent_width(unsigned format)
{
    if (format > 64)
        return 15;
    return format == 32 ? 8 : 11;
}

/* The bits of the significand, including the leading one. Only the 80-bit format stores that. */
static inline unsigned mir_precision(unsigned format)
{
    return format == 80 ? 64 : format - mir_exponent_width(format);
}

/* The bits of a number, least significant word first. */
typedef struct mir_float_bits {
    uint64_t words[2];
} mir_float_bits;

/* The bits of a NaN result that are undefined. */
mir_float_bits mir_loose_nan_bits(unsigned format);
/* `number` rounded to a format. */
mir_float_bits mir_float_bits_of(double number, unsigned format);
/* Two to a power that is in the normal range of the format. */
mir_float_bits mir_float_power_of_two(int exponent, unsigned format);
/* Whether `bits` is a positive, normal power of two, and which. */
bool mir_is_float_power_of_two(mir_float_bits bits, unsigned format, int *exponent);

/* `unknown` is the result wherever IEEE or the host's arithmetic does not give one. */
mir_bits mir_operate_on_floats(const mir_term *term, const mir_operands *operands,
                               uint64_t unknown);
/* Whether the result for these operands is the same whatever `unknown` is. */
bool mir_float_result_is_known(const mir_term *term, const mir_operands *operands);

#endif
