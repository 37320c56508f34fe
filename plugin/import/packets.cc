/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns insns and SEQUENCEs into the items of packets. */
#include "plugin/import/state.h"

#include "insn-attr.h"

namespace
{

bool notes_register(const rtx_insn *insn, reg_note kind, unsigned number)
{
    for (const_rtx note = REG_NOTES(insn); note; note = XEXP(note, 1)) {
        if (REG_NOTE_KIND(note) != kind || GET_CODE(note) != EXPR_LIST)
            continue;
        const_rtx reg = XEXP(note, 0);
        if (REG_P(reg) && REGNO(reg) <= number && number < END_REGNO(reg))
            return true;
    }
    return false;
}

uint32_t last_references(const rtx_insn *rtl, const mir_insn *insn)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < MIN(insn->ref_count, 32U); i++) {
        const mir_ref &ref = insn->refs[i];
        if (notes_register(rtl, ref.flags & MIR_REF_DEF ? REG_UNUSED : REG_DEAD, ref.reg))
            last |= 1U << i;
    }
    return last;
}

inline mir_item item_of(const rtx_insn *rtl, bool with_kills)
{
    mir_item item = {};
    item.insn = slot_of(rtl).insn;
    if (with_kills && NONDEBUG_INSN_P(rtl) && REG_NOTES(rtl))
        item.last = last_references(rtl, item.insn);
    return item;
}

/* Some descriptions ask which way the branch goes, and a later pass may turn it round. */
bool ask_eligible(rtx_insn *branch, int position, rtx_insn *candidate, mir_when when)
{
    if (position >= num_delay_slots(branch))
        return false;
    auto *eligible = eligible_for_delay;
    if (when != MIR_ALWAYS)
        eligible = when == MIR_IF_TAKEN ? eligible_for_annul_false : eligible_for_annul_true;
    return eligible(branch, position, candidate, ATTR_FLAG_forward) ||
           eligible(branch, position, candidate, ATTR_FLAG_backward);
}

/* The first answer for a pair of insns stands: attributes such as length change their value as
   the layout is settled, after the slot was rightly filled. */
bool is_eligible(rtx_insn *branch, int position, rtx_insn *candidate, mir_when when)
{
    const insn_slot &first = slot_of(branch);
    const insn_slot &second = slot_of(candidate);
    if (!first.sound || !second.sound)
        return !second.insn || strcmp(second.insn->opcode, "asm") != 0;
    uint64_t key = mir_mix(mir_mix(first.fingerprint, second.fingerprint), position * 4ULL + when);
    if (uint64_t known = mir_map_get(&importer.verdicts, key).number)
        return known - 1;
    assume_code(branch, first.code);
    assume_code(candidate, second.code);
    bool eligible = ask_eligible(branch, position, candidate, when);
    restore_codes();
    mir_map_at(&importer.pool->arena, &importer.verdicts, key)->number = eligible + 1;
    return eligible;
}

mir_item slot_item(const rtx_sequence *sequence, int index, bool with_kills)
{
    rtx_insn *branch = sequence->insn(0);
    rtx_insn *member = sequence->insn(index);
    mir_item item = item_of(member, with_kills);
    item.bond = MIR_NEW_STEP;
    mir_when when = MIR_ALWAYS;
    if (JUMP_P(branch) && INSN_ANNULLED_BRANCH_P(branch))
        when = INSN_FROM_TARGET_P(member) ? MIR_IF_TAKEN : MIR_IF_NOT_TAKEN;
    item.when = when;
    if (INSN_FROM_TARGET_P(member))
        item.flags |= MIR_ITEM_FROM_TARGET;
    if (!is_eligible(branch, index - 1, member, when))
        item.flags |= MIR_ITEM_INELIGIBLE;
    return item;
}

uint32_t import_delay_slots(const rtx_sequence *sequence, bool with_kills, mir_item *items)
{
    mir_item owner = item_of(sequence->insn(0), with_kills);
    uint32_t count = 0;
    /* A plain insn with slots is a call to a routine whose effects its pattern spells out. All
       of them happen after the slots. */
    if (!NONJUMP_INSN_P(sequence->insn(0))) {
        owner.phase = MIR_ISSUE;
        items[count++] = owner;
        owner.phase = MIR_TRANSFER;
    }
    for (int i = 1; i < sequence->len(); i++)
        items[count++] = slot_item(sequence, i, with_kills);
    owner.bond = MIR_NEW_STEP;
    items[count++] = owner;
    items[0].bond = MIR_NEW_PACKET;
    return count;
}

uint32_t import_bundle(const rtx_sequence *sequence, bool with_kills, mir_item *items)
{
    for (int i = 0; i < sequence->len(); i++) {
        items[i] = item_of(sequence->insn(i), with_kills);
        items[i].bond = i ? MIR_SAME_STEP : MIR_NEW_PACKET;
    }
    return sequence->len();
}

} // namespace

uint32_t import_packet(rtx_insn *insn, bool with_kills, mir_item *items)
{
    const rtx_sequence *sequence = sequence_in(insn);
    if (!sequence) {
        items[0] = item_of(insn, with_kills);
        return items[0].insn != nullptr;
    }
    if (DELAY_SLOTS)
        return import_delay_slots(sequence, with_kills, items);
    return import_bundle(sequence, with_kills, items);
}
