/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges the states that reach a point by several paths into one that holds for them all.

   Places that hold one value on every path keep it. The others are cut into pieces, and pieces
   that equal each other on every path, in either version, are given one new variable. That is how
   a pseudo is found again in its register or spill slot, with no word from the allocator. */
#ifndef MIR_COMPARE_JOIN_H
#define MIR_COMPARE_JOIN_H

#include "core/compare/classes.h"

/* Working space. Zeroed, it is ready. */
typedef struct mir_joiner {
    mir_partition partition;
    MIR_LIST(struct mir_join_range) ranges[2], merged;
} mir_joiner;

mir_snapshot mir_join(mir_walk *walk, mir_joiner *joiner, const mir_point *point,
                      const mir_snapshot *const *incoming, unsigned count);

#endif
