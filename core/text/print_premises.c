/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints the header lines that version 2 adds: licences, symbols, and what is known of aliasing. */
#include <stdlib.h>

#include "core/text/printer.h"

typedef struct entry_list {
    const mir_map_entry *items;
    uint32_t count;
} entry_list;

/* `map` may be null. */
static entry_list sorted_entries(mir_printer *out, const mir_map *map,
                                 int (*order)(const void *, const void *))
{
    if (!map || !map->count)
        return (entry_list){NULL, 0};
    mir_map_entry *entries = MIR_NEW_RAW(out->text->arena, mir_map_entry, map->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value.number)
            entries[count++] = map->entries[i];
    qsort(entries, count, sizeof *entries, order);
    return (entry_list){entries, count};
}

static int by_symbol_name(const void *left, const void *right)
{
    const mir_symbol_facts *a = ((const mir_map_entry *)left)->value.constant;
    const mir_symbol_facts *b = ((const mir_map_entry *)right)->value.constant;
    return strcmp(a->name, b->name);
}

static int by_key(const void *left, const void *right)
{
    uint64_t a = ((const mir_map_entry *)left)->key;
    uint64_t b = ((const mir_map_entry *)right)->key;
    return (a > b) - (a < b);
}

static void put_symbols(mir_printer *out)
{
    entry_list symbols = sorted_entries(out, out->function->symbols, by_symbol_name);
    for (uint32_t i = 0; i < symbols.count; i++) {
        const mir_symbol_facts *facts = symbols.items[i].value.constant;
        mir_put_name(out, "\nsymbol ", facts->name);
        mir_put_flags(out, mir_symbol_words, facts->flags);
        if (facts->base)
            mir_put_name(out, " base=", facts->base);
        mir_put_setting(out, " offset=", facts->offset);
        mir_put_setting(out, " size=", (int64_t)facts->size);
        mir_put_setting(out, " align=", facts->align);
    }
}

static void put_alias_sets(mir_printer *out)
{
    entry_list subsets = sorted_entries(out, out->function->alias_subsets, by_key);
    for (uint32_t i = 0; i < subsets.count; i++) {
        uint64_t key = subsets.items[i].key;
        if (i == 0 || key >> 32 != subsets.items[i - 1].key >> 32) {
            mir_put_number(out, "\nalias-set ", (int64_t)(key >> 32));
            mir_put(out, " contains");
        }
        mir_put_number(out, " ", (uint32_t)key);
    }
}

static void put_within(mir_printer *out, mir_range within)
{
    if (within.size)
        mir_put_number(out, " from=", within.start);
    if (within.size && within.size != MIR_OPEN_ENDED)
        mir_put_number(out, " span=", (int64_t)within.size);
}

static void put_reference(mir_printer *out, const mir_reference *reference)
{
    mir_put_setting(out, " pointer=", reference->pointer);
    mir_put_setting(out, " size=", reference->size);
    put_within(out, reference->within);
    mir_put_setting(out, " base-alias=", reference->base_alias_set);
    mir_put_setting(out, " pointee=", reference->pointee_size);
    mir_put_setting(out, " clique=", reference->clique);
    mir_put_setting(out, " restrict=", reference->restrict_base);
    mir_put_flags(out, mir_reference_words, reference->flags);
    for (uint32_t i = 0; i < reference->variable_count; i++)
        mir_put_number(out, " ", reference->variables[i]);
    for (uint32_t i = 0; i < reference->depth; i++) {
        const mir_level *level = &reference->path[i];
        mir_put_number(out, ", type=", level->type);
        mir_put_flags(out, mir_level_words, level->flags);
        mir_put_setting(out, " alias=", level->alias_set);
        mir_put_setting(out, " size=", level->size);
        put_within(out, level->within);
    }
}

void mir_put_premises(mir_printer *out)
{
    if (out->function->licences) {
        mir_put(out, "\nlicences");
        mir_put_flags(out, mir_licence_words, out->function->licences);
    }
    put_symbols(out);
    put_alias_sets(out);
    for (unsigned i = 0; i < out->references.count; i++) {
        mir_put_number(out, "\nreference ", i + 1);
        put_reference(out, out->references.items[i]);
    }
}
