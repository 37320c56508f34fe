/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/memory/cells.h"

unsigned mir_find_cell(const mir_cells *cells, mir_extent extent)
{
    unsigned low = 0;
    unsigned high = cells->count;
    /* The last cell is tried first, since a snapshot's cells are set in order. */
    for (unsigned middle = high - 1; low < high; middle = (low + high) / 2) {
        mir_extent other = cells->items[middle].extent;
        if (mir_starts_before(other, extent) && !mir_extents_overlap(other, extent))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const mir_cell *mir_cell_in(const mir_cells *cells, mir_extent extent)
{
    if (!extent.base || cells->count == 0)
        return NULL;
    unsigned index = mir_find_cell(cells, extent);
    bool found = index < cells->count && mir_extents_overlap(cells->items[index].extent, extent);
    return found ? &cells->items[index] : NULL;
}

static void insert_cell(mir_arena *arena, mir_cell_trail *trail, mir_cells *cells, unsigned index,
                        mir_cell cell)
{
    if (trail)
        *MIR_PUSH(arena, trail) = (mir_cell_change){cells, index, false, cell};
    (void)MIR_PUSH(arena, cells);
    memmove(cells->items + index + 1, cells->items + index,
            (cells->count - 1 - index) * sizeof cell);
    cells->items[index] = cell;
}

void mir_remove_cell(mir_arena *arena, mir_cell_trail *trail, mir_cells *cells, unsigned index)
{
    if (trail)
        *MIR_PUSH(arena, trail) = (mir_cell_change){cells, index, true, cells->items[index]};
    cells->count--;
    memmove(cells->items + index, cells->items + index + 1,
            (cells->count - index) * sizeof *cells->items);
}

static mir_cell part_of(mir_terms *terms, mir_cell cell, int64_t first, int64_t count)
{
    cell.value = mir_bytes_of(terms, mir_scalar(cell.value), (uint64_t)first, (uint64_t)count);
    cell.extent = mir_subextent(cell.extent, first, (uint64_t)count);
    return cell;
}

/* Returns the index at which a cell for the extent would go. */
static unsigned erase(mir_terms *terms, mir_cell_trail *trail, mir_cells *cells, mir_extent extent)
{
    unsigned index = mir_find_cell(cells, extent);
    while (index < cells->count && mir_extents_overlap(cells->items[index].extent, extent)) {
        mir_cell cell = cells->items[index];
        mir_extent gone = mir_intersection(cell.extent, extent);
        int64_t before = mir_distance(cell.extent, gone);
        int64_t end = before + (int64_t)gone.range.size;
        int64_t after = (int64_t)cell.extent.range.size - end;
        mir_remove_cell(terms->arena, trail, cells, index);
        if (before)
            insert_cell(terms->arena, trail, cells, index++, part_of(terms, cell, 0, before));
        if (after)
            insert_cell(terms->arena, trail, cells, index, part_of(terms, cell, end, after));
    }
    return index;
}

void mir_erase_cells(mir_terms *terms, mir_cell_trail *trail, mir_cells *cells, mir_extent extent)
{
    if (extent.base && cells->count)
        erase(terms, trail, cells, extent);
}

void mir_set_cell(mir_terms *terms, mir_cell_trail *trail, mir_cells *cells, mir_cell cell)
{
    insert_cell(terms->arena, trail, cells, erase(terms, trail, cells, cell.extent), cell);
}

void mir_undo_cells(mir_arena *arena, mir_cell_trail *trail, unsigned length)
{
    while (trail->count > length) {
        const mir_cell_change *change = &trail->items[--trail->count];
        if (change->removed)
            insert_cell(arena, NULL, change->cells, change->index, change->cell);
        else
            mir_remove_cell(arena, NULL, change->cells, change->index);
    }
}
