/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/frame/state.h"

static mir_tracked find_value(const mir_track_state *state, uint32_t reg)
{
    if (mir_is_intact(state, reg))
        return (mir_tracked){.kind = MIR_TRACKED_ENTRY, .size = UINT8_MAX, .base = reg};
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
    if (machine->registers[reg].flags & MIR_REGISTER_ZERO)
        return (mir_tracked){.kind = MIR_TRACKED_CONSTANT, .size = UINT8_MAX};
    return find_value(state, reg);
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
        if (known->value.kind <= MIR_TRACKED_STACK && known->reg != machine->frame_pointer &&
            known->value.origin != MIR_BASE_SHADOW) {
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
    return slot->base == address.base && mir_ranges_overlap((mir_range){slot->offset, slot->size},
                                                            (mir_range){address.offset, size});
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
        if (!preserved[state->known[i].reg] &&
            !(function->machine->registers[state->known[i].reg].flags & MIR_REGISTER_SHADOW))
            state->known[i] = state->known[--state->known_count];
}

void mir_apply_call(mir_arena *arena, const mir_function *function, mir_track_state *state,
                    const mir_convention *convention)
{
    forget_clobbered(function, state, convention->preserved);
    const uint32_t reach = UINT32_MAX / 2;
    mir_tracked top = mir_tracked_plus(state->stack_pointer, function->abi.stack_bias);
    if (!function->machine->stack_grows_up)
        top = mir_tracked_plus(top, -(int64_t)reach);
    mir_set_slot(arena, state, top, reach, (mir_tracked){0});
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

/* Different values may both come from one entry value, unless both are plain. */
static mir_tracked join_values(mir_tracked left, mir_tracked right)
{
    if (mir_same_tracked(left, right))
        return left;
    bool plain = left.kind <= MIR_TRACKED_ENTRY && right.kind <= MIR_TRACKED_ENTRY;
    return mir_approximate(plain ? 0 : mir_entry_sources(left) & mir_entry_sources(right));
}

static bool join_known(mir_track_state *into, const mir_track_state *other)
{
    bool changed = false;
    for (uint32_t i = into->known_count; i-- > 0;) {
        mir_tracked_register *known = &into->known[i];
        mir_tracked joined = join_values(known->value, find_value(other, known->reg));
        changed |= !mir_same_tracked(joined, known->value);
        known->value = joined;
        if (joined.kind == MIR_TRACKED_UNKNOWN)
            *known = into->known[--into->known_count];
    }
    return changed;
}

/* Joins the registers that are intact in `into` and not in `other`. */
static void join_intact(mir_arena *arena, mir_track_state *into, const mir_track_state *other)
{
    for (uint32_t i = 0; i < other->known_count && into->known_count < MIR_TRACK_KNOWN; i++) {
        uint32_t reg = other->known[i].reg;
        if (!mir_is_intact(into, reg))
            continue;
        mir_tracked joined = join_values(find_value(into, reg), other->known[i].value);
        if (joined.kind == MIR_TRACKED_UNKNOWN)
            continue;
        mir_tracked_register *known =
            MIR_NEW_RAW(arena, mir_tracked_register, into->known_count + 1);
        memcpy(known, into->known, into->known_count * sizeof *known);
        known[into->known_count++] = (mir_tracked_register){reg, joined};
        into->known = known;
    }
}

bool mir_join_states(mir_arena *arena, mir_track_state *into, const mir_track_state *other)
{
    bool changed = join_known(into, other);
    join_intact(arena, into, other);
    for (uint32_t word = 0; word < MIR_TRACK_REGISTERS / 64; word++) {
        changed |= (into->intact[word] & ~other->intact[word]) != 0;
        into->intact[word] &= other->intact[word];
    }
    return join_slots(arena, into, other) || changed;
}
