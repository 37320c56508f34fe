/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads and stores. A load sees the cells that overlap it, and the state's epoch for the rest. */
#ifndef MIR_VALUES_MEMORY_H
#define MIR_VALUES_MEMORY_H

#include "core/values/state.h"

static inline int64_t mir_cell_size(const mir_cell *cell)
{
    return cell->value->width / 8;
}

/* The index of the first cell that ends after `place`, or else starts after it. */
unsigned mir_find_cell(const mir_cells *cells, mir_place place);

/* Whether a cell overlaps `size` bytes from `place`. */
bool mir_any_cell(const mir_cells *cells, mir_place place, int64_t size);

/* Up to 64 bits, with `cells` over `epoch`. It leaves no trace. */
const mir_term *mir_peek(mir_world *world, const mir_cells *cells, const mir_term *epoch,
                         const mir_term *address, unsigned width);

/* What the state's insn does when it reads or writes a MEM. */
mir_value mir_read_memory(mir_state *state, const mir_expr *mem, const mir_term *address,
                          uint32_t bits);
void mir_write_memory(mir_state *state, const mir_write *write);
void mir_log_touch(mir_state *state, mir_touch touch);

/* Takes these bytes out of the cells. */
void mir_forget(mir_state *state, mir_place place, int64_t size);

/* The stack pointer moves between these addresses. What it pops becomes undefined, unless it is
   the function's own, which a red zone may protect. */
void mir_pop_stack(mir_state *state, const mir_term *from, const mir_term *to);

/* Adds a pool entry to the world's constants. */
void mir_add_constant(mir_world *world, const mir_term *address, mir_value value);

#endif
