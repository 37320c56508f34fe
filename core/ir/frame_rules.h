/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a target's instructions do to its register stack and its frame without saying so in their
   effects. Every hook may be null. */
#ifndef MIR_IR_FRAME_RULES_H
#define MIR_IR_FRAME_RULES_H

#include "core/ir/target.h"

/* Under MIR_REGISTER_STACKED, the lowest MIR_REGISTER_STACK register names the top of the stack,
   the next one the value under it, and so on. An insn then does these things in order: it reads,
   pops `consumed` values, pushes `pushed` undefined ones, writes, and pops `popped`. A CLOBBER or
   a USE of a stack register means nothing. The stack is empty at a call, and along exception and
   abnormal edges. A return leaves the results on it and nothing else. */
typedef struct mir_stack_motion {
    uint8_t consumed, pushed, popped;
} mir_stack_motion;

typedef enum mir_implied_kind {
    MIR_IMPLIED_COPY,    /* `reg` becomes register `from` plus `offset`. */
    MIR_IMPLIED_ADD,     /* `reg` becomes its old value plus register `from`. */
    MIR_IMPLIED_SAVE,    /* `size` bytes of `reg` go to the address `from` plus `offset`. */
    MIR_IMPLIED_RESTORE, /* Or come from there. */
    MIR_IMPLIED_RELEASE, /* The insn is a whole epilogue, made up when it is printed. */
    /* `reg` becomes register `from` if that holds a stack address. If not, the same as RELEASE. */
    MIR_IMPLIED_UNWIND,
    MIR_IMPLIED_SUBTRACT, /* `reg` becomes its old value minus register `from`. */
} mir_implied_kind;

typedef struct mir_implied_effect {
    mir_implied_kind kind;
    uint32_t reg, from, size;
    int64_t offset;
} mir_implied_effect;

enum { MIR_MAX_IMPLIED = 40 };

/* Describes an effect that stores a hard register at a register plus a constant, or loads one from
 * there. False if it is anything else. */
static inline bool mir_describe_move(const mir_expr *effect, mir_implied_effect *move)
{
    if (effect->code != MIR_SET)
        return false;
    bool saves = effect->args[0]->code == MIR_MEM;
    const mir_expr *reg = effect->args[saves];
    if (effect->args[!saves]->code != MIR_MEM || reg->code != MIR_REG || reg->span != 1)
        return false;
    const mir_expr *address = effect->args[!saves]->args[0];
    const mir_expr *base = address->code == MIR_PLUS ? address->args[0] : address;
    *move = (mir_implied_effect){saves ? MIR_IMPLIED_SAVE : MIR_IMPLIED_RESTORE,
                                 (uint32_t)reg->number, (uint32_t)base->number, reg->mode->size,
                                 base == address ? 0 : address->args[1]->number};
    return base->code == MIR_REG && base->span == 1;
}

struct mir_frame_hooks {
    mir_stack_motion (*stack_motion)(const mir_machine *machine, const mir_insn *insn);
    /* Writes the effects that `insn` has on the frame besides those that it spells out, and returns
     * their number. They happen in parallel with those, and win over them; if the first is a SAVE,
     * the insn's own stores do not happen. It is asked only about insns that build or take down the
     * frame, are opaque, or leave the function, once the frame is laid out. */
    unsigned (*implied_effects)(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED]);
};

#endif
