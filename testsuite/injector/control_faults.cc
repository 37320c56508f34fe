/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults in the chain of instructions, the blocks and the edges. */
#include "testsuite/injector/injector.h"

static bool break_back_link(site &at)
{
    rtx_insn *next = is_plain(at.insn) ? next_plain(at.insn) : nullptr;
    if (!next || !at.take())
        return false;
    SET_PREV_INSN(next) = PREV_INSN(at.insn);
    return true;
}

static bool repeat_uid(site &at)
{
    rtx_insn *next = is_plain(at.insn) ? next_plain(at.insn) : nullptr;
    if (!next || !at.take())
        return false;
    INSN_UID(next) = INSN_UID(at.insn);
    return true;
}

static bool claim_other_block(site &at)
{
    if (!has_cfg() || !is_plain(at.insn) || !at.take())
        return false;
    BLOCK_FOR_INSN(at.insn) = BLOCK_FOR_INSN(at.insn)->next_bb;
    return true;
}

static bool is_branch(rtx_insn *insn)
{
    return any_condjump_p(insn) && JUMP_LABEL(insn) && LABEL_P(JUMP_LABEL(insn));
}

static bool drop_predecessor(site &at)
{
    if (!has_cfg() || !is_branch(at.insn) || !at.take())
        return false;
    edge taken = BRANCH_EDGE(BLOCK_FOR_INSN(at.insn));
    vec<edge, va_gc> *predecessors = taken->dest->preds;
    predecessors->last()->dest_idx = taken->dest_idx;
    predecessors->unordered_remove(taken->dest_idx);
    return true;
}

static bool move_edge(site &at)
{
    if (!has_cfg() || !is_branch(at.insn))
        return false;
    basic_block from = BLOCK_FOR_INSN(at.insn), to;
    FOR_EACH_BB_FN(to, cfun)
    {
        if (!find_edge(from, to) && at.take()) {
            redirect_edge_succ(BRANCH_EDGE(from), to);
            return true;
        }
    }
    return false;
}

/* Does nothing when run, so that only its place can be at fault. */
static rtx_insn *emit_harmless_after(rtx_insn *insn)
{
    return emit_insn_after_setloc(gen_nop(), insn, INSN_LOCATION(insn));
}

static bool continue_after_jump(site &at)
{
    if (!has_cfg() || !is_branch(at.insn) || !at.take())
        return false;
    emit_harmless_after(at.insn);
    return true;
}

static bool block_fall_through(site &at)
{
    if (!is_branch(at.insn) || sequence_of(at.insn) || !at.take())
        return false;
    emit_barrier_after(at.insn);
    return true;
}

static bool drop_last_return(site &at)
{
    if (has_cfg() || at.insn != all_insns().back() || !returnjump_p(at.insn) || !at.take())
        return false;
    rtx_insn *barrier = next_nonnote_nondebug_insn(at.insn);
    if (barrier && BARRIER_P(barrier))
        remove_insn(barrier);
    remove_insn(at.insn);
    return true;
}

static bool record_other_label(site &at)
{
    if (!is_branch(at.insn))
        return false;
    std::vector<rtx_insn *> labels = other_labels(JUMP_LABEL(at.insn));
    return !labels.empty() && at.force(&JUMP_LABEL(at.insn), labels[0]);
}

static bool zero_use_count(site &at)
{
    if (!is_branch(at.insn) || !at.take())
        return false;
    LABEL_NUSES(JUMP_LABEL(at.insn)) = 0;
    return true;
}

static bool unlink_label(site &at)
{
    if (has_cfg() || !is_branch(at.insn) || !at.take())
        return false;
    remove_insn(as_a<rtx_insn *>(JUMP_LABEL(at.insn)));
    return true;
}

static bool drop_exception_edge(site &at)
{
    if (!has_cfg() || !CALL_P(at.insn) || BB_END(BLOCK_FOR_INSN(at.insn)) != at.insn)
        return false;
    edge out;
    edge_iterator iterator;
    FOR_EACH_EDGE(out, iterator, BLOCK_FOR_INSN(at.insn)->succs)
    {
        if ((out->flags & EDGE_EH) && at.take()) {
            remove_edge(out);
            return true;
        }
    }
    return false;
}

/* Starts the cold section one block early, so that the block before runs into it. */
static bool fall_into_cold_section(site &at)
{
    if (!has_cfg() || !is_branch(at.insn) || crtl->has_bb_partition || !at.take())
        return false;
    basic_block first_cold = BLOCK_FOR_INSN(at.insn)->next_bb, block;
    int partition = BB_HOT_PARTITION;
    FOR_EACH_BB_FN(block, cfun)
    {
        if (block == first_cold)
            partition = BB_COLD_PARTITION;
        BB_SET_PARTITION(block, partition);
    }
    crtl->has_bb_partition = true;
    if (crtl->bb_reorder_complete)
        emit_note_before(NOTE_INSN_SWITCH_TEXT_SECTIONS, BB_HEAD(first_cold));
    return true;
}

const fault_table control_faults = {
    {"insn-chain", break_back_link, "an insn's link to the previous one skips it"},
    {"repeated-uid", repeat_uid, "two insns have one UID"},
    {"block-bounds", claim_other_block, "an insn says that it is in another block"},
    {"edge-mirror", drop_predecessor, "an edge is missing from its target's predecessors"},
    {"edge-target", move_edge, "a branch's edge goes elsewhere than the branch"},
    {"jump-mid-block", continue_after_jump, "an insn follows a branch in its block"},
    {"barrier", block_fall_through, "a barrier follows a conditional branch"},
    {"falls-off-end", drop_last_return, "the last return is gone (once the CFG is freed)"},
    {"jump-label", record_other_label, "JUMP_LABEL is not the label in the pattern"},
    {"label-uses", zero_use_count, "a branch's label has a use count of zero"},
    {"lost-label", unlink_label, "a branch's label leaves the chain (once the CFG is freed)"},
    {"eh-edge", drop_exception_edge, "a call loses the edge to its landing pad"},
    {"section-crossing", fall_into_cold_section, "hot code falls through into cold code"},
};
