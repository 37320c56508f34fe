/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The generic operations and widths that a target's instructions can do. The checks of a legalised
   function and the legaliser both ask here, so they cannot disagree. */
#ifndef MIR_IR_LEGAL_TABLE_H
#define MIR_IR_LEGAL_TABLE_H

#include "core/ir/operand_form.h"
#include "core/ir/target.h"

/* A set of widths is the sum of their sizes in bytes, each of which is a power of two. */
enum {
    MIR_WIDTH_8 = 1,
    MIR_WIDTH_16 = 2,
    MIR_WIDTH_32 = 4,
    MIR_WIDTH_64 = 8,
};

/* An operation is legal if each of its integer registers has a width in its set. A memory operand
   counts by the registers of its address. A phi has the widths of the copies that it will become.
   Other opcodes that are not generic are the target's own, and are always legal. */
struct mir_legal_table {
    uint8_t widths[MIR_OP_OTHER];
};

static inline bool mir_width_in(unsigned widths, uint32_t size)
{
    return (size & (size - 1)) == 0 && (widths & size) != 0;
}

/* The first register of `insn` whose width the target does not allow there, or null if the insn is
   legal. A target with no table allows everything. mir_is_artifact tells which check it is for. */
const mir_expr *mir_illegal_register(const mir_target *target, const mir_insn *insn);

#endif
