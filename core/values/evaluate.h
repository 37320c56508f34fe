/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The values of expressions in a state. Evaluation never fails: what is malformed or unknown is
   opaque. Auto-modified registers are queued in the state's writes. */
#ifndef MIR_VALUES_EVALUATE_H
#define MIR_VALUES_EVALUATE_H

#include "core/values/state.h"

enum { MIR_LARGEST_BLOCK = 256 };

/* A value of exactly `bits` bits, which is not 0. */
mir_value mir_evaluate(mir_state *state, const mir_expr *expr, uint32_t bits);

/* Whether `expr` is not zero. */
const mir_term *mir_evaluate_condition(mir_state *state, const mir_expr *expr);

const mir_term *mir_evaluate_address(mir_state *state, const mir_expr *mem);

/* The bits in which a place or a value is handled. A block of memory that is large or of unknown
   size has none. */
static inline uint32_t mir_expr_bits(const mir_state *state, const mir_expr *expr)
{
    if (expr->code != MIR_MEM || expr->mode->kind != MIR_MODE_BLOCK)
        return mir_mode_bits(state, expr->mode);
    int64_t size = expr->access->size;
    return size > 0 && size <= MIR_LARGEST_BLOCK ? (uint32_t)size * 8 : 0;
}

/* What the target says that an insn does: a PARALLEL of effects, or null. */
const mir_expr *mir_insn_meaning(mir_state *state, const mir_insn *insn);

/* What holds the bit field that a ZERO_EXTRACT or SIGN_EXTRACT names. */
const mir_expr *mir_field_holder(mir_state *state, const mir_expr *field);

#endif
