/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/function.h"

#include "core/ir/notes.h"

const char *mir_property_name(unsigned index)
{
    static const char *const names[MIR_PROPERTY_COUNT] = {
        "ssa",
        "no-phis",
        "tied-ops-rewritten",
        "no-vregs",
        "legalized",
        "tracks-liveness",
        "frame-laid-out",
        "packetized",
        "failed-isel",
        "fails-verification",
        "tracks-kills",
        "register-stacked",
        "final",
        "cfglayout",
        "modes-switched",
        "vectors-configured",
    };
    return names[index];
}

uint32_t mir_successor(const mir_block *block, mir_edge_kind kind)
{
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (block->successors[i].kind == kind)
            return block->successors[i].block;
    return MIR_NONE;
}

const mir_expr *mir_aligned_register(const mir_note *note)
{
    const mir_expr *rounded = note->value;
    if (!rounded || rounded->code != MIR_AND || strcmp(note->name, MIR_NOTE_ALIGNED) != 0)
        return NULL;
    const mir_expr *reg = rounded->args[0];
    const mir_expr *mask = rounded->args[1];
    return reg->code == MIR_REG && reg->span == 1 && mask->code == MIR_CONST && mask->number < 0
               ? reg
               : NULL;
}

static void link_predecessors(mir_arena *arena, mir_function *function)
{
    mir_block *blocks = function->blocks;
    size_t total = 0;
    for (uint32_t b = 0; b < function->block_count; b++)
        blocks[b].predecessor_count = 0;
    for (uint32_t b = 0; b < function->block_count; b++) {
        total += blocks[b].successor_count;
        for (uint32_t s = 0; s < blocks[b].successor_count; s++)
            if (blocks[b].successors[s].block != MIR_EXIT)
                blocks[blocks[b].successors[s].block].predecessor_count++;
    }
    mir_edge *edges = MIR_NEW_RAW(arena, mir_edge, total);
    size_t used = 0;
    for (uint32_t b = 0; b < function->block_count; b++) {
        blocks[b].predecessors = edges + used;
        used += blocks[b].predecessor_count;
        blocks[b].predecessor_count = 0;
    }
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t s = 0; s < blocks[b].successor_count; s++) {
            mir_edge edge = blocks[b].successors[s];
            if (edge.block == MIR_EXIT)
                continue;
            mir_block *to = &blocks[edge.block];
            edges[to->predecessors - edges + to->predecessor_count++] = (mir_edge){b, edge.kind};
        }
    }
}

static void raise_limits(mir_function *function, const mir_block *block)
{
    uint32_t limit = function->register_limit;
    uint32_t highest = function->highest_uid;
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        highest = insn->uid > highest ? insn->uid : highest;
        for (uint32_t r = 0; (insn->has & (MIR_HAS_VIRTUAL | MIR_HAS_CALL)) && r < insn->ref_count;
             r++)
            limit = insn->refs[r].reg >= limit ? insn->refs[r].reg + 1 : limit;
    }
    function->register_limit = limit;
    function->highest_uid = highest;
}

const mir_insn *mir_last_running(const mir_block *block)
{
    for (uint32_t i = block->item_count; i-- > 0;)
        if (mir_insn_runs(block->items[i].insn))
            return block->items[i].insn;
    return NULL;
}

static bool ends_in_wide_goto(const mir_block *block)
{
    enum { FEWEST_DESTINATIONS = 8 };
    if (block->successor_count < FEWEST_DESTINATIONS || block->case_count)
        return false;
    const mir_insn *jump = mir_last_running(block);
    return jump && jump->kind == MIR_INSN_JUMP && !jump->predicate && !(jump->has & MIR_HAS_LABEL);
}

static bool has_only_branch_edges(const mir_block *block)
{
    for (uint32_t s = 0; s < block->successor_count; s++)
        if (block->successors[s].kind != MIR_EDGE_BRANCH)
            return false;
    return true;
}

static void find_dispatchers(mir_function *function)
{
    const mir_block *first = NULL;
    function->dispatcher = MIR_NONE;
    function->dispatcher_count = 0;
    for (uint32_t b = 0; b < function->block_count; b++) {
        mir_block *block = &function->blocks[b];
        if (!ends_in_wide_goto(block))
            continue;
        if (!first && has_only_branch_edges(block)) {
            first = block;
            function->dispatcher = b;
        }
        if (first && block->successor_count == first->successor_count &&
            mir_same_items(block->successors, first->successors, first->successor_count,
                           sizeof(mir_edge))) {
            block->successors = first->successors;
            function->dispatcher_count++;
        }
    }
}

void mir_link_function(mir_arena *arena, mir_function *function)
{
    find_dispatchers(function);
    link_predecessors(arena, function);
    function->labels = function->ids = function->block_notes = (mir_map){0};
    mir_map_reserve(arena, &function->ids, function->block_count);
    mir_map_reserve(arena, &function->labels, function->block_count / 2);
    if (!(function->properties & MIR_NO_VREGS))
        mir_map_reserve(arena, &function->block_notes, function->block_count);
    function->register_limit = function->machine->register_count;
    function->item_count = function->highest_uid = 0;
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        mir_map_at(arena, &function->ids, block->id)->number = b + 1;
        if (block->label)
            mir_map_at(arena, &function->labels, block->label)->number = b + 1;
        if (block->note)
            mir_map_at(arena, &function->block_notes, block->note)->number = b + 1;
        function->item_count += block->item_count;
        raise_limits(function, block);
    }
}
