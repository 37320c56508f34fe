/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Terms in words that a person can read. */
#ifndef MIR_TERMS_DESCRIBE_H
#define MIR_TERMS_DESCRIBE_H

#include "core/terms/term.h"

/* One line, such as "mem32[entry di + 8] < 10". What lies deep is left out. `leaf` gives the name
   of a variable or of an opaque operation. */
const char *mir_describe_term(mir_arena *arena, const mir_term *term,
                              const char *(*leaf)(void *context, const mir_term *term),
                              void *context);

#endif
