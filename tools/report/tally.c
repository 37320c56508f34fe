/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/report/tally.h"

#include <stdlib.h>

void add_to_tally(mir_arena *arena, tally *counts, const char *name, uint64_t count)
{
    mir_map_value *place = mir_map_at(arena, &counts->places, mir_mix_text(0, name));
    if (!place->number) {
        tally_row row = {mir_format(arena, "%s", name), 0};
        *MIR_PUSH(arena, &counts->rows) = row;
        place->number = counts->rows.count;
    }
    counts->rows.items[place->number - 1].count += count;
    counts->total += count;
}

bool take_from_tally(tally *counts, const char *name)
{
    uint64_t place = mir_map_get(&counts->places, mir_mix_text(0, name)).number;
    if (!place || !counts->rows.items[place - 1].count)
        return false;
    counts->rows.items[place - 1].count--;
    counts->total--;
    return true;
}

static int by_count(const void *left, const void *right)
{
    const tally_row *first = left;
    const tally_row *second = right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->name, second->name);
}

void sort_tally(tally *counts)
{
    if (counts->rows.count)
        qsort(counts->rows.items, counts->rows.count, sizeof(tally_row), by_count);
    while (counts->rows.count && !counts->rows.items[counts->rows.count - 1].count)
        counts->rows.count--;
}

/* The lowest bit of an entry is set, so that zero means empty. */
static uint64_t *slot_for(const hash_set *set, uint64_t entry)
{
    size_t index = (entry >> 1) & (set->capacity - 1);
    while (set->slots[index] && set->slots[index] != entry)
        index = (index + 1) & (set->capacity - 1);
    return &set->slots[index];
}

bool set_has(const hash_set *set, uint64_t hash)
{
    return set->count && *slot_for(set, hash | 1);
}

void discard_set(mir_arena *arena, hash_set *set)
{
    mir_discard(arena, set->slots, set->capacity * sizeof *set->slots);
    *set = (hash_set){0};
}

bool add_to_set(mir_arena *arena, hash_set *set, uint64_t hash)
{
    if (set_has(set, hash))
        return false;
    if (set->count >= set->capacity / 4 * 3) {
        hash_set larger = {NULL, set->count, set->capacity ? set->capacity * 2 : 64};
        larger.slots = MIR_NEW(arena, uint64_t, larger.capacity);
        for (size_t i = 0; i < set->capacity; i++)
            if (set->slots[i])
                *slot_for(&larger, set->slots[i]) = set->slots[i];
        discard_set(arena, set);
        *set = larger;
    }
    *slot_for(set, hash | 1) = hash | 1;
    set->count++;
    return true;
}
