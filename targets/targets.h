/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The built-in targets. */
#ifndef MIR_TARGETS_H
#define MIR_TARGETS_H

#include "core/ir/target.h"

#define MIR_TARGET(name) extern const mir_target mir_##name##_target;
#include "targets/targets.def"
#undef MIR_TARGET

/* Ends with null. The generic target is first. */
extern const mir_target *const mir_targets[];

/* The target that serves a GNU triple, or the generic one. */
const mir_target *mir_target_for_triple(const char *triple);

#endif
