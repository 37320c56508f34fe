/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds witnesses: by directed inversion, then with the SAT solver, and last by trials. */
#include "core/decide/search.h"
#include "core/terms/build.h"

enum {
    INVERSION_ATTEMPTS = 3,
    SOLVER_ROUNDS = 6,
    SOLVER_BUDGET = 600000,
    ADDER_LIMIT = 1100,
    TRIAL_ROUNDS = 48,
    DIFFERENCE_TRIAL_ROUNDS = 400,
    WORK_PER_STAGE = 400000,
};

/* Each solution that fails adds the facts that it broke to the next query. */
static mir_sat_result search_with_solver(mir_search *search)
{
    mir_query query;
    query.results = NULL;
    query.conditions = &search->suspects;
    query.undefined_holds = false;
    query.shared_levels = MIR_EVERY_LEVEL;
    query.model = search->model;
    query.budget = SOLVER_BUDGET;
    query.adder_limit = 0;
    for (unsigned round = 0; round < SOLVER_ROUNDS && query.budget > 0; round++) {
        unsigned known = search->suspects.count;
        query.adder_limit = query.adder_limit ? ADDER_LIMIT : ADDER_LIMIT / 4;
        mir_sat_result result = mir_prove(search->model->decider, &query);
        if (result != MIR_SATISFIABLE || mir_search_from_solution(search, &query))
            return result;
        if (round && known == search->suspects.count)
            break;
    }
    return MIR_OUT_OF_BUDGET;
}

static bool search_in_stages(mir_model *model, const mir_fact *path, const mir_term *goal)
{
    mir_search search;
    mir_begin_search(&search, model, path, goal);
    mir_allow_work(&search, WORK_PER_STAGE);
    bool is_difference = goal->op == MIR_TERM_DIFFERS;
    if (mir_search_by_inversion(&search, INVERSION_ATTEMPTS))
        return true;
    mir_allow_work(&search, WORK_PER_STAGE);
    mir_sat_result result = search_with_solver(&search);
    if (result == MIR_SATISFIABLE)
        return true;
    /* To the solver, loads are defined and pointers do not meet. A difference may need either. */
    if (result == MIR_UNSATISFIABLE && !is_difference)
        return false;
    mir_allow_work(&search, is_difference ? WORK_PER_STAGE : WORK_PER_STAGE / 8);
    unsigned rounds = is_difference ? DIFFERENCE_TRIAL_ROUNDS : TRIAL_ROUNDS;
    if (mir_search_by_trials(&search, 0, rounds))
        return true;
    const mir_solver *solver = model->decider->solver;
    return result != MIR_UNSATISFIABLE &&
           (mir_search_by_inversion(&search, 3 * INVERSION_ATTEMPTS) ||
            (solver && solver->satisfy && solver->satisfy(model, path, goal)));
}

bool mir_satisfy(mir_model *model, const mir_fact *path, const mir_term *goal)
{
    mir_bits now = mir_value_in(model, goal);
    if (now.value && !now.undefined)
        return true;
    if (!mir_is_adjustable(model, goal))
        return false;
    for (const mir_fact *fact = path; fact; fact = fact->earlier)
        if (mir_atom_of(fact->condition) == mir_atom_of(goal) && fact->condition != goal)
            return false;
    return search_in_stages(model, path, goal);
}
