/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps many long arrays that differ little, in room that grows only with their differences.

   An array is cut into runs at places that its items choose, so an insertion changes one run. Equal
   runs are kept once, and the list of an array's runs is packed in the same way. */
#ifndef MIR_SUPPORT_PACKED_H
#define MIR_SUPPORT_PACKED_H

#include "core/support/map.h"

/* To make one, zero it and set the arena. */
typedef struct mir_packer {
    mir_arena *arena;
    mir_map runs; /* By a hash of their bytes. */
    char *buffer;
    size_t used, capacity;
} mir_packer;

typedef struct mir_packed {
    const void *top; /* The items themselves, if there are few. */
    uint32_t count;
    uint16_t top_count, levels;
} mir_packed;

/* Room that lasts until the packer is next cleared. */
void *mir_borrow_room(mir_packer *packer, size_t count, size_t size);

static inline void mir_clear_room(mir_packer *packer)
{
    packer->used = 0;
}

/* The size of an item is a multiple of 8, and its padding is zero. */
mir_packed mir_pack(mir_packer *packer, const void *items, uint32_t count, size_t size);
/* The items, which may be in borrowed room. */
void *mir_unpack(mir_packer *packer, mir_packed packed, size_t size);

#endif
