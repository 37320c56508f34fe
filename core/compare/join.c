/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/join.h"

#include "core/values/memory.h"

/* Pieces that hold equal values on every path. */
typedef struct mir_join_class {
    uint32_t inputs; /* Where its value on each path is listed. */
    uint8_t width;
    bool in[2]; /* Whether each version has a piece in it. */
    bool has_undefined;
    bool nonnegative; /* Known only where a pass may have relied on it. */
    uint64_t name;
    /* Its value is the low part of another class's, or that value extended. */
    uint32_t source;
    mir_fill fill;
    const mir_term *result;
} class;

typedef struct mir_join_piece {
    uint32_t class;
    uint8_t width;
} piece;

/* Bytes that some path has a cell for. */
typedef struct mir_join_range {
    mir_cell cell; /* The first, on some path. */
    int64_t size;
    bool varies;
} range;

typedef struct join {
    mir_walk *walk;
    mir_terms *terms;
    mir_joiner *space;
    const mir_point *point;
    const mir_snapshot *const *incoming;
    unsigned count;
    unsigned next_piece;
} join;

/* The widest piece that any register can hold alone. */
static unsigned unit_of(const mir_machine *machine)
{
    unsigned unit = machine->word_size && machine->word_size < 8 ? machine->word_size : 8;
    for (uint32_t i = 0; unit == 8 && i < machine->register_count; i++)
        if (machine->registers[i].size == 4 && !machine->registers[i].flags)
            unit = 4;
    return unit * 8;
}

static const mir_term *const *inputs_of(const join *run, const class *of)
{
    return run->space->inputs.items + of->inputs;
}

/* Whether, on every path, the low bits of `new` will do for `old`. */
static bool stands_for(const join *run, const mir_term *const *old, const mir_term *const *new)
{
    for (unsigned e = 0; e < run->count; e++)
        if (!mir_samples_match(old[e], new[e]))
            return false;
    for (unsigned e = 0; e < run->count; e++) {
        run->walk->world.path = run->incoming[e]->path;
        if (old[e] != new[e] && !mir_plainly_agree(&run->walk->world, old[e], new[e]))
            return false;
    }
    return true;
}

/* Files the piece whose inputs were pushed last. */
static void add_piece(join *run, int side, uint64_t name)
{
    mir_joiner *space = run->space;
    mir_arena *arena = run->terms->arena;
    uint32_t first = space->inputs.count - run->count;
    const mir_term **inputs = space->inputs.items + first;
    uint8_t width = inputs[0]->width;
    uint64_t undefined = UINT64_MAX;
    for (unsigned e = 0; e < run->count; e++)
        undefined &= inputs[e]->samples[0].undefined & inputs[e]->samples[1].undefined;
    /* High bytes that no path defines are left out, since nothing has to hold them. */
    class draft = {.inputs = first, .width = width, .name = name * 2 + side, .source = MIR_NONE};
    while (draft.width > 8 && (undefined >> (draft.width - 8) & 0xff) == 0xff)
        draft.width -= 8;
    uint64_t hash = draft.width;
    for (unsigned e = 0; e < run->count; e++) {
        inputs[e] = mir_extract(run->terms, inputs[e], 0, draft.width);
        draft.has_undefined |= mir_has_undefined(inputs[e]);
        hash = (hash ^ hash >> 31) * 0x9e3779b97f4a7c15ULL + inputs[e]->samples[0].value * 3 +
               inputs[e]->samples[1].value + inputs[e]->samples[0].undefined;
    }
    for (;; hash++) {
        mir_map_value *slot = mir_map_at(arena, &space->classes_by_hash, hash);
        if (!slot->number) {
            *MIR_PUSH(arena, &space->classes) = draft;
            slot->number = space->classes.count;
        } else if (space->classes.items[slot->number - 1].width == draft.width &&
                   stands_for(run, inputs_of(run, &space->classes.items[slot->number - 1]),
                              inputs)) {
            space->inputs.count = first;
        } else {
            continue;
        }
        space->classes.items[slot->number - 1].in[side] = true;
        *MIR_PUSH(arena, &space->pieces) = (piece){(uint32_t)slot->number - 1, width};
        return;
    }
}

/* The bits of a live register that differ between paths, or 0 if it is the same on all. */
static uint32_t varying_bits(const join *run, int side, unsigned index)
{
    mir_value first = run->incoming[0]->registers[side][index];
    uint32_t bits = 0;
    bool varies = false;
    for (unsigned e = 0; e < run->count; e++) {
        mir_value value = run->incoming[e]->registers[side][index];
        varies |= !mir_identical(first, value);
        if (value.bits > bits)
            bits = value.bits;
    }
    uint32_t live = run->point->live[side].items[index].bits;
    if (!varies)
        return 0;
    /* Exchanges on a register stack widen its values, so all are taken in the widest format. */
    const mir_function *before = run->walk->world.functions[MIR_BEFORE];
    uint32_t number = run->point->live[side].items[index].number;
    if ((before->properties & MIR_NO_VREGS) && number < before->machine->register_count &&
        (before->machine->registers[number].flags & MIR_REGISTER_STACK))
        return 80;
    return bits < live ? bits : live;
}

static unsigned piece_width(const join *run, uint64_t bits, uint64_t low)
{
    return bits - low < run->space->unit ? (unsigned)(bits - low) : run->space->unit;
}

static void cut_registers(join *run, int side)
{
    const mir_live_registers *live = &run->point->live[side];
    const mir_machine *machine = run->walk->world.functions[side]->machine;
    for (unsigned i = 0; i < live->count; i++) {
        uint32_t number = live->items[i].number;
        uint32_t bits = varying_bits(run, side, i);
        bool converts = number < machine->register_count && bits <= 80 && bits >= 64 &&
                        (machine->registers[number].flags & MIR_REGISTER_FLOAT);
        for (uint32_t low = 0; low < bits; low += run->space->unit) {
            for (unsigned e = 0; e < run->count; e++) {
                mir_value value = run->incoming[e]->registers[side][i];
                if (converts && value.bits != bits && (value.bits == 32 || value.bits == 64))
                    value = mir_convert_float(run->terms, value, bits);
                *MIR_PUSH(run->terms->arena, &run->space->inputs) =
                    mir_piece(run->terms, value, low, piece_width(run, bits, low));
            }
            add_piece(run, side, mir_mix(number, low));
        }
    }
}

static bool starts_before(mir_place a, mir_place b)
{
    return a.base != b.base ? a.base < b.base : a.offset < b.offset;
}

/* Appends to the merged ranges, running together those that overlap. */
static void add_range(join *run, range next)
{
    mir_joiner *space = run->space;
    range *last = space->merged.count ? &space->merged.items[space->merged.count - 1] : NULL;
    uint64_t gap = last ? (uint64_t)mir_distance(last->cell.place, next.cell.place) : 0;
    if (!last || last->cell.place.base != next.cell.place.base || gap >= (uint64_t)last->size) {
        *MIR_PUSH(run->terms->arena, &space->merged) = next;
        return;
    }
    last->varies = true;
    last->cell.hidden |= next.cell.hidden;
    if ((int64_t)gap + next.size > last->size)
        last->size = (int64_t)gap + next.size;
}

static void merge_cells(join *run, int side, const mir_cells *cells, bool first)
{
    mir_joiner *space = run->space;
    const range *known = space->ranges[side].items;
    unsigned known_count = space->ranges[side].count;
    space->merged.count = 0;
    for (unsigned i = 0, j = 0; i < known_count || j < cells->count;) {
        const mir_cell *cell = j < cells->count ? &cells->items[j] : NULL;
        range next;
        if (cell && (i == known_count || starts_before(cell->place, known[i].cell.place))) {
            next = (range){*cell, mir_cell_size(cell), !first};
            j++;
        } else {
            next = known[i++];
            bool same = cell && !starts_before(next.cell.place, cell->place) &&
                        cell->value == next.cell.value;
            next.varies |= !same;
            next.cell.hidden |= same && cell->hidden;
            j += same;
        }
        add_range(run, next);
    }
    __typeof__(space->merged) spare = space->ranges[side];
    space->ranges[side] = space->merged;
    space->merged = spare;
}

static void cut_cells(join *run, int side)
{
    mir_joiner *space = run->space;
    space->ranges[side].count = 0;
    for (unsigned e = 0; e < run->count; e++)
        if (space->ranges[side].count || run->incoming[e]->cells[side].count)
            merge_cells(run, side, &run->incoming[e]->cells[side], e == 0);
    for (unsigned i = 0; i < space->ranges[side].count; i++) {
        const range *bytes = &space->ranges[side].items[i];
        uint64_t bits = bytes->varies ? (uint64_t)bytes->size * 8 : 0;
        for (uint64_t low = 0; low < bits; low += space->unit) {
            const mir_term *address = mir_offset(run->terms, bytes->cell.address, (int64_t)low / 8);
            for (unsigned e = 0; e < run->count; e++)
                *MIR_PUSH(run->terms->arena, &space->inputs) =
                    mir_peek(&run->walk->world, &run->incoming[e]->cells[side],
                             run->incoming[e]->epoch, address, piece_width(run, bits, low));
            add_piece(run, side, address->samples[0].value);
        }
    }
}

/* Linking classes that are not equal, but nearly: one is wider, or more defined. */

static bool is_extension(const join *run, const class *wide, unsigned width, mir_fill fill)
{
    const mir_term *const *inputs = inputs_of(run, wide);
    for (unsigned e = 0; e < run->count; e++) {
        const mir_term *extended =
            mir_resize(run->terms, mir_extract(run->terms, inputs[e], 0, width), wide->width, fill);
        run->walk->world.path = NULL;
        if (!mir_has_undefined(extended) &&
            !mir_plainly_agree(&run->walk->world, extended, inputs[e]))
            return false;
    }
    return true;
}

static bool derives_from(const join *run, uint32_t index, uint32_t ancestor)
{
    while (index != MIR_NONE && index != ancestor)
        index = run->space->classes.items[index].source;
    return index == ancestor;
}

static bool has_one_value(const join *run, const class *of)
{
    const mir_term *const *inputs = inputs_of(run, of);
    for (unsigned e = 1; e < run->count; e++)
        if (inputs[e] != inputs[0])
            return false;
    return true;
}

/* A value looks live in full if it is copied in full, though only part of the copy is read. Once
   the copy is gone, the new version needs only that part. */
static void find_partial_holders(join *run, uint32_t index)
{
    class *classes = run->space->classes.items;
    for (uint32_t i = 0; i < run->space->classes.count; i++) {
        class *new = &classes[i];
        if (!new->in[MIR_BEFORE] && new->source == MIR_NONE &&
            !new->has_undefined &&new->width < classes[index].width &&
            stands_for(run, inputs_of(run, new), inputs_of(run, &classes[index])))
            new->source = index;
    }
}

/* Finds the other places where the new version holds a value of the old one's. */
static void find_holders(join *run, uint32_t index)
{
    class *classes = run->space->classes.items;
    class *old = &classes[index];
    bool held = old->in[MIR_AFTER];
    uint32_t shared = MIR_NONE;
    if (held && !old->has_undefined && old->width == run->space->unit)
        return;
    mir_spend(&run->walk->world, run->space->classes.count / 64);
    for (uint32_t i = 0; i < run->space->classes.count; i++) {
        class *new = &classes[i];
        if (i == index || !new->in[MIR_AFTER] || new->width < old->width ||
            (new->width == old->width && !old->has_undefined) ||
            !stands_for(run, inputs_of(run, old), inputs_of(run, new)))
            continue;
        if (new->in[MIR_BEFORE] || new->source != MIR_NONE || has_one_value(run, new)) {
            if (shared == MIR_NONE && !derives_from(run, i, index))
                shared = i;
            continue;
        }
        new->source = index;
        held = true;
        if (new->width == old->width)
            continue;
        bool zero = is_extension(run, new, old->width, MIR_FILL_ZERO);
        bool sign = is_extension(run, new, old->width, MIR_FILL_SIGN);
        if (zero || sign)
            new->fill = zero ? MIR_FILL_ZERO : MIR_FILL_SIGN;
        old->nonnegative |= zero && sign && !old->has_undefined;
    }
    if (shared != MIR_NONE && (!held || !old->has_undefined))
        old->source = shared;
    else if (held)
        old->in[MIR_AFTER] = true;
    else
        find_partial_holders(run, index);
}

/* The only value that any path defines it with, or null. */
static const mir_term *only_value(const join *run, const class *of)
{
    const mir_term *const *inputs = inputs_of(run, of);
    const mir_term *only = inputs[0];
    for (unsigned e = 1; e < run->count; e++) {
        if (only->op == MIR_TERM_UNDEFINED)
            only = inputs[e];
        else if (inputs[e] != only && inputs[e]->op != MIR_TERM_UNDEFINED)
            return NULL;
    }
    return only;
}

static const mir_term *new_variable(const join *run, const class *of)
{
    const mir_term *const *inputs = inputs_of(run, of);
    const mir_term *root = inputs[0]->root;
    for (unsigned e = 1; e < run->count; e++)
        if (inputs[e]->root != root)
            root = NULL;
    const mir_function *before = run->walk->world.functions[MIR_BEFORE];
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .width = of->width,
                      .source = MIR_SOURCE_JOIN,
                      .number = mir_mix(of->name + (root ? root->id : 0), run->point->id),
                      .root = root,
                      .detail = before->blocks[run->point->old.block].id};
    draft.width -= of->nonnegative;
    return mir_resize(run->terms, mir_intern_term(run->terms, &draft), of->width, MIR_FILL_ZERO);
}

static const mir_term *result_of(const join *run, class *of)
{
    if (of->result)
        return of->result;
    if (has_one_value(run, of))
        return of->result = inputs_of(run, of)[0];
    if (of->source == MIR_NONE) {
        /* What is held nowhere can only be worked out afresh, so it is the same on every path. */
        const mir_term *only = of->in[MIR_AFTER] ? NULL : only_value(run, of);
        return of->result = only ? only : new_variable(run, of);
    }
    const mir_term *source = result_of(run, &run->space->classes.items[of->source]);
    if (source->width >= of->width || of->fill != MIR_FILL_UNDEFINED)
        return of->result = mir_resize(run->terms, source, of->width, of->fill);
    return of->result = mir_concat(run->terms, source,
                                   mir_extract(run->terms, new_variable(run, of), source->width,
                                               of->width - source->width));
}

/* Putting the pieces together again, in the order in which they were cut. */

static const mir_term *next_result(join *run)
{
    piece next = run->space->pieces.items[run->next_piece++];
    return mir_resize(run->terms, result_of(run, &run->space->classes.items[next.class]),
                      next.width, MIR_FILL_UNDEFINED);
}

static mir_value *joined_registers(join *run, int side)
{
    unsigned count = run->point->live[side].count;
    mir_value *values =
        MIR_COPY(run->terms->arena, mir_value, run->incoming[0]->registers[side], count);
    for (unsigned i = 0; i < count; i++) {
        uint32_t bits = varying_bits(run, side, i);
        mir_builder builder;
        for (builder.bits = 0; builder.bits < bits;)
            mir_append_term(run->terms, &builder, next_result(run));
        if (bits)
            values[i] = mir_built(run->terms, &builder);
    }
    return values;
}

static mir_cells joined_cells(join *run, int side)
{
    mir_cells cells = {0};
    const mir_joiner *space = run->space;
    for (unsigned i = 0; i < space->ranges[side].count; i++) {
        const range *bytes = &space->ranges[side].items[i];
        if (!bytes->varies)
            *MIR_PUSH(run->terms->arena, &cells) = bytes->cell;
        for (int64_t done = 0; bytes->varies && done < bytes->size; done += space->unit / 8) {
            const class *of = &space->classes.items[space->pieces.items[run->next_piece].class];
            mir_cell cell = bytes->cell;
            cell.value = next_result(run);
            cell.address = mir_offset(run->terms, cell.address, done);
            cell.place = mir_place_of(cell.address);
            /* A spill slot that holds nothing of the old version's is dead. */
            if (!cell.hidden || of->in[MIR_BEFORE] || of->source != MIR_NONE ||
                has_one_value(run, of) || mir_among_arguments(&run->walk->world, cell.place))
                *MIR_PUSH(run->terms->arena, &cells) = cell;
        }
    }
    return cells;
}

mir_snapshot mir_join(mir_walk *walk, mir_joiner *joiner, const mir_point *point,
                      const mir_snapshot *const *incoming, unsigned count)
{
    join run = {walk, &walk->world.terms, joiner, point, incoming, count, 0};
    mir_snapshot joined = *incoming[0];
    joined.path = NULL;
    if (count == 1)
        return joined;
    if (!joiner->unit)
        joiner->unit = unit_of(mir_walk_machine(walk));
    joiner->pieces.count = joiner->classes.count = joiner->inputs.count = 0;
    mir_map_clear(&joiner->classes_by_hash);
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        cut_registers(&run, side);
        cut_cells(&run, side);
        mir_spend(&walk->world,
                  (uint64_t)count * (point->live[side].count + joiner->ranges[side].count) / 16);
    }
    for (unsigned width = joiner->unit; width > 0; width -= 8)
        for (uint32_t i = 0; i < joiner->classes.count; i++)
            if (joiner->classes.items[i].width == width && joiner->classes.items[i].in[MIR_BEFORE])
                find_holders(&run, i);
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        joined.registers[side] = joined_registers(&run, side);
        joined.cells[side] = joined_cells(&run, side);
    }
    for (unsigned e = 1; e < count; e++)
        if (incoming[e]->epoch != joined.epoch)
            joined.epoch = mir_variable(run.terms, 64, point->id, MIR_SOURCE_MEMORY, 0);
    return joined;
}
