/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The library that `mirverify run` preloads into every program of a build has two jobs. It keeps
   itself in LD_PRELOAD whenever a program starts another (exec.c), and when it finds itself in a
   GCC compiler proper it restarts that with the plugin (startup.c). This file ties a process to
   its run. */
#ifndef MIR_TOOLS_RUN_PRELOAD_WATCH_H
#define MIR_TOOLS_RUN_PRELOAD_WATCH_H

#include <stdbool.h>

#include "plugin/log/run_state.h"

#define EXPORTED __attribute__((visibility("default")))

enum { MAX_RUN_PATH = 512 };

typedef struct watch {
    char folder[MAX_RUN_PATH]; /* Empty if this process belongs to no run. */
    bool is_hidden;            /* It was loaded as MIR_RUN_HIDDEN_PRELOAD. */
    mir_run_state *state;      /* Or null. */
} watch;

/* It works before this library's constructor has run. */
const watch *current_watch(void);

/* Tells the run that the compiles of a program cannot be checked, unless it is trusted. */
void note_escape(mir_escape_reason reason, const char *program);

/* For a `mirverify run` inside the build: this library stops following the calling process, and
   returns its run's folder. */
EXPORTED const char *mirverify_leave_run(void);

#endif
