/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/state.h"

#include "core/ir/meaning.h"
#include "core/ir/vector_rules.h"
#include "core/terms/float.h"

enum { STACK_ALIGNMENT_BITS = 2, MOST_ALIGNMENT_BITS = 12 };

void mir_start_state(mir_state *state, mir_environment *environment, int side)
{
    const mir_function *function = environment->space.functions[side];
    *state = (mir_state){.environment = environment,
                         .terms = &environment->terms,
                         .function = function,
                         .side = side,
                         .memory = {.log = &environment->log, .trail = &environment->cell_trail}};
    state->registers = MIR_NEW(environment->arena, mir_value, function->register_limit);
    state->trailed_at = MIR_NEW(environment->arena, uint32_t, function->machine->register_count);
}

static mir_value variables_for(mir_state *state, mir_term draft, uint32_t bits)
{
    mir_builder builder;
    for (builder.bits = 0; builder.bits < bits;) {
        draft.width = bits - builder.bits < 64 ? bits - builder.bits : 64;
        draft.number = mir_mix(draft.detail, builder.bits + draft.source);
        mir_append_term(state->terms, &builder, mir_intern_term(state->terms, &draft));
    }
    return mir_built(state->terms, &builder);
}

/* The low bits of a pointer into the frame that are zero. Allocation puts other registers in the
   place of those that the notes speak of. */
static unsigned aligned_bits_of(const mir_state *state, uint32_t number)
{
    const mir_function *const *functions = state->environment->space.functions;
    const mir_function *old = functions[MIR_OLD];
    for (uint32_t i = 0; !(functions[MIR_NEW]->properties & MIR_NO_VREGS) && i < old->note_count;
         i++) {
        const mir_expr *reg = mir_aligned_register(&old->notes[i]);
        if (reg && reg->number == number)
            return (unsigned)__builtin_ctzll((uint64_t)old->notes[i].value->args[1]->number |
                                             1U << MOST_ALIGNMENT_BITS);
    }
    return state->function->abi.stack_bias ? 0 : STACK_ALIGNMENT_BITS;
}

mir_value mir_initial_value(mir_state *state, uint32_t number, mir_source source, unsigned traits)
{
    unsigned flags = mir_register_flags(state, number);
    uint32_t bits = state->function->machine->registers[number].size * 8U;
    if (flags & MIR_REGISTER_ZERO)
        return mir_integer(state->terms, 64, 0);
    if (bits > MIR_MAX_VALUE_BITS)
        bits = MIR_MAX_VALUE_BITS;
    if ((flags & MIR_REGISTER_STACK) && bits > 80)
        bits = 80;
    if (flags & MIR_REGISTER_SHADOW) {
        source = MIR_SOURCE_FRAME;
        traits = MIR_TRAIT_FRAME;
    }
    mir_term draft = {
        .op = MIR_TERM_VARIABLE, .traits = traits, .source = source, .detail = number};
    if (source == MIR_SOURCE_FRAME) {
        bits = state->environment->space.address_width;
        draft.placed = true;
        draft.aligned_bits = aligned_bits_of(state, number);
    }
    return variables_for(state, draft, bits);
}

mir_value mir_initial_pseudo(mir_state *state, uint32_t number, uint32_t bits, mir_source source,
                             unsigned traits)
{
    mir_term draft = {
        .op = MIR_TERM_VARIABLE, .traits = traits, .source = source, .detail = number};
    return variables_for(state, draft, bits);
}

static const mir_term *without_settled_choices(const mir_state *state, const mir_term *term)
{
    while (term->op == MIR_TERM_SELECT) {
        mir_truth truth = mir_truth_of(&state->environment->path, term->args[0]);
        if (state->guard && mir_atom_of(state->guard) == term->args[0])
            truth = state->guard == term->args[0] ? MIR_TRUE : MIR_FALSE;
        if (truth == MIR_OPEN)
            break;
        term = term->args[truth == MIR_TRUE ? 1 : 2];
    }
    return term;
}

/* Whether a hard register has been changed since the latest checkpoint, so that a roll-back will
   restore it already. */
static bool is_trailed(const mir_state *state, uint32_t number)
{
    const mir_environment *environment = state->environment;
    uint32_t at = state->trailed_at[number];
    return at > environment->trail_floor && at <= environment->register_trail.count &&
           environment->register_trail.items[at - 1].place == &state->registers[number];
}

void mir_assign_register(mir_state *state, uint32_t number, mir_value value)
{
    mir_environment *environment = state->environment;
    bool is_hard = number < state->function->machine->register_count;
    if (number >= state->function->register_limit ||
        (mir_register_flags(state, number) & MIR_REGISTER_ZERO))
        return;
    if (!is_hard || !is_trailed(state, number)) {
        *MIR_PUSH(environment->arena, &environment->register_trail) =
            (mir_register_change){&state->registers[number], state->registers[number]};
        if (is_hard && !state->trailed_at[number])
            *MIR_PUSH(environment->arena, &state->used) = number;
        if (is_hard)
            state->trailed_at[number] = environment->register_trail.count;
    }
    state->registers[number] = value;
}

mir_value mir_get_register(mir_state *state, uint32_t number)
{
    if (number >= state->function->register_limit)
        return (mir_value){0};
    mir_value value = state->registers[number];
    const mir_initial_virtuals *initial = &state->environment->initial_virtuals;
    if (value.bits == 0 && initial->value && number >= state->function->machine->register_count) {
        value = initial->value(initial->context, number);
        mir_assign_register(state, number, value);
    } else if (value.bits == 0) {
        /* A fixed register has a value from the start, which is made when it is first read. */
        unsigned flags = mir_register_flags(state, number);
        if ((flags & (MIR_REGISTER_FIXED | MIR_REGISTER_GLOBAL | MIR_REGISTER_ZERO)) &&
            !(flags & MIR_REGISTER_FLAGS)) {
            value = mir_initial_value(state, number, MIR_SOURCE_REGISTER, 0);
            mir_assign_register(state, number, value);
        }
    } else if (value.bits <= 64) {
        value.word = without_settled_choices(state, value.word);
    }
    return value;
}

unsigned mir_float_allowances(const mir_state *state)
{
    const mir_function *old = state->environment->space.functions[MIR_OLD];
    /* Where the licences are unknown, a proof may use none, and a witness must allow for all. */
    uint32_t licences =
        old->lacks_premises && state->environment->path.model ? UINT32_MAX : old->licences;
    return (licences & MIR_LICENCE_NO_NANS ? MIR_ALLOW_NO_NANS : 0) |
           (licences & MIR_LICENCE_NO_SIGNED_ZEROS ? MIR_ALLOW_NO_SIGNED_ZEROS : 0) |
           (licences & MIR_LICENCE_UNSAFE_MATH ? MIR_ALLOW_CANCELLING | MIR_ALLOW_EXCESS_PRECISION
                                               : 0);
}

void mir_widen_to_one_format(const mir_state *state, mir_value *a, mir_value *b)
{
    if (a->bits > b->bits)
        mir_widen_to_one_format(state, b, a);
    else if (a->bits < b->bits && b->bits < 128 && mir_is_float_format(a->bits) &&
             mir_is_float_format(b->bits))
        *a = mir_convert_float(state->terms, *a, b->bits, mir_float_allowances(state));
}

/* Which share of a REG, counted from the least significant, its i-th register holds. */
static uint32_t share_index(const mir_state *state, const mir_expr *reg, uint32_t i)
{
    const mir_machine *machine = state->function->machine;
    const mir_meaning_hooks *hooks = state->function->target->meaning;
    bool high_first = hooks && hooks->high_part_first ? hooks->high_part_first(machine, reg)
                                                      : machine->registers_big_endian;
    return high_first ? reg->span - 1 - i : i;
}

static uint32_t share_bits(const mir_expr *reg)
{
    return (reg->mode->size + reg->span - 1) / reg->span * 8;
}

/* A register that converts what it holds keeps the format in which it was last written. */
static mir_value in_format(mir_state *state, uint32_t number, mir_value value, uint32_t bits)
{
    if (value.bits != bits && (mir_register_flags(state, number) & MIR_REGISTER_FLOAT) &&
        value.bits < 128 && mir_is_float_format(value.bits) && mir_is_float_format(bits))
        return mir_convert_float(state->terms, value, bits, mir_float_allowances(state));
    return value;
}

/* The i-th register of a REG holds its share with the halves exchanged, if it need not hold that
   share at all. So the share is found only through a REG that starts at the same register. */
static mir_value as_held(mir_state *state, const mir_expr *reg, uint32_t i, mir_value share)
{
    const mir_vector_hooks *vectors = state->function->target->vectors;
    if (i == 0 || !vectors || !vectors->has_unfixed_shares(state->function->machine, reg))
        return share;
    uint32_t half = share_bits(reg) / 2;
    return mir_insert(state->terms, mir_slice(state->terms, share, half, half), half,
                      mir_slice(state->terms, share, 0, half));
}

static mir_value read_several(mir_state *state, const mir_expr *reg, uint32_t bits)
{
    uint32_t share = share_bits(reg);
    mir_builder builder;
    builder.bits = 0;
    for (uint32_t i = 0; i < reg->span && builder.bits < bits; i++) {
        uint32_t holder = (uint32_t)reg->number + share_index(state, reg, i);
        mir_value part = as_held(state, reg, i, mir_get_register(state, holder));
        bool stacked = mir_register_flags(state, holder) & MIR_REGISTER_STACK;
        uint32_t format = stacked && share > 80 ? 80 : share;
        if (reg->mode->kind != MIR_MODE_INT && part.bits < format && format < 128)
            part = in_format(state, holder, part, format);
        uint32_t left = bits - builder.bits;
        mir_append_value(state->terms, &builder,
                         mir_slice(state->terms, part, 0, left < share ? left : share));
    }
    return mir_built(state->terms, &builder);
}

mir_value mir_as_in_register(mir_state *state, const mir_mode *mode, mir_value value)
{
    uint32_t room = mir_footprint_of(state->function->machine, mode);
    if (room == mode->size)
        return value;
    uint32_t bits = mode->element->size * 8;
    mir_builder builder;
    builder.bits = 0;
    for (uint32_t low = 0; low < mode->size * 8; low += bits)
        mir_append_value(state->terms, &builder,
                         mir_slice(state->terms, mir_slice(state->terms, value, low, bits), 0,
                                   bits * room / mode->size));
    return mir_built(state->terms, &builder);
}

mir_value mir_from_register(mir_state *state, const mir_mode *mode, mir_value contents)
{
    uint32_t room = mir_footprint_of(state->function->machine, mode);
    if (room == mode->size)
        return mir_slice(state->terms, contents, 0, mir_mode_bits(state, mode));
    uint32_t bits = mode->element->size * 8;
    mir_builder builder;
    builder.bits = 0;
    for (uint32_t low = 0; low < room * 8; low += bits * room / mode->size)
        mir_append_value(state->terms, &builder, mir_slice(state->terms, contents, low, bits));
    return mir_built(state->terms, &builder);
}

mir_value mir_read_reg(mir_state *state, const mir_expr *reg)
{
    uint32_t number = (uint32_t)reg->number;
    uint32_t bits = mir_mode_bits(state, reg->mode);
    if (reg->span > 1)
        return read_several(state, reg, bits);
    mir_value value =
        number < state->function->register_limit ? state->registers[number] : (mir_value){0};
    if (value.bits - 1 >= 64 || value.word->op == MIR_TERM_SELECT)
        value = mir_get_register(state, number);
    if (reg->mode->kind == MIR_MODE_VECTOR)
        return mir_from_register(state, reg->mode, value);
    if (value.bits == bits)
        return value;
    if (reg->mode->kind == MIR_MODE_FLOAT)
        value = in_format(state, number, value, bits);
    return mir_slice(state->terms, value, 0, bits);
}

void mir_write_reg(mir_state *state, const mir_expr *reg, mir_value value)
{
    uint32_t number = (uint32_t)reg->number;
    if (reg->span <= 1) {
        mir_assign_register(state, number,
                            reg->mode->kind == MIR_MODE_VECTOR
                                ? mir_as_in_register(state, reg->mode, value)
                                : value);
        return;
    }
    uint32_t share = share_bits(reg);
    for (uint32_t i = 0; i < reg->span; i++) {
        uint32_t low = share_index(state, reg, i) * share;
        uint32_t left = value.bits > low ? value.bits - low : 0;
        mir_value part = mir_slice(state->terms, value, low, left < share ? left : share);
        mir_assign_register(state, number + i, as_held(state, reg, i, part));
    }
}

const mir_term *mir_stack_pointer(mir_state *state)
{
    uint32_t number = state->function->machine->stack_pointer;
    unsigned width = state->environment->space.address_width;
    if (number == MIR_NONE)
        return NULL;
    mir_value value = state->registers[number];
    return value.bits == width ? value.word : mir_piece(state->terms, value, 0, width);
}

const mir_term *mir_stack_limit(const mir_state *state, const mir_term *pointer, bool red_zone)
{
    const mir_abi *abi = &state->environment->space.functions[MIR_OLD]->abi;
    if (!pointer || state->function->machine->stack_grows_up)
        return NULL;
    return mir_offset(state->terms, pointer, abi->stack_bias - (int64_t)(red_zone * abi->red_zone));
}
