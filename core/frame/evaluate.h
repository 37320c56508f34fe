/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Evaluates expressions on the frame tracker's state before a step. */
#ifndef MIR_FRAME_EVALUATE_H
#define MIR_FRAME_EVALUATE_H

#include "core/frame/results.h"

/* A write that waits for the end of its step: to a register, or with MIR_NONE, to `address`. */
typedef struct mir_pending_write {
    uint32_t reg, size;
    mir_tracked address, value;
} mir_pending_write;

typedef struct mir_pending_step {
    mir_frame_track *track;
    const mir_function *function;
    const mir_machine *machine;
    const mir_block *block;
    mir_track_state *state;
    bool records; /* Accesses are added to the track. */
    const mir_insn *insn;
    uint32_t destination; /* The register that the current effect sets, or MIR_NONE. */
    bool uncertain;       /* The current effect may not happen. */
    bool has_meaning;     /* The effects are the target's, and may write more than the insn says. */
    bool hidden_epilogue; /* The step ends with an epilogue whose effects are not known. */
    MIR_LIST(mir_pending_write) writes;
} mir_pending_step;

/* Also records the expression's stack accesses, and queues the writes of auto-modified addresses.
 */
mir_tracked mir_track_value(mir_pending_step *now, const mir_expr *expr);
/* Does the same for a MEM. Returns its address if that is in the stack, or else unknown. */
mir_tracked mir_follow_access(mir_pending_step *now, const mir_expr *mem, bool stores);
mir_tracked mir_read_slot(const mir_pending_step *now, mir_tracked address, uint32_t size);
/* Queues the write. */
void mir_queue_register(mir_pending_step *now, uint32_t reg, mir_tracked value);
/* What is left of a value in `size` bytes. */
mir_tracked mir_narrow(const mir_pending_step *now, mir_tracked value, uint32_t size);
/* A stack address after an AND with `mask`. */
mir_tracked mir_realign(const mir_pending_step *now, mir_tracked address, uint64_t mask);

static inline mir_tracked mir_current_value(const mir_pending_step *now, uint32_t reg)
{
    return mir_register_value(now->machine, now->state, reg);
}

static inline bool mir_builds_frame(const mir_insn *insn)
{
    return insn->flags & (MIR_INSN_PROLOGUE | MIR_INSN_EPILOGUE | MIR_INSN_FRAME_RELATED);
}

/* Bases made by insns have odd numbers, and those made by joins even ones. */
static inline mir_tracked mir_new_base(const mir_pending_step *now, mir_base_origin origin)
{
    return (mir_tracked){
        .kind = MIR_TRACKED_STACK, .origin = (uint8_t)origin, .base = now->insn->uid * 2 + 1};
}

static inline mir_tracked mir_tracked_constant(int64_t value)
{
    return (mir_tracked){.kind = MIR_TRACKED_CONSTANT, .size = UINT8_MAX, .offset = value};
}

#endif
