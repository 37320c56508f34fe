/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes the text form. docs/mir.md describes it. */
#ifndef MIR_TEXT_PRINT_H
#define MIR_TEXT_PRINT_H

#include "core/ir/target.h"

/* Growing text. It always ends with a NUL that `length` does not count, once anything is in it. */
typedef struct mir_text {
    mir_arena *arena;
    char *bytes;
    size_t length, capacity;
} mir_text;

/* Appends a whole file, from its version line to its end marker. Every location that is to be
   kept has its file, line and column filled in. */
void mir_print_function(mir_text *text, const mir_function *function);

/* One line each, with no newline, for messages. */
const char *mir_show_insn(mir_arena *arena, const mir_machine *machine, const mir_insn *insn);
const char *mir_show_expr(mir_arena *arena, const mir_machine *machine, const mir_expr *expr);
/* With no mode: "$ax" or "%7". */
const char *mir_show_register(mir_arena *arena, const mir_machine *machine, uint32_t number);

#endif
