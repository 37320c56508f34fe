/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A GCC that has been moved from where it was configured, as conda's have, or that runs in its
   build tree, prefers its own programs to those in COMPILER_PATH. Such a driver gets a wrapper that
   names the launchers with -B. The wrappers stay, since a build may remember their paths. */
#ifndef MIR_TOOLS_RUN_DRIVERS_H
#define MIR_TOOLS_RUN_DRIVERS_H

#include "core/support/arena.h"

/* Wraps those that are in PATH, that `command` starts with, or that a variable such as CC names, in
   the environment or in `command`, and changes these to suit. COMPILER_PATH is already set. */
void wrap_moved_drivers(mir_arena *arena, const char *launchers, const char *folder,
                        char **command);

#endif
