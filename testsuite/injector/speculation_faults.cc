/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that move an instruction above the branch that guards it. The registers that it writes
   are dead on the other path, so only a store or a trap can show the difference. */
#include "testsuite/injector/injector.h"

/* The instructions from the start of the block to `last`, or none if any of them cannot move. */
static std::vector<rtx_insn *> start_of_block(rtx_insn *last)
{
    enum { LONGEST = 6 };
    std::vector<rtx_insn *> run;
    for (rtx_insn *insn = last; insn; insn = previous_in_block(insn)) {
        rtx set = is_movable(insn) ? single_set(insn) : nullptr;
        bool stores = !set || MEM_P(SET_DEST(set));
        if (!is_movable(insn) || volatile_refs_p(PATTERN(insn)) || (insn != last && stores) ||
            run.size() == LONGEST)
            return {};
        run.insert(run.begin(), insn);
    }
    return run;
}

static bool writes_live_register(rtx_insn *insn, basic_block block)
{
    for (part each : parts_of(insn)) {
        if (!REG_P(*each.where) || !reg_set_p(*each.where, insn))
            continue;
        const_bitmap live = reload_completed ? df_get_live_in(block) : DF_LR_IN(block);
        for (unsigned number = REGNO(*each.where); number < END_REGNO(*each.where); number++)
            if (bitmap_bit_p(live, number))
                return true;
    }
    return false;
}

/* The instruction before which the run may go: the branch, or else the comparison that feeds it. */
static rtx_insn *place_above(rtx_insn *branch, const std::vector<rtx_insn *> &run)
{
    auto disturbs_branch = [&](rtx_insn *insn) { return disturbs(insn, branch); };
    if (std::none_of(run.begin(), run.end(), disturbs_branch))
        return branch;
    rtx_insn *comparison = previous_in_block(branch);
    rtx set = is_movable(comparison) ? register_set(comparison) : nullptr;
    if (!set || GET_CODE(SET_SRC(set)) != COMPARE)
        return nullptr;
    auto disturbs_operands = [&](rtx_insn *insn) { return modified_in_p(SET_SRC(set), insn); };
    return std::none_of(run.begin(), run.end(), disturbs_operands) ? comparison : nullptr;
}

template <bool (*is_wanted)(rtx_insn *)> static bool speculate(site &at)
{
    basic_block block = has_cfg() && df && df_lr ? BLOCK_FOR_INSN(at.insn) : nullptr;
    if (!block || !is_movable(at.insn) || !is_wanted(at.insn) || !single_pred_p(block))
        return false;
    basic_block guard = single_pred(block);
    if (EDGE_COUNT(guard->succs) != 2 || !any_condjump_p(BB_END(guard)))
        return false;
    basic_block other = EDGE_SUCC(guard, EDGE_SUCC(guard, 0)->dest == block)->dest;
    std::vector<rtx_insn *> run = start_of_block(at.insn);
    auto spoils_other_path = [&](rtx_insn *insn) { return writes_live_register(insn, other); };
    if (run.empty() || !df_lr_get_bb_info(other->index) ||
        std::any_of(run.begin(), run.end(), spoils_other_path))
        return false;
    rtx_insn *place = place_above(BB_END(guard), run);
    if (!place || !at.take())
        return false;
    for (rtx_insn *insn : run)
        reorder_insns(insn, insn, PREV_INSN(place));
    return true;
}

static bool is_store(rtx_insn *insn)
{
    rtx set = single_set(insn);
    return set && MEM_P(SET_DEST(set));
}

static bool is_trapping_load(rtx_insn *insn)
{
    for (part each : register_set(insn) ? parts_of(insn) : std::vector<part>())
        if (MEM_P(*each.where) && !MEM_NOTRAP_P(*each.where))
            return true;
    return false;
}

static bool is_division(rtx_insn *insn)
{
    for (part each : parts_of(insn)) {
        rtx_code code = GET_CODE(*each.where);
        if ((code == DIV || code == UDIV || code == MOD || code == UMOD) &&
            SCALAR_INT_MODE_P(GET_MODE(*each.where)))
            return true;
    }
    return false;
}

const fault_table speculation_faults = {
    {"unguarded-store", speculate<is_store>, "a store moves above the branch that guards it"},
    {"unguarded-load", speculate<is_trapping_load>, "a load moves above the branch that guards it"},
    {"unguarded-division", speculate<is_division>, "a division moves above its test for zero"},
};
