/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The records that `run` writes of itself. With them `report` can tell whether the build succeeded,
   and whether every record of its compiles is there. */
#ifndef MIR_TOOLS_RUN_RUN_RECORDS_H
#define MIR_TOOLS_RUN_RUN_RECORDS_H

#include "plugin/log/run_state.h"
#include "tools/report/summary.h"
#include "tools/system.h"

typedef MIR_LIST(const char *) name_list;

typedef struct run_facts {
    mir_arena *arena;
    const char *id, *package, *directory;
    const char *settings; /* What the user asked of the plugin. */
    const char *program;  /* Not its arguments, which may hold secrets. */
    name_list trusted;
    ending end;
    uint32_t records;
    bool removed_earlier_logs;
} run_facts;

/* These return lines of text. */
const char *run_start_record(const run_facts *run);
/* An `unchecked` record for each program that could not be followed, and then the `run` record. */
const char *run_end_records(const run_facts *run, const mir_run_state *state,
                            const coverage *counts);

#endif
