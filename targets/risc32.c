/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A plain 32-bit load-and-store machine, which exists for the text form and the reference passes.
   It computes on whole words only, and has no `neg`, `not`, remainder or signed high product. */
#include "core/ir/legal_table.h"

enum { WORD = MIR_WIDTH_32 };

static const mir_legal_table legal = {
    .widths =
        {
            [MIR_OP_COPY] = WORD,   [MIR_OP_ADD] = WORD,     [MIR_OP_SUB] = WORD,
            [MIR_OP_MUL] = WORD,    [MIR_OP_UMULH] = WORD,   [MIR_OP_SDIV] = WORD,
            [MIR_OP_UDIV] = WORD,   [MIR_OP_AND] = WORD,     [MIR_OP_OR] = WORD,
            [MIR_OP_XOR] = WORD,    [MIR_OP_SHL] = WORD,     [MIR_OP_LSHR] = WORD,
            [MIR_OP_ASHR] = WORD,   [MIR_OP_SELECT] = WORD,  [MIR_OP_EQ] = WORD,
            [MIR_OP_NE] = WORD,     [MIR_OP_LT] = WORD,      [MIR_OP_GE] = WORD,
            [MIR_OP_GT] = WORD,     [MIR_OP_LE] = WORD,      [MIR_OP_LTU] = WORD,
            [MIR_OP_GEU] = WORD,    [MIR_OP_GTU] = WORD,     [MIR_OP_LEU] = WORD,
            [MIR_OP_LOAD] = WORD,   [MIR_OP_STORE] = WORD,   [MIR_OP_JUMP] = WORD,
            [MIR_OP_BRANCH] = WORD, [MIR_OP_CALL] = WORD,    [MIR_OP_RETURN] = WORD,
            [MIR_OP_USE] = WORD,    [MIR_OP_CLOBBER] = WORD,
        },
};

const mir_target mir_risc32_target = {
    .name = "risc32",
    .default_machine = "registers 4: r0 r1 r2 r3 r4 r5 r6 r7 lr\n"
                       "registers 4 fixed: sp\n"
                       "machine word=4 pointer=4 sp=$sp\n"
                       "convention 0 $r4 $r5 $r6 $r7 $sp\n"
                       "arguments $r0 $r1 $r2 $r3\n"
                       "results $r0 $r1\n"
                       "return-address $lr\n",
    .legal = &legal,
};
