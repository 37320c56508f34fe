/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the two versions of a function share while they run: their terms, the path, the address
   space, the logs and the budget. */
#ifndef MIR_SEMANTICS_ENVIRONMENT_H
#define MIR_SEMANTICS_ENVIRONMENT_H

#include "core/ir/target.h"
#include "core/memory/memory.h"

/* Why a run is abandoned, besides MIR_BUDGET_EXHAUSTED. */
enum { MIR_CODE_IS_MALFORMED = 1, MIR_VALUE_TOO_WIDE, MIR_PACKET_NOT_MODELLED };

typedef enum mir_operation_kind {
    MIR_OPERATION_DIVISION, /* Its one value says whether it faults. */
    MIR_OPERATION_USE,      /* Its one value is an operand that the insn names only in a USE. */
    MIR_OPERATION_UNKNOWN,  /* An unknown function of values that have undefined bits. */
    MIR_OPERATION_NOTE,     /* What an insn computes, and what its note says that it does. */
} mir_operation_kind;

typedef struct mir_logged_operation {
    mir_operation_kind kind;
    uint8_t side;
    uint32_t count;
    const mir_insn *insn;
    uint64_t name;
    const mir_value *values;
    const mir_term *result;
} mir_logged_operation;

typedef struct mir_register_change {
    mir_value *place;
    mir_value value;
} mir_register_change;

/* What the model cannot say about the insns of one pass. Each may be null. */
typedef struct mir_approximations {
    void *context;
    /* Whether the pass made or replaced an unknown operation like this one. */
    bool (*of_operation)(void *context, const mir_expr *operation);
    /* Whether what an insn writes depends on more than its RTL says. */
    bool (*of_insn)(void *context, const mir_insn *insn);
} mir_approximations;

/* Where a walk starts among many live virtual registers, each gets its value when it is first read.
   If `value` is null, or gives no bits, the register is undefined. */
typedef struct mir_initial_virtuals {
    void *context;
    mir_value (*value)(void *context, uint32_t number);
} mir_initial_virtuals;

enum { MIR_RECENT_WRITERS = 64 };

typedef struct mir_environment {
    mir_arena *arena;
    mir_pool *pool;
    mir_terms terms;
    mir_budget budget;
    mir_path path;
    mir_space space;
    mir_log log;
    MIR_LIST(mir_logged_operation) operations;
    mir_approximations approximations;
    mir_initial_virtuals initial_virtuals;

    uint64_t last_event_id; /* Names the values that the latest event gave. */
    uint32_t calls;         /* Made on this path. */

    const mir_insn *old_writers[MIR_RECENT_WRITERS]; /* The latest, by UID. */
    mir_map written; /* By place and sample: the latest term that the old version wrote. */
    /* How many proofs that a term equals one of those have failed in a row on this walk, and how
       many more are not to be tried. */
    uint32_t failed_matches, skipped_matches;
    uint32_t last_match;      /* The id of the latest that one was proved for. */
    mir_map makers;           /* By id: a bit for each version that has made an approximation. */
    mir_map old_applications; /* The unknown functions of defined operands in the old version. */
    mir_map meanings;         /* By address: what the target says of an unspec. */
    mir_map equivalents;      /* By id: the constant that a note says an invariant term equals. */
    mir_map commuting;   /* By signature: 1 + the two arguments that may be swapped, 8 bits each. */
    mir_map label_names; /* By number: the name that a label shares with others. */
    mir_map float_modes; /* The modes of condition codes that come from floating comparisons. */
    bool has_float_modes;
    bool logs_notes;
    bool renames_registers; /* The pass allocates, so it moves values and computes few anew. */

    MIR_LIST(mir_register_change) register_trail;
    uint32_t trail_floor; /* The length of that trail at the latest checkpoint. */
    mir_cell_trail cell_trail;
} mir_environment;

/* The environment is zeroed. Exhausting its budget jumps to `escape`. */
void mir_open_environment(mir_environment *environment, mir_arena *arena, mir_pool *pool,
                          const mir_function *old, const mir_function *new, jmp_buf *escape);

/* All of an environment that changes along a path. */
typedef struct mir_checkpoint {
    const mir_fact *facts;
    uint64_t last_event_id;
    uint32_t calls, registers, cells, references, first_reference, operations;
} mir_checkpoint;

mir_checkpoint mir_checkpoint_here(mir_environment *environment);
void mir_roll_back(mir_environment *environment, const mir_checkpoint *checkpoint);

/* A value that the latest event, or the insn with this UID, gave. */
mir_value mir_event_result(mir_environment *environment, uint64_t name, uint32_t bits,
                           uint32_t uid);

#endif
