/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Proves the versions the same from the walk's present state. It joins the states that reach each
   meeting point, and goes round loops until those states stop changing. A failure may only mean
   that a join lost a relation. */
#ifndef MIR_COMPARE_FIXED_POINT_H
#define MIR_COMPARE_FIXED_POINT_H

#include "core/compare/walk.h"

typedef struct mir_region {
    /* Whether the path ends at this boundary, since what follows is the caller's to compare. It may
       be null. */
    bool (*ends_path)(void *context);
    void *context;
    mir_checkpoint base; /* Before any live register was set. */
    bool collects;       /* As in a plan. */
    /* The meeting points to walk through, keeping each path apart. If there are failures, the
       points that their walks started from are added. */
    mir_map open_joins;
    /* Following paths that cannot be taken may lose a relation. It has been done, and is not to be.
     */
    bool has_guessed, is_exact;
} mir_region;

/* The walk has just been started. False if an obligation failed. */
bool mir_same_at_fixed_point(mir_walk *walk, mir_region *region);

/* A key for the place that the walk's cursors are at, which are at the start of a new block. */
static inline uint64_t mir_meeting_key(mir_site old, uint32_t new)
{
    return ((uint64_t)old.block << 32 | new) ^ (uint64_t)old.index << 58;
}

static inline mir_site mir_old_site(const mir_walk *walk)
{
    return (mir_site){walk->at.cursors[MIR_OLD].block, walk->at.cursors[MIR_OLD].index};
}

#endif
