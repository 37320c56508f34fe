/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/anchors.h"

/* The first insn that does some work in its own right, not in a delay slot. */
static const mir_insn *leading_insn(const mir_block *block)
{
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        if (mir_insn_runs(insn) && (insn->effect_count != 1 || insn->effects[0]->code != MIR_USE))
            return insn;
    }
    return NULL;
}

static bool has_slots(const mir_block *block)
{
    for (uint32_t i = block->item_count; i-- > 0;)
        if (mir_insn_runs(block->items[i].insn))
            return block->items[i].phase == MIR_TRANSFER;
    return false;
}

static bool follows_slots(const mir_function *function, const mir_block *block)
{
    for (uint32_t p = 0; p < block->predecessor_count; p++)
        if (has_slots(&function->blocks[block->predecessors[p].block]))
            return true;
    return false;
}

/* A delay slot filled from a block's start moves the join past the insns that it took. */
static mir_site site_after_stolen_insns(mir_walk *walk, uint32_t new_block, const mir_insn *leader)
{
    mir_site site = mir_site_of(&walk->changes, MIR_OLD, leader->uid);
    if (site.block == MIR_NONE)
        return site;
    const mir_block *block = &walk->functions[MIR_OLD]->blocks[site.block];
    uint32_t earliest = site.index;
    uint32_t first_running = site.index;
    for (uint32_t i = site.index; i-- > 0;) {
        const mir_insn *insn = block->items[i].insn;
        if (!mir_insn_runs(insn))
            continue;
        first_running = i;
        if (mir_site_of(&walk->changes, MIR_NEW, insn->uid).block == new_block)
            earliest = i;
    }
    site.index = earliest == first_running ? 0 : earliest;
    return site;
}

static mir_site anchor_of(mir_walk *walk, uint32_t index)
{
    const mir_function *before = walk->functions[MIR_OLD];
    const mir_function *after = walk->functions[MIR_NEW];
    const mir_block *block = &after->blocks[index];
    mir_site site = {MIR_NONE, 0};
    if (block->note)
        site.block = mir_block_with_note(before, block->note);
    if (block->label && site.block == MIR_NONE)
        site.block = mir_block_with_label(before, block->label);
    else if (!block->note && block->predecessor_count > 1)
        site.block = mir_block_with_id(before, block->id);
    if (block->predecessor_count < 2 &&
        (site.block == MIR_NONE || before->blocks[site.block].predecessor_count < 2))
        return (mir_site){MIR_NONE, 0};
    if (!follows_slots(after, block))
        return site;
    const mir_insn *leader = leading_insn(block);
    if (!leader)
        return (mir_site){MIR_NONE, 0};
    if (site.block != MIR_NONE && leading_insn(&before->blocks[site.block]) == leader)
        return site;
    mir_site moved = site_after_stolen_insns(walk, index, leader);
    return moved.block != MIR_NONE && moved.index < 32 ? moved : site;
}

bool mir_is_forwarder(const mir_block *block)
{
    if (block->successor_count != 1 || block->successors[0].block == MIR_EXIT ||
        block->successors[0].kind > MIR_EDGE_BRANCH)
        return false;
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        if (mir_insn_runs(insn) && (insn->kind != MIR_INSN_JUMP || insn->has != MIR_HAS_LABEL))
            return false;
    }
    return true;
}

uint32_t mir_skip_forwarders(const mir_function *function, uint32_t block)
{
    for (int hops = 0; hops < 16 && block < MIR_EXIT && mir_is_forwarder(&function->blocks[block]);
         hops++)
        block = function->blocks[block].successors[0].block;
    return block;
}

static void name_tables_in(mir_walk *walk, const mir_function *function, const mir_expr *expr,
                           uint64_t name)
{
    if (expr->code == MIR_LABEL) {
        uint32_t block = mir_block_with_label(function, expr->number);
        if (block == MIR_NONE || function->blocks[block].predecessor_count == 0)
            mir_map_at(walk->arena, &walk->environment.label_names, (uint64_t)expr->number)
                ->number = name;
    }
    for (unsigned i = 0; (expr->has & MIR_HAS_LABEL) && i < expr->count; i++)
        name_tables_in(walk, function, expr->args[i], name);
}

static uint32_t count_tables(const mir_function *function)
{
    uint32_t count = 0;
    for (uint32_t b = 0; b < function->block_count; b++)
        count += function->blocks[b].case_count != 0;
    return count;
}

/* If a pass merges jump tables, all of one size share a name. Their cases are still compared. */
static void name_tables(mir_walk *walk)
{
    const mir_function *before = walk->functions[MIR_OLD];
    if (count_tables(before) <= count_tables(walk->functions[MIR_NEW]))
        return;
    for (uint32_t b = 0; b < before->block_count; b++) {
        const mir_block *block = &before->blocks[b];
        for (uint32_t i = 0; block->case_count && i < block->item_count; i++) {
            const mir_insn *insn = block->items[i].insn;
            for (unsigned e = 0; insn->kind == MIR_INSN_JUMP && e < insn->effect_count; e++)
                name_tables_in(walk, before, insn->effects[e], mir_mix(MIR_PC, block->case_count));
        }
    }
}

void mir_find_anchors(mir_walk *walk)
{
    mir_arena *arena = walk->arena;
    uint32_t count = walk->functions[MIR_NEW]->block_count;
    walk->anchors = MIR_NEW_RAW(arena, mir_site, count);
    walk->anchored_items = MIR_NEW(arena, uint32_t, walk->functions[MIR_OLD]->block_count);
    name_tables(walk);
    for (uint32_t b = 0; b < count; b++) {
        mir_site site = walk->anchors[b] = anchor_of(walk, b);
        if (site.block != MIR_NONE)
            walk->anchored_items[site.block] |= (uint32_t)1 << site.index;
    }
}
