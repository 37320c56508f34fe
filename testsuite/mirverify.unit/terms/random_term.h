/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the tests of core/terms and core/decide share: one table of terms, and seeded random terms,
   each made both with and without rewriting. */
#ifndef MIR_TESTSUITE_RANDOM_TERM_H
#define MIR_TESTSUITE_RANDOM_TERM_H

#include "core/decide/decide.h"
#include "core/terms/flags.h"

extern mir_terms terms;
extern mir_decider decider;

/* Forgets all terms and models. */
void start_terms(bool big_endian);
/* Below `limit`, or of 64 bits if that is 0. */
uint64_t random_number(uint64_t limit);
/* Often near a boundary. */
uint64_t random_value(unsigned width);

const mir_term *variable(unsigned width, uint64_t name);
const mir_term *placed_variable(unsigned width, uint64_t name, unsigned aligned_bits);
const mir_term *opaque(unsigned width, uint64_t name, const mir_term *argument);
const mir_term *number(unsigned width, uint64_t value);
const mir_term *apply(mir_op op, const mir_term *a, const mir_term *b);
/* The second argument is a constant as wide as the first. */
const mir_term *apply_to(mir_op op, const mir_term *a, uint64_t value);
const mir_term *zero_extended(const mir_term *term, unsigned width);
const mir_term *sign_extended(const mir_term *term, unsigned width);
/* With no rewriting. Arguments that the operation lacks are null. */
const mir_term *plain(mir_op op, unsigned width, uint64_t number, const mir_term *a,
                      const mir_term *b, const mir_term *c);

/* Whether two terms differ in some bit, or in whether it is defined. */
const mir_term *mismatch(const mir_term *a, const mir_term *b);
/* A term with the defined bits of `bits` and no others. */
const mir_term *literal_term(mir_bits bits, unsigned width);
/* The condition that `term` has the value that it has in the model. */
const mir_term *has_value_in(mir_model *model, const mir_term *term);
mir_value float_variable(unsigned format, unsigned name);

typedef struct twins {
    const mir_term *plain, *normal;
} twins;

typedef struct term_recipe {
    bool undefined_bits, loads;
    void (*visit)(twins step); /* If not null, it is shown every operation that is made. */
} term_recipe;

enum { RANDOM_VARIABLES = 3 };

/* Its inputs are the 64-bit variables named 0 to RANDOM_VARIABLES - 1. */
twins random_term(const term_recipe *recipe, unsigned width, unsigned depth);
void randomise_variables(mir_model *model);

/* Shows `visit` each operation on each pair of a list of operands, which between them reach every
   rule of rewriting. Only the outermost operation of a plain term is left as it is. */
void visit_rewrites(unsigned width, void (*visit)(twins step));

/* Prints a line for a test that has failed. */
void show_term(const char *label, const mir_term *term);

#endif
