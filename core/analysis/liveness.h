/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which lanes of which registers are live at the start of each block. */
#ifndef MIR_ANALYSIS_LIVENESS_H
#define MIR_ANALYSIS_LIVENESS_H

#include "core/analysis/subject.h"
#include "core/analysis/virtual_sets.h"

/* What the phis of a block's successors read at the end of it. */
typedef struct mir_phi_use {
    const struct mir_phi_use *next;
    const mir_ref *ref;
    const mir_insn *phi;
} mir_phi_use;

/* A phi's result is not live into its block, and its values are live only out of their
   predecessors. An exit reads the results, the exit uses, the stack pointer and global registers,
   and once the frame is laid out, the callee-saved registers, but for fixed ones that no insn
   names. A call reads the stack pointer and global registers. Debug insns and `undef` operands read
   nothing.

   There is a row of hard registers and a set of virtual ones for each *node*: each block, then the
   point after the function's computed gotos, then the exit. */
typedef struct mir_liveness {
    uint32_t hard_count;
    uint32_t stride; /* Bytes in a row: hard_count, rounded up to whole strips. */
    uint32_t width;  /* Of those, the whole strips after which every row is zero. */
    const mir_lanes *rows;
    const mir_virtual_set *virtuals; /* Null if the function has no virtual registers. */
    const mir_lanes *exit_row;       /* What an exit reads. */
    const mir_lanes *call_row;       /* What every call reads. */
    const mir_lanes *unwound_row;    /* All but what an exception edge defines. */
    /* For each hard register, nonzero if anything but the duty to preserve it concerns it. */
    const mir_lanes *involved;
    const mir_lanes *lanes_used;        /* For each virtual register, those that any insn names. */
    const mir_phi_use *const *phi_uses; /* A list for each block, or null if there are no phis. */
} mir_liveness;

const mir_liveness *mir_liveness_of(mir_subject *subject);

static inline uint32_t mir_dispatch_node(const mir_function *function)
{
    return function->block_count;
}

static inline uint32_t mir_node_after(const mir_function *function, mir_edge edge)
{
    return edge.block == MIR_EXIT ? function->block_count + 1 : edge.block;
}

static inline const mir_lanes *mir_live_in_row(const mir_liveness *liveness, uint32_t node)
{
    return liveness->rows + (size_t)node * liveness->stride;
}

static inline const mir_virtual_set *mir_live_virtuals(const mir_liveness *liveness, uint32_t node)
{
    static const mir_virtual_set none = {0};
    return liveness->virtuals ? &liveness->virtuals[node] : &none;
}

static inline mir_lanes mir_live_in(const mir_liveness *liveness, uint32_t node, uint32_t reg)
{
    return reg < liveness->hard_count ? mir_live_in_row(liveness, node)[reg]
                                      : mir_lanes_in_set(mir_live_virtuals(liveness, node), reg);
}

/* Adds to `row` the hard registers that are live along an edge. Phis are left out. */
void mir_add_live_on_edge(const mir_function *function, const mir_liveness *liveness, mir_edge edge,
                          mir_lanes *row);

/* Whether one of a list of REGs covers this hard register. */
bool mir_list_holds(mir_expr_list registers, uint32_t number);

/* For each block, what phis read at its end; null if the function has no phis. */
const mir_phi_use *const *mir_find_phi_uses(mir_arena *arena, const mir_function *function);

#endif
