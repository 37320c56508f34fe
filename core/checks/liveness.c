/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the compiler has recorded about liveness, against liveness computed afresh. Only a claim
   that something is dead can be wrong: a missing flag or a larger set is merely cautious. */
#include "core/analysis/kills.h"
#include "core/analysis/rows.h"
#include "core/analysis/steps.h"
#include "core/checks/checks.h"

/* The compiler tracks by rules of its own the registers that it does not allocate, the flags aside,
   and the frame pointer where a non-local goto restores it. */
static bool is_tracked(const mir_function *function, uint32_t reg)
{
    const mir_machine *machine = function->machine;
    if (reg >= machine->register_count)
        return true;
    if (reg == machine->pic_register ||
        (reg == machine->frame_pointer &&
         (function->abi.flags & (MIR_FUNCTION_FRAME_POINTER | MIR_FUNCTION_NONLOCAL))))
        return false;
    unsigned flags = machine->registers[reg].flags;
    /* Positions on a register stack shift with each push, so they have no liveness. */
    if ((flags & MIR_REGISTER_STACK) && (function->properties & MIR_REGISTER_STACKED))
        return false;
    return !(flags & (MIR_REGISTER_FIXED | MIR_REGISTER_SOFT)) || (flags & MIR_REGISTER_FLAGS);
}

/* A callee-saved register that the function never touches is in no live-in set. */
static bool is_mentioned(const mir_function *function, const mir_liveness *liveness, uint32_t reg)
{
    if (reg < function->machine->register_count && !liveness->involved[reg])
        return false;
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (uint32_t i = 0; i < block->item_count; i++) {
            const mir_insn *insn = block->items[i].insn;
            for (uint32_t r = 0; mir_insn_runs(insn) && r < insn->ref_count; r++)
                if (insn->refs[r].reg == reg)
                    return true;
        }
    }
    return false;
}

/* A landing pad's exception data counts as defined at its top. */
static bool is_given_on_entry(const mir_function *function, const mir_block *block, uint32_t reg)
{
    for (uint32_t p = 0; p < block->predecessor_count; p++)
        if (block->predecessors[p].kind == MIR_EDGE_EXCEPTION)
            return mir_list_holds(function->abi.exception_data, reg);
    return false;
}

/* Rows with a byte for every register. */
typedef struct live_in_audit {
    const mir_inspection *inspection;
    const mir_liveness *liveness;
    mir_lanes *excused; /* It is in the present block's recorded set, or is dealt with. */
    mir_lanes *dealt_with;
} live_in_audit;

static void report_unrecorded(const live_in_audit *audit, uint32_t index, uint32_t reg)
{
    const mir_inspection *inspection = audit->inspection;
    const mir_function *function = inspection->function;
    const mir_block *block = &function->blocks[index];
    if (is_given_on_entry(function, block, reg))
        return;
    audit->excused[reg] = audit->dealt_with[reg] = MIR_ALL_LANES;
    if (is_tracked(function, reg) && is_mentioned(function, audit->liveness, reg))
        mir_report(inspection->findings, MIR_CHECK_LIVE_IN, index, NULL,
                   "leaves %s out of the live-in set of bb%u, where it is live",
                   mir_name_register(inspection, reg), block->id);
}

static void audit_live_in(const live_in_audit *audit, uint32_t index)
{
    const mir_function *function = audit->inspection->function;
    const mir_block *block = &function->blocks[index];
    const mir_lanes *row = mir_live_in_row(audit->liveness, index);
    for (uint32_t i = 0; i < block->live_in_count; i++)
        if (block->live_in[i] < function->register_limit)
            audit->excused[block->live_in[i]] = MIR_ALL_LANES;
    for (uint32_t first = 0; first < audit->liveness->width; first += MIR_STRIP) {
        mir_strip missing = mir_strip_at(row + first) & ~mir_strip_at(audit->excused + first);
        for (unsigned bits = mir_members_of_strip(missing); bits; bits &= bits - 1)
            report_unrecorded(audit, index, first + (uint32_t)__builtin_ctz(bits));
    }
    for (mir_set_cursor live = {.set = mir_live_virtuals(audit->liveness, index)};
         mir_next_in_set(&live);)
        if (!audit->excused[live.reg])
            report_unrecorded(audit, index, live.reg);
    for (uint32_t i = 0; i < block->live_in_count; i++)
        if (block->live_in[i] < function->register_limit)
            audit->excused[block->live_in[i]] = audit->dealt_with[block->live_in[i]];
}

void mir_check_live_in(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    uint32_t stride = mir_stride_for(function->register_limit);
    live_in_audit audit = {.inspection = inspection};
    const mir_order *order = mir_order_of(inspection->now);
    /* Backwards, so that the block named is near the read. */
    for (uint32_t rank = order->count; rank-- > 0;) {
        uint32_t index = order->blocks[rank];
        if (!(function->blocks[index].flags & MIR_BLOCK_HAS_LIVE_IN))
            continue;
        if (!audit.liveness) {
            audit.liveness = mir_liveness_of(inspection->now);
            audit.excused = MIR_NEW(inspection->scratch, mir_lanes, stride);
            audit.dealt_with = MIR_NEW(inspection->scratch, mir_lanes, stride);
        }
        audit_live_in(&audit, index);
    }
}

static const mir_insn *next_reader(const mir_block *block, uint32_t item, uint32_t reg)
{
    for (uint32_t i = mir_step_end(block, item); i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        for (uint32_t r = 0; mir_insn_runs(insn) && r < insn->ref_count; r++)
            if (insn->refs[r].reg == reg && mir_ref_reads_old(&insn->refs[r]))
                return insn;
    }
    return NULL;
}

typedef enum last_write { NO_WRITE, GIVES_VALUE, CLOBBERS } last_write;

/* One may be left in the result register of a function that fails to give a result. */
static bool leaves_scratch_pointer(const mir_function *function, const mir_ref *ref)
{
    return (ref->flags & MIR_REF_DEF) && (ref->flags & MIR_REF_ADDRESS) &&
           mir_list_holds(function->abi.results, ref->reg);
}

static last_write write_before(const mir_function *function, const mir_block *block, uint32_t end,
                               uint32_t reg)
{
    last_write found = NO_WRITE;
    while (end-- > 0 && found == NO_WRITE) {
        const mir_insn *insn = block->items[end].insn;
        for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
            if (ref->reg != reg || !(ref->flags & MIR_REF_DEF))
                continue;
            if (!(ref->flags & MIR_REF_CLOBBER) && !leaves_scratch_pointer(function, ref))
                return GIVES_VALUE;
            if (ref->killed == MIR_ALL_LANES)
                found = CLOBBERS;
        }
    }
    return found;
}

/* Whether some path gives a hard register a value before an item. */
static bool may_have_value(const mir_inspection *inspection, uint32_t index, uint32_t item,
                           uint32_t reg)
{
    const mir_function *function = inspection->function;
    MIR_LIST(uint32_t) waiting = {0};
    mir_map queued = {0};
    for (;; index = waiting.items[--waiting.count], item = function->blocks[index].item_count) {
        const mir_block *block = &function->blocks[index];
        last_write found = write_before(function, block, item, reg);
        bool given = index == 0 && (mir_list_holds(function->abi.arguments, reg) ||
                                    function->abi.convention->preserved[reg]);
        if (found == GIVES_VALUE ||
            (found == NO_WRITE && (given || is_given_on_entry(function, block, reg))))
            return true;
        for (uint32_t p = 0; found == NO_WRITE && p < block->predecessor_count; p++)
            if (!mir_map_at(inspection->scratch, &queued, block->predecessors[p].block)->number++)
                *MIR_PUSH(inspection->scratch, &waiting) = block->predecessors[p].block;
        if (!waiting.count)
            return false;
    }
}

/* Whether other registers of the same value lack the flag. The compiler can lose sight of such a
   part, as of the odd half of a floating argument. */
static bool flags_only_part(const mir_item *item, const mir_ref *ref)
{
    const mir_insn *insn = item->insn;
    for (uint32_t r = 0; r < mir_flaggable_refs(insn); r++)
        if (insn->refs[r].expr == ref->expr && insn->refs[r].reg != ref->reg &&
            insn->refs[r].flags == ref->flags && !(item->last >> r & 1))
            return true;
    return false;
}

/* The compiler calls a register dead wherever it has no value, though valid code may read it. */
static bool claims_a_value(const mir_inspection *inspection, uint32_t block, uint32_t item,
                           const mir_ref *ref)
{
    const mir_function *function = inspection->function;
    if (!mir_item_has_ref(&function->blocks[block].items[item], ref) ||
        (ref->flags & (MIR_REF_UNDEF | MIR_REF_NEW | MIR_REF_CLOBBER)) ||
        !is_tracked(function, ref->reg) ||
        flags_only_part(&function->blocks[block].items[item], ref))
        return false;
    /* Nothing follows a tail call, so no pass can draw on what it says dies there. */
    if (leaves_scratch_pointer(function, ref) ||
        (mir_is_sibling_call(function->blocks[block].items[item].insn) &&
         !function->blocks[block].items[item].insn->predicate))
        return false;
    return (ref->flags & MIR_REF_DEF) || mir_is_virtual(ref->expr) ||
           !(function->properties & MIR_NO_VREGS) ||
           may_have_value(inspection, block, item, ref->reg);
}

static void report_flag(const mir_inspection *inspection, uint32_t index, uint32_t item,
                        const mir_ref *ref)
{
    const mir_block *block = &inspection->function->blocks[index];
    const mir_insn *insn = block->items[item].insn;
    const char *name = mir_name_register(inspection, ref->reg);
    mir_findings *findings = inspection->findings;
    if ((ref->flags & MIR_REF_USE) && mir_phis(inspection->function->target)->is_phi(insn)) {
        mir_report(findings, MIR_CHECK_KILL_FLAG, index, insn,
                   "marks a phi's use of %s as a kill, which it never is", name);
        return;
    }
    mir_finding *finding =
        ref->flags & MIR_REF_DEF
            ? mir_report(findings, MIR_CHECK_DEAD_FLAG, index, insn,
                         "leaves %s marked as unused after this insn, but its value is read", name)
            : mir_report(findings, MIR_CHECK_KILL_FLAG, index, insn,
                         "leaves %s marked as dying in this insn, but its value is read later",
                         name);
    const mir_insn *reader = finding ? next_reader(block, item, ref->reg) : NULL;
    if (reader)
        mir_add_remark(findings, finding, (mir_remark){"read by", reader, false});
}

static bool has_flags(const mir_block *block)
{
    for (uint32_t i = 0; i < block->item_count; i++)
        if (block->items[i].last)
            return true;
    return false;
}

void mir_check_kill_flags(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    mir_flag_finder finder = mir_new_flag_finder(inspection->now, inspection->scratch);
    uint32_t *truth = MIR_NEW_RAW(inspection->scratch, uint32_t, function->item_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        if (!has_flags(block))
            continue;
        mir_find_flags(&finder, b, truth);
        for (uint32_t i = 0; i < block->item_count; i++) {
            const mir_item *item = &block->items[i];
            uint32_t wrong = mir_insn_runs(item->insn) ? item->last & ~truth[i] : 0;
            if (item->last && item->insn->kind == MIR_INSN_DEBUG)
                mir_report(
                    inspection->findings, MIR_CHECK_DEBUG_INSN, b, item->insn,
                    "keeps a value alive until a debug insn, which is marked as its last use");
            for (uint32_t r = 0; wrong && r < mir_flaggable_refs(item->insn); r++)
                if ((wrong >> r & 1) && claims_a_value(inspection, b, i, &item->insn->refs[r]))
                    report_flag(inspection, b, i, &item->insn->refs[r]);
        }
    }
}
