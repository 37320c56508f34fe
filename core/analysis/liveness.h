/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which lanes of which registers are live at the start of each block. */
#ifndef MIR_ANALYSIS_LIVENESS_H
#define MIR_ANALYSIS_LIVENESS_H

#include "core/analysis/subject.h"

/* What the phis of a block's successors read at the end of it. */
typedef struct mir_phi_use {
    const struct mir_phi_use *next;
    const mir_ref *ref;
    const mir_insn *phi;
} mir_phi_use;

/* A hard register's column is its number. A virtual register has one only if it can be live across
   a block boundary. A phi's result is not live into its block, and its values are live only out of
   their predecessors. An exit reads the results, the exit uses, the stack pointer and global
   registers, and once the frame is laid out, the callee-saved registers, but for fixed ones that no
   insn names. A call reads the stack pointer and global registers. Debug insns and `undef` operands
   read nothing. */
typedef struct mir_liveness {
    uint32_t column_count;
    uint32_t stride;           /* Bytes in a row: column_count, rounded up to whole strips. */
    uint32_t width;            /* Of those, the whole strips after which every row is zero. */
    const uint32_t *registers; /* The register of each column, ascending. */
    const uint32_t *columns;   /* The column of each register below register_limit, or MIR_NONE. */
    const mir_lanes *rows;     /* One for each block. */
    const mir_lanes *exit_row; /* What an exit reads. */
    const mir_lanes *call_row; /* What every call reads. */
    /* For each hard register, nonzero if anything but the duty to preserve it concerns it. */
    const mir_lanes *involved;
    const mir_phi_use *const *phi_uses; /* A list for each block, or null if there are no phis. */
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

/* Adds to `row`, which has `stride` bytes, what is live along an edge. Phis are left out. */
void mir_add_live_on_edge(const mir_function *function, const mir_liveness *liveness, mir_edge edge,
                          mir_lanes *row);

/* Whether one of a list of REGs covers this hard register. */
bool mir_list_holds(mir_expr_list registers, uint32_t number);

/* For each block, what phis read at its end; null if the function has no phis. */
const mir_phi_use *const *mir_find_phi_uses(mir_arena *arena, const mir_function *function);

#endif
