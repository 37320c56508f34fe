/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ARM and Thumb. A push of several registers is one opaque store, and some returns stand for a
   whole epilogue. */
#include "core/ir/frame_rules.h"
#include "targets/meanings.h"

/* The first register is the unspec's argument, and the others are USEs after the store. They lie
   in that order below the old stack pointer. */
static unsigned push_multiple(const mir_insn *insn, uint32_t stack_pointer,
                              mir_implied_effect *effects)
{
    unsigned count = 0;
    int64_t total = 0;
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *holder = i ? insn->effects[i] : insn->effects[0]->args[1];
        const mir_expr *reg = holder->count ? holder->args[0] : holder;
        for (uint32_t part = 0; reg->code == MIR_REG && part < reg->span; part++) {
            if (count == MIR_MAX_IMPLIED)
                return 0;
            uint32_t size = reg->mode->size / reg->span;
            effects[count++] = (mir_implied_effect){MIR_IMPLIED_SAVE, (uint32_t)reg->number + part,
                                                    stack_pointer, size, total};
            total += size;
        }
    }
    for (unsigned i = 0; i < count; i++)
        effects[i].offset -= total;
    return count;
}

static bool is_whole_epilogue(const mir_insn *insn)
{
    static const char *const patterns[] = {"*arm_return", "*cond_return", "*cond_return_inverted",
                                           "*epilogue_insns"};
    for (size_t i = 0; i < sizeof patterns / sizeof patterns[0]; i++)
        if (strcmp(insn->opcode, patterns[i]) == 0)
            return true;
    return false;
}

static unsigned implied_effects(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED])
{

    if (insn->kind == MIR_INSN_JUMP && is_whole_epilogue(insn)) {
        effects[0] = (mir_implied_effect){.kind = MIR_IMPLIED_RELEASE};
        return 1;
    }
    if (insn->effect_count == 0 || insn->effects[0]->code != MIR_SET)
        return 0;
    const mir_expr *source = insn->effects[0]->args[1];
    if (source->code == MIR_UNSPEC && strcmp(source->name, "UNSPEC_PUSH_MULT") == 0)
        return push_multiple(insn, function->machine->stack_pointer, effects);
    return 0;
}

static const mir_frame_hooks frame = {.implied_effects = implied_effects};

const mir_target mir_arm_target = {
    .name = "arm",
    .triples = "arm",
    .frame = &frame,
    .meaning = &mir_arm_meaning,
};
