/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/same_code.h"

#include "core/analysis/steps.h"

static bool same_item(const mir_item *a, const mir_item *b)
{
    if (a->phase != b->phase || a->when != b->when || a->bond != b->bond)
        return false;
    const mir_insn *old = a->insn;
    const mir_insn *new = b->insn;
    if (old == new)
        return true;
    /* A new note on a pseudo's value is a claim, which has to be judged. */
    if (new->equal &&new->equal != old->equal && (new->has &MIR_HAS_VIRTUAL))
        return false;
    /* A pass may have changed no more than its notes. */
    if (old->uid != new->uid || old->predicate != new->predicate || old->call || new->call ||
        old->effect_count != new->effect_count || old->flags != new->flags ||
        old->note_count != new->note_count)
        return false;
    for (unsigned i = 0; i < old->effect_count; i++)
        if (old->effects[i] != new->effects[i])
            return false;
    for (unsigned i = 0; i < old->note_count; i++)
        if (old->notes[i].value != new->notes[i].value)
            return false;
    return true;
}

bool mir_same_insns(const mir_block *old, const mir_block *new)
{
    for (uint32_t i = 0, j = 0;; i++, j++) {
        while (i < old->item_count && j < new->item_count &&
               old->items[i].insn == new->items[j].insn &&same_item(&old->items[i], &new->items[j]))
            i++, j++;
        i = mir_next_running(old, i);
        j = mir_next_running(new, j);
        if (i == old->item_count || j == new->item_count)
            return i == old->item_count && j == new->item_count;
        if (!same_item(&old->items[i], &new->items[j]))
            return false;
    }
}

static bool same_target(const mir_function *before, uint32_t old, const mir_function *after,
                        uint32_t new)
{
    if (old == MIR_EXIT || new == MIR_EXIT)
        return old == new;
    return before->blocks[old].label == after->blocks[new].label;
}

bool mir_same_block(const mir_function *before, const mir_block *old, const mir_function *after,
                    const mir_block *new)
{
    if (old->successor_count != new->successor_count || old->case_count != new->case_count ||
        !mir_same_insns(old, new))
        return false;
    for (uint32_t i = 0; i < old->successor_count; i++) {
        mir_edge from = old->successors[i];
        mir_edge to = new->successors[i];
        if (from.kind != to.kind || (from.block == MIR_EXIT) != (to.block == MIR_EXIT))
            return false;
        if ((from.kind == MIR_EDGE_BRANCH || from.kind == MIR_EDGE_ABNORMAL) &&
            !same_target(before, from.block, after, to.block))
            return false;
    }
    for (uint32_t i = 0; i < old->case_count; i++)
        if (!same_target(before, old->cases[i], after, new->cases[i]))
            return false;
    return true;
}

bool mir_keeps_pool(mir_arena *arena, const mir_function *before, const mir_function *after)
{
    if (before->datum_count <= after->datum_count &&
        mir_same_items(before->data, after->data, before->datum_count, sizeof(mir_datum)))
        return true;
    mir_map entries = {0};
    for (uint32_t i = 0; i < after->datum_count; i++)
        mir_map_at(arena, &entries, (uintptr_t)after->data[i].address)->constant = &after->data[i];
    for (const mir_datum *old = before->data; old < before->data + before->datum_count; old++) {
        const mir_datum *new = mir_map_get(&entries, (uintptr_t)old->address).constant;
        if (!new || new->value != old->value || new->mode != old->mode)
            return false;
    }
    return true;
}

bool mir_same_code(mir_arena *arena, const mir_function *before, const mir_function *after)
{
    if (before->block_count != after->block_count)
        return false;
    for (uint32_t b = 0; b < after->block_count; b++) {
        const mir_block *old = &before->blocks[b];
        const mir_block *new = &after->blocks[b];
        if (!mir_same_block(before, old, after, new) ||
            (old->successor_count && memcmp(old->successors, new->successors,
                                            old->successor_count * sizeof(mir_edge)) != 0))
            return false;
    }
    return mir_keeps_pool(arena, before, after);
}
