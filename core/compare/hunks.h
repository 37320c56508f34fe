/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts a long block into *hunks*: short stretches after which the versions are alike again. Each
   can be compared from an unknown state, and what lies between them need not be run. So a pass that
   splits a thousand double-word sums asks for one small proof, not for a thousand deep ones.

   The versions pause after each insn of a hunk. Which of them goes on is a guess, and only a proof
   that they are alike ends the hunk. */
#ifndef MIR_COMPARE_HUNKS_H
#define MIR_COMPARE_HUNKS_H

#include "core/compare/walk.h"

typedef struct mir_hunks {
    /* Whether all but the registers is alike where the versions have paused. */
    bool (*rest_is_alike)(mir_walk *walk);
    bool ended;       /* A path of the walk has ended with its hunk, */
    mir_site ends[2]; /* and the versions are alike here. */
    bool starts_within_block;
    bool has_change; /* The identical insns at its start are only its context. */
    unsigned pauses;
    uint32_t run_alone; /* The new version's insns since the old one last moved. */
} mir_hunks;

/* Makes a walk that has just been started pause, if enough of its block is left. */
void mir_begin_hunk(mir_walk *walk, mir_hunks *hunks);

/* A version has paused. Ends the path, or lets it go on. */
void mir_take_pause(mir_walk *walk);

/* Whether the pass has made an insn of the new version, which may be null. A split or a peephole
   relies only on the insns that it replaces. */
static inline bool mir_is_fresh(const mir_walk *walk, const mir_insn *insn)
{
    return insn && insn->uid > walk->functions[MIR_OLD]->highest_uid;
}

/* Whether a walk may start at this item, or stop before it. */
static inline bool mir_stands_alone(const mir_item *item)
{
    return item->phase == MIR_WHOLE && item->bond == MIR_NEW_PACKET &&
           item->insn->kind != MIR_INSN_JUMP;
}

#endif
