/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/terms/operation.h"

#include "core/terms/ieee.h"

uint64_t mir_function_name(const mir_term *term)
{
    uint64_t shape = term->op | (unsigned)term->width << 8;
    if (term->op == MIR_TERM_VARIABLE)
        shape |= (unsigned)term->traits << 16;
    for (unsigned i = 0; i < term->count; i++)
        shape = shape << 8 | term->args[i]->width;
    return mir_mix(term->number, shape);
}

bool mir_is_free(const mir_term *term)
{
    return term->op == MIR_TERM_VARIABLE || term->op == MIR_TERM_OPAQUE ||
           (term->op == MIR_TERM_FLOAT && mir_float_code_of(term).op == MIR_IEEE_TIE);
}

bool mir_commutes(const mir_term *term)
{
    if (term->op != MIR_TERM_FLOAT)
        return term->op >= MIR_TERM_ADD && term->op <= MIR_TERM_EQUAL;
    mir_ieee_op op = mir_float_code_of(term).op;
    return op == MIR_IEEE_ADD || op == MIR_IEEE_MULTIPLY || op == MIR_IEEE_FUSED_MULTIPLY_ADD;
}

/* Memory is a hash of each aligned word's address, so that overlapping loads agree. */
static uint64_t load(const mir_term *term, uint64_t memory, uint64_t address, bool big_endian)
{
    unsigned skipped = (address & 7) * 8;
    uint64_t value = mir_mix(memory, address >> 3) >> skipped;
    if (skipped + term->width > 64)
        value |= mir_mix(memory, ((address + 8) & mir_mask(term->args[1]->width)) >> 3)
                 << (64 - skipped);
    return big_endian ? mir_swap_bytes(value, term->width) : value;
}

static uint64_t variable(const mir_term *term, uint64_t seed)
{
    uint64_t value = mir_mix(mir_function_name(term), seed);
    if (term->placed) {
        uint64_t quarter = mir_sign_bit(term->width) >> 1;
        value = (value & (quarter - 1)) | quarter;
    }
    return value & ~mir_mask(term->aligned_bits);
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
    if (b == 0)
        return a < 0 ? 1 : UINT64_MAX;
    return b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
}

static uint64_t shift(mir_op op, uint64_t a, uint64_t count, unsigned width)
{
    switch (op) {
    case MIR_TERM_SHIFT_LEFT:
        return count < width ? a << count : 0;
    case MIR_TERM_SHIFT_RIGHT:
        return count < width ? a >> count : 0;
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
        return (uint64_t)(mir_signed(a, width) >> (count < width ? count : width - 1));
    default:
        count %= width;
        return count ? a << count | a >> (width - count) : a;
    }
}

static mir_bits shift_bits(const mir_term *term, mir_bits a, mir_bits count)
{
    unsigned width = term->width;
    count.undefined &= mir_mask(mir_counted_bits(term));
    return (mir_bits){shift(term->op, a.value, count.value, width),
                      count.undefined ? UINT64_MAX
                                      : shift(term->op, a.undefined, count.value, width)};
}

/* Stands for a value in a hash. Garbage in its undefined bits is left out. */
static uint64_t digest(uint64_t hash, mir_bits bits)
{
    hash = mir_mix(hash, bits.value & ~bits.undefined);
    return bits.undefined ? mir_mix(hash, bits.undefined) : hash;
}

static uint64_t unknown_function(const mir_term *term, const mir_operands *operands, uint64_t seed)
{
    uint64_t hash = mir_function_name(term) + seed;
    for (unsigned i = 0; i < term->count; i++) {
        hash = digest(hash, operands->low[i]);
        if (term->args[i]->op == MIR_TERM_PAIR)
            hash = digest(hash, operands->high[i]);
    }
    return mir_mix(hash, 0);
}

/* The operations in which one undefined bit makes the whole result undefined. */
static uint64_t mixing_operation(const mir_term *term, const mir_operands *operands, uint64_t seed)
{
    uint64_t a = operands->low[0].value;
    uint64_t b = operands->low[1].value;
    unsigned width = term->count ? term->args[0]->width : term->width;
    switch (term->op) {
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
        return b ? a / b : UINT64_MAX;
    case MIR_TERM_COUNT_ONES:
        return (uint64_t)__builtin_popcountll(a);
    case MIR_TERM_LEADING_ZEROS:
        return a ? (unsigned)__builtin_clzll(a) - (64 - width) : width;
    case MIR_TERM_TRAILING_ZEROS:
        return a ? (unsigned)__builtin_ctzll(a) : width;
    case MIR_TERM_FLAGS:
        return (uint64_t)(a == b) << MIR_FLAG_EQUAL |
               (uint64_t)(mir_signed(a, width) < mir_signed(b, width)) << MIR_FLAG_LESS |
               (uint64_t)(a < b) << MIR_FLAG_BELOW |
               unknown_function(term, operands, seed) << MIR_TESTED_FLAGS;
    default:
        return unknown_function(term, operands, seed);
    }
}

static bool differs(const mir_term *new_term, mir_bits old, mir_bits new)
{
    uint64_t different = (old.value ^ new.value) & ~new.undefined;
    if (!mir_only_nans_are_undefined(new_term))
        different |= new.undefined;
    return (different & ~old.undefined) != 0;
}

static mir_bits operate(const mir_term *term, const mir_operands *operands, uint64_t seed,
                        bool big_endian)
{
    mir_bits a = operands->low[0];
    mir_bits b = operands->low[1];
    mir_bits c = operands->low[2];
    uint64_t either = a.undefined | b.undefined;
    switch (term->op) {
    case MIR_TERM_CONSTANT:
        return (mir_bits){term->number, 0};
    case MIR_TERM_UNDEFINED:
        return (mir_bits){mir_mix(seed, 0), UINT64_MAX};
    case MIR_TERM_VARIABLE:
        return (mir_bits){variable(term, seed), 0};
    case MIR_TERM_LOAD:
        return (mir_bits){load(term, a.value, b.value, big_endian), b.undefined ? UINT64_MAX : 0};
    case MIR_TERM_STORE:
    case MIR_TERM_STORE_BLOCK:
        return (mir_bits){unknown_function(term, operands, seed), 0};
    case MIR_TERM_EXTRACT:
        return (mir_bits){a.value >> term->number, a.undefined >> term->number};
    case MIR_TERM_CONCAT:
        return (mir_bits){a.value | b.value << term->args[0]->width,
                          a.undefined | b.undefined << term->args[0]->width};
    case MIR_TERM_SIGN_EXTEND:
        return (mir_bits){(uint64_t)mir_signed(a.value, term->args[0]->width),
                          (uint64_t)mir_signed(a.undefined, term->args[0]->width)};
    case MIR_TERM_ADD:
        return (mir_bits){a.value + b.value, mir_spread_upwards(either)};
    case MIR_TERM_SUBTRACT:
        return (mir_bits){a.value - b.value, mir_spread_upwards(either)};
    case MIR_TERM_MULTIPLY:
        return (mir_bits){a.value * b.value, mir_spread_upwards(either)};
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
        return shift_bits(term, a, b);
    case MIR_TERM_BYTE_SWAP:
        return (mir_bits){mir_swap_bytes(a.value, term->width),
                          mir_swap_bytes(a.undefined, term->width)};
    case MIR_TERM_SELECT: {
        mir_bits chosen = a.value ? b : c;
        return (mir_bits){chosen.value, a.undefined ? UINT64_MAX : chosen.undefined};
    }
    case MIR_TERM_EITHER:
        return (mir_bits){b.value, b.undefined | (a.value ? (b.value ^ c.value) | c.undefined : 0)};
    case MIR_TERM_DIFFERS:
        return (mir_bits){differs(term->args[1], a, b), 0};
    case MIR_TERM_FLOAT:
    case MIR_TERM_FLOAT_TEST:
    case MIR_TERM_FLOAT_FLAGS:
        return mir_operate_on_floats(term, operands, unknown_function(term, operands, seed));
    default:
        return (mir_bits){mixing_operation(term, operands, seed),
                          either | c.undefined ? UINT64_MAX : 0};
    }
}

mir_bits mir_operate(const mir_term *term, const mir_operands *operands, uint64_t seed,
                     bool big_endian)
{
    mir_bits result = operate(term, operands, seed, big_endian);
    uint64_t mask = mir_mask(term->width);
    return (mir_bits){result.value & mask, result.undefined & mask};
}
