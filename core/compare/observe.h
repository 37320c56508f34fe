/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The obligations at a call, an exit or a jump out of the function. Both versions are there. Each
   function returns whether the walk may go on. */
#ifndef MIR_COMPARE_OBSERVE_H
#define MIR_COMPARE_OBSERVE_H

#include "core/compare/stores.h"
#include "core/semantics/event.h"

/* What the row of an event in the table says that it sees, and all that came before it. */
bool mir_observe_effects(mir_walk *walk, mir_event event, mir_reader reader);

bool mir_observe_call(mir_walk *walk, const mir_insn *old, const mir_insn *new, mir_event event);
bool mir_observe_exit(mir_walk *walk);
bool mir_observe_far_jump(mir_walk *walk);

#endif
