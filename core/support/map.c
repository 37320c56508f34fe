/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/support/map.h"

/* From this many entries on, memory counts for more than short probes and few moves. */
enum { LARGE = 2048 };

uint64_t mir_hash_text(const char *text, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = (hash + (unsigned char)text[i]) * 0x100000001b3ULL;
    return mir_mix(hash, 0);
}

static uint32_t room_in(uint32_t capacity)
{
    return capacity < LARGE ? capacity / 2 : capacity / 4 * 3;
}

void mir_map_reserve(mir_arena *arena, mir_map *map, uint32_t count)
{
    if (count <= room_in(map->capacity))
        return;
    mir_map larger = {NULL, 0,
                      map->capacity ? map->capacity * (map->capacity < LARGE ? 4 : 1) : 32};
    for (; room_in(larger.capacity) < count; larger.capacity *= 2)
        if (larger.capacity >> 31)
            mir_arena_exhausted(arena);
    larger.entries = MIR_NEW(arena, mir_map_entry, larger.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value.number) {
            *mir_map_probe(&larger, map->entries[i].key) = map->entries[i];
            larger.count++;
        }
    }
    mir_discard(arena, map->entries, map->capacity * sizeof *map->entries);
    *map = larger;
}

mir_map_value *mir_map_at(mir_arena *arena, mir_map *map, uint64_t key)
{
    if (map->count >= room_in(map->capacity))
        mir_map_reserve(arena, map, map->count + 1);
    mir_map_entry *entry = mir_map_probe(map, key);
    if (!entry->value.number) {
        entry->key = key;
        map->count++;
    }
    return &entry->value;
}

void mir_map_clear(mir_map *map)
{
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}
