/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPARC. GCC names registers as the function's own window does, and its RTL shows nothing of what
   `save` does to them, or of the `restore` that goes with each return and tail call. */
#include "core/ir/frame_rules.h"
#include "core/ir/meaning.h"
#include "core/ir/notes.h"

enum { STACK_POINTER = 14, LINK = 15, FRAME_POINTER = 30, SAVED_LINK = 31 };

/* With register windows, each full return and tail call closes the window. A leaf opens none, and
   its return pops whatever frame it has. */
static bool is_whole_epilogue(const mir_function *function, const mir_insn *insn)
{
    return (mir_is_sibling_call(insn) || strcmp(insn->opcode, "*return_internal") == 0) &&
           function->machine->register_count > SAVED_LINK &&
           mir_function_note(function, MIR_NOTE_REGISTER_WINDOW);
}

static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)function;
    if (mir_is_unspec(unspec, "UNSPEC_LOAD_PCREL_SYM", 3))
        return unspec->args[0];
    if (!mir_is_unspec(unspec, "UNSPEC_MOVE_GOTDATA", 3))
        return NULL;
    /* It gives a symbol's address, from those of the global offset table and of its slot there. */
    const mir_mode *mode = unspec->mode;
    const mir_expr *slot =
        mir_binary(pool, MIR_PLUS, mode, mir_offset_table(pool, mode),
                   mir_unspec(pool, mode, "UNSPEC_MOVE_PIC", &unspec->args[2], 1));
    const mir_expr *given = mir_binary(pool, MIR_PLUS, mode, unspec->args[0], unspec->args[1]);
    return mir_binary(pool, MIR_PLUS, mode, unspec->args[2],
                      mir_binary(pool, MIR_MINUS, mode, given, slot));
}

/* `save` also moves the arguments from %o0-%o5 to %i0-%i5, but GCC gives them their new names from
   the start. */
static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    const mir_machine *machine = function->machine;
    if (mir_unspec_source(insn, "UNSPECV_PROBE_STACK_RANGE", 2))
        return mir_only_probe_loop(pool, machine, insn, "icc");
    if (insn->effect_count == 0 || !mir_is_unspec(insn->effects[0], "UNSPECV_SAVEW", 1) ||
        machine->register_count <= SAVED_LINK)
        return NULL;
    const mir_expr *sp = mir_address_register(pool, machine, STACK_POINTER);
    mir_effects effects = {.pool = pool};
    mir_add_set(&effects, sp, mir_binary(pool, MIR_PLUS, sp->mode, sp, insn->effects[0]->args[0]));
    mir_add_set(&effects, mir_address_register(pool, machine, FRAME_POINTER), sp);
    mir_add_set(&effects, mir_address_register(pool, machine, SAVED_LINK),
                mir_address_register(pool, machine, LINK));
    return mir_finish_effects(&effects);
}

static const mir_register_window window = {FRAME_POINTER, SAVED_LINK};
static const mir_frame_hooks frame = {
    .is_whole_epilogue = is_whole_epilogue, .window = &window, .steps_return_address = true};
static const mir_meaning_hooks meaning = {.unspec = unspec_meaning, .insn = insn_meaning};

const mir_target mir_sparc_target = {
    .name = "sparc",
    .triples = "sparc",
    .frame = &frame,
    .meaning = &meaning,
};
