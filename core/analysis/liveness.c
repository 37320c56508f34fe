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

static virtual_effect *effect_on(solver *state, const summary *sum, uint32_t reg)
{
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
        virtual_effect *effect = effect_on(state, sum, ref->reg);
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
        if (!ref->killed || !mir_item_has_ref(item, ref))
            continue;
        if (ref->reg < state->hard_count)
            sum->killed[ref->reg] |= ref->killed;
        else
            effect_on(state, sum, ref->reg)->killed |= ref->killed;
    }
    if (mir_item_calls(item) && !insn->predicate)
        mir_unite_rows(sum->killed, clobbered_by(state, insn->call->convention),
                       state->hard_stride);
}

/* Most insns are a step by themselves, and name only hard registers. */
static inline void add_plain_insn(solver *state, summary *sum, const mir_insn *insn)
{
    mir_lanes *read = sum->read;
    mir_lanes *killed = sum->killed;
    mir_lanes *named = state->named;
    const mir_ref *end = insn->refs + insn->ref_count;
    for (const mir_ref *ref = insn->refs; ref < end; ref++)
        if (mir_ref_reads_old(ref))
            read[ref->reg] |= ref->lanes & ~killed[ref->reg];
    for (const mir_ref *ref = insn->refs; ref < end; ref++) {
        named[ref->reg] = MIR_ALL_LANES;
        killed[ref->reg] |= ref->killed;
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
        if (end == first + 1 && mir_is_plain_item(&items[first]) &&
            !(insn->has & MIR_HAS_VIRTUAL) && !state->result->phi_uses) {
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

/* Gives a column to each virtual register that some block or exit reads before writing it. */
static void assign_columns(solver *state)
{
    const mir_function *function = state->function;
    uint32_t limit = function->register_limit;
    uint32_t *columns = MIR_NEW(state->keep, uint32_t, limit);
    uint32_t *registers = MIR_NEW_RAW(state->keep, uint32_t, limit);
    for (uint32_t e = 0; e < state->effects.count; e++)
        columns[state->effects.items[e].reg] |= state->effects.items[e].read;
    for (uint32_t i = 0; i < function->abi.results.count; i++)
        if ((uint64_t)function->abi.results.items[i]->number < limit)
            columns[function->abi.results.items[i]->number] = 1;
    uint32_t count = 0;
    for (uint32_t reg = 0; reg < limit; reg++) {
        if (reg < state->hard_count || columns[reg]) {
            registers[count] = reg;
            columns[reg] = count++;
        } else {
            columns[reg] = MIR_NONE;
        }
    }
    state->result->columns = columns;
    state->result->registers = registers;
    state->result->column_count = count;
    state->result->stride = mir_stride_for(count);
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

static void add_registers(const solver *state, mir_expr_list list, mir_lanes *row)
{
    for (uint32_t i = 0; i < list.count; i++) {
        const mir_expr *reg = list.items[i];
        uint32_t parts = reg->span ? reg->span : 1;
        uint32_t size = (reg->mode->size + parts - 1) / parts;
        for (uint64_t number = (uint64_t)reg->number; parts-- > 0; number++) {
            if (number >= state->function->register_limit)
                break;
            uint32_t column = state->result->columns[number];
            if (column != MIR_NONE)
                row[column] |= size ? mir_lanes_touched(0, size) : MIR_ALL_LANES;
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

static const mir_lanes *find_exit_row(const solver *state)
{
    const mir_function *function = state->function;
    mir_lanes *row = MIR_NEW(state->keep, mir_lanes, state->result->stride);
    memcpy(row, state->result->call_row, state->hard_stride);
    add_registers(state, function->abi.results, row);
    add_registers(state, function->abi.exit_uses, row);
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

void mir_add_live_on_edge(const mir_function *function, const mir_liveness *liveness, mir_edge edge,
                          mir_lanes *row)
{
    const mir_lanes *from =
        edge.block == MIR_EXIT ? liveness->exit_row : mir_live_in_row(liveness, edge.block);
    if (edge.kind != MIR_EDGE_EXCEPTION) {
        mir_unite_rows(row, from, liveness->width);
        return;
    }
    for (uint32_t column = 0; column < liveness->column_count; column++)
        if (from[column] && !mir_list_holds(function->abi.exception_data, column))
            row[column] |= from[column];
}

/* Many machines end their file with registers that a function seldom reads. */
static uint32_t find_width(const solver *state)
{
    const mir_liveness *result = state->result;
    if (result->column_count > state->hard_count)
        return result->stride;
    uint32_t width = 0;
    for (uint32_t i = 0; i < state->hard_stride; i += MIR_STRIP)
        if (mir_any_in_strip(mir_strip_at(state->named + i) | mir_strip_at(result->exit_row + i)))
            width = i + MIR_STRIP;
    return width;
}

/* Turns `row` from what is live after a block into what is live before it. */
static void apply(const solver *state, const summary *sum, mir_lanes *row)
{
    const mir_lanes *killed = sum->killed;
    const mir_lanes *read = sum->read;
    size_t width =
        state->result->width < state->hard_stride ? state->result->width : state->hard_stride;
    for (size_t i = 0; i < width; i += MIR_STRIP)
        mir_put_strip(row + i,
                      (mir_strip_at(row + i) & ~mir_strip_at(killed + i)) | mir_strip_at(read + i));
    for (uint32_t e = sum->first; state->effects.items && e < sum->end; e++) {
        virtual_effect effect = state->effects.items[e];
        uint32_t column = state->result->columns[effect.reg];
        if (column != MIR_NONE)
            row[column] = (row[column] & ~effect.killed) | effect.read;
    }
}

/* Adds to `live_in` what the edges that `sum` describes need. Returns whether it grew. */
static bool update(const solver *state, uint32_t index, const summary *sum, mir_lanes *row,
                   mir_lanes *live_in)
{
    const mir_block *block = &state->function->blocks[index];
    const summary *taken = state->summaries[index].taken;
    uint32_t width = state->result->width;
    bool any_edge = false;
    memset(row, 0, width);
    for (uint32_t s = 0; s < block->successor_count; s++) {
        mir_edge edge = block->successors[s];
        if (!taken || (sum == taken) == (edge.kind != MIR_EDGE_FALLTHROUGH)) {
            mir_add_live_on_edge(state->function, state->result, edge, row);
            any_edge = true;
        }
    }
    if (!any_edge && block->successor_count)
        return false;
    apply(state, sum, row);
    return mir_grow_row(live_in, row, width);
}

/* A queue that starts in postorder visits most blocks once, and one with many successors once
   for each round, not once for each successor. */
static void solve(const solver *state, const mir_order *order)
{
    uint32_t total = state->function->block_count;
    uint32_t stride = state->result->stride;
    mir_lanes *rows = mir_allocate(state->keep, total, stride);
    mir_lanes *row = MIR_NEW_RAW(state->arena, mir_lanes, stride);
    uint32_t *queue = MIR_NEW_RAW(state->arena, uint32_t, total);
    bool *queued = memset(MIR_NEW_RAW(state->arena, bool, total), true, total);
    state->result->rows = rows;
    uint32_t waiting = 0;
    for (uint32_t i = order->count; i-- > 0;)
        queue[waiting++] = order->blocks[i];
    for (uint32_t b = total; waiting < total && b-- > 0;)
        if (order->rank[b] == MIR_NONE)
            queue[waiting++] = b;

    for (uint32_t head = 0; waiting; head = head + 1 == total ? 0 : head + 1) {
        uint32_t index = queue[head];
        bool grew = false;
        waiting--;
        queued[index] = false;
        for (const summary *sum = &state->summaries[index]; sum; sum = sum->taken)
            grew |= update(state, index, sum, row, rows + (size_t)index * stride);
        const mir_block *block = &state->function->blocks[index];
        for (uint32_t p = 0; grew && p < block->predecessor_count; p++) {
            uint32_t from = block->predecessors[p].block;
            if (!queued[from]) {
                queued[from] = true;
                queue[(head + ++waiting) % total] = from;
            }
        }
    }
}

const mir_liveness *mir_liveness_of(mir_subject *subject)
{
    if (subject->liveness)
        return subject->liveness;
    const mir_function *function = subject->function;
    mir_arena *arena = subject->work ? subject->work : subject->arena;
    mir_arena_mark mark = mir_arena_here(arena);
    solver state = {.function = function, .arena = arena, .keep = subject->arena};
    state.result = MIR_NEW(state.keep, mir_liveness, 1);
    state.hard_count = function->machine->register_count;
    state.hard_stride = mir_stride_for(state.hard_count);
    state.summaries = MIR_NEW_RAW(arena, summary, function->block_count);
    state.latest_effect = MIR_NEW(arena, uint32_t, function->register_limit);
    state.result->phi_uses = mir_find_phi_uses(state.keep, function);
    state.result->involved = state.involved = MIR_NEW(state.keep, mir_lanes, state.hard_stride);
    state.named = MIR_NEW(arena, mir_lanes, state.hard_stride);
    state.result->call_row = find_call_row(&state);
    for (uint32_t b = 0; b < function->block_count; b++) {
        summary *sum = &state.summaries[b];
        if (summarize(&state, b, MIR_IF_TAKEN, sum)) {
            sum->taken = MIR_NEW_RAW(arena, summary, 1);
            summarize(&state, b, MIR_IF_NOT_TAKEN, sum->taken);
        }
    }
    assign_columns(&state);
    state.result->exit_row = find_exit_row(&state);
    state.result->width = find_width(&state);
    solve(&state, mir_order_of(subject));
    if (subject->work)
        mir_arena_release(arena, mark);
    return subject->liveness = state.result;
}
