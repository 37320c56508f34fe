/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One run of the compiler: what was asked of the plugin, and what it has checked and found. All
   of it that needs no GCC header is here. */
#ifndef MIR_PLUGIN_UNIT_UNIT_H
#define MIR_PLUGIN_UNIT_UNIT_H

#include "core/findings/suppression.h"
#include "core/verify/verify.h"
#include "plugin/log/writer.h"
#include "plugin/unit/reproducer.h"

typedef struct mir_count {
    const char *name;
    uint64_t count;
} mir_count;

typedef MIR_LIST(mir_count) mir_counts;

typedef struct mir_coverage {
    uint64_t checked, compared, tested;
    uint64_t findings, suppressed; /* `findings` leaves out the suppressed. */
    mir_counts skipped, undecided; /* Functions and pass runs, by reason. */
    mir_counts lost_locations;     /* By pass. */
} mir_coverage;

typedef struct mir_unit {
    mir_arena arena;
    mir_settings settings;
    mir_options options;
    mir_suppressions suppressions;
    mir_invocation invocation;
    mir_compile compile;
    mir_log log; /* If `settings.log` is set, and the unit has begun. */
    mir_reproducer reproducer;
    mir_coverage coverage;
    bool dump_failed;
} mir_unit;

/* Reads the settings from the environment and from `invocation`, and what they name. Returns
   null, or a message that says what is wrong. */
const char *mir_configure_unit(mir_unit *unit);

/* `compile` is filled in, and the compiler is about to read its input. */
void mir_begin_unit(mir_unit *unit);

bool mir_unit_wants(const mir_unit *unit, const char *function, const char *symbol);

/* `name` is copied. */
void mir_add_count(mir_unit *unit, mir_counts *counts, const char *name, uint64_t count);

void mir_print_stats(const mir_unit *unit);

/* Logs the coverage. A compile that never gets here shows as unfinished. */
void mir_end_unit(mir_unit *unit, bool failed);

#endif
