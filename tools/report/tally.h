/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Counting by name, and remembering what has been counted. Zeroed, both kinds are empty. */
#ifndef MIR_TOOLS_REPORT_TALLY_H
#define MIR_TOOLS_REPORT_TALLY_H

#include "core/support/map.h"
#include "plugin/log/ids.h"

typedef struct tally_row {
    const char *name;
    uint64_t count;
} tally_row;

typedef struct tally {
    MIR_LIST(tally_row) rows;
    mir_map places;
    uint64_t total;
} tally;

/* `name` is copied. */
void add_to_tally(mir_arena *arena, tally *counts, const char *name, uint64_t count);
/* Takes one away. False if there is none. */
bool take_from_tally(tally *counts, const char *name);
/* Largest first, and without the rows of 0. Nothing may be added afterwards. */
void sort_tally(tally *counts);

/* A set of hashes that is small enough to hold one for each compile of a distribution. */
typedef struct hash_set {
    uint64_t *slots;
    size_t count, capacity;
} hash_set;

/* Whether it was new. */
bool add_to_set(mir_arena *arena, hash_set *set, uint64_t hash);
/* Gives back its memory, and leaves it empty. */
void discard_set(mir_arena *arena, hash_set *set);
bool set_has(const hash_set *set, uint64_t hash);

#endif
