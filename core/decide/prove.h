/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Asks decision diagrams and the SAT solver whether some conditions can all hold. They see an
   abstraction of them, so only MIR_UNSATISFIABLE is final. A solution is a guess until evaluation
   confirms it. */
#ifndef MIR_DECIDE_PROVE_H
#define MIR_DECIDE_PROVE_H

#include "core/decide/model.h"
#include "core/decide/sat.h"

enum { MIR_MAX_CONDITIONS = 48, MIR_MAX_PROOF_TERMS = 256, MIR_EVERY_LEVEL = 1000 };

typedef struct mir_conditions {
    unsigned count;
    const mir_term *terms[MIR_MAX_CONDITIONS];
} mir_conditions;

/* All but the first as a path, which is built in `facts`. */
static inline const mir_fact *mir_chain_facts(const mir_conditions *conditions,
                                              mir_fact facts[MIR_MAX_CONDITIONS])
{
    const mir_fact *path = NULL;
    for (unsigned i = conditions->count; i-- > 1; path = &facts[i])
        facts[i] = (mir_fact){conditions->terms[i], path};
    return path;
}

typedef struct mir_query {
    const mir_conditions *conditions;
    bool undefined_holds; /* A condition may be undefined instead of true. */
    /* A term that two conditions share, or the two sides of a MIR_TERM_DIFFERS, stands for any
       value. But this many levels of such operations are looked into first. */
    unsigned shared_levels;
    unsigned adder_limit; /* See mir_blaster. */
    /* If not null, a solution stays near it. It keeps the placed variables, and a load that misses
       every store in the model still does. */
    mir_model *model;
    /* If not null, results are kept here by the shape of their abstraction, which is the same
       wherever a pass makes one rewrite. Then there is no `model`. */
    mir_map *results;
    bool wants_solution; /* Without one, a result that was kept may be MIR_SATISFIABLE too. */
    int64_t budget;      /* What is left of it afterwards. About four make one unit of work. */

    /* The results. */
    bool left_out_shared; /* More levels would be more exact. */
    unsigned solution_count;
    mir_assignment solution[MIR_MAX_PROOF_TERMS]; /* For the unknown terms, arguments first. */
} mir_query;

mir_sat_result mir_prove(mir_decider *decider, mir_query *query);

#endif
