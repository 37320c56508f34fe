/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells from a program's file what LD_PRELOAD will do to it. Nothing here allocates, since it runs
   between vfork and exec. */
#ifndef MIR_TOOLS_RUN_PRELOAD_PROGRAM_H
#define MIR_TOOLS_RUN_PRELOAD_PROGRAM_H

#include <stdbool.h>

typedef enum program_kind {
    PROGRAM_MISSING,    /* It will not start. */
    PROGRAM_ORDINARY,   /* It loads this library. */
    PROGRAM_STATIC,     /* It ignores the variable, and passes it on. */
    PROGRAM_FOREIGN,    /* Its loader is for another machine or libc, and would complain. */
    PROGRAM_PRIVILEGED, /* Its loader drops the variable. */
} program_kind;

typedef struct program_facts {
    program_kind kind;
    bool is_script;
    bool starts_others; /* It has exec, system or the like. Not sought in an ordinary program. */
} program_facts;

/* A script is judged by its interpreter. With `search`, a name with no slash is sought in PATH. */
program_facts inspect_program(const char *name, bool search);

/* Whether this is an ELF program, of any kind, that has exec, system or the like. */
bool can_start_programs(const char *path);

/* Whether the last part of the path is that of a program, such as ssh, that has a server run
   commands. */
bool is_named_like_a_client(const char *path);

/* Whether the last part of the path is cc1, cc1plus, lto1 or the like. */
bool is_named_like_a_compiler(const char *path);

#endif
