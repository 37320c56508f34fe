/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a set of logs leaves open, and what `prove` has recorded about it so far. */
#ifndef MIR_TOOLS_PROVE_AGENDA_H
#define MIR_TOOLS_PROVE_AGENDA_H

#include "plugin/log/reader.h"
#include "tools/solver/process.h"

typedef enum work_state {
    UNTRIED,
    STAYS_OPEN, /* For this solver, with this effort. */
    PROVED,
    REFUTED, /* Of an obligation: it has a model, which a replay has yet to confirm. */
} work_state;

/* As records spell them. */
extern const char *const state_names[];

typedef struct obligation {
    const char *name;
    const char *folder, *file; /* Of a log that has it, and from there. Null if none has. */
    work_state state;
    bool is_queued;
} obligation;

typedef struct open_run {
    const char *compile;                /* Null until a compile lists it. */
    unsigned number;                    /* In that list, from 1. */
    const char *folder;                 /* Of its log. */
    const char *kept;                   /* The stem of its files there, or null. */
    MIR_LIST(obligation *) obligations; /* All that a proof needs, or none. */
    bool is_tested;                     /* Otherwise it is undecided. */
    bool is_missing_files;              /* They were kept, and are not there. */
    work_state state;
} open_run;

typedef struct agenda {
    mir_arena *arena;
    solver_process *solver;
    MIR_LIST(open_run *) runs;
    uint64_t unlisted; /* Open runs of logs that keep nothing for `prove`. */
    uint64_t compiles, troubles;
    mir_map obligation_names, run_keys, compile_ids;
} agenda;

/* The caller sets the first two members. False, with a message, if a path does not exist. */
bool read_agenda(agenda *work, char *const *paths, int count);

/* The path of a regular file below a log's folder. Null if there is none, or if the name goes
   through a link or out of the folder. */
const char *logged_file(mir_arena *arena, const char *folder, const char *name);

#endif
