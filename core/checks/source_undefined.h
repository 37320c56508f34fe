/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Valid source reads uninitialised variables, and that must not be blamed on the allocator. The
   capture before allocation shows where it does. These functions carry that knowledge to later
   captures as function notes, so that a dump replays to the same findings alone. */
#ifndef MIR_CHECKS_SOURCE_UNDEFINED_H
#define MIR_CHECKS_SOURCE_UNDEFINED_H

#include "core/analysis/subject.h"
#include "core/checks/source_notes.h"

/* Zeroed, it says that the source reads nothing undefined. */
typedef struct mir_source_facts {
    const mir_note *notes; /* For every later capture. */
    uint32_t count;
    uint32_t first_new_uid;
    /* The insns that read an undefined value or one made from it: their UIDs, and the handles of
       their source locations. */
    MIR_LIST(uint32_t) readers;
    mir_map reader_locations;
} mir_source_facts;

/* The result lives in the pool. */
mir_source_facts mir_source_facts_of(mir_pool *pool, mir_subject *before_allocation);

/* Appends the facts, and what earlier captures have shown, to the notes of a later capture. */
void mir_note_source_facts(mir_pool *pool, mir_arena *arena, const mir_source_facts *facts,
                           const mir_undefined_reads *earlier, mir_function *later,
                           bool just_allocated);

#endif
