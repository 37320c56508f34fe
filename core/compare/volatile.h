/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The obligation that volatile accesses match one to one, in order, by width, address and value.
   Only an access that is wider than a word may be split. */
#ifndef MIR_COMPARE_VOLATILE_H
#define MIR_COMPARE_VOLATILE_H

#include "core/compare/walk.h"

/* Compares those made since it was last called. Returns whether the walk may go on. */
bool mir_observe_volatiles(mir_walk *walk);
/* Likewise in the middle of a loop, but only if both versions have made equally many. */
bool mir_observe_volatiles_in_step(mir_walk *walk);

#endif
