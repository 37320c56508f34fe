/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/verify/repeats.h"

#include "core/analysis/steps.h"

/* The properties that only switch checks on, and change no check's verdict. */
enum { GATING_PROPERTIES = MIR_TRACKS_LIVENESS | MIR_TRACKS_KILLS | MIR_FINAL };

/* Annotations are debug insns, markers such as unwind directives, and kill and dead flags. */
typedef enum similarity { DIFFERENT, SAME_BUT_FOR_ANNOTATIONS, SAME } similarity;

static bool same_running_items(const mir_block *old, const mir_block *new)
{
    for (uint32_t i = 0, j = 0;; i++, j++) {
        i = mir_next_running(old, i);
        j = mir_next_running(new, j);
        if (i == old->item_count || j == new->item_count)
            return i == old->item_count && j == new->item_count;
        const mir_item *a = &old->items[i];
        const mir_item *b = &new->items[j];
        if (a->insn != b->insn || a->phase != b->phase || a->when != b->when ||
            a->bond != b->bond || a->flags != b->flags)
            return false;
    }
}

static similarity compare_blocks(const mir_block *old, const mir_block *new)
{
    if (old->successor_count != new->successor_count || old->label != new->label ||
        ((old->flags ^ new->flags) & ~(uint32_t)MIR_BLOCK_HAS_LIVE_IN) ||
        !mir_same_items(old->successors, new->successors, new->successor_count, sizeof(mir_edge)))
        return DIFFERENT;
    if (old->item_count == new->item_count &&
        mir_same_items(old->items, new->items, new->item_count, sizeof(mir_item)))
        return SAME;
    return same_running_items(old, new) ? SAME_BUT_FOR_ANNOTATIONS : DIFFERENT;
}

static similarity compare_functions(const mir_function *old, const mir_function *new)
{
    if (!old || old->block_count != new->block_count ||
        ((old->properties ^ new->properties) & ~(uint32_t)GATING_PROPERTIES))
        return DIFFERENT;
    similarity least = SAME;
    for (uint32_t b = 0; b < new->block_count &&least != DIFFERENT; b++) {
        similarity each = compare_blocks(&old->blocks[b], &new->blocks[b]);
        least = each < least ? each : least;
    }
    return least;
}

static bool reads_annotations(mir_check_id check)
{
    return check == MIR_CHECK_KILL_FLAG || check == MIR_CHECK_DEAD_FLAG ||
           check == MIR_CHECK_CFI_JOIN || check == MIR_CHECK_CFI_MATCH;
}

void mir_drop_repeated_checks(mir_check_set *judged, const mir_function *before,
                              const mir_function *now, mir_check_set *wanted)
{
    similarity code = compare_functions(before, now);
    for (const mir_check *check = mir_checks; check < mir_checks + MIR_CHECK_COUNT; check++) {
        /* The recorded live-in sets are not compared. */
        if (check->scope != MIR_SCOPE_PATHS || check->id == MIR_CHECK_LIVE_IN)
            continue;
        if (code == DIFFERENT || (code != SAME && reads_annotations(check->id)))
            mir_check_remove(judged, check->id);
        if (mir_check_in(judged, check->id))
            mir_check_remove(wanted, check->id);
        else if (mir_check_in(wanted, check->id))
            mir_check_add(judged, check->id);
    }
}
