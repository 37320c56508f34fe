/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Alpha: what its literal loads give, and where its loop of stack probes ends. */
#include "core/ir/frame_rules.h"
#include "core/ir/meaning.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    return mir_is_unspec(unspec, "UNSPEC_LITERAL", 3) ? unspec->args[1] : NULL;
}

/* The constant that the prologue gives `reg` before `insn`, or null. */
static const mir_expr *constant_before(const mir_function *function, const mir_insn *insn,
                                       const mir_expr *reg)
{
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_expr *value = NULL;
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_insn *other = function->blocks[b].items[i].insn;
            if (other == insn)
                return value && value->code == MIR_CONST ? value : NULL;
            if (other->effect_count && other->effects[0]->code == MIR_SET &&
                other->effects[0]->args[0] == reg)
                value = other->effects[0]->args[1];
        }
    }
    return NULL;
}

/* The loop has a count and a pointer, which it moves down by a page for each probe. */
static unsigned implied_effects(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED])
{
    enum { PAGE_SIZE = 8192 };
    const mir_expr *loop = mir_first_effect(insn);
    if (!loop || !mir_is_unspec(loop, "UNSPECV_PSPL", 2) || loop->args[1]->code != MIR_REG ||
        loop->args[1]->span != 1)
        return 0;
    const mir_expr *count = constant_before(function, insn, loop->args[0]);
    if (!count || (uint64_t)count->number > INT32_MAX)
        return 0;
    uint32_t pointer = (uint32_t)loop->args[1]->number;
    effects[0] = (mir_implied_effect){MIR_IMPLIED_COPY, pointer, pointer,
                                      .offset = -count->number * PAGE_SIZE};
    return 1;
}

static const mir_frame_hooks frame = {.implied_effects = implied_effects};
static const mir_meaning_hooks meaning = {.unspec = unspec_meaning};

const mir_target mir_alpha_target = {
    .name = "alpha",
    .triples = "alpha",
    .frame = &frame,
    .meaning = &meaning,
};
