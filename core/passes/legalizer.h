/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the legalizer's own files share. legalize.c describes the method. */
#ifndef MIR_PASSES_LEGALIZER_H
#define MIR_PASSES_LEGALIZER_H

#include "core/ir/legal_table.h"
#include "core/passes/graph.h"

enum { MOST_PARTS = 32 };

typedef const mir_expr *value;

typedef struct legalizer {
    mir_editor *editor;
    const mir_machine *machine;
    const mir_legal_table *table;
    mir_graph graph;
    mir_node_list insns, artifacts;
    bool new_artifacts;

    mir_node *node;       /* The one being rewritten. */
    mir_node *at;         /* New insns go before this. */
    uint32_t first_fresh; /* The first register made in this step. */

    mir_map carriers;           /* How many insns have each source location, plus 1. */
    mir_location_level erasure; /* The level at which a location that goes now counts as lost. */
} legalizer;

typedef struct halves {
    value low, high;
} halves;

static inline value operand(const mir_node *node, unsigned index)
{
    return node->insn->operands[index].value;
}

static inline value constant(legalizer *work, int64_t number)
{
    return mir_const(work->editor->pool, number);
}

static inline bool is_number(value expr, int64_t number)
{
    return expr->code == MIR_CONST && expr->number == number;
}

static inline bool is_shift(mir_operation operation)
{
    return operation >= MIR_OP_SHL && operation <= MIR_OP_ASHR;
}

static inline int64_t bits_of(const mir_mode *mode)
{
    return (int64_t)mode->size * 8;
}

/* legalize_build.c */

void mir_enlist(legalizer *work, mir_node *node);
__attribute__((noreturn)) void mir_fail_isel(legalizer *work);
const mir_mode *mir_legalizer_mode(legalizer *work, uint32_t size);
mir_node *mir_emit(legalizer *work, mir_operation operation, const value *operands,
                   unsigned def_count, unsigned count);
/* An insn with `def_count` results of one mode: one that is there already, or else a new one. */
mir_node *mir_obtain(legalizer *work, mir_operation operation, const mir_mode *mode,
                     unsigned def_count, const value *uses, unsigned use_count);
value mir_emit_unary(legalizer *work, mir_operation operation, const mir_mode *mode, value a);
/* It folds just enough that constant shift counts and constant halves cost nothing. */
value mir_emit_binary(legalizer *work, mir_operation operation, const mir_mode *mode, value a,
                      value b);
value mir_emit_select(legalizer *work, const mir_mode *mode, value test, value a, value b);
value mir_in_register(legalizer *work, const mir_mode *mode, value a);
/* `a`, of mode `from`, truncated or extended in the given way. */
value mir_emit_resize(legalizer *work, mir_operation way, const mir_mode *to, const mir_mode *from,
                      value a);
halves mir_emit_split(legalizer *work, const mir_mode *half, value a);
value mir_emit_merge(legalizer *work, const mir_mode *mode, halves parts);
void mir_change_operand(legalizer *work, mir_node *node, unsigned index, value replacement);
/* Makes `result` of the node being rewritten, which is about to go, equal to `a`. */
void mir_define(legalizer *work, value result, value a);
void mir_replace_by(legalizer *work, value a);
/* The nearest legal mode: a wider one if there is any, or else half. Null if there is neither. */
const mir_mode *mir_next_mode(legalizer *work, unsigned widths, const mir_mode *mode);
value mir_emit_sign(legalizer *work, const mir_mode *mode, value a);
value mir_emit_low_bits(legalizer *work, const mir_mode *mode, value a, int64_t count);

/* legalize_arithmetic.c */

/* A condition, a shift count and a comparison's result have widths of their own. */
bool mir_fix_side_operand(legalizer *work, unsigned widths);
void mir_step_arithmetic(legalizer *work, unsigned widths);

/* legalize_transfer.c */

/* A copy, load or store that involves memory or a hard register. */
bool mir_step_transfer(legalizer *work, unsigned widths);
void mir_step_phi(legalizer *work);
/* Gives a result or an argument that is memory or a hard register a copy of its own. */
bool mir_isolate_operand(legalizer *work);

/* legalize_artifact.c */

/* Joins an artifact with the one that makes its source. */
bool mir_combine_artifact(legalizer *work);
/* Rewrites an artifact so that it has a result that others can combine with. False if it has to
   wait for its source or its users instead. */
bool mir_step_artifact(legalizer *work);

#endif
