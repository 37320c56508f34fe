/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the parts that are built on demand are kept. A part is code that runs inside the compiler,
   so none is taken from a place that another user can write. */
#ifndef MIR_PLUGIN_PART_CACHE_H
#define MIR_PLUGIN_PART_CACHE_H

#include "core/support/arena.h"

/* Folders beside mirverify.so. */
#define MIR_PART_SOURCE "part-source" /* See part-source.mk. */
#define MIR_SYSTEM_CACHE "cache"      /* Filled by `prepare --system`. */

/* In the folder of a run. The first two are files that hold what the environment said when the run
   started, since a build may change HOME. The third has a cache for each user who has no other. */
#define MIR_RUN_CACHE "cache-path"
#define MIR_RUN_CXX "cxx"
#define MIR_RUN_PARTS "parts"

/* The variable that names the C++ compiler that builds parts. */
#define MIR_CXX_VARIABLE "MIRVERIFY_CXX"

/* The user's cache, which need not exist. Empty if the environment names no absolute path. */
const char *mir_user_cache(mir_arena *arena);

/* Null if only this user and root can change the file or folder, which exists. Otherwise why not.
 */
const char *mir_reason_to_distrust(mir_arena *arena, const char *path);

/* Creates the cache if need be. Null if it is trusted and can be written, and otherwise why not. */
const char *mir_open_cache(mir_arena *arena, const char *cache);

/* Whether this user owns the file or folder, and no other can write it. A link does not count. */
bool mir_is_own_file(const char *path);

/* This user's cache in the folder of a run. It need not exist. */
const char *mir_cache_in_run(mir_arena *arena, const char *run);

#endif
