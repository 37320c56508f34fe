/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a function's unwind directives as an unwinder does: in layout order, whatever the flow of
   control. A *row* is what they say at one place. */
#ifndef MIR_CHECKS_UNWIND_ROWS_H
#define MIR_CHECKS_UNWIND_ROWS_H

#include "core/ir/function.h"

typedef enum mir_rule_kind {
    MIR_RULE_OFFSET,     /* Saved at the call frame address plus `offset`. */
    MIR_RULE_REGISTER,   /* Saved in the REG `value`. */
    MIR_RULE_EXPRESSION, /* Saved at the address `value`. */
    MIR_RULE_UNKNOWN,
} mir_rule_kind;

/* Where the caller's value of a register is. A register with no rule still holds it. */
typedef struct mir_unwind_rule {
    uint32_t reg;
    mir_rule_kind kind;
    int64_t offset;
    const mir_expr *value;
} mir_unwind_rule;

typedef struct mir_unwind_row {
    /* The call frame address is `reg` plus `offset`, or with MIR_NONE, `expression` if known. */
    uint32_t reg;
    int64_t offset;
    const mir_expr *expression;
    const mir_unwind_rule *rules; /* Immutable, and in order of register. */
    uint32_t rule_count;
    bool incomplete; /* It has rules that name no register of the machine. */
} mir_unwind_row;

typedef struct mir_unwinder {
    const mir_function *function;
    mir_arena *arena;
    mir_unwind_row row;
    uint32_t last_register; /* That the call frame address was taken from. */
    MIR_LIST(mir_unwind_row) remembered;
} mir_unwinder;

mir_unwinder mir_start_unwinder(mir_arena *arena, const mir_function *function);
/* Does nothing if the insn is not a directive. */
void mir_run_directive(mir_unwinder *unwinder, const mir_insn *insn);

#endif
