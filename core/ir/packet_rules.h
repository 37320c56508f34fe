/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A target's rules for the insns that issue together, and for results that arrive late. Every hook
   may be null. */
#ifndef MIR_IR_PACKET_RULES_H
#define MIR_IR_PACKET_RULES_H

#include "core/ir/target.h"

/* A broken rule. */
typedef struct mir_packet_fault {
    const char *phrase;   /* Completes "issues ...", or is null if all is well. */
    const mir_insn *insn; /* The one too many. */
} mir_packet_fault;

struct mir_packet_hooks {
    /* Judges the items of one step. */
    mir_packet_fault (*judge_step)(const mir_machine *machine, const mir_item *items,
                                   uint32_t count);
    /* Whether the machine gives a meaning to two insns of a step that write this register. */
    bool (*may_share_write)(const mir_machine *machine, const mir_insn *first,
                            const mir_insn *second, uint32_t reg);

    /* On a machine with no interlocks: the cycles from this item's issue to the next step's, or 0
       if it takes none. A step takes as long as its longest item. */
    uint32_t (*duration)(const mir_item *item);
    /* The cycles from an insn's issue until its results can be read, or its branch happens. */
    uint32_t (*latency)(const mir_insn *insn);
};

#endif
