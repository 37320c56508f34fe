/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Raises obligations. In a proof, one fails unless it is proved or holds on every trial. In a
   search for a witness, one fails only if some input that takes the path violates it.

   Each function returns null if the walk may go on. Otherwise the walk has failed, and the caller
   may add to the record. */
#ifndef MIR_COMPARE_OBLIGATION_H
#define MIR_COMPARE_OBLIGATION_H

#include "core/compare/walk.h"

mir_failure *mir_raise(mir_walk *walk, mir_obligation obligation);

/* `violation` must be false. */
static inline mir_failure *mir_forbid(mir_walk *walk, const mir_term *violation, mir_check_id check)
{
    return mir_raise(walk, (mir_obligation){check, violation, {0}, MIR_REASON_COUNT});
}

/* The new value must have every bit that the old one defines. */
mir_failure *mir_require_same(mir_walk *walk, mir_value old, mir_value new, mir_check_id check);

/* The versions have parted, so the path ends whether or not this returns a failure. */
mir_failure *mir_mismatch(mir_walk *walk, mir_check_id check, mir_reason_id approximation);

/* Gives a failure, which may be null, its message. Returns whether it is null. */
bool mir_holds_or(mir_walk *walk, mir_failure *failure, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* True if it is proved that `violation` is false on the path, or no trial meets it. Then it is kept
   as an open obligation. Nothing fails. */
bool mir_is_ruled_out(mir_walk *walk, const mir_term *violation);

/* True if it is proved, or holds on every trial, that `new` refines `old`. Nothing fails. */
bool mir_agrees(mir_walk *walk, const mir_term *old, const mir_term *new);

/* A term in the words of a message. Only a search for a witness spells it out. */
const char *mir_text_of(const mir_walk *walk, const mir_term *term);

#endif
