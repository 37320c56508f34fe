/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The two kinds of job. Each records its result, and returns it as a work_state or one of these. */
#ifndef MIR_TOOLS_PROVE_JOBS_H
#define MIR_TOOLS_PROVE_JOBS_H

#include "tools/prove/agenda.h"

/* Nothing is recorded for these, nor for UNTRIED, which means that the solver failed. */
enum { FILE_IS_DAMAGED = REFUTED + 1, LOG_IS_UNWRITABLE };

int ask_about_obligation(const agenda *work, const obligation *asked);

/* Compares the kept captures with the solver at hand. Prints the finding if they differ. */
int replay_open_run(const agenda *work, const open_run *run);

#endif
