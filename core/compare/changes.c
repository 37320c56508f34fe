/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/changes.h"

static void index_sites(mir_changes *changes, int side)
{
    const mir_function *function = changes->functions[side];
    changes->indexed[side] = true;
    mir_map_reserve(changes->arena, &changes->sites[side], function->item_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (uint32_t i = 0; i < block->item_count; i++)
            if (mir_insn_runs(block->items[i].insn) && block->items[i].phase != MIR_TRANSFER)
                mir_map_at(changes->arena, &changes->sites[side], block->items[i].insn->uid)
                    ->number = (uint64_t)(b + 1) << 32 | i;
    }
}

mir_site mir_site_of(mir_changes *changes, int side, uint32_t uid)
{
    if (!changes->indexed[side])
        index_sites(changes, side);
    uint64_t packed = mir_map_get(&changes->sites[side], uid).number;
    return (mir_site){(uint32_t)(packed >> 32) - 1, (uint32_t)packed};
}

const mir_insn *mir_counterpart(mir_changes *changes, int side, const mir_insn *insn)
{
    mir_site site = mir_site_of(changes, !side, insn->uid);
    if (site.block == MIR_NONE)
        return NULL;
    return changes->functions[!side]->blocks[site.block].items[site.index].insn;
}

bool mir_has_predicates(mir_changes *changes)
{
    const mir_function *after = changes->functions[MIR_NEW];
    for (uint32_t b = 0; !changes->sought_predicates && b < after->block_count; b++)
        for (uint32_t i = 0; i < after->blocks[b].item_count; i++)
            changes->has_predicates |= after->blocks[b].items[i].insn->predicate != NULL;
    changes->sought_predicates = true;
    return changes->has_predicates;
}
