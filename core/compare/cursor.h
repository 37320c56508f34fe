/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs one version until it stops. */
#ifndef MIR_COMPARE_CURSOR_H
#define MIR_COMPARE_CURSOR_H

#include "core/compare/walk.h"

void mir_advance(mir_walk *walk, int side);

typedef enum mir_event {
    MIR_NO_EVENT,
    MIR_EVENT_CALL,
    MIR_EVENT_TRAP,
    MIR_EVENT_VOLATILE, /* A volatile operation or a barrier. */
    MIR_EVENT_THROW,
} mir_event;

mir_event mir_event_of(mir_walk *walk, int side, const mir_insn *insn);

/* Whether the insn says that it may read or write any memory. */
bool mir_is_barrier(const mir_insn *insn);

/* The first block from `block` on that does more than go to another. */
uint32_t mir_skip_forwarders(const mir_function *function, uint32_t block);

#endif
