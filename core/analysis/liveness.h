/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which lanes of which registers are live at the start of each block. */
#ifndef MIR_ANALYSIS_LIVENESS_H
#define MIR_ANALYSIS_LIVENESS_H

#include "core/analysis/subject.h"

/* Only the registers that can be live across a block boundary have a column. A phi's result is
   not live into its block, and its values are live only out of their predecessors. An exit reads
   the results, the exit uses, the stack pointer and global registers, and once the frame is laid
   out, the callee-saved registers. */
typedef struct mir_liveness {
    uint32_t column_count;
    uint32_t stride;           /* Bytes in a row: column_count, rounded up to a multiple of 8. */
    const uint32_t *registers; /* The register of each column, ascending. */
    const uint32_t *columns;   /* The column of each register below register_limit, or MIR_NONE. */
    const mir_lanes *rows;     /* One for each block. */
} mir_liveness;

const mir_liveness *mir_liveness_of(mir_subject *subject);

static inline const mir_lanes *mir_live_in_row(const mir_liveness *liveness, uint32_t block)
{
    return liveness->rows + (size_t)block * liveness->stride;
}

static inline mir_lanes mir_live_in(const mir_liveness *liveness, uint32_t block, uint32_t reg)
{
    uint32_t column = liveness->columns[reg];
    return column == MIR_NONE ? 0 : mir_live_in_row(liveness, block)[column];
}

#endif
