/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The obligation that the memory which an event can read is the same in both versions. */
#ifndef MIR_COMPARE_STORES_H
#define MIR_COMPARE_STORES_H

#include "core/compare/walk.h"

/* Who reads memory. */
typedef enum mir_reader {
    MIR_CALLEE,       /* All that has escaped. */
    MIR_CONST_CALLEE, /* Only its stack arguments. */
    MIR_TAIL_CALLEE,  /* The same as the caller, and the incoming arguments. */
    MIR_CALLER,       /* Nothing in the frame. */
} mir_reader;

/* Each returns whether the walk may go on. */
bool mir_observe_memory(mir_walk *walk, mir_reader reader);

/* At a trap, a store may be missing. One that both versions make last must store the same. */
bool mir_observe_kept_stores(mir_walk *walk);
/* Turns the bytes in which the two chains differ into cells of both versions. Where their address
   would not outlast a join, they must be equal instead. */
bool mir_set_differences_aside(mir_walk *walk);

/* True if the chains are proved equal, or agree on every trial. Nothing fails. Otherwise `unlike`,
 * if it is not null, may get what each version has in a word where they differ. */
bool mir_chains_are_alike(mir_walk *walk, mir_cell unlike[2]);

/* The stack arguments of a call are the callee's to overwrite. */
void mir_forget_stack_arguments(mir_walk *walk, const mir_insn *call);

/* Gives both versions one new state of escaped memory. */
void mir_replace_memory(mir_walk *walk, const mir_term *state, bool keeps_red_zone);

#endif
