/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The temporary folder that a run shares with its build: see plugin/log/run_state.h. Records stay
   there until the build ends, so cleaning the build tree loses none, and any user of the build can
   write them. Its path cannot be guessed or listed, which keeps other users out. */
#ifndef MIR_TOOLS_RUN_SPOOL_H
#define MIR_TOOLS_RUN_SPOOL_H

#include "core/support/arena.h"
#include "plugin/log/run_state.h"

typedef struct spool {
    mir_arena *arena;
    const char *top, *folder; /* `top` holds only `folder`. */
    const char *log;
    mir_run_state *state;
} spool;

/* `library` is the absolute path of the library to preload. False, with errno set, if it fails. */
bool create_spool(spool *self, mir_arena *arena, const char *library);

/* Adds a file that the whole build can read, and returns its path, or null with errno set. */
const char *add_to_spool(const spool *self, const char *name, const char *bytes, size_t length);

/* From now on, compiles log straight to `folder`. `log` then names what they logged before. */
bool redirect_spool(spool *self, const char *folder);

/* Adds the files under `from` to those under `to`, with their modes. Links are not followed. False,
   with errno set, if any could not be copied. */
bool copy_logs(mir_arena *arena, const char *from, const char *to);

#endif
