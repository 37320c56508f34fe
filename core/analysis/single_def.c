/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/analysis/single_def.h"

#include "core/analysis/steps.h"

/* One reference in one item, or with no item, a read at the end of the block. A register's sites
   are listed from the end of the function to its start. */
typedef struct site {
    const struct site *earlier;
    mir_item *item;
    uint32_t block, step, ref;
    bool by_phi;
} site;

/* Each holds the number of the last query for which it was true. */
typedef struct block_marks {
    uint32_t live_in, live_out;
} block_marks;

struct mir_use_index {
    const mir_function *function;
    const site **sites; /* By register. */
    block_marks *marks;
    uint32_t *entered; /* The blocks that the register is live into. */
    uint32_t entered_count;
    uint32_t query;
};

static void add_site(mir_arena *arena, mir_use_index *index, uint64_t reg, site place)
{
    if (reg < index->function->machine->register_count || reg >= index->function->register_limit)
        return;
    place.earlier = index->sites[reg];
    index->sites[reg] = MIR_COPY(arena, site, &place, 1);
}

static void index_block(mir_arena *arena, mir_use_index *index, uint32_t b)
{
    const mir_function *function = index->function;
    const mir_block *block = &function->blocks[b];
    uint32_t step = 0;
    for (uint32_t i = 0; i < block->item_count; i++) {
        mir_item *item = (mir_item *)&block->items[i];
        bool by_phi = mir_phis(function->target)->is_phi(item->insn);
        step += item->bond != MIR_SAME_STEP;
        for (uint32_t r = 0; r < item->insn->ref_count; r++)
            if (mir_item_has_ref(item, &item->insn->refs[r]))
                add_site(arena, index, item->insn->refs[r].reg,
                         (site){NULL, item, b, step, r, by_phi});
    }
    for (uint32_t s = 0; s < block->successor_count; s++)
        if (block->successors[s].block == MIR_EXIT)
            for (uint32_t r = 0; r < function->abi.results.count; r++)
                add_site(arena, index, (uint64_t)function->abi.results.items[r]->number,
                         (site){.block = b});
}

mir_use_index *mir_index_uses(mir_arena *arena, const mir_function *function)
{
    mir_use_index *index = MIR_NEW(arena, mir_use_index, 1);
    index->function = function;
    index->sites = MIR_NEW(arena, const site *, function->register_limit);
    index->marks = MIR_NEW(arena, block_marks, function->block_count);
    index->entered = MIR_NEW_RAW(arena, uint32_t, function->block_count);
    const mir_phi_use *const *phi_uses = mir_find_phi_uses(arena, function);
    for (uint32_t b = 0; b < function->block_count; b++) {
        index_block(arena, index, b);
        for (const mir_phi_use *use = phi_uses ? phi_uses[b] : NULL; use; use = use->next)
            add_site(arena, index, use->ref->reg, (site){.block = b});
    }
    return index;
}

static unsigned flags_at(const site *place)
{
    if (!place->item || !mir_insn_runs(place->item->insn))
        return 0;
    unsigned flags = place->item->insn->refs[place->ref].flags;
    return (flags & MIR_REF_USE) && (place->by_phi || (flags & MIR_REF_UNDEF)) ? 0 : flags;
}

static bool reads_old(const site *place)
{
    return (flags_at(place) & (MIR_REF_USE | MIR_REF_NEW)) == MIR_REF_USE;
}

static void enter(mir_use_index *index, uint32_t block, uint32_t home)
{
    if (block == home || index->marks[block].live_in == index->query)
        return;
    index->marks[block].live_in = index->query;
    index->entered[index->entered_count++] = block;
}

/* Walks back from the uses to the block of the definition. */
static void mark_blocks(mir_use_index *index, const site *last)
{
    uint32_t home = MIR_NONE;
    for (const site *place = last; place; place = place->earlier)
        if (flags_at(place) & MIR_REF_DEF)
            home = place->block;
    for (const site *place = last; place; place = place->earlier) {
        if (!place->item)
            index->marks[place->block].live_out = index->query;
        if (!place->item || reads_old(place))
            enter(index, place->block, home);
    }
    for (uint32_t i = 0; i < index->entered_count; i++) {
        const mir_block *block = &index->function->blocks[index->entered[i]];
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            index->marks[block->predecessors[p].block].live_out = index->query;
            enter(index, block->predecessors[p].block, home);
        }
    }
}

/* Flags the sites of one step, given whether the register is `live` after it. Updates that, and
   returns the last site of an earlier step. */
static const site *flag_step(const site *last, bool *live)
{
    const site *end = last;
    unsigned all = 0;
    bool read = false;
    for (; end && end->item && end->block == last->block && end->step == last->step;
         end = end->earlier) {
        all |= flags_at(end);
        read |= reads_old(end);
    }
    bool dead = !*live && !(all & MIR_REF_NEW);
    bool killed = dead || (all & MIR_REF_DEF);
    for (const site *place = last; place != end; place = place->earlier) {
        uint32_t bit = place->ref < 32 ? 1U << place->ref : 0;
        bool flagged = flags_at(place) & MIR_REF_DEF ? dead : killed && reads_old(place);
        place->item->last = flagged ? place->item->last | bit : place->item->last & ~bit;
    }
    *live = read || !killed;
    return end;
}

mir_single_liveness mir_recompute_single_def(mir_use_index *index, uint32_t reg)
{
    const site *place = reg < index->function->register_limit ? index->sites[reg] : NULL;
    index->query++;
    index->entered_count = 0;
    mark_blocks(index, place);
    while (place) {
        uint32_t block = place->block;
        bool live = index->marks[block].live_out == index->query;
        while (place && place->block == block)
            place = place->item ? flag_step(place, &live) : place->earlier;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < index->entered_count; i++)
        if (index->marks[index->entered[i]].live_out == index->query)
            index->entered[count++] = index->entered[i];
    return (mir_single_liveness){index->entered, count};
}
