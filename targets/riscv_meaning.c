/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A 32-bit shift on a 64-bit RISC-V fills the whole register with its sign. The splitters of
   extensions rely on that, though the patterns do not say so. */
#include "targets/meanings.h"

static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    const mir_mode *word = mir_mode_of_size(8);
    if (function->machine->word_size != 8 || insn->effect_count != 1 ||
        insn->effects[0]->code != MIR_SET)
        return NULL;
    const mir_expr *place = insn->effects[0]->args[0];
    const mir_expr *shift = insn->effects[0]->args[1];
    if (place->code != MIR_REG || place->span != 1 || shift->mode->size != 4 ||
        (shift->code != MIR_ASHIFTRT && shift->code != MIR_LSHIFTRT))
        return NULL;
    return mir_only_set(pool, mir_reg(pool, word, (uint32_t)place->number, 1),
                        mir_unary(pool, MIR_SIGN_EXTEND, word, shift));
}

const mir_meaning_hooks mir_riscv_meaning = {.insn = insn_meaning};
