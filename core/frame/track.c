/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tracker's fixed point. States at joins only lose facts, so it ends; and since a sweep visits
   only the blocks whose state changed, code outside loops is walked once. */
#include "core/frame/track.h"

#include "core/analysis/steps.h"
#include "core/frame/conditions.h"
#include "core/frame/cursor.h"
#include "core/ir/notes.h"

typedef struct solver {
    mir_frame_track *track;
    const mir_order *order;
    bool *waiting;   /* By rank. */
    uint32_t lowest; /* No rank below it waits. */
} solver;

static void note_return_slot(const mir_frame_track *track, mir_track_state *state)
{
    const mir_expr *place = track->function->abi.return_address;
    if (!place || place->code != MIR_MEM || place->args[0]->code != MIR_REG ||
        place->args[0]->number != track->function->machine->stack_pointer)
        return;
    mir_tracked value = {
        .kind = MIR_TRACKED_ENTRY, .size = (uint8_t)place->mode->size, .base = MIR_NONE};
    mir_set_slot(track->arena, state, state->stack_pointer, place->mode->size, value);
}

/* Before there is a prologue, the function starts with the stack and frame pointers as the
   prologue will leave them, and nothing is saved or restored. */
static mir_track_state *entry_state(const mir_frame_track *track)
{
    const mir_function *function = track->function;
    const mir_machine *machine = function->machine;
    mir_tracked_register known[MIR_TRACK_KNOWN];
    mir_track_state state = {.stack_pointer.kind = MIR_TRACKED_STACK, .known = known};
    if (function->properties & MIR_FRAME_LAID_OUT) {
        uint32_t link = mir_link_register(function);
        for (uint32_t reg = 0; reg < machine->register_count; reg++)
            if (machine->registers[reg].flags & MIR_REGISTER_SHADOW)
                mir_set_register(function, &state, reg, mir_shadow_stack_on_entry());
            else if (reg == link || mir_must_preserve(function, reg))
                state.intact[reg / 64] |= (uint64_t)1 << (reg % 64);
        note_return_slot(track, &state);
    } else if ((function->abi.flags & MIR_FUNCTION_FRAME_POINTER) &&
               machine->frame_pointer != MIR_NONE) {
        mir_tracked frame = {MIR_TRACKED_STACK, MIR_BASE_OTHER, .base = UINT32_MAX};
        mir_set_register(function, &state, machine->frame_pointer, frame);
    }
    return mir_copy_state(track->arena, &state);
}

/* The stack base of the stack pointer at the start of a block where paths disagree on it. */
static uint32_t joined_base(uint32_t block)
{
    return 2 + 2 * block;
}

/* The largest power of two by a multiple of which two stack addresses are known to differ. */
static uint64_t common_alignment(const mir_function *function, mir_tracked left, mir_tracked right)
{
    mir_congruence a = mir_congruence_of(function, left, function->abi.call_alignment);
    mir_congruence b = mir_congruence_of(function, right, function->abi.call_alignment);
    uint64_t bits = a.modulus | b.modulus | (a.remainder - b.remainder);
    return bits & -bits;
}

static bool join_stack_pointer(mir_frame_track *track, uint32_t from, uint32_t to, mir_tracked new)
{
    mir_tracked *old = &track->blocks[to].start->stack_pointer;
    if (mir_same_tracked(*old, new) && old->alignment <= new.alignment)
        return false;
    uint64_t step = common_alignment(track->function, *old, new);
    if (mir_same_tracked(*old, new) || old->base == joined_base(to)) {
        bool loses_alignment = step < (uint64_t)1 << old->alignment;
        old->alignment = loses_alignment ? (uint8_t)__builtin_ctzll(step) : old->alignment;
        return loses_alignment;
    }
    if (old->base == new.base && mir_probe_loop_limit(track->function, to) == MIR_NONE)
        *MIR_PUSH(track->arena, &track->conflicts) =
            (mir_stack_conflict){to, from, mir_tracked_distance(new, *old)};
    bool lost = old->origin == MIR_BASE_OTHER || new.origin == MIR_BASE_OTHER;
    /* The limit is that of the less deep of the two, where they can be compared. */
    mir_tracked other = mir_limit_from(track, *old, new.base);
    bool less_deep = other.kind && (mir_tracked_distance(new, other) > 0) !=
                                       track->function->machine->stack_grows_up;
    *old = mir_deeper_base(track, less_deep ? new : *old, lost ? MIR_BASE_OTHER : MIR_BASE_JOINED,
                           joined_base(to), step);
    return true;
}

static void flow(solver *run, uint32_t from, uint32_t to, const mir_track_state *state)
{
    mir_frame_track *track = run->track;
    mir_track_state **start = &track->blocks[to].start;
    if (!*start || (track->function->blocks[to].predecessor_count == 1 && to != 0)) {
        *start = mir_copy_state(track->arena, state);
    } else {
        bool changed = join_stack_pointer(track, from, to, state->stack_pointer);
        if (!mir_join_states(track->arena, *start, state) && !changed)
            return;
    }
    uint32_t rank = run->order->rank[to];
    run->waiting[rank] = true;
    if (rank < run->lowest)
        run->lowest = rank;
}

static void follow_edge(solver *run, uint32_t block, mir_edge edge, const mir_track_cursor *cursor)
{
    mir_frame_track *track = run->track;
    const mir_machine *machine = track->function->machine;
    if (edge.block == MIR_EXIT) {
        track->blocks[block].exit = mir_copy_state(track->arena, &cursor->state);
        track->blocks[block].hidden_epilogue = cursor->hidden_epilogue;
        return;
    }
    if (edge.block == block && mir_is_counted_probe_loop(track->function, block))
        return;
    mir_track_state state = cursor->state;
    if (edge.kind == MIR_EDGE_EXCEPTION || edge.kind == MIR_EDGE_ABNORMAL) {
        /* The unwinder drops the arguments. */
        state.stack_pointer = mir_settled_stack_pointer(machine, &state);
        state.pushed = 0;
    } else if (edge.kind == MIR_EDGE_FALLTHROUGH && cursor->block->successor_count > 1) {
        uint32_t limit = mir_probe_loop_limit(track->function, block);
        mir_tracked end =
            limit == MIR_NONE ? (mir_tracked){0} : mir_register_value(machine, &state, limit);
        if (end.kind == MIR_TRACKED_STACK)
            state.stack_pointer = end;
    }
    flow(run, block, edge.block, &state);
}

static bool is_followed(const mir_track_state *state, uint32_t reg)
{
    for (uint32_t i = 0; i < state->known_count; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): set on entry. */
        if (state->known[i].reg == reg)
            return true;
    return mir_is_intact(state, reg);
}

static bool is_spill(const mir_insn *insn)
{
    const mir_expr *effect = insn->effects[0];
    return effect->code == MIR_SET && effect->args[0]->code == MIR_MEM &&
           (effect->args[0]->access->flags & MIR_ACCESS_SPILL);
}

/* True if the next item computes something unknown from unknown registers and puts it in others,
   as most insns do. */
static bool leaves_state_alone(const mir_track_cursor *cursor)
{
    const mir_item *item = &cursor->block->items[cursor->index];
    const mir_insn *insn = item->insn;
    const mir_machine *machine = cursor->track->function->machine;
    if (insn->call || insn->flags || insn->effect_count == 0 ||
        (insn->equal && insn->equal->code == MIR_CONST) ||
        mir_step_end(cursor->block, cursor->index) != cursor->index + 1)
        return false;
    unsigned uses = 0;
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
        if (ref->reg == machine->stack_pointer || ref->reg >= machine->register_count ||
            is_followed(&cursor->state, ref->reg))
            return false;
        uses |= ref->flags & MIR_REF_USE;
    }
    if (insn->kind == MIR_INSN_JUMP)
        return insn->has & MIR_HAS_LABEL;
    return uses && !is_spill(insn) && !mir_insn_note(insn, MIR_NOTE_ARGS_SIZE);
}

static void walk(mir_track_cursor *cursor, mir_frame_track *track, uint32_t block, bool taken)
{
    mir_track_enter(cursor, track, block, taken);
    cursor->records = true;
    while (cursor->index < cursor->block->item_count) {
        if (!mir_insn_runs(cursor->block->items[cursor->index].insn) || leaves_state_alone(cursor))
            cursor->index++;
        else
            mir_track_step(cursor);
    }
}

static void visit(solver *run, uint32_t index)
{
    mir_frame_track *track = run->track;
    const mir_block *block = &track->function->blocks[index];
    mir_tracked_block *tracked = &track->blocks[index];
    tracked->first_access = track->accesses.count;
    tracked->first_call = track->calls.count;
    mir_track_cursor taken;
    mir_track_cursor not_taken;
    walk(&taken, track, index, true);
    bool forked = taken.forked;
    if (forked)
        walk(&not_taken, track, index, false);
    tracked->access_end = track->accesses.count;
    tracked->call_end = track->calls.count;
    for (uint32_t s = 0; s < block->successor_count; s++) {
        mir_edge edge = block->successors[s];
        follow_edge(run, index, edge,
                    forked && edge.kind == MIR_EDGE_FALLTHROUGH ? &not_taken : &taken);
    }
}

const mir_frame_track *mir_track_frame(mir_arena *arena, mir_pool *pool, mir_subject *subject)
{
    const mir_function *function = subject->function;
    if (function->machine->stack_pointer == MIR_NONE ||
        function->machine->register_count > MIR_TRACK_REGISTERS || function->block_count == 0)
        return NULL;
    mir_frame_track *track = MIR_NEW(arena, mir_frame_track, 1);
    track->function = function;
    track->arena = arena;
    track->pool = pool;
    track->blocks = MIR_NEW(track->arena, mir_tracked_block, function->block_count);
    track->blocks[0].start = entry_state(track);
    memcpy(track->preserved, track->blocks[0].start->intact, sizeof track->preserved);
    solver run = {track, mir_order_of(subject), NULL, 0};
    run.waiting = MIR_NEW(track->arena, bool, run.order->count);
    run.waiting[0] = true;
    while (run.lowest < run.order->count) {
        uint32_t rank = run.lowest;
        for (; rank < run.order->count; rank++) {
            if (run.lowest == rank)
                run.lowest++;
            if (run.waiting[rank]) {
                run.waiting[rank] = false;
                visit(&run, run.order->blocks[rank]);
            }
        }
    }
    return track;
}
