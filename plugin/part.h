/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the loader asks of the part that was built for the running compiler. */
#ifndef MIR_PLUGIN_PART_H
#define MIR_PLUGIN_PART_H

/* A part that returns one of these has changed nothing in the compiler. */
enum {
    MIR_WRONG_COMPILER = -1, /* It was built for another compiler after all. */
    MIR_CANNOT_START = -2,   /* It ran out of memory or crashed. */
};

/* Otherwise it is like plugin_init, and takes the same arguments. The name holds the version of
   this agreement, since parts outlive the loader that they were installed with. */
#define MIR_PART_ENTRY mirverify_part_init_2
#define MIR_PART_ENTRY_NAME "mirverify_part_init_2"

#endif
