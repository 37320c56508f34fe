/* SPDX-License-Identifier: GPL-3.0-or-later */
/* When predicated insns can run. */
#ifndef MIR_ANALYSIS_PREDICATES_H
#define MIR_ANALYSIS_PREDICATES_H

#include "core/ir/insn.h"

/* The outcomes for which a comparison holds, as bits from the lowest: less, equal, greater and
   unordered. The next bit is set if its order is unsigned. */
unsigned mir_outcomes_of(const mir_expr *comparison);

/* Whether at most one of the two runs, given the same values in their predicates' registers. */
bool mir_predicates_exclude(const mir_insn *first, const mir_insn *second);

/* Likewise, whether `insn` cannot have run if `jump` is taken, or if it is not. */
bool mir_skipped_on_edge(const mir_insn *insn, const mir_insn *jump, bool taken);

/* Whether two comparisons of the same operands are neither alike nor opposite, NaNs aside. */
bool mir_relations_differ(const mir_expr *left, const mir_expr *right);

#endif
