/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/analysis/kills.h"

#include "core/analysis/rows.h"
#include "core/analysis/steps.h"

mir_flag_finder mir_new_flag_finder(mir_subject *subject, mir_arena *arena)
{
    const mir_liveness *liveness = mir_liveness_of(subject);
    return (mir_flag_finder){
        subject->function, liveness, MIR_NEW_RAW(arena, mir_lanes, liveness->stride),
        MIR_NEW(arena, mir_lanes, mir_stride_for(subject->function->register_limit))};
}

static void start_at_end(const mir_flag_finder *finder, uint32_t index, mir_when annulled)
{
    const mir_function *function = finder->function;
    const mir_block *block = &function->blocks[index];
    const mir_liveness *liveness = finder->liveness;
    memset(finder->row, 0, liveness->stride);
    for (uint32_t s = 0; s < block->successor_count; s++) {
        mir_edge edge = block->successors[s];
        if (annulled != MIR_ALWAYS && mir_annulled_on(edge.kind) != annulled)
            continue;
        mir_add_live_on_edge(function, liveness, edge, finder->row);
        mir_set_cursor live = {.set = mir_live_virtuals(liveness, mir_node_after(function, edge))};
        while (mir_next_in_set(&live))
            finder->live[live.reg] |= live.lanes;
    }
    memcpy(finder->live, finder->row, liveness->hard_count);
    if (liveness->phi_uses)
        for (const mir_phi_use *use = liveness->phi_uses[index]; use; use = use->next)
            finder->live[use->ref->reg] |= use->ref->lanes;
}

/* A step is undone in these stages, each over all of its items. */
typedef enum stage { NEW_READS, JUDGE_WRITES, WRITES, JUDGE_READS, READS, STAGE_COUNT } stage;

static void undo_call(const mir_flag_finder *finder, const mir_insn *insn, stage now)
{
    const mir_machine *machine = finder->function->machine;
    if (now == WRITES && !insn->predicate)
        for (uint32_t reg = 0; reg < machine->register_count && reg < finder->liveness->width;
             reg++)
            if (finder->live[reg])
                finder->live[reg] &= ~mir_lanes_clobbered(machine, insn->call->convention, reg);
    if (now == READS && !(insn->call->flags & MIR_CALL_FAKE))
        mir_unite_rows(finder->live, finder->liveness->call_row,
                       mir_stride_for(machine->register_count));
}

/* Returns the references that this stage shows to be neither kills nor dead. */
static inline uint32_t undo(const mir_flag_finder *finder, const mir_item *item, stage now)
{
    const mir_insn *insn = item->insn;
    uint32_t needed = 0;
    for (uint32_t r = 0; r < insn->ref_count; r++) {
        const mir_ref *ref = &insn->refs[r];
        if (!mir_item_has_ref(item, ref))
            continue;
        mir_lanes *live = &finder->live[ref->reg];
        bool judged = now == JUDGE_WRITES  ? !mir_ref_reads_old(ref)
                      : now == JUDGE_READS ? mir_ref_reads_old(ref)
                                           : false;
        if (judged && *live && r < 32)
            needed |= 1U << r;
        if (now == WRITES)
            *live &= ~ref->killed;
        if ((now == READS && mir_ref_reads_old(ref)) ||
            (now == NEW_READS && (ref->flags & MIR_REF_NEW)))
            *live |= ref->lanes;
    }
    if (mir_item_calls(item))
        undo_call(finder, insn, now);
    return needed;
}

static bool is_phi(const mir_flag_finder *finder, const mir_insn *insn)
{
    return finder->liveness->phi_uses && mir_phis(finder->function->target)->is_phi(insn);
}

static void undo_block(const mir_flag_finder *finder, uint32_t index, mir_when annulled,
                       uint32_t *flags)
{
    const mir_block *block = &finder->function->blocks[index];
    start_at_end(finder, index, annulled);
    for (uint32_t end = block->item_count, first; end > 0; end = first) {
        first = mir_step_start(block, end - 1);
#pragma GCC unroll 5
        for (stage now = end - first > 1 ? NEW_READS : JUDGE_WRITES; now < STAGE_COUNT; now++) {
            for (uint32_t i = first; i < end; i++) {
                const mir_item *item = &block->items[i];
                if (mir_insn_runs(item->insn) && (!annulled || item->when != annulled) &&
                    (now != READS || !is_phi(finder, item->insn)))
                    flags[i] &= ~undo(finder, item, now);
            }
        }
    }
    for (mir_set_cursor live = {.set = mir_live_virtuals(finder->liveness, index)};
         mir_next_in_set(&live);)
        finder->live[live.reg] = 0;
}

/* The references of an item that may have a flag at all. */
static uint32_t candidates(const mir_flag_finder *finder, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    unsigned barred = is_phi(finder, insn) ? MIR_REF_USE : MIR_REF_UNDEF | MIR_REF_NEW;
    uint32_t bits = 0;
    for (uint32_t r = 0; mir_insn_runs(insn) && r < mir_flaggable_refs(insn); r++)
        if (!(insn->refs[r].flags & barred) && mir_item_has_ref(item, &insn->refs[r]))
            bits |= 1U << r;
    return bits;
}

void mir_find_flags(const mir_flag_finder *finder, uint32_t index, uint32_t *flags)
{
    const mir_block *block = &finder->function->blocks[index];
    unsigned whens = 0;
    for (uint32_t i = 0; i < block->item_count; i++) {
        flags[i] = candidates(finder, &block->items[i]);
        whens |= block->items[i].when;
    }
    if (whens == MIR_ALWAYS) {
        undo_block(finder, index, MIR_ALWAYS, flags);
    } else {
        undo_block(finder, index, MIR_IF_TAKEN, flags);
        undo_block(finder, index, MIR_IF_NOT_TAKEN, flags);
    }
}

void mir_recompute_flags(mir_subject *subject)
{
    const mir_function *function = subject->function;
    mir_flag_finder finder = mir_new_flag_finder(subject, subject->arena);
    uint32_t *flags = MIR_NEW_RAW(subject->arena, uint32_t, function->item_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        mir_block *block = &function->blocks[b];
        mir_item *items = MIR_COPY(subject->arena, mir_item, block->items, block->item_count);
        mir_find_flags(&finder, b, flags);
        for (uint32_t i = 0; i < block->item_count; i++)
            items[i].last = flags[i];
        block->items = items;
    }
}
