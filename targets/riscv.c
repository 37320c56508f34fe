/* SPDX-License-Identifier: GPL-3.0-or-later */
/* RISC-V. With -msave-restore, library routines save and restore the registers. */
#include "core/ir/frame_rules.h"
#include "targets/meanings.h"

enum { STACK_POINTER = 2, STACK_ALIGNMENT = 16 };

/* In the order in which the routines store them: ra, then s0 to s11. */
static const uint8_t saved[] = {1, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27};

static unsigned implied_effects(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED])
{
    const mir_expr *routine = mir_first_effect(insn);
    if (!routine || routine->code != MIR_UNSPEC_VOLATILE || routine->count != 1)
        return 0;
    bool saves = strcmp(routine->name, "UNSPECV_GPR_SAVE") == 0;
    uint64_t last = (uint64_t)routine->args[0]->number;
    if ((!saves && strcmp(routine->name, "UNSPECV_GPR_RESTORE") != 0) || last >= sizeof saved ||
        saved[last] >= function->machine->register_count)
        return 0;
    uint32_t word = function->machine->word_size;
    unsigned count = (unsigned)last + 1;
    int64_t size = (count * word + STACK_ALIGNMENT - 1) & -(uint32_t)STACK_ALIGNMENT;
    for (unsigned i = 0; i < count; i++) {
        int64_t offset = (saves ? 0 : size) - (int64_t)(i + 1) * word;
        effects[i] = (mir_implied_effect){saves ? MIR_IMPLIED_SAVE : MIR_IMPLIED_RESTORE, saved[i],
                                          STACK_POINTER, word, offset};
    }
    effects[count] = (mir_implied_effect){MIR_IMPLIED_COPY, STACK_POINTER, STACK_POINTER,
                                          .offset = saves ? -size : size};
    return count + 1;
}

static const mir_frame_hooks frame = {.implied_effects = implied_effects};

const mir_target mir_riscv_target = {
    .name = "riscv",
    .triples = "riscv",
    .frame = &frame,
    .meaning = &mir_riscv_meaning,
};
