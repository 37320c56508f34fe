/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the two versions along edges that no condition chooses: those of jump tables, computed
   jumps and exceptions. */
#ifndef MIR_COMPARE_EDGES_H
#define MIR_COMPARE_EDGES_H

#include "core/compare/walk.h"

/* Plans to bring the versions together past the branch that both are about to take. */
void mir_plan_cut(mir_walk *walk);

/* At least one version is at a switch. */
void mir_take_switch(mir_walk *walk);

/* Both versions are at an event that may throw. Returns false if this path does not go straight
   on. */
bool mir_take_exceptions(mir_walk *walk);

/* The label of a block, 0 if it has none, or MIR_EXIT. */
uint32_t mir_label_of(const mir_function *function, uint32_t block);

/* Whether two blocks end in computed gotos that lead through a meeting at MIR_AFTER_JUMP. */
bool mir_both_dispatch(const mir_walk *walk, const mir_block *old, const mir_block *new);

#endif
