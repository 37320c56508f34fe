/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What `mirverify run` shares with the processes of its build. It keeps a temporary folder with the
   files named here. The preloaded library finds that folder from its own path, and names it in
   MIRVERIFY_RUN for the plugin, so nothing depends on the environment that a build passes on. */
#ifndef MIR_PLUGIN_LOG_RUN_STATE_H
#define MIR_PLUGIN_LOG_RUN_STATE_H

#include <limits.h>
#include <stdint.h>

#define MIR_RUN_VARIABLE "MIRVERIFY_RUN"

#define MIR_RUN_SETTINGS "settings" /* The value of MIRVERIFY for each compiler. */
#define MIR_RUN_STATE "state"       /* A mir_run_state. */
#define MIR_RUN_LOG "log"           /* A log folder that every user may write. */

/* Two links to the preloaded library. AddressSanitizer refuses to start unless the name of the
   first library that is loaded holds "libasan.so". The second link is for an environment that had
   lost the first: under that name the library removes itself from the program's view of it. */
#define MIR_RUN_PRELOAD "mirverify-before-libasan.so"
#define MIR_RUN_HIDDEN_PRELOAD "hidden-" MIR_RUN_PRELOAD

/* Why a program of the build could not be followed. */
typedef enum mir_escape_reason {
    MIR_ESCAPE_NONE,
    MIR_ESCAPE_NO_PLUGINS,  /* A compiler that cannot load any plugin. */
    MIR_ESCAPE_NO_LOADER,   /* A compiler that cannot load mirverify.so. */
    MIR_ESCAPE_UNREACHABLE, /* Started where the run's folder is out of reach. */
    /* The rest may not compile at all, so the user can trust them. */
    MIR_ESCAPE_FOREIGN,    /* A program for another machine or libc, which can start others. */
    MIR_ESCAPE_PRIVILEGED, /* A set-user-ID program that can start others. */
    MIR_ESCAPE_NO_LIBC,    /* A static or Go program that can start others. */
    MIR_ESCAPE_CLIENT,     /* It has a server run commands. */
    MIR_ESCAPE_JIT,        /* It is linked with libgccjit. */
    MIR_ESCAPE_REASON_COUNT,
    MIR_ESCAPE_FIRST_TRUSTABLE = MIR_ESCAPE_FOREIGN,
} mir_escape_reason;

typedef struct mir_escape {
    uint32_t reason; /* mir_escape_reason */
    char program[508];
} mir_escape;

enum { MIR_ESCAPES_NAMED = 64, MIR_MAX_TRUSTED = 64 };

/* Each process maps it, so counting needs neither disk space nor a path that it can still reach.
   Any user of the build can write it: readers do not count on its strings being terminated. */
typedef struct mir_run_state {
    uint32_t records; /* Those that the compilers have tried to write. */
    uint32_t escape_count;
    int32_t write_error; /* The errno of a record that could not be written, or 0. */
    char id[128];
    char package[PATH_MAX];                      /* For a compile that finds no name of its own. */
    char trusted[MIR_MAX_TRUSTED][NAME_MAX + 1]; /* The globs of --trust. The rest are empty. */
    mir_escape escapes[MIR_ESCAPES_NAMED];
} mir_run_state;

/* Null if it cannot be opened for writing. */
mir_run_state *mir_map_run_state(const char *folder);

#endif
