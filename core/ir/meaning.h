/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a target's own operations mean, so that the comparison can see through a pass that
   rewrites them. Without it such a pass is undecided, never wrong. */
#ifndef MIR_IR_MEANING_H
#define MIR_IR_MEANING_H

#include "core/ir/target.h"

struct mir_meaning_hooks {
    /* An expression with the same value as `unspec` in operations that the core knows, or null. */
    const mir_expr *(*unspec)(mir_pool *pool, const mir_function *function, const mir_expr *unspec);
    /* A PARALLEL of the effects that `insn` really has, where its pattern says otherwise, or
       null. It is asked once about each insn that is run. */
    const mir_expr *(*insn)(mir_pool *pool, const mir_function *function, const mir_insn *insn);
};

#endif
