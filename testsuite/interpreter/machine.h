/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The state of a run, and the parts of the interpreter that work on it. */
#ifndef MIR_TESTSUITE_INTERPRETER_MACHINE_H
#define MIR_TESTSUITE_INTERPRETER_MACHINE_H

#include "testsuite/interpreter/interpreter.h"

typedef struct register_cell {
    value contents;
    bool set;
} register_cell;

/* A write that waits for the end of its step. */
typedef struct pending_write {
    const mir_expr *place;
    uint64_t address;  /* If the place is in memory. */
    unsigned position; /* The first bit, if the place is a bit field. */
    value contents;
} pending_write;

typedef struct machine {
    mir_arena *arena;
    const mir_function *function;
    const inputs *given;
    run_options options;
    run *record;
    register_cell *registers;
    const register_cell *on_entry; /* The hard registers, before any prologue. */
    MIR_LIST(pending_write) pending;
    uint32_t calls;
    uint64_t junk_count;

    mir_map memory;                /* From an address to its cell. */
    MIR_LIST(uint64_t) written;    /* The addresses written since the last call. */
    MIR_LIST(uint64_t) frame_used; /* The addresses in the frame that have a cell. */
    uint64_t stack_limit;          /* Bytes of the frame below this hold nothing. */
    bool frame_escaped;
} machine;

static inline uint64_t low_word(const value *contents)
{
    return (uint64_t)contents->halves[0].bits;
}

static inline value defined_value(uint64_t bits)
{
    return (value){{{bits, 0}}};
}

/* expression.c */

/* Ends the run, unless it has ended already. */
void stop(machine *cpu, run_end end, const char *cause);
void note_undefined_choice(machine *cpu, const char *choice);
value undefined_value(machine *cpu);
/* `context` is the mode of a constant. Bits beyond the mode are zero. */
value evaluate(machine *cpu, const mir_expr *expr, const mir_mode *context);
/* Evaluates a condition on which control depends. */
bool holds(machine *cpu, const mir_expr *condition);
uint64_t address_of(machine *cpu, const mir_expr *mem);
void prepare_write(machine *cpu, const mir_expr *place, value contents);
void commit_writes(machine *cpu);

/* memory.c */

bool in_frame(const machine *cpu, uint64_t address);
value load(machine *cpu, const mir_expr *mem, uint64_t address);
void store(machine *cpu, const mir_expr *mem, uint64_t address, value contents);
/* Reads or writes a byte for someone other than the function. */
byte_value peek(machine *cpu, uint64_t address);
void poke(machine *cpu, uint64_t address, byte_value contents);
/* The bytes of the frame from `first` up to `end` become undefined. */
void spoil_frame(machine *cpu, uint64_t first, uint64_t end);
/* Says that a callee gets this value, which may point into the frame. */
void hand_out(machine *cpu, uint64_t pointer);
/* Appends an event. The pointer is good until the next one. */
event *add_event(machine *cpu, event_kind kind);
void observe(machine *cpu, event *seen, observation what);
/* Shows memory to a call, a trap or an exit. */
void show_memory(machine *cpu, event *seen);
/* Lets the latest callee write the parts of the frame that have escaped. */
void write_escaped_frame(machine *cpu);

/* boundary.c */

void enter_function(machine *cpu);
void make_call(machine *cpu, const mir_insn *insn, const mir_expr *effect, value callee);
void exit_function(machine *cpu, bool has_results);

#endif
