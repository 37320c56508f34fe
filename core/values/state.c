/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/state.h"

#include "core/ir/meaning.h"
#include "core/values/operation.h"

void mir_start_state(mir_state *state, mir_world *world, int side)
{
    const mir_function *function = world->functions[side];
    *state = (mir_state){.world = world, .function = function, .side = side};
    state->registers = MIR_NEW(world->arena, mir_value, function->register_limit);
    state->listed = MIR_NEW(world->arena, bool, function->machine->register_count);
}

static void put_cell(mir_state *state, unsigned index, mir_cell cell)
{
    mir_cells *cells = &state->cells;
    (void)MIR_PUSH(state->world->arena, cells);
    memmove(cells->items + index + 1, cells->items + index,
            (cells->count - 1 - index) * sizeof cell);
    cells->items[index] = cell;
}

static void take_cell(mir_state *state, unsigned index)
{
    mir_cells *cells = &state->cells;
    cells->count--;
    memmove(cells->items + index, cells->items + index + 1,
            (cells->count - index) * sizeof *cells->items);
}

static inline mir_change *record(mir_state *state, int kind, uint32_t index)
{
    mir_change *change = MIR_PUSH(state->world->arena, &state->world->trail);
    change->state = state;
    change->index = index;
    change->kind = kind;
    return change;
}

void mir_insert_cell(mir_state *state, unsigned index, mir_cell cell)
{
    record(state, MIR_INSERTED_CELL, index);
    put_cell(state, index, cell);
}

void mir_remove_cell(mir_state *state, unsigned index)
{
    record(state, MIR_REMOVED_CELL, index)->cell = state->cells.items[index];
    take_cell(state, index);
}

void mir_undo(mir_world *world, unsigned length)
{
    while (world->trail.count > length) {
        const mir_change *change = &world->trail.items[--world->trail.count];
        if (change->kind == MIR_CHANGED_REGISTER)
            change->state->registers[change->index] = change->value;
        else if (change->kind == MIR_INSERTED_CELL)
            take_cell(change->state, change->index);
        else
            put_cell(change->state, change->index, change->cell);
    }
}

static unsigned flags_of(const mir_state *state, uint32_t number)
{
    const mir_machine *machine = state->function->machine;
    return number < machine->register_count ? machine->registers[number].flags : 0;
}

mir_value mir_entry_value(mir_state *state, uint32_t number)
{
    const mir_machine *machine = state->function->machine;
    mir_terms *terms = &state->world->terms;
    unsigned flags = flags_of(state, number);
    uint32_t bits = machine->registers[number].size * 8U;
    if (flags & MIR_REGISTER_ZERO)
        return mir_integer(terms, 64, 0);
    if (bits > MIR_MAX_VALUE_BITS)
        bits = MIR_MAX_VALUE_BITS;
    if ((flags & MIR_REGISTER_STACK) && bits > 80)
        bits = 80;
    bool frame = number == machine->stack_pointer ||
                 (number == machine->frame_pointer &&
                  (state->function->abi.flags & MIR_FUNCTION_FRAME_POINTER));
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .source = frame ? MIR_SOURCE_FRAME : MIR_SOURCE_ENTRY,
                      .invariant = number == machine->pic_register,
                      .detail = number};
    mir_builder builder;
    for (builder.bits = 0; builder.bits < bits;) {
        draft.width = bits - builder.bits < 64 ? bits - builder.bits : 64;
        draft.number = mir_mix(number, builder.bits);
        mir_append_term(terms, &builder, mir_intern_term(terms, &draft));
    }
    return mir_built(terms, &builder);
}

static bool is_constant_register(const mir_state *state, uint32_t number)
{
    unsigned flags = flags_of(state, number);
    return (flags & MIR_REGISTER_ZERO) ||
           (state->world->constant_pic && (flags & MIR_REGISTER_FIXED) &&
            number == state->function->machine->pic_register);
}

static const mir_term *settle(const mir_state *state, const mir_term *term)
{
    while (term->op == MIR_TERM_SELECT) {
        mir_truth truth = mir_truth_of(state->world, term->args[0]);
        if (state->guard && mir_atom_of(state->guard) == term->args[0])
            truth = state->guard == term->args[0] ? MIR_TRUE : MIR_FALSE;
        if (truth == MIR_OPEN)
            break;
        term = term->args[truth == MIR_TRUE ? 1 : 2];
    }
    return term;
}

static void store_register(mir_state *state, uint32_t number, mir_value value)
{
    record(state, MIR_CHANGED_REGISTER, number)->value = state->registers[number];
    state->registers[number] = value;
    if (number < state->function->machine->register_count && !state->listed[number]) {
        state->listed[number] = true;
        *MIR_PUSH(state->world->arena, &state->written) = number;
    }
}

mir_value mir_get_register(mir_state *state, uint32_t number)
{
    if (number >= state->function->register_limit)
        return (mir_value){0};
    mir_value value = state->registers[number];
    if (value.bits == 0) {
        unsigned flags = flags_of(state, number);
        if ((flags & (MIR_REGISTER_FIXED | MIR_REGISTER_GLOBAL | MIR_REGISTER_ZERO)) &&
            !(flags & MIR_REGISTER_FLAGS)) {
            value = mir_entry_value(state, number);
            store_register(state, number, value);
        }
    } else if (value.bits <= 64) {
        value.word = settle(state, value.word);
    }
    return value;
}

void mir_assign_register(mir_state *state, uint32_t number, mir_value value)
{
    if (number < state->function->register_limit && !is_constant_register(state, number))
        store_register(state, number, value);
}

mir_value mir_convert_float(mir_terms *terms, mir_value value, uint32_t bits)
{
    /* Rounding is not modelled: passes drop conversions that the hardware makes for free. */
    const mir_term *first = mir_word(value, 0);
    if (first->op == MIR_TERM_CONVERT && first->number >> 8 == value.bits) {
        mir_value source = mir_scalar(first->args[0]);
        if (first->count == 2)
            source = mir_insert(terms, source, 64, mir_scalar(first->args[1]));
        const mir_term *second = value.bits > 64 ? value.words[1] : first;
        if (second->op == MIR_TERM_CONVERT && second->args[0] == first->args[0])
            value = source;
    }
    if (value.bits == bits)
        return value;
    mir_term draft = {.op = MIR_TERM_CONVERT, .count = mir_word_count(value)};
    for (unsigned i = 0; i < draft.count; i++)
        draft.args[i] = mir_word(value, i);
    mir_builder builder;
    for (builder.bits = 0; builder.bits < bits;) {
        draft.width = bits - builder.bits < 64 ? bits - builder.bits : 64;
        draft.number = mir_conversion(value.bits, bits, builder.bits / 64);
        mir_append_term(terms, &builder, mir_fold(terms, &draft));
    }
    return mir_built(terms, &builder);
}

/* The bit where the share of the i-th register of a REG starts. */
static uint32_t share_start(const mir_state *state, const mir_expr *reg, uint32_t i, uint32_t share)
{
    const mir_machine *machine = state->function->machine;
    const mir_meaning_hooks *hooks = state->function->target->meaning;
    bool high_first = hooks && hooks->high_part_first ? hooks->high_part_first(machine, reg)
                                                      : machine->registers_big_endian;
    return (high_first ? reg->span - 1 - i : i) * share;
}

static uint32_t share_bits(const mir_expr *reg)
{
    return (reg->mode->size + reg->span - 1) / reg->span * 8;
}

mir_value mir_read_reg(mir_state *state, const mir_expr *reg)
{
    mir_terms *terms = &state->world->terms;
    uint32_t number = (uint32_t)reg->number;
    uint32_t bits = mir_mode_bits(state, reg->mode);
    if (reg->span <= 1) {
        mir_value value =
            number < state->function->register_limit ? state->registers[number] : (mir_value){0};
        if (value.bits - 1 >= 64 || value.word->op == MIR_TERM_SELECT)
            value = mir_get_register(state, number);
        if (value.bits == bits)
            return value;
        if (reg->mode->kind == MIR_MODE_FLOAT && (flags_of(state, number) & MIR_REGISTER_FLOAT) &&
            mir_is_float_format(value.bits) && value.bits < 128 && mir_is_float_format(bits))
            return mir_convert_float(terms, value, bits);
        return mir_slice(terms, value, 0, bits);
    }
    uint32_t share = share_bits(reg);
    mir_builder builder;
    builder.bits = 0;
    for (uint32_t i = 0; i < reg->span && builder.bits < bits; i++) {
        uint32_t holder = number + share_start(state, reg, i, 1);
        mir_value part = mir_get_register(state, holder);
        unsigned flags = reg->mode->kind == MIR_MODE_INT ? 0 : flags_of(state, holder);
        uint32_t format = (flags & MIR_REGISTER_STACK) && share > 80 ? 80 : share;
        if ((flags & MIR_REGISTER_FLOAT) && (format == 64 || format == 80) &&
            mir_is_float_format(part.bits) && part.bits < format)
            part = mir_convert_float(terms, part, format);
        uint32_t left = bits - builder.bits;
        mir_append_value(terms, &builder, mir_slice(terms, part, 0, left < share ? left : share));
    }
    return mir_built(terms, &builder);
}

void mir_write_reg(mir_state *state, const mir_expr *reg, mir_value value)
{
    uint32_t number = (uint32_t)reg->number;
    const mir_machine *machine = state->function->machine;
    /* Whatever a pass puts in the PIC register is taken to be right, but for part of an address. */
    if (number == machine->pic_register && reg->span == 1 &&
        reg->mode->size < machine->pointer_size) {
        store_register(state, number, value);
        return;
    }
    if (reg->span <= 1) {
        mir_assign_register(state, number, value);
        return;
    }
    uint32_t share = share_bits(reg);
    for (uint32_t i = 0; i < reg->span; i++) {
        uint32_t low = share_start(state, reg, i, share);
        uint32_t left = value.bits > low ? value.bits - low : 0;
        mir_assign_register(
            state, number + i,
            mir_slice(&state->world->terms, value, low, left < share ? left : share));
    }
}
