/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the files that make normal forms share. Other folders use terms/build.h. */
#ifndef MIR_TERMS_RULES_H
#define MIR_TERMS_RULES_H

#include "core/terms/build.h"
#include "core/terms/operation.h"

/* Rewrites that follow a chain of operations stop at this depth. */
enum { MIR_MAX_REWRITE_DEPTH = 128 };

/* The operation with no rewriting, except that constants are folded. */
const mir_term *mir_make(mir_terms *terms, mir_op op, unsigned width, const mir_term *a,
                         const mir_term *b);

/* MIR_TERM_ADD, MIR_TERM_SUBTRACT or MIR_TERM_MULTIPLY. It always spreads undefined bits. */
const mir_term *mir_sum_or_product(mir_terms *terms, mir_op op, const mir_term *a,
                                   const mir_term *b);
/* Moves summands across `*a == *b`, so that equivalent equations have the same two sides. Both are
   always defined. */
void mir_balance(mir_terms *terms, const mir_term **a, const mir_term **b);

/* MIR_TERM_AND, MIR_TERM_OR or MIR_TERM_XOR. */
const mir_term *mir_logic(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b);
/* A shift or a rotation. */
const mir_term *mir_shift(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *count);
/* MIR_TERM_EQUAL, MIR_TERM_LESS or MIR_TERM_BELOW. */
const mir_term *mir_relation(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b);

static inline bool mir_both_defined(const mir_term *a, const mir_term *b)
{
    return !a->may_be_undefined && !b->may_be_undefined;
}

/* Whether `term` is `op` with a constant second argument. */
static inline bool mir_has_constant(const mir_term *term, mir_op op)
{
    return term->op == op && mir_is_constant(term->args[1]);
}

static inline bool mir_is_zero_extension(const mir_term *term)
{
    return term->op == MIR_TERM_CONCAT && mir_is_zero(term->args[1]);
}

static inline bool mir_is_power_of_two(uint64_t value)
{
    return value && (value & (value - 1)) == 0;
}

/* How far `term` shifts its first argument left, if it does so by a constant. Otherwise 0. */
static inline unsigned mir_left_shift_count(const mir_term *term)
{
    if (mir_has_constant(term, MIR_TERM_SHIFT_LEFT) && term->args[1]->number < term->width)
        return (unsigned)term->args[1]->number;
    bool shifts = mir_has_constant(term, MIR_TERM_MULTIPLY) && !term->may_be_undefined &&
                  mir_is_power_of_two(term->args[1]->number);
    return shifts ? (unsigned)__builtin_ctzll(term->args[1]->number) : 0;
}

/* The order of the arguments of an operation that commutes: by id, with a constant last. */
static inline void mir_order_arguments(const mir_term **a, const mir_term **b)
{
    if (!mir_is_constant(*b) && (mir_is_constant(*a) || (*b)->id < (*a)->id)) {
        const mir_term *first = *b;
        *b = *a;
        *a = first;
    }
}

#endif
