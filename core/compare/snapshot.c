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

/* The constant that a recent branch has found a term to be, or null. */
static const mir_term *tested_constant(mir_walk *walk, const mir_term *term)
{
    enum { FACTS_TRIED = 4 };
    mir_terms *terms = &walk->environment.terms;
    mir_path *path = &walk->environment.path;
    const mir_term *constant = mir_constant(terms, term->width, 0);
    const mir_fact *fact = path->facts;
    for (int age = 0; fact && age < FACTS_TRIED; age++, fact = fact->earlier) {
        const mir_term *const *sides = fact->condition->args;
        if (fact->condition->op == MIR_TERM_EQUAL && sides[0] == mir_base_of(term) &&
            mir_is_constant(sides[1]))
            constant = mir_offset(terms, sides[1], mir_offset_of(term));
    }
    return mir_truth_of(path, mir_apply(terms, MIR_TERM_EQUAL, term, constant)) == MIR_TRUE &&
                   mir_refines(path, term, constant)
               ? constant
               : NULL;
}

static void replace_value(const mir_point *point, mir_snapshot *snapshot, mir_value old,
                          mir_value new)
{
    for (int side = MIR_OLD; side <= MIR_NEW; side++)
        for (unsigned i = 0; i < point->live[side].count; i++)
            if (mir_identical(snapshot->registers[side][i], old))
                snapshot->registers[side][i] = new;
}

/* Constant propagation may replace a register that a branch has tested, however far away it is
   read. The path would have forgotten the test by then. */
static void keep_tested_constants(mir_walk *walk, const mir_point *point, mir_snapshot *snapshot)
{
    const mir_live_registers *others = &point->live[MIR_NEW];
    unsigned next = 0;
    for (unsigned i = 0; i < point->live[MIR_OLD].count - point->available.count; i++) {
        uint32_t number = point->live[MIR_OLD].items[i].number;
        mir_value value = snapshot->registers[MIR_OLD][i];
        while (next < others->count && others->items[next].number < number)
            next++;
        if ((next < others->count && others->items[next].number == number) || !value.bits ||
            value.bits > 64 || mir_is_constant(value.word))
            continue;
        const mir_term *constant = tested_constant(walk, value.word);
        if (constant)
            replace_value(point, snapshot, value, mir_scalar(constant));
    }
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
    if (walk->keeps_tested_constants)
        keep_tested_constants(walk, point, &snapshot);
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

static const mir_term *value_in_cell(const mir_cells *cells, mir_extent bytes)
{
    const mir_cell *cell = mir_cell_in(cells, bytes);
    return cell && mir_extent_covers(cell->extent, bytes) && mir_extent_covers(bytes, cell->extent)
               ? cell->value
               : NULL;
}

bool mir_replace_unchanged(mir_walk *walk, const mir_point *point, mir_snapshot *snapshot,
                           const mir_snapshot *earlier, const mir_snapshot *later)
{
    bool has_changed = false;
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        mir_value *values = mir_borrow_room(&walk->packer, point->live[side].count, sizeof *values);
        for (unsigned i = 0; i < point->live[side].count; i++) {
            mir_value own = snapshot->registers[side][i];
            values[i] =
                mir_identical(own, earlier->registers[side][i]) ? later->registers[side][i] : own;
            has_changed |= !mir_identical(values[i], own);
        }
        snapshot->registers[side] = values;
        mir_cell *cells =
            mir_borrow_room(&walk->packer, snapshot->cells[side].count, sizeof *cells);
        for (unsigned i = 0; i < snapshot->cells[side].count; i++) {
            mir_cell own = cells[i] = snapshot->cells[side].items[i];
            const mir_term *value = value_in_cell(&later->cells[side], own.extent);
            if (value && own.value == value_in_cell(&earlier->cells[side], own.extent))
                cells[i].value = value;
            has_changed |= cells[i].value != own.value;
        }
        snapshot->cells[side].items = cells;
    }
    return has_changed;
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
