/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One run of the compiler: what was asked of the plugin, and what it has checked and found. All
   of it that needs no GCC header is here. */
#ifndef MIR_PLUGIN_UNIT_UNIT_H
#define MIR_PLUGIN_UNIT_UNIT_H

#include "core/findings/suppression.h"
#include "core/verify/verify.h"
#include "plugin/log/writer.h"
#include "plugin/unit/coverage.h"
#include "plugin/unit/open_runs.h"
#include "plugin/unit/reproducer.h"

typedef struct mir_unit {
    mir_arena arena;
    mir_settings settings;
    mir_options options;
    mir_suppressions suppressions;
    mir_invocation invocation;
    mir_compile compile;
    mir_log log; /* Open once the unit has begun, if there is a log or are suppressions. */
    mir_reproducer reproducer;
    mir_coverage coverage;
    mir_open_runs open_runs;
    mir_map bugs;            /* The logged findings of each, by its ID. */
    bool has_private_source; /* Not everyone can read it. */
    bool knows_privacy;      /* That is found out only if something is to be kept. */
    bool checks_nothing;     /* Every check is switched off. */
    bool dump_failed;
} mir_unit;

/* Reads the settings from the environment and from `invocation`, and what they name. Returns
   null, or a message that says what is wrong. */
const char *mir_configure_unit(mir_unit *unit);

/* `compile` is filled in, and the compiler is about to read its input. */
void mir_begin_unit(mir_unit *unit);

bool mir_unit_wants(const mir_unit *unit, const char *function, const char *symbol);

void mir_print_stats(const mir_unit *unit);

/* Lists them in a record. Returns whether any of them is on by default. */
bool mir_log_disabled_checks(mir_json *record, const mir_options *options);

/* Logs the coverage. A compile that never gets here shows as unfinished. */
void mir_end_unit(mir_unit *unit, bool failed);

#endif
