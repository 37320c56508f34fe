/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Short arms of branches that a pass has if-converted. Each would double the paths up to the next
   point that the versions share. So where there are many, the old version runs both arms, each
   under its condition, as the new one does. */
#ifndef MIR_COMPARE_DIAMONDS_H
#define MIR_COMPARE_DIAMONDS_H

#include "core/compare/walk.h"

/* If the old version is at such a branch, takes it to where the arms join and returns true. */
bool mir_run_both_arms(mir_walk *walk);

#endif
