/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A barrier marks where the source says that control never gets, as after __builtin_unreachable.
   Late passes delete it along with the last insn before it, and a jump to what is left then looks
   like one off the end of the function. The capture before the pass tells the two apart. */
#ifndef MIR_CHECKS_DEAD_ENDS_H
#define MIR_CHECKS_DEAD_ENDS_H

#include "core/ir/function.h"

/* Gives its barrier back to each open-ended block of `later` whose ways in all led to a dead end in
   `earlier`. The fact is then in the capture, so that a dump replays alone. */
void mir_keep_dead_ends(mir_arena *scratch, const mir_function *earlier, mir_function *later);

#endif
