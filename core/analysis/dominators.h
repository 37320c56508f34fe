/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The dominator tree of the blocks that the entry reaches. Every array is indexed by block, and
   holds MIR_NONE where there is no such block. */
#ifndef MIR_ANALYSIS_DOMINATORS_H
#define MIR_ANALYSIS_DOMINATORS_H

#include "core/analysis/subject.h"

typedef struct mir_dominators {
    const uint32_t *parent; /* The immediate dominator. */
    const uint32_t *first_child, *next_sibling;
    /* A block dominates those whose preorder number is in [its own, its own + its size). */
    const uint32_t *preorder, *size;
} mir_dominators;

const mir_dominators *mir_dominators_of(mir_subject *subject);

/* A block dominates itself. Every block dominates one that is not reached. */
static inline bool mir_dominates(const mir_dominators *tree, uint32_t upper, uint32_t lower)
{
    return tree->preorder[lower] == MIR_NONE ||
           tree->preorder[lower] - tree->preorder[upper] < tree->size[upper];
}

#endif
