/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the walk past branches, forking it where a branch can go more than one way. */
#ifndef MIR_COMPARE_BRANCH_H
#define MIR_COMPARE_BRANCH_H

#include "core/compare/walk.h"

/* One cursor or both are at MIR_AT_BRANCH. */
void mir_take_branch(mir_walk *walk);

/* Whether the old version is at a branch that the pass removed. It is best taken before the new
   version runs, which then knows what each conditional move or predicate does. */
bool mir_at_removed_branch(mir_walk *walk);

/* Takes a branch of a new prologue, if the new version is at one. The
   old one must wait for it, wherever that is. */
bool mir_take_frame_branch(mir_walk *walk);

/* One cursor or both are at MIR_AT_SWITCH. */
void mir_take_switch(mir_walk *walk);

/* Both cursors are at insns that may not come back the normal way. Forks for the other ways. */
void mir_fork_exceptions(mir_walk *walk);

#endif
