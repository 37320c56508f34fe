/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A cache would replay a compile without the plugin, and another machine would not have it. These
   variables make each compile really run, and run here. */
#ifndef MIR_TOOLS_RUN_BYPASSES_H
#define MIR_TOOLS_RUN_BYPASSES_H

typedef struct bypass {
    const char *program, *variable, *value;
} bypass;

static const bypass bypasses[] = {{"ccache", "CCACHE_DISABLE", "1"},
                                  {"sccache", "SCCACHE_RECACHE", "1"},
                                  {"distcc", "DISTCC_HOSTS", "localhost"},
                                  {"icecc", "ICECC", "no"}};
enum { BYPASS_COUNT = sizeof bypasses / sizeof *bypasses };

#endif
