/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Serves every machine that has no file of its own. Its registers are for hand-written files. */
#include "targets/targets.h"

const mir_target mir_generic_target = {
    .name = "generic",
    .default_machine = "registers 8: r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15\n"
                       "registers 8 fixed: sp\n"
                       "registers 4 flags: cc\n"
                       "machine word=8 pointer=8 sp=$sp\n"
                       "convention 0 $r8 $r9 $r10 $r11 $r12 $r13 $r14 $r15 $sp\n"
                       "arguments $r0 $r1 $r2 $r3\n"
                       "results $r0\n",
};
