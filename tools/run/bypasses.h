/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A cache would replay a compile without the plugin, and another machine would not have it. These
   variables make each compile really run, and run here. */
#ifndef MIR_TOOLS_RUN_BYPASSES_H
#define MIR_TOOLS_RUN_BYPASSES_H

#include <stddef.h>

typedef struct bypass {
    const char *program; /* A pattern. A copy or a hard link of ccache has a driver's name. */
    const char *variable, *value;
    const char *opposite; /* A variable that would undo it, or null. */
} bypass;

static const bypass bypasses[] = {
    {"@(ccache|*@(cc|++)?(-*))", "CCACHE_DISABLE", "1", "CCACHE_NODISABLE"},
    {"sccache", "SCCACHE_RECACHE", "1", NULL},
    {"distcc", "DISTCC_HOSTS", "localhost", NULL},
    {"icecc", "ICECC", "no", NULL}};
enum { BYPASS_COUNT = sizeof bypasses / sizeof *bypasses };

#endif
