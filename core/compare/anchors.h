/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the joins at which the two versions are at the same point of the computation. */
#ifndef MIR_COMPARE_ANCHORS_H
#define MIR_COMPARE_ANCHORS_H

#include "core/compare/walk.h"

/* Fills in the walk's anchors. A poor choice costs precision, never a wrong verdict. */
void mir_find_anchors(mir_walk *walk);

#endif
