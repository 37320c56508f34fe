/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/listing.h"

mir_listing mir_list_insns(mir_arena *arena, const mir_function *function)
{
    mir_listing list = {.machine = function ? function->machine : NULL};
    for (uint32_t b = 0; function && b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (const mir_item *item = block->items; item < block->items + block->item_count; item++) {
            if (!mir_insn_runs(item->insn) || item->phase == MIR_TRANSFER)
                continue;
            *MIR_PUSH(arena, &list.insns) = item->insn;
            mir_map_at(arena, &list.indexes, item->insn->uid)->number = list.insns.count;
        }
    }
    return list;
}

uint32_t mir_listing_index(const mir_listing *list, const mir_insn *insn)
{
    return insn ? (uint32_t)mir_map_get(&list->indexes, insn->uid).number - 1 : MIR_NONE;
}

const mir_insn *mir_listed_insn(const mir_listing *list, const mir_insn *insn)
{
    uint32_t index = mir_listing_index(list, insn);
    return index < list->insns.count ? list->insns.items[index] : NULL;
}
