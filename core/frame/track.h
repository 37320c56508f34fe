/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the values that make up a frame through one capture.

   State: for each hard register and stack slot, a mir_tracked that holds on every path. Transfer:
   a step evaluates its effects on the old state, and whatever else it writes becomes unknown.
   Join: what differs becomes unknown, except the stack pointer, which gets a base of its own.

   It assumes that addresses with different bases do not overlap, and that the program's own
   pointers never reach a slot where a register is saved. */
#ifndef MIR_FRAME_TRACK_H
#define MIR_FRAME_TRACK_H

#include "core/analysis/subject.h"
#include "core/frame/results.h"

/* Null if the machine has no stack pointer, or more than MIR_TRACK_REGISTERS registers. */
const mir_frame_track *mir_track_frame(mir_arena *arena, mir_pool *pool, mir_subject *subject);

#endif
