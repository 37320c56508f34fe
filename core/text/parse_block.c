/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the blocks, and then resolves their edges or derives them from their jumps. */
#include "core/text/parser.h"

static mir_far_end read_far_end(mir_parser *in, uint32_t kind)
{
    mir_far_end end = {MIR_NONE, kind, mir_position_of(in, mir_here(in))};
    if (!mir_accept_word(in, "exit"))
        end.id = mir_read_block_id(in);
    return end;
}

static void read_successors(mir_parser *in, mir_block_draft *draft)
{
    draft->has_successors = true;
    if (mir_at_line_end(in))
        return;
    do {
        mir_far_end end = read_far_end(in, mir_read_listed(in, mir_edge_words, "kind of edge"));
        *MIR_PUSH(in->arena, &in->far_ends) = end;
        draft->block.successor_count++;
    } while (mir_accept(in, ','));
}

static void read_cases(mir_parser *in, mir_block_draft *draft)
{
    do {
        mir_far_end end = read_far_end(in, MIR_NONE);
        *MIR_PUSH(in->arena, &in->far_ends) = end;
        draft->block.case_count++;
        mir_accept(in, ',');
    } while (!mir_at_line_end(in));
}

static void read_live_in(mir_parser *in, mir_block *block)
{
    block->flags |= MIR_BLOCK_HAS_LIVE_IN;
    while (!mir_at_line_end(in)) {
        uint32_t reg = mir_read_register(in);
        *MIR_PUSH(in->arena, &in->numbers) = reg;
    }
}

static void read_item(mir_parser *in)
{
    mir_position position = mir_position_of(in, in->cursor.at);
    mir_item item = mir_read_item(in);
    if (item.bond != MIR_NEW_PACKET && in->items.count == 0)
        mir_fail_at(in, position, "a block's first instruction cannot continue a packet");
    if (item.when != MIR_ALWAYS && in->transferred == in->issued.count)
        mir_fail_at(in, position, "only a delay slot can depend on whether a branch is taken");
    if (item.phase == MIR_ISSUE)
        *MIR_PUSH(in->arena, &in->issued) = (mir_issued){item.insn, position};
    *MIR_PUSH(in->arena, &in->items) = item;
    *MIR_PUSH(in->arena, &in->item_positions) = position;
}

static void read_block_heading(mir_parser *in, mir_block *block)
{
    block->id = mir_read_block_id(in);
    mir_expect(in, ':');
    if (mir_accept(in, 'L'))
        block->label = (uint32_t)mir_read_number(in, "a label's number", 1, UINT32_MAX);
    if (mir_accept_word(in, "note")) {
        mir_expect(in, '=');
        block->note = (uint32_t)mir_read_number(in, "a note's UID", 1, UINT32_MAX);
    }
    while (!mir_at_line_end(in))
        block->flags |= mir_read_listed(in, mir_block_words, "block flag");
}

static void finish_block(mir_parser *in, mir_block_draft *draft)
{
    mir_block *block = &draft->block;
    block->item_count = in->items.count;
    block->items = MIR_COPY(in->arena, mir_item, in->items.items, in->items.count);
    block->live_in_count = in->numbers.count;
    block->live_in = MIR_COPY(in->arena, uint32_t, in->numbers.items, in->numbers.count);
    draft->item_positions =
        MIR_COPY(in->arena, mir_position, in->item_positions.items, in->items.count);
    *MIR_PUSH(in->arena, &in->blocks) = *draft;
}

/* Returns false after the end marker. */
static bool read_block(mir_parser *in)
{
    mir_block_draft draft = {.position = mir_position_of(in, in->cursor.at)};
    in->items.count = in->item_positions.count = in->numbers.count = 0;
    read_block_heading(in, &draft.block);
    for (;;) {
        if (!mir_at_line_end(in))
            mir_fail_expecting(in, "the end of the line");
        if (!mir_skip_empty_lines(in))
            mir_fail_expecting(in, "the marker 'end'");
        bool more = mir_at_block_name(in->cursor.at);
        if (more || mir_accept_word(in, "end")) {
            finish_block(in, &draft);
            return more;
        }
        if (mir_accept_word(in, "successors"))
            read_successors(in, &draft);
        else if (mir_accept_word(in, "live-in"))
            read_live_in(in, &draft.block);
        else if (mir_accept_word(in, "cases"))
            read_cases(in, &draft);
        else
            read_item(in);
    }
}

static void name_block(mir_parser *in, uint32_t index)
{
    mir_function *function = in->function;
    mir_block *block = &function->blocks[index];
    mir_position position = in->blocks.items[index].position;
    if (mir_block_with_id(function, block->id) != MIR_NONE)
        mir_fail_at(in, position, "there is already a block bb%u", block->id);
    mir_map_at(in->arena, &function->ids, block->id)->number = index + 1;
    uint64_t invented = mir_map_get(&in->ahead.labels, block->id).number;
    if (!block->label && invented)
        block->label = (uint32_t)(invented - 1);
    if (!block->label)
        return;
    if (mir_block_with_label(function, block->label) != MIR_NONE)
        mir_fail_at(in, position, "there is already a block with the label L%u", block->label);
    mir_map_at(in->arena, &function->labels, block->label)->number = index + 1;
}

/* Takes the block's own from the front of `ends`, and returns the rest. */
static const mir_far_end *resolve_far_ends(mir_parser *in, mir_block *block,
                                           const mir_far_end *ends)
{
    mir_edge *edges = MIR_NEW_RAW(in->arena, mir_edge, block->successor_count);
    uint32_t *cases = MIR_NEW_RAW(in->arena, uint32_t, block->case_count);
    block->successors = edges;
    block->cases = cases;
    for (uint32_t left = block->successor_count + block->case_count; left; left--, ends++) {
        uint32_t index =
            ends->id == MIR_NONE ? MIR_EXIT : mir_block_with_id(in->function, ends->id);
        if (index == MIR_NONE)
            mir_fail_at(in, ends->position, "there is no block bb%u", ends->id);
        if (ends->kind == MIR_NONE)
            *cases++ = index;
        else
            *edges++ = (mir_edge){index, ends->kind};
    }
    return ends;
}

typedef struct edge_deriver {
    mir_parser *in;
    uint32_t block;
    uint32_t *last_source; /* For each block, and then the exit: 1 plus the last to branch there. */
    MIR_LIST(mir_edge) edges;
} edge_deriver;

static void add_branch(edge_deriver *from, uint32_t target)
{
    if (target == MIR_NONE)
        return;
    uint32_t *last = &from->last_source[target == MIR_EXIT ? from->in->blocks.count : target];
    if (*last != from->block + 1)
        *MIR_PUSH(from->in->arena, &from->edges) = (mir_edge){target, MIR_EDGE_BRANCH};
    *last = from->block + 1;
}

/* Returns whether control can go on to the next insn. */
static bool add_targets(edge_deriver *from, const mir_expr *target)
{
    if (target->code == MIR_IF_THEN_ELSE) {
        bool first = add_targets(from, target->args[1]);
        return add_targets(from, target->args[2]) || first;
    }
    if (target->code == MIR_LABEL)
        add_branch(from, mir_block_with_label(from->in->function, target->number));
    else if (target->code == MIR_RETURN)
        add_branch(from, MIR_EXIT);
    return target->code == MIR_PC;
}

static bool always_traps(const mir_insn *insn)
{
    const mir_expr *effect = mir_first_effect(insn);
    return effect && effect->code == MIR_TRAP_IF && effect->args[0]->code == MIR_CONST &&
           effect->args[0]->number != 0;
}

/* Returns whether control can go on to the next insn. */
static bool add_branches(edge_deriver *from, const mir_insn *insn)
{
    bool goes_on = !always_traps(insn);
    if (insn->call) {
        if (insn->call->flags & MIR_CALL_SIBLING)
            add_branch(from, MIR_EXIT);
        goes_on = !(insn->call->flags & (MIR_CALL_SIBLING | MIR_CALL_NORETURN));
    } else if (insn->kind == MIR_INSN_JUMP && mir_jump_target(insn)) {
        goes_on = add_targets(from, mir_jump_target(insn));
    }
    return goes_on || insn->predicate;
}

static void derive_edges(edge_deriver *from, mir_block *block)
{
    bool falls = !(block->flags & MIR_BLOCK_BARRIER);
    from->edges.count = 0;
    for (uint32_t i = 0; i < block->item_count; i++)
        falls &= add_branches(from, block->items[i].insn);
    for (uint32_t i = 0; i < block->case_count; i++)
        add_branch(from, block->cases[i]);
    uint32_t next = from->block + 1 < from->in->blocks.count ? from->block + 1 : MIR_EXIT;
    if (falls)
        *MIR_PUSH(from->in->arena, &from->edges) = (mir_edge){next, MIR_EDGE_FALLTHROUGH};
    else
        block->flags |= MIR_BLOCK_BARRIER;
    block->successor_count = from->edges.count;
    block->successors = MIR_COPY(from->in->arena, mir_edge, from->edges.items, from->edges.count);
}

void mir_read_blocks(mir_parser *in)
{
    for (bool more = true; more;)
        more = read_block(in);
    if (in->transferred < in->issued.count)
        mir_fail_at(in, in->issued.items[in->transferred].position,
                    "this instruction has [issue], but no 'then transfer' follows");
    uint32_t count = in->blocks.count;
    mir_function *function = in->function;
    mir_position *positions = MIR_NEW_RAW(in->arena, mir_position, count);
    const mir_position **item_positions = MIR_NEW_RAW(in->arena, const mir_position *, count);
    function->blocks = MIR_NEW_RAW(in->arena, mir_block, count);
    function->block_count = count;
    for (uint32_t b = 0; b < count; b++) {
        function->blocks[b] = in->blocks.items[b].block;
        positions[b] = in->blocks.items[b].position;
        item_positions[b] = in->blocks.items[b].item_positions;
        name_block(in, b);
    }
    in->source->blocks = positions;
    in->source->items = item_positions;

    edge_deriver deriver = {.in = in, .last_source = MIR_NEW(in->arena, uint32_t, count + 1)};
    const mir_far_end *ends = in->far_ends.items;
    for (; deriver.block < count; deriver.block++) {
        ends = resolve_far_ends(in, &function->blocks[deriver.block], ends);
        if (!in->blocks.items[deriver.block].has_successors)
            derive_edges(&deriver, &function->blocks[deriver.block]);
    }
}
