/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPARC. GCC names registers as the function's own window does, and its RTL shows nothing of what
   `save` does to them, or of the `restore` that goes with each return and tail call. */
#include "core/ir/frame_rules.h"
#include "core/ir/meaning.h"
#include "core/ir/notes.h"

enum { STACK_POINTER = 14, LINK = 15, FRAME_POINTER = 30, SAVED_LINK = 31 };

static mir_implied_effect copy(uint32_t to, uint32_t from)
{
    return (mir_implied_effect){.kind = MIR_IMPLIED_COPY, .reg = to, .from = from};
}

static unsigned open_window(const mir_expr *size, mir_implied_effect *effects)
{
    if (size->code == MIR_REG && size->span)
        effects[0] =
            (mir_implied_effect){MIR_IMPLIED_ADD, STACK_POINTER, .from = (uint32_t)size->number};
    else
        effects[0] = (mir_implied_effect){MIR_IMPLIED_COPY, STACK_POINTER, STACK_POINTER,
                                          .offset = size->number};
    effects[1] = copy(FRAME_POINTER, STACK_POINTER);
    effects[2] = copy(SAVED_LINK, LINK);
    return 3;
}

static unsigned implied_effects(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED])
{
    if (function->machine->register_count <= SAVED_LINK || insn->effect_count == 0)
        return 0;
    const mir_expr *effect = insn->effects[0];
    if (effect->code == MIR_UNSPEC_VOLATILE && effect->count == 1 &&
        strcmp(effect->name, "UNSPECV_SAVEW") == 0)
        return open_window(effect->args[0], effects);
    bool leaves = insn->call ? (insn->call->flags & MIR_CALL_SIBLING) != 0
                             : strcmp(insn->opcode, "*return_internal") == 0;
    if (!leaves || !mir_function_note(function, MIR_NOTE_REGISTER_WINDOW))
        return 0;
    /* A leaf opens no window, and its return pops whatever frame it has. */
    effects[0] = (mir_implied_effect){MIR_IMPLIED_UNWIND, STACK_POINTER, .from = FRAME_POINTER};
    effects[1] = copy(LINK, SAVED_LINK);
    return 2;
}

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)pool;
    (void)function;
    return mir_is_unspec(unspec, "UNSPEC_LOAD_PCREL_SYM", 3) ? unspec->args[0] : NULL;
}

static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    if (insn->effect_count == 0 || !mir_is_unspec(insn->effects[0], "UNSPECV_SAVEW", 1) ||
        function->machine->register_count <= SAVED_LINK)
        return NULL;
    const mir_mode *mode = mir_mode_of_size(function->machine->pointer_size);
    const mir_expr *sp = mir_reg(pool, mode, STACK_POINTER, 1);
    const mir_expr *lowered = mir_binary(pool, MIR_PLUS, mode, sp, insn->effects[0]->args[0]);
    return mir_binary(
        pool, MIR_PARALLEL, &mir_void_mode, mir_binary(pool, MIR_SET, &mir_void_mode, sp, lowered),
        mir_binary(pool, MIR_SET, &mir_void_mode, mir_reg(pool, mode, FRAME_POINTER, 1), sp));
}

static const mir_frame_hooks frame = {.implied_effects = implied_effects};
static const mir_meaning_hooks meaning = {.unspec = unspec_meaning, .insn = insn_meaning};

const mir_target mir_sparc_target = {
    .name = "sparc",
    .triples = "sparc",
    .frame = &frame,
    .meaning = &meaning,
};
