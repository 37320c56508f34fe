/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The states in which the two versions start. */
#ifndef MIR_COMPARE_ENTRY_H
#define MIR_COMPARE_ENTRY_H

#include "core/compare/walk.h"

/* Gives the soft registers their values, which never change. */
void mir_define_soft_registers(mir_walk *walk);

/* Does that, and says where the incoming arguments and the pass's new slots are. */
void mir_lay_out_frame(mir_walk *walk);

/* Sets the other registers, and memory, as they are on entry, and starts the walk there. */
void mir_start_at_entry(mir_walk *walk);

/* What the caller has left in a hard register that it expects back. That may be an argument. */
mir_value mir_value_on_entry(mir_walk *walk, uint32_t number);

#endif
