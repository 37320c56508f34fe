/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The C6X's epilogue barrier pretends to change the stack pointer, to hold the scheduler back. */
#include "targets/meanings.h"

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    return mir_is_unspec(unspec, "UNSPEC_EPILOGUE_BARRIER", 1) ? unspec->args[0] : NULL;
}

const mir_meaning_hooks mir_c6x_meaning = {.unspec = unspec_meaning};
