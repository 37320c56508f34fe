/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Valid source reads uninitialised variables, and that must not be blamed on the allocator. The
   capture before allocation shows where it does. These functions carry that knowledge to later
   captures as function notes, so that a dump replays to the same findings alone:

     reads_undefined     The source may read an undefined value.
     judged_below UID    With it, just after allocation: insns below this UID read only defined
     excused UID         values, except those named here.
     given REG           This hard register is read before it is written, so it has a value. */
#ifndef MIR_CHECKS_SOURCE_UNDEFINED_H
#define MIR_CHECKS_SOURCE_UNDEFINED_H

#include "core/analysis/subject.h"

/* Zeroed, it says that the source reads nothing undefined. */
typedef struct mir_source_facts {
    const mir_note *notes;
    uint32_t count;
    uint32_t lasting_count; /* The first notes, which stay true when later passes merge insns. */
} mir_source_facts;

/* The result lives in the pool. */
mir_source_facts mir_source_facts_of(mir_pool *pool, mir_subject *before_allocation);

/* Appends the facts to the notes of a later capture. */
void mir_note_source_facts(mir_arena *arena, const mir_source_facts *facts, mir_function *later,
                           bool just_allocated);

#endif
