/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the reasons for which logs do not cover a whole rebuild. Every compile and every run must
   have ended, and each must have as many records as its last one says. */
#ifndef MIR_TOOLS_REPORT_PROBLEMS_H
#define MIR_TOOLS_REPORT_PROBLEMS_H

#include "plugin/log/reader.h"

typedef enum problem_kind {
#define PROBLEM(name, id, one, several, advice) PROBLEM_##name,
#include "tools/report/problems.def"
#undef PROBLEM
    PROBLEM_KIND_COUNT
} problem_kind;

typedef struct problem_text {
    const char *id, *one, *several, *advice;
} problem_text;

extern const problem_text problem_texts[PROBLEM_KIND_COUNT];

typedef struct problem {
    problem_kind kind;
    const char *package, *detail; /* Either may be null. */
    const char *advice;           /* Null for that of the kind. */
    uint64_t count;
} problem;

typedef struct ledger {
    MIR_LIST(problem) problems;
    mir_map problem_numbers;
    void *open_compiles; /* A search tree of those whose records do not add up yet. */
    MIR_LIST(struct run_account *) runs;
    mir_map run_names;
    MIR_LIST(struct relative_log) relative_logs; /* See strays.h. */
} ledger;

struct summary;

/* The strings are copied. Problems that differ only in their counts are added together. */
void add_problem(struct summary *sum, problem found);

/* Each of these is called once for a record. `compile` is the hash of the compile's ID. */
void note_compile_activity(struct summary *sum, const cJSON *record, uint64_t compile,
                           bool is_finding);
void note_compile_end(struct summary *sum, const cJSON *record, uint64_t compile);
void note_record_of_run(struct summary *sum, const cJSON *record, record_address address);
/* It may be called again for the same record. */
void note_run(struct summary *sum, const cJSON *record, record_address address, bool is_end);

/* Once all records are read, turns what does not add up into problems. */
void close_ledger(struct summary *sum);

/* For --strict: whatever was skipped, undecided, only tested or left out is a problem too. */
void add_strict_problems(struct summary *sum);

#endif
