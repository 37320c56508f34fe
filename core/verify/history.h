/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One fault is one warning: picks, from all that the checks saw in a capture, what to report. */
#ifndef MIR_VERIFY_HISTORY_H
#define MIR_VERIFY_HISTORY_H

#include "core/verify/verify.h"

/* Appends to `reported` the findings of `seen` that are neither a fault of an earlier capture nor
   a consequence of another finding, and adds them all to the history, which grows in `arena`. */
void mir_sift_findings(mir_history *history, mir_arena *arena, const mir_findings *seen,
                       mir_findings *reported);

#endif
