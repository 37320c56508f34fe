/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/reference.h"

/* The members before `hash` have no padding between them, and nor have those of a level. */
enum { PLAIN_BYTES = offsetof(mir_reference, hash) };

static uint64_t fold_words(uint64_t hash, const void *items, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)items + at, sizeof word);
        hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15ULL + word;
    }
    return hash;
}

static uint64_t hash_reference(const mir_reference *reference)
{
    uint64_t hash = fold_words(0, reference, PLAIN_BYTES);
    hash = fold_words(hash, reference->path, reference->depth * sizeof *reference->path);
    for (uint32_t i = 0; i < reference->variable_count; i++)
        hash = hash * 0x100000001b3ULL + reference->variables[i];
    return mir_mix(hash, 0);
}

static bool same_reference(const mir_reference *a, const mir_reference *b)
{
    return mir_same_items(a, b, 1, PLAIN_BYTES) &&
           mir_same_items(a->path, b->path, a->depth, sizeof *a->path) &&
           mir_same_items(a->variables, b->variables, a->variable_count, sizeof *a->variables);
}

const mir_reference *mir_intern_reference(mir_arena *arena, mir_map *known,
                                          const mir_reference *draft)
{
    uint64_t hash = hash_reference(draft);
    uint64_t key = hash;
    for (const mir_reference *other; (other = mir_map_get(known, key).constant); key++)
        if (same_reference(other, draft))
            return other;
    mir_reference *made = MIR_COPY(arena, mir_reference, draft, 1);
    made->hash = hash;
    made->path = MIR_COPY(arena, mir_level, draft->path, draft->depth);
    made->variables = MIR_COPY(arena, uint32_t, draft->variables, draft->variable_count);
    mir_map_at(arena, known, key)->constant = made;
    return made;
}
