/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What two versions of a function get from outside: registers, the addresses of symbols, and
   memory, on entry and after each call. A witness gives some of them, and a seed the rest. */
#ifndef MIR_TESTSUITE_INTERPRETER_INPUTS_H
#define MIR_TESTSUITE_INTERPRETER_INPUTS_H

#include "core/compare/compare.h"
#include "testsuite/interpreter/value.h"

typedef struct placed_symbol {
    const char *name;
    uint64_t address, size; /* The size is 0 if unknown. */
    bool readonly;
} placed_symbol;

/* Where the frame lies. Until there is a prologue, a function starts with these in place. */
typedef struct frame_layout {
    uint64_t entry; /* The stack pointer before the prologue. */
    uint64_t stack, hard_frame, soft_frame, arguments;
} frame_layout;

typedef struct inputs {
    const mir_machine *machine;
    uint64_t seed;
    mir_witness witness;
    frame_layout frame;
    MIR_LIST(placed_symbol) symbols;
    MIR_LIST(int64_t) constants; /* Those of the code, near which inputs are often chosen. */
} inputs;

/* The seed modulo this sets how many numbers of a pointer's size are pointers: none, half or all.
 */
enum { POINTER_SHARES = 3 };

/* Both functions come from one pool. `witness` may be null. */
inputs *choose_inputs(mir_arena *arena, const mir_function *old, const mir_function *new,
                      uint64_t seed, const mir_witness *witness);

uint64_t symbol_address(const inputs *given, const char *name);
/* The symbol whose known bytes include this one, or null. */
const placed_symbol *symbol_at(const inputs *given, uint64_t address);

/* A value of this mode that depends on the seed and the key. Pointers often meet, integers are
   often at the edge of a range, and floats are often zeros, infinities or NaNs. */
value seeded_value(const inputs *given, const mir_mode *mode, uint64_t key);

/* Overwrites the bytes of hard register `number` that the witness gives after this many calls. */
void apply_witness(const inputs *given, uint32_t calls, uint32_t number, value *contents);

/* These give a byte on entry, or as call number `calls` leaves it. They return false if the witness
   does not list it, and if the call does not write it. */
bool witness_byte(const inputs *given, uint32_t calls, uint64_t address, uint8_t *byte);
bool input_byte(const inputs *given, uint32_t calls, uint64_t address, uint8_t *byte);

#endif
