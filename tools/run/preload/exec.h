/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands in for each function of libc that starts a program, and corrects LD_PRELOAD on the way:
   this library is put back if the build dropped it, and taken out for a program that cannot load
   it. */
#ifndef MIR_TOOLS_RUN_PRELOAD_EXEC_H
#define MIR_TOOLS_RUN_PRELOAD_EXEC_H

/* Like execv, but the program does not get this library. */
int exec_unwatched(const char *path, char *const *arguments);

#endif
