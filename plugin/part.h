/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the loader asks of the part that was built for the running compiler. */
#ifndef MIR_PLUGIN_PART_H
#define MIR_PLUGIN_PART_H

/* A part that finds itself in another compiler after all returns this, having done nothing. */
enum { MIR_WRONG_COMPILER = -1 };

/* Otherwise it is like plugin_init, and takes the same arguments. The name holds the version of
   this agreement, since parts outlive the loader that they were installed with. */
#define MIR_PART_ENTRY mirverify_part_init_1
#define MIR_PART_ENTRY_NAME "mirverify_part_init_1"

#endif
