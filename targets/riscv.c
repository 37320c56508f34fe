/* SPDX-License-Identifier: GPL-3.0-or-later */
/* RISC-V: the library routines of -msave-restore, and the upper half of a 32-bit shift. */
#include "core/ir/meaning.h"

enum { STACK_POINTER = 2, T0 = 5, T1 = 6, S2 = 18, REGISTER_COUNT = 32, STACK_ALIGNMENT = 16 };

/* In the order in which the routines store them: ra, then s0 to s11. */
static const uint8_t saved[] = {1, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27};

/* The bytes that routine number `last` takes. The E ABIs have three registers to save. */
static int64_t routine_frame_size(const mir_function *function, int64_t last)
{
    int64_t word = function->machine->word_size;
    bool embedded = !function->abi.convention->preserved[S2] ||
                    (function->machine->registers[S2 - 2].flags & MIR_REGISTER_FIXED);
    return embedded ? 3 * word : ((last + 1) * word + STACK_ALIGNMENT - 1) & -STACK_ALIGNMENT;
}

/* A routine moves as many registers as fill its frame, which may be more than it was asked for. */
static const mir_expr *routine_meaning(mir_pool *pool, const mir_function *function,
                                       const mir_expr *routine)
{
    const mir_machine *machine = function->machine;
    bool saves = mir_is_unspec(routine, "UNSPECV_GPR_SAVE", 1);
    if ((!saves && !mir_is_unspec(routine, "UNSPECV_GPR_RESTORE", 1)) ||
        (uint64_t)routine->args[0]->number >= sizeof saved ||
        machine->register_count < REGISTER_COUNT)
        return NULL;
    const mir_mode *word = mir_mode_of_size(machine->word_size);
    const mir_expr *sp = mir_address_register(pool, machine, STACK_POINTER);
    int64_t size = routine_frame_size(function, routine->args[0]->number);
    mir_effects effects = {.pool = pool};
    int64_t depth = word->size;
    for (size_t i = 0; i < sizeof saved && depth <= size; i++, depth += word->size) {
        const mir_expr *reg = mir_reg(pool, word, saved[i], 1);
        const mir_expr *slot = mir_save_slot(pool, word, sp, (saves ? 0 : size) - depth);
        mir_add_set(&effects, saves ? slot : reg, saves ? reg : slot);
    }
    mir_add_set(&effects, sp, mir_plus_constant(pool, sp, saves ? -size : size));
    if (saves)
        mir_add_clobber(&effects, mir_reg(pool, word, T0, 1));
    mir_add_clobber(&effects, mir_reg(pool, word, T1, 1));
    return mir_finish_effects(&effects);
}

/* A 32-bit shift on a 64-bit machine fills the whole register with its sign. The splitters of
   extensions rely on that, though the patterns do not say so. */
static const mir_expr *shift_meaning(mir_pool *pool, const mir_function *function,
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

static const mir_expr *insn_meaning(mir_pool *pool, const mir_function *function,
                                    const mir_insn *insn)
{
    const mir_expr *first = mir_first_effect(insn);
    if (!first)
        return NULL;
    if (first->code == MIR_UNSPEC_VOLATILE)
        return routine_meaning(pool, function, first);
    return shift_meaning(pool, function, insn);
}

/* auipc gives what a LO_SUM of its own label then turns into the symbol's address. */
static const mir_expr *unspec_meaning(mir_pool *pool, const mir_function *function,
                                      const mir_expr *unspec)
{
    (void)function;
    if (!mir_is_unspec(unspec, "UNSPEC_AUIPC", 3) || unspec->args[1]->code != MIR_CONST ||
        (unspec->args[0]->has & MIR_HAS_OPAQUE))
        return NULL;
    const mir_mode *mode = unspec->mode;
    const mir_expr *label = mir_symbol(
        pool, mode, mir_format(&pool->arena, ".LA%u", (unsigned)unspec->args[1]->number));
    return mir_binary(pool, MIR_PLUS, mode, mir_unary(pool, MIR_HIGH, mode, label),
                      mir_binary(pool, MIR_MINUS, mode, unspec->args[0], label));
}

/* A shift reads just enough bits for its word or doubleword. */
static unsigned shift_count_bits(const mir_function *function, const mir_mode *mode)
{
    if (mode->kind != MIR_MODE_INT || mode->size < 4 || mode->size > function->machine->word_size)
        return 0;
    return mode->size == 8 ? 6 : 5;
}

static const mir_meaning_hooks meaning = {
    .unspec = unspec_meaning,
    .insn = insn_meaning,
    .shift_count_bits = shift_count_bits,
    .has_no_save_area = true,
};

const mir_target mir_riscv_target = {
    .name = "riscv",
    .triples = "riscv",
    .meaning = &meaning,
};
