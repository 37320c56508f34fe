/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Available expressions at joins. Redundancy elimination keeps a value in a register across a join,
   where the old version computes it again. Such an expression, and each load in it, is listed at
   the join as if it were one more live register of the old version. So the join finds which of the
   new version's registers holds it, and whatever the guess, nothing is assumed. */
#ifndef MIR_COMPARE_AVAILABLE_H
#define MIR_COMPARE_AVAILABLE_H

#include "core/compare/snapshot.h"

/* Appends the point's expressions to `live`, the old version's list. The point has the new one's.
 */
void mir_list_available(mir_walk *walk, mir_point *point, mir_live_registers *live);

/* What an expression gives in a version now. It leaves no access in the log. */
mir_value mir_value_in_version(mir_walk *walk, int side, const mir_available *available);

/* What an expression of up to 64 bits gives, with a variable in each of its registers. */
const mir_term *mir_value_of_any_state(mir_walk *walk, const mir_insn *insn, const mir_expr *expr);

/* Adds to the path that the counted loop which starts at the point ends, if there is one. */
void mir_assume_loop_ends(mir_walk *walk, const mir_point *point);

/* What a snapshot lists for the point's expression with this index. */
mir_value mir_available_value(mir_walk *walk, const mir_point *point, unsigned index);

/* Ties the expressions to the values that they have in the snapshot that the walk starts from. */
void mir_assume_available(mir_walk *walk, const mir_point *point, const mir_snapshot *snapshot);

#endif
