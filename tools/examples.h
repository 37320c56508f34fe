/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The failing example of each check. They are the tests that are named for the checks: ID.mir, or
   ID.before.mir and ID.after.mir. The build makes this table from them. */
#ifndef MIR_TOOLS_EXAMPLES_H
#define MIR_TOOLS_EXAMPLES_H

typedef struct example {
    const char *file, *text;
} example;

/* Ends with nulls. */
extern const example examples[];

#endif
