/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Alpha: what its literal loads give. */
#include "core/ir/meaning.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    return mir_is_unspec(unspec, "UNSPEC_LITERAL", 3) ? unspec->args[1] : NULL;
}

static const mir_meaning_hooks meaning = {.unspec = unspec_meaning};

const mir_target mir_alpha_target = {
    .name = "alpha",
    .triples = "alpha",
    .meaning = &meaning,
};
