/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pairs the events of the two versions. They match one to one, in order, by kind and text. */
#ifndef MIR_COMPARE_EVENTS_H
#define MIR_COMPARE_EVENTS_H

#include "core/compare/walk.h"

/* Runs an event that only one version has, and needs no partner. Returns whether there was one. */
bool mir_run_lone_event(mir_walk *walk);

/* One version is at an event or a dead end, and the other has stopped at one too, or at an exit. */
void mir_pair_events(mir_walk *walk);

/* True if a version is at a volatile unspec that the pass may have expressed in other insns. */
bool mir_at_rewritten_operation(mir_walk *walk, int side);

#endif
