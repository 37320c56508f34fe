/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/available.h"

#include "core/compare/rounds.h"
#include "core/compare/obligation.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/execute.h"

enum {
    MOST_AT_A_POINT = 64,
    COPIES_TRIED = 8,
    DEFINITIONS_FOLLOWED = 4,
    MOST_OPERANDS = 16,
    UNROLLED_BITS = 4
};

/* An insn of the old version whose result the new one may have in a register instead. */
typedef struct replaced {
    const struct replaced *next;
    const mir_insn *insn;
} replaced;

typedef struct copy {
    const struct copy *next;
    uint32_t source;
} copy;

/* The first effect, if it sets a register and the pass has changed, moved, made or deleted it. */
static const mir_expr *changed_set(mir_changes *changes, int side, const mir_block *block,
                                   const mir_insn *insn)
{
    const mir_expr *set = insn->kind == MIR_INSN_PLAIN ? mir_first_effect(insn) : NULL;
    if (!set || set->code != MIR_SET || set->args[0]->code != MIR_REG)
        return NULL;
    mir_site site = mir_site_of(changes, !side, insn->uid);
    if (site.block == MIR_NONE)
        return set;
    const mir_block *other = &changes->functions[!side]->blocks[site.block];
    return other->id == block->id && mir_first_effect(other->items[site.index].insn) == set ? NULL
                                                                                            : set;
}

/* By destination: the copies that the pass has made. */
static mir_map find_copies(mir_walk *walk)
{
    const mir_function *new = walk->functions[MIR_NEW];
    mir_map copies = {0};
    for (const mir_block *block = new->blocks; block < new->blocks + new->block_count; block++) {
        for (uint32_t i = 0; i < block->item_count; i++) {
            const mir_expr *set = changed_set(&walk->changes, MIR_NEW, block, block->items[i].insn);
            if (!set || set->args[1]->code != MIR_REG)
                continue;
            mir_map_value *list = mir_map_at(walk->arena, &copies, (uint64_t)set->args[0]->number);
            copy entry = {list->constant, (uint32_t)set->args[1]->number};
            list->constant = MIR_COPY(walk->arena, copy, &entry, 1);
        }
    }
    return copies;
}

static void add_replaced(mir_walk *walk, uint32_t holder, const mir_insn *insn)
{
    mir_map_value *list = mir_map_at(walk->arena, walk->replaced, holder);
    replaced entry = {list->constant, insn};
    list->constant = MIR_COPY(walk->arena, replaced, &entry, 1);
}

static void find_replaced(mir_walk *walk)
{
    const mir_function *old = walk->functions[MIR_OLD];
    mir_map copies = find_copies(walk);
    walk->replaced = MIR_NEW(walk->arena, mir_map, 1);
    for (const mir_block *block = old->blocks; block < old->blocks + old->block_count; block++) {
        for (uint32_t i = 0; i < block->item_count; i++) {
            const mir_insn *insn = block->items[i].insn;
            const mir_expr *set = changed_set(&walk->changes, MIR_OLD, block, insn);
            if (!set)
                continue;
            add_replaced(walk, (uint32_t)set->args[0]->number, insn);
            const copy *next = mir_map_get(&copies, (uint64_t)set->args[0]->number).constant;
            for (int tries = 0; next && tries < COPIES_TRIED; tries++, next = next->next)
                add_replaced(walk, next->source, insn);
        }
    }
}

typedef struct lister {
    mir_walk *walk;
    mir_point *point;
    const mir_live_registers *live;
} lister;

static bool is_live(const lister *list, uint32_t number)
{
    unsigned low = 0;
    for (unsigned high = list->live->count; low < high;) {
        unsigned middle = (low + high) / 2;
        if (list->live->items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list->live->count && list->live->items[low].number == number;
}

static const mir_expr *from_live_registers(const lister *list, const mir_expr *expr, int depth);

/* What the old version gives a register by an insn that the pass has replaced too, or null. */
static const mir_expr *definition_of(const lister *list, const mir_expr *reg, int depth)
{
    const replaced *next = mir_map_get(list->walk->replaced, (uint64_t)reg->number).constant;
    while (next && next->insn->effects[0]->args[0] != reg)
        next = next->next;
    if (!next || depth == 0)
        return NULL;
    const mir_expr *equal = next->insn->equal;
    if (equal && !(equal->has & (MIR_HAS_REG | MIR_HAS_MEM)) && equal->mode == reg->mode)
        return equal;
    return from_live_registers(list, next->insn->effects[0]->args[1], depth - 1);
}

/* The expression with definitions in place of the registers that are not live, or null. */
static const mir_expr *from_live_registers(const lister *list, const mir_expr *expr, int depth)
{
    mir_walk *walk = list->walk;
    const mir_expr *args[MOST_OPERANDS];
    if (expr->has & (MIR_HAS_VOLATILE | MIR_HAS_AUTO_MODIFY | MIR_HAS_CALL))
        return NULL;
    if (!(expr->has & MIR_HAS_REG))
        return expr;
    if (expr->code == MIR_REG) {
        uint32_t number = (uint32_t)expr->number;
        return is_live(list, number) ||
                       (mir_register_flags(&walk->states[MIR_OLD], number) & MIR_REGISTER_SOFT)
                   ? expr
                   : definition_of(list, expr, depth);
    }
    if (expr->count > MOST_OPERANDS ||
        (depth && expr->depth > MIR_MAX_DEPTH / (DEFINITIONS_FOLLOWED + 2)))
        return NULL;
    for (unsigned i = 0; i < expr->count; i++) {
        args[i] = from_live_registers(list, expr->args[i], depth);
        /* A constant has no mode to take the place of a register's. */
        if (!args[i] || args[i]->mode != expr->args[i]->mode)
            return NULL;
    }
    mir_expr draft = *expr;
    draft.args = args;
    return mir_intern_expr(walk->environment.pool, &draft);
}

/* Lists the loads in an expression, inner ones first, and then the expression if it is `whole`. */
static void add_expression(lister *list, const mir_insn *insn, const mir_expr *expr, bool whole)
{
    mir_point *point = list->point;
    for (unsigned i = 0; i < expr->count; i++)
        if (expr->args[i]->has & MIR_HAS_MEM)
            add_expression(list, insn, expr->args[i], false);
    if ((!whole && expr->code != MIR_MEM) || !expr->mode->size)
        return;
    for (unsigned i = 0; i < point->available.count; i++)
        if (point->available.items[i].expr == expr)
            return;
    *MIR_PUSH(list->walk->arena, &point->available) =
        (mir_available){insn, expr, MIR_AVAILABLE_VALUE};
}

static void add_candidate(lister *list, const mir_insn *insn, const mir_expr *expr)
{
    if (!expr || list->point->available.count >= MOST_AT_A_POINT)
        return;
    expr = from_live_registers(list, expr, DEFINITIONS_FOLLOWED);
    if (expr && expr->code != MIR_REG && (expr->has & (MIR_HAS_REG | MIR_HAS_MEM)))
        add_expression(list, insn, expr, true);
}

static const mir_counted_loop *loop_at(const mir_walk *walk, const mir_point *point)
{
    return point->old.index ? NULL : mir_loop_at(walk, point->old.block);
}

/* A new counter holds one more than the turns that are left. An unrolled loop is entered only with
   a number of them whose low bits are known. */
static void add_turns(mir_walk *walk, mir_point *point, const mir_counted_loop *loop)
{
    mir_pool *pool = walk->environment.pool;
    const mir_mode *own = loop->turns->mode;
    const mir_mode *word = mir_mode_of_size(mir_walk_machine(walk)->word_size);
    const mir_expr *one = mir_const(pool, 1);
    const mir_expr *more = mir_binary(pool, MIR_PLUS, own, loop->turns, one);
    const mir_expr *counters[] = {
        more, mir_unary(pool, MIR_ZERO_EXTEND, word, more),
        mir_binary(pool, MIR_PLUS, word, mir_unary(pool, MIR_ZERO_EXTEND, word, loop->turns), one)};
    mir_available turns = {loop->exit, loop->turns, MIR_AVAILABLE_VALUE};
    if (loop->copies && loop_at(walk, point) &&
        mir_is_constant(mir_value_in_version(walk, MIR_OLD, &turns).word)) {
        for (turns.kind = MIR_AVAILABLE_ROUNDS; turns.kind <= MIR_AVAILABLE_PHASE; turns.kind++)
            *MIR_PUSH(walk->arena, &point->available) = turns;
        return;
    }
    for (unsigned i = 0; i < (word->size > own->size ? 3U : 1U) && loop_at(walk, point); i++)
        *MIR_PUSH(walk->arena, &point->available) =
            (mir_available){loop->exit, counters[i], MIR_AVAILABLE_COUNTER};
    if (loop->ends && (!loop->has_one_exit || !loop_at(walk, point)))
        *MIR_PUSH(walk->arena, &point->available) =
            (mir_available){loop->exit, loop->ends, MIR_AVAILABLE_CONDITION};

    for (unsigned bit = 0; bit < UNROLLED_BITS; bit++)
        *MIR_PUSH(walk->arena, &point->available) = (mir_available){
            loop->exit, mir_binary(pool, MIR_AND, own, loop->turns, mir_const(pool, 1 << bit)),
            MIR_AVAILABLE_CONDITION};
}

void mir_list_available(mir_walk *walk, mir_point *point, mir_live_registers *live)
{
    lister list = {walk, point, live};
    if (!walk->replaced)
        find_replaced(walk);
    for (unsigned i = 0; i < point->live[MIR_NEW].count; i++) {
        uint32_t number = point->live[MIR_NEW].items[i].number;
        const replaced *next = mir_map_get(walk->replaced, number).constant;
        for (next = next && is_live(&list, number) ? NULL : next; next; next = next->next) {
            mir_spend(&walk->environment.budget, 1);
            add_candidate(&list, next->insn, next->insn->effects[0]->args[1]);
            add_candidate(&list, next->insn, next->insn->equal);
        }
    }
    uint32_t header = walk->loops ? walk->innermost_headers[point->old.block] : 0;
    const mir_counted_loop *loop = header ? mir_loop_at(walk, header - 1) : NULL;
    if (loop && from_live_registers(&list, loop->turns, 0))
        add_turns(walk, point, loop);
    const mir_state *old = &walk->states[MIR_OLD];
    for (unsigned i = 0; i < point->available.count; i++)
        *MIR_PUSH(walk->arena, live) =
            (mir_live_register){old->function->register_limit + i,
                                mir_mode_bits(old, point->available.items[i].expr->mode)};
}

mir_value mir_value_in_version(mir_walk *walk, int side, const mir_available *available)
{
    mir_state *state = &walk->states[side];
    mir_checkpoint before = mir_checkpoint_here(&walk->environment);
    uint32_t bits = mir_mode_bits(state, available->expr->mode);
    bool was_undefined = state->undefined_behaviour;
    mir_begin_insn(state, available->insn);
    mir_value value = available->kind == MIR_AVAILABLE_CONDITION
                          ? mir_scalar(mir_evaluate_condition(state, available->expr))
                          : mir_evaluate(state, available->expr, bits);
    mir_roll_back(&walk->environment, &before);
    state->undefined_behaviour = was_undefined;
    mir_spend(&walk->environment.budget, 1);
    return value;
}

static void assign_variables(mir_state *state, const mir_expr *expr)
{
    if (expr->code == MIR_REG)
        mir_write_reg(state, expr,
                      mir_initial_pseudo(state, (uint32_t)expr->number,
                                         mir_mode_bits(state, expr->mode), MIR_SOURCE_NONE, 0));
    for (unsigned i = 0; i < expr->count; i++)
        assign_variables(state, expr->args[i]);
}

const mir_term *mir_value_of_any_state(mir_walk *walk, const mir_insn *insn, const mir_expr *expr)
{
    mir_checkpoint before = mir_checkpoint_here(&walk->environment);
    assign_variables(&walk->states[MIR_OLD], expr);
    mir_value value =
        mir_value_in_version(walk, MIR_OLD, &(mir_available){insn, expr, MIR_AVAILABLE_VALUE});
    mir_roll_back(&walk->environment, &before);
    return value.word;
}

void mir_assume_loop_ends(mir_walk *walk, const mir_point *point)
{
    const mir_counted_loop *loop = loop_at(walk, point);
    for (unsigned i = 0; loop && loop->has_one_exit && i < 2; i++) {
        mir_available ends = {loop->exit, i ? loop->is_bounded : loop->ends,
                              MIR_AVAILABLE_CONDITION};
        const mir_term *holds = ends.expr ? mir_value_in_version(walk, MIR_OLD, &ends).word : NULL;
        if (holds && !holds->may_be_undefined &&
            mir_truth_of(&walk->environment.path, holds) == MIR_OPEN)
            mir_assume(&walk->environment.path, holds);
    }
}

static mir_truth proved_truth(mir_path *path, const mir_term *condition)
{
    if (condition->may_be_undefined)
        return MIR_OPEN;
    if (mir_can_hold(path, condition) == MIR_IMPOSSIBLE)
        return MIR_FALSE;
    return mir_can_hold(path, mir_not(path->decider.terms, condition)) == MIR_IMPOSSIBLE ? MIR_TRUE
                                                                                         : MIR_OPEN;
}

mir_value mir_available_value(mir_walk *walk, const mir_point *point, unsigned index)
{
    mir_path *path = &walk->environment.path;
    const mir_available *available = &point->available.items[index];
    mir_value value = mir_value_in_version(walk, MIR_OLD, available);
    if (available->kind == MIR_AVAILABLE_CONDITION)
        return mir_integer(path->decider.terms, 8, proved_truth(path, value.word));
    if (available->kind >= MIR_AVAILABLE_ROUNDS) {
        const mir_counted_loop *loop = loop_at(walk, point);
        const mir_term *rounds = mir_guess_rounds(walk, loop);
        return available->kind == MIR_AVAILABLE_ROUNDS
                   ? mir_scalar(rounds)
                   : mir_integer(path->decider.terms, 8,
                                 proved_truth(path, mir_is_in_phase(walk, loop, rounds)));
    }
    const mir_live_registers *live = &point->live[MIR_NEW];
    for (unsigned i = 0; available->kind == MIR_AVAILABLE_COUNTER && i < live->count; i++) {
        mir_value held = mir_get_register(&walk->states[MIR_NEW], live->items[i].number);
        if (live->items[i].number >= walk->functions[MIR_OLD]->register_limit &&
            held.bits == value.bits && mir_agrees(walk, value.word, held.word) &&
            !value.word->may_be_undefined)
            return held;
    }
    return value;
}

static void assume_truth(mir_walk *walk, const mir_available *available, const mir_term *truth)
{
    if (!mir_is_constant(truth) || truth->number == MIR_OPEN)
        return;
    const mir_term *holds = mir_value_in_version(walk, MIR_OLD, available).word;
    if (mir_truth_of(&walk->environment.path, holds) == MIR_OPEN)
        mir_assume(&walk->environment.path,
                   truth->number == MIR_TRUE ? holds : mir_not(&walk->environment.terms, holds));
}

static void carry_load(mir_walk *walk, const mir_available *available, mir_value value)
{
    mir_state *old = &walk->states[MIR_OLD];
    mir_checkpoint before = mir_checkpoint_here(&walk->environment);
    mir_begin_insn(old, available->insn);
    mir_carried_load load = {
        mir_extent_at(mir_evaluate_address(old, available->expr), value.bits / 8),
        available->expr->access, old->memory.chain, value};
    mir_roll_back(&walk->environment, &before);
    *MIR_PUSH(walk->arena, &walk->environment.log.carried) = load;
}

void mir_assume_available(mir_walk *walk, const mir_point *point, const mir_snapshot *snapshot)
{
    const mir_value *values =
        snapshot->registers[MIR_OLD] + point->live[MIR_OLD].count - point->available.count;
    const mir_counted_loop *loop = loop_at(walk, point);
    if (loop && point->available.count &&
        point->available.items[point->available.count - 1].kind < MIR_AVAILABLE_ROUNDS)
        mir_name_distance(walk, point, loop);
    mir_assume_loop_ends(walk, point);
    for (unsigned i = 0; i < point->available.count; i++) {
        const mir_available *available = &point->available.items[i];
        if (!values[i].bits || mir_word(values[i], 0)->may_be_undefined)
            continue;
        if (available->kind == MIR_AVAILABLE_CONDITION) {
            assume_truth(walk, available, values[i].word);
            continue;
        }
        if (available->kind == MIR_AVAILABLE_PHASE)
            mir_start_round(walk, point, values[i - 1].word,
                            mir_is_constant(values[i].word) && values[i].word->number == MIR_TRUE);
        if (available->kind >= MIR_AVAILABLE_ROUNDS)
            continue;
        if (available->expr->code == MIR_MEM) {
            carry_load(walk, available, values[i]);
            continue;
        }
        if (!(mir_word(values[i], 0)->traits & MIR_TRAIT_VARYING))
            continue;
        mir_value value = mir_value_in_version(walk, MIR_OLD, available);
        for (int side = MIR_OLD; side <= MIR_NEW; side++)
            for (unsigned r = 0; r < point->live[side].count; r++)
                if (mir_identical(snapshot->registers[side][r], values[i]))
                    mir_assign_register(&walk->states[side], point->live[side].items[r].number,
                                        value);
    }
}
