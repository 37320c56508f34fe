/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/explore.h"

#include "core/compare/anchors.h"
#include "core/compare/branch.h"
#include "core/compare/diamonds.h"
#include "core/compare/edges.h"
#include "core/compare/events.h"
#include "core/compare/hunks.h"
#include "core/compare/loops.h"
#include "core/compare/obligation.h"
#include "core/compare/observe.h"

enum {
    /* A loop without branches and shared labels still has to be cut somewhere. */
    JOINS_BEFORE_CUTTING = 50,
    /* Past this many joins with no meeting, the versions have lost each other. */
    JOINS_BEFORE_GIVING_UP = 200,
};

/* The receiver of a non-local jump may read the frame pointer, though the function has none. */
static void forget_unused_frame_pointer(mir_state *state, const mir_block *block)
{
    const mir_function *function = state->function;
    if ((block->flags & MIR_BLOCK_ADDRESS_TAKEN) && (function->abi.flags & MIR_FUNCTION_NONLOCAL) &&
        !(function->abi.flags & MIR_FUNCTION_FRAME_POINTER) &&
        (function->properties & MIR_FRAME_LAID_OUT) && function->machine->frame_pointer != MIR_NONE)
        mir_assign_register(state, function->machine->frame_pointer,
                            mir_scalar(mir_undefined(state->terms, 64)));
}

/* Whoever leaves a call by an exception or a non-local jump drops its arguments. That matters to
   the allocator, which may address the frame from the stack pointer. */
static void drop_pushed_arguments(mir_walk *walk, int side, uint32_t to)
{
    mir_state *state = &walk->states[side];
    const mir_block *from = mir_cursor_block(walk, side);
    uint32_t pointer = state->function->machine->stack_pointer;
    if ((walk->functions[MIR_OLD]->properties & MIR_NO_VREGS) || pointer == MIR_NONE ||
        (walk->functions[MIR_NEW]->abi.flags &
         (MIR_FUNCTION_FRAME_POINTER | MIR_FUNCTION_ALLOCA)) ||
        !walk->at.cursors[side].last || !walk->at.cursors[side].last->call ||
        to == mir_successor(from, MIR_EDGE_FALLTHROUGH))
        return;
    mir_assign_register(state, pointer,
                        mir_initial_value(state, pointer, MIR_SOURCE_FRAME, MIR_TRAIT_FRAME));
}

/* Whether the new version has come back to a state that it was in, while the old one has got to
   something that can be seen. */
static bool is_going_round(mir_walk *walk, uint32_t block)
{
    const mir_state *state = &walk->states[MIR_NEW];
    mir_stop waiting = walk->at.cursors[MIR_OLD].stop;
    if (++walk->at.spins < 4 || (waiting != MIR_AT_EVENT && waiting != MIR_AT_EXIT))
        return false;
    const mir_term *memory = state->memory.chain->state;
    /* Making the same stores again changes nothing. */
    uint64_t hash = mir_mix(block, walk->environment.log.volatiles);
    for (int depth = 0; depth < 8 && memory->op == MIR_TERM_STORE; depth++) {
        hash = mir_mix(hash + memory->args[1]->id, memory->args[2]->id);
        memory = memory->args[0];
    }
    for (uint32_t number = 0; number < state->function->register_limit; number++)
        for (uint32_t w = 0; w < mir_word_count(state->registers[number]); w++)
            hash = mir_mix(hash + number, mir_word(state->registers[number], w)->id);
    for (unsigned i = 0; i < state->memory.cells.count; i++)
        hash = mir_mix(hash, state->memory.cells.items[i].value->id);
    mir_spend(&walk->environment.budget, state->function->register_limit / 32);
    bool again = hash == walk->at.spin_state;
    if (!(walk->at.spins & (walk->at.spins - 1)))
        walk->at.spin_state = hash;
    return again;
}

/* The loop of a new prologue runs alone, for as many turns as it has pages to probe. */
static bool is_new_prologue_loop(const mir_walk *walk, const mir_cursor *cursor)
{
    return cursor->jump && (cursor->jump->flags & MIR_INSN_PROLOGUE) && cursor->condition &&
           mir_is_constant(cursor->condition) && mir_pass_gains(walk, MIR_FRAME_LAID_OUT);
}

static void enter(mir_walk *walk, int side)
{
    mir_cursor *cursor = &walk->at.cursors[side];
    mir_state *state = &walk->states[side];
    uint32_t index = cursor->next;
    const mir_block *block = &state->function->blocks[index];
    bool is_join = block->predecessor_count > 1 && !is_new_prologue_loop(walk, cursor);
    if (!cursor->jump)
        drop_pushed_arguments(walk, side, index);
    mir_enter_block(state, cursor);
    walk->at.joins_passed += is_join;
    if (side == MIR_NEW) {
        if (is_join && is_going_round(walk, index))
            mir_holds_or(walk,
                         mir_mismatch(walk, MIR_CHECK_EFFECT_ORDER,
                                      mir_at_rewritten_operation(walk, MIR_OLD)
                                          ? MIR_REASON_VOLATILE_REWRITTEN
                                          : MIR_REASON_COUNT),
                         "makes a path loop for ever");
        return;
    }
    walk->at.spins = 0;
    walk->at.spin_state = 0;
    forget_unused_frame_pointer(state, block);
    mir_trace step = {walk->at.trace, index};
    walk->at.trace = MIR_COPY(walk->arena, mir_trace, &step, 1);
    if (walk->plan.guide)
        walk->plan.guide->entered(walk, index);
}

/* A bit for each item of the present block before which a version is to stop. */
static uint32_t boundaries(const mir_walk *walk, int side)
{
    const mir_block *block = mir_cursor_block(walk, side);
    uint32_t index = walk->at.cursors[side].block;
    if (walk->plan.guide)
        return 0;
    bool cuts = (walk->at.cuts[side] && !mir_is_forwarder(block)) ||
                (walk->at.joins_passed > JOINS_BEFORE_CUTTING && block->predecessor_count > 1);
    return cuts |
           (side == MIR_OLD ? walk->anchored_items[index] : walk->anchors[index].block != MIR_NONE);
}

/* Once the old version does what is undefined or cannot happen, anything matches. */
static bool has_ended(const mir_walk *walk)
{
    mir_stop stop = walk->at.cursors[MIR_OLD].stop;
    return walk->failed || stop == MIR_AT_DEAD_END || walk->states[MIR_OLD].undefined_behaviour ||
           (stop == MIR_AT_EXIT && (walk->functions[MIR_OLD]->abi.flags & MIR_FUNCTION_NAKED));
}

static void advance(mir_walk *walk, int side)
{
    mir_cursor *cursor = &walk->at.cursors[side];
    while (cursor->stop == MIR_RUNNING && !has_ended(walk)) {
        if (cursor->next == MIR_EXIT)
            cursor->stop = MIR_AT_EXIT;
        else if (cursor->next != MIR_NONE)
            enter(walk, side);
        else
            mir_run_block(&walk->states[side], cursor, boundaries(walk, side));
    }
}

static void pass_boundary(mir_walk *walk, int side)
{
    walk->at.cursors[side].stop = MIR_RUNNING;
    walk->at.cursors[side].resumed = true;
    walk->at.cuts[side] = false;
}

/* Whether the old version will get to `site` without a choice. */
static bool old_heads_for(const mir_walk *walk, mir_site site)
{
    const mir_cursor *cursor = &walk->at.cursors[MIR_OLD];
    uint32_t block = cursor->block;
    if (block == site.block)
        return cursor->index < site.index;
    for (int hops = 0; hops < 8; hops++) {
        const mir_block *at = &walk->functions[MIR_OLD]->blocks[block];
        if (at->successor_count != 1 || (block = at->successors[0].block) == MIR_EXIT)
            return false;
        if (block == site.block)
            return true;
    }
    return false;
}

static void meet_boundary(mir_walk *walk)
{
    const mir_cursor *old = &walk->at.cursors[MIR_OLD];
    const mir_cursor *new = &walk->at.cursors[MIR_NEW];
    if (walk->at.joins_passed > JOINS_BEFORE_GIVING_UP) {
        mir_mismatch(walk, MIR_CHECK_EFFECT_ORDER, MIR_REASON_LOOP_RESHAPED);
        return;
    }
    if (old->stop != new->stop) {
        pass_boundary(walk, old->stop == MIR_AT_BOUNDARY ? MIR_OLD : MIR_NEW);
        return;
    }
    mir_site anchor = walk->anchors[new->block];
    bool anchored = anchor.block == old->block && anchor.index == old->index;
    if (anchored ? mir_lags_behind(walk)
                 : anchor.block != MIR_NONE && old_heads_for(walk, anchor)) {
        pass_boundary(walk, MIR_OLD);
        return;
    }
    bool meets = anchored || (walk->at.cuts[MIR_OLD] && walk->at.cuts[MIR_NEW]) ||
                 walk->at.joins_passed > JOINS_BEFORE_CUTTING;
    if (meets && walk->plan.arrive(walk, anchored)) {
        mir_end_path(walk);
        return;
    }
    if (meets)
        pass_boundary(walk, MIR_OLD);
    pass_boundary(walk, MIR_NEW);
}

static void take_branch(mir_walk *walk, bool old, bool new)
{
    const bool involved[] = {old, new};
    if (walk->plan.guide)
        walk->plan.guide->take_branch(walk, involved);
    else
        mir_take_branch(walk, involved);
}

static bool at_new_frame_branch(const mir_walk *walk)
{
    const mir_cursor *new = &walk->at.cursors[MIR_NEW];
    return new->stop == MIR_AT_BRANCH && (new->last->flags &MIR_INSN_PROLOGUE) &&
           mir_pass_gains(walk, MIR_FRAME_LAID_OUT);
}

/* The new version waits at a boundary for the old one to get through a branch that is gone,
   or through the turns of a loop that is unrolled or has lost its test. */
static bool at_converted_branch(mir_walk *walk)
{
    const mir_cursor *old = &walk->at.cursors[MIR_OLD];
    return walk->at.cursors[MIR_NEW].stop == MIR_AT_BOUNDARY && mir_at_jump(old) &&
           (walk->at.joins_passed > JOINS_BEFORE_CUTTING ||
            !mir_counterpart(&walk->changes, MIR_OLD, old->jump) || mir_at_loop_exit(walk));
}

static bool either_at(const mir_walk *walk, mir_stop stop)
{
    return walk->at.cursors[MIR_OLD].stop == stop || walk->at.cursors[MIR_NEW].stop == stop;
}

/* Both versions have stopped. */
static void deal_with_stops(mir_walk *walk)
{
    const mir_cursor *cursors = walk->at.cursors;
    if (either_at(walk, MIR_AT_PAUSE)) {
        if (!either_at(walk, MIR_AT_EVENT) || !mir_run_lone_event(walk))
            mir_take_pause(walk);
    } else if (at_new_frame_branch(walk) ||
               (cursors[MIR_OLD].stop == MIR_AT_BOUNDARY && mir_at_loop_setup(walk))) {
        take_branch(walk, false, true);
    } else if (walk->at.joins_passed <= JOINS_BEFORE_GIVING_UP && at_converted_branch(walk)) {
        take_branch(walk, true, false);
    } else if (either_at(walk, MIR_AT_BOUNDARY)) {
        meet_boundary(walk);
    } else if (either_at(walk, MIR_AT_EVENT) && mir_run_lone_event(walk)) {
        return;
    } else if (either_at(walk, MIR_AT_BRANCH)) {
        /* While the new version goes round and round, the old one must still get on. */
        bool old = cursors[MIR_OLD].stop == MIR_AT_BRANCH;
        take_branch(walk, old,
                    cursors[MIR_NEW].stop == MIR_AT_BRANCH && !(old && walk->at.spins > 4));
    } else if (either_at(walk, MIR_AT_SWITCH)) {
        mir_take_switch(walk);
    } else if (either_at(walk, MIR_AT_EVENT) || either_at(walk, MIR_AT_DEAD_END)) {
        mir_pair_events(walk);
    } else {
        mir_observe_exit(walk);
        mir_end_path(walk);
    }
}

static void follow_path(mir_walk *walk)
{
    for (advance(walk, MIR_OLD); !has_ended(walk); advance(walk, MIR_OLD)) {
        if (mir_run_both_arms(walk))
            continue;
        if (walk->at.cursors[MIR_NEW].stop == MIR_RUNNING && mir_at_removed_branch(walk)) {
            take_branch(walk, true, false);
            continue;
        }
        advance(walk, MIR_NEW);
        mir_spend(&walk->environment.budget, 1);
        if (!has_ended(walk))
            deal_with_stops(walk);
    }
}

bool mir_explore(mir_walk *walk)
{
    do
        follow_path(walk);
    while (!walk->failed && mir_resume_fork(walk));
    return !walk->failed;
}
