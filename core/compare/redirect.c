/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/redirect.h"

#include "core/analysis/predicates.h"
#include "core/compare/cursor.h"
#include "core/compare/doubt.h"
#include "core/compare/identity.h"
#include "core/compare/refute.h"

static uint32_t branch_label(const mir_function *function, const mir_block *block)
{
    uint32_t to = mir_skip_forwarders(function, mir_successor(block, MIR_EDGE_BRANCH));
    return to < MIR_EXIT ? function->blocks[to].label : 0;
}

/* The new version's block with the same insns, if its jump goes to another of the old labels. */
static uint32_t redirected_block(mir_walk *walk, const mir_block *old)
{
    const mir_function *before = walk->world.functions[MIR_BEFORE];
    const mir_function *after = walk->world.functions[MIR_AFTER];
    const mir_item *last = old->item_count ? &old->items[old->item_count - 1] : NULL;
    if (!last || last->insn->kind != MIR_INSN_JUMP || last->phase != MIR_WHOLE || old->case_count)
        return MIR_NONE;
    mir_site site = mir_site_of(&walk->changes, MIR_AFTER, last->insn->uid);
    if (site.block == MIR_NONE)
        return MIR_NONE;
    const mir_block *new = &after->blocks[site.block];
    uint32_t label = branch_label(after, new);
    if (new->item_count != old->item_count || !label || label == branch_label(before, old) ||
        mir_block_with_label(before, label) == MIR_NONE)
        return MIR_NONE;
    for (uint32_t i = 0; i < old->item_count; i++)
        if (old->items[i].insn->uid != new->items[i].insn->uid)
            return MIR_NONE;
    return site.block;
}

/* The old version's insns may be gone, if nothing else led to them. */
static bool ran_untouched_insns(mir_walk *walk)
{
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_state *state = &walk->states[side];
        for (unsigned i = 0; i < state->journal.count; i++) {
            const mir_insn *insn = state->journal.items[i].insn;
            const mir_insn *other = mir_counterpart(&walk->changes, side, insn);
            if (other ? !other->effect_count || other->effects[0] != insn->effects[0]
                      : side == MIR_AFTER)
                return false;
        }
    }
    return true;
}

static bool fails_from(mir_walk *walk, mir_alike *space, uint32_t old, uint32_t new)
{
    const mir_block *block = &walk->world.functions[MIR_BEFORE]->blocks[old];
    uint32_t guide[] = {mir_successor(block, MIR_EDGE_BRANCH), MIR_NONE};
    walk->plan = (mir_plan){.arrive = mir_pass_by, .guide = guide, .guide_length = 1};
    mir_start_alike(walk, space, (mir_site){old, 0}, (mir_site){new, 0});
    walk->from_entry = false;
    for (bool same = mir_explore(walk); !same; same = mir_explore_others(walk))
        if (ran_untouched_insns(walk) && !mir_doubt_about(walk))
            return true;
    return false;
}

/* The new version's block that ends in the same comparison and jump, if the jump now asks another
   question about it. */
static uint32_t reworded_block(mir_walk *walk, const mir_block *old)
{
    const mir_item *last = old->item_count >= 2 ? &old->items[old->item_count - 1] : NULL;
    if (!last || last->insn->kind != MIR_INSN_JUMP || last->phase != MIR_WHOLE)
        return MIR_NONE;
    mir_site site = mir_site_of(&walk->changes, MIR_AFTER, last->insn->uid);
    if (site.block == MIR_NONE)
        return MIR_NONE;
    const mir_block *new = &walk->world.functions[MIR_AFTER]->blocks[site.block];
    const mir_expr *was = mir_jump_target(last->insn);
    const mir_expr *now = mir_jump_target(new->items[site.index].insn);
    if (site.index == 0 || site.index != new->item_count - 1 || !was || !now ||
        was->code != MIR_IF_THEN_ELSE || now->code != MIR_IF_THEN_ELSE ||
        !mir_relations_differ(was->args[0], now->args[0]))
        return MIR_NONE;
    const mir_expr *set = mir_first_effect(last[-1].insn);
    bool compares = set && set->code == MIR_SET && set->args[0] == was->args[0]->args[0];
    return compares && set == mir_first_effect(new->items[site.index - 1].insn) ? site.block
                                                                                : MIR_NONE;
}

static bool branches_otherwise(mir_walk *walk, mir_alike *space, uint32_t old, uint32_t new)
{
    const mir_function *const *functions = walk->world.functions;
    const mir_cursor *cursors = walk->at.cursors;
    walk->plan = (mir_plan){.arrive = mir_pass_by};
    mir_start_alike(walk, space, (mir_site){old, functions[MIR_BEFORE]->blocks[old].item_count - 2},
                    (mir_site){new, functions[MIR_AFTER]->blocks[new].item_count - 2});
    walk->from_entry = false;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        mir_advance(walk, side);
        if (walk->failed || cursors[side].stop != MIR_AT_BRANCH ||
            cursors[side].block != (side == MIR_BEFORE ? old : new))
            return false;
    }
    mir_value was = mir_scalar(cursors[MIR_BEFORE].question);
    const mir_term *now = cursors[MIR_AFTER].question;
    mir_disagreement unused;
    return mir_agree(&walk->world, was, mir_scalar(mir_not(&walk->world.terms, now)), &unused) ==
               MIR_DISAGREE &&
           !mir_require(walk, was, mir_scalar(now), MIR_CHECK_BRANCH,
                        "changes the condition of this branch%s", "") &&
           !mir_doubt_about(walk);
}

bool mir_refute_redirections(mir_walk *walk)
{
    const mir_function *before = walk->world.functions[MIR_BEFORE];
    mir_alike space = {0};
    for (uint32_t old = 0; old < before->block_count; old++) {
        uint32_t new = reworded_block(walk, &before->blocks[old]);
        if (new != MIR_NONE && branches_otherwise(walk, &space, old, new))
            return true;
    }
    for (uint32_t old = 0; old < before->block_count; old++) {
        uint32_t new = redirected_block(walk, &before->blocks[old]);
        if (new != MIR_NONE && fails_from(walk, &space, old, new))
            return true;
    }
    return false;
}
