/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Obligations in SMT-LIB, for a solver outside the compiler.

   Each term is a bit-vector, with a second one for its undefined bits if it can have any. Memory is
   an array of bytes under the stores. Names follow the order in which terms are first used, so
   obligations that differ only in their variables print alike. */
#ifndef MIR_TERMS_SMTLIB_H
#define MIR_TERMS_SMTLIB_H

#include "core/terms/term.h"

typedef struct mir_smtlib {
    const char *query; /* Complete, and ends with (check-sat). */
    /* After "sat", this asks for the values of `inputs`: the variables, loads and opaque
       operations, each after those that it depends on. It is empty if there are none. */
    const char *request;
    const mir_term *const *inputs;
    unsigned input_count;
} mir_smtlib;

/* Asks whether the conditions can all hold. One that `may_be_undefined` also holds if it is. */
mir_smtlib mir_print_smtlib(mir_terms *terms, const mir_term *const *conditions, unsigned count);

#endif
