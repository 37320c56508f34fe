/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Alpha: what its literal loads give, and where its loop of stack probes ends. */
#include "core/ir/meaning.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    /* The global pointer that is loaded again after a call is the one from before it. */
    if ((mir_is_unspec(unspec, "UNSPEC_LDGP1", 2) || mir_is_unspec(unspec, "UNSPEC_LDGP2", 2)) &&
        unspec->args[0]->code == MIR_REG &&
        unspec->args[0]->number == function->machine->pic_register)
        return unspec->args[0];
    return mir_is_unspec(unspec, "UNSPEC_LITERAL", 3) ? unspec->args[1] : NULL;
}

/* An address is split into offsets from the global pointer, which its HIGH is added to. */
static const mir_expr *high_meaning(mir_pool *pool, const mir_machine *machine, const mir_expr *set)
{
    const mir_expr *sum = set->args[1];
    if (sum->code != MIR_PLUS || sum->args[1]->code != MIR_HIGH || sum->args[0]->code != MIR_REG ||
        sum->args[0]->number != machine->pic_register)
        return NULL;
    mir_effects effects = {.pool = pool};
    mir_add_set(&effects, set->args[0], sum->args[1]);
    mir_add_effect(&effects, mir_unary(pool, MIR_USE, &mir_void_mode, sum->args[0]));
    return mir_finish_effects(&effects);
}

/* The loop counts down to zero, and moves a pointer down by a page for each probe. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    enum { PAGE_SIZE = 8192 };
    const mir_expr *loop = mir_first_effect(insn);
    if (insn->effect_count == 1 && loop->code == MIR_SET)
        return high_meaning(pool, function->machine, loop);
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

static const char *const markers[] = {"UNSPECV_REALIGN", "UNSPECV_SETJMPR", "UNSPECV_SETJMPR_ER",
                                      "UNSPECV_TRAPB", NULL};

static const mir_meaning_hooks meaning = {
    .unspec = unspec_meaning,
    .insn = insn_meaning,
    .markers = markers,
    .has_small_data = true,
};

const mir_target mir_alpha_target = {
    .name = "alpha",
    .triples = "alpha",
    .meaning = &meaning,
};
