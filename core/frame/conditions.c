/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/frame/conditions.h"

#include "core/analysis/steps.h"

/* Conditional code that takes a frame down is short, and no search looks further than this. */
enum { REACH = 64 };

/* When the closing jump is taken: where `condition` holds, or else where it does not. */
typedef struct guard {
    const mir_expr *condition;
    bool holds;
    uint32_t index;
} guard;

static guard find_guard(const mir_block *block)
{
    const mir_insn *closing = NULL;
    for (uint32_t i = block->item_count; i-- > 0 && block->item_count - i < REACH;) {
        const mir_insn *insn = block->items[i].insn;
        bool leaves = insn->kind == MIR_INSN_JUMP || mir_is_sibling_call(insn);
        /* A later branch may be issued before this one takes effect. */
        if (leaves && !closing && block->items[i].phase != MIR_ISSUE)
            closing = insn;
        if (insn != closing || block->items[i].phase == MIR_TRANSFER)
            continue;
        if (insn->predicate)
            return (guard){insn->predicate, true, i};
        const mir_expr *target = mir_jump_target(insn);
        if (target && target->code == MIR_IF_THEN_ELSE)
            return (guard){target->args[0], target->args[1]->code != MIR_PC, i};
        break;
    }
    return (guard){0};
}

static bool writes(const mir_insn *insn, const mir_expr *reg)
{
    for (uint32_t r = 0; r < insn->ref_count; r++)
        if ((insn->refs[r].flags & MIR_REF_DEF) && insn->refs[r].reg == reg->number)
            return true;
    return false;
}

static bool is_ordinary_call(const mir_item *item)
{
    return mir_item_calls(item) && !(item->insn->call->flags & MIR_CALL_SIBLING);
}

static bool keeps_value(const mir_block *block, uint32_t from, uint32_t to, const mir_expr *value)
{
    if (value->code != MIR_REG)
        return value->code == MIR_CONST;
    for (uint32_t i = from; i < to; i++)
        if (is_ordinary_call(&block->items[i]) || writes(block->items[i].insn, value))
            return false;
    return true;
}

mir_certainty mir_item_certainty(const mir_block *block, uint32_t index, bool taken)
{
    const mir_item *item = &block->items[index];
    const mir_expr *predicate = item->insn->predicate;
    if (item->when != MIR_ALWAYS && (item->when == MIR_IF_TAKEN) != taken)
        return MIR_SKIPPED;
    if (!predicate)
        return MIR_RUNS;
    guard closing = block->item_count - index < REACH ? find_guard(block) : (guard){0};
    const mir_expr *condition = closing.condition;
    if (!condition || !mir_is_comparison(condition) || !mir_is_comparison(predicate))
        return MIR_MAY_RUN;
    uint32_t first = index < closing.index ? index : closing.index;
    uint32_t end = index < closing.index ? closing.index : index;
    if (item->insn == block->items[closing.index].insn)
        first = end;
    for (unsigned i = 0; i < 2; i++)
        if (condition->args[i] != predicate->args[i] ||
            !keeps_value(block, first, end, condition->args[i]))
            return MIR_MAY_RUN;
    /* From EQ to LEU, each comparison is listed beside its reverse. */
    bool reversed =
        condition->code <= MIR_LEU && ((condition->code - MIR_EQ) ^ 1) == predicate->code - MIR_EQ;
    if (!reversed && condition->code != predicate->code)
        return MIR_MAY_RUN;
    return (taken == closing.holds) != reversed ? MIR_RUNS : MIR_SKIPPED;
}

/* The other register of a comparison with the stack pointer, or MIR_NONE. */
static uint32_t compared_with(const mir_expr *expr, uint32_t stack_pointer)
{
    if (!mir_is_comparison(expr) && expr->code != MIR_COMPARE)
        return MIR_NONE;
    const mir_expr *left = expr->args[0];
    const mir_expr *right = expr->args[1];
    if (left->code != MIR_REG || right->code != MIR_REG || !left->span || !right->span)
        return MIR_NONE;
    if (left->number == stack_pointer)
        return (uint32_t)right->number;
    return right->number == stack_pointer ? (uint32_t)left->number : MIR_NONE;
}

/* The register that an insn takes from `*reg`, or null. */
static const mir_expr *subtrahend_of(const mir_insn *insn, const mir_expr **reg)
{
    const mir_expr *set = insn->effect_count == 1 ? insn->effects[0] : NULL;
    if (!set || set->code != MIR_SET || set->args[0]->code != MIR_REG ||
        set->args[1]->code != MIR_MINUS || set->args[1]->args[0] != set->args[0])
        return NULL;
    *reg = set->args[0];
    return set->args[1]->args[1];
}

bool mir_is_counted_probe_loop(const mir_function *function, uint32_t block)
{
    const mir_block *loop = &function->blocks[block];
    if (mir_successor(loop, MIR_EDGE_BRANCH) != block || loop->item_count >= REACH)
        return false;
    const mir_expr *steps[2] = {NULL, NULL}; /* Of the counter, and of the stack pointer. */
    for (uint32_t i = 0; i < loop->item_count; i++) {
        const mir_insn *insn = loop->items[i].insn;
        const mir_expr *reg;
        const mir_expr *step = subtrahend_of(insn, &reg);
        if (!step || !(insn->flags & MIR_INSN_PROLOGUE))
            continue;
        if (steps[reg->number == function->machine->stack_pointer] ||
            !keeps_value(loop, 0, loop->item_count, step))
            return false;
        steps[reg->number == function->machine->stack_pointer] = step;
    }
    return steps[0] && steps[0] == steps[1];
}

uint32_t mir_probe_loop_limit(const mir_function *function, uint32_t block)
{
    const mir_block *loop = &function->blocks[block];
    if (mir_successor(loop, MIR_EDGE_BRANCH) != block || loop->item_count >= REACH)
        return MIR_NONE;
    uint32_t stack_pointer = function->machine->stack_pointer;
    uint32_t limit = MIR_NONE;
    bool moves = false;
    for (uint32_t i = 0; i < loop->item_count; i++) {
        const mir_insn *insn = loop->items[i].insn;
        for (unsigned e = 0; e < insn->effect_count; e++) {
            const mir_expr *effect = insn->effects[e];
            if (effect->code != MIR_SET)
                continue;
            const mir_expr *source = effect->args[1];
            moves |= effect->args[0]->code == MIR_REG && effect->args[0]->number == stack_pointer;
            if (limit == MIR_NONE)
                limit = compared_with(source->code == MIR_IF_THEN_ELSE ? source->args[0] : source,
                                      stack_pointer);
        }
    }
    return moves ? limit : MIR_NONE;
}
