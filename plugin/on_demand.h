/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For the loader, when no installed part suits the compiler: finds one in a cache, and under
   `mirverify run` builds it there if it is missing. */
#ifndef MIR_PLUGIN_ON_DEMAND_H
#define MIR_PLUGIN_ON_DEMAND_H

#include "core/support/arena.h"

typedef struct mir_part_search {
    const char *home;        /* The folder of mirverify.so. */
    const char *name;        /* VERSION-SUM of the running compiler. */
    const void *in_compiler; /* The address of any initialised data of its executable. */
    bool may_build;
    /* Why there is no part, and what to do. They are set only if the search learns of a cause. */
    const char *reason, *advice;
} mir_part_search;

/* The path of the part, or null. */
const char *mir_find_cached_part(mir_arena *arena, mir_part_search *search);

#endif
