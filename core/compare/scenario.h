/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the accesses of a path lie, for the inputs of the present model. A witness must meet every
   premise of the old version, and may need two of its pointers to meet. */
#ifndef MIR_COMPARE_SCENARIO_H
#define MIR_COMPARE_SCENARIO_H

#include "core/compare/walk.h"

/* MIR_REASON_COUNT if the old version does nothing undefined with these inputs, and its accesses
   overlap only where their premises allow. Otherwise why they are no witness. */
mir_reason_id mir_judge_scenario(mir_walk *walk);

/* Two accesses of the old version, in their order there. */
typedef struct mir_access_couple {
    const mir_logged_access *first, *second;
} mir_access_couple;

enum { MIR_MOST_COUPLES = 6 };

/* Finds accesses that may overlap, and that the pass has swapped, or of which it has removed one.
   Returns how many it has written. */
unsigned mir_find_couples(mir_walk *walk, mir_access_couple couples[MIR_MOST_COUPLES]);

/* A couple that overlaps in the model, and that the new version makes in the other order. Both
   members are null if there is none. */
mir_access_couple mir_find_swapped_couple(mir_walk *walk);

#endif
