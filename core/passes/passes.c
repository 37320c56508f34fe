/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/passes/editor.h"

const mir_pass mir_passes[] = {
    {"ssa", MIR_NO_PHIS, MIR_SSA, MIR_NO_PHIS | MIR_TIED_OPS_REWRITTEN, mir_build_ssa},
    {"legalize", MIR_SSA, MIR_LEGALIZED, 0, mir_legalize},
    {"phi-elim", MIR_SSA, MIR_NO_PHIS, MIR_SSA, mir_eliminate_phis},
    {"two-address", MIR_NO_PHIS, MIR_TIED_OPS_REWRITTEN, MIR_SSA, mir_rewrite_ties},
    {NULL, 0, 0, 0, NULL},
};

bool mir_has_phis(const mir_function *function)
{
    for (uint32_t b = 0; b < function->block_count; b++)
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++)
            if (mir_phis(function->target)->is_phi(function->blocks[b].items[i].insn))
                return true;
    return false;
}

/* A function of its own, so that the editor is no local of the one that calls setjmp. */
static __attribute__((noinline)) void attempt(const mir_pass *pass, mir_editor *editor,
                                              const mir_function *function)
{
    if (setjmp(editor->refusal) != 0)
        return;
    mir_open_editor(editor, function);
    editor->function->pass = pass->name;
    editor->function->properties = mir_properties_after(pass, function->properties);
    pass->run(editor);
    mir_close_editor(editor);
    editor->result.function = editor->function;
}

mir_pass_result mir_run_pass(const mir_pass *pass, mir_pool *pool, const mir_function *function,
                             mir_location_level level)
{
    if (function->properties & MIR_FAILED_ISEL)
        return (mir_pass_result){.function = function};
    mir_editor editor = {.pool = pool, .arena = &pool->arena, .location_level = level};
    attempt(pass, &editor, function);
    if (editor.failed_isel) {
        mir_function *marked = MIR_COPY(&pool->arena, mir_function, function, 1);
        marked->pass = pass->name;
        marked->properties |= MIR_FAILED_ISEL;
        editor.result.function = marked;
    }
    return editor.result;
}
