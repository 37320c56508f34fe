/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Changing, copying and joining the tracker's states. For the tracker's own files. */
#ifndef MIR_FRAME_TRACK_STATE_H
#define MIR_FRAME_TRACK_STATE_H

#include "core/frame/track.h"

static inline bool mir_same_tracked(mir_tracked left, mir_tracked right)
{
    return left.kind == right.kind && left.base == right.base && left.offset == right.offset &&
           left.size == right.size;
}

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
void mir_apply_call(const mir_frame_track *track, mir_track_state *state,
                    const mir_convention *convention);
/* An unknown `value` only forgets what was there. */
void mir_set_slot(mir_arena *arena, mir_track_state *state, mir_tracked address, uint32_t size,
                  mir_tracked value);

/* The copy has no room for more registers. */
mir_track_state *mir_copy_state(mir_arena *arena, const mir_track_state *state);
/* Keeps in `into` the registers and slots that `other` has too. Returns whether it lost any. */
bool mir_join_states(mir_arena *arena, mir_track_state *into, const mir_track_state *other);

#endif
