/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps, beside the log, what `mirverify prove` needs for the pass runs that were only tested or
   are undecided. Whatever cannot be kept leaves the run listed, and open. */
#ifndef MIR_PLUGIN_UNIT_OPEN_RUNS_H
#define MIR_PLUGIN_UNIT_OPEN_RUNS_H

#include "core/compare/compare.h"
#include "plugin/log/json.h"

typedef struct mir_open_runs {
    MIR_LIST(struct mir_open_run) list;
    const char *store; /* The folder of the obligations, from that of the log. */
    uint64_t kept_bytes;
    bool source_is_too_large;
} mir_open_runs;

typedef struct mir_pass_run {
    const mir_function *before, *now;
    const mir_comparison *comparison;
    const char *function, *symbol;
    const char *file; /* Where the function is declared, or null. */
    uint32_t line, column;
} mir_pass_run;

struct mir_unit;

/* The unit has a log, and knows whether its source is private. */
void mir_keep_open_run(struct mir_unit *unit, mir_arena *scratch, const mir_pass_run *run);

/* Adds them to an `end` record. */
void mir_log_open_runs(mir_json *record, const mir_open_runs *runs);

#endif
