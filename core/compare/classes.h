/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The relation that holds at a join. Pieces of registers and cells fall into classes, each of which
   has one value on each path into the join, and one term after it. */
#ifndef MIR_COMPARE_CLASSES_H
#define MIR_COMPARE_CLASSES_H

#include "core/compare/snapshot.h"

/* Zeroed, it is ready to be opened. */
typedef struct mir_partition {
    mir_walk *walk;
    const mir_point *point;
    const mir_snapshot *const *incoming;
    unsigned path_count;
    unsigned unit; /* The bits in the widest piece. */
    MIR_LIST(const mir_term *) inputs;
    MIR_LIST(struct mir_class) classes;
    MIR_LIST(struct mir_piece) pieces;
    unsigned next_piece;
    mir_map classes_by_hash;
    mir_map zero_histories; /* By point and class. */
} mir_partition;

void mir_open_partition(mir_partition *partition, mir_walk *walk, const mir_point *point,
                        const mir_snapshot *const *incoming, unsigned path_count);

/* Adds a piece of one version. Its value on each path has just been pushed on `inputs`. */
void mir_add_piece(mir_partition *partition, int side, uint64_t name);

/* Relates the classes that are not equal, but of which one is wider or more defined. */
void mir_link_classes(mir_partition *partition);

/* The term for the next piece, in the order in which they were added. Sets `*is_related` to whether
   the old version has a part in it, or it is the same on every path. */
const mir_term *mir_next_joined_piece(mir_partition *partition, bool *is_related);

#endif
