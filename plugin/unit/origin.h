/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A wrong value shows at a return, a call or a branch, but the pass went wrong in another insn. All
   returns look alike, so the bug's ID includes a description of that other change. It names
   patterns and RTL codes, and no register or number, so that it repeats wherever the bug does. */
#ifndef MIR_PLUGIN_UNIT_ORIGIN_H
#define MIR_PLUGIN_UNIT_ORIGIN_H

#include "plugin/unit/diagnostic.h"

/* Such as "deletes *movdi_internal". Null if the finding's own insn tells as much. */
const char *mir_find_origin(mir_arena *arena, const mir_diagnostic *diagnostic);

#endif
