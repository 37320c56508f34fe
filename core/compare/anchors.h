/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the joins at which the two versions are at the same point of the computation. */
#ifndef MIR_COMPARE_ANCHORS_H
#define MIR_COMPARE_ANCHORS_H

#include "core/compare/walk.h"

/* Fills in the walk's anchors. A poor choice costs precision, never a wrong verdict. */
void mir_find_anchors(mir_walk *walk);

/* True for a block that does nothing but lead to another. */
bool mir_is_forwarder(const mir_block *block);
uint32_t mir_skip_forwarders(const mir_function *function, uint32_t block);

#endif
