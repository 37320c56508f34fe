/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs jobs in child processes, which end when this one does. Shows progress on a terminal. */
#ifndef MIR_TOOLS_PROVE_BATCH_H
#define MIR_TOOLS_PROVE_BATCH_H

#include <stdbool.h>

#include "core/support/arena.h"

enum { JOB_CRASHED = -1 };

typedef struct batch {
    const char *noun; /* What the progress line counts. */
    unsigned count, at_once;
    /* In the child. Returns its exit status. */
    int (*work)(void *context, unsigned index);
    /* In this process, with that status or JOB_CRASHED. Returns whether to start more jobs. */
    bool (*finish)(void *context, unsigned index, int status);
    void *context;
} batch;

/* False, with a message, if no child can be started. */
bool run_batch(mir_arena *arena, const batch *jobs);

/* To be called before a message. */
void clear_progress(void);

#endif
