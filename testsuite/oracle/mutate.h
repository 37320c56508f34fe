/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes seeded changes to a function, of the kinds that passes make. A change may be sound or not.
   It leaves the control-flow graph alone, and every expression well formed. */
#ifndef MIR_TESTSUITE_ORACLE_MUTATE_H
#define MIR_TESTSUITE_ORACLE_MUTATE_H

#include "core/ir/function.h"

typedef struct mutator {
    mir_pool *pool;
    mir_function *function; /* From copy_function. It must be linked again afterwards. */
    uint64_t random;
} mutator;

static inline unsigned random_below(mutator *self, unsigned limit)
{
    self->random = mir_mix(self->random, limit);
    return (unsigned)(self->random >> 16) % limit;
}

/* Returns the name of the change, or null if it found none to make. */
const char *mutate(mutator *self);

/* Each of these returns a changed copy of `expr`, or null if it does not apply. */
typedef const mir_expr *expr_mutation(mutator *self, const mir_expr *expr, const mir_expr *parent);
expr_mutation change_register, change_constant, change_offset, change_width, change_comparison,
    change_operator, swap_operands, respell;

/* Another register that the function uses in the same mode, or null. */
const mir_expr *other_register(mutator *self, const mir_expr *reg);

#endif
