/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the model of the machine falls short, so that a difference may be its own doing. */
#ifndef MIR_COMPARE_DOUBT_H
#define MIR_COMPARE_DOUBT_H

#include "core/compare/walk.h"

/* Why the failure of a journalled walk from the entry is no proof, or null if it is. */
const char *mir_doubt_about(mir_walk *walk);

/* Whether the old version's walk loaded a constant that a branch may just have found in that
   register, and that the new version gets some other way. */
bool mir_relies_on_tested_value(mir_walk *walk);

#endif
