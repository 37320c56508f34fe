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

/* Appends the facts, and what earlier captures have shown, to the notes of a later capture.
   `previous` is the capture just before it, or null. */
void mir_note_source_facts(mir_pool *pool, mir_arena *arena, const mir_source_facts *facts,
                           const mir_undefined_reads *earlier, const mir_function *previous,
                           mir_function *later, bool just_allocated);

/* The facts of the capture before a pass that leaves pseudos. They are worked out when first asked
   for. To make one, set the first two members and zero the rest. */
typedef struct mir_pass_facts {
    mir_pool *pool;
    mir_subject *before;
    bool known;
    mir_source_facts facts;
} mir_pass_facts;

/* True if an undefined value that an insn reads after the pass may be the source's own: the insn
   read one before, or it is new and some insn did. */
bool mir_source_explains(mir_pass_facts *source, const mir_insn *insn);

#endif
