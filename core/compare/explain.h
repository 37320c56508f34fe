/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns a failure into a finding that says what differs, how, and on which path. */
#ifndef MIR_COMPARE_EXPLAIN_H
#define MIR_COMPARE_EXPLAIN_H

#include "core/compare/walk.h"

/* The walk is at its failure. False if that check is switched off. */
bool mir_explain_failure(mir_walk *walk, mir_findings *findings);

#endif
