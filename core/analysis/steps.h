/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finding the steps and packets among a block's items. */
#ifndef MIR_ANALYSIS_STEPS_H
#define MIR_ANALYSIS_STEPS_H

#include "core/ir/function.h"

/* The index of the first item from `index` on that runs, or the count of items. */
static inline uint32_t mir_next_running(const mir_block *block, uint32_t index)
{
    while (index < block->item_count && !mir_insn_runs(block->items[index].insn))
        index++;
    return index;
}

/* The index after the step that holds item `index`. */
static inline uint32_t mir_step_end(const mir_block *block, uint32_t index)
{
    do
        index++;
    while (index < block->item_count && block->items[index].bond == MIR_SAME_STEP);
    return index;
}

/* The index of the first item of that step. */
static inline uint32_t mir_step_start(const mir_block *block, uint32_t index)
{
    while (index > 0 && block->items[index].bond == MIR_SAME_STEP)
        index--;
    return index;
}

/* The index after the packet that holds item `index`. */
static inline uint32_t mir_packet_end(const mir_block *block, uint32_t index)
{
    do
        index++;
    while (index < block->item_count && block->items[index].bond != MIR_NEW_PACKET);
    return index;
}

/* The number of an item's references that can have a kill or dead flag. */
static inline uint32_t mir_flaggable_refs(const mir_insn *insn)
{
    return insn->ref_count < 32 ? insn->ref_count : 32;
}

/* The slots that do not run when a block is left by an edge of this kind. */
static inline mir_when mir_annulled_on(mir_edge_kind kind)
{
    return kind == MIR_EDGE_FALLTHROUGH ? MIR_IF_TAKEN : MIR_IF_NOT_TAKEN;
}

/* Whether the insn does more than mark values as used or undefined. */
static inline bool mir_computes(const mir_insn *insn)
{
    for (unsigned i = 0; mir_insn_runs(insn) && i < insn->effect_count; i++)
        if (insn->effects[i]->code != MIR_USE && insn->effects[i]->code != MIR_CLOBBER)
            return true;
    return false;
}

/* Whether a jump or call may let control go straight on. */
static inline bool mir_is_conditional(const mir_insn *insn)
{
    const mir_expr *target = mir_jump_target(insn);
    return insn->predicate || (target && target->code == MIR_IF_THEN_ELSE);
}

/* Whether the item is where a call's callee runs. */
static inline bool mir_item_calls(const mir_item *item)
{
    return item->insn->call && item->phase != MIR_ISSUE;
}

/* Whether the item is all of an insn that is no call and no annulled slot. */
static inline bool mir_is_plain_item(const mir_item *item)
{
    return item->phase == MIR_WHOLE && item->when == MIR_ALWAYS && !item->insn->call;
}

/* Whether `ref` reads the value that its register had before the item's step. */
static inline bool mir_ref_reads_old(const mir_ref *ref)
{
    return (ref->flags & (MIR_REF_USE | MIR_REF_UNDEF | MIR_REF_NEW)) == MIR_REF_USE;
}

#endif
