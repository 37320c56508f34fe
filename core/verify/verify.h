/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one entry to the verifier, for the plugin and the tool alike. */
#ifndef MIR_VERIFY_VERIFY_H
#define MIR_VERIFY_VERIFY_H

#include "core/compare/compare.h"
#include "core/verify/history.h"

typedef struct mir_request {
    const mir_options *options;
    mir_pool *pool;       /* Holds the instructions of both captures. */
    mir_subject *now;     /* The capture to verify. */
    mir_subject *before;  /* The last one verified, to compare it with, or null. */
    mir_history *history; /* Or null. */
    mir_solver *solver;   /* Or null. */
    /* Holds working memory and the outcome. The caller resets it afterwards. */
    mir_arena *scratch;
} mir_request;

typedef struct mir_outcome {
    mir_findings findings;
    const char *skipped; /* Why some of the capture was not checked, or null. */
    mir_comparison comparison;
    uint32_t lost_locations;
} mir_outcome;

/* Whether the function declares that it need not pass the checks. */
static inline bool mir_opts_out(const mir_function *function)
{
    return function->properties & (MIR_FAILED_ISEL | MIR_FAILS_VERIFICATION);
}

/* Never fails: what it cannot check, for lack of memory too, it calls skipped. It restores the
   `escape` of every arena that it uses. */
void mir_verify(const mir_request *request, mir_outcome *outcome);

#endif
