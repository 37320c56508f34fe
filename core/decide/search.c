/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/search.h"

#include "core/decide/invert.h"
#include "core/decide/trial.h"

enum {
    SETTLING_ROUNDS = 4,
    PATH_SCANS = 12,
    NEW_SUSPECTS = 4, /* In one scan. */
};

void mir_begin_search(mir_search *search, mir_model *model, const mir_fact *path,
                      const mir_term *goal)
{
    search->model = model;
    search->path = path;
    search->undefined_holds = false;
    search->suspects.count = 1;
    search->suspects.terms[0] = goal;
    model->changes.count = 0;
}

void mir_allow_work(mir_search *search, uint64_t work)
{
    search->work_limit = search->model->decider->work + work;
}

static bool is_exhausted(const mir_search *search)
{
    return search->model->decider->work > search->work_limit;
}

static bool holds(mir_search *search, const mir_term *condition)
{
    mir_bits bits = mir_value_in(search->model, condition);
    return bits.undefined ? search->undefined_holds && condition->may_be_undefined : bits.value;
}

static void suspect(mir_search *search, const mir_term *condition)
{
    mir_conditions *suspects = &search->suspects;
    for (unsigned i = 0; i < suspects->count; i++)
        if (suspects->terms[i] == condition)
            return;
    if (suspects->count < MIR_MAX_CONDITIONS)
        suspects->terms[suspects->count++] = condition;
}

/* When an address or an argument has changed, puts the value that the load or the opaque operation
   had in its new place. So a structure moves with the pointer to it. */
static void restore_displaced(mir_search *search)
{
    mir_model *model = search->model;
    unsigned count = model->displaced.count;
    for (unsigned i = 0; i < count && !is_exhausted(search); i++)
        mir_steer_if_free(model, model->displaced.items[i].term, model->displaced.items[i].value);
    model->displaced.count = 0;
}

static bool settle_suspects(mir_search *search)
{
    for (unsigned round = 0; round <= SETTLING_ROUNDS && !is_exhausted(search); round++) {
        bool all_hold = true;
        for (unsigned i = 0; i < search->suspects.count; i++) {
            if (holds(search, search->suspects.terms[i]))
                continue;
            if (round == SETTLING_ROUNDS)
                return false;
            all_hold = false;
            mir_steer(search->model, search->suspects.terms[i], 1);
        }
        if (all_hold)
            return true;
    }
    return false;
}

/* True if every fact holds. Otherwise the first few that do not become suspects, and the rest are
   repaired at once, unless moved data explains them. */
static bool scan_path(mir_search *search, bool may_restore)
{
    mir_model *model = search->model;
    unsigned broken = 0;
    unsigned scanned = 0;
    for (const mir_fact *fact = search->path; fact; fact = fact->earlier, scanned++) {
        if (holds(search, fact->condition))
            continue;
        if (broken++ < NEW_SUSPECTS)
            suspect(search, fact->condition);
        if (may_restore && model->displaced.count)
            continue;
        if (is_exhausted(search))
            break;
        mir_steer(model, fact->condition, 1);
        if (!holds(search, search->suspects.terms[0]))
            break;
    }
    model->decider->work += scanned / 4;
    if (broken && may_restore)
        restore_displaced(search);
    return !broken;
}

static bool give_up(mir_search *search)
{
    search->model->watching = false;
    mir_undo_changes(search->model, 0);
    return false;
}

static void begin_attempt(mir_search *search)
{
    search->model->displaced.count = 0;
    search->model->watching = true;
}

static bool complete(mir_search *search)
{
    for (unsigned scan = 0; scan < PATH_SCANS && settle_suspects(search); scan++) {
        if (scan_path(search, scan < 2)) {
            search->model->watching = false;
            return true;
        }
    }
    return give_up(search);
}

bool mir_search_by_inversion(mir_search *search, unsigned attempts)
{
    for (; attempts && !is_exhausted(search); attempts--) {
        begin_attempt(search);
        if (complete(search))
            return true;
    }
    return false;
}

bool mir_search_by_trials(mir_search *search, unsigned first_round, unsigned rounds)
{
    const mir_term *goal = search->suspects.terms[0];
    mir_trials trials;
    mir_prepare_trials(&trials, search->model, goal);
    for (unsigned round = 0; round < rounds && !is_exhausted(search); round++) {
        begin_attempt(search);
        mir_make_trial(&trials, first_round + round);
        if (holds(search, goal) ? complete(search) : give_up(search))
            return true;
    }
    return false;
}

bool mir_search_from_solution(mir_search *search, const mir_query *query)
{
    begin_attempt(search);
    /* The inputs may be enough. If not, the abstracted operations are steered too. */
    for (unsigned pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < query->solution_count && !is_exhausted(search); i++) {
            const mir_term *term = query->solution[i].term;
            if (pass || mir_is_input(term) || term->op == MIR_TERM_LOAD)
                mir_steer(search->model, term, query->solution[i].value);
        }
        bool all_hold = true;
        for (unsigned i = 0; i < search->suspects.count; i++)
            all_hold = all_hold && holds(search, search->suspects.terms[i]);
        if (all_hold)
            break;
    }
    return complete(search);
}
