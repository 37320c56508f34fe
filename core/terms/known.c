/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bits of a term that are known to be zero. */
#include "core/terms/rules.h"

enum { DEPTH_SEARCHED = 5 };

static uint64_t zeros_of(const mir_term *term, unsigned depth);

static unsigned trailing_count(uint64_t zeros)
{
    return ~zeros ? (unsigned)__builtin_ctzll(~zeros) : 64;
}

/* How many bits it takes to hold the greatest value that these zeros allow. */
static unsigned significant_count(uint64_t zeros, unsigned width)
{
    uint64_t greatest = ~zeros & mir_mask(width);
    return greatest ? 64 - (unsigned)__builtin_clzll(greatest) : 0;
}

static uint64_t arithmetic_zeros(const mir_term *term, unsigned depth)
{
    uint64_t a = zeros_of(term->args[0], depth);
    uint64_t b = zeros_of(term->args[1], depth);
    unsigned a_bits = significant_count(a, term->width);
    unsigned b_bits = significant_count(b, term->width);
    if (term->op == MIR_TERM_MULTIPLY)
        return mir_mask(trailing_count(a) + trailing_count(b)) | ~mir_mask(a_bits + b_bits);
    uint64_t low = mir_mask(trailing_count(a & b));
    return term->op == MIR_TERM_ADD ? low | ~mir_mask((a_bits > b_bits ? a_bits : b_bits) + 1)
                                    : low;
}

/* These rules hold only if no argument is undefined. */
static uint64_t defined_zeros(const mir_term *term, unsigned depth)
{
    switch (term->op) {
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
    case MIR_TERM_MULTIPLY:
        return arithmetic_zeros(term, depth);
    case MIR_TERM_SELECT: {
        uint64_t if_true = zeros_of(term->args[1], depth);
        return if_true ? if_true & zeros_of(term->args[2], depth) : 0;
    }
    case MIR_TERM_SHIFT_LEFT:
        return mir_mask(trailing_count(zeros_of(term->args[0], depth)));
    case MIR_TERM_SHIFT_RIGHT:
        return ~mir_mask(significant_count(zeros_of(term->args[0], depth), term->width));
    case MIR_TERM_COUNT_ONES:
    case MIR_TERM_LEADING_ZEROS:
    case MIR_TERM_TRAILING_ZEROS:
        return ~mir_mask(significant_count(~(uint64_t)term->width, 64));
    default:
        return 0;
    }
}

static uint64_t unmasked_zeros(const mir_term *term, unsigned depth)
{
    const mir_term *a = term->args[0];
    unsigned count = mir_left_shift_count(term);
    if (count)
        return zeros_of(a, depth) << count | mir_mask(count);
    switch (term->op) {
    case MIR_TERM_EXTRACT:
        return zeros_of(a, depth) >> term->number;
    case MIR_TERM_CONCAT:
        return zeros_of(a, depth) | zeros_of(term->args[1], depth) << a->width;
    case MIR_TERM_SIGN_EXTEND:
        return (uint64_t)mir_signed(zeros_of(a, depth), a->width);
    case MIR_TERM_AND:
        return zeros_of(a, depth) | zeros_of(term->args[1], depth);
    case MIR_TERM_OR:
    case MIR_TERM_XOR: {
        uint64_t first = zeros_of(a, depth);
        return first ? first & zeros_of(term->args[1], depth) : 0;
    }
    case MIR_TERM_BYTE_SWAP:
        return mir_swap_bytes(zeros_of(a, depth), term->width);
    default:
        return term->may_be_undefined ? 0 : defined_zeros(term, depth);
    }
}

static uint64_t zeros_of(const mir_term *term, unsigned depth)
{
    uint64_t zeros = 0;
    if (mir_is_constant(term))
        zeros = ~term->number;
    else if (term->op == MIR_TERM_VARIABLE)
        zeros = mir_mask(term->aligned_bits);
    else if (depth)
        zeros = unmasked_zeros(term, depth - 1);
    return zeros & mir_mask(term->width);
}

uint64_t mir_known_zeros(const mir_term *term)
{
    return zeros_of(term, DEPTH_SEARCHED);
}
