/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The meaning of an instruction written as `DEFS = OPCODE USES`. The generic opcodes have real
   effects; any other is an opaque operation on its uses. */
#ifndef MIR_IR_OPERAND_FORM_H
#define MIR_IR_OPERAND_FORM_H

#include "core/ir/insn.h"

typedef enum mir_operation {
#define MIR_OPERATION(name, spelling, defs, uses, code) MIR_OP_##name,
#include "core/ir/operations.def"
#undef MIR_OPERATION
    MIR_OP_OTHER /* A phi, a target's own opcode, or an insn in RTL form. */
} mir_operation;

mir_operation mir_operation_of(const mir_insn *insn);
const char *mir_operation_name(mir_operation operation);

/* Whether it only changes how a value is cut up: an extension, truncation, merge or split. */
static inline bool mir_is_artifact(mir_operation operation)
{
    return operation >= MIR_OP_ZEXT && operation <= MIR_OP_SPLIT;
}

static inline bool mir_operation_compares(mir_operation operation)
{
    return operation >= MIR_OP_EQ && operation <= MIR_OP_LEU;
}

/* Whether an expression can be written to. */
bool mir_is_place(const mir_expr *expr);

/* Why the operands of a draft do not suit its opcode, as in "takes 2 values", or null. */
const char *mir_operand_form_fault(mir_arena *arena, const mir_insn *draft);

mir_insn_kind mir_operand_form_kind(const mir_insn *draft);

/* Gives `insn`, which has no fault, the kind and effects that its opcode and operands stand for.
   A call comes with its flags and convention, and is given its usage. */
void mir_derive_effects(mir_pool *pool, const mir_machine *machine, mir_insn *insn);

#endif
