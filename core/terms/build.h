/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes terms in normal form. Constants are folded, a constant offset is the outermost operation,
   and cutting a value up and joining it again gives it back. */
#ifndef MIR_TERMS_BUILD_H
#define MIR_TERMS_BUILD_H

#include "core/terms/term.h"

/* Bits [low, low + width), which lie within `term`. */
const mir_term *mir_extract(mir_terms *terms, const mir_term *term, unsigned low, unsigned width);
/* The low 8, 16 or 32 bits of an operation, if they have been asked for. Otherwise null. */
const mir_term *mir_known_low_part(const mir_terms *terms, const mir_term *term, unsigned width);
const mir_term *mir_concat(mir_terms *terms, const mir_term *low, const mir_term *high);

typedef enum mir_fill { MIR_FILL_UNDEFINED, MIR_FILL_ZERO, MIR_FILL_SIGN } mir_fill;

/* Truncates or extends. */
const mir_term *mir_resize(mir_terms *terms, const mir_term *term, unsigned width, mir_fill fill);

/* An operation from MIR_TERM_ADD to MIR_TERM_DIFFERS, or MIR_TERM_FLAGS. The arguments have one
   width, shift counts aside. `b` is null if the operation takes one.

   Arithmetic spreads undefined bits upwards. But to add the constant 0 is no operation, and the
   powers of two in a constant factor are a shift. */
const mir_term *mir_apply(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b);
const mir_term *mir_offset(mir_terms *terms, const mir_term *term, int64_t offset);
const mir_term *mir_not(mir_terms *terms, const mir_term *term);
const mir_term *mir_select(mir_terms *terms, const mir_term *condition, const mir_term *if_true,
                           const mir_term *if_false);
const mir_term *mir_load(mir_terms *terms, const mir_term *memory, const mir_term *address,
                         unsigned width);
const mir_term *mir_store(mir_terms *terms, const mir_term *memory, const mir_term *address,
                          const mir_term *value);
/* Interns any other `draft`, or gives its value if constant arguments decide that. */
const mir_term *mir_fold(mir_terms *terms, const mir_term *draft);

/* `term` without its constant offset. */
static inline const mir_term *mir_base_of(const mir_term *term)
{
    return term->op == MIR_TERM_ADD && mir_is_constant(term->args[1]) ? term->args[0] : term;
}

static inline uint64_t mir_offset_of(const mir_term *term)
{
    return mir_base_of(term) == term ? 0 : term->args[1]->number;
}

/* Bits that are defined and zero for every input. It looks only a few operations deep. */
uint64_t mir_known_zeros(const mir_term *term);

/* A condition without its negation. */
static inline const mir_term *mir_atom_of(const mir_term *condition)
{
    return condition->op == MIR_TERM_XOR && mir_is_constant(condition->args[1]) ? condition->args[0]
                                                                                : condition;
}

#endif
