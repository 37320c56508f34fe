/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Terms in words that a person can read. */
#ifndef MIR_VALUES_DESCRIBE_H
#define MIR_VALUES_DESCRIBE_H

#include "core/ir/machine.h"
#include "core/values/term.h"

/* One line, such as "mem32[entry di + 8] < 10". What lies deep is left out. */
const char *mir_describe(mir_arena *arena, const mir_machine *machine, const mir_term *term);

#endif
