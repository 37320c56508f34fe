/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/checks/source_notes.h"

#include "core/ir/notes.h"

mir_source_notes mir_read_source_notes(mir_arena *arena, const mir_function *function)
{
    mir_source_notes notes = {.first_new_uid = INT64_MAX};
    for (uint32_t i = 0; i < function->note_count; i++) {
        const char *name = function->notes[i].name;
        const mir_expr *value = function->notes[i].value;
        if (!value) {
            notes.reads_undefined |= strcmp(name, MIR_NOTE_READS_UNDEFINED) == 0;
            notes.just_allocated |= strcmp(name, MIR_NOTE_JUST_ALLOCATED) == 0;
            notes.writes_words |= strcmp(name, MIR_NOTE_WRITES_WORDS) == 0;
        } else if (value->code == MIR_REG && strcmp(name, MIR_NOTE_GIVEN) == 0) {
            *MIR_PUSH(arena, &notes.given) = value;
        } else if (value->code == MIR_REG && strcmp(name, MIR_NOTE_HELD_UNDEFINED) == 0) {
            mir_map_at(arena, &notes.held_undefined, (uint64_t)value->number)->number = 1;
        } else if (strcmp(name, MIR_NOTE_EXCUSED) == 0) {
            mir_map_at(arena, &notes.excused, (uint64_t)value->number)->number = 1;
        } else if (strcmp(name, MIR_NOTE_FIRST_NEW_UID) == 0) {
            notes.first_new_uid = value->number;
        }
    }
    return notes;
}
