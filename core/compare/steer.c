/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/steer.h"

#include "core/compare/branch.h"
#include "core/compare/search.h"
#include "core/semantics/execute.h"
#include "core/semantics/symbol.h"

enum { CASES_TRIED = 4, TABLE_DEPTH = 6, TURNS_WAITED = 256 };

static const mir_term *oriented(mir_walk *walk, const mir_term *condition, bool truth)
{
    return truth ? condition : mir_not(&walk->environment.terms, condition);
}

static uint64_t place_of(const mir_walk *walk, int side, unsigned purpose)
{
    return mir_mix(walk->at.cursors[side].last->uid, purpose * 2 + (unsigned)side);
}

static void answer(mir_walk *walk, int side, bool truth)
{
    mir_terms *terms = &walk->environment.terms;
    mir_cursor *cursor = &walk->at.cursors[side];
    if (mir_truth_of(&walk->environment.path, cursor->question) == MIR_OPEN &&
        !mir_value_in(walk->environment.path.model, cursor->question).undefined)
        mir_assume(&walk->environment.path, oriented(walk, cursor->question, truth));
    /* A question that was answered because it was undefined must not come to mean the opposite. */
    else if (mir_truth_of(&walk->environment.path, cursor->question) == MIR_OPEN)
        mir_assume(
            &walk->environment.path,
            mir_apply(terms, MIR_TERM_DIFFERS, mir_constant(terms, 1, !truth), cursor->question));
    if (mir_at_jump(cursor))
        mir_map_at(walk->arena, &mir_search_of(walk)->leads, cursor->jump->uid)->number +=
            side == MIR_NEW ? 1 : UINT64_MAX;
    mir_answer_question(cursor, truth);
}

static bool never_returns(const mir_function *function, uint32_t block)
{
    return block < MIR_EXIT && function->blocks[block].successor_count == 0;
}

static bool preferred_answer(mir_walk *walk, int side)
{
    mir_route *route = &mir_search_of(walk)->route;
    const mir_cursor *cursor = &walk->at.cursors[side];
    /* Once one version has gone off to an abort, the other shows that only by avoiding its own. */
    const mir_cursor *other = &walk->at.cursors[!side];
    if (mir_at_jump(cursor) && other->stop == MIR_AT_EVENT &&
        never_returns(walk->functions[!side], other->block)) {
        bool ends = never_returns(walk->functions[side], cursor->taken);
        if (ends != never_returns(walk->functions[side], cursor->not_taken))
            return !ends;
    }
    if (side == MIR_NEW || !mir_at_jump(cursor))
        return mir_route_random(route, 2);
    if (cursor->taken == MIR_NONE)
        return mir_route_random(route, 4);
    return mir_score_block(route, cursor->taken) < mir_score_block(route, cursor->not_taken);
}

/* Open if no input is found that defines the condition. */
static mir_truth find_answer(mir_walk *walk, int side)
{
    const mir_term *question = walk->at.cursors[side].question;
    mir_truth known = mir_truth_of(&walk->environment.path, question);
    if (known != MIR_OPEN)
        return known;
    bool wanted = preferred_answer(walk, side);
    /* Garbage in the new version may send it either way. */
    if (side == MIR_NEW && mir_value_in(walk->environment.path.model, question).undefined)
        return wanted ? MIR_TRUE : MIR_FALSE;
    for (int tries = 0; tries < 2; tries++, wanted = !wanted)
        if (mir_try_to_meet(walk, oriented(walk, question, wanted), place_of(walk, side, wanted)))
            return wanted ? MIR_TRUE : MIR_FALSE;
    return MIR_OPEN;
}

/* Tries to send one jump different ways in the two versions. */
static bool diverge(mir_walk *walk)
{
    mir_search *search = mir_search_of(walk);
    mir_environment *environment = &walk->environment;
    const mir_cursor *cursors = walk->at.cursors;
    mir_truth reversed = mir_jump_is_reversed(walk);
    if (reversed == MIR_OPEN)
        return false;
    const mir_term *old = cursors[MIR_OLD].question;
    const mir_term *new = oriented(walk, cursors[MIR_NEW].question, reversed == MIR_FALSE);
    if (old == new || mir_differ_by_approximation(walk, old, new))
        return false;
    const mir_term *differs = mir_apply(&environment->terms, MIR_TERM_DIFFERS, old, new);
    bool wanted = mir_route_random(&search->route, 2);
    const mir_term *one_way =
        mir_apply(&environment->terms, MIR_TERM_AND, differs, oriented(walk, old, wanted));
    if (!mir_try_to_meet(walk, one_way, place_of(walk, MIR_OLD, 2 + wanted)) &&
        !mir_try_to_meet(walk, differs, place_of(walk, MIR_OLD, 4)))
        return false;
    bool truth = mir_value_in(environment->path.model, old).value;
    if (!search->divergence.conditions[MIR_OLD] ||
        search->divergence.last_event_id != environment->last_event_id)
        search->divergence =
            (mir_divergence){{old, new},
                             {cursors[MIR_OLD].jump, cursors[MIR_NEW].jump},
                             environment->last_event_id,
                             mir_map_get(&search->leads, cursors[MIR_OLD].jump->uid).number == 0};
    answer(walk, MIR_OLD, truth);
    answer(walk, MIR_NEW, truth == (reversed == MIR_TRUE));
    return true;
}

static void take_alone(mir_walk *walk, int side, bool other_asks_too)
{
    const mir_term *question = walk->at.cursors[side].question;
    bool is_unsure = (question->traits & MIR_TRAIT_APPROXIMATE) ||
                     (side == MIR_NEW && mir_may_round_differently(walk, question, question));
    if (is_unsure && !other_asks_too &&
        mir_truth_of(&walk->environment.path, question) == MIR_OPEN) {
        mir_end_run(walk, MIR_REASON_OPAQUE_REWRITTEN);
        return;
    }
    mir_truth truth = find_answer(walk, side);
    if (truth == MIR_OPEN)
        mir_end_run(walk, MIR_REASON_UNDEFINED_SOURCE);
    else
        answer(walk, side, truth == MIR_TRUE);
}

void mir_steer_branch(mir_walk *walk, const bool *involved)
{
    const mir_cursor *cursors = walk->at.cursors;
    if (!involved[MIR_OLD] || !involved[MIR_NEW]) {
        take_alone(walk, involved[MIR_OLD] ? MIR_OLD : MIR_NEW, false);
        return;
    }
    if (diverge(walk))
        return;
    const mir_term *old = cursors[MIR_OLD].question;
    const mir_term *new = cursors[MIR_NEW].question;
    bool related = !mir_differ_by_approximation(walk, old, new);
    bool one_jump = mir_at_jump(&cursors[MIR_OLD]) && mir_at_jump(&cursors[MIR_NEW]) &&
                    cursors[MIR_OLD].jump->uid == cursors[MIR_NEW].jump->uid;
    /* A jump that has replaced another keeps step with it. */
    bool replaces = !mir_counterpart(&walk->changes, MIR_OLD, cursors[MIR_OLD].last) &&
                    !mir_counterpart(&walk->changes, MIR_NEW, cursors[MIR_NEW].last) &&
                    !((old->traits | new->traits) & MIR_TRAIT_APPROXIMATE);
    bool paired = one_jump || replaces || mir_atom_of(old) == mir_atom_of(new);
    /* Of two unrelated branches, the one that the other version lacks comes first. */
    if (!paired && !mir_counterpart(&walk->changes, MIR_NEW, cursors[MIR_NEW].last) &&
        mir_counterpart(&walk->changes, MIR_OLD, cursors[MIR_OLD].last) && mir_is_constant(new)) {
        take_alone(walk, MIR_NEW, related);
        return;
    }
    /* After a branch has gone astray, the new version does not wait for a long loop of the old. */
    const mir_search *search = mir_search_of(walk);
    bool is_starved = search->divergence.conditions[MIR_OLD] &&
                      search->route.visits[cursors[MIR_OLD].block] > TURNS_WAITED;
    take_alone(walk, MIR_OLD, related);
    if (cursors[MIR_OLD].stop == MIR_RUNNING &&
        (paired || is_starved || mir_truth_of(&walk->environment.path, new) != MIR_OPEN))
        take_alone(walk, MIR_NEW, related);
}

/* The load from a jump table within a selector, or null. */
static const mir_term *table_load(const mir_space *space, const mir_term *term, int depth)
{
    if (term->op == MIR_TERM_LOAD) {
        const mir_term *root = mir_root_of(space, term->args[1]);
        return mir_is_symbol(root) && ((const mir_expr *)root->origin)->code == MIR_LABEL ? term
                                                                                          : NULL;
    }
    const mir_term *found = NULL;
    for (unsigned i = term->op == MIR_TERM_SELECT; depth && !found && i < term->count; i++)
        found = table_load(space, term->args[i], depth - 1);
    return found;
}

/* The condition under which the old version's switch takes its edge with this index. */
static const mir_term *case_condition(mir_walk *walk, const mir_edge_pair *edges, unsigned index)
{
    mir_terms *terms = &walk->environment.terms;
    const mir_term *selector = walk->at.cursors[MIR_OLD].selector;
    uint32_t cases = mir_cursor_block(walk, MIR_OLD)->case_count;
    uint32_t block = edges[index].blocks[MIR_OLD];
    if (!selector || block == MIR_EXIT)
        return mir_constant(terms, 1, 1);
    if (cases == 0) {
        mir_expr draft = {.code = MIR_LABEL, .mode = &mir_void_mode};
        draft.number = walk->functions[MIR_OLD]->blocks[block].label;
        const mir_term *label = mir_symbol_address(&walk->states[MIR_OLD],
                                                   mir_intern_expr(walk->environment.pool, &draft));
        return mir_apply(terms, MIR_TERM_EQUAL, mir_extract(terms, selector, 0, label->width),
                         label);
    }
    /* A jump that checks its own bounds has the selector 0 where it leaves the table. */
    const mir_term *outside =
        mir_apply(terms, MIR_TERM_EQUAL, selector, mir_constant(terms, 64, 0));
    if (index >= cases)
        return outside;
    const mir_term *load = table_load(&walk->environment.space, selector, TABLE_DEPTH);
    mir_term unknown = {.op = MIR_TERM_OPAQUE, .width = 32, .count = 1, .args = {selector}};
    const mir_term *chosen =
        load ? mir_apply(terms, MIR_TERM_EQUAL, load->args[1],
                         mir_offset(terms, mir_root_of(&walk->environment.space, load->args[1]),
                                    (int64_t)index * (load->width / 8)))
             : mir_apply(terms, MIR_TERM_EQUAL, mir_intern_term(terms, &unknown),
                         mir_constant(terms, 32, index));
    return mir_apply(terms, MIR_TERM_AND, chosen, mir_not(terms, outside));
}

/* The index of the best edge that is not yet `tried`, or `count`. */
static unsigned best_edge(mir_walk *walk, const mir_edge_pair *edges, unsigned count,
                          const bool *tried, uint64_t *best_score)
{
    unsigned best = count;
    for (unsigned i = 0; i < count; i++) {
        uint64_t score = mir_score_block(&mir_search_of(walk)->route, edges[i].blocks[MIR_OLD]);
        if (!(tried && tried[i]) && (best == count || score < *best_score)) {
            best = i;
            *best_score = score;
        }
    }
    return best;
}

unsigned mir_steer_edge(mir_walk *walk, const mir_edge_pair *edges, unsigned count, bool optional)
{
    mir_path *path = &walk->environment.path;
    uint64_t score = 0;
    mir_spend(&walk->environment.budget, count / 4);
    if (optional) {
        unsigned best = best_edge(walk, edges, count, NULL, &score);
        uint32_t next = mir_successor(mir_cursor_block(walk, MIR_OLD), MIR_EDGE_FALLTHROUGH);
        return next == MIR_NONE || score < mir_score_block(&mir_search_of(walk)->route, next)
                   ? best
                   : count;
    }
    bool *tried = MIR_NEW(walk->arena, bool, count);
    for (unsigned tries = 0; tries < CASES_TRIED + count; tries++) {
        bool searches = tries < CASES_TRIED;
        unsigned index =
            searches ? best_edge(walk, edges, count, tried, &score) : tries - CASES_TRIED;
        if (index == count)
            continue;
        tried[index] = true;
        const mir_term *condition = case_condition(walk, edges, index);
        mir_bits value = mir_value_in(path->model, condition);
        if (searches ? mir_make_true(path, condition) : value.value && !value.undefined) {
            mir_assume(path, condition);
            return index;
        }
    }
    return count;
}

/* What a second return from setjmp goes back to. */
typedef struct mir_setjmp_state {
    mir_progress at;
    const mir_value *registers[2];
    mir_cells old_cells;
} setjmp_state;

static void save_for_longjmp(mir_walk *walk)
{
    setjmp_state saved = {.at = walk->at, .old_cells = walk->states[MIR_OLD].memory.cells};
    saved.old_cells.items =
        MIR_COPY(walk->arena, mir_cell, saved.old_cells.items, saved.old_cells.count);
    for (int side = MIR_OLD; side <= MIR_NEW; side++)
        saved.registers[side] = MIR_COPY(walk->arena, mir_value, walk->states[side].registers,
                                         walk->functions[side]->register_limit);
    mir_search_of(walk)->setjmp = MIR_COPY(walk->arena, setjmp_state, &saved, 1);
}

/* Locals that the old version has written since the setjmp are undefined. */
static void forget_written_locals(mir_state *old, const mir_cells *saved)
{
    for (unsigned i = 0; i < old->memory.cells.count; i++) {
        mir_cell cell = old->memory.cells.items[i];
        const mir_cell *before = mir_cell_in(saved, cell.extent);
        if (before && before->value == cell.value && before->reference == cell.reference)
            continue;
        cell.value = mir_undefined(old->terms, cell.value->width);
        mir_poke(&old->memory, cell);
    }
}

void mir_steer_longjmp(mir_walk *walk, const mir_insn *call)
{
    mir_search *search = mir_search_of(walk);
    const setjmp_state *saved = search->setjmp;
    if (call->call->flags & MIR_CALL_RETURNS_TWICE)
        save_for_longjmp(walk);
    if (!saved || saved != search->setjmp ||
        (call->call->flags & (MIR_CALL_CONST | MIR_CALL_PURE)) ||
        mir_route_random(&search->route, 3))
        return;
    forget_written_locals(&walk->states[MIR_OLD], &saved->old_cells);
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        mir_state *state = &walk->states[side];
        const mir_value *before = saved->registers[side];
        for (uint32_t number = 0; number < state->function->register_limit; number++) {
            bool is_pseudo = number >= state->function->machine->register_count;
            if (!mir_identical(state->registers[number], before[number]))
                mir_assign_register(state, number, is_pseudo ? (mir_value){0} : before[number]);
        }
        walk->at.cursors[side] = saved->at.cursors[side];
        mir_return_from(state, saved->at.cursors[side].last, saved->at.cursors[MIR_OLD].last, NULL);
    }
}
