/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The edges of each block, against what its insns really do and what follows it in the layout. */
#include "core/analysis/steps.h"
#include "core/checks/checks.h"

/* How a block ends, going by its insns. */
typedef struct ending {
    const mir_insn *last;    /* The last that runs. */
    const mir_insn *jump;    /* The last jump or sibling call. */
    const mir_insn *thrower; /* One that may throw. */
    bool stops;              /* Control cannot pass the end. */
    bool goes_anywhere;      /* A jump does not spell out where it goes. */
} ending;

typedef struct walk {
    const mir_inspection *inspection;
    const mir_function *function;
    uint32_t index;
    const mir_block *block;
    /* For each block, and then the exit: one more than the last block that has a branch edge to
       it, and than the last whose jumps name it. */
    uint32_t *reached_from, *named_by;
    ending end;
} walk;

#define REPORT(at, check, insn, ...)                                                               \
    mir_report((at)->inspection->findings, MIR_CHECK_##check, (at)->index, insn, __VA_ARGS__)

static uint32_t slot_of(const walk *at, uint32_t block)
{
    return block == MIR_EXIT ? at->function->block_count : block;
}

static const char *name_of(const walk *at, uint32_t block)
{
    if (block == MIR_EXIT)
        return "the exit";
    return mir_format(at->inspection->scratch, "bb%u", at->function->blocks[block].id);
}

static void require_edge(walk *at, const mir_insn *jump, uint32_t block)
{
    uint32_t slot = slot_of(at, block);
    if (at->reached_from[slot] != at->index + 1 && at->named_by[slot] != at->index + 1)
        REPORT(at, EDGE_TARGET, jump, "leaves %s with no edge to %s, where its jump goes",
               name_of(at, at->index), name_of(at, block));
    at->named_by[slot] = at->index + 1;
}

/* Returns whether control may go on to the next insn. */
static bool follow_target(walk *at, const mir_insn *jump, const mir_expr *target)
{
    if (target->code == MIR_IF_THEN_ELSE) {
        bool goes_on = follow_target(at, jump, target->args[1]);
        return follow_target(at, jump, target->args[2]) || goes_on;
    }
    if (target->code == MIR_RETURN) {
        require_edge(at, jump, MIR_EXIT);
    } else if (target->code == MIR_LABEL && !(jump->flags & MIR_INSN_NONLOCAL)) {
        uint32_t block = mir_block_with_label(at->function, target->number);
        if (block == MIR_NONE)
            REPORT(at, JUMP_LABEL, jump, "jumps to label %lld, which is not in the function",
                   (long long)target->number);
        else
            require_edge(at, jump, block);
    } else if (target->code != MIR_PC) {
        at->end.goes_anywhere = true;
    }
    return target->code == MIR_PC;
}

static void follow_jump(walk *at, const mir_insn *jump)
{
    const mir_expr *target = mir_jump_target(jump);
    bool goes_on = !mir_is_sibling_call(jump);
    if (!goes_on)
        require_edge(at, jump, MIR_EXIT);
    else if (target)
        goes_on = follow_target(at, jump, target);
    else
        at->end.goes_anywhere = true;
    at->end.stops |= !goes_on && !jump->predicate;
    at->end.jump = jump;
}

static void find_ending(walk *at)
{
    const mir_block *block = at->block;
    ending *end = &at->end;
    uint32_t closed_at = block->item_count;
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        if (!mir_insn_runs(insn))
            continue;
        if (i >= closed_at) {
            if (end->jump)
                REPORT(at, JUMP_MID_BLOCK, insn, "puts this insn after insn %u, which ends %s",
                       end->jump->uid, name_of(at, at->index));
            else
                REPORT(at, EH_EDGE, end->thrower,
                       "leaves an insn that may throw in the middle of %s", name_of(at, at->index));
            closed_at = MIR_NONE;
        }
        end->last = insn;
        bool jumps = insn->kind == MIR_INSN_JUMP || mir_is_sibling_call(insn);
        if ((!jumps && !(insn->flags & MIR_INSN_MAY_THROW)) || block->items[i].phase == MIR_ISSUE)
            continue;
        if (jumps)
            follow_jump(at, insn);
        else
            end->thrower = insn;
        if (closed_at == block->item_count)
            closed_at = mir_packet_end(block, i);
    }
}

static void check_fallthrough(const walk *at, uint32_t to)
{
    const mir_function *function = at->function;
    const mir_insn *last = at->end.last;
    /* Merged blocks may leave a barrier at the function's end. The epilogue will go before it. */
    bool awaits_epilogue = to == MIR_EXIT && !(function->properties & MIR_FRAME_LAID_OUT);
    if ((at->block->flags & MIR_BLOCK_BARRIER) && !awaits_epilogue)
        REPORT(at, BARRIER, last, "lets %s fall through a barrier to %s", name_of(at, at->index),
               name_of(at, to));
    else if (at->end.stops)
        REPORT(at, EDGE_TARGET, at->end.jump,
               "gives %s a fall-through edge, though it always jumps", name_of(at, at->index));
    else if (function->properties & MIR_CFG_LAYOUT)
        return;
    else if (to != MIR_EXIT && to != at->index + 1)
        REPORT(at, EDGE_TARGET, last, "lets %s fall through to %s, which does not follow it",
               name_of(at, at->index), name_of(at, to));
    else if (to != MIR_EXIT && ((at->block->flags ^ function->blocks[to].flags) & MIR_BLOCK_COLD) &&
             mir_order_of(at->inspection->now)->rank[at->index] != MIR_NONE)
        REPORT(at, SECTION_CROSSING, last, "lets %s fall through to %s, in the other section",
               name_of(at, at->index), name_of(at, to));
}

/* An empty block has no insn to show, so the jump that leads there stands for it. */
static const mir_insn *way_into(const walk *at)
{
    const mir_block *block = at->block;
    for (uint32_t hops = 0; block->predecessor_count && hops < at->function->block_count; hops++) {
        block = &at->function->blocks[block->predecessors[0].block];
        for (uint32_t i = block->item_count; i-- > 0;)
            if (mir_insn_runs(block->items[i].insn))
                return block->items[i].insn;
    }
    return NULL;
}

static void check_open_end(const walk *at, uint32_t fallthrough)
{
    const mir_function *function = at->function;
    if (at->end.stops || (at->block->flags & MIR_BLOCK_BARRIER))
        return;
    bool falls_out = fallthrough == MIR_EXIT && (function->properties & MIR_FRAME_LAID_OUT);
    if ((fallthrough != MIR_NONE && !falls_out) || (function->abi.flags & MIR_FUNCTION_NAKED))
        return;
    const mir_insn *last = at->end.last;
    if ((last && last->call && (last->call->flags & MIR_CALL_NORETURN) && !last->predicate) ||
        mir_order_of(at->inspection->now)->rank[at->index] == MIR_NONE)
        return;
    if (!falls_out && at->index + 1 < function->block_count &&
        !((at->block->flags ^ at->block[1].flags) & MIR_BLOCK_COLD))
        REPORT(at, EDGE_TARGET, last, "leaves %s with no edge to %s, which it falls into",
               name_of(at, at->index), name_of(at, at->index + 1));
    else
        REPORT(at, FALLS_OFF_END, last ? last : way_into(at),
               "lets control run off the end of the function, through %s", name_of(at, at->index));
}

static void check_edges(const walk *at)
{
    const mir_block *block = at->block;
    uint32_t fallthrough = MIR_NONE;
    bool has_pad = false;
    for (uint32_t s = 0; s < block->successor_count; s++) {
        mir_edge edge = block->successors[s];
        if (edge.kind == MIR_EDGE_FALLTHROUGH)
            check_fallthrough(at, fallthrough = edge.block);
        has_pad |= edge.kind == MIR_EDGE_EXCEPTION;
        if (edge.kind == MIR_EDGE_BRANCH &&
            at->named_by[slot_of(at, edge.block)] != at->index + 1 && !at->end.goes_anywhere)
            REPORT(at, EDGE_TARGET, at->end.jump, "gives %s an edge to %s, where no jump goes",
                   name_of(at, at->index), name_of(at, edge.block));
    }
    if (at->end.thrower && !has_pad)
        REPORT(at, EH_EDGE, at->end.thrower,
               "leaves an insn that may throw with no edge to a landing pad");
    else if (has_pad && !at->end.thrower)
        REPORT(at, EH_EDGE, at->end.last, "gives %s an exception edge, though nothing in it throws",
               name_of(at, at->index));
    check_open_end(at, fallthrough);
}

void mir_check_control(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    size_t slots = function->block_count + (size_t)1;
    walk at = {.inspection = inspection, .function = function};
    at.reached_from = MIR_NEW(inspection->scratch, uint32_t, 2 * slots);
    at.named_by = at.reached_from + slots;
    for (; at.index < function->block_count; at.index++) {
        const mir_block *block = at.block = &function->blocks[at.index];
        at.end = (ending){0};
        for (uint32_t s = 0; s < block->successor_count; s++)
            if (block->successors[s].kind == MIR_EDGE_BRANCH)
                at.reached_from[slot_of(&at, block->successors[s].block)] = at.index + 1;
        find_ending(&at);
        for (uint32_t c = 0; c < block->case_count; c++)
            require_edge(&at, at.end.jump, block->cases[c]);
        check_edges(&at);
    }
}
