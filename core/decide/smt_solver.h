/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A mir_solver made from anything that answers SMT-LIB queries. It believes "unsat". A model counts
   only once evaluation has confirmed it. */
#ifndef MIR_DECIDE_SMT_SOLVER_H
#define MIR_DECIDE_SMT_SOLVER_H

#include "core/decide/decide.h"

typedef enum mir_smt_answer {
    MIR_SMT_UNSAT,
    MIR_SMT_SAT,
    MIR_SMT_UNKNOWN, /* It reached its limit. */
    MIR_SMT_FAILED,  /* It gave no answer. */
} mir_smt_answer;

typedef struct mir_smt_reply {
    mir_smt_answer answer;
    const char *values; /* After "sat", the reply to the request. */
} mir_smt_reply;

/* A query is asked at one level after another, each with a higher limit, until it is answered. */
enum { MIR_SMT_LEVELS = 3 };

/* A guess is a fact that would help a proof, such as a relation at a join. It gets the first level
   alone. */
typedef enum mir_smt_purpose { MIR_FOR_GUESS, MIR_FOR_PROOF, MIR_FOR_WITNESS } mir_smt_purpose;

typedef struct mir_smt_solver {
    mir_solver base;
    /* `request` may be empty. The reply lives in `arena`. */
    mir_smt_reply (*ask)(void *context, mir_arena *arena, const char *query, const char *request,
                         unsigned level);
    void *context;
    unsigned credit[MIR_FOR_WITNESS + 1]; /* What is left, in queries of the first level. */
    mir_map replies;                      /* By a hash of the query. */
    mir_map decisions; /* One more than the answer, by a hash of the condition and its path. */
    bool gave_up, has_failed;
    bool gave_wrong_model; /* It said "sat", and then no value for each input. */
} mir_smt_solver;

/* It serves one comparison, with this credit for each purpose. The caller sets `ask` and `context`.
 */
mir_smt_solver mir_new_smt_solver(unsigned credit);

#endif
