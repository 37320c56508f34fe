/* SPDX-License-Identifier: GPL-3.0-or-later */
/* LoongArch: the page of an address, and the probe loop. */
#include "core/ir/meaning.h"
#include "targets/targets.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)function;
    if (mir_is_unspec(unspec, "UNSPEC_PCALAU12I_GR", 1))
        return mir_unary(pool, MIR_HIGH, unspec->mode, unspec->args[0]);
    return NULL;
}

/* The loop's operands are its start, its end and its step. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    const mir_expr *loop = mir_unspec_source(insn, "UNSPECV_PROBE_STACK_RANGE", 3);
    if (!loop)
        return NULL;
    mir_effects effects = {.pool = pool};
    mir_add_probe_loop(&effects, function->machine, insn, loop->args[1], NULL);
    return mir_finish_effects(&effects);
}

static const mir_meaning_hooks meaning = {
    .unspec = unspec_meaning,
    .insn = insn_meaning,
    .has_no_save_area = true,
};

const mir_target mir_loongarch_target = {
    .name = "loongarch", .triples = "loongarch", .meaning = &meaning};
