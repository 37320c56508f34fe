/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Events: the insns whose running can be seen from outside. Volatile accesses and exits are events
   too, which the log and the cursor stand for. */
#ifndef MIR_SEMANTICS_EVENT_H
#define MIR_SEMANTICS_EVENT_H

#include "core/semantics/state.h"

typedef enum mir_event {
    MIR_NO_EVENT,
    MIR_EVENT_CALL,
    MIR_EVENT_PURE_CALL,
    MIR_EVENT_CONST_CALL,
    MIR_EVENT_FENCE, /* A fence, a blockage, a volatile unspec, or an asm that clobbers memory. */
    MIR_EVENT_VOLATILE_ASM,
    MIR_EVENT_TRAP,
    MIR_EVENT_THROW, /* Any other insn that may throw. */
    MIR_EVENT_COUNT,
} mir_event;

typedef struct mir_event_rule {
    const char *name;
    bool reads_memory, writes_memory; /* All that has escaped. */
    bool is_ordered;                  /* No volatile access may pass it. */
} mir_event_rule;

extern const mir_event_rule mir_events[MIR_EVENT_COUNT];

mir_event mir_event_of(const mir_state *state, const mir_insn *insn);

/* The unspec or asm that makes an insn a fence or a volatile asm, or null. */
const mir_expr *mir_ordering_operation(const mir_state *state, const mir_insn *insn);

/* The insn's TRAP_IF, or null. */
const mir_expr *mir_trap_in(const mir_insn *insn);

#endif
