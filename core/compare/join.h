/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges the states that reach a point by several paths into one that holds for them all.

   Places that hold one value on every path keep it. The others are cut into pieces, and pieces
   that equal each other on every path, in either version, are given one new variable. That is how
   a pseudo is found again in its register or spill slot, with no word from the allocator. */
#ifndef MIR_COMPARE_JOIN_H
#define MIR_COMPARE_JOIN_H

#include "core/compare/live.h"

/* The states of both versions, cut down to what is live. */
typedef struct mir_snapshot {
    mir_value *registers[2]; /* In the order of the point's live registers. */
    mir_cells cells[2];
    const mir_term *epoch;
    const mir_fact *path;
} mir_snapshot;

/* A place in each version, and what is live there. */
typedef struct mir_point {
    mir_site old;
    uint32_t new;
    uint32_t id; /* Names its variables. */
    mir_live_registers live[2];
} mir_point;

/* The walk's states, at `point`. Stores that both versions made are folded into a new epoch. */
mir_snapshot mir_take_snapshot(mir_walk *walk, const mir_point *point);

bool mir_same_snapshot(const mir_point *point, const mir_snapshot *a, const mir_snapshot *b);

/* Working space. Zeroed, it is ready. */
typedef struct mir_joiner {
    MIR_LIST(struct mir_join_piece) pieces;
    MIR_LIST(struct mir_join_class) classes;
    MIR_LIST(const mir_term *) inputs;
    MIR_LIST(struct mir_join_range) ranges[2], merged;
    mir_map classes_by_hash;
    unsigned unit;
} mir_joiner;

mir_snapshot mir_join(mir_walk *walk, mir_joiner *joiner, const mir_point *point,
                      const mir_snapshot *const *incoming, unsigned count);

#endif
