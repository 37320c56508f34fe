/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The commands of the tool. Each gets the arguments from its own name on, and returns the exit
   status. */
#ifndef MIR_TOOLS_COMMAND_H
#define MIR_TOOLS_COMMAND_H

enum {
    STATUS_CLEAN = 0,
    STATUS_FINDINGS = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_UNDECIDED = 3,
};

#define COMMAND(name, arguments, summary) int name##_command(int argc, char **argv);
#include "tools/commands.def"
#undef COMMAND

/* Prints "mirverify: MESSAGE" and the running command's usage. Returns STATUS_BAD_INPUT. */
int usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
