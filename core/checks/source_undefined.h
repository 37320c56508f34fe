/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Valid source reads uninitialised variables, and that must not be blamed on the allocator. The
   capture before allocation shows where it does. These functions carry that knowledge to later
   captures as function notes, so that a dump replays to the same findings alone. */
#ifndef MIR_CHECKS_SOURCE_UNDEFINED_H
#define MIR_CHECKS_SOURCE_UNDEFINED_H

#include "core/analysis/subject.h"

/* Insns with this CONST UID or a higher one were made by the allocator or after it. */
#define MIR_NOTE_FIRST_NEW_UID "first-new-uid"
/* No pass has run since allocation. */
#define MIR_NOTE_JUST_ALLOCATED "just-allocated"
/* The source may read an undefined value. */
#define MIR_NOTE_READS_UNDEFINED "reads-undefined"
/* With that, just after allocation: the CONST UID of an old insn that may be the one. If any is
   named, all are. */
#define MIR_NOTE_EXCUSED "excused"
/* A pseudo of several words is written one word at a time, so reloads may copy unwritten words. */
#define MIR_NOTE_WRITES_WORDS "writes-words"
/* The source reads this hard REG before it writes it, so it is taken to have a value on entry. */
#define MIR_NOTE_GIVEN "given"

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
