/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/join.h"

#include "core/terms/float.h"

enum { FACTS_KEPT = 24, FACTS_SEARCHED = 64 };

/* Bytes that some path has a cell for. */
typedef struct mir_join_range {
    mir_cell cell; /* The first, on some path. Its extent is that of the whole range. */
    bool varies;
} range;

/* The bits of a live register that differ between paths, or 0 if it is the same on all. */
static uint32_t varying_bits(const mir_partition *partition, int side, unsigned index)
{
    mir_value first = partition->incoming[0]->registers[side][index];
    uint32_t bits = 0;
    bool varies = false;
    for (unsigned e = 0; e < partition->path_count; e++) {
        mir_value value = partition->incoming[e]->registers[side][index];
        varies |= !mir_identical(first, value);
        if (value.bits > bits)
            bits = value.bits;
    }
    if (!varies)
        return 0;
    /* Exchanges on a register stack widen its values, so all are taken in the widest format. */
    const mir_state *old = &partition->walk->states[MIR_OLD];
    mir_live_register live = partition->point->live[side].items[index];
    if ((old->function->properties & MIR_NO_VREGS) &&
        (mir_register_flags(old, live.number) & MIR_REGISTER_STACK))
        return MIR_EXTENDED80;
    return bits < live.bits ? bits : live.bits;
}

static unsigned piece_width(const mir_partition *partition, uint64_t bits, uint64_t low)
{
    return bits - low < partition->unit ? (unsigned)(bits - low) : partition->unit;
}

/* Returns the varying bits of each. */
static const uint32_t *cut_registers(mir_partition *partition, int side)
{
    const mir_live_registers *live = &partition->point->live[side];
    uint32_t *varying =
        mir_borrow_room(&partition->walk->packer, (live->count + 1) / 2, 2 * sizeof *varying);
    mir_state *state = &partition->walk->states[side];
    for (unsigned i = 0; i < live->count; i++) {
        uint32_t number = live->items[i].number;
        uint32_t bits = varying[i] = varying_bits(partition, side, i);
        bool converts = (bits == MIR_BINARY64 || bits == MIR_EXTENDED80) &&
                        (mir_register_flags(state, number) & MIR_REGISTER_FLOAT);
        for (uint32_t low = 0; low < bits; low += partition->unit) {
            for (unsigned e = 0; e < partition->path_count; e++) {
                mir_value value = partition->incoming[e]->registers[side][i];
                if (converts && value.bits < bits && mir_is_float_format(value.bits))
                    value =
                        mir_convert_float(state->terms, value, bits, mir_float_allowances(state));
                *MIR_PUSH(partition->walk->arena, &partition->inputs) =
                    mir_piece(state->terms, value, low, piece_width(partition, bits, low));
            }
            mir_add_piece(partition, side, mir_mix(number, low));
        }
    }
    return varying;
}

/* Appends to the merged ranges, running together those that overlap. */
static void add_range(mir_joiner *joiner, range next)
{
    range *last = joiner->merged.count ? &joiner->merged.items[joiner->merged.count - 1] : NULL;
    if (!last || !mir_extents_overlap(last->cell.extent, next.cell.extent)) {
        *MIR_PUSH(joiner->partition.walk->arena, &joiner->merged) = next;
        return;
    }
    uint64_t end =
        (uint64_t)mir_distance(last->cell.extent, next.cell.extent) + next.cell.extent.range.size;
    last->varies = true;
    if (end > last->cell.extent.range.size)
        last->cell.extent.range.size = end;
}

static void merge_cells(mir_joiner *joiner, int side, const mir_cells *cells, bool first)
{
    const range *known = joiner->ranges[side].items;
    unsigned known_count = joiner->ranges[side].count;
    joiner->merged.count = 0;
    for (unsigned i = 0, j = 0; i < known_count || j < cells->count;) {
        const mir_cell *cell = j < cells->count ? &cells->items[j] : NULL;
        range next;
        if (cell && (i == known_count || mir_starts_before(cell->extent, known[i].cell.extent))) {
            next = (range){*cell, !first};
            j++;
        } else {
            next = known[i++];
            bool same = cell && !mir_starts_before(next.cell.extent, cell->extent) &&
                        cell->value == next.cell.value;
            next.varies |= !same;
            j += same;
        }
        add_range(joiner, next);
    }
    __typeof__(joiner->merged) spare = joiner->ranges[side];
    joiner->ranges[side] = joiner->merged;
    joiner->merged = spare;
}

/* What a version has in up to eight bytes on one path. */
static const mir_term *bytes_on_path(mir_space *space, const mir_snapshot *path, int side,
                                     mir_extent bytes)
{
    const mir_term *word = NULL;
    while (bytes.range.size) {
        const mir_cell *cell = mir_cell_in(&path->cells[side], bytes);
        mir_extent shared = cell ? mir_intersection(cell->extent, bytes) : bytes;
        uint64_t gap = cell ? (uint64_t)mir_distance(bytes, shared) : bytes.range.size;
        const mir_term *part;
        if (gap == 0)
            part = mir_bytes_of(space->terms, mir_scalar(cell->value),
                                (uint64_t)mir_distance(cell->extent, shared), shared.range.size);
        else if (mir_extent_covers(space->new_slots, bytes))
            part = mir_undefined(space->terms, (unsigned)gap * 8);
        else
            part = mir_load(space->terms, path->memory,
                            mir_address_of(space->terms, bytes, space->address_width),
                            (unsigned)gap * 8);
        word = mir_adjoin(space->terms, word, part);
        bytes = mir_subextent(bytes, part->width / 8, bytes.range.size - part->width / 8);
    }
    return word;
}

static mir_extent piece_of(const mir_partition *partition, mir_extent whole, uint64_t done)
{
    return mir_subextent(whole, (int64_t)done,
                         piece_width(partition, whole.range.size * 8, done * 8) / 8);
}

static void cut_cells(mir_joiner *joiner, int side)
{
    mir_partition *partition = &joiner->partition;
    mir_walk *walk = partition->walk;
    joiner->ranges[side].count = 0;
    for (unsigned e = 0; e < partition->path_count; e++)
        if (joiner->ranges[side].count || partition->incoming[e]->cells[side].count)
            merge_cells(joiner, side, &partition->incoming[e]->cells[side], e == 0);
    for (unsigned i = 0; i < joiner->ranges[side].count; i++) {
        const range *bytes = &joiner->ranges[side].items[i];
        for (uint64_t done = 0; bytes->varies && done < bytes->cell.extent.range.size;
             done += partition->unit / 8) {
            mir_extent piece = piece_of(partition, bytes->cell.extent, done);
            for (unsigned e = 0; e < partition->path_count; e++)
                *MIR_PUSH(walk->arena, &partition->inputs) =
                    bytes_on_path(&walk->environment.space, partition->incoming[e], side, piece);
            mir_add_piece(partition, side, mir_mix(~piece.base->id, (uint64_t)piece.range.start));
        }
    }
}

static mir_value *joined_registers(mir_partition *partition, int side, const uint32_t *varying)
{
    mir_terms *terms = &partition->walk->environment.terms;
    unsigned count = partition->point->live[side].count;
    mir_value *values = mir_borrow_room(&partition->walk->packer, count, sizeof(mir_value));
    for (unsigned i = 0; i < count; i++) {
        uint32_t bits = varying[i];
        bool is_related;
        mir_builder builder;
        for (builder.bits = 0; builder.bits < bits;)
            mir_append_term(terms, &builder, mir_next_joined_piece(partition, &is_related));
        values[i] = bits ? mir_built(terms, &builder) : partition->incoming[0]->registers[side][i];
    }
    return values;
}

static mir_cells joined_cells(mir_joiner *joiner, int side)
{
    mir_partition *partition = &joiner->partition;
    mir_walk *walk = partition->walk;
    size_t most = joiner->ranges[side].count + partition->pieces.count;
    mir_cells cells = {mir_borrow_room(&walk->packer, most, sizeof(mir_cell)), 0, 0};
    for (unsigned i = 0; i < joiner->ranges[side].count; i++) {
        const range *bytes = &joiner->ranges[side].items[i];
        if (!bytes->varies)
            cells.items[cells.count++] = bytes->cell;
        for (uint64_t done = 0; bytes->varies && done < bytes->cell.extent.range.size;
             done += partition->unit / 8) {
            bool is_related;
            mir_cell cell = {piece_of(partition, bytes->cell.extent, done),
                             mir_next_joined_piece(partition, &is_related), bytes->cell.reference};
            /* A spill slot that holds nothing of the old version's is dead. */
            if (is_related || !mir_extent_covers(walk->environment.space.new_slots, cell.extent))
                cells.items[cells.count++] = cell;
        }
    }
    return cells;
}

static bool has_fact(const mir_fact *fact, const mir_term *condition)
{
    for (int age = 0; fact && age < FACTS_SEARCHED; age++, fact = fact->earlier)
        if (fact->condition == condition)
            return true;
    return false;
}

/* The latest conditions that hold on every path. */
static const mir_fact *common_facts(mir_walk *walk, const mir_snapshot *const *incoming,
                                    unsigned count)
{
    const mir_term *common[FACTS_KEPT];
    unsigned kept = 0;
    const mir_fact *fact = incoming[0]->facts;
    for (int age = 0; fact && age < FACTS_SEARCHED && kept < FACTS_KEPT; age++) {
        unsigned path = 1;
        while (path < count && has_fact(incoming[path]->facts, fact->condition))
            path++;
        if (path == count)
            common[kept++] = fact->condition;
        fact = fact->earlier;
    }
    mir_fact *facts = MIR_NEW_RAW(walk->arena, mir_fact, kept);
    for (unsigned i = 0; i < kept; i++)
        facts[i] = (mir_fact){common[i], i + 1 < kept ? &facts[i + 1] : NULL};
    return kept ? facts : NULL;
}

mir_snapshot mir_join(mir_walk *walk, mir_joiner *joiner, const mir_point *point,
                      const mir_snapshot *const *incoming, unsigned count)
{
    mir_partition *partition = &joiner->partition;
    mir_snapshot joined = *incoming[0];
    joined.facts = walk->is_thorough ? common_facts(walk, incoming, count) : NULL;
    for (unsigned e = 0; e < count; e++) {
        joined.after_setjmp |= incoming[e]->after_setjmp;
        /* Memory that has been stored to gets a name of its own at once, so that it need not
           change when the next path arrives. */
        if (incoming[e]->memory != joined.memory || joined.memory->count)
            joined.memory = mir_memory_variable(&walk->environment.space, ~point->id, MIR_NONE);
    }
    if (count == 1)
        return joined;
    mir_open_partition(partition, walk, point, incoming, count);
    const uint32_t *varying[2];
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        varying[side] = cut_registers(partition, side);
        cut_cells(joiner, side);
        mir_spend(&walk->environment.budget,
                  (uint64_t)count * (point->live[side].count + joiner->ranges[side].count) / 16);
    }
    mir_link_classes(partition);
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        joined.registers[side] = joined_registers(partition, side, varying[side]);
        joined.cells[side] = joined_cells(joiner, side);
    }
    return joined;
}
