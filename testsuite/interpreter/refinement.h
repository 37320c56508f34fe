/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs two versions of a function on the same inputs, and says whether OLD allows what NEW did. */
#ifndef MIR_TESTSUITE_INTERPRETER_REFINEMENT_H
#define MIR_TESTSUITE_INTERPRETER_REFINEMENT_H

#include "testsuite/interpreter/interpreter.h"

/* In order of strength. */
typedef enum trial_kind {
    TRIAL_DECLINED, /* The interpreter cannot run one of the versions. */
    TRIAL_VOID,     /* OLD breaks a premise, does something undefined, or does not end. */
    TRIAL_AGREES,
    /* NEW may go wrong, depending on what undefined bits hold or on what is mapped. That bears out
       a witness, but a finer analysis might rule it out, so it does not refute a proof. */
    TRIAL_MAY_DIFFER,
    TRIAL_DIFFERS,
} trial_kind;

typedef struct trial {
    trial_kind kind;
    const char *cause;    /* A fixed phrase, or null if they agree. */
    bool invented_values; /* A run used a value that a witness cannot give. */
} trial;

trial try_both(mir_arena *arena, const mir_function *old, const mir_function *new,
               const inputs *given, run_options options);

#endif
