/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The modes of a pool that was filled from text: those that a file defines, and standard ones. */
#ifndef MIR_TEXT_PARSE_MODES_H
#define MIR_TEXT_PARSE_MODES_H

#include "core/ir/expr.h"

/* Text with no NUL in it, or after it. */
typedef struct mir_span {
    const char *text;
    size_t length;
} mir_span;

/* The slot for a name, in a map whose values lead to their names through `name_of`. */
static inline mir_map_value *mir_find_named(mir_arena *arena, mir_map *map, mir_span name,
                                            const char *(*name_of)(const void *, mir_map_value),
                                            const void *context)
{
    for (uint64_t key = mir_hash_text(name.text, name.length);; key++) {
        mir_map_value *slot = mir_map_at(arena, map, key);
        if (!slot->number)
            return slot;
        const char *known = name_of(context, *slot);
        size_t same = 0;
        while (same < name.length && known[same] == name.text[same])
            same++;
        if (same == name.length && !known[same])
            return slot;
    }
}

/* The slot of a mode, which is empty until it is defined or used. */
mir_map_value *mir_find_mode(mir_pool *pool, mir_span name);

/* Both return null if there is none. */
const mir_mode *mir_mode_named(mir_pool *pool, mir_span name);
const mir_mode *mir_integer_mode(mir_pool *pool, uint32_t size);

#endif
