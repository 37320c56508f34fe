/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Seeded random functions in the text form: loops and branches over variables of 8, 16, 32 and 64
   bits, with every generic operation. They always end, and do nothing that is undefined. */
#ifndef MIR_TESTSUITE_RANDOM_FUNCTION_H
#define MIR_TESTSUITE_RANDOM_FUNCTION_H

#include "core/support/map.h"

/* `header` has the lines that choose a machine with 32-bit registers $r0 to $r3. With
   `partial_writes` there are also subregs, bit fields and auto-modified addresses. */
const char *random_function(mir_arena *arena, uint64_t seed, const char *header,
                            bool partial_writes);

#endif
