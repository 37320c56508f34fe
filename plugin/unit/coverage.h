/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What one compile has checked, and what it has not. */
#ifndef MIR_PLUGIN_UNIT_COVERAGE_H
#define MIR_PLUGIN_UNIT_COVERAGE_H

#include "core/support/map.h"
#include "plugin/log/json.h"

typedef struct mir_count {
    const char *name;
    uint64_t count;
} mir_count;

typedef MIR_LIST(mir_count) mir_counts;

/* A skipped function or an undecided pass run. */
typedef struct mir_gap {
    const char *function, *symbol;
    const char *pass;   /* Or null. */
    const char *reason; /* A text from core/findings/reasons.def. */
} mir_gap;

typedef MIR_LIST(mir_gap) mir_gaps;

typedef struct mir_coverage {
    MIR_LIST(uint32_t) checked; /* The hash of each function. */
    mir_gaps skipped, undecided;
    uint64_t compared, proved, tested; /* Pass runs. */
    uint64_t findings, suppressed;     /* `findings` leaves out the suppressed. */
    mir_counts lost_locations;         /* By pass. */
} mir_coverage;

/* These copy their strings. */
void mir_add_count(mir_arena *arena, mir_counts *counts, const char *name, uint64_t count);
void mir_add_gap(mir_arena *arena, mir_gaps *gaps, mir_gap gap);

void mir_count_checked(mir_arena *arena, mir_coverage *coverage, const char *symbol);

/* The stats line, on standard error. */
void mir_print_coverage(const mir_coverage *coverage);

/* Adds the counts and the gaps to an `end` record. */
void mir_log_coverage(mir_json *record, const mir_coverage *coverage);

#endif
