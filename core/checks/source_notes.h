/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the notes that tell which undefined values are the source's own, and not a pass's fault.
   source_undefined.h writes them. */
#ifndef MIR_CHECKS_SOURCE_NOTES_H
#define MIR_CHECKS_SOURCE_NOTES_H

#include "core/ir/function.h"

/* Each member stands for the note of that name in core/ir/notes.h. */
typedef struct mir_source_notes {
    bool just_allocated, reads_undefined, writes_words;
    int64_t first_new_uid;
    mir_map excused, held_undefined; /* By UID, and by register. */
    MIR_LIST(const mir_expr *) given;
} mir_source_notes;

mir_source_notes mir_read_source_notes(mir_arena *arena, const mir_function *function);

static inline bool mir_is_excused(const mir_source_notes *notes, const mir_insn *insn)
{
    return mir_map_get(&notes->excused, insn->uid).number;
}

/* True if the allocator or a later pass made the insn. */
static inline bool mir_is_new_insn(const mir_source_notes *notes, const mir_insn *insn)
{
    return insn->uid >= notes->first_new_uid;
}

/* What `undef-use` has seen of the source's undefined values in the captures so far. */
typedef struct mir_undefined_reads {
    uint64_t registers[4]; /* A bit for each hard register that was read while it held one. */
    bool lost_track;       /* Some read could be neither excused nor reported. */
} mir_undefined_reads;

#endif
