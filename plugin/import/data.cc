/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The constant memory that a function reads. */
#include "plugin/import/state.h"

void import_pool_entry(rtx symbol, const mir_expr *address)
{
    if (!CONSTANT_POOL_ADDRESS_P(symbol) || mir_map_get(&importer.pooled, address->hash).number)
        return;
    mir_arena *arena = &importer.pool->arena;
    mir_map_at(arena, &importer.pooled, address->hash)->number = 1;
    mir_datum datum = {address, import_expr(get_pool_constant(symbol)),
                       import_mode(get_pool_mode(symbol))};
    *MIR_PUSH(arena, &importer.data) = datum;
}

void attach_data(mir_function *function)
{
    function->data = importer.data.items;
    function->datum_count = importer.data.count;
}
