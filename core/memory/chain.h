/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Escaped memory is a chain of stores on top of an unknown state. Versions that make the same
   stores in the same order have the same state, so disjointness is asked about only where their
   chains differ. */
#ifndef MIR_MEMORY_CHAIN_H
#define MIR_MEMORY_CHAIN_H

#include "core/memory/disjoint.h"

typedef enum mir_store_kind {
    MIR_STORE_NONE, /* The unknown state at the bottom. Its extent is undefined. */
    MIR_STORE_WORD,
    MIR_STORE_BLOCK,   /* The value is a seed from which the bytes follow. */
    MIR_STORE_RELEASE, /* Stack that has become undefined. No pointer is taken to reach it. */
} mir_store_kind;

typedef struct mir_chain {
    const struct mir_chain *earlier;
    const mir_term *state; /* Of memory, after this store. */
    const mir_term *value;
    mir_footprint footprint;
    uint32_t depth;
    mir_store_kind kind;
} mir_chain;

/* Stack below `floor`, which may be null, is undefined. */
const mir_chain *mir_start_chain(mir_space *space, const mir_term *state, const mir_term *floor);

const mir_chain *mir_add_store(mir_space *space, const mir_chain *chain, mir_store_kind kind,
                               mir_footprint footprint, const mir_term *value);

/* True if it is proved that an access may pass the store. */
static inline bool mir_may_pass(const mir_log *log, const mir_chain *store, mir_footprint access)
{
    if (store->kind == MIR_STORE_RELEASE)
        return !mir_extents_overlap(store->footprint.extent, access.extent);
    return mir_disjoint(log, store->footprint, access);
}

/* Bytes that two chains are not proved to agree on, and the latest store of each to them. */
typedef struct mir_difference {
    mir_extent extent;
    const mir_chain *stores[2]; /* One may be null. */
    /* A store of the other version that may overlap them, and that only one has made before. */
    const mir_chain *obstacle;
} mir_difference;

typedef MIR_LIST(mir_difference) mir_differences;

/* Lists every such extent but those within `dead`. The chains have the same bottom. */
void mir_compare_chains(const mir_log *log, const mir_chain *old, const mir_chain *new,
                        mir_extent dead, mir_differences *differences);

/* True if it is proved that an access reads the same from both chains. */
bool mir_chains_agree(const mir_log *log, const mir_chain *a, const mir_chain *b,
                      mir_footprint access);

#endif
