/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/edges.h"

#include "core/analysis/steps.h"
#include "core/compare/anchors.h"
#include "core/compare/obligation.h"
#include "core/compare/observe.h"
#include "core/compare/search.h"

typedef MIR_LIST(uint32_t) block_list;

/* Delay slots blur the point after a branch, so there it is a last resort. */
void mir_plan_cut(mir_walk *walk)
{
    const mir_block *block = mir_cursor_block(walk, MIR_NEW);
    bool slots = block->item_count && block->items[block->item_count - 1].phase == MIR_TRANSFER;
    walk->at.cuts[MIR_OLD] = walk->at.cuts[MIR_NEW] =
        walk->plan.cuts_every_branch || walk->at.joins_passed >= (slots ? 8U : 1U);
}

uint32_t mir_label_of(const mir_function *function, uint32_t block)
{
    if (block >= MIR_EXIT)
        return block == MIR_EXIT ? MIR_EXIT : 0;
    return function->blocks[block].label;
}

static void head_for(mir_walk *walk, mir_edge_pair edges, bool unwinding)
{
    mir_plan_cut(walk);
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        mir_cursor *cursor = &walk->at.cursors[side];
        cursor->next = edges.blocks[side];
        cursor->stop = MIR_RUNNING;
        cursor->unwinding = unwinding;
    }
}

/* Forks for each of the walk's pairs of edges, or takes the guide's choice. Returns whether the
   present path has taken one. */
static bool take_edges(mir_walk *walk, bool optional, bool unwinding)
{
    const mir_edge_pair *edges = walk->edges.items;
    unsigned count = walk->edges.count;
    if (walk->plan.guide) {
        unsigned chosen = walk->plan.guide->take_edge(walk, edges, count, optional);
        if (chosen < count)
            head_for(walk, edges[chosen], unwinding);
        return chosen < count;
    }
    mir_map seen = {0};
    mir_progress at = walk->at;
    mir_spend(&walk->environment.budget, count);
    for (unsigned i = count; i-- > 0;) {
        uint64_t key = (uint64_t)edges[i].blocks[MIR_OLD] << 32 | edges[i].blocks[MIR_NEW];
        if (count > 1 && mir_map_at(walk->arena, &seen, key)->number++)
            continue;
        head_for(walk, edges[i], unwinding);
        mir_fork(walk);
        walk->at = at;
    }
    return false;
}

static void list_labels(mir_walk *walk, int side, const mir_expr *expr, block_list *list)
{
    if (expr->code == MIR_LABEL) {
        const mir_function *function = walk->functions[side];
        uint32_t block = mir_block_with_label(function, expr->number);
        if (block != MIR_NONE && function->blocks[block].predecessor_count)
            *MIR_PUSH(walk->arena, list) = block;
    }
    for (unsigned i = 0; i < expr->count; i++)
        if (expr->args[i]->has & MIR_HAS_LABEL)
            list_labels(walk, side, expr->args[i], list);
}

/* The new version's block with the label of one of the old version's, or MIR_NONE. */
static uint32_t with_same_label(const mir_walk *walk, uint32_t old)
{
    if (old == MIR_EXIT)
        return old;
    return mir_block_with_label(walk->functions[MIR_NEW],
                                mir_label_of(walk->functions[MIR_OLD], old));
}

/* Lists where a jump may go, in an order that the other version's jump will have too. */
static block_list destinations_of(mir_walk *walk, int side)
{
    const mir_block *block = mir_cursor_block(walk, side);
    const mir_insn *jump = walk->at.cursors[side].jump;
    block_list list = {0};
    for (uint32_t i = 0; i < block->case_count; i++)
        *MIR_PUSH(walk->arena, &list) = block->cases[i];
    for (unsigned i = 0; i < jump->effect_count; i++)
        list_labels(walk, side, jump->effects[i], &list);
    /* A computed goto leads to the old version's labels, wherever they now are. */
    const mir_block *old = mir_cursor_block(walk, MIR_OLD);
    for (uint32_t i = list.count ? old->successor_count : 0; i < old->successor_count; i++) {
        uint32_t to = old->successors[i].block;
        if (old->successors[i].kind != MIR_EDGE_FALLTHROUGH)
            *MIR_PUSH(walk->arena, &list) = side == MIR_OLD ? to : with_same_label(walk, to);
    }
    uint32_t fallthrough = mir_successor(block, MIR_EDGE_FALLTHROUGH);
    if (fallthrough != MIR_NONE && !walk->at.cursors[side].condition)
        *MIR_PUSH(walk->arena, &list) = fallthrough;
    return list;
}

/* In a witness, a branch that has gone astray may bring the old version alone to a switch. */
static void steer_lone_switch(mir_walk *walk)
{
    block_list destinations = destinations_of(walk, MIR_OLD);
    walk->edges.count = 0;
    for (unsigned i = 0; i < destinations.count; i++)
        *MIR_PUSH(walk->arena, &walk->edges) = (mir_edge_pair){{destinations.items[i], MIR_NONE}};
    unsigned taken = walk->plan.guide->take_edge(walk, walk->edges.items, walk->edges.count, false);
    if (taken == destinations.count) {
        mir_end_path(walk);
        return;
    }
    walk->at.cursors[MIR_OLD].next = destinations.items[taken];
    walk->at.cursors[MIR_OLD].stop = MIR_RUNNING;
}

/* A table whose cases all lead to one place may become a plain jump. */
static void take_lone_switch(mir_walk *walk, int side)
{
    const mir_function *function = walk->functions[side];
    const mir_block *block = mir_cursor_block(walk, side);
    if (side == MIR_OLD && block->case_count && walk->plan.guide &&
        mir_search_of(walk)->divergence.in_step) {
        steer_lone_switch(walk);
        return;
    }
    for (uint32_t i = 0; i < block->successor_count || i == 0; i++) {
        if (block->successor_count == 0 ||
            mir_skip_forwarders(function, block->successors[i].block) !=
                mir_skip_forwarders(function, block->successors[0].block)) {
            mir_mismatch(walk, MIR_CHECK_BRANCH, MIR_REASON_COMPUTED_JUMP);
            return;
        }
    }
    walk->at.cursors[side].next = block->successors[0].block;
    walk->at.cursors[side].stop = MIR_RUNNING;
}

bool mir_both_dispatch(const mir_walk *walk, const mir_block *old, const mir_block *new)
{
    const mir_function *before = walk->functions[MIR_OLD];
    const mir_function *after = walk->functions[MIR_NEW];
    return before->dispatcher_count + after->dispatcher_count > 2 &&
           (before->properties & after->properties & MIR_NO_PHIS) && mir_dispatches(before, old) &&
           mir_dispatches(after, new);
}

/* An interpreter with N handlers has N computed gotos of N edges each. The versions meet once,
   between the jumps and their labels. Returns whether that ends the path. */
static bool meet_after_jump(mir_walk *walk)
{
    mir_cursor *cursors = walk->at.cursors;
    if (walk->plan.guide || !cursors[MIR_OLD].selector || !cursors[MIR_NEW].selector ||
        cursors[MIR_OLD].shadowed || cursors[MIR_NEW].shadowed ||
        !mir_both_dispatch(walk, mir_cursor_block(walk, MIR_OLD), mir_cursor_block(walk, MIR_NEW)))
        return false;
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        cursors[side].block = walk->functions[side]->dispatcher;
        cursors[side].index = MIR_AFTER_JUMP;
    }
    return walk->plan.arrive(walk, true);
}

void mir_take_switch(mir_walk *walk)
{
    const mir_cursor *old = &walk->at.cursors[MIR_OLD];
    const mir_cursor *new = &walk->at.cursors[MIR_NEW];
    if (old->stop != new->stop) {
        take_lone_switch(walk, old->stop == MIR_AT_SWITCH ? MIR_OLD : MIR_NEW);
        return;
    }
    if (old->selector && new->selector &&
        !mir_holds_or(walk,
                      mir_require_same(walk, mir_scalar(old->selector), mir_scalar(new->selector),
                                       MIR_CHECK_BRANCH),
                      "changes where this computed jump goes"))
        return;
    if (meet_after_jump(walk)) {
        mir_end_path(walk);
        return;
    }
    block_list from = destinations_of(walk, MIR_OLD);
    block_list to = destinations_of(walk, MIR_NEW);
    bool matched = from.count == to.count && !old->selector == !new->selector;
    walk->edges.count = 0;
    for (unsigned i = 0; matched && i < from.count; i++) {
        matched = to.items[i] != MIR_NONE;
        *MIR_PUSH(walk->arena, &walk->edges) = (mir_edge_pair){{from.items[i], to.items[i]}};
    }
    if (!matched)
        mir_mismatch(walk, MIR_CHECK_BRANCH, MIR_REASON_COMPUTED_JUMP);
    else if (from.count == 0)
        mir_observe_far_jump(walk);
    else if (take_edges(walk, false, false))
        return;
    mir_end_path(walk);
}

static bool ends_block(const mir_walk *walk, int side)
{
    const mir_block *block = mir_cursor_block(walk, side);
    return mir_next_running(block, walk->at.cursors[side].index + 1) >= block->item_count;
}

/* Collects the old version's edges of one kind, with their counterparts. False if one has none. */
static bool pair_edges(mir_walk *walk, mir_edge_kind kind)
{
    const mir_block *old = mir_cursor_block(walk, MIR_OLD);
    walk->edges.count = 0;
    for (const mir_edge *edge = old->successors; edge < old->successors + old->successor_count;
         edge++) {
        if (edge->kind != kind || edge->block == MIR_EXIT)
            continue;
        uint32_t to = with_same_label(walk, edge->block);
        if (kind == MIR_EDGE_EXCEPTION)
            to = ends_block(walk, MIR_NEW) ? mir_successor(mir_cursor_block(walk, MIR_NEW), kind)
                                           : MIR_NONE;
        if (to >= MIR_EXIT)
            return false;
        *MIR_PUSH(walk->arena, &walk->edges) = (mir_edge_pair){{edge->block, to}};
    }
    return true;
}

/* A non-local jump brings the global pointer with it. */
static bool take_abnormal_edges(mir_walk *walk)
{
    mir_state *new = &walk->states[MIR_NEW];
    uint32_t pointer = mir_walk_machine(walk)->pic_register;
    if (pointer == MIR_NONE || new->registers[pointer].bits == 0 ||
        !mir_is_undefined(mir_word(new->registers[pointer], 0)))
        return take_edges(walk, true, false);
    mir_value after_return = new->registers[pointer];
    mir_assign_register(new, pointer, mir_get_register(&walk->states[MIR_OLD], pointer));
    if (take_edges(walk, true, false))
        return true;
    mir_assign_register(new, pointer, after_return);
    return false;
}

static bool has_handler(const mir_walk *walk, int side)
{
    return ends_block(walk, side) &&
           mir_successor(mir_cursor_block(walk, side), MIR_EDGE_EXCEPTION) < MIR_EXIT;
}

bool mir_take_exceptions(mir_walk *walk)
{
    const mir_block *old = mir_cursor_block(walk, MIR_OLD);
    /* A capture does not say whether an insn with no handler can throw to the caller. */
    if (has_handler(walk, MIR_NEW) && !has_handler(walk, MIR_OLD)) {
        mir_mismatch(walk, MIR_CHECK_EFFECT_ORDER, MIR_REASON_EXCEPTION_EDGE);
        return false;
    }
    if (!ends_block(walk, MIR_OLD) || old->successor_count == 0)
        return true;
    for (mir_edge_kind kind = MIR_EDGE_EXCEPTION; kind <= MIR_EDGE_ABNORMAL; kind++) {
        if (!pair_edges(walk, kind)) {
            const mir_term *always = mir_constant(&walk->environment.terms, 1, 1);
            bool throws = walk->at.cursors[MIR_OLD].last->call && kind == MIR_EDGE_EXCEPTION;
            mir_obligation obligation = {MIR_CHECK_EFFECT_ORDER,
                                         always,
                                         {0},
                                         throws ? MIR_REASON_COUNT : MIR_REASON_EXCEPTION_EDGE};
            if (!mir_holds_or(walk, mir_raise(walk, obligation),
                              "loses the handler for what this call may throw"))
                return false;
        } else if (walk->edges.count && (kind == MIR_EDGE_EXCEPTION ? take_edges(walk, true, true)
                                                                    : take_abnormal_edges(walk))) {
            return false;
        }
    }
    return true;
}
