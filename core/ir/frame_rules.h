/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a target does to its register stack and its frame that no list of effects can say. All else
   is a meaning: see meaning.h. Every hook may be null. */
#ifndef MIR_IR_FRAME_RULES_H
#define MIR_IR_FRAME_RULES_H

#include "core/ir/target.h"

/* Under MIR_REGISTER_STACKED, the lowest MIR_REGISTER_STACK register names the top of the stack,
   the next one the value under it, and so on. An insn then does these things in order: it reads,
   pops `consumed` values, pushes `pushed` undefined ones, writes, and pops `popped`. A CLOBBER or
   a USE of a stack register means nothing. The stack is empty at a call, and along exception and
   abnormal edges. A return leaves the results on it and nothing else. */
typedef struct mir_stack_motion {
    uint8_t consumed, pushed, popped;
} mir_stack_motion;

/* A register window that the prologue opens and each hidden epilogue closes. */
typedef struct mir_register_window {
    uint32_t stack_pointer;  /* The register that holds the caller's while the window is open. */
    uint32_t return_address; /* And the one that holds the return address. */
} mir_register_window;

struct mir_frame_hooks {
    mir_stack_motion (*stack_motion)(const mir_machine *machine, const mir_insn *insn);
    /* Whether this return or tail call is a whole epilogue, which GCC makes up as it prints the
       insn. It takes effect after any delay slots. */
    bool (*is_whole_epilogue)(const mir_function *function, const mir_insn *insn);
    const mir_register_window *window;
    /* A function may add to its own return address, to skip data that follows the call. */
    bool steps_return_address;
};

#endif
