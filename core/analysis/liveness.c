/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One walk over the insns sums each block up as what it reads first and what it overwrites. The
   fixed point then works on those summaries alone. */
#include "core/analysis/liveness.h"

#include "core/analysis/rows.h"
#include "core/analysis/steps.h"

enum { CONVENTION_CACHE = 4 };

typedef struct virtual_effect {
    uint32_t reg;
    mir_lanes read, killed;
} virtual_effect;

typedef struct summary {
    mir_lanes *read, *killed; /* Of the hard registers. */
    uint32_t first, end;      /* Of the virtual ones, in the solver's `effects`. */
    /* With annulled slots, this summary is for falling through and `taken` for the other edges. */
    struct summary *taken;
} summary;

typedef struct solver {
    const mir_function *function;
    mir_arena *arena; /* For what only the solver needs. */
    mir_arena *keep;
    mir_liveness *result;
    uint32_t hard_count, hard_stride;
    summary *summaries;
    mir_lanes *involved;
    mir_lanes *named;           /* The hard registers that insns refer to. */
    MIR_LIST(uint32_t) implied; /* The registers that every call reads. */
    MIR_LIST(virtual_effect) effects;
    uint32_t *latest_effect; /* Of each virtual register: an index in `effects`, plus one. */
    mir_lanes *lanes_used;
    mir_lanes *rows, *row; /* The second is working space. */
    mir_virtual_set *virtuals;
    mir_set_builder builder;
    const mir_convention *conventions[CONVENTION_CACHE];
    mir_lanes *clobbered[CONVENTION_CACHE];
    unsigned next_convention;
} solver;

static void add_phi_use(mir_arena *arena, const mir_phi_use **list, mir_phi_use use)
{
    use.next = *list;
    *list = MIR_COPY(arena, mir_phi_use, &use, 1);
}

static void add_phi_uses(mir_arena *arena, const mir_function *function, const mir_block *home,
                         const mir_insn *phi, const mir_phi_use **lists)
{
    const mir_phi_hooks *hooks = mir_phis(function->target);
    mir_map refs = {0};
    bool *paired = MIR_NEW(arena, bool, phi->ref_count);
    for (uint32_t r = phi->ref_count; r-- > 0;)
        if (mir_ref_reads_old(&phi->refs[r]))
            mir_map_at(arena, &refs, phi->refs[r].expr->hash)->constant = &phi->refs[r];
    for (uint32_t pair = 0, count = hooks->pair_count(phi); pair < count; pair++) {
        const mir_operand *operand = &phi->operands[hooks->value_operand(phi, pair)];
        const mir_expr *from = phi->operands[hooks->block_operand(phi, pair)].value;
        const mir_expr *value = operand->value;
        if (value->code == MIR_SUBREG)
            value = value->args[0];
        const mir_ref *ref = mir_map_get(&refs, value->hash).constant;
        uint32_t block =
            from->code == MIR_BLOCK ? mir_block_with_id(function, from->number) : MIR_NONE;
        if (ref)
            paired[ref - phi->refs] = true;
        if (ref && block != MIR_NONE && !(operand->flags & MIR_OPERAND_UNDEF))
            add_phi_use(arena, &lists[block], (mir_phi_use){NULL, ref, phi});
    }
    /* A register outside the pairs, such as a type, is needed on every way in. */
    for (const mir_ref *ref = phi->refs; ref < phi->refs + phi->ref_count; ref++)
        if (mir_map_get(&refs, ref->expr->hash).constant == ref && !paired[ref - phi->refs])
            for (uint32_t p = 0; p < home->predecessor_count; p++)
                add_phi_use(arena, &lists[home->predecessors[p].block],
                            (mir_phi_use){NULL, ref, phi});
}

const mir_phi_use *const *mir_find_phi_uses(mir_arena *arena, const mir_function *function)
{
    const mir_phi_use **lists = NULL;
    if (function->properties & MIR_NO_PHIS)
        return NULL;
    const mir_phi_hooks *hooks = mir_phis(function->target);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (uint32_t i = 0; i < block->item_count; i++) {
            if (!hooks->is_phi(block->items[i].insn))
                continue;
            if (!lists)
                lists = MIR_NEW(arena, const mir_phi_use *, function->block_count);
            add_phi_uses(arena, function, block, block->items[i].insn, lists);
        }
    }
    return lists;
}

static const mir_lanes *clobbered_by(solver *state, const mir_convention *convention)
{
    for (unsigned i = 0; i < CONVENTION_CACHE; i++)
        if (state->conventions[i] == convention)
            return state->clobbered[i];
    unsigned slot = state->next_convention++ % CONVENTION_CACHE;
    if (!state->clobbered[slot])
        state->clobbered[slot] = MIR_NEW(state->arena, mir_lanes, state->hard_stride);
    state->conventions[slot] = convention;
    for (uint32_t reg = 0; reg < state->hard_count; reg++)
        state->clobbered[slot][reg] =
            mir_lanes_clobbered(state->function->machine, convention, reg);
    mir_unite_rows(state->involved, state->clobbered[slot], state->hard_stride);
    return state->clobbered[slot];
}

static inline virtual_effect *effect_on(solver *state, const summary *sum, const mir_ref *ref)
{
    uint32_t reg = ref->reg;
    state->lanes_used[reg] |= ref->lanes;
    if (state->latest_effect[reg] <= sum->first) {
        *MIR_PUSH(state->arena, &state->effects) = (virtual_effect){reg, 0, 0};
        state->latest_effect[reg] = state->effects.count;
    }
    return &state->effects.items[state->latest_effect[reg] - 1];
}

static inline void add_read(solver *state, summary *sum, const mir_ref *ref)
{
    if (ref->reg < state->hard_count) {
        sum->read[ref->reg] |= ref->lanes & ~sum->killed[ref->reg];
    } else {
        virtual_effect *effect = effect_on(state, sum, ref);
        effect->read |= ref->lanes & ~effect->killed;
    }
}

static void add_implied_reads(const solver *state, summary *sum)
{
    for (unsigned i = 0; i < state->implied.count; i++) {
        uint32_t reg = state->implied.items[i];
        sum->read[reg] |= state->result->call_row[reg] & ~sum->killed[reg];
    }
}

static inline void add_reads(solver *state, summary *sum, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    if (state->result->phi_uses && mir_phis(state->function->target)->is_phi(insn))
        return;
    for (const mir_ref *ref = insn->refs, *end = ref + insn->ref_count; ref < end; ref++)
        if (mir_ref_reads_old(ref) && mir_item_has_ref(item, ref))
            add_read(state, sum, ref);
    if (!mir_item_calls(item) || (insn->call->flags & MIR_CALL_FAKE))
        return;
    add_implied_reads(state, sum);
}

static inline void add_writes(solver *state, summary *sum, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    for (const mir_ref *ref = insn->refs, *end = ref + insn->ref_count; ref < end; ref++) {
        if (ref->reg < state->hard_count)
            state->named[ref->reg] = MIR_ALL_LANES;
        if (!(ref->flags & MIR_REF_DEF) || !mir_item_has_ref(item, ref))
            continue;
        if (ref->reg < state->hard_count)
            sum->killed[ref->reg] |= ref->killed;
        else
            effect_on(state, sum, ref)->killed |= ref->killed;
    }
    if (mir_item_calls(item) && !insn->predicate)
        mir_unite_rows(sum->killed, clobbered_by(state, insn->call->convention),
                       state->hard_stride);
}

/* Most insns are a step by themselves. */
static inline void add_plain_insn(solver *state, summary *sum, const mir_insn *insn)
{
    uint32_t hard_count = state->hard_count;
    mir_lanes *killed = sum->killed;
    mir_lanes *named = state->named;
    const mir_ref *end = insn->refs + insn->ref_count;
    for (const mir_ref *ref = insn->refs; ref < end; ref++)
        if (mir_ref_reads_old(ref))
            add_read(state, sum, ref);
    for (const mir_ref *ref = insn->refs; ref < end; ref++) {
        if (ref->reg < hard_count) {
            named[ref->reg] = MIR_ALL_LANES;
            killed[ref->reg] |= ref->killed;
        } else if (ref->flags & MIR_REF_DEF) {
            effect_on(state, sum, ref)->killed |= ref->killed;
        }
    }
}

/* Returns whether the block has slots that run only on some edges. */
static bool summarize(solver *state, uint32_t index, mir_when annulled, summary *sum)
{
    const mir_block *block = &state->function->blocks[index];
    const mir_item *items = block->items;
    mir_lanes *rows = MIR_NEW(state->arena, mir_lanes, 2 * (size_t)state->hard_stride);
    *sum = (summary){rows, rows + state->hard_stride, state->effects.count, 0, NULL};
    unsigned whens = 0;
    for (uint32_t first = 0, end; first < block->item_count; first = end) {
        end = mir_step_end(block, first);
        const mir_insn *insn = items[first].insn;
        if (end == first + 1 && !mir_insn_runs(insn))
            continue;
        if (end == first + 1 && mir_is_plain_item(&items[first]) && !state->result->phi_uses) {
            add_plain_insn(state, sum, insn);
            continue;
        }
        for (uint32_t i = first; i < end; i++) {
            whens |= items[i].when;
            if (mir_insn_runs(items[i].insn) && items[i].when != annulled)
                add_reads(state, sum, &items[i]);
        }
        for (uint32_t i = first; i < end; i++)
            if (mir_insn_runs(items[i].insn) && items[i].when != annulled)
                add_writes(state, sum, &items[i]);
    }
    if (state->result->phi_uses)
        for (const mir_phi_use *use = state->result->phi_uses[index]; use; use = use->next)
            add_read(state, sum, use->ref);
    sum->end = state->effects.count;
    return whens != MIR_ALWAYS;
}

static const mir_lanes *find_call_row(solver *state)
{
    const mir_machine *machine = state->function->machine;
    mir_lanes *row = MIR_NEW(state->keep, mir_lanes, state->hard_stride);
    for (uint32_t reg = 0; reg < state->hard_count; reg++) {
        if (reg == machine->stack_pointer)
            row[reg] = mir_lanes_touched(0, machine->pointer_size);
        else if (machine->registers[reg].flags & MIR_REGISTER_GLOBAL)
            row[reg] = mir_lanes_touched(0, machine->registers[reg].size);
        else
            continue;
        *MIR_PUSH(state->arena, &state->implied) = reg;
    }
    return row;
}

static void add_registers(solver *state, mir_expr_list list, mir_lanes *row)
{
    for (uint32_t i = 0; i < list.count; i++) {
        const mir_expr *reg = list.items[i];
        uint32_t parts = reg->span ? reg->span : 1;
        uint32_t size = (reg->mode->size + parts - 1) / parts;
        mir_lanes lanes = size ? mir_lanes_touched(0, size) : MIR_ALL_LANES;
        for (uint64_t number = (uint64_t)reg->number; parts-- > 0; number++) {
            if (number < state->hard_count) {
                row[number] |= lanes;
            } else if (number < state->function->register_limit) {
                state->lanes_used[number] |= lanes;
                mir_change_lanes(&state->builder, (uint32_t)number, 0, lanes);
            }
        }
    }
}

static bool may_need_preserving(const solver *state, uint32_t reg)
{
    const mir_machine *machine = state->function->machine;
    unsigned flags = machine->registers[reg].flags;
    return !(flags & MIR_REGISTER_SOFT) &&
           (!(flags & MIR_REGISTER_FIXED) || state->named[reg] || reg == machine->frame_pointer);
}

static const mir_lanes *fill_exit(solver *state)
{
    const mir_function *function = state->function;
    uint32_t node = mir_node_after(function, (mir_edge){.block = MIR_EXIT});
    mir_lanes *row = state->rows + (size_t)node * state->hard_stride;
    memcpy(row, state->result->call_row, state->hard_stride);
    add_registers(state, function->abi.results, row);
    add_registers(state, function->abi.exit_uses, row);
    if (state->virtuals)
        mir_finish_set(state->keep, &state->builder, &state->virtuals[node]);
    mir_unite_rows(state->involved, row, state->hard_stride);
    mir_unite_rows(state->involved, state->named, state->hard_stride);
    if (function->properties & MIR_FRAME_LAID_OUT)
        for (uint32_t reg = 0; reg < state->hard_count; reg++)
            if (may_need_preserving(state, reg))
                row[reg] |= mir_lanes_touched(0, function->abi.convention->preserved[reg]);
    return row;
}

bool mir_list_holds(mir_expr_list registers, uint32_t number)
{
    for (uint32_t i = 0; i < registers.count; i++) {
        const mir_expr *reg = registers.items[i];
        if (number - (uint32_t)reg->number < reg->span)
            return true;
    }
    return false;
}

static const mir_lanes *find_unwound_row(const solver *state)
{
    mir_expr_list defined = state->function->abi.exception_data;
    mir_lanes *row = MIR_NEW_RAW(state->keep, mir_lanes, state->hard_stride);
    memset(row, MIR_ALL_LANES, state->hard_stride);
    for (uint32_t i = 0; i < defined.count; i++)
        memset(row + (defined.items[i]->span ? defined.items[i]->number : 0), 0,
               defined.items[i]->span);
    return row;
}

void mir_add_live_on_edge(const mir_function *function, const mir_liveness *liveness, mir_edge edge,
                          mir_lanes *row)
{
    const mir_lanes *from = mir_live_in_row(liveness, mir_node_after(function, edge));
    if (edge.kind != MIR_EDGE_EXCEPTION) {
        mir_unite_rows(row, from, liveness->width);
        return;
    }
    for (size_t i = 0; i < liveness->width; i += MIR_STRIP)
        mir_put_strip(row + i, mir_strip_at(row + i) | (mir_strip_at(from + i) &
                                                        mir_strip_at(liveness->unwound_row + i)));
}

/* Many machines end their file with registers that a function seldom reads. */
static uint32_t find_width(const solver *state)
{
    const mir_lanes *exit_row = state->result->exit_row;
    uint32_t width = 0;
    for (uint32_t i = 0; i < state->hard_stride; i += MIR_STRIP)
        if (mir_any_in_strip(mir_strip_at(state->named + i) | mir_strip_at(exit_row + i)))
            width = i + MIR_STRIP;
    return width;
}

static void add_edge(solver *state, mir_edge edge)
{
    mir_add_live_on_edge(state->function, state->result, edge, state->row);
    if (state->virtuals)
        mir_unite_set(&state->builder, &state->virtuals[mir_node_after(state->function, edge)]);
}

/* Turns what is live after a block into what is live before it. */
static void apply(solver *state, const summary *sum)
{
    const mir_lanes *killed = sum->killed;
    const mir_lanes *read = sum->read;
    mir_lanes *row = state->row;
    for (size_t i = 0, width = state->result->width; i < width; i += MIR_STRIP)
        mir_put_strip(row + i,
                      (mir_strip_at(row + i) & ~mir_strip_at(killed + i)) | mir_strip_at(read + i));
    for (uint32_t e = sum->first; state->effects.items && e < sum->end; e++) {
        virtual_effect effect = state->effects.items[e];
        mir_change_lanes(&state->builder, effect.reg, effect.killed, effect.read);
    }
}

/* Adds what has been gathered to a node's registers. Returns whether they grew. */
static bool grow(solver *state, uint32_t node)
{
    uint32_t width = state->result->width;
    bool grew = mir_grow_row(state->rows + (size_t)node * state->hard_stride, state->row, width);
    for (size_t i = 0; i < width; i += MIR_STRIP)
        mir_put_strip(state->row + i, (mir_strip){0});
    return (state->virtuals &&
            mir_finish_set(state->keep, &state->builder, &state->virtuals[node])) ||
           grew;
}

/* Adds to a block's registers what the edges that `sum` describes need. */
static bool update_block(solver *state, uint32_t index, const summary *sum)
{
    const mir_function *function = state->function;
    const mir_block *block = &function->blocks[index];
    const summary *taken = state->summaries[index].taken;
    mir_edge dispatch = {mir_dispatch_node(function), MIR_EDGE_BRANCH};
    bool dispatches = mir_dispatches(function, block);
    const mir_edge *edges = dispatches ? &dispatch : block->successors;
    bool any_edge = false;
    for (uint32_t s = 0, count = dispatches ? 1 : block->successor_count; s < count; s++) {
        if (!taken || (sum == taken) == (edges[s].kind != MIR_EDGE_FALLTHROUGH)) {
            add_edge(state, edges[s]);
            any_edge = true;
        }
    }
    if (!any_edge && block->successor_count)
        return false;
    apply(state, sum);
    if (taken && state->virtuals)
        mir_unite_set(&state->builder, &state->virtuals[index]);
    return grow(state, index);
}

static bool update(solver *state, uint32_t node)
{
    const mir_function *function = state->function;
    if (node == mir_dispatch_node(function)) {
        const mir_block *block = &function->blocks[function->dispatcher];
        for (uint32_t s = 0; s < block->successor_count; s++)
            add_edge(state, block->successors[s]);
        return grow(state, node);
    }
    bool grew = false;
    for (const summary *sum = &state->summaries[node]; sum; sum = sum->taken)
        grew |= update_block(state, node, sum);
    return grew;
}

/* A ring that holds each node at most once. */
typedef struct worklist {
    uint32_t *nodes;
    bool *queued;
    uint32_t capacity, head, count;
} worklist;

static void enqueue(worklist *list, uint32_t node)
{
    if (list->queued[node])
        return;
    uint32_t place = list->head + list->count++;
    list->nodes[place < list->capacity ? place : place - list->capacity] = node;
    list->queued[node] = true;
}

static void enqueue_predecessors(const mir_function *function, worklist *list, uint32_t node)
{
    if (node == mir_dispatch_node(function)) {
        for (uint32_t b = 0; b < function->block_count; b++)
            if (mir_dispatches(function, &function->blocks[b]))
                enqueue(list, b);
        return;
    }
    const mir_block *block = &function->blocks[node];
    for (uint32_t p = 0; p < block->predecessor_count; p++) {
        uint32_t from = block->predecessors[p].block;
        enqueue(list, mir_dispatches(function, &function->blocks[from])
                          ? mir_dispatch_node(function)
                          : from);
    }
}

/* A queue that starts in postorder visits most blocks once, and one with many successors once
   for each round, not once for each successor. */
static void solve(solver *state, const mir_order *order)
{
    const mir_function *function = state->function;
    worklist list = {.capacity = function->block_count + 1};
    list.nodes = MIR_NEW_RAW(state->arena, uint32_t, list.capacity);
    list.queued = MIR_NEW(state->arena, bool, list.capacity);
    for (uint32_t i = order->count; i-- > 0;)
        enqueue(&list, order->blocks[i]);
    for (uint32_t b = function->block_count; list.count < function->block_count && b-- > 0;)
        enqueue(&list, b);
    if (function->dispatcher_count)
        enqueue(&list, mir_dispatch_node(function));
    while (list.count) {
        uint32_t node = list.nodes[list.head];
        list.head = list.head + 1 == list.capacity ? 0 : list.head + 1;
        list.count--;
        list.queued[node] = false;
        if (update(state, node))
            enqueue_predecessors(function, &list, node);
    }
}

static void open_solver(solver *state)
{
    const mir_function *function = state->function;
    mir_liveness *result = state->result = MIR_NEW(state->keep, mir_liveness, 1);
    size_t nodes = function->block_count + (size_t)2;
    result->hard_count = state->hard_count = function->machine->register_count;
    result->stride = state->hard_stride = mir_stride_for(state->hard_count);
    result->rows = state->rows = mir_allocate(state->keep, nodes, result->stride);
    result->phi_uses = mir_find_phi_uses(state->keep, function);
    result->involved = state->involved = MIR_NEW(state->keep, mir_lanes, result->stride);
    result->call_row = find_call_row(state);
    result->unwound_row = find_unwound_row(state);
    state->summaries = MIR_NEW_RAW(state->arena, summary, function->block_count);
    state->named = MIR_NEW(state->arena, mir_lanes, result->stride);
    state->row = MIR_NEW(state->arena, mir_lanes, result->stride);
    if (function->register_limit == state->hard_count)
        return;
    result->virtuals = state->virtuals = MIR_NEW(state->keep, mir_virtual_set, nodes);
    result->lanes_used = state->lanes_used =
        MIR_NEW(state->keep, mir_lanes, function->register_limit);
    state->latest_effect = MIR_NEW(state->arena, uint32_t, function->register_limit);
    state->builder = mir_new_set_builder(state->arena, function->register_limit);
    state->effects.capacity = function->item_count;
    state->effects.items = MIR_NEW_RAW(state->arena, virtual_effect, function->item_count);
}

const mir_liveness *mir_liveness_of(mir_subject *subject)
{
    if (subject->liveness)
        return subject->liveness;
    const mir_function *function = subject->function;
    mir_arena *arena = subject->work ? subject->work : subject->arena;
    mir_arena_mark mark = mir_arena_here(arena);
    solver state = {.function = function, .arena = arena, .keep = subject->arena};
    open_solver(&state);
    for (uint32_t b = 0; b < function->block_count; b++) {
        summary *sum = &state.summaries[b];
        if (summarize(&state, b, MIR_IF_TAKEN, sum)) {
            sum->taken = MIR_NEW_RAW(arena, summary, 1);
            summarize(&state, b, MIR_IF_NOT_TAKEN, sum->taken);
        }
    }
    state.result->exit_row = fill_exit(&state);
    state.result->width = find_width(&state);
    solve(&state, mir_order_of(subject));
    if (subject->work)
        mir_arena_release(arena, mark);
    return subject->liveness = state.result;
}
