/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Skips the turns of a counted loop that is too long to run, in a search for a witness.

   One turn shows which values step by a constant. The next is run with the number of the turn as a
   variable. If it is proved that the first N turns all go that way and take those steps, the run
   goes on from turn N. Whatever else the loop changes becomes an approximation. If the versions
   already differ in memory, one such word is kept, and the skipped turns must not write it. */
#ifndef MIR_COMPARE_LEAP_H
#define MIR_COMPARE_LEAP_H

#include "core/compare/walk.h"

/* To make one, zero it. */
typedef struct mir_leap {
    const mir_insn *jumps[2]; /* Those that end a turn of the loop being watched, or null. */
    MIR_LIST(struct mir_loop_value) values;
    const mir_chain *chain;
    const mir_fact *facts;
    const mir_term *turn;  /* Null until the second turn. */
    mir_cell unlike[2];    /* That word. They have no value if there is none. */
    uint32_t first_access; /* Of the second turn, in the log. */
    uint32_t calls;
    unsigned attempts;
} mir_leap;

/* Call it when both versions have answered the question of a jump. `counts` says that the old
   one's was a constant, and has been asked often. */
void mir_leap_over_turns(mir_walk *walk, mir_leap *leap, bool counts);

#endif
