/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What arm's unspecs compute, where a pass after allocation splits them. */
#include "targets/meanings.h"

/* The program counter as the insn with this PIC label reads it. */
static const mir_expr *counter_at(mir_pool *pool, const mir_mode *mode, const mir_expr *label)
{
    static const char name[] = "UNSPEC_PIC_LABEL";
    mir_expr draft = {.code = MIR_UNSPEC, .mode = mode, .count = 1, .args = &label};
    draft.name = mir_intern(pool, name, sizeof name - 1);
    return mir_intern_expr(pool, &draft);
}

/* The split that works out the address of the stack protector's guard forgets that it is
   volatile. */
static const mir_expr *guard_in(mir_pool *pool, const mir_expr *mem)
{
    if (mem->code != MIR_MEM)
        return mem;
    mir_expr draft = *mem;
    draft.access = mir_intern_access(pool, &(mir_access){0});
    return mir_intern_expr(pool, &draft);
}

static const mir_expr *protector_meaning(mir_pool *pool, const mir_expr *unspec)
{
    if (mir_is_unspec(unspec, "UNSPEC_SP_SET", 1) || mir_is_unspec(unspec, "UNSPEC_SP_TEST", 1))
        return guard_in(pool, unspec->args[0]);
    if (mir_is_unspec(unspec, "UNSPEC_SP_TEST", 2))
        return mir_binary(pool, MIR_XOR, unspec->mode, unspec->args[0],
                          guard_in(pool, unspec->args[1]));
    return NULL;
}

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)function;
    const mir_mode *mode = unspec->mode;
    if (mir_is_unspec(unspec, "UNSPEC_PIC_SYM", 1))
        return unspec->args[0];
    if (mir_is_unspec(unspec, "UNSPEC_PIC_UNIFIED", 2) ||
        mir_is_unspec(unspec, "UNSPEC_PIC_BASE", 3))
        return mir_binary(pool, MIR_PLUS, mode, unspec->args[0],
                          counter_at(pool, mode, unspec->args[unspec->count - 1]));
    if (mir_is_unspec(unspec, "UNSPEC_SYMBOL_OFFSET", 2) && unspec->args[1]->code == MIR_PLUS)
        return mir_binary(pool, MIR_MINUS, mode, unspec->args[0], unspec->args[1]->args[0]);
    if (mir_is_unspec(unspec, "UNSPEC_GOTSYM_OFF", 1) && unspec->args[0]->code == MIR_PLUS)
        return mir_binary(pool, MIR_MINUS, mode, mir_offset_table(pool, mode),
                          unspec->args[0]->args[0]);
    return protector_meaning(pool, unspec);
}

/* A push names its first register in an unspec and the others in USEs, lowest address first. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    enum { MOST_PUSHED = 16 };
    (void)function;
    const mir_expr *push = mir_first_effect(insn);
    if (!push || push->code != MIR_SET || !mir_is_unspec(push->args[1], "UNSPEC_PUSH_MULT", 1) ||
        push->args[0]->code != MIR_MEM || push->args[0]->args[0]->code != MIR_PRE_MODIFY ||
        insn->effect_count > MOST_PUSHED)
        return NULL;
    const mir_expr *pointer = push->args[0]->args[0]->args[0];
    const mir_expr *bottom = push->args[0]->args[0]->args[1];
    const mir_expr *effects[MOST_PUSHED + 1];
    mir_expr slot = *push->args[0];
    int64_t offset = 0;
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *holder = i ? insn->effects[i] : push->args[1];
        if (holder->count != 1 || holder->args[0]->code != MIR_REG)
            return NULL;
        const mir_expr *address =
            mir_binary(pool, MIR_PLUS, pointer->mode, bottom, mir_const(pool, offset));
        slot.mode = holder->args[0]->mode;
        slot.args = &address;
        effects[i] = mir_binary(pool, MIR_SET, &mir_void_mode, mir_intern_expr(pool, &slot),
                                holder->args[0]);
        offset += slot.mode->size;
    }
    effects[insn->effect_count] = mir_binary(pool, MIR_SET, &mir_void_mode, pointer, bottom);
    return mir_intern_expr(pool, &(mir_expr){.code = MIR_PARALLEL,
                                             .mode = &mir_void_mode,
                                             .count = insn->effect_count + 1,
                                             .args = effects});
}

const mir_meaning_hooks mir_arm_meaning = {.unspec = unspec_meaning, .insn = insn_meaning};
