/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The frame tracker's transfer function: one step reads the old state, then commits its writes. */
#ifndef MIR_FRAME_CURSOR_H
#define MIR_FRAME_CURSOR_H

#include "core/frame/results.h"

/* Walks a block step by step, along the path on which its closing jump is `taken` or not. */
typedef struct mir_track_cursor {
    mir_frame_track *track;
    const mir_block *block;
    uint32_t index; /* Of the next item. */
    bool taken;
    bool forked;          /* An item so far depends on `taken`. */
    bool hidden_epilogue; /* See mir_tracked_block. */
    bool records;         /* Accesses and calls are added to the track. */
    mir_track_state state;
    mir_tracked_register known[MIR_TRACK_KNOWN];
} mir_track_cursor;

/* The block must be one that is reached. */
void mir_track_enter(mir_track_cursor *cursor, const mir_frame_track *track, uint32_t block,
                     bool taken);
void mir_track_step(mir_track_cursor *cursor);

#endif
