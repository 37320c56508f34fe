/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Alpha: what its literal loads give, and where its loop of stack probes ends. */
#include "core/ir/meaning.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    return mir_is_unspec(unspec, "UNSPEC_LITERAL", 3) ? unspec->args[1] : NULL;
}

/* The loop counts down to zero, and moves a pointer down by a page for each probe. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    enum { PAGE_SIZE = 8192 };
    (void)function;
    const mir_expr *loop = mir_first_effect(insn);
    if (!loop || !mir_is_unspec(loop, "UNSPECV_PSPL", 2) || loop->args[0]->code != MIR_REG ||
        loop->args[1]->code != MIR_REG)
        return NULL;
    const mir_expr *count = loop->args[0];
    const mir_expr *pointer = loop->args[1];
    const mir_expr *size =
        mir_binary(pool, MIR_MULT, pointer->mode, count, mir_const(pool, PAGE_SIZE));
    mir_effects effects = {.pool = pool};
    mir_add_set(&effects, pointer, mir_binary(pool, MIR_MINUS, pointer->mode, pointer, size));
    mir_add_set(&effects, count, mir_const(pool, 0));
    mir_add_effect(&effects, loop);
    return mir_finish_effects(&effects);
}

static const char *const markers[] = {"UNSPECV_REALIGN", "UNSPECV_TRAPB", NULL};

static const mir_meaning_hooks meaning = {
    .unspec = unspec_meaning,
    .insn = insn_meaning,
    .markers = markers,
};

const mir_target mir_alpha_target = {
    .name = "alpha",
    .triples = "alpha",
    .meaning = &meaning,
};
