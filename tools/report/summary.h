/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a set of logs adds up to. Records may come in any order, and more than once. */
#ifndef MIR_TOOLS_REPORT_SUMMARY_H
#define MIR_TOOLS_REPORT_SUMMARY_H

#include "core/findings/suppression.h"
#include "plugin/log/reader.h"
#include "tools/report/bugs.h"
#include "tools/report/problems.h"
#include "tools/report/proofs.h"

typedef enum counter {
    COUNT_COMPILES, /* That ended with the plugin at work. */
    COUNT_FAILED,   /* Those of them that had errors. */
    COUNT_UNFINISHED,
    COUNT_UNCHECKED,
    COUNT_CHECKED, /* Functions. */
    COUNT_SKIPPED,
    COUNT_COMPARED, /* Pass runs. */
    COUNT_UNDECIDED,
    COUNT_TESTED,
    COUNT_PROVED,
    COUNT_LEFT_TO_PROVE, /* Tested or undecided, and not yet tried by `prove`. */
    COUNT_FINDINGS,      /* Without the suppressed. */
    COUNTER_COUNT,
} counter;

/* As JSON spells them. */
extern const char *const counter_keys[COUNTER_COUNT];

typedef struct coverage {
    uint64_t of[COUNTER_COUNT];
} coverage;

typedef struct package {
    const char *name;
    coverage counts;
    bool has_uncounted_tests; /* A log in format 1 does not tell proved from only tested. */
    bool is_narrowed;
} package;

static inline bool has_no_function(const package *each)
{
    const uint64_t *counts = each->counts.of;
    return !counts[COUNT_CHECKED] && !counts[COUNT_SKIPPED] && !counts[COUNT_FINDINGS] &&
           !counts[COUNT_UNCHECKED] && !counts[COUNT_UNFINISHED];
}

/* A skipped function or an undecided pass run. Any member but `package` may be null. */
typedef struct gap {
    const char *package, *source, *function, *pass, *reason;
} gap;

enum { GAPS_KEPT = 1000 };
typedef MIR_LIST(gap) gap_list; /* The first GAPS_KEPT. */

typedef struct summary {
    mir_arena *arena;
    mir_suppressions suppressions;
    /* Learns of these logs as its own, or as the new ones to compare with. Either may be null. */
    struct baseline *as_baseline, *baseline;
    log_reader reader;

    coverage total;
    uint64_t suppressed;
    MIR_LIST(package *) packages; /* By name, at the end. */
    tally compilers;              /* Of COUNT_COMPILES. */
    tally skipped, undecided;     /* By reason. */
    tally lost_locations;         /* By pass. */
    tally unchecked;              /* Compiles, by compiler and reason. */
    tally unfinished;             /* Compiles, by package and source. */
    tally narrowed;               /* Compiles, by setting. */
    gap_list skipped_functions, undecided_runs;
    bug_table bugs;
    ledger ledger;
    proof_table proofs;

    mir_map names, package_names;
    hash_set seen; /* Records. */
} summary;

/* The caller sets the members above `total` that it needs, and zeroes the rest. False, with a
   message, if a path does not exist. */
bool summarise_logs(summary *sum, char *const *paths, int count);

/* One lasting copy of each text. Null stays null. */
const char *intern(summary *sum, const char *text);

/* The package that a record names. */
package *package_of(summary *sum, const cJSON *record);
/* "GCC VERSION for TARGET", which lasts. */
const char *compiler_of(summary *sum, const cJSON *record);

/* Counts the settings that narrowed a compile or a run. */
void note_narrowing(summary *sum, const cJSON *record);

void add_to_counter(summary *sum, package *owner, counter which, uint64_t count);

#endif
