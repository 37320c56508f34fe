/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/branch.h"

#include "core/compare/anchors.h"
#include "core/compare/edges.h"
#include "core/compare/hunks.h"
#include "core/compare/loops.h"
#include "core/compare/obligation.h"

enum { LONE_TURNS = 4 };

/* Which versions take a branch, and whether the new one's question is the other way round. */
typedef struct choice {
    bool involved[2];
    bool reversed;
} choice;

static const mir_term *oriented(mir_walk *walk, const mir_term *condition, bool truth)
{
    return truth ? condition : mir_not(&walk->environment.terms, condition);
}

static void go(mir_walk *walk, choice way, bool truth)
{
    mir_path *path = &walk->environment.path;
    mir_cursor *cursors = walk->at.cursors;
    if (way.involved[MIR_OLD] && way.involved[MIR_NEW] && mir_at_jump(&cursors[MIR_OLD]) &&
        mir_at_jump(&cursors[MIR_NEW]))
        mir_plan_cut(walk);
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        if (!way.involved[side])
            continue;
        bool answer = truth != (way.reversed && side == MIR_NEW);
        if (mir_truth_of(path, cursors[side].question) == MIR_OPEN)
            mir_assume(path, oriented(walk, cursors[side].question, answer));
        mir_answer_question(&cursors[side], answer);
    }
}

static void fork_to(mir_walk *walk, choice way, bool truth, bool is_infeasible)
{
    mir_progress at = walk->at;
    const mir_fact *facts = walk->environment.path.facts;
    go(walk, way, truth);
    walk->at.is_infeasible |= is_infeasible;
    mir_fork(walk);
    walk->at = at;
    walk->environment.path.facts = facts;
}

static void split(mir_walk *walk, choice way, mir_truth truth)
{
    if (truth == MIR_OPEN)
        fork_to(walk, way, true, false);
    go(walk, way, truth == MIR_TRUE);
}

/* A witness looks past blocks that only lead on, which the pass may have added or removed. */
static uint32_t label_reached(const mir_walk *walk, int side, uint32_t block)
{
    const mir_function *function = walk->functions[side];
    uint32_t end =
        walk->plan.guide && block < MIR_EXIT ? mir_skip_forwarders(function, block) : block;
    uint32_t label = mir_label_of(function, end);
    return label ? label : mir_label_of(function, block);
}

mir_truth mir_jump_is_reversed(const mir_walk *walk)
{
    const mir_cursor *old = &walk->at.cursors[MIR_OLD];
    const mir_cursor *new = &walk->at.cursors[MIR_NEW];
    if (!mir_at_jump(old) || !mir_at_jump(new) || old->jump->uid != new->jump->uid || walk->loops)
        return MIR_OPEN;
    /* A jump over one insn may be reversed, with that insn in a slot that it annuls. */
    if (new->index < mir_cursor_block(walk, MIR_NEW)->item_count)
        return MIR_OPEN;
    uint32_t taken = label_reached(walk, MIR_OLD, old->taken);
    uint32_t not_taken = label_reached(walk, MIR_OLD, old->not_taken);
    uint32_t new_taken = label_reached(walk, MIR_NEW, new->taken);
    bool same = taken && taken == new_taken;
    bool reversed = (not_taken && not_taken == new_taken) ||
                    (taken && taken == label_reached(walk, MIR_NEW, new->not_taken));
    if (same == reversed)
        return MIR_OPEN;
    return reversed ? MIR_TRUE : MIR_FALSE;
}

/* Takes the two branches as one, if they are. */
static bool pair_branches(mir_walk *walk)
{
    mir_path *path = &walk->environment.path;
    const mir_cursor *cursors = walk->at.cursors;
    const mir_term *old = cursors[MIR_OLD].question;
    const mir_term *new = cursors[MIR_NEW].question;
    mir_truth truth = mir_truth_of(path, old);
    mir_truth reversed = mir_jump_is_reversed(walk);
    choice both = {{true, true}, reversed == MIR_TRUE};
    if (reversed != MIR_OPEN) {
        if (mir_require_same(walk, mir_scalar(old), mir_scalar(oriented(walk, new, !both.reversed)),
                             MIR_CHECK_BRANCH))
            return true;
        if (truth != MIR_OPEN && walk->plan.takes_both_ways)
            fork_to(walk, both, truth == MIR_FALSE, true);
    } else if (truth != MIR_OPEN || mir_truth_of(path, new) != MIR_OPEN) {
        if (truth == MIR_OPEN || mir_truth_of(path, new) == MIR_OPEN ||
            !mir_at_jump(&cursors[MIR_OLD]) || !mir_at_jump(&cursors[MIR_NEW]) ||
            cursors[MIR_OLD].jump->uid != cursors[MIR_NEW].jump->uid)
            return false;
        both.reversed = truth != mir_truth_of(path, new);
    } else {
        both.reversed = old->sample.value != new->sample.value;
        if (mir_is_undefined(old) || !mir_agrees(walk, old, oriented(walk, new, !both.reversed))) {
            both.reversed = !both.reversed;
            if (mir_is_undefined(old) || !path->facts ||
                !mir_agrees(walk, old, oriented(walk, new, !both.reversed)))
                return false;
        }
    }
    split(walk, both, truth);
    return true;
}

/* Follows unpaired branches whose conditions are known. */
static bool follow_known_branches(mir_walk *walk, const bool *involved)
{
    mir_cursor *cursors = walk->at.cursors;
    mir_truth truths[2];
    for (int side = MIR_OLD; side <= MIR_NEW; side++)
        truths[side] = involved[side]
                           ? mir_truth_of(&walk->environment.path, cursors[side].question)
                           : MIR_OPEN;
    if (truths[MIR_OLD] != MIR_OPEN && truths[MIR_NEW] != MIR_OPEN) {
        bool jumps = mir_at_jump(&cursors[MIR_OLD]) && mir_at_jump(&cursors[MIR_NEW]);
        if (!jumps || (!mir_counterpart(&walk->changes, MIR_OLD, cursors[MIR_OLD].jump) &&
                       mir_counterpart(&walk->changes, MIR_NEW, cursors[MIR_NEW].jump)))
            truths[MIR_NEW] = MIR_OPEN;
        else if (walk->at.joins_passed > 4)
            mir_plan_cut(walk); /* A counted loop's jumps are constant until a join cuts it. */
    }
    for (int side = MIR_OLD; side <= MIR_NEW; side++)
        if (truths[side] != MIR_OPEN)
            mir_answer_question(&cursors[side], truths[side] == MIR_TRUE);
    return truths[MIR_OLD] != MIR_OPEN || truths[MIR_NEW] != MIR_OPEN;
}

/* That a branch which only one version has goes one way is an obligation like any other. */
static mir_truth forced_way(mir_walk *walk, const mir_term *question)
{
    for (int truth = 0; truth < 2; truth++)
        if (mir_is_ruled_out(walk, oriented(walk, question, !truth)))
            return truth ? MIR_TRUE : MIR_FALSE;
    return MIR_OPEN;
}

/* Whether the versions have lost each other: one is going round a loop on its own. */
static bool is_lost(const mir_walk *walk, int side)
{
    unsigned visits = 0;
    for (const mir_trace *step = walk->at.trace; side == MIR_OLD && step; step = step->earlier)
        visits += step->block == walk->at.trace->block;
    return visits > LONE_TURNS || walk->at.spins > 4 * LONE_TURNS;
}

/* An unrolled loop has no test in most of its turns. */
static bool takes_skipped_test(mir_walk *walk)
{
    if (!mir_at_loop_exit(walk))
        return false;
    const mir_term *question = walk->at.cursors[MIR_OLD].question;
    const mir_cursor *new = &walk->at.cursors[MIR_NEW];
    if (new->stop == MIR_AT_BRANCH && mir_atom_of(new->question) == mir_atom_of(question) &&
        !mir_is_constant(question))
        return false;
    mir_truth truth = forced_way(walk, question);
    if (truth != MIR_OPEN)
        go(walk, (choice){{true, false}, false}, truth == MIR_TRUE);
    return truth != MIR_OPEN;
}

void mir_take_branch(mir_walk *walk, const bool *involved)
{
    mir_cursor *cursors = walk->at.cursors;
    if ((involved[MIR_OLD] && takes_skipped_test(walk)) ||
        (involved[MIR_OLD] && involved[MIR_NEW] && pair_branches(walk)) ||
        follow_known_branches(walk, involved))
        return;
    /* Of two unrelated branches, the one that the other version lacks comes first. */
    int side = involved[MIR_OLD] ? MIR_OLD : MIR_NEW;
    if (involved[MIR_NEW] && mir_at_jump(&cursors[MIR_OLD]) &&
        (mir_counterpart(&walk->changes, MIR_OLD, cursors[MIR_OLD].jump) || mir_at_loop_exit(walk)))
        side = MIR_NEW;
    const mir_term *question = cursors[side].question;
    if (side == MIR_OLD && mir_is_undefined(mir_atom_of(question))) {
        mir_end_path(walk);
        return;
    }
    choice alone = {{side == MIR_OLD, side == MIR_NEW}, false};
    mir_truth truth = forced_way(walk, question);
    if (truth == MIR_OPEN && is_lost(walk, side))
        mir_mismatch(walk, MIR_CHECK_EFFECT_ORDER, MIR_REASON_LOOP_RESHAPED);
    else
        split(walk, alone, truth);
}

/* Whether the new version plainly has the old one's jump just ahead, or one that was split from it.
 */
static bool jump_lies_ahead(const mir_walk *walk, const mir_cursor *old)
{
    const mir_function *new = walk->functions[MIR_NEW];
    const mir_cursor *cursor = &walk->at.cursors[MIR_NEW];
    uint32_t index = cursor->next == MIR_NONE ? cursor->block : cursor->next;
    if (index == MIR_EXIT)
        return false;
    const mir_block *block = &new->blocks[index];
    const mir_insn *last = block->item_count ? block->items[block->item_count - 1].insn : NULL;
    if (!mir_is_fresh(walk, last))
        return last && last->uid == old->jump->uid;
    uint32_t label = mir_label_of(walk->functions[MIR_OLD], old->taken);
    return label && block->successor_count == 2 &&
           label == mir_label_of(new, mir_successor(block, MIR_EDGE_BRANCH));
}

bool mir_at_removed_branch(mir_walk *walk)
{
    const mir_cursor *old = &walk->at.cursors[MIR_OLD];
    if (!mir_at_jump(old) || jump_lies_ahead(walk, old))
        return false;
    const mir_function *before = walk->functions[MIR_OLD];
    bool idle = old->taken < MIR_EXIT && mir_skip_forwarders(before, old->taken) ==
                                             mir_skip_forwarders(before, old->not_taken);
    /* Before allocation, the new version chooses by a condition that the path should know. */
    bool is_converted = !(walk->functions[MIR_NEW]->properties & MIR_NO_VREGS) && !walk->loops;
    if ((!idle && !is_converted && !mir_has_predicates(&walk->changes)) ||
        mir_counterpart(&walk->changes, MIR_OLD, old->jump))
        return false;
    if (idle || is_converted)
        return true;
    /* If-conversion leaves the insns of an arm behind, under the branch's condition. */
    uint32_t arms[] = {old->taken, old->not_taken};
    for (unsigned i = 0; i < 2; i++) {
        const mir_block *arm = arms[i] < MIR_EXIT ? &before->blocks[arms[i]] : NULL;
        for (uint32_t n = 0; arm && n < arm->item_count && n < 8; n++) {
            const mir_insn *now = mir_counterpart(&walk->changes, MIR_OLD, arm->items[n].insn);
            if (now && now->predicate && !arm->items[n].insn->predicate)
                return true;
        }
    }
    return false;
}
