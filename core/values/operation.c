/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/operation.h"

static uint64_t swap_bytes(uint64_t value, unsigned width)
{
    return __builtin_bswap64(value) >> (64 - width);
}

/* Memory is a hash of each aligned word's address, so that overlapping loads agree. */
static uint64_t load(uint64_t memory, uint64_t address, unsigned width, bool big_endian)
{
    unsigned shift = (address & 7) * 8;
    uint64_t value = mir_mix(memory, address >> 3) >> shift;
    if (shift + width > 64)
        value |= mir_mix(memory, (address >> 3) + 1) << (64 - shift);
    return big_endian ? swap_bytes(value, width) : value;
}

static uint64_t multiply_high(uint64_t a, uint64_t b, unsigned width)
{
    if (width <= 32)
        return a * b >> width;
    uint64_t cross = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t middle = (uint32_t)a * (b >> 32) + (uint32_t)cross;
    uint64_t high = (a >> 32) * (b >> 32) + (cross >> 32) + (middle >> 32);
    return width == 64 ? high : high << (64 - width) | a * b >> width;
}

static uint64_t divide(int64_t a, int64_t b)
{
    if (b == -1)
        return -(uint64_t)a;
    return b ? (uint64_t)(a / b) : 0;
}

/* A floating number, with the leading bit of its significand in bit 63 unless it is zero. */
typedef struct real {
    uint64_t sign, significand;
    int exponent;
} real;

enum { INFINITE = 1 << 20 };

static unsigned exponent_width(unsigned precision)
{
    if (precision > 64)
        return 15;
    return precision == 32 ? 8 : 11;
}

static real decode(unsigned precision, uint64_t low, uint64_t high)
{
    /* The first 64 bits of the number, and the 64 after them. */
    uint64_t first = precision == 128 ? high : high << 48 | low >> 16;
    uint64_t rest = precision == 128 ? low : low << 48;
    if (precision <= 64) {
        first = low << (64 - precision);
        rest = 0;
    }
    unsigned width = exponent_width(precision);
    int biased = (int)(first << 1 >> (64 - width));
    real number = {first >> 63, first << (width + 1) | rest >> (63 - width), 0};
    if (precision != 80)
        number.significand = number.significand >> 1 | (uint64_t)(biased != 0) << 63;
    number.exponent = (biased ? biased : 1) - (int)mir_mask(width - 1);
    if (biased == (int)mir_mask(width)) {
        number.exponent = INFINITE;
    } else if (number.significand) {
        int shift = __builtin_clzll(number.significand);
        number.significand <<= shift;
        number.exponent -= shift;
    }
    return number;
}

/* Rounds towards zero. An exponent that is out of range wraps, where a machine would give zero
   or infinity, since random bits nearly always have one and must stay distinguishable. */
static uint64_t encode(real number, unsigned precision, unsigned word)
{
    unsigned width = exponent_width(precision);
    int biased = number.exponent + (int)mir_mask(width - 1);
    if (number.exponent == INFINITE) {
        biased = -1;
    } else if (!number.significand) {
        biased = 0;
    } else if (biased <= 0 && biased > -63) {
        number.significand >>= 1 - biased;
        biased = 0;
    }
    uint64_t fraction = precision == 80 ? number.significand : number.significand << 1;
    uint64_t first = number.sign << 63 | ((uint64_t)biased & mir_mask(width)) << (63 - width) |
                     fraction >> (width + 1);
    if (precision <= 64)
        return first >> (64 - precision);
    if (precision == 80)
        return word ? first >> 48 : fraction;
    return word ? first : fraction << (63 - width);
}

static uint64_t flags(uint64_t a, uint64_t b, unsigned width)
{
    return (uint64_t)(a == b) << MIR_FLAG_EQUAL |
           (uint64_t)(mir_signed(a, width) < mir_signed(b, width)) << MIR_FLAG_LESS |
           (uint64_t)(a < b) << MIR_FLAG_BELOW |
           ((mir_mix(0, a) + mir_mix(0, b)) & 1) << MIR_FLAG_UNORDERED | mir_mix(a, b) << 4;
}

static uint64_t shift(mir_op op, uint64_t a, uint64_t count, unsigned width)
{
    count %= width;
    switch (op) {
    case MIR_TERM_SHIFT_LEFT:
        return a << count;
    case MIR_TERM_SHIFT_RIGHT:
        return a >> count;
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
        return (uint64_t)(mir_signed(a, width) >> count);
    default:
        return count ? a << count | a >> (width - count) : a;
    }
}

/* The operations that spread garbage from any bit to all. */
static uint64_t mixing_operation(const mir_term *term, uint64_t a, uint64_t b, uint64_t c)
{
    unsigned width = term->args[0]->width;
    switch (term->op) {
    case MIR_TERM_OPAQUE:
        return mir_mix(mir_mix(term->number + a, b), c);
    case MIR_TERM_SYMMETRIC:
        return mir_mix(term->number, mir_mix(0, a) + mir_mix(0, b));
    case MIR_TERM_MULTIPLY_HIGH:
        return multiply_high(a, b, width);
    case MIR_TERM_EQUAL:
        return a == b;
    case MIR_TERM_LESS:
        return mir_signed(a, width) < mir_signed(b, width);
    case MIR_TERM_BELOW:
        return a < b;
    case MIR_TERM_DIVIDE:
        return divide(mir_signed(a, width), mir_signed(b, width));
    case MIR_TERM_DIVIDE_UNSIGNED:
        return b ? a / b : 0;
    case MIR_TERM_COUNT_ONES:
        return (uint64_t)__builtin_popcountll(a);
    case MIR_TERM_LEADING_ZEROS:
        return a ? (unsigned)__builtin_clzll(a) - (64 - width) : width;
    case MIR_TERM_TRAILING_ZEROS:
        return a ? (unsigned)__builtin_ctzll(a) : width;
    case MIR_TERM_FLAGS:
        return flags(a, b, width);
    default:
        return encode(decode(term->number & 0xff, a, b), term->number >> 8 & 0xff,
                      (unsigned)(term->number >> 16));
    }
}

static mir_bits operate(const mir_term *term, const mir_bits *args, uint64_t scenario,
                        bool big_endian)
{
    mir_bits a = args[0];
    mir_bits b = args[1];
    uint64_t either = a.undefined | b.undefined;
    switch (term->op) {
    case MIR_TERM_CONSTANT:
        return (mir_bits){term->number, 0};
    case MIR_TERM_UNDEFINED:
        return (mir_bits){mir_mix(scenario, 0), UINT64_MAX};
    case MIR_TERM_VARIABLE:
        return (mir_bits){mir_mix(term->number, scenario), 0};
    case MIR_TERM_LOAD:
        return (mir_bits){load(a.value, b.value, term->width, big_endian), either ? UINT64_MAX : 0};
    case MIR_TERM_EXTRACT:
        return (mir_bits){a.value >> term->number, a.undefined >> term->number};
    case MIR_TERM_CONCAT:
        return (mir_bits){a.value | b.value << term->args[0]->width,
                          a.undefined | b.undefined << term->args[0]->width};
    case MIR_TERM_SIGN_EXTEND:
        return (mir_bits){(uint64_t)mir_signed(a.value, term->args[0]->width),
                          (uint64_t)mir_signed(a.undefined, term->args[0]->width)};
    case MIR_TERM_ADD:
        return (mir_bits){a.value + b.value, either | -either};
    case MIR_TERM_SUBTRACT:
        return (mir_bits){a.value - b.value, either | -either};
    case MIR_TERM_MULTIPLY:
        /* An even factor moves garbage up, perhaps out of the top. */
        if (!b.undefined && b.value)
            either <<= __builtin_ctzll(b.value);
        return (mir_bits){a.value * b.value, either | -either};
    case MIR_TERM_AND:
        return (mir_bits){a.value & b.value,
                          either & (a.value | a.undefined) & (b.value | b.undefined)};
    case MIR_TERM_OR:
        return (mir_bits){a.value | b.value,
                          either & (~a.value | a.undefined) & (~b.value | b.undefined)};
    case MIR_TERM_XOR:
        return (mir_bits){a.value ^ b.value, either};
    case MIR_TERM_SHIFT_LEFT:
    case MIR_TERM_SHIFT_RIGHT:
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
    case MIR_TERM_ROTATE_LEFT:
        return (mir_bits){shift(term->op, a.value, b.value, term->width),
                          b.undefined & 0x3f ? UINT64_MAX
                                             : shift(term->op, a.undefined, b.value, term->width)};
    case MIR_TERM_BYTE_SWAP:
        return (mir_bits){swap_bytes(a.value, term->width), swap_bytes(a.undefined, term->width)};
    case MIR_TERM_SELECT: {
        mir_bits chosen = a.value ? b : args[2];
        return (mir_bits){chosen.value, a.undefined ? UINT64_MAX : chosen.undefined};
    }
    default:
        return (mir_bits){mixing_operation(term, a.value, b.value, args[2].value),
                          either | args[2].undefined ? UINT64_MAX : 0};
    }
}

mir_bits mir_operate(const mir_term *term, const mir_bits *args, uint64_t scenario, bool big_endian)
{
    mir_bits result = operate(term, args, scenario, big_endian);
    uint64_t mask = mir_mask(term->width);
    return (mir_bits){result.value & mask, result.undefined & mask};
}
