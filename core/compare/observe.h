/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares what the outside world can see: calls, volatile operations, stores and exits. */
#ifndef MIR_COMPARE_OBSERVE_H
#define MIR_COMPARE_OBSERVE_H

#include "core/compare/walk.h"

/* One cursor or both are at MIR_AT_EVENT, and neither can move otherwise. Runs the event, or
   fails. */
void mir_observe_event(mir_walk *walk);

/* If the old version is at a call that nothing needed and the pass deleted, runs it. */
bool mir_skip_deleted_call(mir_walk *walk);

/* Both cursors are at MIR_AT_EXIT. */
bool mir_observe_exit(mir_walk *walk);

/* Who may look at memory. */
typedef enum mir_occasion {
    MIR_CALLING_CONST, /* A callee that reads only its arguments. */
    MIR_CALLING,       /* Any other callee, or a barrier. */
    MIR_TAIL_CALLING,
    MIR_LEAVING,
    MIR_ANYONE, /* Every store counts. */
} mir_occasion;

/* False if the walk has failed. */
bool mir_observe_stores(mir_walk *walk, mir_occasion occasion);

#endif
