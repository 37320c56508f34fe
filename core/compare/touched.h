/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which bytes of an access the old version touches too, and so shows to be safe. */
#ifndef MIR_COMPARE_TOUCHED_H
#define MIR_COMPARE_TOUCHED_H

#include "core/compare/walk.h"

static inline const mir_term *mir_is_made(mir_walk *walk, const mir_logged_access *access)
{
    return access->guard ? access->guard : mir_constant(&walk->environment.terms, 1, 1);
}

static inline const mir_term *mir_number_like(mir_terms *terms, const mir_term *term,
                                              uint64_t value)
{
    return mir_constant(terms, term->width, value);
}

/* The bytes of an access, from the first on, that the old version does not touch too. */
mir_extent mir_untouched_bytes(mir_walk *walk, const mir_logged_access *access);

/* True if the old version says of this access that it cannot fault. */
bool mir_is_known_not_to_trap(mir_walk *walk, const mir_logged_access *access);

/* Whether an access is made, and its first untouched byte is in none of the old version's accesses
   that lack a twin, however their addresses are spelled. */
const mir_term *mir_is_new_access(mir_walk *walk, const mir_logged_access *access,
                                  mir_extent bytes);

/* Whether the bytes lie where a mapping could end: on a page that the old version's accesses
   through the same pointer do not touch. Only a witness needs to show that. */
const mir_term *mir_may_be_unmapped(mir_walk *walk, const mir_logged_access *load,
                                    mir_extent bytes);

/* True if an access of either version cannot fault, given the old one's earlier accesses. */
bool mir_cannot_fault(mir_walk *walk, const mir_logged_access *access);

#endif
