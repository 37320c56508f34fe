/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each operation of a term does to concrete values. */
#ifndef MIR_VALUES_OPERATION_H
#define MIR_VALUES_OPERATION_H

#include "core/values/term.h"

/* The value of `term` when its arguments have these values. What is unknown (variables, memory,
   opaque functions) is a hash that depends on `scenario`. A bit is called undefined if garbage
   might reach it. */
mir_bits mir_operate(const mir_term *term, const mir_bits *args, uint64_t scenario,
                     bool big_endian);

/* Whether conversions know the binary floating format of this precision. */
static inline bool mir_is_float_format(unsigned precision)
{
    return precision == 32 || precision == 64 || precision == 80 || precision == 128;
}

#endif
