/* SPDX-License-Identifier: GPL-3.0-or-later */
/* IEEE arithmetic, rounded to nearest. Any NaN result matches any other. */
#ifndef MIR_TERMS_FLOAT_H
#define MIR_TERMS_FLOAT_H

#include "core/terms/value.h"

/* Each is its width in bits. */
typedef enum mir_float_format {
    MIR_BINARY32 = 32,
    MIR_BINARY64 = 64,
    MIR_EXTENDED80 = 80,
    MIR_BINARY128 = 128,
} mir_float_format;

static inline bool mir_is_float_format(uint32_t bits)
{
    return bits == 32 || bits == 64 || bits == 80 || bits == 128;
}

typedef enum mir_float_op {
    MIR_FLOAT_NEGATE, /* These two change only the sign bit. */
    MIR_FLOAT_ABSOLUTE,
    MIR_FLOAT_SQUARE_ROOT,
    MIR_FLOAT_ROUND_TOWARDS_ZERO,
    MIR_FLOAT_ADD,
    MIR_FLOAT_SUBTRACT,
    MIR_FLOAT_MULTIPLY,
    MIR_FLOAT_DIVIDE,
    MIR_FLOAT_MINIMUM, /* These two give either operand if one is a NaN, or both are zeros. */
    MIR_FLOAT_MAXIMUM,
    MIR_FLOAT_FUSED_MULTIPLY_ADD,
} mir_float_op;

/* The inexact rewrites that a function's flags allow. */
enum {
    MIR_ALLOW_NO_NANS = 1 << 0,
    MIR_ALLOW_NO_SIGNED_ZEROS = 1 << 1,
    MIR_ALLOW_CANCELLING = 1 << 2,       /* (a + b) - b is a, and so is (a - b) + b. */
    MIR_ALLOW_EXCESS_PRECISION = 1 << 3, /* A value that is narrowed and widened is unchanged. */
};

mir_value mir_float_operation(mir_terms *terms, mir_float_op op, mir_float_format format,
                              const mir_value *args, unsigned allowed);
/* The width of `value` is its format. */
mir_value mir_convert_float(mir_terms *terms, mir_value value, mir_float_format to,
                            unsigned allowed);
/* From an integer of up to 128 bits. Extending that integer first gives the same term. */
mir_value mir_float_of_integer(mir_terms *terms, mir_value integer, bool is_signed,
                               mir_float_format to);
/* Rounds towards zero. Out of range it is an unknown function of the value. A narrow result is the
   low part of a wide one. */
mir_value mir_integer_of_float(mir_terms *terms, mir_value value, bool is_signed, uint32_t bits);

#endif
