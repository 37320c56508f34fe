/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/operand_form.h"

void mir_derive_effects(mir_pool *pool, const mir_machine *machine, mir_insn *insn)
{
    (void)machine;
    const mir_expr **uses = MIR_NEW(&pool->arena, const mir_expr *, insn->operand_count);
    const mir_expr **effects = MIR_NEW(&pool->arena, const mir_expr *, insn->operand_count + 1U);
    mir_expr operation = {.code = MIR_OPAQUE, .mode = &mir_void_mode, .args = uses};
    operation.name = mir_intern(pool, insn->opcode, strlen(insn->opcode));
    for (unsigned i = 0; i < insn->operand_count; i++)
        if (insn->operands[i].flags & MIR_OPERAND_USE)
            uses[operation.count++] = insn->operands[i].value;
    uint16_t count = 0;
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const mir_expr *place = insn->operands[i].value;
        if (insn->operands[i].flags & MIR_OPERAND_DEF) {
            operation.mode = place->mode;
            operation.number = count;
            effects[count++] =
                mir_binary(pool, MIR_SET, &mir_void_mode, place, mir_intern_expr(pool, &operation));
        }
    }
    if (count == 0)
        effects[count++] = mir_intern_expr(pool, &operation);
    insn->effects = effects;
    insn->effect_count = count;
}
