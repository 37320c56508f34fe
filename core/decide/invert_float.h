/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses floating operands for directed inversion and for trials. */
#ifndef MIR_DECIDE_INVERT_FLOAT_H
#define MIR_DECIDE_INVERT_FLOAT_H

#include "core/decide/model.h"
#include "core/terms/ieee.h"

/* A value for the argument `index` of `term`, a floating operation or test, with which it probably
   has the value `wanted`. */
mir_float_bits mir_invert_float(mir_model *model, const mir_term *term, unsigned index,
                                uint64_t wanted);

/* A number of moderate size with a random significand, on which operations have to round. */
mir_float_bits mir_ordinary_float(mir_model *model, unsigned format);
/* A zero, an infinity, a NaN, an extreme, or a number at the limit of an integer type. */
mir_float_bits mir_special_float(mir_model *model, unsigned format);

#endif
