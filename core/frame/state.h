/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the frame tracker knows at one point: of the stack pointer, the registers and the slots. */
#ifndef MIR_FRAME_STATE_H
#define MIR_FRAME_STATE_H

#include "core/frame/value.h"

typedef struct mir_tracked_register {
    uint32_t reg;
    mir_tracked value;
} mir_tracked_register;

typedef struct mir_tracked_slot {
    uint32_t base, size;
    int64_t offset;
    mir_tracked value;
} mir_tracked_slot;

enum { MIR_TRACK_REGISTERS = 256, MIR_TRACK_KNOWN = 32, MIR_TRACK_SLOTS = 192 };

/* Only entry values and saved stack pointers are followed into slots. */
typedef struct mir_track_state {
    mir_tracked stack_pointer;
    int64_t pushed; /* Bytes of arguments, by the last note. */
    /* The registers that hold all that the function must preserve of their entry values. */
    uint64_t intact[MIR_TRACK_REGISTERS / 64];
    const mir_tracked_slot *slots; /* Immutable, and shared between states. */
    uint32_t slot_count, known_count;
    mir_tracked_register *known; /* The other registers that are not unknown. */
} mir_track_state;

static inline bool mir_is_intact(const mir_track_state *state, uint32_t reg)
{
    return state->intact[reg / 64] >> (reg % 64) & 1;
}

/* The stack pointer with the pushed arguments dropped. */
static inline mir_tracked mir_settled_stack_pointer(const mir_machine *machine,
                                                    const mir_track_state *state)
{
    uint64_t pushed = (uint64_t)state->pushed;
    return mir_tracked_plus(state->stack_pointer,
                            (int64_t)(machine->stack_grows_up ? -pushed : pushed));
}

mir_tracked mir_register_value(const mir_machine *machine, const mir_track_state *state,
                               uint32_t reg);
/* The slot that holds the byte at `address`, or null. */
const mir_tracked_slot *mir_slot_at(const mir_track_state *state, mir_tracked address);

static inline void mir_forget_register(mir_track_state *state, uint32_t reg)
{
    state->intact[reg / 64] &= ~((uint64_t)1 << (reg % 64));
    for (uint32_t i = 0; i < state->known_count; i++) {
        if (state->known[i].reg == reg) {
            state->known[i] = state->known[--state->known_count];
            return;
        }
    }
}

/* `state` has room for MIR_TRACK_KNOWN registers. */
void mir_set_register(const mir_function *function, mir_track_state *state, uint32_t reg,
                      mir_tracked value);
/* Forgets the registers that a call destroys, and the slots beyond the stack pointer. */
void mir_apply_call(mir_arena *arena, const mir_function *function, mir_track_state *state,
                    const mir_convention *convention);
/* An unknown `value` only forgets what was there. */
void mir_set_slot(mir_arena *arena, mir_track_state *state, mir_tracked address, uint32_t size,
                  mir_tracked value);

/* The copy has no room for more registers. */
mir_track_state *mir_copy_state(mir_arena *arena, const mir_track_state *state);
/* Keeps in `into` the registers and slots that `other` has too. Returns whether it lost any. */
bool mir_join_states(mir_arena *arena, mir_track_state *into, const mir_track_state *other);

#endif
