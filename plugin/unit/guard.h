/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The last defence of the build: work that runs out of memory or crashes is abandoned, and the
   compile goes on. A crash anywhere else is still GCC's to report. */
#ifndef MIR_PLUGIN_UNIT_GUARD_H
#define MIR_PLUGIN_UNIT_GUARD_H

#include "core/support/arena.h"

typedef enum mir_guarded { MIR_FINISHED, MIR_OUT_OF_MEMORY, MIR_CRASHED } mir_guarded;

/* Runs `work`, with `arenas`, which ends with null, escaping to here. Calls do not nest. */
mir_guarded mir_guard(void (*work)(void *), void *argument, mir_arena *const *arenas);

#endif
