/* SPDX-License-Identifier: GPL-3.0-or-later */
/* AArch64: its speculation tracker stays all ones on any path that is really taken. */
#include "core/ir/meaning.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)function;
    bool reversed = mir_is_unspec(unspec, "UNSPEC_SPECULATION_TRACKER_REV", 2);
    if (!reversed && !mir_is_unspec(unspec, "UNSPEC_SPECULATION_TRACKER", 2))
        return NULL;
    const mir_expr *args[] = {unspec->args[1], unspec->args[0], unspec->args[0]};
    args[reversed ? 1 : 2] = mir_const(pool, 0);
    mir_expr draft = {.code = MIR_IF_THEN_ELSE, .mode = unspec->mode, .count = 3, .args = args};
    return mir_intern_expr(pool, &draft);
}

static const mir_meaning_hooks meaning = {.unspec = unspec_meaning};

const mir_target mir_aarch64_target = {
    .name = "aarch64",
    .triples = "aarch64",
    .meaning = &meaning,
};
