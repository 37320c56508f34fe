/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The part of vector-config that judges the `vsetvl` pass against the function before it. */
#ifndef MIR_TARGETS_RISCV_LENGTHS_H
#define MIR_TARGETS_RISCV_LENGTHS_H

#include "core/checks/checks.h"

/* Each vector insn must find in vl the length that it asked for before the pass, and each insn must
   find in its integer registers what it did before. That holds for every VLEN. */
void rvv_check_lengths(const mir_inspection *inspection);

#endif
