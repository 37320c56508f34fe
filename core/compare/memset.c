/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/memset.h"

#include "core/semantics/access.h"
#include "core/semantics/execute.h"

enum { ARGUMENTS = 3, LONGEST = 1 << 20 };

mir_memset mir_memset_here(mir_walk *walk)
{
    mir_state *old = &walk->states[MIR_OLD];
    const mir_cursor *cursor = &walk->at.cursors[MIR_OLD];
    const mir_call *call = cursor->last->call;
    const mir_expr *callee = mir_is_symbol(cursor->callee) ? cursor->callee->origin : NULL;
    if (!callee || callee->code != MIR_SYMBOL || strcmp(callee->name, "memset") != 0 ||
        call->flags || call->usage_count < ARGUMENTS)
        return (mir_memset){0};
    /* The arguments are the last registers that a call lists. */
    const mir_term *arguments[ARGUMENTS];
    for (unsigned i = 0; i < ARGUMENTS; i++) {
        const mir_expr *use = call->usage[call->usage_count - ARGUMENTS + i];
        const mir_expr *reg = use->args[0];
        if (use->code != MIR_USE || reg->code != MIR_REG || reg->mode->size - 1 >= 8 ||
            (mir_register_flags(old, (uint32_t)reg->number) & MIR_REGISTER_FIXED))
            return (mir_memset){0};
        arguments[i] = mir_read_reg(old, reg).word;
    }
    if (arguments[0]->width != walk->environment.space.address_width ||
        !mir_is_constant(arguments[2]) || arguments[2]->number - 1 >= LONGEST)
        return (mir_memset){0};
    return (mir_memset){arguments[0], mir_extract(old->terms, arguments[1], 0, 8),
                        arguments[2]->number};
}

static mir_value contents_of(mir_state *old, const mir_expr *block, mir_memset call)
{
    if (!mir_expr_bits(old, block))
        return mir_scalar(call.byte);
    mir_builder builder;
    for (builder.bits = 0; builder.bits / 8 < call.size;)
        mir_append_term(old->terms, &builder, call.byte);
    return mir_built(old->terms, &builder);
}

void mir_run_memset(mir_walk *walk, mir_memset call)
{
    mir_pool *pool = walk->environment.pool;
    const mir_expr *address = mir_const(pool, 0);
    mir_expr draft = {.code = MIR_MEM,
                      .count = 1,
                      .mode = mir_mode_of_size(0),
                      .access = mir_intern_access(pool, &(mir_access){.size = (int64_t)call.size}),
                      .args = &address};
    const mir_expr *block = mir_intern_expr(pool, &draft);
    mir_value contents = contents_of(&walk->states[MIR_OLD], block, call);
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        const mir_insn *insn = walk->at.cursors[side].last;
        mir_begin_insn(&walk->states[side], insn);
        mir_write_memory(
            &walk->states[side],
            &(mir_write){.insn = insn, .place = block, .address = call.address, .value = contents});
    }
}
