/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a target's own operations mean, so that the comparison can see through a pass that
   rewrites them. Without it such a pass is undecided, never wrong. */
#ifndef MIR_IR_MEANING_H
#define MIR_IR_MEANING_H

#include "core/ir/target.h"

struct mir_meaning_hooks {
    /* An expression with the same value as `unspec` in operations that the core knows, or null. */
    const mir_expr *(*unspec)(mir_pool *pool, const mir_function *function, const mir_expr *unspec);
    /* A PARALLEL of the effects that `insn` really has, where its pattern says otherwise, or
       null. It is asked each time that an insn is run, so it has to say no quickly. */
    const mir_expr *(*insn)(mir_pool *pool, const mir_function *function, const mir_insn *insn);
    /* Whether a REG that spans registers has its most significant part in the first. */
    bool (*high_part_first)(const mir_machine *machine, const mir_expr *reg);
    /* A scalar in a floating or vector register does not lie where RTL says, and the splitters
       know where it does. What they make of such registers cannot be judged. */
    bool own_register_layout;
};

static inline bool mir_is_unspec(const mir_expr *expr, const char *name, unsigned count)
{
    return mir_is_opaque(expr) && expr->count == count && strcmp(expr->name, name) == 0;
}

static inline const mir_expr *mir_symbol(mir_pool *pool, const mir_mode *mode, const char *name)
{
    mir_expr draft = {.code = MIR_SYMBOL, .mode = mode};
    draft.name = mir_intern(pool, name, strlen(name));
    return mir_intern_expr(pool, &draft);
}

/* The part of `whole` that starts this many bytes above its lowest bit. */
static inline const mir_expr *mir_part_of(mir_pool *pool, const mir_mode *mode,
                                          const mir_expr *whole, uint32_t offset)
{
    mir_expr draft = {
        .code = MIR_SUBREG, .mode = mode, .number = offset, .count = 1, .args = &whole};
    return mir_intern_expr(pool, &draft);
}

/* The address of the global offset table. A symbol that is added to it stands for the offset of
   its slot there, so a load from the sum gives the symbol. */
static inline const mir_expr *mir_offset_table(mir_pool *pool, const mir_mode *mode)
{
    return mir_symbol(pool, mode, "_GLOBAL_OFFSET_TABLE_");
}

/* The meaning of an insn that does nothing but this. */
static inline const mir_expr *mir_only_set(mir_pool *pool, const mir_expr *place,
                                           const mir_expr *value)
{
    return mir_unary(pool, MIR_PARALLEL, &mir_void_mode,
                     mir_binary(pool, MIR_SET, &mir_void_mode, place, value));
}

#endif
