/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The memory of one version: private cells, which hide the bytes of a chain of stores.

   A load gives the value of an earlier load by either version where the two chains agree on its
   bytes. Otherwise it looks past the stores that are disjoint from it, to one that covers it or to
   one that may. Reordering, forwarding and dead stores need no rules of their own. */
#ifndef MIR_MEMORY_MEMORY_H
#define MIR_MEMORY_MEMORY_H

#include "core/memory/cells.h"
#include "core/memory/chain.h"

typedef struct mir_memory {
    mir_log *log;
    mir_cell_trail *trail;
    const mir_chain *chain;
    mir_cells cells;
} mir_memory;

/* Each of these makes an access that has just been logged. */

/* Sets the reference's `value` and `memory`. */
void mir_load_value(mir_memory *memory, mir_logged_access *load);
/* A digest of a block that is too long to be a value. */
const mir_term *mir_load_block(mir_memory *memory, mir_logged_access *load);
void mir_store_value(mir_memory *memory, const mir_logged_access *store);
/* A seed of one byte fills a block of known size. */
void mir_store_block(mir_memory *memory, const mir_logged_access *store, const mir_term *seed);

/* What up to eight bytes hold, without an access. The reference only lends its premises. */
const mir_term *mir_peek(mir_memory *memory, mir_footprint bytes);
void mir_poke(mir_memory *memory, mir_cell cell);

/* Leaves part of the stack undefined. */
void mir_release(mir_memory *memory, mir_extent extent);

/* True if nothing writes the bytes that a load reads. */
bool mir_reads_constant(const mir_log *log, mir_footprint load);

#endif
