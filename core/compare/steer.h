/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes branches in a search for a witness. Each is taken one way, and only where the model can be
   made to meet its condition together with all the earlier ones. These are members of a guide. */
#ifndef MIR_COMPARE_STEER_H
#define MIR_COMPARE_STEER_H

#include "core/compare/walk.h"

void mir_steer_branch(mir_walk *walk, const bool *involved);
unsigned mir_steer_edge(mir_walk *walk, const mir_edge_pair *edges, unsigned count, bool optional);

/* After a setjmp, any call may come back as a second return from it. */
void mir_steer_longjmp(mir_walk *walk, const mir_insn *call);

#endif
