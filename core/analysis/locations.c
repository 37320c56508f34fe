/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Insns are matched by UID. Between two that both captures hold, a run of new insns takes the
   place of the run of old ones that vanished from the same spot. */
#include "core/analysis/locations.h"

#include "core/analysis/steps.h"

/* A capture's running insns in layout order. */
typedef struct listing {
    const mir_insn **insns;
    uint32_t *blocks;
    uint32_t count;
    mir_map positions; /* By UID, plus one. */
} listing;

static listing list_insns(mir_arena *arena, const mir_function *function)
{
    listing list = {MIR_NEW_RAW(arena, const mir_insn *, function->item_count),
                    MIR_NEW_RAW(arena, uint32_t, function->item_count),
                    0,
                    {0}};
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_item *item = &function->blocks[b].items[i];
            if (!mir_insn_runs(item->insn) || item->phase == MIR_TRANSFER)
                continue;
            list.insns[list.count] = item->insn;
            list.blocks[list.count++] = b;
            mir_map_at(arena, &list.positions, item->insn->uid)->number = list.count;
        }
    }
    return list;
}

static uint32_t position_in(const listing *list, const mir_insn *insn)
{
    return (uint32_t)mir_map_get(&list->positions, insn->uid).number - 1;
}

/* Whether the insn emits code that a debugger could stop at. A plain jump stands for an edge, and
   has whatever location the edge has. */
static bool deserves_location(const mir_insn *insn)
{
    return mir_computes(insn) && (insn->kind != MIR_INSN_JUMP || (insn->has & MIR_HAS_REG));
}

/* The insn with a location among those that vanished from `first` on, or null. */
static const mir_insn *replaced_from(const listing *old, const listing *new, uint32_t first,
                                     mir_location_level level)
{
    const mir_insn *source = NULL;
    uint32_t count = 0;
    for (uint32_t i = first; i < old->count && position_in(new, old->insns[i]) == MIR_NONE; i++) {
        if (!deserves_location(old->insns[i]))
            continue;
        count++;
        if (!source && mir_has_location(old->insns[i]))
            source = old->insns[i];
    }
    return count == 1 || level == MIR_LOCATIONS_ALL ? source : NULL;
}

mir_lost_locations mir_find_lost_locations(mir_arena *arena, const mir_function *before,
                                           const mir_function *after, mir_location_level level)
{
    mir_lost_locations lost = {0};
    if (level == MIR_LOCATIONS_OFF)
        return lost;
    listing old = list_insns(arena, before);
    listing new = list_insns(arena, after);
    const mir_insn *replaced = replaced_from(&old, &new, 0, level);
    mir_lost_location pending = {0};
    for (uint32_t i = 0; i < new.count; i++) {
        const mir_insn *insn = new.insns[i];
        uint32_t position = position_in(&old, insn);
        bool lacks = !mir_has_location(insn) && deserves_location(insn);
        if (position == MIR_NONE) {
            /* One insn of the run that has a location keeps it for all. */
            if (mir_has_location(insn))
                replaced = pending.insn = NULL;
            else if (lacks && replaced && !pending.insn)
                pending = (mir_lost_location){new.blocks[i], insn, replaced};
            continue;
        }
        if (pending.insn)
            *MIR_PUSH(arena, &lost) = pending;
        pending.insn = NULL;
        if (lacks && mir_has_location(old.insns[position]))
            *MIR_PUSH(arena, &lost) = (mir_lost_location){new.blocks[i], insn, old.insns[position]};
        replaced = replaced_from(&old, &new, position + 1, level);
    }
    if (pending.insn)
        *MIR_PUSH(arena, &lost) = pending;
    return lost;
}
