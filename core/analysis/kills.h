/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Kill and dead flags, worked out from liveness. Both speak of a whole register. A read is a kill
   if nothing of the value is needed after its step, and a write is dead if nothing of the register
   is. The reads of phis, debug insns, and `undef` and `new` operands are never kills. */
#ifndef MIR_ANALYSIS_KILLS_H
#define MIR_ANALYSIS_KILLS_H

#include "core/analysis/liveness.h"

typedef struct mir_flag_finder {
    const mir_function *function;
    const mir_liveness *liveness;
    mir_lanes *row;  /* Of the hard registers. */
    mir_lanes *live; /* By register. */
} mir_flag_finder;

mir_flag_finder mir_new_flag_finder(mir_subject *subject, mir_arena *arena);

/* Stores in flags[i] the true `last` bits of item i of a block. */
void mir_find_flags(const mir_flag_finder *finder, uint32_t index, uint32_t *flags);

/* Gives each block of the subject a copy of its items, with the true flags. */
void mir_recompute_flags(mir_subject *subject);

#endif
