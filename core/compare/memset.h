/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls of memset with a constant length. Dead store elimination takes them for stores. */
#ifndef MIR_COMPARE_MEMSET_H
#define MIR_COMPARE_MEMSET_H

#include "core/compare/walk.h"

typedef struct mir_memset {
    const mir_term *address; /* Null if the call is not one. */
    const mir_term *byte;
    uint64_t size;
} mir_memset;

/* For the call that the old version is at. */
mir_memset mir_memset_here(mir_walk *walk);

/* Makes its stores in both versions. */
void mir_run_memset(mir_walk *walk, mir_memset call);

#endif
