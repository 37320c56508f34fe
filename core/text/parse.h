/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the text form. docs/mir.md describes it. A function that is read keeps every promise of
   the headers in core/ir, whatever the text was. */
#ifndef MIR_TEXT_PARSE_H
#define MIR_TEXT_PARSE_H

#include "core/ir/target.h"

enum {
    MIR_MAX_FILE_SIZE = 1 << 30,
    MIR_MAX_HARD_REGISTERS = 4096,
    MIR_MAX_VIRTUAL = (1 << 23) - 1,
    MIR_MAX_BYTES = 1 << 15, /* Of a mode or a register. */
};

/* Both count from 1. A column counts bytes. */
typedef struct mir_position {
    uint32_t line, column;
} mir_position;

/* Reads any number of files into one pool. To make one, set the first four members and zero the
   rest. It dies with the pool. */
typedef struct mir_reader {
    mir_pool *pool;
    const mir_target *const *targets; /* Ends with null. */
    const mir_target *default_target; /* For a file that names none. Null for the first. */
    /* Files with equal machines are to share the machine, and each insn that is equal too. */
    bool shares;
    const mir_machine *machine;
    mir_map insns, conventions, codes;
} mir_reader;

/* A function, and where its parts are in the text. It lives in the pool, and its arrays may be
   written to. */
typedef struct mir_source {
    mir_function *function;
    mir_position start;
    const mir_position *blocks;
    const mir_position *const *items; /* By block, then by item. */
    /* If the text is refused. */
    mir_position error_position;
    char error[512];
} mir_source;

/* `text` has a NUL at `length`. Returns false if it is refused, which includes running out of
   memory. */
bool mir_parse(mir_reader *reader, const char *text, size_t length, mir_source *source);

/* Whether two functions from one reader have the same target, data layout and register names, so
   that they can be captures of one function. */
bool mir_comparable(const mir_function *first, const mir_function *second);

#endif
