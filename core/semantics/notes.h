/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Logs what the REG_EQUAL notes of pseudos claim, for core/compare/equal_notes.h to judge. */
#ifndef MIR_SEMANTICS_NOTES_H
#define MIR_SEMANTICS_NOTES_H

#include "core/semantics/state.h"

/* The two values of a MIR_OPERATION_NOTE. */
enum { MIR_COMPUTED, MIR_NOTED };

/* The insn being run has a note, and is about to give `place` this value. */
void mir_log_note(mir_state *state, const mir_expr *place, mir_value value);

#endif
