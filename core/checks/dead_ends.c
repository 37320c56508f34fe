/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/checks/dead_ends.h"

#include "core/analysis/steps.h"

enum { UNKNOWN, GOES_ON, MAY_END };

typedef MIR_LIST(uint32_t) block_list;

static const mir_insn *last_insn(const mir_block *block)
{
    for (uint32_t i = block->item_count; i-- > 0;)
        if (mir_insn_runs(block->items[i].insn))
            return block->items[i].insn;
    return NULL;
}

/* Whether the block has no successor, though its last insn would let control go on. */
static bool ends_in_nothing(const mir_block *block)
{
    if (block->successor_count)
        return false;
    const mir_insn *last = last_insn(block);
    if (!last)
        return true;
    if (last->call)
        return !(last->call->flags & (MIR_CALL_NORETURN | MIR_CALL_SIBLING));
    return last->kind != MIR_INSN_JUMP &&
           !(last->effect_count && last->effects[0]->code == MIR_TRAP_IF);
}

/* For each block, how many of its edges do not lead only to dead ends. */
static const uint32_t *count_live_edges(mir_arena *arena, const mir_function *function)
{
    uint32_t *live = MIR_NEW_RAW(arena, uint32_t, function->block_count);
    block_list doomed = {0};
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        live[b] = block->successor_count ? block->successor_count : !ends_in_nothing(block);
        if (!live[b])
            *MIR_PUSH(arena, &doomed) = b;
    }
    while (doomed.count) {
        const mir_block *block = &function->blocks[doomed.items[--doomed.count]];
        for (uint32_t p = 0; p < block->predecessor_count; p++)
            if (--live[block->predecessors[p].block] == 0)
                *MIR_PUSH(arena, &doomed) = block->predecessors[p].block;
    }
    return live;
}

/* By UID, whether a dead end may come next after each insn. The entry has the key MIR_NONE. */
static mir_map find_fates(mir_arena *arena, const mir_function *function)
{
    const uint32_t *live = count_live_edges(arena, function);
    mir_map fates = {0};
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (uint32_t i = 0; i < block->item_count; i++)
            mir_map_at(arena, &fates, block->items[i].insn->uid)->number =
                live[b] ? GOES_ON : MAY_END;
        if (live[b] < block->successor_count && last_insn(block))
            mir_map_at(arena, &fates, last_insn(block)->uid)->number = MAY_END;
        if (b == 0)
            mir_map_at(arena, &fates, MIR_NONE)->number = live[b] ? GOES_ON : MAY_END;
    }
    return fates;
}

/* Walks back from a block to the nearest insns that the earlier capture had too. */
static bool was_dead_end(mir_arena *arena, const mir_function *function, const mir_map *fates,
                         uint32_t start)
{
    block_list waiting = {0};
    mir_map queued = {0};
    *MIR_PUSH(arena, &waiting) = start;
    while (waiting.count) {
        uint32_t index = waiting.items[--waiting.count];
        const mir_block *block = &function->blocks[index];
        uint64_t fate = UNKNOWN;
        for (uint32_t i = block->item_count; fate == UNKNOWN && i-- > 0;)
            if (mir_computes(block->items[i].insn))
                fate = mir_map_get(fates, block->items[i].insn->uid).number;
        if (fate == UNKNOWN && index == 0)
            fate = mir_map_get(fates, MIR_NONE).number;
        if (fate == GOES_ON)
            return false;
        for (uint32_t p = 0; fate == UNKNOWN && p < block->predecessor_count; p++)
            if (!mir_map_at(arena, &queued, block->predecessors[p].block)->number++)
                *MIR_PUSH(arena, &waiting) = block->predecessors[p].block;
    }
    return true;
}

void mir_keep_dead_ends(mir_arena *scratch, const mir_function *earlier, mir_function *later)
{
    mir_map fates = {0};
    for (uint32_t b = 0; b < later->block_count; b++) {
        mir_block *block = &later->blocks[b];
        if ((block->flags & MIR_BLOCK_BARRIER) || (b && !block->predecessor_count) ||
            !ends_in_nothing(block))
            continue;
        if (!fates.count)
            fates = find_fates(scratch, earlier);
        if (was_dead_end(scratch, later, &fates, b))
            block->flags |= MIR_BLOCK_BARRIER;
    }
}
