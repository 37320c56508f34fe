/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pairs the versions' calls, traps and volatile operations, and takes the walk past them. */
#ifndef MIR_COMPARE_EVENT_H
#define MIR_COMPARE_EVENT_H

#include "core/compare/walk.h"

/* One cursor or both are at MIR_AT_EVENT, and neither can move otherwise. Runs the event, or
   fails. */
void mir_observe_event(mir_walk *walk);

/* If the old version is at a call that nothing needed and the pass deleted, runs it. */
bool mir_skip_deleted_call(mir_walk *walk);

#endif
