/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/passes/graph.h"

#include "core/analysis/subject.h"
#include "core/passes/rewrite.h"

mir_value *mir_value_of(mir_graph *graph, uint32_t reg)
{
    mir_map_value *slot = mir_map_at(graph->editor->arena, &graph->values, reg);
    if (!slot->pointer)
        slot->pointer = MIR_NEW(graph->editor->arena, mir_value, 1);
    return slot->pointer;
}

mir_node *mir_definition_of(mir_graph *graph, const mir_expr *value)
{
    return mir_is_virtual(value) ? mir_value_of(graph, (uint32_t)value->number)->definition : NULL;
}

bool mir_is_simple(const mir_node *node)
{
    const mir_insn *insn = node->insn;
    unsigned direction = MIR_OPERAND_DEF;
    for (unsigned i = 0; i < insn->operand_count; i++) {
        unsigned flags = insn->operands[i].flags & (MIR_OPERAND_DEF | MIR_OPERAND_USE |
                                                    MIR_OPERAND_IMPLICIT | MIR_OPERAND_UNDEF);
        if (flags == MIR_OPERAND_USE)
            direction = MIR_OPERAND_USE;
        if (flags != direction)
            return false;
    }
    return (insn->flags & MIR_INSN_OPERAND_FORM) && !insn->predicate &&
           !(insn->flags & MIR_INSN_MAY_THROW);
}

bool mir_is_pure(const mir_graph *graph, const mir_node *node)
{
    const mir_insn *insn = node->insn;
    if ((node->operation > MIR_OP_LOAD && !graph->editor->phis->is_phi(insn)) ||
        !mir_is_simple(node))
        return false;
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const mir_operand *operand = &insn->operands[i];
        if ((operand->value->has & (MIR_HAS_VOLATILE | MIR_HAS_AUTO_MODIFY | MIR_HAS_CALL)) ||
            ((operand->flags & MIR_OPERAND_DEF) && !mir_is_virtual(operand->value)))
            return false;
    }
    return true;
}

/* Only what reads nothing but virtual registers and constants is the same wherever it is. */
static bool is_timeless(const mir_expr *value)
{
    return mir_is_virtual(value) || value->code == MIR_CONST;
}

static uint64_t start_key(uint32_t block, mir_operation operation, const mir_mode *mode)
{
    return mir_mix(mir_mix(block, operation), mode->size);
}

static void offer_for_reuse(mir_graph *graph, mir_node *node)
{
    const mir_insn *insn = node->insn;
    if (node->operation >= MIR_OP_LOAD || !mir_is_pure(graph, node))
        return;
    uint64_t key = start_key(node->block, node->operation, insn->operands[0].value->mode);
    for (unsigned i = 0; i < insn->operand_count; i++)
        if (insn->operands[i].flags & MIR_OPERAND_USE)
            key = mir_mix(key, insn->operands[i].value->hash);
    mir_map_at(graph->editor->arena, &graph->computations, key)->pointer = node;
}

static void attach(mir_graph *graph, mir_node *node, const mir_insn *insn)
{
    node->insn = insn;
    node->operation = mir_operation_of(insn);
    mir_touch(graph->editor, insn);
    for (uint32_t r = 0; r < insn->ref_count; r++) {
        if (!mir_is_virtual(insn->refs[r].expr))
            continue;
        mir_value *value = mir_value_of(graph, insn->refs[r].reg);
        if (insn->refs[r].flags & MIR_REF_DEF) {
            value->definition = node;
            continue;
        }
        value->use_count += mir_insn_runs(insn);
        if (value->users.count == 0 || value->users.items[value->users.count - 1] != node)
            *MIR_PUSH(graph->editor->arena, &value->users) = node;
    }
    offer_for_reuse(graph, node);
}

static void detach(mir_graph *graph, const mir_node *node)
{
    const mir_insn *insn = node->insn;
    for (uint32_t r = 0; r < insn->ref_count; r++) {
        if (!mir_is_virtual(insn->refs[r].expr))
            continue;
        mir_value *value = mir_value_of(graph, insn->refs[r].reg);
        if (!(insn->refs[r].flags & MIR_REF_DEF))
            value->use_count -= mir_insn_runs(insn);
        else if (value->definition == node)
            value->definition = NULL;
    }
}

static void link_before(mir_node *node, mir_node *next)
{
    node->previous = next->previous;
    node->next = next;
    node->block = next->block;
    node->rank = next->rank;
    next->previous = node->previous->next = node;
}

static void unlink_node(const mir_node *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

mir_node *mir_insert_before(mir_graph *graph, mir_node *next, const mir_insn *insn)
{
    mir_node *node = MIR_NEW(graph->editor->arena, mir_node, 1);
    link_before(node, next);
    attach(graph, node, insn);
    graph->observer.created(graph->observer.context, node);
    return node;
}

void mir_change_node(mir_graph *graph, mir_node *node, const mir_insn *insn)
{
    detach(graph, node);
    attach(graph, node, insn);
    graph->observer.changed(graph->observer.context, node);
}

void mir_erase_node(mir_graph *graph, mir_node *node)
{
    detach(graph, node);
    unlink_node(node);
    node->erased = true;
    graph->observer.erased(graph->observer.context, node);
}

typedef struct renaming {
    const mir_expr *old, *new;
} renaming;

static const mir_expr *rename_read(void *context, const mir_expr *value)
{
    const renaming *change = context;
    return value == change->old ? change->new : NULL;
}

void mir_replace_uses(mir_graph *graph, const mir_expr *old, const mir_expr *new, bool in_phis)
{
    mir_editor *editor = graph->editor;
    renaming change = {old, new};
    mir_node_list users = mir_value_of(graph, (uint32_t)old->number)->users;
    for (unsigned i = 0; i < users.count; i++) {
        mir_node *user = users.items[i];
        if (user->erased || (!in_phis && editor->phis->is_phi(user->insn)))
            continue;
        const mir_insn *insn =
            mir_rewrite_insn(&(mir_rewriter){editor, &change, rename_read, NULL}, user->insn);
        if (insn != user->insn)
            mir_change_node(graph, user, insn);
    }
}

mir_node *mir_after_phis(mir_graph *graph, uint32_t block)
{
    mir_node *node = graph->ends[block].next;
    while (node->insn && (graph->editor->phis->is_phi(node->insn) || !mir_insn_runs(node->insn)))
        node = node->next;
    return node;
}

mir_node *mir_before_terminator(mir_graph *graph, uint32_t block)
{
    const mir_block *original = &graph->editor->function->blocks[block];
    mir_node *node = &graph->ends[block];
    if (mir_terminator_of(original) == original->item_count)
        return node;
    do
        node = node->previous;
    while (node->insn && !mir_insn_runs(node->insn));
    return node;
}

static bool computes(const mir_node *node, const mir_mode *mode, const mir_expr *const *uses,
                     unsigned count)
{
    const mir_insn *insn = node->insn;
    if (insn->operand_count <= count)
        return false;
    unsigned defs = insn->operand_count - count;
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const mir_operand *operand = &insn->operands[i];
        if (i < defs ? !(operand->flags & MIR_OPERAND_DEF) || operand->value->mode != mode
                     : operand->value != uses[i - defs] || !is_timeless(operand->value))
            return false;
    }
    return true;
}

static bool comes_before(const mir_node *node, const mir_node *next)
{
    if (node->rank != next->rank)
        return node->rank < next->rank;
    const mir_node *walk = next->previous;
    while (walk != node && walk->insn && walk->rank == next->rank)
        walk = walk->previous;
    return walk == node;
}

mir_node *mir_reuse_before(mir_graph *graph, mir_node *next, mir_operation operation,
                           const mir_mode *mode, const mir_expr *const *uses, unsigned count)
{
    uint64_t key = start_key(next->block, operation, mode);
    for (unsigned i = 0; i < count; i++)
        key = mir_mix(key, uses[i]->hash);
    mir_node *node = mir_map_get(&graph->computations, key).pointer;
    if (!node || node == next || node->erased || node->block != next->block ||
        node->operation != operation || !computes(node, mode, uses, count))
        return NULL;
    if (!comes_before(node, next)) {
        unlink_node(node);
        link_before(node, next);
    }
    return node;
}

static void open_block(mir_graph *graph, uint32_t b)
{
    const mir_block *block = &graph->editor->function->blocks[b];
    mir_node *end = &graph->ends[b];
    *end = (mir_node){.previous = end, .next = end, .block = b};
    for (; end->rank < block->item_count; end->rank++)
        mir_insert_before(graph, end, block->items[end->rank].insn);
}

void mir_open_graph(mir_graph *graph, mir_editor *editor, mir_observer observer)
{
    const mir_function *function = editor->function;
    *graph = (mir_graph){.editor = editor, .observer = observer};
    graph->ends = MIR_NEW(editor->arena, mir_node, function->block_count);
    const mir_order *order =
        mir_order_of(&(mir_subject){.function = function, .arena = editor->arena});
    for (uint32_t i = 0; i < order->count; i++)
        open_block(graph, order->blocks[i]);
    for (uint32_t b = 0; b < function->block_count; b++)
        if (order->rank[b] == MIR_NONE)
            open_block(graph, b);
}

static bool has_no_definition(void *context, uint32_t reg)
{
    return !mir_value_of(context, reg)->definition;
}

void mir_close_graph(mir_graph *graph)
{
    mir_editor *editor = graph->editor;
    for (uint32_t b = 0; b < editor->function->block_count; b++) {
        mir_block *block = &editor->function->blocks[b];
        mir_item_list items = {0};
        for (const mir_node *node = graph->ends[b].next; node->insn; node = node->next) {
            const mir_insn *insn = node->insn;
            if (insn->kind == MIR_INSN_DEBUG)
                insn = mir_drop_debug_uses(editor, insn, has_no_definition, graph);
            bool kept = node->rank < block->item_count && block->items[node->rank].insn == insn;
            mir_append(editor, &items, insn, kept ? &block->items[node->rank] : NULL);
        }
        mir_set_items(block, &items);
    }
}
