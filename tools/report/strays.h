/* SPDX-License-Identifier: GPL-3.0-or-later */
/* With a relative `log=`, a compile in a subfolder makes a log of its own there. A report on the
   top one must not pass for the whole build, so it looks for the others. */
#ifndef MIR_TOOLS_REPORT_STRAYS_H
#define MIR_TOOLS_REPORT_STRAYS_H

#include "tools/report/summary.h"

typedef struct relative_log {
    const char *directory, *log, *package;
} relative_log;

void note_relative_log(summary *sum, const cJSON *record);

/* Adds a problem for each such log that neither summary has read. `baseline` may be null. */
void find_stray_logs(summary *sum, const summary *baseline);

#endif
