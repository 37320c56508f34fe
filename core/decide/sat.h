/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A small SAT solver with conflict-driven clause learning. It is meant for a few thousand
   conflicts at most, and never forgets a clause. Clauses may be added between calls. */
#ifndef MIR_DECIDE_SAT_H
#define MIR_DECIDE_SAT_H

#include <stdint.h>

#include "core/support/arena.h"

/* Twice a variable, plus one if it is negated. Variables count from 1. */
typedef uint32_t mir_literal;

typedef enum mir_sat_result {
    MIR_UNSATISFIABLE,
    MIR_OUT_OF_BUDGET,
    MIR_SATISFIABLE
} mir_sat_result;

typedef struct mir_sat mir_sat;

/* It has room for `capacity` variables. */
mir_sat *mir_new_sat(mir_arena *arena, uint32_t capacity);
/* The search tries `preferred` first, and decides the latest variables first. */
mir_literal mir_new_sat_variable(mir_sat *sat, bool preferred);
/* No variable occurs twice in a clause. */
void mir_add_clause(mir_sat *sat, const mir_literal *literals, unsigned count);

/* Takes from `*budget` one for each clause that it looks at. */
mir_sat_result mir_solve(mir_sat *sat, int64_t *budget);
/* In the latest solution. */
bool mir_sat_value(const mir_sat *sat, mir_literal literal);

#endif
