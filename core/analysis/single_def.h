/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Liveness of one virtual register, recomputed at a cost that follows its uses and the blocks that
   it is live in, not the size of the function. The register must have one definition, which writes
   all of it, always, and dominates its uses. The function need not be in SSA form. The flags are
   those that core/analysis/kills.h describes. */
#ifndef MIR_ANALYSIS_SINGLE_DEF_H
#define MIR_ANALYSIS_SINGLE_DEF_H

#include "core/analysis/liveness.h"

/* Where each virtual register is read and written. It holds until items move or insns change. */
typedef struct mir_use_index mir_use_index;

mir_use_index *mir_index_uses(mir_arena *arena, const mir_function *function);

typedef struct mir_single_liveness {
    /* The blocks that the register is live both into and out of, in no order. The list holds until
       the next call with the same index. */
    const uint32_t *alive_through;
    uint32_t count;
} mir_single_liveness;

/* Rewrites the register's kill and dead flags in the function's items, which must be writable. */
mir_single_liveness mir_recompute_single_def(mir_use_index *index, uint32_t reg);

#endif
