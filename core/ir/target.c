/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/target.h"

static bool is_phi(const mir_insn *insn)
{
    return (insn->flags & MIR_INSN_OPERAND_FORM) && strcmp(insn->opcode, "phi") == 0;
}

static uint32_t pair_count(const mir_insn *insn)
{
    return insn->operand_count ? (insn->operand_count - 1U) / 2 : 0;
}

static uint32_t value_operand(const mir_insn *insn, uint32_t pair)
{
    (void)insn;
    return 1 + 2 * pair;
}

static uint32_t block_operand(const mir_insn *insn, uint32_t pair)
{
    return value_operand(insn, pair) + 1;
}

static const mir_insn *make_phi(mir_pool *pool, const mir_machine *machine, uint32_t uid,
                                const mir_expr *result, const mir_expr *const *values,
                                const mir_expr *const *blocks, uint32_t count)
{
    if (count >= UINT16_MAX / 2)
        mir_arena_exhausted(&pool->arena);
    mir_operand *operands = MIR_NEW(&pool->arena, mir_operand, 1 + 2 * count);
    operands[0] = (mir_operand){result, MIR_OPERAND_DEF, 0};
    for (uint32_t i = 0; i < count; i++) {
        operands[1 + 2 * i] = (mir_operand){values[i], MIR_OPERAND_USE, 0};
        operands[2 + 2 * i] = (mir_operand){blocks[i], MIR_OPERAND_USE, 0};
    }
    mir_insn draft = {.uid = uid,
                      .flags = MIR_INSN_OPERAND_FORM,
                      .opcode = "phi",
                      .operands = operands,
                      .operand_count = (uint16_t)(1 + 2 * count)};
    return mir_make_insn(pool, machine, &draft);
}

const mir_phi_hooks *mir_phis(const mir_target *target)
{
    static const mir_phi_hooks generic = {is_phi,        pair_count, value_operand,
                                          block_operand, make_phi,   false};
    return target->phis ? target->phis : &generic;
}
