/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bridge to a solver outside the compiler: an obligation goes out as SMT-LIB, and the solver's
   model comes back. Only evaluation in that model shows whether it is a witness. */
#ifndef MIR_DECIDE_SOLUTION_H
#define MIR_DECIDE_SOLUTION_H

#include "core/decide/decide.h"
#include "core/terms/smtlib.h"

/* The question that mir_decide answers, with every fact of the path. */
mir_smtlib mir_print_obligation(mir_terms *terms, const mir_fact *path, const mir_term *condition);

/* The values in `reply`, the solver's answer to `printed->request`. Null if it is not one value for
   each input. */
const uint64_t *mir_read_values(mir_arena *arena, const mir_smtlib *printed, const char *reply);
/* A new model with those values, or null. Even placed variables take them. */
mir_model *mir_read_solution(mir_decider *decider, const mir_smtlib *printed, const char *reply);

#endif
