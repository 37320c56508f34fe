/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces phis by copies. Each phi gets a carrier, a new register that its predecessors copy their
   values to and that its block copies to the result.

   Only that one copy reads the carrier. So writing it does no harm on a predecessor's other edges,
   and critical edges need no block of their own; and all carriers are written before any result
   is, so values may swap. An edge gets a block only if its copies cannot come before the
   predecessor's terminator: that makes one of the values, or has another edge to the same block
   with other values. */
#include "core/passes/rewrite.h"
#include "core/text/spelling.h"

typedef struct block_plan {
    mir_item_list head; /* The copies to the results. */
    mir_item_list tail; /* The copies to carriers. */
    /* The new blocks that go just before this one. */
    uint32_t on_fallthrough; /* Or 0. */
    MIR_LIST(uint32_t) on_branches;
    uint32_t first_edge, edges_taken; /* While a phi's pairs are matched to edges. */
} block_plan;

typedef struct eliminator {
    mir_editor *editor;
    const mir_function *function;
    block_plan *plans;
    MIR_LIST(mir_block) blocks; /* The function's, and then the new ones. */
} eliminator;

/* The phis of one block. */
typedef struct join {
    uint32_t index;
    const mir_block *block;
    MIR_LIST(const mir_insn *) phis;
    const mir_expr **carriers;
    const mir_expr **values; /* For each edge, one for each phi. */
} join;

static const mir_expr **values_on(const join *at, uint32_t edge)
{
    return at->values + (size_t)edge * at->phis.count;
}

static void match_pairs(eliminator *work, const join *at, unsigned which)
{
    const mir_phi_hooks *hooks = work->editor->phis;
    const mir_insn *phi = at->phis.items[which];
    const mir_edge *edges = at->block->predecessors;
    uint32_t count = at->block->predecessor_count;
    for (uint32_t e = count; e-- > 0;) {
        work->plans[edges[e].block].first_edge = e;
        work->plans[edges[e].block].edges_taken = 0;
    }
    for (uint32_t pair = 0; pair < hooks->pair_count(phi); pair++) {
        const mir_expr *name = phi->operands[hooks->block_operand(phi, pair)].value;
        uint32_t from = mir_block_with_id(work->function, name->number);
        uint32_t e = from == MIR_NONE
                         ? count
                         : work->plans[from].first_edge + work->plans[from].edges_taken++;
        const mir_expr *value = phi->operands[hooks->value_operand(phi, pair)].value;
        if (e >= count || edges[e].block != from || value->code == MIR_BLOCK)
            mir_refuse(work->editor, phi, "finds a phi whose entries are not its block's edges");
        values_on(at, e)[which] = value;
    }
    for (uint32_t e = 0; e < count; e++) {
        if (hooks->pair_for_each_block && e > 0 && edges[e - 1].block == edges[e].block)
            values_on(at, e)[which] = values_on(at, e - 1)[which];
        if (!values_on(at, e)[which])
            mir_refuse(work->editor, phi, "finds a phi whose entries are not its block's edges");
    }
}

static void add_copies(eliminator *work, mir_item_list *list, const join *at, uint32_t edge)
{
    for (unsigned i = 0; i < at->phis.count; i++)
        mir_append(
            work->editor, list,
            mir_new_copy(work->editor, at->phis.items[i], at->carriers[i], values_on(at, edge)[i]),
            NULL);
}

static bool changes(const mir_insn *insn, const mir_expr *value)
{
    if (insn->call && (value->code == MIR_MEM || (value->code == MIR_REG && value->span)))
        return true;
    for (uint32_t r = 0; value->code == MIR_REG && r < insn->ref_count; r++)
        if ((insn->refs[r].flags & MIR_REF_DEF) && insn->refs[r].reg == value->number)
            return true;
    for (unsigned i = 0; i < value->count; i++)
        if (changes(insn, value->args[i]))
            return true;
    return false;
}

static bool terminator_makes_value(const eliminator *work, const join *at, uint32_t edge)
{
    const mir_block *from = &work->function->blocks[at->block->predecessors[edge].block];
    uint32_t terminator = mir_terminator_of(from);
    for (unsigned i = 0; terminator < from->item_count && i < at->phis.count; i++)
        if (changes(from->items[terminator].insn, values_on(at, edge)[i]))
            return true;
    return false;
}

static const mir_expr *label_of(mir_editor *editor, const mir_mode *mode, uint32_t label)
{
    return mir_intern_expr(editor->pool,
                           &(mir_expr){.code = MIR_LABEL, .mode = mode, .number = label});
}

typedef struct label_change {
    mir_editor *editor;
    uint32_t old, new;
} label_change;

static const mir_expr *change_label(void *context, const mir_expr *value)
{
    const label_change *change = context;
    if (value->code != MIR_LABEL || value->number != change->old)
        return NULL;
    return label_of(change->editor, value->mode, change->new);
}

static void redirect_jump(eliminator *work, mir_block *from, uint32_t old, uint32_t new)
{
    mir_editor *editor = work->editor;
    uint32_t terminator = mir_terminator_of(from);
    if (terminator == from->item_count)
        mir_refuse(editor, NULL, "finds a branch edge that has no jump");
    mir_item *item = (mir_item *)&from->items[terminator];
    label_change change = {editor, work->blocks.items[old].label, work->blocks.items[new].label};
    const mir_insn *jump =
        mir_rewrite_insn(&(mir_rewriter){editor, &change, change_label, NULL}, item->insn);
    if (jump == item->insn && from->case_count == 0)
        mir_refuse(editor, jump, "cannot put copies on an edge of this jump");
    item->insn = jump;
    uint32_t *cases = MIR_COPY(editor->arena, uint32_t, from->cases, from->case_count);
    for (uint32_t c = 0; c < from->case_count; c++)
        cases[c] = cases[c] == old ? new : cases[c];
    from->cases = cases;
}

/* Puts a new block, which falls through, on the edges of one kind. Returns its index. */
static uint32_t split_edge(eliminator *work, mir_edge source, uint32_t to)
{
    mir_editor *editor = work->editor;
    uint32_t index = work->blocks.count;
    mir_block added = mir_new_block(editor, source.kind == MIR_EDGE_BRANCH);
    mir_edge onward = {to, MIR_EDGE_FALLTHROUGH};
    added.flags = work->blocks.items[to].flags & MIR_BLOCK_COLD;
    added.successors = MIR_COPY(editor->arena, mir_edge, &onward, 1);
    added.successor_count = 1;
    *MIR_PUSH(editor->arena, &work->blocks) = added;

    mir_block *from = &work->blocks.items[source.block];
    mir_edge *edges = MIR_COPY(editor->arena, mir_edge, from->successors, from->successor_count);
    for (uint32_t s = 0; s < from->successor_count; s++)
        if (edges[s].block == to && edges[s].kind == source.kind)
            edges[s].block = index;
    from->successors = edges;
    if (source.kind == MIR_EDGE_FALLTHROUGH && source.block + 1 == to &&
        !work->plans[to].on_fallthrough) {
        work->plans[to].on_fallthrough = index;
    } else if (source.kind == MIR_EDGE_BRANCH && to != 0) {
        redirect_jump(work, from, to, index);
        *MIR_PUSH(editor->arena, &work->plans[to].on_branches) = index;
    } else {
        mir_refuse(editor, NULL,
                   mir_format(editor->arena, "cannot put copies on the edge from bb%u to bb%u",
                              from->id, work->blocks.items[to].id));
    }
    return index;
}

static void feed_carriers(eliminator *work, const join *at)
{
    const mir_edge *edges = at->block->predecessors;
    uint32_t served = MIR_NONE; /* The last edge whose copies are in its predecessor. */
    for (uint32_t e = 0; e < at->block->predecessor_count; e++) {
        bool shares = served != MIR_NONE && edges[served].block == edges[e].block;
        if (shares && memcmp(values_on(at, served), values_on(at, e),
                             at->phis.count * sizeof(const mir_expr *)) == 0)
            continue;
        if (!shares && !terminator_makes_value(work, at, e)) {
            add_copies(work, &work->plans[edges[e].block].tail, at, e);
            served = e;
            continue;
        }
        if (shares && edges[served].kind == edges[e].kind)
            mir_refuse(work->editor, at->phis.items[0],
                       "cannot tell apart two edges that give a phi different values");
        mir_item_list copies = {0};
        add_copies(work, &copies, at, e);
        uint32_t index = split_edge(work, edges[e], at->index);
        mir_set_items(&work->blocks.items[index], &copies);
    }
}

static void plan_block(eliminator *work, uint32_t index)
{
    mir_editor *editor = work->editor;
    join at = {.index = index, .block = &work->function->blocks[index]};
    for (uint32_t i = 0; i < at.block->item_count; i++)
        if (editor->phis->is_phi(at.block->items[i].insn))
            *MIR_PUSH(editor->arena, &at.phis) = at.block->items[i].insn;
    if (at.phis.count == 0)
        return;
    at.carriers = MIR_NEW(editor->arena, const mir_expr *, at.phis.count);
    at.values = MIR_NEW(editor->arena, const mir_expr *,
                        (size_t)at.phis.count *at.block->predecessor_count);
    for (unsigned i = 0; i < at.phis.count; i++) {
        const mir_insn *phi = at.phis.items[i];
        if (!phi->operand_count || phi->predicate)
            mir_refuse(editor, phi, "finds a phi that has a predicate or no result");
        const mir_expr *result = phi->operands[0].value;
        at.carriers[i] = mir_new_register(editor, result->mode);
        match_pairs(work, &at, i);
        mir_item *copy = mir_append(editor, &work->plans[index].head,
                                    mir_new_copy(editor, phi, result, at.carriers[i]), NULL);
        copy->last = mir_refs_of_expr(copy->insn, at.carriers[i], MIR_REF_USE);
    }
    feed_carriers(work, &at);
}

static void rebuild_block(eliminator *work, uint32_t index)
{
    mir_editor *editor = work->editor;
    mir_block *block = &work->blocks.items[index];
    const block_plan *plan = &work->plans[index];
    mir_item_list items = plan->head;
    uint32_t terminator = mir_terminator_of(block);
    for (uint32_t i = 0; i <= block->item_count; i++) {
        for (unsigned c = 0; i == terminator && c < plan->tail.count; c++)
            *MIR_PUSH(editor->arena, &items) = plan->tail.items[c];
        if (i < block->item_count && !editor->phis->is_phi(block->items[i].insn))
            *MIR_PUSH(editor->arena, &items) = block->items[i];
    }
    mir_set_items(block, &items);
}

/* Makes a new block jump to its successor, since it will not be next to it. */
static void end_with_jump(eliminator *work, uint32_t index)
{
    mir_editor *editor = work->editor;
    mir_block *block = &work->blocks.items[index];
    mir_edge *edge = (mir_edge *)block->successors;
    const mir_expr *label = label_of(editor, &mir_void_mode, work->blocks.items[edge->block].label);
    mir_item_list items = {(mir_item *)block->items, block->item_count, block->item_count};
    mir_append(editor, &items, mir_new_operation(editor, NULL, "jump", &label, 0, 1), NULL);
    mir_set_items(block, &items);
    block->flags |= MIR_BLOCK_BARRIER;
    edge->kind = MIR_EDGE_BRANCH;
}

static void lay_out(eliminator *work)
{
    mir_arena *arena = work->editor->arena;
    MIR_LIST(uint32_t) order = {0};
    for (uint32_t b = 0; b < work->function->block_count; b++) {
        block_plan *plan = &work->plans[b];
        if (plan->on_branches.count &&
            mir_successor(&work->blocks.items[b - 1], MIR_EDGE_FALLTHROUGH) == b)
            split_edge(work, (mir_edge){b - 1, MIR_EDGE_FALLTHROUGH}, b);
        unsigned first = order.count;
        if (plan->on_fallthrough)
            *MIR_PUSH(arena, &order) = plan->on_fallthrough;
        for (unsigned i = 0; i < plan->on_branches.count; i++)
            *MIR_PUSH(arena, &order) = plan->on_branches.items[i];
        for (unsigned i = first; i + 1 < order.count; i++)
            end_with_jump(work, order.items[i]);
        *MIR_PUSH(arena, &order) = b;
    }
    mir_lay_out(work->editor, work->blocks.items, order.items, order.count);
}

void mir_eliminate_phis(mir_editor *editor)
{
    const mir_function *function = editor->function;
    eliminator work = {.editor = editor, .function = function};
    work.plans = MIR_NEW(editor->arena, block_plan, function->block_count);
    for (uint32_t b = 0; b < function->block_count; b++)
        *MIR_PUSH(editor->arena, &work.blocks) = function->blocks[b];
    for (uint32_t b = 0; b < function->block_count; b++)
        plan_block(&work, b);
    for (uint32_t b = 0; b < function->block_count; b++)
        rebuild_block(&work, b);
    lay_out(&work);
}
