/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a function of integer instructions, by their effects, on values of up to 64 bits. It is
   strict: whatever the IR leaves undefined is a fault, and so is a read after a kill. */
#ifndef MIR_TESTSUITE_INTERPRETER_H
#define MIR_TESTSUITE_INTERPRETER_H

#include "core/ir/target.h"

enum { MEMORY_SIZE = 256 };

/* Addresses wrap around the memory. */
typedef struct run_result {
    const char *fault; /* Or null. */
    uint64_t result;   /* The first result register. */
    uint8_t memory[MEMORY_SIZE];
} run_result;

/* The arguments and the memory come from the seed, and are often at the edge of a range. */
run_result interpret(mir_arena *arena, const mir_function *function, uint64_t seed);

bool same_result(const run_result *left, const run_result *right);

#endif
