/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The quick proof. It supposes that the versions are alike wherever they meet, skips the blocks
   that are identical, and checks that each changed one keeps that true. Where they differ for a
   while, it walks that region alone to a fixed point. It knows nothing of the frame, so no store is
   dead. */
#ifndef MIR_COMPARE_IDENTITY_H
#define MIR_COMPARE_IDENTITY_H

#include "core/compare/walk.h"

/* Registers and the frame must mean the same in both versions, but for a new prologue. */
bool mir_same_by_identity(mir_walk *walk);

#endif
