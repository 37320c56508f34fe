/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each operation of a term does to concrete values. */
#ifndef MIR_TERMS_OPERATION_H
#define MIR_TERMS_OPERATION_H

#include "core/terms/term.h"

/* The values of a term's arguments. One that is a MIR_TERM_PAIR gives both of its words. */
typedef struct mir_operands {
    mir_bits low[MIR_MAX_TERM_ARGUMENTS], high[MIR_MAX_TERM_ARGUMENTS];
} mir_operands;

/* Bit numbers in condition codes. An earlier one outranks those after it. */
enum { MIR_FLAG_UNORDERED, MIR_FLAG_EQUAL, MIR_FLAG_LESS, MIR_FLAG_BELOW, MIR_TESTED_FLAGS };

/* The value of `term` for these operands. What is unknown (variables, memory, opaque operations) is
   a hash that depends on `seed`. No defined bit of the result depends on an undefined one. */
mir_bits mir_operate(const mir_term *term, const mir_operands *operands, uint64_t seed,
                     bool big_endian);

/* Names the function that `term` applies to its arguments, or the variable that it is. */
uint64_t mir_function_name(const mir_term *term);

/* Whether a model may choose its value: a variable, or the result of an unknown function. */
bool mir_is_free(const mir_term *term);
/* Whether its first two arguments may be exchanged. */
bool mir_commutes(const mir_term *term);

/* In evaluation, a block of unknown size has this many bytes. */
enum { MIR_UNKNOWN_BLOCK_SIZE = 64 };

static inline bool mir_is_store(const mir_term *term)
{
    return term->op == MIR_TERM_STORE || term->op == MIR_TERM_STORE_BLOCK;
}

/* By a load or a store, of a value or of a block. */
static inline uint64_t mir_bytes_accessed(const mir_term *access)
{
    if (access->op == MIR_TERM_LOAD || access->op == MIR_TERM_STORE)
        return ((access->op == MIR_TERM_LOAD ? access : access->args[2])->width + 7U) / 8;
    return access->number ? access->number : MIR_UNKNOWN_BLOCK_SIZE;
}

/* If so, its undefined bits match any others even in the new value of a MIR_TERM_DIFFERS. */
static inline bool mir_only_nans_are_undefined(const mir_term *term)
{
    return term->floating && !term->may_be_undefined;
}

/* How many low bits of its count a shift or a rotation depends on. */
static inline unsigned mir_counted_bits(const mir_term *shift)
{
    unsigned bits = (unsigned)__builtin_ctz(shift->width);
    bool wraps = shift->op == MIR_TERM_ROTATE_LEFT && shift->width == 1U << bits;
    return wraps && bits < shift->args[1]->width ? bits : shift->args[1]->width;
}

/* Every bit from the lowest set one up. */
static inline uint64_t mir_spread_upwards(uint64_t bits)
{
    return bits | -bits;
}

static inline uint64_t mir_swap_bytes(uint64_t value, unsigned width)
{
    return __builtin_bswap64(value) >> (64 - width);
}

static inline uint64_t mir_sign_bit(unsigned width)
{
    return (uint64_t)1 << (width - 1);
}

/* A placed variable lies at least this far from address 0, in either direction. */
static inline uint64_t mir_null_margin(unsigned width)
{
    return mir_mask(width) >> 5;
}

#endif
