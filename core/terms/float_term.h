/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How floating values become the arguments of terms, and back. For terms/ alone. */
#ifndef MIR_TERMS_FLOAT_TERM_H
#define MIR_TERMS_FLOAT_TERM_H

#include "core/terms/float.h"
#include "core/terms/ieee.h"

/* The value as one argument: its word, or a MIR_TERM_PAIR. */
const mir_term *mir_pack_float(mir_terms *terms, mir_value value);
mir_value mir_unpack_float(mir_terms *terms, const mir_term *argument);

/* Interns `draft`, or gives its value if its arguments are constants that decide it. */
const mir_term *mir_fold_float(mir_terms *terms, const mir_term *draft);

/* Replaces two operands of a comparison by the narrowest values that compare alike. */
void mir_unwiden_floats(mir_terms *terms, mir_value *a, mir_value *b);

#endif
