/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/text/parse_modes.h"

#include "core/text/spelling.h"

static const char *mode_name(const void *unused, mir_map_value value)
{
    (void)unused;
    return ((const mir_mode *)value.constant)->name;
}

mir_map_value *mir_find_mode(mir_pool *pool, mir_span name)
{
    return mir_find_named(&pool->arena, &pool->modes, name, mode_name, NULL);
}

const mir_mode *mir_mode_named(mir_pool *pool, mir_span name)
{
    mir_map_value *slot = mir_find_mode(pool, name);
    if (slot->constant)
        return slot->constant;
    const mir_mode *standard = mir_standard_mode(name.text, name.length);
    slot->constant = standard;
    if (!standard || !standard->element)
        return standard;
    /* The file may have its own idea of the element. */
    mir_mode *vector = MIR_COPY(&pool->arena, mir_mode, standard, 1);
    slot->constant = vector;
    const char *element = standard->element->name;
    vector->element = mir_mode_named(pool, (mir_span){element, strlen(element)});
    return vector;
}

const mir_mode *mir_integer_mode(mir_pool *pool, uint32_t size)
{
    static const mir_word names[] = {{"QI", 1},  {"HI", 2},  {"SI", 4}, {"DI", 8},
                                     {"TI", 16}, {"OI", 32}, {NULL, 0}};
    const char *name = mir_word_for(names, size);
    const mir_mode *mode = name ? mir_mode_named(pool, (mir_span){name, strlen(name)}) : NULL;
    return mode && mode->kind == MIR_MODE_INT && mode->size == size ? mode : NULL;
}
