/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes changed copies of functions, insns and expressions. */
#ifndef MIR_TESTSUITE_ORACLE_REWRITE_H
#define MIR_TESTSUITE_ORACLE_REWRITE_H

#include "core/ir/function.h"

/* Gets each expression after its arguments have been rewritten, and the original's parent, which is
   null for an effect. Returns its replacement, or the expression itself. */
typedef const mir_expr *expr_rewriter(void *state, const mir_expr *expr, const mir_expr *parent);

/* The result has the same UID, and neither operands nor a note of its value. */
const mir_insn *rewrite_insn(mir_pool *pool, const mir_machine *machine, const mir_insn *insn,
                             expr_rewriter *rewriter, void *state);

/* A copy whose blocks and items may be written to. */
mir_function *copy_function(mir_arena *arena, const mir_function *function);

/* A copy that has only the premises that the interpreter can honour. It keeps the objects that
   accesses name, and loses alias sets, alignments, recorded liveness and insns that do not run. */
mir_function *without_premises(mir_pool *pool, const mir_function *function);

#endif
