/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The meanings of targets' own operations, each in targets/NAME_meaning.c. */
#ifndef MIR_TARGETS_MEANINGS_H
#define MIR_TARGETS_MEANINGS_H

#include "core/ir/meaning.h"

extern const mir_meaning_hooks mir_arm_meaning;
extern const mir_meaning_hooks mir_c6x_meaning;
extern const mir_meaning_hooks mir_riscv_meaning;
extern const mir_meaning_hooks mir_x86_meaning;

#endif
