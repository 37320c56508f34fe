/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The names of GCC's passes, and which of them `from=` and `skip=` leave out. */
#ifndef MIR_PLUGIN_HOOKS_PASSES_H
#define MIR_PLUGIN_HOOKS_PASSES_H

extern "C" {
#include "plugin/unit/unit.h"
}

#include "plugin/gcc_releases.h"

/* As -fdump-rtl- spells it. Both passes of register allocation are "reload". */
const char *pass_spelling(const opt_pass *pass);

/* Call it once every plugin has added its passes. Returns null, or what is wrong. */
const char *choose_passes(mir_unit *unit);

/* Whether the pass is the one that `from=` names, or a later one. */
bool is_in_range(const opt_pass *pass);

bool is_skipped_pass(const opt_pass *pass);

#endif
