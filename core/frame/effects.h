/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out what one item writes, from the frame tracker's state before its step. */
#ifndef MIR_FRAME_EFFECTS_H
#define MIR_FRAME_EFFECTS_H

#include "core/frame/evaluate.h"

/* Adds the item's writes to `now`, and leaves the state as it is. */
void mir_track_item(mir_pending_step *now, const mir_item *item);

#endif
