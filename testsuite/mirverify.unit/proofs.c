/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The SAT solver against brute force, and the bit-blaster against evaluation. */
#include "core/decide/prove.h"
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/terms/random_term.h"

enum { VARIABLES = 10, CLAUSES = 46 };

static bool satisfies(mir_literal (*clauses)[3], unsigned count, unsigned assignment)
{
    for (unsigned i = 0; i < count; i++) {
        bool holds = false;
        for (unsigned j = 0; j < 3; j++)
            holds |= (assignment >> (clauses[i][j] / 2 - 1) & 1) != (clauses[i][j] & 1);
        if (!holds)
            return false;
    }
    return true;
}

static void check_solution(mir_sat *sat, mir_literal (*clauses)[3], unsigned count)
{
    bool possible = false;
    for (unsigned assignment = 0; assignment < 1U << VARIABLES && !possible; assignment++)
        possible = satisfies(clauses, count, assignment);
    int64_t budget = 1000000;
    CHECK(mir_solve(sat, &budget) == (possible ? MIR_SATISFIABLE : MIR_UNSATISFIABLE));
    unsigned found = 0;
    for (unsigned i = 0; i < VARIABLES; i++)
        found |= (unsigned)mir_sat_value(sat, 2 * (i + 1)) << i;
    CHECK(satisfies(clauses, count, found) == possible);
}

static void solver_agrees_with_brute_force(void)
{
    for (unsigned round = 0; round < 500; round++) {
        start_terms(false);
        mir_sat *sat = mir_new_sat(terms.arena, VARIABLES);
        for (unsigned i = 0; i < VARIABLES; i++)
            mir_new_sat_variable(sat, random_number(2));
        mir_literal clauses[CLAUSES][3];
        for (unsigned i = 0; i < CLAUSES; i++) {
            uint64_t chosen = random_number(VARIABLES);
            for (unsigned j = 0; j < 3; j++, chosen += 1 + random_number(4))
                clauses[i][j] = (mir_literal)(2 * (chosen % VARIABLES + 1) + random_number(2));
            mir_add_clause(sat, clauses[i], 3);
            if (i == CLAUSES - 10 || i == CLAUSES - 1)
                check_solution(sat, clauses, i + 1);
        }
    }
}

/* There is one more pigeon than there are holes. */
static mir_sat_result house_pigeons(unsigned holes, int64_t budget)
{
    start_terms(false);
    mir_sat *sat = mir_new_sat(terms.arena, holes * (holes + 1));
    mir_literal in_hole[16][16];
    for (unsigned pigeon = 0; pigeon <= holes; pigeon++) {
        for (unsigned hole = 0; hole < holes; hole++) {
            in_hole[pigeon][hole] = mir_new_sat_variable(sat, false);
            for (unsigned other = 0; other < pigeon; other++)
                mir_add_clause(
                    sat, (mir_literal[]){in_hole[pigeon][hole] ^ 1, in_hole[other][hole] ^ 1}, 2);
        }
        mir_add_clause(sat, in_hole[pigeon], holes);
    }
    return mir_solve(sat, &budget);
}

static void solver_keeps_to_its_budget(void)
{
    CHECK(house_pigeons(6, 10000000) == MIR_UNSATISFIABLE);
    CHECK(house_pigeons(12, 100000) == MIR_OUT_OF_BUDGET);
}

static mir_sat_result prove(const mir_conditions *conditions, mir_model *model)
{
    mir_query query = {.conditions = conditions,
                       .shared_levels = MIR_EVERY_LEVEL,
                       .adder_limit = 700,
                       .model = model,
                       .budget = 10000000};
    return mir_prove(&decider, &query);
}

/* With its inputs fixed, a circuit must allow the value that evaluation gives. Unless something in
   it is an unknown function, it must allow no other. */
static void circuits_agree_with_evaluation(void)
{
    static const unsigned widths[] = {1, 1, 3, 8, 8, 12, 16, 32, 64};
    unsigned exact = 0;
    unsigned rounds = 1500;
    for (unsigned round = 0; round < rounds; round++) {
        start_terms(round % 2);
        term_recipe recipe = {.undefined_bits = round % 4 > 1, .loads = round % 16 < 2};
        twins made = random_term(&recipe, widths[random_number(9)], 1 + round % 3);
        const mir_term *term = round % 8 < 4 ? made.plain : made.normal;
        mir_model *model = mir_new_model(&decider, round);
        randomise_variables(model);
        const mir_term *wrong =
            mismatch(term, literal_term(mir_value_in(model, term), term->width));
        mir_conditions conditions = {1, {mir_not(&terms, wrong)}};
        for (unsigned name = 0; name < RANDOM_VARIABLES; name++)
            conditions.terms[conditions.count++] = has_value_in(model, variable(64, name));
        if (!CHECK(prove(&conditions, model) == MIR_SATISFIABLE))
            show_term("ruled out", term);
        conditions.terms[0] = wrong;
        exact += prove(&conditions, model) == MIR_UNSATISFIABLE;
    }
    CHECK(exact > rounds / 100 * 85);
}

/* No trial may meet a condition that was called impossible. */
static void proofs_are_sound(void)
{
    unsigned proved = 0;
    for (unsigned round = 0; round < 1500; round++) {
        start_terms(round % 2);
        term_recipe recipe = {.undefined_bits = round % 8 > 5, .loads = round % 4 > 1};
        mir_fact fact = {random_term(&recipe, 1, 2).normal, NULL};
        const mir_term *condition = random_term(&recipe, 1, 3).plain;
        if (mir_decide(&decider, &fact, condition) != MIR_IMPOSSIBLE)
            continue;
        proved++;
        mir_model *model = mir_new_model(&decider, round);
        for (unsigned trial = 0; trial < 40; trial++) {
            randomise_variables(model);
            mir_bits given = mir_value_in(model, fact.condition);
            mir_bits met = mir_value_in(model, condition);
            if (!CHECK(!(given.value | given.undefined) || !(met.value | met.undefined)))
                show_term("possible", condition);
        }
    }
    CHECK(proved > 100);
}

int main(void)
{
    RUN(solver_agrees_with_brute_force);
    RUN(solver_keeps_to_its_budget);
    RUN(circuits_agree_with_evaluation);
    RUN(proofs_are_sound);
    return unit_status();
}
