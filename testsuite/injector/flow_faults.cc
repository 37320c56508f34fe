/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that keep each instruction valid, but change which ones run and in what order. */
#include "testsuite/injector/injector.h"

#include "cfgcleanup.h"

static bool delete_one(site &at)
{
    if (!is_movable(at.insn) || !at.take())
        return false;
    delete_insn(at.insn);
    return true;
}

static bool duplicate_one(site &at)
{
    bool feeds_itself = false;
    for (part each : parts_of(at.insn))
        feeds_itself |= !each.written && (REG_P(*each.where) || MEM_P(*each.where)) &&
                        reg_set_p(*each.where, at.insn);
    if (!is_movable(at.insn) || !feeds_itself || !at.take())
        return false;
    emit_copy_of_insn_after(at.insn, at.insn);
    return true;
}

static bool swap_dependent(site &at)
{
    rtx_insn *next = is_movable(at.insn) ? next_plain(at.insn) : nullptr;
    if (!next || !is_movable(next) || !share_registers(at.insn, next) || !at.take())
        return false;
    reorder_insns(at.insn, at.insn, next);
    return true;
}

/* Sinks an access below a later one that it may overlap, or hoists the later one above it, as a
   scheduler that had lost the dependence would. Every dependence through registers is kept. */
static bool reorder_accesses(site &at)
{
    enum { REACH = 8 };
    std::vector<rtx_insn *> run = {at.insn};
    bool can_sink = true;
    while (is_movable(run.back()) && run.size() <= REACH) {
        rtx_insn *later = next_plain(run.back());
        if (!later || !is_movable(later))
            return false;
        can_sink &= !share_registers(at.insn, later);
        auto blocks = [&](rtx_insn *between) { return share_registers(between, later); };
        if (share_memory(at.insn, later) &&
            (can_sink || std::none_of(run.begin(), run.end(), blocks)) && at.take()) {
            if (can_sink)
                reorder_insns(at.insn, at.insn, later);
            else
                reorder_insns(later, later, PREV_INSN(at.insn));
            return true;
        }
        run.push_back(later);
    }
    return false;
}

static bool retarget(site &at)
{
    rtx_jump_insn *jump = dyn_cast<rtx_jump_insn *>(at.insn);
    if (!jump || !(any_condjump_p(jump) || simplejump_p(jump)) || !JUMP_LABEL(jump) ||
        !LABEL_P(JUMP_LABEL(jump)))
        return false;
    for (rtx_insn *label : at.shuffled(other_labels(JUMP_LABEL(jump)))) {
        if (!has_cfg())
            return at.take() && redirect_jump(jump, label, 0);
        basic_block from = BLOCK_FOR_INSN(jump), to = BLOCK_FOR_INSN(label);
        if (!to || find_edge(from, to) || BB_PARTITION(from) != BB_PARTITION(to) ||
            bb_has_eh_pred(to))
            continue;
        edge taken = find_edge(from, BLOCK_FOR_INSN(JUMP_LABEL(jump)));
        if (!taken || !at.take() || !redirect_edge_and_branch(taken, to))
            return false;
        delete_unreachable_blocks();
        return true;
    }
    return false;
}

/* Puts `slot`, which is in no chain, in the delay slot of `branch`, which has no SEQUENCE. */
static void fill_slot(rtx_insn *branch, rtx_insn *slot)
{
    rtx_insn *before = PREV_INSN(branch);
    remove_insn(branch);
    SET_NEXT_INSN(branch) = slot;
    SET_PREV_INSN(slot) = branch;
    rtx_insn *holder = make_insn_raw(gen_rtx_SEQUENCE(VOIDmode, gen_rtvec(2, branch, slot)));
    INSN_LOCATION(holder) = INSN_LOCATION(branch);
    add_insn_after(holder, before, nullptr);
}

/* Moves a branch's slot insn in front of it, and returns the branch to the chain by itself. */
static void empty_slot(rtx_insn *branch, rtx_insn *slot)
{
    rtx_insn *before = PREV_INSN(branch);
    remove_insn(NEXT_INSN(before));
    INSN_FROM_TARGET_P(slot) = false;
    add_insn_after(slot, before, nullptr);
    add_insn_after(branch, slot, nullptr);
}

/* Fills a slot from the fall-through path without asking what is live on the other. */
static bool speculate_in_slot(site &at)
{
    rtx_insn *branch = at.insn;
    if (!crtl->dbr_scheduled_p || !any_condjump_p(branch) || num_delay_slots(branch) != 1 ||
        INSN_ANNULLED_BRANCH_P(branch))
        return false;
    rtx_insn *slot = sequence_of(branch) ? NEXT_INSN(branch) : nullptr;
    rtx_insn *next = next_nonnote_insn(slot ? slot : branch);
    if (!is_plain(next) || !single_set(next) || (slot && disturbs(slot, branch)) ||
        !eligible_for_delay(branch, 0, next, 0) || !at.take())
        return false;
    if (slot)
        empty_slot(branch, slot);
    remove_insn(next);
    fill_slot(branch, next);
    return true;
}

static bool stop_annulling(site &at)
{
    if (!JUMP_P(at.insn) || !sequence_of(at.insn) || !INSN_ANNULLED_BRANCH_P(at.insn) || !at.take())
        return false;
    INSN_ANNULLED_BRANCH_P(at.insn) = false;
    return true;
}

const fault_table flow_faults = {
    {"delete-insn", delete_one, "an insn is deleted"},
    {"duplicate-insn", duplicate_one, "an insn that changes its own input runs twice"},
    {"swap-insns", swap_dependent, "two insns that share a register are swapped"},
    {"memory-order", reorder_accesses, "a load or store passes a store that it may overlap"},
    {"wrong-target", retarget, "a jump goes to another label"},
    {"slot-clobber", speculate_in_slot, "a delay slot is filled from one path and runs on both"},
    {"lost-annul", stop_annulling, "an annulled delay slot runs on both paths"},
};
