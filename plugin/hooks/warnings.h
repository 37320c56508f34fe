/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Delivers findings: through the suppressions, to the log, and as GCC's diagnostics. */
#ifndef MIR_PLUGIN_HOOKS_WARNINGS_H
#define MIR_PLUGIN_HOOKS_WARNINGS_H

extern "C" {
#include "plugin/unit/diagnostic.h"
}

/* The caller fills in the finding, the captures and the function's names. A diagnostic never
   changes the course of the compile: even with `error`, that fails only at its end. */
void deliver_finding(mir_unit *unit, mir_arena *scratch, mir_diagnostic *diagnostic);

/* Keeps a run that is only tested or undecided in the log. The caller fills in all but the
 * position. */
void deliver_open_run(mir_unit *unit, mir_arena *scratch, mir_pass_run *run);

#endif
