/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A vector unit that has a state of its own: a length, an element width and a rounding mode.

   At first each vector insn names the state that it asks for. Two passes then add the insns that
   set the state, and from there on a vector insn gets whatever they have left. */
#ifndef MIR_IR_VECTOR_RULES_H
#define MIR_IR_VECTOR_RULES_H

#include "core/ir/target.h"

struct mir_inspection;
struct mir_state;
struct mir_value;

/* No member may be null. */
struct mir_vector_hooks {
    /* The passes that give a function MIR_MODES_SWITCHED and MIR_VECTORS_CONFIGURED. */
    const char *switching_pass, *configuring_pass;
    /* Whether an insn with these effects depends on the state. Only such an insn is given the
       target's `attributes`. */
    bool (*reads_configuration)(mir_expr_list effects);
    /* The check `vector-config`. For the pass that gives MIR_VECTORS_CONFIGURED, the comparison
       takes from it that each insn has kept its length. */
    void (*check)(const struct mir_inspection *inspection);
    /* Whether it depends on the length of the registers which of those in a REG holds which
       elements. Only the first can then be taken for a part of the value. */
    bool (*has_unfixed_shares)(const mir_machine *machine, const mir_expr *reg);
    /* Evaluates an unspec, or an expression in a mode that is not scalar. Each of these two returns
       false to leave the expression to the core. */
    bool (*evaluate)(struct mir_state *state, const mir_expr *expr, struct mir_value *value);
    /* Queues the writes of a SET. */
    bool (*assign)(struct mir_state *state, const mir_expr *set);
};

#endif
