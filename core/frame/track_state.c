/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/frame/track_state.h"

uint32_t mir_link_register(const mir_function *function)
{
    const mir_expr *place = function->abi.return_address;
    return place && place->code == MIR_REG && place->span ? (uint32_t)place->number : MIR_NONE;
}

static mir_tracked find_known(const mir_track_state *state, uint32_t reg)
{
    for (uint32_t i = 0; i < state->known_count; i++)
        if (state->known[i].reg == reg)
            return state->known[i].value;
    return (mir_tracked){0};
}

mir_tracked mir_register_value(const mir_machine *machine, const mir_track_state *state,
                               uint32_t reg)
{
    if (reg == machine->stack_pointer)
        return state->stack_pointer;
    if (mir_is_intact(state, reg))
        return (mir_tracked){.kind = MIR_TRACKED_ENTRY, .size = UINT8_MAX, .base = reg};
    if (machine->registers[reg].flags & MIR_REGISTER_ZERO)
        return (mir_tracked){.kind = MIR_TRACKED_CONSTANT, .size = UINT8_MAX};
    return find_known(state, reg);
}

static bool is_own_value(const mir_function *function, uint32_t reg, mir_tracked value)
{
    if (value.kind != MIR_TRACKED_ENTRY || value.base != reg || value.offset)
        return false;
    uint32_t needed = reg == mir_link_register(function) ? function->machine->pointer_size
                                                         : function->abi.convention->preserved[reg];
    uint32_t size = function->machine->registers[reg].size;
    return value.size == UINT8_MAX || value.size >= needed || value.size >= size;
}

/* Makes room by forgetting a constant or an address, which a frame seldom depends on for long. */
static bool evict(const mir_machine *machine, mir_track_state *state)
{
    for (uint32_t i = 0; i < state->known_count; i++) {
        const mir_tracked_register *known = &state->known[i];
        if (known->value.kind <= MIR_TRACKED_STACK && known->reg != machine->frame_pointer) {
            mir_forget_register(state, known->reg);
            return true;
        }
    }
    return false;
}

void mir_set_register(const mir_function *function, mir_track_state *state, uint32_t reg,
                      mir_tracked value)
{
    mir_forget_register(state, reg);
    if (is_own_value(function, reg, value))
        state->intact[reg / 64] |= (uint64_t)1 << (reg % 64);
    else if (value.kind != MIR_TRACKED_UNKNOWN &&
             (state->known_count < MIR_TRACK_KNOWN || evict(function->machine, state)))
        state->known[state->known_count++] = (mir_tracked_register){reg, value};
}

static bool overlaps(const mir_tracked_slot *slot, mir_tracked address, uint64_t size)
{
    uint64_t distance = (uint64_t)slot->offset - (uint64_t)address.offset;
    return slot->base == address.base && (distance < size || -distance < slot->size);
}

const mir_tracked_slot *mir_slot_at(const mir_track_state *state, mir_tracked address)
{
    for (uint32_t i = 0; address.kind == MIR_TRACKED_STACK && i < state->slot_count; i++)
        if (overlaps(&state->slots[i], address, 1))
            return &state->slots[i];
    return NULL;
}

void mir_set_slot(mir_arena *arena, mir_track_state *state, mir_tracked address, uint32_t size,
                  mir_tracked value)
{
    uint32_t untouched = 0;
    while (untouched < state->slot_count && !overlaps(&state->slots[untouched], address, size))
        untouched++;
    if (untouched == state->slot_count && value.kind == MIR_TRACKED_UNKNOWN)
        return;
    mir_tracked_slot *slots = MIR_NEW_RAW(arena, mir_tracked_slot, state->slot_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->slot_count; i++)
        if (!overlaps(&state->slots[i], address, size))
            slots[count++] = state->slots[i];
    if (value.kind != MIR_TRACKED_UNKNOWN && count < MIR_TRACK_SLOTS)
        slots[count++] = (mir_tracked_slot){address.base, size, address.offset, value};
    state->slots = slots;
    state->slot_count = count;
}

static void forget_clobbered(const mir_function *function, mir_track_state *state,
                             const uint16_t *preserved)
{
    const uint16_t *own = function->abi.convention->preserved;
    for (uint32_t word = 0; word < MIR_TRACK_REGISTERS / 64; word++) {
        for (uint64_t bits = state->intact[word]; bits; bits &= bits - 1) {
            uint32_t reg = word * 64 + (uint32_t)__builtin_ctzll(bits);
            if (!preserved[reg] || preserved[reg] < own[reg])
                state->intact[word] &= ~(bits & -bits);
        }
    }
    for (uint32_t i = state->known_count; i-- > 0;)
        if (!preserved[state->known[i].reg])
            state->known[i] = state->known[--state->known_count];
}

void mir_apply_call(const mir_frame_track *track, mir_track_state *state,
                    const mir_convention *convention)
{
    const mir_function *function = track->function;
    forget_clobbered(function, state, convention->preserved);
    const uint32_t reach = UINT32_MAX / 2;
    mir_tracked top = mir_tracked_plus(state->stack_pointer, function->abi.stack_bias);
    if (!function->machine->stack_grows_up)
        top = mir_tracked_plus(top, -(int64_t)reach);
    mir_set_slot(track->arena, state, top, reach, (mir_tracked){0});
}

mir_track_state *mir_copy_state(mir_arena *arena, const mir_track_state *state)
{
    mir_track_state *copy = MIR_NEW_RAW(arena, mir_track_state, 1);
    *copy = *state;
    copy->known = MIR_NEW_RAW(arena, mir_tracked_register, state->known_count);
    for (uint32_t i = 0; i < state->known_count; i++)
        copy->known[i] = state->known[i];
    return copy;
}

static bool has_slot(const mir_track_state *state, const mir_tracked_slot *wanted, uint32_t hint)
{
    for (uint32_t i = 0; i < state->slot_count; i++) {
        const mir_tracked_slot *slot = &state->slots[(hint + i) % state->slot_count];
        if (slot->base == wanted->base && slot->offset == wanted->offset)
            return slot->size == wanted->size && mir_same_tracked(slot->value, wanted->value);
    }
    return false;
}

static bool join_slots(mir_arena *arena, mir_track_state *into, const mir_track_state *other)
{
    if (into->slots == other->slots)
        return false;
    uint32_t count = 0;
    while (count < into->slot_count && has_slot(other, &into->slots[count], count))
        count++;
    if (count == into->slot_count)
        return false;
    mir_tracked_slot *slots = MIR_COPY(arena, mir_tracked_slot, into->slots, into->slot_count);
    for (uint32_t i = count + 1; i < into->slot_count; i++)
        if (has_slot(other, &slots[i], i))
            slots[count++] = slots[i];
    into->slots = slots;
    into->slot_count = count;
    return true;
}

/* A register that was decoded or lost on one path, and is no worse on the other, stays so. */
static bool is_in_doubt(mir_tracked value)
{
    return value.kind >= MIR_TRACKED_ENCODED;
}

static bool join_known(mir_track_state *into, const mir_track_state *other)
{
    bool changed = false;
    for (uint32_t i = into->known_count; i-- > 0;) {
        const mir_tracked_register *known = &into->known[i];
        if (!mir_same_tracked(known->value, find_known(other, known->reg)) &&
            !(is_in_doubt(known->value) && mir_is_intact(other, known->reg))) {
            into->known[i] = into->known[--into->known_count];
            changed = true;
        }
    }
    return changed;
}

static void adopt_doubts(mir_arena *arena, mir_track_state *into, const mir_track_state *other)
{
    for (uint32_t i = 0; i < other->known_count; i++) {
        if (!is_in_doubt(other->known[i].value) || !mir_is_intact(into, other->known[i].reg) ||
            into->known_count == MIR_TRACK_KNOWN)
            continue;
        mir_tracked_register *known =
            MIR_NEW_RAW(arena, mir_tracked_register, into->known_count + 1);
        memcpy(known, into->known, into->known_count * sizeof *known);
        known[into->known_count++] = other->known[i];
        into->known = known;
    }
}

bool mir_join_states(mir_arena *arena, mir_track_state *into, const mir_track_state *other)
{
    bool changed = join_known(into, other);
    adopt_doubts(arena, into, other);
    for (uint32_t word = 0; word < MIR_TRACK_REGISTERS / 64; word++) {
        changed |= (into->intact[word] & ~other->intact[word]) != 0;
        into->intact[word] &= other->intact[word];
    }
    return join_slots(arena, into, other) || changed;
}
