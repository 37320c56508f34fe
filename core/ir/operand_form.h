/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The meaning of an instruction written as `DEFS = OPCODE USES`. */
#ifndef MIR_IR_OPERAND_FORM_H
#define MIR_IR_OPERAND_FORM_H

#include "core/ir/insn.h"

/* Gives `insn` the effects that its opcode and operands stand for. */
void mir_derive_effects(mir_pool *pool, const mir_machine *machine, mir_insn *insn);

#endif
