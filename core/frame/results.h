/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the frame tracker finds in one capture: states, stack accesses and calls. */
#ifndef MIR_FRAME_RESULTS_H
#define MIR_FRAME_RESULTS_H

#include "core/frame/state.h"

/* A load or store at a known place in the stack, or a store to a spill slot anywhere. */
typedef struct mir_stack_access {
    const mir_insn *insn;
    const mir_expr *mem;
    mir_tracked address;
    mir_tracked stack_pointer; /* The deeper of those before and after the step. */
    bool stores;
} mir_stack_access;

/* The state in which a callee is entered. */
typedef struct mir_tracked_call {
    const mir_insn *insn;
    mir_tracked stack_pointer;
    mir_tracked settled; /* The stack pointer after the call, less the pushed arguments. */
} mir_tracked_call;

typedef struct mir_tracked_block {
    mir_track_state *start; /* Null if the block is not reached. */
    mir_track_state *exit;  /* The state on its edge out of the function, or null. */
    bool hidden_epilogue;   /* That exit is an insn that stands for a whole epilogue. */
    /* Ranges of the track's lists. */
    uint32_t first_access, access_end, first_call, call_end;
} mir_tracked_block;

/* Two edges bring different offsets from one base to the stack pointer. */
typedef struct mir_stack_conflict {
    uint32_t block, from;
    int64_t difference; /* That of the edge from `from`, less that of the earlier ones. */
} mir_stack_conflict;

typedef struct mir_frame_track {
    const mir_function *function;
    mir_arena *arena;
    mir_pool *pool; /* Holds the meanings of insns. */
    mir_tracked_block *blocks;
    MIR_LIST(mir_stack_access) accesses;
    MIR_LIST(mir_tracked_call) calls;
    MIR_LIST(mir_stack_conflict) conflicts;
    uint64_t preserved[MIR_TRACK_REGISTERS / 64]; /* Intact on entry. */
    bool has_args_size;                           /* Some insn has that note. */
    /* An insn of a prologue or epilogue that makes the stack or frame pointer no address in the
       stack, or null. */
    const mir_insn *bad_pointer_insn;
    uint32_t bad_pointer_block;
    /* By the number of a stack base that lies at or beyond another: a mir_tracked for the least
       deep that it can be. */
    mir_map limits;
    mir_map data; /* The constant pool by address, once it has been needed. */
} mir_frame_track;

/* Makes stack base number `base` for a stack pointer that is `old`, moved deeper by a multiple of
   `step` bytes. */
mir_tracked mir_deeper_base(mir_frame_track *track, mir_tracked old, mir_base_origin origin,
                            uint32_t base, uint64_t step);
/* Records that the stack address `address` is at least as deep as `limit`. */
void mir_set_limit(mir_frame_track *track, mir_tracked address, mir_tracked limit);
/* The least deep that `address` can be, going by the address that its base was made from. */
mir_tracked mir_limit_of(const mir_frame_track *track, mir_tracked address);
/* The least deep that `address` can be, as an offset from `base`. Unknown if there is no bound. */
mir_tracked mir_limit_from(const mir_frame_track *track, mir_tracked address, uint32_t base);

#endif
