/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPIR-V's phi: `RESULT = OpPhi TYPE, VALUE, BLOCK, VALUE, BLOCK...`, with one pair for each
   predecessor block, however many edges come from it. GCC has no such back end, so this target
   serves the text form. */
#include "targets/targets.h"

enum { FIRST_PAIR = 2 };

static bool is_phi(const mir_insn *insn)
{
    return (insn->flags & MIR_INSN_OPERAND_FORM) && strcmp(insn->opcode, "OpPhi") == 0;
}

static uint32_t pair_count(const mir_insn *insn)
{
    return insn->operand_count > FIRST_PAIR ? (insn->operand_count - FIRST_PAIR) / 2U : 0;
}

static uint32_t value_operand(const mir_insn *insn, uint32_t pair)
{
    (void)insn;
    return FIRST_PAIR + 2 * pair;
}

static uint32_t block_operand(const mir_insn *insn, uint32_t pair)
{
    return value_operand(insn, pair) + 1;
}

/* It is the generic phi with a type, which here is a symbol named for the result's mode. */
static const mir_insn *make_phi(mir_pool *pool, const mir_machine *machine, uint32_t uid,
                                const mir_expr *result, const mir_expr *const *values,
                                const mir_expr *const *blocks, uint32_t count)
{
    mir_insn draft =
        *mir_phis(&mir_generic_target)->make(pool, machine, uid, result, values, blocks, count);
    mir_expr type = {.code = MIR_SYMBOL, .mode = &mir_void_mode};
    type.name = mir_intern(pool, result->mode->name, strlen(result->mode->name));
    mir_operand *operands = MIR_NEW(&pool->arena, mir_operand, draft.operand_count + 1U);
    operands[0] = draft.operands[0];
    operands[1] = (mir_operand){mir_intern_expr(pool, &type), MIR_OPERAND_USE, 0};
    memcpy(operands + FIRST_PAIR, draft.operands + 1, (size_t)count * 2 * sizeof *operands);
    draft.opcode = "OpPhi";
    draft.operands = operands;
    draft.operand_count++;
    return mir_make_insn(pool, machine, &draft);
}

static const mir_phi_hooks phis = {is_phi,        pair_count, value_operand,
                                   block_operand, make_phi,   true};

const mir_target mir_spirv_target = {
    .name = "spirv",
    /* SPIR-V has no registers. These stand for a function's parameters and result. */
    .default_machine = "registers 4: r0 r1 r2 r3\n"
                       "machine word=4 pointer=4\n"
                       "arguments $r0 $r1 $r2 $r3\n"
                       "results $r0\n",
    .phis = &phis,
};
