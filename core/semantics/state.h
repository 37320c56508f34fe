/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The registers and memory of one version of a function. Every change can be rolled back, so that
   a walk can return to a branch and take the other way. */
#ifndef MIR_SEMANTICS_STATE_H
#define MIR_SEMANTICS_STATE_H

#include "core/semantics/environment.h"

/* A write that waits for the end of its step. */
typedef struct mir_write {
    const mir_insn *insn;
    const mir_expr *place;   /* A REG or MEM. */
    const mir_term *address; /* Of a MEM. */
    const mir_term *guard;   /* Or null. */
    mir_value value;
    uint32_t low; /* With `partial`, the bit where `value` goes. The rest is kept. */
    bool partial;
} mir_write;

/* A word that an insn wrote. */
typedef struct mir_written {
    const mir_insn *insn;
    const mir_term *value;
} mir_written;

typedef struct mir_state {
    mir_environment *environment;
    mir_terms *terms;
    const mir_function *function;
    int side; /* Only MIR_OLD's attributes and notes are taken on trust. */

    mir_value *registers;
    MIR_LIST(uint32_t) used; /* The hard registers that have ever been given a value. */
    uint32_t *trailed_at; /* For each of those, 1 plus the index of its last entry in the trail. */
    mir_memory memory;
    mir_map pool; /* By the id of a base: the entries of the constant pool, once `has_pool`. */
    bool has_pool;
    MIR_LIST(mir_written) journal; /* Of the path, in a search for a witness. */

    /* The step being run. */
    const mir_insn *insn;
    mir_expr_list effects; /* As the target says they really are. */
    const mir_term *guard;
    uint32_t first_reference; /* The first in the log that the insn made. */
    MIR_LIST(mir_write) writes;
    MIR_LIST(mir_value) inputs; /* Of its volatile operations. */
    const mir_term
        *call_inputs; /* A digest of all that a const or pure call's results depend on. */
    bool is_event;
    bool undefined_behaviour; /* It stored through an undefined address, or divided by 0. */
} mir_state;

/* A state in which every register is undefined. Its memory has no chain yet. */
void mir_start_state(mir_state *state, mir_environment *environment, int side);

static inline unsigned mir_register_flags(const mir_state *state, uint32_t number)
{
    const mir_machine *machine = state->function->machine;
    return number < machine->register_count ? machine->registers[number].flags : 0;
}

/* Variables for what a hard register holds where a walk starts. */
mir_value mir_initial_value(mir_state *state, uint32_t number, mir_source source, unsigned traits);
mir_value mir_initial_pseudo(mir_state *state, uint32_t number, uint32_t bits, mir_source source,
                             unsigned traits);

/* A whole register, without the choices that the path has settled. */
mir_value mir_get_register(mir_state *state, uint32_t number);
void mir_assign_register(mir_state *state, uint32_t number, mir_value value);

/* What a register holds once it is given a value of this mode, and the reverse. */
mir_value mir_as_in_register(mir_state *state, const mir_mode *mode, mir_value value);
mir_value mir_from_register(mir_state *state, const mir_mode *mode, mir_value contents);

/* The register that an entry of the trail is about, or MIR_NONE if it is the other version's. */
static inline uint32_t mir_changed_register(const mir_state *state,
                                            const mir_register_change *change)
{
    size_t index = ((uintptr_t)change->place - (uintptr_t)state->registers) / sizeof(mir_value);
    return index < state->function->register_limit ? (uint32_t)index : MIR_NONE;
}

/* A REG, in its mode. */
mir_value mir_read_reg(mir_state *state, const mir_expr *reg);
void mir_write_reg(mir_state *state, const mir_expr *reg, mir_value value);

/* Null if the machine has none. */
const mir_term *mir_stack_pointer(mir_state *state);
/* For this value of the stack pointer, the lowest address that a signal handler leaves alone. Null
   if the stack does not grow down. */
const mir_term *mir_stack_limit(const mir_state *state, const mir_term *pointer, bool red_zone);

/* The bits of a mode that hold its value. */
static inline uint32_t mir_mode_bits(const mir_state *state, const mir_mode *mode)
{
    if (mode->size <= 8)
        return mode->size * 8;
    if (mode->size > MIR_MAX_VALUE_BITS / 8)
        mir_abandon(&state->environment->budget, MIR_VALUE_TOO_WIDE);
    if (mode->precision == 80 && mode->kind == MIR_MODE_FLOAT && mode->size >= 10 &&
        !state->function->machine->big_endian)
        return 80;
    return mode->size * 8;
}

/* Converts the narrower of two floating values to the format of the wider. */
void mir_widen_to_one_format(const mir_state *state, mir_value *a, mir_value *b);

/* The MIR_ALLOW_ flags that the old version's licences give. */
unsigned mir_float_allowances(const mir_state *state);

#endif
