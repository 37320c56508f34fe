/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What PowerPC's unspecs compute, where a pass after allocation makes or splits them. */
#include "core/ir/meaning.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    if (mir_is_unspec(unspec, "UNSPEC_FUSION_GPR", 1) || mir_is_unspec(unspec, "UNSPEC_TOCREL", 2))
        return unspec->args[0];
    return NULL;
}

static const mir_meaning_hooks meaning = {.unspec = unspec_meaning};

const mir_target mir_powerpc_target = {
    .name = "powerpc",
    .triples = "powerpc",
    .meaning = &meaning,
};
