/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The obligations on what the new version does on its way to an event. It may not fault where the
   old one did not, write bytes that the old one left alone, or give an insn another value to USE.
 */
#ifndef MIR_COMPARE_FAULTS_H
#define MIR_COMPARE_FAULTS_H

#include "core/compare/walk.h"

/* Each returns whether the walk may go on. */

/* Judges the accesses and operations made since it was last called. */
bool mir_observe_faults(mir_walk *walk);

/* Only the stores. Nothing may be written before a trap that the old version had not written. */
bool mir_observe_new_stores(mir_walk *walk);

/* Only the deleted stores that changed the type of memory, and only in a search for a witness. It
   asks before it compares values, which would differ only where the two types overlap. */
bool mir_observe_lost_types(mir_walk *walk);

/* In a witness, before any event: a store of the new version through an undefined address. */
bool mir_observe_wild_stores(mir_walk *walk);

#endif
