/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whole files: logs, their evidence and suppressions. Whatever fails, these return with errno set:
   not even a limit on the size of files raises a signal. */
#ifndef MIR_PLUGIN_LOG_FILES_H
#define MIR_PLUGIN_LOG_FILES_H

#include <stdbool.h>

#include "core/support/arena.h"

/* Creates the folder and any missing parents. */
bool mir_make_folders(const char *path);

typedef enum mir_write_mode {
    MIR_REPLACE, /* If it fails, no file is left. */
    MIR_APPEND,  /* In one system call, so that writers do not interleave. */
} mir_write_mode;

bool mir_write_file(const char *path, mir_write_mode mode, const char *bytes, size_t length);

/* The contents, followed by a NUL. Null on failure, with EFBIG for more than `limit` bytes. */
char *mir_read_file(mir_arena *arena, const char *path, size_t limit, size_t *length);

#endif
