/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The states of both versions at a point where they meet, cut down to what is live there. */
#ifndef MIR_COMPARE_SNAPSHOT_H
#define MIR_COMPARE_SNAPSHOT_H

#include "core/compare/live.h"

typedef struct mir_snapshot {
    mir_value *registers[2]; /* In the order of the point's live registers. */
    mir_cells cells[2];
    const mir_term *memory; /* What both versions have wherever they have no cell. */
    const mir_fact *facts;
    bool after_setjmp;
} mir_snapshot;

typedef enum mir_available_kind {
    MIR_AVAILABLE_VALUE,
    MIR_AVAILABLE_COUNTER,   /* A value that the new version may have worked out in another way. */
    MIR_AVAILABLE_CONDITION, /* What is listed is its truth on the path, if that is proved. */
    /* Of the turns of a loop with `copies`: its rounds, and then whether those are proved. */
    MIR_AVAILABLE_ROUNDS,
    MIR_AVAILABLE_PHASE,
} mir_available_kind;

typedef struct mir_available {
    const mir_insn *insn; /* Of the old version. */
    const mir_expr *expr;
    mir_available_kind kind;
} mir_available;

/* A place in each version, and what is live there. */
typedef struct mir_point {
    mir_site old;
    uint32_t new;
    uint32_t id; /* Names its variables. */
    bool is_loop_header;
    mir_live_registers live[2];
    /* The old version's list of live registers ends with one for each of these. */
    MIR_LIST(mir_available) available;
} mir_point;

/* Raises the obligations that cannot wait past a join, and sets aside the bytes in which the two
   memories differ. Returns whether the walk may go on. */
bool mir_prepare_snapshot(mir_walk *walk);

/* The arrays of a snapshot are in the borrowed room of the walk's packer. */
mir_snapshot mir_take_snapshot(mir_walk *walk, const mir_point *point);

/* A lasting copy. Where thousands of values pass thousands of joins, those share most of it. */
typedef struct mir_kept_snapshot {
    mir_packed registers[2], cells[2];
    const mir_term *memory;
    const mir_fact *facts;
    bool after_setjmp;
} mir_kept_snapshot;

mir_kept_snapshot mir_keep_snapshot(mir_walk *walk, const mir_point *point,
                                    const mir_snapshot *snapshot);
/* The result is not to be changed. */
mir_snapshot mir_open_snapshot(mir_walk *walk, const mir_kept_snapshot *kept);

/* Sets the walk's states, in which no live register is defined yet, and starts it at the point. */
void mir_start_at_snapshot(mir_walk *walk, const mir_point *point, const mir_snapshot *snapshot);

/* Wherever `snapshot` has the value that `earlier` has, gives it that of `later`. Returns whether
   that changes it. */
bool mir_replace_unchanged(mir_walk *walk, const mir_point *point, mir_snapshot *snapshot,
                           const mir_snapshot *earlier, const mir_snapshot *later);

bool mir_same_snapshot(const mir_point *point, const mir_snapshot *a, const mir_snapshot *b);

#endif
