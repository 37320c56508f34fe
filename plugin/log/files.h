/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whole files: logs, their evidence and suppressions. Whatever fails, these return with errno set:
   not even a limit on the size of files raises a signal. */
#ifndef MIR_PLUGIN_LOG_FILES_H
#define MIR_PLUGIN_LOG_FILES_H

#include <stdbool.h>

#include "core/support/arena.h"

/* Creates the folder and any missing parents. */
bool mir_make_folders(const char *path);

enum {
    MIR_REPLACE = 0,      /* If it fails, no file is left. */
    MIR_APPEND = 1 << 0,  /* In one system call, so that writers do not interleave. */
    MIR_PRIVATE = 1 << 1, /* If the file is new, only its owner can read it. */
    MIR_CREATE = 1 << 2,  /* Fails if the name exists, even as a link. */
};

bool mir_write_file(const char *path, unsigned mode, const char *bytes, size_t length);

/* Whether the file exists and, by its mode or that of a folder above it, not everyone can read it.
 */
bool mir_is_private(const char *path);

/* With a leading ~ or ~/ replaced by $HOME: no shell does that after '=' in an option. Null for
   ~USER, and if there is no $HOME. */
const char *mir_expand_home(mir_arena *arena, const char *path);

/* The contents, followed by a NUL. Null on failure, with EFBIG for more than `limit` bytes. */
char *mir_read_file(mir_arena *arena, const char *path, size_t limit, size_t *length);

#endif
