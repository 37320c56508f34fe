/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the two versions of a function share while they are run side by side: their terms, the
   path being followed, what is known of memory, and the budget.

   Memory is modelled in one scenario: addresses that differ by a constant are in one object, and
   any others never overlap. compare/order.h questions the moves that this would let through. */
#ifndef MIR_VALUES_WORLD_H
#define MIR_VALUES_WORLD_H

#include "core/ir/target.h"
#include "core/values/trial.h"
#include "core/values/value.h"

/* An address, by its samples: `base` is the same for addresses a constant apart. */
typedef struct mir_place {
    uint64_t base;
    int64_t offset;
} mir_place;

static inline mir_place mir_place_of(const mir_term *address)
{
    uint64_t first = address->samples[0].value;
    return (mir_place){(first - address->samples[1].value) & mir_mask(address->width),
                       mir_signed(first, address->width)};
}

/* How far `place` lies after `origin`, which has the same base. */
static inline int64_t mir_distance(mir_place origin, mir_place place)
{
    return (int64_t)((uint64_t)place.offset - (uint64_t)origin.offset);
}

/* Up to eight bytes that were stored. */
typedef struct mir_cell {
    mir_place place;
    const mir_term *address;
    const mir_term *value;
    const mir_insn *insn;
    uint32_t object; /* The variable that it is part of, or 0. */
    bool hidden;     /* No callee can reach it. */
} mir_cell;

/* Sorted by place, and with no overlaps. */
typedef MIR_LIST(mir_cell) mir_cells;

/* What the pass did to the insns. It is worked out only when asked. */
typedef struct mir_pass_oracle {
    void *context;
    /* Whether an insn of the new version is more than an old one, moved, copied or renamed. */
    bool (*made)(void *context, const mir_insn *insn);
    /* Whether it made or deleted shifts by a variable count, whose range it may then know better
     * than RTL. */
    bool (*rewrote_shifts)(void *context);
} mir_pass_oracle;

typedef struct mir_world {
    mir_arena *arena;
    mir_pool *pool;
    mir_terms terms;
    mir_bench bench;
    mir_pass_oracle pass;
    const mir_function *functions[2];

    const mir_fact *path;
    uint64_t moment; /* Names the values that the latest call or volatile operation gave. */

    mir_map frame_bases;       /* Bases that point into the stack. */
    mir_map read_only_bases;   /* Bases that some access has called read-only. */
    mir_map equivalents;       /* By term id: the constant that the compiler says a term equals. */
    mir_map commuting;         /* By signature: opaque operations whose arguments may be swapped. */
    mir_map meanings;          /* By address: what the target says of an unspec. */
    mir_map agreements;        /* Pairs of terms that agree on every path. */
    const mir_term *arguments; /* Where the incoming stack arguments start, or null. */
    const mir_term *constant_memory;
    const mir_term *entry_memory; /* In which the frame is still undefined. */
    mir_cells constants;          /* The constant pools, once `constants_loaded`. */
    bool constants_loaded;
    mir_map
        table_names; /* By label, once `tables_named`: what jump tables that merge are called. */
    bool tables_named;
    /* The PIC register is taken to hold one value, whatever the code does to set it up. */
    bool constant_pic;
    bool cut_short; /* The path leaves a loop early, so any of the frame might have been written. */
    bool used_path; /* Some agreement rested on a condition that both versions test. */

    MIR_LIST(struct mir_change) trail;

    uint64_t steps, step_limit;
    const char *reason; /* Why it gave up. */
    jmp_buf *escape;
} mir_world;

enum { MIR_BEFORE, MIR_AFTER };

void mir_give_up(mir_world *world, const char *reason) __attribute__((noreturn));

/* Budgets count steps, so that verdicts repeat. */
static inline void mir_spend(mir_world *world, uint64_t steps)
{
    world->steps += steps;
    if (world->steps + world->bench.work / 16 > world->step_limit)
        mir_give_up(world, "the step budget ran out");
}

/* How many facts have been learnt that could change the terms of a run. */
static inline uint32_t mir_knowledge(const mir_world *world)
{
    return world->read_only_bases.count + world->equivalents.count + world->commuting.count;
}

static inline bool mir_in_frame(const mir_world *world, mir_place place)
{
    return mir_map_get(&world->frame_bases, place.base).number != 0;
}

void mir_note_frame(mir_world *world, const mir_term *address);
bool mir_among_arguments(const mir_world *world, mir_place place);

/* The constant that the compiler has said `term` equals, or else `term`. */
const mir_term *mir_equivalent(mir_world *world, const mir_term *term);

void mir_assume(mir_world *world, const mir_term *condition, bool binding);

typedef enum mir_truth { MIR_FALSE, MIR_TRUE, MIR_OPEN } mir_truth;

/* What a condition is, if it is constant or the path lists it. */
mir_truth mir_truth_of(const mir_world *world, const mir_term *condition);

/* Identifies an opaque operation, whatever its arguments. */
uint64_t mir_signature(const mir_expr *expr);

#endif
