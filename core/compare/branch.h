/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes conditional branches in a proof: both ways, unless the path rules one out. */
#ifndef MIR_COMPARE_BRANCH_H
#define MIR_COMPARE_BRANCH_H

#include "core/compare/walk.h"

/* Answers the question of one version, or of both. `involved` says which are at a branch. */
void mir_take_branch(mir_walk *walk, const bool *involved);

/* True if the old version is at a jump that the pass has deleted or turned into predicates. It is
   taken before the new version runs on. */
bool mir_at_removed_branch(mir_walk *walk);

/* For one jump in both versions: whether where it goes shows that its sense is reversed. Open if
   they are not at one jump, or that cannot be told. */
mir_truth mir_jump_is_reversed(const mir_walk *walk);

#endif
