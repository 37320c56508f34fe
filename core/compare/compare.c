/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/compare.h"

static bool same_code(const mir_function *before, const mir_function *after)
{
    if (before->block_count != after->block_count)
        return false;
    for (uint32_t b = 0; b < after->block_count; b++) {
        const mir_block *old = &before->blocks[b];
        const mir_block *new = &after->blocks[b];
        if (old->item_count != new->item_count)
            return false;
        for (uint32_t i = 0; i < new->item_count; i++)
            if (old->items[i].insn != new->items[i].insn)
                return false;
    }
    return true;
}

mir_comparison mir_compare(mir_pool *pool, mir_subject *before, mir_subject *after,
                           const mir_alias_oracle *oracle, mir_arena *scratch,
                           mir_findings *findings)
{
    (void)pool, (void)oracle, (void)scratch, (void)findings;
    if (same_code(before->function, after->function))
        return (mir_comparison){MIR_UNCHANGED, NULL};
    return (mir_comparison){MIR_UNDECIDED, "the code changed"};
}
