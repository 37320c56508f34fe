/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A plain interpreter of the machine IR, with real bytes for memory and a mask of undefined bits
   for each value. It judges the comparison and the reference passes, and shares no code with them.
   A run leaves a record of all that could be seen from outside the function. */
#ifndef MIR_TESTSUITE_INTERPRETER_H
#define MIR_TESTSUITE_INTERPRETER_H

#include "testsuite/interpreter/inputs.h"

typedef enum run_end {
    RUN_GOES_ON,
    RUN_EXITS, /* By a return, a trap, or a call that does not come back. */
    RUN_FAULTS,
    RUN_TOO_LONG,
    RUN_DECLINED, /* It met something that the interpreter lacks. */
} run_end;

/* A value that an event shows: an argument, a result, an address or a saved register. */
typedef struct observation {
    const char *name;
    uint64_t key; /* Two events show the same thing if the name and the key are equal. */
    value shown;
    bool optional; /* Nothing outside is sure to depend on it. */
} observation;

typedef struct byte_value {
    uint8_t bits, undefined;
} byte_value;

/* A byte that was written since the last call. */
typedef struct written_byte {
    uint64_t address;
    byte_value before, after;
    bool in_frame, is_private;
} written_byte;

typedef enum event_kind {
    EVENT_CALL,
    EVENT_VOLATILE_LOAD,
    EVENT_VOLATILE_STORE,
    EVENT_TRAP,
    EVENT_EXIT,
} event_kind;

typedef struct event {
    event_kind kind;
    MIR_LIST(observation) observations;
    MIR_LIST(written_byte) written; /* Empty for a volatile access. */
    bool frame_escaped;             /* An address in the frame has left the function. */
} event;

/* A byte that is read or written. */
typedef struct touch {
    uint64_t address;
    uint32_t calls; /* The number of calls before it. */
    bool mapped;    /* It lies in the live stack or in a symbol's known bytes. */
} touch;

/* A byte of the frame that callees read and write, from call number `calls` on. */
typedef struct escaped_byte {
    uint64_t address;
    uint32_t calls;
} escaped_byte;

typedef struct run {
    run_end end;
    const char *cause; /* Why it faults or is declined. */
    /* The first time that an undefined value chose a path, an address or a divisor: what it chose,
       and the number of events before that. */
    const char *undefined_choice;
    unsigned events_before_choice;
    bool breaks_premise;  /* It writes read-only bytes, or is given a pointer into its own frame. */
    bool invented_values; /* It used a value that a witness cannot give. */
    unsigned steps;
    MIR_LIST(event) events;
    MIR_LIST(touch) touches;
    MIR_LIST(escaped_byte) escaped;
} run;

typedef struct run_options {
    unsigned most_steps;
    /* A read of a register that is unset or killed is a fault, and so is a shift out of range. */
    bool strict;
    bool division_wraps; /* The least number divided by -1 is itself, and does not fault. */
    /* In a run of NEW, the run of OLD, which says what parts of the frame the callees reach. */
    const run *old;
} run_options;

run *interpret(mir_arena *arena, const mir_function *function, const inputs *given,
               run_options options);

#endif
