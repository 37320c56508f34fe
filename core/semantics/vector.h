/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Operations on vectors, element by element. */
#ifndef MIR_SEMANTICS_VECTOR_H
#define MIR_SEMANTICS_VECTOR_H

#include "core/semantics/opaque.h"

/* The bits in an element of the result, or 0 if the arguments do not have the shape that it calls
   for, or elements are not whole bytes. */
uint32_t mir_element_bits(const mir_expr *expr);

/* `args` has a value for each argument. For a VEC_SELECT, the indexes follow the vector. */
mir_value mir_compute_vector(mir_state *state, const mir_expr *expr, const mir_typed *args);

#endif
