/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The frame checks start here. docs/frames.md gives their model. Each reports only the first fault
   that it sees, since the rest mostly follow from it. */
#ifndef MIR_CHECKS_STACK_BALANCE_H
#define MIR_CHECKS_STACK_BALANCE_H

#include "core/checks/checks.h"
#include "core/frame/results.h"

/* The frame tracker's results, for `check` to judge. Null if there is no frame, or if the stack
   pointer is unsound or unknown, which is then a finding or a skipped check. */
const mir_frame_track *mir_frame_for(const mir_inspection *inspection, mir_check_id check);

#endif
