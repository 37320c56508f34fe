/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps what is needed to repeat a compile once its build tree is gone: a source file that stands
   alone, and the options for it. */
#ifndef MIR_PLUGIN_UNIT_REPRODUCER_H
#define MIR_PLUGIN_UNIT_REPRODUCER_H

#include <stdbool.h>

#include "core/support/arena.h"

typedef struct mir_compiler_option {
    const char *words[5]; /* At least one, and then null. */
    bool is_input;
} mir_compiler_option;

/* How the compiler proper was started. */
typedef struct mir_invocation {
    MIR_LIST(mir_compiler_option) options; /* The first is the program. */
    const char *language;                  /* As GCC names it: "GNU C17". */
    const char *input;
} mir_invocation;

typedef enum mir_command_kind {
    MIR_WHOLE_COMMAND,
    MIR_PREPROCESSING_COMMAND, /* With nothing that writes a file or loads a plugin. */
    MIR_REPLAY_OPTIONS,        /* What a driver needs to compile the kept source the same way. */
} mir_command_kind;

/* Ends with null. */
const char **mir_command_words(const mir_invocation *invocation, mir_arena *arena,
                               mir_command_kind kind);

/* One of the two is set. */
typedef struct mir_reproducer {
    const char *name;   /* Of the file in the folder. */
    const char *absent; /* Why there is none. */
} mir_reproducer;

mir_reproducer mir_keep_source(const mir_invocation *invocation, mir_arena *arena,
                               const char *folder, bool is_private);

#endif
