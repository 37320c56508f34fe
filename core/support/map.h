/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A hash map from 64-bit keys to pointers or numbers, in an arena. A zeroed map is empty. A copy
   of a map is good only until either has a key added. */
#ifndef MIR_SUPPORT_MAP_H
#define MIR_SUPPORT_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "core/support/arena.h"

/* All zero means absent. */
typedef union mir_map_value {
    uint64_t number;
    void *pointer;
    const void *constant;
} mir_map_value;

typedef struct mir_map_entry {
    uint64_t key;
    mir_map_value value;
} mir_map_entry;

typedef struct mir_map {
    mir_map_entry *entries;
    uint32_t count, capacity;
} mir_map;

/* Folds `value` into `hash`. Hashes never depend on addresses, so that results repeat. */
static inline uint64_t mir_mix(uint64_t hash, uint64_t value)
{
    uint64_t mixed = (hash * 0x2545f4914f6cdd1dULL + value + 1) * 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93ULL;
    return mixed ^ (mixed >> 29);
}

uint64_t mir_hash_text(const char *text, size_t length);

/* Where `key` is or would go, in a map that has room. */
static inline mir_map_entry *mir_map_probe(const mir_map *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1;
    uint32_t index = (uint32_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15ULL) >> 32) & mask;
    while (map->entries[index].value.number && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static inline mir_map_value mir_map_get(const mir_map *map, uint64_t key)
{
    const mir_map_value absent = {0};
    return map->count ? mir_map_probe(map, key)->value : absent;
}

/* The value for `key`, which the caller makes non-zero before it uses the map again. */
mir_map_value *mir_map_at(mir_arena *arena, mir_map *map, uint64_t key);
/* Makes room for this many keys in all, which is quicker than growing to it. */
void mir_map_reserve(mir_arena *arena, mir_map *map, uint32_t count);
void mir_map_clear(mir_map *map);

#endif
