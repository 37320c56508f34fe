/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Searches for a witness: a path from the entry, and inputs that take it and show a difference.

   Both versions run along one path with no joins, so a counted loop runs for as many turns as it
   really has. A model gives every input a value. It is changed to send a branch the way that the
   route wants, and at each obligation to violate it, but it always meets every condition so far. */
#ifndef MIR_COMPARE_WITNESS_H
#define MIR_COMPARE_WITNESS_H

#include "core/compare/compare.h"
#include "core/compare/walk.h"

/* Makes for the walk's `failures`, from the state at `base`. If it finds a witness, it returns
   MIR_REASON_COUNT and leaves the walk at the failure. Otherwise it returns why there is none, or
   `fallback` if it cannot tell. */
mir_reason_id mir_find_witness(mir_walk *walk, const mir_checkpoint *base, mir_reason_id fallback,
                               mir_witness *witness);

#endif
