/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tests for equality that a condition is made of. A wide value is compared a word at a time,
   by a chain of conditional comparisons or by a test of `(a ^ b) | (c ^ d)` for zero. */
#ifndef MIR_VALUES_EQUALITIES_H
#define MIR_VALUES_EQUALITIES_H

#include "core/values/term.h"

enum { MIR_MAX_EQUALITIES = 8 };

typedef struct mir_equality {
    const mir_term *operands[2];
    const mir_term *guard; /* What must hold for it to matter, or null. */
} mir_equality;

typedef struct mir_equalities {
    mir_equality items[MIR_MAX_EQUALITIES];
    unsigned count;
} mir_equalities;

/* Leaves out the tests for zero and for a carry, and finds none if there are too many. */
void mir_find_equalities(mir_terms *terms, const mir_term *condition, mir_equalities *found);

#endif
