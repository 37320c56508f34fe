/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Comparisons and condition codes. A comparison has one of four outcomes, and a test is the set of
   outcomes for which it holds. Condition codes stand for the operands of their comparison. */
#ifndef MIR_TERMS_FLAGS_H
#define MIR_TERMS_FLAGS_H

#include "core/terms/float.h"
#include "core/terms/ieee.h"

/* The bits above those that tests read are an unknown function of the operands. */
enum { MIR_FLAGS_WIDTH = 32 };

typedef struct mir_test {
    uint8_t outcomes; /* A set of MIR_OUTCOME_ bits. */
    bool is_unsigned;
    /* False where the operands are integers or cannot be NaNs. Then a test and its reverse are
       complements even if the condition codes are a variable. */
    bool may_be_unordered;
} mir_test;

/* Each test gives one bit. Swapped and reversed tests give the same term, or its negation. */
const mir_term *mir_test_integers(mir_terms *terms, mir_test test, mir_value a, mir_value b);
const mir_term *mir_test_floats(mir_terms *terms, mir_test test, mir_float_format format,
                                mir_value a, mir_value b);

const mir_term *mir_integer_flags(mir_terms *terms, mir_value a, mir_value b);
const mir_term *mir_float_flags(mir_terms *terms, mir_float_format format, mir_value a,
                                mir_value b);
/* `flags` is any term of MIR_FLAGS_WIDTH bits. Every value of it shows exactly one outcome. */
const mir_term *mir_test_flags(mir_terms *terms, mir_test test, const mir_term *flags);

#endif
