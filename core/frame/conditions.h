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

#endif
