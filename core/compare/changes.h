/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which insns a pass kept, made and deleted. UIDs guide the search, and never prove anything. */
#ifndef MIR_COMPARE_CHANGES_H
#define MIR_COMPARE_CHANGES_H

#include "core/memory/space.h"

typedef struct mir_site {
    uint32_t block, index; /* `block` is MIR_NONE if there is none. */
} mir_site;

/* An index. With the function's `dispatcher` as its block, it is the point that all its computed
   gotos pass on the way to their labels. */
#define MIR_AFTER_JUMP UINT32_MAX

/* Where the new version is, in this block, when it meets the old one at a site. */
static inline mir_site mir_site_beside(mir_site old, uint32_t new)
{
    return (mir_site){new, old.index == MIR_AFTER_JUMP ? MIR_AFTER_JUMP : 0};
}

/* To make one, zero it and set the first two members. The rest is worked out when asked for. */
typedef struct mir_changes {
    mir_arena *arena;
    const mir_function *functions[2];
    mir_map sites[2];
    bool indexed[2];
    bool sought_predicates, has_predicates;
} mir_changes;

/* The first item of the insn with this UID in one version. */
mir_site mir_site_of(mir_changes *changes, int side, uint32_t uid);

/* The insn with the same UID in the other version, or null. */
const mir_insn *mir_counterpart(mir_changes *changes, int side, const mir_insn *insn);

/* Whether any insn of the new version is conditional. */
bool mir_has_predicates(mir_changes *changes);

#endif
