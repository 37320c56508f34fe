/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The insns of each step against each other, and delay slots against their branch. */
#include "core/analysis/predicates.h"
#include "core/analysis/steps.h"
#include "core/checks/checks.h"
#include "core/ir/packet_rules.h"

typedef struct step {
    const mir_inspection *inspection;
    const mir_packet_hooks *hooks;
    uint32_t block;
    const mir_item *items, *end;
    mir_map writers; /* By place: the latest `writer`. */
} step;

typedef struct writer {
    const struct writer *previous;
    const mir_item *item;
    mir_lanes lanes;
} writer;

static bool may_both_write(const step *at, const mir_item *first, const mir_item *second,
                           uint32_t reg)
{
    if (first == second || (first->when | second->when) == (MIR_IF_TAKEN | MIR_IF_NOT_TAKEN) ||
        mir_predicates_exclude(first->insn, second->insn))
        return true;
    return reg != MIR_NONE && at->hooks->may_share_write &&
           at->hooks->may_share_write(at->inspection->function->machine, first->insn, second->insn,
                                      reg);
}

/* `key` is a register's number, or else the hash of the address of `place`. */
static void add_write(step *at, const mir_item *item, uint64_t key, const mir_expr *place,
                      mir_lanes lanes)
{
    /* No three predicates exclude each other, so looking further back would add nothing. */
    enum { LOOK_BACK = 4 };
    const mir_inspection *inspection = at->inspection;
    const writer *latest = mir_map_get(&at->writers, key).constant;
    const writer *other = latest;
    uint32_t reg = place->code == MIR_REG ? (uint32_t)key : MIR_NONE;
    for (unsigned i = 0; other && i < LOOK_BACK; other = other->previous, i++) {
        if (!(other->lanes & lanes) || may_both_write(at, other->item, item, reg))
            continue;
        mir_finding *finding = mir_report(inspection->findings, MIR_CHECK_PACKET_CONFLICT,
                                          at->block, item->insn, "writes %s twice in one packet",
                                          reg == MIR_NONE ? mir_name_expr(inspection, place)
                                                          : mir_name_register(inspection, reg));
        mir_add_remark(inspection->findings, finding,
                       (mir_remark){"also written by", other->item->insn, false});
        break;
    }
    writer *own = MIR_NEW(inspection->scratch, writer, 1);
    *own = (writer){latest, item, lanes};
    mir_map_at(inspection->scratch, &at->writers, key)->constant = own;
}

static void check_writes(step *at)
{
    for (const mir_item *item = at->items; item < at->end; item++) {
        const mir_insn *insn = item->insn;
        for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
            if ((ref->flags & MIR_REF_DEF) && mir_item_has_ref(item, ref) && mir_computes(insn))
                add_write(at, item, ref->reg, ref->expr, ref->lanes);
        for (unsigned i = 0; item->phase != MIR_TRANSFER && i < insn->effect_count; i++) {
            const mir_expr *place =
                insn->effects[i]->code == MIR_SET ? insn->effects[i]->args[0] : NULL;
            if (place && place->code == MIR_MEM && place->mode->size)
                add_write(at, item, place->args[0]->hash, place, MIR_ALL_LANES);
        }
    }
}

static bool is_produced(const step *at, const mir_item *reader, uint32_t reg)
{
    for (const writer *source = mir_map_get(&at->writers, reg).constant; source;
         source = source->previous) {
        const mir_insn *insn = source->item->insn;
        if (source->item != reader &&
            (!insn->predicate || insn->predicate == reader->insn->predicate))
            return true;
    }
    return false;
}

static void check_new_reads(const step *at)
{
    for (const mir_item *item = at->items; item < at->end; item++)
        for (uint32_t r = 0; r < item->insn->ref_count; r++) {
            const mir_ref *ref = &item->insn->refs[r];
            if ((ref->flags & MIR_REF_NEW) && mir_item_has_ref(item, ref) &&
                !is_produced(at, item, ref->reg))
                mir_report(
                    at->inspection->findings, MIR_CHECK_PACKET_RULE, at->block, item->insn,
                    "reads the new value of %s, which nothing in the packet is sure to write",
                    mir_name_register(at->inspection, ref->reg));
        }
}

static void check_step(step *at)
{
    uint32_t count = (uint32_t)(at->end - at->items);
    if (at->writers.capacity > 8 * count + 32)
        at->writers = (mir_map){0};
    mir_map_clear(&at->writers);
    if (count > 1)
        check_writes(at);
    if (!at->hooks->judge_step)
        return;
    check_new_reads(at);
    mir_packet_fault fault =
        at->hooks->judge_step(at->inspection->function->machine, at->items, count);
    if (fault.phrase)
        mir_report(at->inspection->findings, MIR_CHECK_PACKET_RULE, at->block, fault.insn,
                   "issues %s", fault.phrase);
}

/* With no packets, a new value can only come from an earlier insn. */
static void check_sequence(const mir_inspection *inspection, uint32_t index)
{
    const mir_block *block = &inspection->function->blocks[index];
    mir_map written = {0};
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        const mir_ref *end = insn->refs + insn->ref_count;
        for (const mir_ref *ref = insn->refs; ref < end; ref++)
            if ((ref->flags & MIR_REF_NEW) && !mir_map_get(&written, ref->reg).number)
                mir_report(inspection->findings, MIR_CHECK_PACKET_RULE, index, insn,
                           "reads the new value of %s before it is written",
                           mir_name_register(inspection, ref->reg));
        for (const mir_ref *ref = insn->refs; ref < end; ref++)
            if (ref->flags & MIR_REF_DEF)
                mir_map_at(inspection->scratch, &written, ref->reg)->number = 1;
    }
}

/* What is wrong with `slot`, which follows `previous` in the slots of `branch`, or null. */
static const char *slot_fault(const mir_insn *branch, const mir_item *previous,
                              const mir_item *slot)
{
    if (slot->insn->kind == MIR_INSN_JUMP || slot->insn->kind == MIR_INSN_CALL)
        return "puts a branch or call in a delay slot";
    if (slot->flags & MIR_ITEM_INELIGIBLE)
        return "fills a delay slot with an insn that is not eligible for it";
    if (slot->when != MIR_ALWAYS && branch->kind != MIR_INSN_JUMP)
        return "annuls a delay slot of a call";
    if (slot->when == MIR_IF_NOT_TAKEN && !mir_is_conditional(branch))
        return "annuls a delay slot on the only way that its jump can go";
    if (previous && (previous->when == MIR_ALWAYS) != (slot->when == MIR_ALWAYS))
        return "annuls only some of a branch's delay slots";
    return NULL;
}

static void check_slots(const mir_inspection *inspection, uint32_t index)
{
    const mir_block *block = &inspection->function->blocks[index];
    mir_findings *findings = inspection->findings;
    const mir_item *issue = NULL;
    const mir_item *previous = NULL;
    bool beside = false;
    for (const mir_item *item = block->items; item < block->items + block->item_count; item++) {
        beside &= item->bond == MIR_SAME_STEP;
        if (issue && item->phase == MIR_TRANSFER && item->insn == issue->insn) {
            issue = previous = NULL;
        } else if (issue && !beside && mir_insn_runs(item->insn)) {
            const char *fault = slot_fault(issue->insn, previous, item);
            if (fault)
                mir_add_remark(
                    findings,
                    mir_report(findings, MIR_CHECK_DELAY_SLOT, index, item->insn, "%s", fault),
                    (mir_remark){"in the slot of", issue->insn, false});
            previous = item;
        } else if (!issue && item->phase == MIR_ISSUE) {
            issue = item;
            beside = true;
        } else if (!issue && item->when != MIR_ALWAYS) {
            mir_report(findings, MIR_CHECK_DELAY_SLOT, index, item->insn,
                       "annuls an insn that is in no delay slot");
        }
    }
    if (issue)
        mir_report(findings, MIR_CHECK_DELAY_SLOT, index, issue->insn,
                   "issues a branch whose delay slots do not end in its block");
}

void mir_check_packets(const mir_inspection *inspection)
{
    static const mir_packet_hooks no_hooks = {0};
    const mir_function *function = inspection->function;
    if (!inspection->has_packets && !function->target->packets)
        return;
    step at = {.inspection = inspection};
    at.hooks = function->target->packets && (function->properties & MIR_PACKETIZED)
                   ? function->target->packets
                   : &no_hooks;
    for (; at.block < function->block_count; at.block++) {
        const mir_block *block = &function->blocks[at.block];
        unsigned unusual = 0;
        for (uint32_t first = 0, end; first < block->item_count; first = end) {
            end = mir_step_end(block, first);
            for (uint32_t i = first; i < end; i++)
                unusual |= block->items[i].phase | block->items[i].when;
            at.items = block->items + first;
            at.end = block->items + end;
            if (end - first > 1 || at.hooks->judge_step)
                check_step(&at);
        }
        /* Where the target counts cycles, a branch has a shadow instead, which late-result times.
         */
        if (unusual && !at.hooks->duration)
            check_slots(inspection, at.block);
        if (function->target->packets && at.hooks == &no_hooks)
            check_sequence(inspection, at.block);
    }
}
