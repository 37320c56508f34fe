/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/snapshot.h"

#include "core/compare/available.h"
#include "core/compare/faults.h"
#include "core/compare/obligation.h"
#include "core/compare/stores.h"
#include "core/compare/volatile.h"

bool mir_prepare_snapshot(mir_walk *walk)
{
    return mir_observe_volatiles(walk) && mir_observe_faults(walk) &&
           mir_set_differences_aside(walk);
}

/* Gives `new` the terms of `old` for the words that the two agree on. */
static mir_value unified(mir_walk *walk, mir_value old, mir_value new, uint32_t live_bits)
{
    mir_terms *terms = &walk->environment.terms;
    uint32_t bits = old.bits < live_bits ? old.bits : live_bits;
    for (uint32_t low = 0; low < bits && low < new.bits; low += 64) {
        const mir_term *before = mir_piece(terms, old, low, bits - low < 64 ? bits - low : 64);
        const mir_term *after = mir_piece(terms, new, low, before->width);
        if (before != after && !before->sample.undefined &&
            (walk->environment.path.facts || mir_samples_agree(before, after)) &&
            !mir_is_constant(before) + !mir_is_constant(after) && mir_agrees(walk, before, after))
            new = mir_insert(terms, new, low, mir_scalar(before));
    }
    return new;
}

/* Where a register holds the same in both versions, but not by the same term, the new version is
   given the old one's. A reason that only this path has would be lost in a join. */
static void unify_registers(mir_walk *walk, const mir_point *point, mir_snapshot *snapshot)
{
    const mir_live_registers *others = &point->live[MIR_NEW];
    unsigned next = 0;
    unsigned count = point->live[MIR_OLD].count - point->available.count;
    for (unsigned i = 0; !mir_pass_gains(walk, MIR_NO_VREGS) && i < count; i++) {
        mir_live_register live = point->live[MIR_OLD].items[i];
        while (next < others->count && others->items[next].number < live.number)
            next++;
        mir_value *new = &snapshot->registers[MIR_NEW][next];
        if (next < others->count && others->items[next].number == live.number &&
            !mir_identical(snapshot->registers[MIR_OLD][i], *new))
            *new = unified(walk, snapshot->registers[MIR_OLD][i], *new, live.bits);
    }
}

/* A cell that both versions have can become part of their common memory. A pointer into the frame
   stays a cell, so that what it points into is not forgotten, and so does a parameter.
   Memory gets a new name at a join, so a thorough walk keeps every cell. */
static bool is_common(mir_walk *walk, int side, const mir_cell *cell)
{
    const mir_space *space = &walk->environment.space;
    const mir_cell *other = mir_cell_in(&walk->states[!side].memory.cells, cell->extent);
    return !walk->is_thorough && other && other->value == cell->value &&
           other->extent.range.start == cell->extent.range.start &&
           !(space->knows_frame && (cell->value->traits & MIR_TRAIT_FRAME)) &&
           !mir_among_arguments(space, cell->extent);
}

/* A pass may rely on what the branches into a join have found a flag to be. */
static const mir_term *with_known_flag(mir_walk *walk, const mir_term *term)
{
    mir_terms *terms = &walk->environment.terms;
    if (term->op != MIR_TERM_CONCAT || term->args[0]->width != 1 || !mir_is_constant(term->args[1]))
        return term;
    mir_truth truth = mir_truth_of(&walk->environment.path, term->args[0]);
    return truth == MIR_OPEN ? term
                             : mir_concat(terms, mir_constant(terms, 1, truth), term->args[1]);
}

static mir_cells own_cells(mir_walk *walk, int side, const mir_term **memory)
{
    mir_space *space = &walk->environment.space;
    const mir_cells *cells = &walk->states[side].memory.cells;
    mir_cells kept = {mir_borrow_room(&walk->packer, cells->count, sizeof(mir_cell)), 0, 0};
    mir_spend(&walk->environment.budget, cells->count / 8);
    for (const mir_cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        if (!is_common(walk, side, cell)) {
            kept.items[kept.count] = *cell;
            kept.items[kept.count++].value = with_known_flag(walk, cell->value);
        } else if (side == MIR_OLD) {
            *memory = mir_store(space->terms, *memory,
                                mir_address_of(space->terms, cell->extent, space->address_width),
                                cell->value);
        }
    }
    return kept;
}

mir_snapshot mir_take_snapshot(mir_walk *walk, const mir_point *point)
{
    mir_assume_loop_ends(walk, point);
    mir_snapshot snapshot = {.memory = walk->states[MIR_OLD].memory.chain->state,
                             .facts = walk->environment.path.facts,
                             .after_setjmp = walk->at.after_setjmp};
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        const mir_live_registers *live = &point->live[side];
        mir_value *values = mir_borrow_room(&walk->packer, live->count, sizeof(mir_value));
        unsigned real = live->count - (side == MIR_OLD ? point->available.count : 0);
        for (unsigned i = 0; i < live->count; i++) {
            values[i] = i < real ? mir_get_register(&walk->states[side], live->items[i].number)
                                 : mir_available_value(walk, point, i - real);
            if (values[i].bits && values[i].bits <= 64)
                values[i].word = with_known_flag(walk, values[i].word);
        }
        snapshot.registers[side] = values;
        snapshot.cells[side] = own_cells(walk, side, &snapshot.memory);
        mir_spend(&walk->environment.budget, live->count / 16);
    }
    unify_registers(walk, point, &snapshot);
    return snapshot;
}

static mir_packed pack_values(mir_packer *packer, const mir_value *values, uint32_t count)
{
    mir_value *padded = mir_borrow_room(packer, count, sizeof(mir_value));
    memset(padded, 0, count * sizeof(mir_value));
    for (uint32_t i = 0; i < count; i++) {
        padded[i].bits = values[i].bits;
        padded[i].word = values[i].word;
    }
    return mir_pack(packer, padded, count, sizeof(mir_value));
}

mir_kept_snapshot mir_keep_snapshot(mir_walk *walk, const mir_point *point,
                                    const mir_snapshot *snapshot)
{
    mir_kept_snapshot kept = {.memory = snapshot->memory,
                              .facts = snapshot->facts,
                              .after_setjmp = snapshot->after_setjmp};
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        const mir_cells *cells = &snapshot->cells[side];
        kept.registers[side] =
            pack_values(&walk->packer, snapshot->registers[side], point->live[side].count);
        kept.cells[side] = mir_pack(&walk->packer, cells->items, cells->count, sizeof(mir_cell));
    }
    return kept;
}

mir_snapshot mir_open_snapshot(mir_walk *walk, const mir_kept_snapshot *kept)
{
    mir_snapshot snapshot = {
        .memory = kept->memory, .facts = kept->facts, .after_setjmp = kept->after_setjmp};
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        snapshot.registers[side] =
            mir_unpack(&walk->packer, kept->registers[side], sizeof(mir_value));
        snapshot.cells[side].items = mir_unpack(&walk->packer, kept->cells[side], sizeof(mir_cell));
        snapshot.cells[side].count = kept->cells[side].count;
    }
    return snapshot;
}

void mir_start_at_snapshot(mir_walk *walk, const mir_point *point, const mir_snapshot *snapshot)
{
    mir_start_walk(walk, point->old, mir_site_beside(point->old, point->new), point->id);
    walk->at.after_setjmp = snapshot->after_setjmp;
    walk->environment.path.facts = snapshot->facts;
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        mir_state *state = &walk->states[side];
        const mir_live_registers *live = &point->live[side];
        for (unsigned i = 0; i < live->count; i++)
            mir_assign_register(state, live->items[i].number, snapshot->registers[side][i]);
        mir_spend(&walk->environment.budget, (live->count + snapshot->cells[side].count) / 16);
        /* After a join, a stack pointer that was moved by a variable amount has a new base. */
        if (mir_stack_pointer(state))
            mir_add_frame_base(&walk->environment.space, mir_stack_pointer(state));
    }
    mir_replace_memory(walk, snapshot->memory, true);
    for (int side = MIR_OLD; side <= MIR_NEW; side++)
        for (unsigned i = 0; i < snapshot->cells[side].count; i++)
            mir_poke(&walk->states[side].memory, snapshot->cells[side].items[i]);
    mir_assume_available(walk, point, snapshot);
}

static bool same_facts(const mir_fact *a, const mir_fact *b)
{
    for (; a && b && a->condition == b->condition; a = a->earlier)
        b = b->earlier;
    return !a && !b;
}

bool mir_same_snapshot(const mir_point *point, const mir_snapshot *a, const mir_snapshot *b)
{
    if (a->memory != b->memory || a->after_setjmp != b->after_setjmp ||
        !same_facts(a->facts, b->facts))
        return false;
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        if (a->cells[side].count != b->cells[side].count)
            return false;
        for (unsigned i = 0; i < point->live[side].count; i++)
            if (!mir_identical(a->registers[side][i], b->registers[side][i]))
                return false;
        for (unsigned i = 0; i < a->cells[side].count; i++) {
            const mir_cell *first = &a->cells[side].items[i];
            const mir_cell *second = &b->cells[side].items[i];
            if (first->value != second->value || !mir_extent_covers(first->extent, second->extent))
                return false;
        }
    }
    return true;
}
