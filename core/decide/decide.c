/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides an obligation by the cheapest means that will do: the form of its terms, a short search
   for inputs that meet it, a proof on ever more exact abstractions, and a longer search. */
#include "core/decide/relevance.h"
#include "core/decide/search.h"
#include "core/terms/build.h"

enum {
    FIRST_TRIALS = 3,
    LAST_TRIALS = 160,
    OTHER_PLACEMENTS = 6,
    FIRST_SEARCH_WORK = 2000,
    LAST_SEARCH_WORK = 20000,
    PROOF_BUDGET = 300000,
    HASTY_BUDGET = 80000,
    /* A run that has left this many obligations open is only tested, whatever else is proved. */
    OPEN_BEFORE_THRIFT = 3,
    THRIFTY_BUDGET = 8000,
    ADDER_LIMIT = 400,
};

struct mir_decider_memory {
    mir_map answers; /* One more than the answer, by a hash of the condition and its facts. */
    mir_map atoms;
    mir_model *model; /* Between queries it is as its seed made it. */
    unsigned open_count;
};

static uint64_t key_of(const mir_conditions *conditions, unsigned count)
{
    uint64_t key = 0;
    for (unsigned i = 0; i < count; i++)
        key = mir_mix(key, conditions->terms[i]->id);
    return key;
}

static bool is_contradicted(const mir_conditions *conditions)
{
    const mir_term *condition = conditions->terms[0];
    for (unsigned i = 1; i < conditions->count; i++)
        if (mir_is_zero(conditions->terms[i]) ||
            (mir_atom_of(conditions->terms[i]) == mir_atom_of(condition) &&
             !condition->may_be_undefined))
            return true;
    return false;
}

/* A rewrite is usually right whatever the path and whatever its operands are, so that is tried
   first. Each stage may use only part of the budget that is left, unless it is the last. */
static mir_answer prove(mir_decider *decider, mir_search *search, const mir_conditions *conditions)
{
    static const unsigned levels[] = {0, 1, 3, MIR_EVERY_LEVEL};
    const unsigned stages = sizeof levels / sizeof *levels;
    const mir_conditions alone = {1, {conditions->terms[0]}};
    mir_query query;
    query.undefined_holds = true;
    query.adder_limit = ADDER_LIMIT;
    query.model = NULL;
    int64_t left = decider->is_hasty ? HASTY_BUDGET : PROOF_BUDGET;
    if (decider->memory->open_count >= OPEN_BEFORE_THRIFT)
        left = THRIFTY_BUDGET;
    for (unsigned stage = 0; stage < stages && left > 0; stage++) {
        bool is_alone = stage == 0 && alone.terms[0]->op == MIR_TERM_DIFFERS;
        query.conditions = is_alone ? &alone : conditions;
        query.shared_levels = levels[stage];
        query.budget = left;
        mir_sat_result result = mir_prove(decider, &query);
        left = query.budget;
        if (result == MIR_UNSATISFIABLE)
            return MIR_IMPOSSIBLE;
        if (result == MIR_OUT_OF_BUDGET)
            break;
        mir_allow_work(search, FIRST_SEARCH_WORK);
        if (mir_search_from_solution(search, &query))
            return MIR_POSSIBLE;
        if (!query.left_out_shared && query.conditions->count == conditions->count)
            break;
    }
    return MIR_NOT_SEEN;
}

/* No search moves the stack or a symbol, so other addresses need models of their own. */
static bool holds_if_placed_elsewhere(mir_decider *decider, const mir_fact *path,
                                      const mir_term *condition)
{
    for (uint64_t seed = 1; seed <= OTHER_PLACEMENTS; seed++) {
        mir_search search;
        mir_begin_search(&search, mir_new_model(decider, seed), path, condition);
        search.undefined_holds = true;
        mir_allow_work(&search, FIRST_SEARCH_WORK);
        if (mir_search_by_inversion(&search, 1))
            return true;
    }
    return false;
}

static mir_answer work_out(mir_decider *decider, const mir_conditions *conditions)
{
    if (is_contradicted(conditions))
        return MIR_IMPOSSIBLE;
    mir_fact facts[MIR_MAX_CONDITIONS];
    const mir_fact *path = mir_chain_facts(conditions, facts);
    mir_model *model = decider->memory->model;
    model->random = 0;
    mir_search search;
    mir_begin_search(&search, model, path, conditions->terms[0]);
    search.undefined_holds = true;
    mir_allow_work(&search, FIRST_SEARCH_WORK);
    bool is_difference = conditions->terms[0]->op == MIR_TERM_DIFFERS;
    if (mir_search_by_inversion(&search, is_difference ? 1 : 2) ||
        mir_search_by_trials(&search, 0, FIRST_TRIALS))
        return MIR_POSSIBLE;
    mir_answer answer = prove(decider, &search, conditions);
    if (answer != MIR_NOT_SEEN || decider->is_hasty)
        return answer;
    mir_allow_work(&search, LAST_SEARCH_WORK);
    return mir_search_by_trials(&search, FIRST_TRIALS, LAST_TRIALS) ||
                   mir_search_by_inversion(&search, 4) ||
                   holds_if_placed_elsewhere(decider, path, conditions->terms[0])
               ? MIR_POSSIBLE
               : MIR_NOT_SEEN;
}

mir_answer mir_decide(mir_decider *decider, const mir_fact *path, const mir_term *condition)
{
    if (mir_is_constant(condition))
        return condition->number ? MIR_POSSIBLE : MIR_IMPOSSIBLE;
    mir_arena *arena = decider->terms->arena;
    if (!decider->memory) {
        decider->memory = MIR_NEW(arena, struct mir_decider_memory, 1);
        decider->memory->model = mir_new_model(decider, 0);
    }
    struct mir_decider_memory *memory = decider->memory;
    mir_conditions conditions;
    mir_select_facts(decider, &memory->atoms, path, condition, &conditions);
    uint64_t key = key_of(&conditions, conditions.count);
    uint64_t known = mir_map_get(&memory->answers, key).number;
    const mir_solver *solver = decider->solver;
    if (!known && decider->is_hasty && mir_map_get(&memory->answers, ~key).number)
        return MIR_NOT_SEEN;
    if (!known) {
        known = work_out(decider, &conditions) + 1U;
        mir_undo_changes(memory->model, 0);
        bool is_final = !decider->is_hasty || known - 1 != MIR_NOT_SEEN;
        mir_map_at(arena, &memory->answers, is_final ? key : ~key)->number = known;
        memory->open_count += is_final && known - 1 == MIR_NOT_SEEN;
        if (known - 1 == MIR_IMPOSSIBLE && solver && solver->note_proof)
            solver->note_proof(decider, conditions.terms, conditions.count);
    }
    if (known - 1 == MIR_NOT_SEEN && !decider->is_hasty && solver && solver->decide)
        return solver->decide(decider, path, condition, false);
    return (mir_answer)(known - 1);
}
