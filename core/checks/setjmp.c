/* SPDX-License-Identifier: GPL-3.0-or-later */
/* setjmp-order. After a longjmp, a variable that has not been written since the setjmp still has
   its value. GCC's CFG has no edge for that second return, so a pass can break the rule by moving a
   write above a call: the write is then seen although the call never came back. */
#include "core/analysis/liveness.h"
#include "core/analysis/steps.h"
#include "core/checks/checks.h"

typedef struct site {
    uint32_t block, index;
} site;

/* The function before the pass. */
typedef struct earlier_code {
    const mir_inspection *inspection;
    const mir_function *function;
    const mir_order *order;
    mir_map positions; /* By UID: 1 plus the rank of its block, and below that its index. */
    MIR_LIST(site) setjmps;
} earlier_code;

static void index_insns(earlier_code *old)
{
    mir_arena *arena = old->inspection->scratch;
    for (uint32_t rank = 0; rank < old->order->count; rank++) {
        const mir_block *block = &old->function->blocks[old->order->blocks[rank]];
        for (uint32_t i = 0; i < block->item_count; i++) {
            const mir_insn *insn = block->items[i].insn;
            mir_map_at(arena, &old->positions, insn->uid)->number = (uint64_t)(rank + 1) << 32 | i;
            if (insn->call && (insn->call->flags & MIR_CALL_RETURNS_TWICE))
                *MIR_PUSH(arena, &old->setjmps) = (site){old->order->blocks[rank], i};
        }
    }
}

static uint64_t position_of(const earlier_code *old, const mir_insn *insn)
{
    return mir_insn_runs(insn) ? mir_map_get(&old->positions, insn->uid).number : 0;
}

static bool has_reference(const mir_insn *insn, uint32_t reg, unsigned kind)
{
    for (uint32_t r = 0; mir_insn_runs(insn) && r < insn->ref_count; r++)
        if (insn->refs[r].reg == reg && (insn->refs[r].flags & kind))
            return true;
    return false;
}

/* Whether some path leads from a setjmp to a call without a write of the pseudo. */
static bool reaches_unwritten(const earlier_code *old, site from, uint32_t call_uid, uint32_t reg)
{
    mir_arena *arena = old->inspection->scratch;
    MIR_LIST(site) waiting = {0};
    mir_map queued = {0};
    *MIR_PUSH(arena, &waiting) = (site){from.block, from.index + 1};
    while (waiting.count) {
        site at = waiting.items[--waiting.count];
        const mir_block *block = &old->function->blocks[at.block];
        for (; at.index < block->item_count &&
               !has_reference(block->items[at.index].insn, reg, MIR_REF_DEF);
             at.index++)
            if (block->items[at.index].insn->uid == call_uid)
                return true;
        for (uint32_t s = 0; at.index == block->item_count && s < block->successor_count; s++) {
            uint32_t to = block->successors[s].block;
            if (to != MIR_EXIT && !mir_map_at(arena, &queued, to)->number++)
                *MIR_PUSH(arena, &waiting) = (site){to, 0};
        }
    }
    return false;
}

static bool is_zero(const mir_expr *expr)
{
    return expr->code == MIR_CONST && expr->number == 0;
}

/* Whether `expr` is zero exactly if setjmp's result is. `copies` has the registers that are. */
static bool is_result(const mir_map *copies, const mir_expr *expr)
{
    if (expr->code == MIR_SUBREG || expr->code == MIR_SIGN_EXTEND ||
        expr->code == MIR_ZERO_EXTEND || (expr->code == MIR_COMPARE && is_zero(expr->args[1])))
        return is_result(copies, expr->args[0]);
    return expr->code == MIR_CALL ||
           (expr->code == MIR_REG && mir_map_get(copies, (uint64_t)expr->number).number);
}

static void follow_result(mir_arena *arena, mir_map *copies, const mir_insn *insn, bool is_setjmp)
{
    for (unsigned e = 0; mir_insn_runs(insn) && e < insn->effect_count; e++) {
        const mir_expr *effect = insn->effects[e];
        if ((effect->code != MIR_SET && effect->code != MIR_CLOBBER) ||
            effect->args[0]->code != MIR_REG)
            continue;
        bool copy = effect->code == MIR_SET && (is_setjmp || !insn->call) &&
                    is_result(copies, effect->args[1]);
        mir_map_at(arena, copies, (uint64_t)effect->args[0]->number)->number = copy;
    }
}

/* Where a block goes if setjmp's result is not zero, or MIR_NONE if its jump is no such test. */
static uint32_t way_if_nonzero(const mir_map *copies, const mir_block *block, const mir_insn *last)
{
    const mir_expr *target = last && last->kind == MIR_INSN_JUMP ? mir_jump_target(last) : NULL;
    if (!target || target->code != MIR_IF_THEN_ELSE)
        return MIR_NONE;
    const mir_expr *test = target->args[0];
    if ((test->code != MIR_EQ && test->code != MIR_NE) || !is_zero(test->args[1]) ||
        !is_result(copies, test->args[0]))
        return MIR_NONE;
    bool jumps = (test->code == MIR_NE) == (target->args[1]->code != MIR_PC);
    return mir_successor(block, jumps ? MIR_EDGE_BRANCH : MIR_EDGE_FALLTHROUGH);
}

typedef enum answer { NO, YES, UNKNOWN } answer;

/* Whether the value that a pseudo has at a setjmp is read after its second return. */
static answer is_read_on_second_return(const earlier_code *old, site at, uint32_t reg)
{
    const mir_liveness *liveness = mir_liveness_of(old->inspection->before);
    const mir_insn *setjmp = old->function->blocks[at.block].items[at.index].insn;
    mir_map copies = {0};
    for (uint32_t hops = 0; hops < old->function->block_count; hops++) {
        const mir_block *block = &old->function->blocks[at.block];
        const mir_insn *last = NULL;
        for (; at.index < block->item_count; at.index++) {
            const mir_insn *insn = block->items[at.index].insn;
            if (insn != setjmp && has_reference(insn, reg, MIR_REF_USE | MIR_REF_DEF))
                return has_reference(insn, reg, MIR_REF_USE) ? YES : NO;
            follow_result(old->inspection->scratch, &copies, insn, insn == setjmp);
            last = mir_insn_runs(insn) ? insn : last;
        }
        uint32_t way = way_if_nonzero(&copies, block, last);
        if (way != MIR_NONE)
            return way != MIR_EXIT && mir_live_in(liveness, way, reg) ? YES : NO;
        unsigned readers = 0;
        for (uint32_t s = 0; s < block->successor_count; s++)
            readers += block->successors[s].block != MIR_EXIT &&
                       mir_live_in(liveness, block->successors[s].block, reg);
        if (readers == 0 || block->successor_count > 1)
            return readers ? UNKNOWN : NO;
        at = (site){block->successors[0].block, 0};
    }
    return NO;
}

/* Judges an insn that the pass has moved above a call. Returns false after a finding. */
static bool check_move(const earlier_code *old, uint32_t block, const mir_insn *moved,
                       const mir_insn *call)
{
    mir_findings *findings = old->inspection->findings;
    for (const mir_ref *ref = moved->refs; ref < moved->refs + moved->ref_count; ref++) {
        if (!(ref->flags & MIR_REF_DEF) || !mir_is_virtual(ref->expr) ||
            ref->reg >= old->function->register_limit)
            continue;
        for (unsigned i = 0; i < old->setjmps.count; i++) {
            site setjmp = old->setjmps.items[i];
            answer read = is_read_on_second_return(old, setjmp, ref->reg);
            if (read == NO || !reaches_unwritten(old, setjmp, call->uid, ref->reg))
                continue;
            if (read == UNKNOWN) {
                mir_skip_check(findings, MIR_CHECK_SETJMP_ORDER, MIR_REASON_SECOND_RETURN);
                continue;
            }
            mir_finding *finding = mir_report(
                findings, MIR_CHECK_SETJMP_ORDER, block, moved,
                "moves this write of pseudo %s above a call that may longjmp, after which its "
                "earlier value is read",
                mir_name_register(old->inspection, ref->reg));
            mir_add_remark(findings, finding, (mir_remark){"the call", call, false});
            const mir_item *items = old->function->blocks[setjmp.block].items;
            mir_add_remark(findings, finding,
                           (mir_remark){"the setjmp", items[setjmp.index].insn, true});
            return false;
        }
    }
    return true;
}

static bool may_longjmp(const mir_insn *insn)
{
    return insn->call && !(insn->call->flags & (MIR_CALL_CONST | MIR_CALL_PURE | MIR_CALL_FAKE |
                                                MIR_CALL_RETURNS_TWICE));
}

/* Returns false after a finding. */
static bool check_block(const earlier_code *old, uint32_t index)
{
    const mir_block *block = &old->inspection->function->blocks[index];
    uint64_t latest = 0; /* Of the old positions of the insns so far. */
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *call = block->items[i].insn;
        uint64_t position = position_of(old, call);
        for (uint32_t j = 0; position && latest > position && may_longjmp(call) && j < i; j++)
            if (position_of(old, block->items[j].insn) > position &&
                !check_move(old, index, block->items[j].insn, call))
                return false;
        latest = position > latest ? position : latest;
    }
    return true;
}

void mir_check_setjmp_order(const mir_inspection *inspection)
{
    if (!(inspection->function->abi.flags & MIR_FUNCTION_SETJMP) ||
        !mir_follows_early_pass(inspection))
        return;
    earlier_code old = {.inspection = inspection,
                        .function = inspection->before->function,
                        .order = mir_order_of(inspection->before)};
    index_insns(&old);
    for (uint32_t b = 0; b < inspection->function->block_count; b++)
        if (!check_block(&old, b))
            return;
}
