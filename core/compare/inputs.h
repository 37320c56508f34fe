/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps track of what a run gets from outside, so that a witness can be written out. */
#ifndef MIR_COMPARE_INPUTS_H
#define MIR_COMPARE_INPUTS_H

#include "core/compare/compare.h"
#include "core/compare/walk.h"

/* Zeroed, it is empty. */
typedef struct mir_input_record {
    MIR_LIST(struct mir_register_input) registers;
    MIR_LIST(struct mir_memory_input) memories;
} mir_input_record;

/* Starts afresh, with the walk at the entry. */
void mir_record_entry(mir_input_record *record, mir_walk *walk);
/* Both versions have just returned from this call of the old one. */
void mir_record_call(mir_input_record *record, mir_walk *walk, const mir_insn *call);

/* The values that the present model gives to all that was recorded. */
mir_witness mir_list_inputs(const mir_input_record *record, mir_walk *walk);

#endif
