/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the condition of a block's closing jump implies for the items in the block. */
#ifndef MIR_FRAME_CONDITIONS_H
#define MIR_FRAME_CONDITIONS_H

#include "core/ir/function.h"

typedef enum mir_certainty { MIR_SKIPPED, MIR_RUNS, MIR_MAY_RUN } mir_certainty;

/* Whether a predicated item or annulled slot runs, if the closing jump is `taken` or not. */
mir_certainty mir_item_certainty(const mir_block *block, uint32_t index, bool taken);

/* If the block moves the stack pointer and loops on itself until that reaches a register, as a
   loop of stack probes does, that register. Otherwise MIR_NONE. */
uint32_t mir_probe_loop_limit(const mir_function *function, uint32_t block);

/* True if the block is a loop of a prologue that takes the same step from the stack pointer and
   from a count of the bytes still to allocate. Their difference is the same after any number of
   turns, so one turn stands for all. */
bool mir_is_counted_probe_loop(const mir_function *function, uint32_t block);

#endif
