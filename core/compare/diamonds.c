/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/diamonds.h"

#include "core/semantics/event.h"
#include "core/semantics/execute.h"

enum { LONGEST_ARM = 24, MOST_SPLIT = 3 };

/* Whether a block is entered only by one branch, and does no more than compute registers. */
static bool is_arm(const mir_state *state, uint32_t index)
{
    const mir_block *block = index < MIR_EXIT ? &state->function->blocks[index] : NULL;
    if (!block || block->predecessor_count != 1 || block->successor_count != 1 ||
        block->successors[0].kind > MIR_EDGE_BRANCH || block->item_count > LONGEST_ARM)
        return false;
    for (const mir_item *item = block->items; item < block->items + block->item_count; item++) {
        const mir_insn *insn = item->insn;
        if (!mir_insn_runs(insn) || (insn->kind == MIR_INSN_JUMP && insn->has == MIR_HAS_LABEL))
            continue;
        if (insn->kind != MIR_INSN_PLAIN || insn->predicate || item->bond != MIR_NEW_PACKET ||
            (insn->has & MIR_HAS_VOLATILE) || mir_event_of(state, insn))
            return false;
        for (unsigned e = 0; e < insn->effect_count; e++)
            if (insn->effects[e]->code == MIR_SET && (insn->effects[e]->args[0]->has & MIR_HAS_MEM))
                return false;
    }
    return true;
}

/* The block in which the ways from a jump that is gone meet again, or MIR_NONE. */
static uint32_t join_after(mir_walk *walk, const mir_block *block)
{
    const mir_state *old = &walk->states[MIR_OLD];
    const mir_item *last = block->item_count ? &block->items[block->item_count - 1] : NULL;
    if (!last || last->insn->kind != MIR_INSN_JUMP || last->phase != MIR_WHOLE ||
        block->successor_count != 2 || !(old->function->properties & MIR_NO_PHIS))
        return MIR_NONE;
    uint32_t ends[2];
    for (unsigned i = 0; i < 2; i++) {
        uint32_t next = block->successors[i].block;
        ends[i] = is_arm(old, next) ? old->function->blocks[next].successors[0].block : next;
    }
    return ends[0] == ends[1] && ends[0] < MIR_EXIT &&
                   !mir_counterpart(&walk->changes, MIR_OLD, last->insn)
               ? ends[0]
               : MIR_NONE;
}

static bool has_many(mir_walk *walk)
{
    const mir_function *old = walk->functions[MIR_OLD];
    for (uint32_t b = 0; !walk->counted_diamonds && b < old->block_count; b++)
        walk->diamonds += join_after(walk, &old->blocks[b]) != MIR_NONE;
    walk->counted_diamonds = true;
    return walk->diamonds > MOST_SPLIT;
}

static void run_arm(mir_state *state, const mir_block *block, const mir_term *guard)
{
    for (const mir_item *item = block->items; item < block->items + block->item_count; item++) {
        if (item->insn->kind == MIR_INSN_PLAIN) {
            mir_issue(state, item->insn, guard);
            mir_commit(state);
        }
    }
    mir_spend(&state->environment->budget, block->item_count);
}

bool mir_run_both_arms(mir_walk *walk)
{
    mir_state *old = &walk->states[MIR_OLD];
    mir_cursor *cursor = &walk->at.cursors[MIR_OLD];
    if (walk->plan.guide || !mir_at_jump(cursor) || cursor->question->may_be_undefined ||
        walk->functions[MIR_NEW]->block_count + MOST_SPLIT > old->function->block_count ||
        mir_truth_of(&walk->environment.path, cursor->question) != MIR_OPEN)
        return false;
    uint32_t join = join_after(walk, mir_cursor_block(walk, MIR_OLD));
    if (join == MIR_NONE || !has_many(walk))
        return false;
    if (cursor->taken != join)
        run_arm(old, &old->function->blocks[cursor->taken], cursor->question);
    if (cursor->not_taken != join)
        run_arm(old, &old->function->blocks[cursor->not_taken],
                mir_not(old->terms, cursor->question));
    mir_answer_question(cursor, true);
    cursor->next = join;
    /* The paths have not been kept apart, so this join does not count as one that they passed. */
    walk->at.joins_passed--;
    return true;
}
