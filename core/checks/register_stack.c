/* SPDX-License-Identifier: GPL-3.0-or-later */
/* x87-stack: follows the depth of a register stack, by the target's account of each insn. */
#include "core/analysis/steps.h"
#include "core/checks/checks.h"
#include "core/checks/exits.h"
#include "core/ir/frame_rules.h"

typedef struct stack_walk {
    const mir_inspection *inspection;
    uint32_t top, capacity; /* The register that names the top, and how many there are. */
    uint32_t block;
    uint32_t depth;
} stack_walk;

static uint32_t count_stacked(const stack_walk *walk, const mir_expr_list *list)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i]->code == MIR_REG &&
            list->items[i]->number - walk->top < walk->capacity &&
            list->items[i]->number >= walk->top)
            count += list->items[i]->span;
    return count;
}

/* How deep the stack must be for the references of one kind. */
static uint32_t reach(const stack_walk *walk, const mir_insn *insn, unsigned kind)
{
    uint32_t needed = 0;
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
        uint32_t position = ref->reg - walk->top;
        if (position < walk->capacity && position >= needed && (ref->flags & kind) &&
            !(ref->flags & (MIR_REF_CLOBBER | MIR_REF_MARKER)))
            needed = position + 1;
    }
    return needed;
}

static bool fail(const stack_walk *walk, const mir_insn *insn, const char *what)
{
    mir_report(walk->inspection->findings, MIR_CHECK_X87_STACK, walk->block, insn,
               "%s, with the register stack %u deep", what, walk->depth);
    return false;
}

static bool destroys_stack(const stack_walk *walk, const mir_item *item)
{
    return mir_item_calls(item) && !(item->insn->call->flags & MIR_CALL_FAKE) &&
           !item->insn->call->convention->preserved[walk->top];
}

static bool run_item(stack_walk *walk, const mir_item *item)
{
    const mir_function *function = walk->inspection->function;
    const mir_insn *insn = item->insn;
    if (walk->depth && destroys_stack(walk, item))
        return fail(walk, insn, "makes this call");
    uint32_t used = reach(walk, insn, MIR_REF_USE | MIR_REF_DEF);
    if (used == 0)
        return true;
    mir_stack_motion motion = function->target->frame->stack_motion(function->machine, insn);
    if (reach(walk, insn, MIR_REF_USE) > walk->depth || motion.consumed > walk->depth)
        return fail(walk, insn, "reads a stack register that is empty");
    uint32_t depth = walk->depth - motion.consumed + motion.pushed;
    if (depth > walk->capacity)
        return fail(walk, insn, "pushes more than there is room for");
    if (reach(walk, insn, MIR_REF_DEF) > depth || motion.popped > depth)
        return fail(walk, insn, "writes or pops a stack register that is empty");
    walk->depth = depth - motion.popped;
    return true;
}

/* `depths` holds one more than the depth at the start of each block, or 0 if it is not known. */
static bool leave_block(const stack_walk *walk, uint32_t *depths)
{
    const mir_function *function = walk->inspection->function;
    const mir_block *block = &function->blocks[walk->block];
    mir_arena *arena = walk->inspection->scratch;
    for (uint32_t s = 0; s < block->successor_count; s++) {
        mir_edge edge = block->successors[s];
        if (edge.block == MIR_EXIT) {
            const mir_insn *insn = mir_closing_insn(block);
            uint32_t results = count_stacked(walk, &function->abi.results);
            if (walk->depth != results && !(insn && insn->call))
                return fail(walk, insn, mir_format(arena, "returns %u values", results));
            continue;
        }
        bool empties = edge.kind == MIR_EDGE_EXCEPTION || edge.kind == MIR_EDGE_ABNORMAL;
        uint32_t depth = empties ? 0 : walk->depth;
        if (depths[edge.block] && depths[edge.block] != depth + 1)
            return fail(walk, mir_closing_insn(block),
                        mir_format(arena, "enters block %u, which another path enters at depth %u",
                                   function->blocks[edge.block].id, depths[edge.block] - 1));
        depths[edge.block] = depth + 1;
    }
    return true;
}

void mir_check_register_stack(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    const mir_machine *machine = function->machine;
    if (function->block_count == 0)
        return;
    stack_walk walk = {.inspection = inspection};
    for (uint32_t reg = machine->register_count; reg-- > 0;) {
        if (machine->registers[reg].flags & MIR_REGISTER_STACK) {
            walk.top = reg;
            walk.capacity++;
        }
    }
    if (walk.capacity == 0)
        return;
    if (!function->target->frame || !function->target->frame->stack_motion) {
        mir_skip_check(inspection->findings, MIR_CHECK_X87_STACK,
                       MIR_REASON_UNKNOWN_REGISTER_STACK);
        return;
    }
    const mir_order *order = mir_order_of(inspection->now);
    uint32_t *depths = MIR_NEW(inspection->scratch, uint32_t, function->block_count);
    depths[0] = 1 + count_stacked(&walk, &function->abi.arguments);
    for (uint32_t rank = 0; rank < order->count; rank++) {
        walk.block = order->blocks[rank];
        walk.depth = depths[walk.block] - 1;
        const mir_block *block = &function->blocks[walk.block];
        for (uint32_t i = 0; i < block->item_count; i++)
            if (mir_insn_runs(block->items[i].insn) && !run_item(&walk, &block->items[i]))
                return;
        if (!leave_block(&walk, depths))
            return;
    }
}
