/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Counts the rounds that the new version's loop has left, where the low bits of a counter do not
   tell them. Their number is a guess, which a proof carries round the loop and has to bear out. */
#ifndef MIR_COMPARE_ROUNDS_H
#define MIR_COMPARE_ROUNDS_H

#include "core/compare/loops.h"
#include "core/compare/snapshot.h"

/* The old version is at the loop's header in each of these. */
const mir_term *mir_guess_rounds(mir_walk *walk, const mir_counted_loop *loop);
const mir_term *mir_is_in_phase(mir_walk *walk, const mir_counted_loop *loop,
                                const mir_term *rounds);
/* Gives the counter's distance from its bound the variable that the counter had. */
void mir_name_distance(mir_walk *walk, const mir_point *point, const mir_counted_loop *loop);
void mir_start_round(mir_walk *walk, const mir_point *point, const mir_term *rounds,
                     bool is_in_phase);

#endif
