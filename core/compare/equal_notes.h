/* SPDX-License-Identifier: GPL-3.0-or-later */
/* equal-note. Later passes use a REG_EQUAL note in place of its insn's source, so a note that is
   wrong is the fault of the pass that wrote it, or that changed the value and left the note. */
#ifndef MIR_COMPARE_EQUAL_NOTES_H
#define MIR_COMPARE_EQUAL_NOTES_H

#include "core/compare/walk.h"

/* Judges a MIR_OPERATION_NOTE of the new version. False if the walk has failed. */
bool mir_judge_note(mir_walk *walk, const mir_logged_operation *note);

#endif
