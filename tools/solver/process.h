/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs an SMT solver as a child process, a new one for each query, so that no answer depends on
   what was asked before. */
#ifndef MIR_TOOLS_SOLVER_PROCESS_H
#define MIR_TOOLS_SOLVER_PROCESS_H

#include "core/decide/smt_solver.h"

enum { MOST_EFFORT = 100 };

typedef struct solver_process {
    const char *command; /* Shell text, or null for no solver. */
    unsigned effort;     /* Multiplies the limits. */
    unsigned failures;
    bool is_unusable; /* It is missing or silent, and is not started again. */
} solver_process;

extern const solver_process default_solver;

/* These take the values of --solver and --effort. If one is wrong, they say why and return false.
 */
bool choose_solver(solver_process *solver, const char *command);
bool choose_effort(solver_process *solver, const char *number);

/* The `ask` of a mir_smt_solver, whose context is a solver_process. It explains a failure on
   standard error. */
mir_smt_reply ask_solver(void *context, mir_arena *arena, const char *query, const char *request,
                         unsigned level);

#endif
