/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SuperH: its calls relative to the program counter, and the order of its floating pairs. */
#include "core/ir/meaning.h"

/* The offset of the global offset table is added to the address of the literal that holds it. Until
   the pool is laid out, the offset stands for that address too. */
static const mir_expr *literal_address(const mir_function *function, const mir_expr *address)
{
    for (uint32_t i = 0; i < function->datum_count; i++)
        if (function->data[i].address == address &&
            mir_is_unspec(function->data[i].value, "UNSPEC_PIC", 2))
            return function->data[i].value;
    return address;
}

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    if (mir_is_unspec(unspec, "UNSPEC_MOVA", 1))
        return literal_address(function, unspec->args[0]);
    /* A call adds the program counter back to such an offset, so the offset stands for the callee.
     */
    if (mir_is_unspec(unspec, "UNSPEC_PCREL_SYMOFF", 2) ||
        mir_is_unspec(unspec, "UNSPEC_SYMOFF", 2) || mir_is_unspec(unspec, "UNSPEC_PCREL", 1) ||
        mir_is_unspec(unspec, "UNSPEC_PLT", 1))
        return unspec->args[0];
    return NULL;
}

/* The switch to an interrupt's own stack names a placeholder until there is a literal pool. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    (void)function;
    const mir_expr *source = mir_unspec_source(insn, "UNSPECV_SP_SWITCH_B", 1);
    if (!source)
        return NULL;
    const mir_expr *none = mir_const(pool, 0);
    mir_expr draft = *source;
    draft.args = &none;
    return mir_only_set(pool, insn->effects[0]->args[0], mir_intern_expr(pool, &draft));
}

static bool high_part_first(const mir_machine *machine, const mir_expr *reg)
{
    return machine->registers_big_endian ||
           (reg->mode->kind != MIR_MODE_VECTOR &&
            strncmp(machine->registers[reg->number].name, "fr", 2) == 0);
}

static const char *const markers[] = {"UNSPECV_ALIGN",       "UNSPECV_CONST_END",
                                      "UNSPECV_WINDOW_END",  "UNSPECV_FPSCR_STAT",
                                      "UNSPECV_FPSCR_MODES", NULL};

static const mir_meaning_hooks meaning = {
    .unspec = unspec_meaning,
    .insn = insn_meaning,
    .high_part_first = high_part_first,
    .markers = markers,
};

const mir_target mir_sh_target = {
    .name = "sh",
    .triples = "sh",
    .meaning = &meaning,
};
