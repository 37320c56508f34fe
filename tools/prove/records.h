/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Appends the results of `prove` to the logs that they are about. Each function returns false, with
   a message, if it cannot. */
#ifndef MIR_TOOLS_PROVE_RECORDS_H
#define MIR_TOOLS_PROVE_RECORDS_H

#include "plugin/unit/diagnostic.h"
#include "tools/prove/agenda.h"

bool record_answer(const agenda *work, const obligation *asked, work_state result);

/* `reason` says why the run stays open. It is null if the run is proved. */
bool record_proof(const agenda *work, const open_run *run, const char *reason);

/* `context` is what the plugin kept of the finding's record. */
bool record_finding(const agenda *work, const open_run *run, const cJSON *context,
                    const mir_diagnostic *diagnostic, bool is_private);

#endif
