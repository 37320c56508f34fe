/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Logs a finding, and keeps the captures and the source beside the log. */
#ifndef MIR_PLUGIN_UNIT_EVIDENCE_H
#define MIR_PLUGIN_UNIT_EVIDENCE_H

#include "plugin/unit/diagnostic.h"

/* The record is appended at once, since GCC may not survive the fault. */
void mir_log_finding(mir_unit *unit, mir_arena *scratch, const mir_diagnostic *diagnostic,
                     bool suppressed);

/* Makes a folder for evidence, as private as the source. Returns its path from the log's folder, or
   null with errno set. */
const char *mir_make_evidence_folder(const mir_unit *unit, mir_arena *arena, const char *name);

#endif
