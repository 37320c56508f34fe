/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the failure that a witness shows into a finding. */
#ifndef MIR_COMPARE_EXPLAIN_H
#define MIR_COMPARE_EXPLAIN_H

#include "core/compare/walk.h"

/* False if its check is not wanted. */
bool mir_explain_failure(mir_walk *walk, mir_findings *findings);

#endif
