/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/legal_table.h"

const mir_expr *mir_illegal_register(const mir_target *target, const mir_insn *insn)
{
    if (!target->legal || !(insn->flags & MIR_INSN_OPERAND_FORM))
        return NULL;
    mir_operation operation = mir_operation_of(insn);
    if (operation == MIR_OP_OTHER && !mir_phis(target)->is_phi(insn))
        return NULL;
    unsigned widths = target->legal->widths[operation == MIR_OP_OTHER ? MIR_OP_COPY : operation];
    for (uint32_t r = 0; r < insn->ref_count; r++) {
        const mir_expr *reg = insn->refs[r].expr;
        if (reg->mode->kind == MIR_MODE_INT && !mir_width_in(widths, reg->mode->size))
            return reg;
    }
    return NULL;
}
