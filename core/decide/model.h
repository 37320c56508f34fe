/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Models: the inputs that a search may change, and the values that terms then have.

   An input is a variable, an aligned word of a memory, or the result of an unknown function for
   given arguments. Inputs fall into 64 groups by a hash. Each value is cached with the groups that
   it was computed from, so a change makes only a few values stale. For decide/ alone. */
#ifndef MIR_DECIDE_MODEL_H
#define MIR_DECIDE_MODEL_H

#include "core/decide/decide.h"
#include "core/terms/operation.h"

enum { MIR_INPUT_GROUPS = 64 };

/* The bits of an input that a search has chosen. The others follow from the seed. */
typedef struct mir_input {
    uint64_t value, chosen;
} mir_input;

typedef struct mir_change {
    uint64_t key;
    mir_input before;
} mir_change;

typedef struct mir_assignment {
    const mir_term *term;
    uint64_t value;
} mir_assignment;

/* What a model knows of one term. */
typedef struct mir_cell {
    union {
        mir_bits bits;
        /* Of a store: an earlier state, and a Bloom filter of the addresses written since. */
        struct {
            const mir_term *checkpoint;
            uint64_t written;
        };
    };
    uint64_t groups;
    uint32_t epoch;    /* When it was last known to be right, or 0. */
    uint32_t distance; /* Of a store: from its checkpoint. */
} mir_cell;

struct mir_model {
    mir_decider *decider;
    mir_arena *arena;
    uint64_t seed, random;
    mir_map inputs;     /* By key. */
    mir_map placements; /* The addresses of placed variables by id, and the slots that they fill. */
    MIR_LIST(mir_change) changes; /* Those that can be undone, oldest first. */
    /* While `watching`, the loads and opaque operations whose values changed, with their old ones.
     */
    MIR_LIST(mir_assignment) displaced;
    bool watching;

    MIR_LIST(mir_cell *) pages;
    MIR_LIST(const mir_term *) pending;
    uint32_t epoch; /* Goes up with each change. */
    uint32_t changed_at[MIR_INPUT_GROUPS];
    uint64_t changed_since[MIR_INPUT_GROUPS]; /* For the latest epochs, the groups. */
};

/* A seeded random number below `limit`, or of 64 bits if that is 0. */
static inline uint64_t mir_random(mir_model *model, uint64_t limit)
{
    uint64_t random = mir_mix(model->seed, ++model->random);
    return limit ? random % limit : random;
}

static inline uint64_t mir_group_of(uint64_t key)
{
    return (uint64_t)1 << key % MIR_INPUT_GROUPS;
}

mir_input mir_input_at(const mir_model *model, uint64_t key);
/* Chooses the bits in `mask`. */
void mir_set_input(mir_model *model, uint64_t key, uint64_t value, uint64_t mask);
/* Undoes changes until `count` are left. */
void mir_undo_changes(mir_model *model, unsigned count);
uint64_t mir_placement_of(mir_model *model, const mir_term *variable);
/* Gives a placed variable its address, before anything that depends on it is evaluated. */
void mir_place(mir_model *model, const mir_term *variable, uint64_t address);

/* The cell of `term`, if it is up to date. */
mir_cell *mir_current_cell(mir_model *model, const mir_term *term);
mir_cell *mir_cell_of(mir_model *model, const mir_term *term);

/* Whether the value of `term` depends on any input. */
bool mir_is_adjustable(mir_model *model, const mir_term *term);
mir_operands mir_operands_in(mir_model *model, const mir_term *term);

static inline bool mir_is_input(const mir_term *term)
{
    return mir_is_free(term) && !term->placed;
}

/* The input that is the value of `term` for the arguments that it has now. */
uint64_t mir_input_key(mir_model *model, const mir_term *term);

/* Where one byte of memory comes from. */
typedef struct mir_byte_source {
    const mir_term *term; /* A value that was stored, or null for an input. */
    uint64_t key;
    unsigned shift; /* The byte's lowest bit in that term or input. */
} mir_byte_source;

/* Gives the source of each byte of a load, from its least significant. If no store writes any of
   them, it returns the state of memory under the stores, and otherwise null. */
const mir_term *mir_trace_load(mir_model *model, const mir_term *load, mir_byte_source *sources);

#endif
