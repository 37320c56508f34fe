/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tests and conversions work on the bits, and so are the same on every host. Arithmetic is the
   host's. */
#define __STDC_WANT_IEC_60559_TYPES_EXT__
#include "core/terms/ieee.h"

#include <float.h>
#include <math.h>

/* Numbers of 128 bits. */

static mir_float_bits shift_up(mir_float_bits x, unsigned count)
{
    if (count >= 64)
        return (mir_float_bits){{0, count < 128 ? x.words[0] << (count - 64) : 0}};
    uint64_t carried = count ? x.words[0] >> (64 - count) : 0;
    return (mir_float_bits){{x.words[0] << count, x.words[1] << count | carried}};
}

static mir_float_bits shift_down(mir_float_bits x, unsigned count)
{
    if (count >= 64)
        return (mir_float_bits){{count < 128 ? x.words[1] >> (count - 64) : 0, 0}};
    uint64_t carried = count ? x.words[1] << (64 - count) : 0;
    return (mir_float_bits){{x.words[0] >> count | carried, x.words[1] >> count}};
}

static mir_float_bits placed_at(uint64_t value, unsigned bit)
{
    return shift_up((mir_float_bits){{value, 0}}, bit);
}

static mir_float_bits plus(mir_float_bits a, mir_float_bits b)
{
    uint64_t low = a.words[0] + b.words[0];
    return (mir_float_bits){{low, a.words[1] + b.words[1] + (low < a.words[0])}};
}

static mir_float_bits negated(mir_float_bits x)
{
    return plus((mir_float_bits){{~x.words[0], ~x.words[1]}}, placed_at(1, 0));
}

static mir_float_bits low_bits(mir_float_bits x, unsigned count)
{
    return shift_down(shift_up(x, 128 - count), 128 - count);
}

static bool any_set(mir_float_bits x)
{
    return (x.words[0] | x.words[1]) != 0;
}

static bool is_below(mir_float_bits a, mir_float_bits b)
{
    return a.words[1] != b.words[1] ? a.words[1] < b.words[1] : a.words[0] < b.words[0];
}

/* Floats taken apart. */

typedef enum category { ZERO, FINITE, INFINITE, NOT_A_NUMBER } category;

/* A finite one is significand * 2^(exponent - 127), and the significand's top bit is set. */
typedef struct real {
    category category;
    bool negative;
    int exponent;
    mir_float_bits significand;
} real;

static unsigned exponent_position(unsigned format)
{
    return format - 1 - mir_exponent_width(format);
}

static int bias_of(unsigned format)
{
    return (int)mir_mask(mir_exponent_width(format) - 1);
}

/* magnitude * 2^scale */
static real scaled(bool negative, mir_float_bits magnitude, int scale)
{
    if (!any_set(magnitude))
        return (real){.category = ZERO, .negative = negative};
    int zeros = magnitude.words[1] ? __builtin_clzll(magnitude.words[1])
                                   : 64 + __builtin_clzll(magnitude.words[0]);
    return (real){FINITE, negative, scale + 127 - zeros, shift_up(magnitude, (unsigned)zeros)};
}

/* The leading bit that the 80-bit format stores is ignored: the exponent implies it. */
static real decode(mir_float_bits bits, unsigned format)
{
    unsigned width = mir_exponent_width(format);
    unsigned fraction_width = mir_precision(format) - 1;
    uint64_t top = shift_down(bits, exponent_position(format)).words[0];
    uint64_t biased = top & mir_mask(width);
    bool negative = top >> width & 1;
    mir_float_bits fraction = low_bits(bits, fraction_width);
    if (biased == mir_mask(width))
        return (real){.category = any_set(fraction) ? NOT_A_NUMBER : INFINITE,
                      .negative = negative};
    return scaled(negative, plus(fraction, placed_at(biased != 0, fraction_width)),
                  (biased ? (int)biased : 1) - bias_of(format) - (int)fraction_width);
}

/* Drops `count` bits, rounding to nearest and ties to even. */
static mir_float_bits round_off(mir_float_bits x, unsigned count)
{
    mir_float_bits kept = shift_down(x, count);
    bool half = shift_down(x, count - 1).words[0] & 1;
    bool up = half && (kept.words[0] & 1 || any_set(low_bits(x, count - 1)));
    return plus(kept, placed_at(up, 0));
}

static mir_float_bits encode(real number, unsigned format)
{
    unsigned fraction_width = mir_precision(format) - 1;
    int highest = (int)mir_mask(mir_exponent_width(format));
    int biased = number.category == ZERO ? 0 : highest;
    mir_float_bits fraction = placed_at(number.category == NOT_A_NUMBER, fraction_width - 1);
    if (number.category == FINITE) {
        biased = number.exponent + bias_of(format);
        unsigned denormal_shift = biased < 1 ? (unsigned)(1 - biased) : 0;
        fraction = round_off(number.significand, 127 - fraction_width + denormal_shift);
        biased = (biased < 1 ? 0 : biased - 1) + (int)shift_down(fraction, fraction_width).words[0];
        fraction = low_bits(fraction, biased < highest ? fraction_width : 0);
        biased = biased < highest ? biased : highest;
    }
    if (format == 80 && biased)
        fraction.words[0] |= mir_sign_bit(64);
    uint64_t top = (uint64_t)biased | (uint64_t)number.negative << mir_exponent_width(format);
    return plus(fraction, placed_at(top, exponent_position(format)));
}

mir_float_bits mir_loose_nan_bits(unsigned format)
{
    mir_float_bits payload = low_bits(negated(placed_at(1, 0)), mir_precision(format) - 2);
    return plus(payload, placed_at(1, format - 1));
}

mir_float_bits mir_float_bits_of(double number, unsigned format)
{
    mir_float_bits bits = {{0, 0}};
    memcpy(bits.words, &number, sizeof number);
    return encode(decode(bits, 64), format);
}

mir_float_bits mir_float_power_of_two(int exponent, unsigned format)
{
    return encode(scaled(false, placed_at(1, 0), exponent), format);
}

bool mir_is_float_power_of_two(mir_float_bits bits, unsigned format, int *exponent)
{
    real number = decode(bits, format);
    *exponent = number.exponent;
    return number.category == FINITE && !number.negative && number.exponent > -bias_of(format) &&
           !any_set(shift_up(number.significand, 1));
}

static bool is_smaller(real a, real b)
{
    if (a.category != b.category)
        return a.category < b.category;
    return a.exponent != b.exponent ? a.exponent < b.exponent
                                    : is_below(a.significand, b.significand);
}

static unsigned outcome_of(real a, real b)
{
    if (a.category == NOT_A_NUMBER || b.category == NOT_A_NUMBER)
        return MIR_OUTCOME_UNORDERED;
    bool same_size = !is_smaller(a, b) && !is_smaller(b, a);
    if (same_size && (a.negative == b.negative || a.category == ZERO))
        return MIR_OUTCOME_EQUAL;
    bool less = a.negative != b.negative ? a.negative : is_smaller(a, b) != a.negative;
    return less ? MIR_OUTCOME_LESS : MIR_OUTCOME_GREATER;
}

static real truncated(real number)
{
    if (number.category != FINITE || number.exponent >= 127)
        return number;
    return scaled(number.negative,
                  shift_down(number.significand, (unsigned)(127 - number.exponent)), 0);
}

static bool to_integer(real number, bool is_signed, mir_float_bits *result)
{
    number = truncated(number);
    *result = shift_down(number.significand, (unsigned)(127 - number.exponent));
    if (number.negative)
        *result = negated(*result);
    if (number.category != FINITE)
        return number.category == ZERO;
    return is_signed ? number.exponent < 127 : number.exponent < 128 && !number.negative;
}

static real from_integer(mir_float_bits bits, unsigned width, bool is_signed)
{
    bool negative = is_signed && shift_down(bits, width - 1).words[0] & 1;
    return scaled(negative, negative ? low_bits(negated(bits), width) : bits, 0);
}

/* The host's arithmetic. */

#define DEFINE_ARITHMETIC(name, type, square_root, fused)                                          \
    static void name(mir_ieee_op op, const void *operands, void *result)                           \
    {                                                                                              \
        type x[MIR_MAX_TERM_ARGUMENTS];                                                            \
        for (unsigned i = 0; i < MIR_MAX_TERM_ARGUMENTS; i++)                                      \
            memcpy(&x[i], (const mir_float_bits *)operands + i, sizeof(type));                     \
        if (op == MIR_IEEE_ADD)                                                                    \
            x[0] += x[1];                                                                          \
        else if (op == MIR_IEEE_MULTIPLY)                                                          \
            x[0] *= x[1];                                                                          \
        else if (op == MIR_IEEE_DIVIDE)                                                            \
            x[0] /= x[1];                                                                          \
        else if (op == MIR_IEEE_FUSED_MULTIPLY_ADD)                                                \
            x[0] = fused(x[0], x[1], x[2]);                                                        \
        else                                                                                       \
            x[0] = x[0] < 0 ? (type)NAN : square_root(x[0]);                                       \
        memcpy(result, x, sizeof(type));                                                           \
    }

typedef void host_arithmetic(mir_ieee_op op, const void *operands, void *result);

DEFINE_ARITHMETIC(binary32, float, sqrtf, fmaf)
DEFINE_ARITHMETIC(binary64, double, sqrt, fma)
#if LDBL_MANT_DIG == 113 || (LDBL_MANT_DIG == 64 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
#define LONG_DOUBLE_FORMAT (LDBL_MANT_DIG == 64 ? 80 : 128)
DEFINE_ARITHMETIC(long_double, long double, sqrtl, fmal)
#endif
#if defined __HAVE_DISTINCT_FLOAT128 && __HAVE_DISTINCT_FLOAT128
#define HAS_FLOAT128
DEFINE_ARITHMETIC(binary128, _Float128, sqrtf128, fmaf128)
#endif

static host_arithmetic *arithmetic_for(unsigned format)
{
#ifdef LONG_DOUBLE_FORMAT
    if (format == LONG_DOUBLE_FORMAT)
        return long_double;
#endif
#ifdef HAS_FLOAT128
    if (format == 128)
        return binary128;
#endif
    if (format > 64)
        return NULL;
    return format == 32 ? binary32 : binary64;
}

/* Converts between the order of words here and that of the host's memory. */
static mir_float_bits host_order(mir_float_bits bits, unsigned format)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ || format == 64)
        return bits;
    if (format == 32)
        return (mir_float_bits){{bits.words[0] << 32 | bits.words[0] >> 32, 0}};
    return (mir_float_bits){{bits.words[1], bits.words[0]}};
}

static bool calculate(mir_float_code code, const real *operands, real *result)
{
    host_arithmetic *arithmetic = arithmetic_for(code.from);
    if (!arithmetic)
        return false;
    mir_float_bits inputs[MIR_MAX_TERM_ARGUMENTS];
    for (unsigned i = 0; i < MIR_MAX_TERM_ARGUMENTS; i++)
        inputs[i] = host_order(encode(operands[i], code.from), code.from);
    mir_float_bits output = {{0, 0}};
    arithmetic(code.op, inputs, &output);
    *result = decode(host_order(output, code.from), code.from);
    return true;
}

/* Terms. */

static mir_float_bits bits_of(const mir_operands *operands, unsigned index)
{
    return (mir_float_bits){{operands->low[index].value, operands->high[index].value}};
}

/* False if an operand has undefined bits, unless it is a NaN whatever they are. */
static bool read_operands(const mir_term *term, const mir_operands *operands, real *numbers)
{
    mir_float_code code = mir_float_code_of(term);
    for (unsigned i = 0; i < term->count; i++) {
        mir_float_bits undefined = {{operands->low[i].undefined, operands->high[i].undefined}};
        mir_float_bits bits = bits_of(operands, i);
        bits.words[0] &= ~undefined.words[0];
        bits.words[1] &= ~undefined.words[1];
        numbers[i] = mir_takes_floats(code)
                         ? decode(bits, code.from)
                         : from_integer(bits, code.from, code.op == MIR_IEEE_FROM_SIGNED);
        if (any_set(undefined) && numbers[i].category != NOT_A_NUMBER)
            return false;
    }
    return true;
}

static mir_bits word_of(real number, mir_float_code code)
{
    mir_bits word = {encode(number, code.to).words[code.word], 0};
    if (number.category == NOT_A_NUMBER)
        word.undefined = mir_loose_nan_bits(code.to).words[code.word];
    return word;
}

static mir_bits compute(mir_float_code code, const real *numbers, uint64_t unknown)
{
    real result = numbers[0];
    mir_float_bits integer;
    switch (code.op) {
    case MIR_IEEE_TIE:
        return (mir_bits){unknown, 0};
    case MIR_IEEE_TO_SIGNED:
    case MIR_IEEE_TO_UNSIGNED:
        if (!to_integer(result, code.op == MIR_IEEE_TO_SIGNED, &integer))
            return (mir_bits){unknown, 0};
        return (mir_bits){integer.words[code.word], 0};
    case MIR_IEEE_ROUND_TOWARDS_ZERO:
        return word_of(truncated(result), code);
    case MIR_IEEE_CONVERT:
    case MIR_IEEE_FROM_SIGNED:
    case MIR_IEEE_FROM_UNSIGNED:
        return word_of(result, code);
    default:
        return calculate(code, numbers, &result) ? word_of(result, code) : (mir_bits){unknown, 0};
    }
}

mir_bits mir_operate_on_floats(const mir_term *term, const mir_operands *operands, uint64_t unknown)
{
    mir_float_code code = mir_float_code_of(term);
    real numbers[MIR_MAX_TERM_ARGUMENTS] = {{0}};
    if (!read_operands(term, operands, numbers))
        return (mir_bits){unknown, UINT64_MAX};
    if (term->op == MIR_TERM_FLOAT)
        return compute(code, numbers, unknown);
    unsigned outcome = outcome_of(numbers[0], numbers[1]);
    if (term->op == MIR_TERM_FLOAT_TEST)
        return (mir_bits){(outcome & code.outcomes) != 0,
                          code.no_nans && outcome == MIR_OUTCOME_UNORDERED};
    uint64_t flags = unknown << MIR_TESTED_FLAGS;
    if (outcome == MIR_OUTCOME_LESS)
        flags |= 1 << MIR_FLAG_LESS | 1 << MIR_FLAG_BELOW;
    else if (outcome != MIR_OUTCOME_GREATER)
        flags |= 1U << (outcome == MIR_OUTCOME_EQUAL ? MIR_FLAG_EQUAL : MIR_FLAG_UNORDERED);
    return (mir_bits){flags, 0};
}

bool mir_float_result_is_known(const mir_term *term, const mir_operands *operands)
{
    mir_bits result = mir_operate_on_floats(term, operands, 0);
    return !result.undefined &&
           result.value == mir_operate_on_floats(term, operands, UINT64_MAX).value;
}
