/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out what one item writes, from the state before its step. For the tracker's own files. */
#ifndef MIR_FRAME_TRACK_ITEM_H
#define MIR_FRAME_TRACK_ITEM_H

#include "core/frame/track.h"

/* A write that waits for the end of its step: to a register, or with MIR_NONE, to `address`. */
typedef struct mir_pending_write {
    uint32_t reg, size;
    mir_tracked address, value;
} mir_pending_write;

typedef struct mir_pending_step {
    mir_track_cursor *cursor;
    mir_frame_track *track;
    const mir_function *function;
    const mir_machine *machine;
    const mir_insn *insn;
    bool uncertain; /* The effect in hand may not happen. */
    bool overruled; /* The target says where the insn in hand really stores. */
    MIR_LIST(mir_pending_write) writes;
} mir_pending_step;

/* Adds the item's writes to `now`, and leaves the cursor's registers and slots as they are. */
void mir_track_item(mir_pending_step *now, const mir_item *item);

#endif
