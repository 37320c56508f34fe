/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Known bytes at constant offsets from fixed bases, such as the private slots of a frame. */
#ifndef MIR_MEMORY_CELLS_H
#define MIR_MEMORY_CELLS_H

#include "core/memory/log.h"

/* Up to eight bytes. */
typedef struct mir_cell {
    mir_extent extent;
    const mir_term *value;
    const mir_logged_access *reference; /* The store that wrote them, or null. */
} mir_cell;

/* Sorted by base and offset, with no overlaps. */
typedef MIR_LIST(mir_cell) mir_cells;

/* What undoes the insertion or the removal of a cell. */
typedef struct mir_cell_change {
    mir_cells *cells;
    uint32_t index;
    bool removed;
    mir_cell cell;
} mir_cell_change;

typedef MIR_LIST(mir_cell_change) mir_cell_trail;

static inline bool mir_starts_before(mir_extent a, mir_extent b)
{
    return a.base != b.base ? a.base->id < b.base->id : a.range.start < b.range.start;
}

/* The index of the first cell that does not end before the extent starts. */
unsigned mir_find_cell(const mir_cells *cells, mir_extent extent);

/* The first cell that overlaps the extent, or null. */
const mir_cell *mir_cell_in(const mir_cells *cells, mir_extent extent);

/* The trail may be null. */
void mir_remove_cell(mir_arena *arena, mir_cell_trail *trail, mir_cells *cells, unsigned index);
void mir_erase_cells(mir_terms *terms, mir_cell_trail *trail, mir_cells *cells, mir_extent extent);
void mir_set_cell(mir_terms *terms, mir_cell_trail *trail, mir_cells *cells, mir_cell cell);

/* Undoes changes until the trail has this length. */
void mir_undo_cells(mir_arena *arena, mir_cell_trail *trail, unsigned length);

#endif
