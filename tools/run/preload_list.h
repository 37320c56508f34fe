/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Edits the list of libraries in LD_PRELOAD. Nothing here allocates. */
#ifndef MIR_TOOLS_RUN_PRELOAD_LIST_H
#define MIR_TOOLS_RUN_PRELOAD_LIST_H

#include <stdbool.h>

#define PRELOAD_ASSIGNMENT "LD_PRELOAD="

/* Whether the list holds exactly this path. */
bool lists_library(const char *list, const char *path);

/* Copies the list without any run's library, and returns the end of the copy, which is a NUL. `to`
   may be `list`. */
char *copy_other_libraries(char *to, const char *list);

#endif
