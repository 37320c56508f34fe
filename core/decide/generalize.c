/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/generalize.h"

#include "core/decide/abstraction.h"
#include "core/decide/relevance.h"

enum { FEW_FACTS = 3 };

typedef enum fact_choice { CLOSE_FACTS, FIRST_FACTS, ALL_FACTS } fact_choice;

static bool can_be_met(mir_decider *decider, const mir_conditions *conditions)
{
    mir_fact facts[MIR_MAX_CONDITIONS];
    return mir_decide(decider, mir_chain_facts(conditions, facts), conditions->terms[0]) ==
           MIR_POSSIBLE;
}

/* Facts about nothing but the condition's own variables always stay, since trials cannot show that
   a condition which seldom holds does not need them. */
static mir_conditions generalize(mir_terms *terms, const mir_fact *path, const mir_term *condition)
{
    static const mir_abstraction steps[] = {
        {.shared_levels = 0, .replaces_loads = true},
        {.shared_levels = 1, .replaces_loads = true},
        {.shared_levels = 3, .replaces_loads = true},
        {.shared_levels = MIR_EVERY_LEVEL, .replaces_loads = true},
        {.shared_levels = 2},
        {.shared_levels = MIR_EVERY_LEVEL}};
    mir_decider decider = {.terms = terms};
    mir_conditions all;
    mir_select_facts(&decider, &(mir_map){0}, path, condition, &all);
    mir_abstraction plan = {0};
    for (fact_choice facts = CLOSE_FACTS; facts <= ALL_FACTS; facts++) {
        mir_conditions chosen = all;
        if (facts != ALL_FACTS && chosen.count > 1 + FEW_FACTS)
            chosen.count = 1 + FEW_FACTS;
        for (size_t s = 0; s < sizeof steps / sizeof *steps; s++) {
            plan = steps[s];
            plan.keeps_only_close_facts = facts == CLOSE_FACTS;
            mir_abstract(terms, &chosen, &plan);
            if (!can_be_met(&decider, &plan.conditions))
                return plan.conditions;
        }
    }
    return plan.conditions;
}

mir_smtlib mir_print_general_form(mir_terms *terms, const mir_fact *path, const mir_term *condition)
{
    mir_conditions general = generalize(terms, path, condition);
    return mir_print_smtlib(terms, general.terms, general.count);
}
