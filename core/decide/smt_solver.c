/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/smt_solver.h"

#include "core/decide/abstraction.h"
#include "core/decide/generalize.h"
#include "core/decide/relevance.h"
#include "core/decide/search.h"
#include "core/decide/solution.h"

enum { WORK_ON_A_SOLUTION = 400000, BYTES_FOR_A_CREDIT = 2048 };

typedef struct exchange {
    const char *query;
    mir_smt_reply reply;
    unsigned levels_tried;
} exchange;

static mir_smt_solver *solver_of(const mir_decider *decider)
{
    return (mir_smt_solver *)decider->solver;
}

static exchange *exchange_for(mir_smt_solver *solver, mir_arena *arena, const char *query)
{
    mir_map_value *slot = mir_map_at(arena, &solver->replies, mir_hash_text(query, strlen(query)));
    exchange first = {query, {MIR_SMT_UNKNOWN, NULL}, 0};
    if (!slot->pointer || strcmp(((exchange *)slot->pointer)->query, query) != 0)
        slot->pointer = MIR_COPY(arena, exchange, &first, 1);
    return slot->pointer;
}

/* A solver's own count leaves out much of its work on a long query. */
static unsigned next_cost(const exchange *known)
{
    static const unsigned level_costs[MIR_SMT_LEVELS] = {1, 8, 50};
    return level_costs[known->levels_tried] + (unsigned)(strlen(known->query) / BYTES_FOR_A_CREDIT);
}

static mir_smt_reply ask(mir_decider *decider, const mir_smtlib *printed, mir_smt_purpose purpose)
{
    mir_smt_solver *solver = solver_of(decider);
    mir_arena *arena = decider->terms->arena;
    exchange *known = exchange_for(solver, arena, printed->query);
    unsigned levels = purpose == MIR_FOR_GUESS ? 1 : MIR_SMT_LEVELS;
    while (known->reply.answer == MIR_SMT_UNKNOWN && known->levels_tried < levels &&
           next_cost(known) <= solver->credit[purpose]) {
        solver->credit[purpose] -= next_cost(known);
        known->reply = solver->ask(solver->context, arena, printed->query, printed->request,
                                   known->levels_tried++);
    }
    solver->has_failed |= known->reply.answer == MIR_SMT_FAILED;
    solver->gave_up |= known->reply.answer == MIR_SMT_UNKNOWN && purpose != MIR_FOR_GUESS;
    return known->reply;
}

static mir_answer work_out(mir_decider *decider, const mir_fact *path, const mir_term *condition,
                           mir_smt_purpose purpose)
{
    mir_smtlib printed = mir_print_general_form(decider->terms, path, condition);
    mir_smt_reply reply = ask(decider, &printed, purpose);
    if (reply.answer == MIR_SMT_SAT) {
        printed = mir_print_obligation(decider->terms, path, condition);
        reply = ask(decider, &printed, purpose);
    }
    if (reply.answer != MIR_SMT_SAT)
        return reply.answer == MIR_SMT_UNSAT ? MIR_IMPOSSIBLE : MIR_NOT_SEEN;
    mir_model *model = mir_read_solution(decider, &printed, reply.values);
    solver_of(decider)->gave_wrong_model |= !model;
    mir_bits value = model ? mir_value_in(model, condition) : (mir_bits){0, 0};
    return value.value || value.undefined ? MIR_POSSIBLE : MIR_NOT_SEEN;
}

static mir_answer decide(mir_decider *decider, const mir_fact *path, const mir_term *condition,
                         bool is_needed)
{
    mir_smt_solver *solver = solver_of(decider);
    mir_smt_purpose purpose = is_needed ? MIR_FOR_PROOF : MIR_FOR_GUESS;
    uint64_t key = mir_mix(purpose, condition->id);
    for (const mir_fact *fact = path; fact; fact = fact->earlier)
        key = mir_mix(key, fact->condition->id);
    uint64_t known = mir_map_get(&solver->decisions, key).number;
    if (!known) {
        solver->gave_up |= is_needed && !solver->credit[purpose];
        known = 1U + (solver->credit[purpose] ? work_out(decider, path, condition, purpose)
                                              : MIR_NOT_SEEN);
        mir_map_at(decider->terms->arena, &solver->decisions, key)->number = known;
    }
    return (mir_answer)(known - 1);
}

/* Moves the model of the search to the values in a reply. */
static bool adopt(mir_search *search, const mir_abstraction *plan, const mir_smtlib *printed,
                  const char *reply)
{
    mir_decider *decider = search->model->decider;
    const uint64_t *values = mir_read_values(decider->terms->arena, printed, reply);
    solver_of(decider)->gave_wrong_model |= !values;
    if (!values || printed->input_count > MIR_MAX_PROOF_TERMS)
        return false;
    mir_query query = {.solution_count = printed->input_count};
    for (unsigned i = 0; i < printed->input_count; i++) {
        const mir_term *original = mir_map_get(&plan->originals, printed->inputs[i]->id).constant;
        query.solution[i] = (mir_assignment){original ? original : printed->inputs[i], values[i]};
    }
    mir_allow_work(search, WORK_ON_A_SOLUTION);
    return mir_search_from_solution(search, &query);
}

/* Loads are first taken as variables. That leaves the pointers where the model has them, and a
   solver would put them all at one address. */
static bool satisfy(mir_model *model, const mir_fact *path, const mir_term *goal)
{
    mir_decider *decider = model->decider;
    mir_conditions conditions;
    mir_select_facts(decider, &(mir_map){0}, path, goal, &conditions);
    for (int is_exact = 0; is_exact < 2 && solver_of(decider)->credit[MIR_FOR_WITNESS];
         is_exact++) {
        mir_abstraction plan = {
            .shared_levels = MIR_EVERY_LEVEL, .model = model, .replaces_loads = !is_exact};
        mir_abstract(decider->terms, &conditions, &plan);
        mir_smtlib printed =
            mir_print_smtlib(decider->terms, plan.conditions.terms, plan.conditions.count);
        mir_smt_reply reply = ask(decider, &printed, MIR_FOR_WITNESS);
        if (reply.answer != MIR_SMT_SAT)
            return false;
        mir_search search;
        mir_begin_search(&search, model, path, goal);
        if (adopt(&search, &plan, &printed, reply.values))
            return true;
    }
    return false;
}

mir_smt_solver mir_new_smt_solver(unsigned credit)
{
    return (mir_smt_solver){.base = {.decide = decide, .satisfy = satisfy},
                            .credit = {credit, credit, credit}};
}
