/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs the two versions of a function in step, along every path from one starting point.

   Each version runs until it *stops*: at something observable, at a branch, or at a boundary where
   the two might be brought together. Observable things must come in pairs, and agree. Branches are
   paired by their conditions, never by their blocks, since passes copy, merge, thread and
   if-convert blocks. A branch that only one version has splits the path for both. The walk's plan
   says what happens at boundaries, and so is all that tells the three tiers apart. */
#ifndef MIR_COMPARE_WALK_H
#define MIR_COMPARE_WALK_H

#include "core/compare/changes.h"
#include "core/compare/compare.h"
#include "core/values/agree.h"
#include "core/values/state.h"

/* A loop without branches and shared labels still has to be cut somewhere. */
enum { MIR_JOINS_BEFORE_CUTTING = 50 };

typedef enum mir_stop {
    MIR_RUNNING,
    MIR_AT_BOUNDARY,
    MIR_AT_BRANCH, /* It needs the answer to `question`. */
    MIR_AT_SWITCH, /* At the end of a block whose jump has several places to go. */
    MIR_AT_EVENT,  /* Before a call, a trap, a volatile operation, or an insn that may throw. */
    MIR_AT_EXIT,
    MIR_AT_DEAD_END,
} mir_stop;

/* A jump that was issued in the shadow of another, and takes effect in a later block. */
typedef struct mir_shadowed {
    const struct mir_shadowed *next;
    const mir_insn *jump;
    const mir_term *condition, *selector;
    uint32_t taken;
} mir_shadowed;

/* Where one version has got to. */
typedef struct mir_cursor {
    uint32_t block, index; /* The next item. */
    uint32_t next;         /* The block that it is about to enter, or MIR_NONE. */
    mir_stop stop;
    bool resumed;         /* It has stopped at this boundary already. */
    bool cut;             /* The start of the next block that does anything is a boundary. */
    bool unwinding;       /* It enters `next` by an exception edge. */
    const mir_insn *last; /* The latest insn that it reached. */

    const mir_term *question;
    const mir_term *answered; /* The question settled last in this block, and how. */
    bool answer;

    /* The block's jump, once issued. It goes to `taken` if `condition` holds. */
    const mir_insn *jump;
    const mir_term *condition;
    const mir_term *selector;   /* Of a computed jump, whose `taken` is MIR_NONE. */
    const mir_compared *tested; /* In a replay: what `condition` compares, if that is known. */
    uint32_t taken, not_taken;
    const mir_shadowed *shadowed; /* In order of issue. */

    /* A call that has been issued, and the condition on it. */
    const mir_term *callee, *call_guard;
    bool call_in_flight;
} mir_cursor;

/* The old version's blocks along a path, latest first. */
typedef struct mir_trace {
    const struct mir_trace *earlier;
    uint32_t block, length;
} mir_trace;

/* The part of a walk that differs from path to path, besides the world and the states. */
typedef struct mir_progress {
    mir_cursor cursors[2];
    const mir_trace *trace;
    uint32_t joins_passed;
    /* The joins that the new version has passed alone, and its state at one of them. */
    uint32_t spins;
    uint64_t spin_state;
    uint32_t calls; /* The events so far. */
    bool forced;    /* It took a branch against its constant condition. */
    bool guessed; /* It took a branch on an undefined value, which a second test may contradict. */
    bool drifted; /* The versions may be in different iterations of a counted loop. */
} mir_progress;

/* The first thing seen to differ. */
typedef struct mir_failure {
    mir_check_id check;
    const char *message;
    bool definite;            /* Some input shows it, given the state that the walk began in. */
    mir_disagreement values;  /* Null terms if it is not about values. */
    const mir_insn *insns[2]; /* Either may be null. */
    const mir_insn *culprit;  /* Of the old version: the store that went astray, or null. */
    uint32_t block;           /* Of the new version. */
    const mir_trace *trace;
    bool forced, guessed;
} mir_failure;

typedef struct mir_walk mir_walk;

typedef struct mir_plan {
    /* Both versions are at boundaries that correspond. Returns whether that ends the path.
       `required` is false if walking on would do no harm. */
    bool (*arrive)(mir_walk *walk, bool required);
    void *context;
    bool cuts_every_branch;
    /* Nothing is known of the frame, so no store may be taken for dead. */
    bool strict;
    /* For a replay: the blocks that the old version must enter, in order. */
    const uint32_t *guide;
    uint32_t guide_length;
} mir_plan;

struct mir_walk {
    mir_world world;
    mir_subject *subjects[2];
    mir_state states[2];
    mir_changes changes;
    const mir_alias_oracle *oracle;
    bool has_globals; /* The machine has global register variables. */
    /* A row of the real registers that either version does more with than preserve, or null. */
    mir_lanes *involved;
    mir_map apart;   /* Pairs of UIDs that the oracle or the capture keeps apart. */
    mir_map indexed; /* By UID: the old version's accesses to a local at a variable index. */

    /* For each block of the new version, where the old one is at the same point, if either is
       a join there. And for each block of the old one, a bit for each such item. */
    mir_site *anchors;
    uint32_t *anchored_items;

    mir_plan plan;
    mir_progress at;
    MIR_LIST(struct mir_fork_point) forks;
    mir_map partners;           /* Jumps that were paired, by their UIDs. */
    MIR_LIST(uint32_t) numbers; /* Working space. */

    bool from_entry; /* The walk started at the entry of the function. */
    bool failed;
    mir_failure failure;
    mir_check_id suspect; /* What the second tier saw differ, or MIR_CHECK_COUNT. */
    const char *doubt;    /* Why not even a walk without failures would show sameness. */
};

/* Places both cursors. The states are the caller's to set. */
void mir_start_walk(mir_walk *walk, mir_site old, mir_site new, uint64_t moment);

/* Follows every path until it ends or one fails. False if one does. */
bool mir_explore(mir_walk *walk);

/* Drops the path that failed, and goes on with the others in the same way. */
bool mir_explore_others(mir_walk *walk);

/* Keeps the walk as it is now, to be taken up again when the present path has ended. */
void mir_fork(mir_walk *walk);

/* Records a failure at the cursors, for the caller to add to. */
mir_failure *mir_fail(mir_walk *walk, mir_check_id check, bool definite, const char *message);

/* Whether the values agree. If not, fails with this message, which has one %s for `detail`. */
bool mir_require(mir_walk *walk, mir_value old, mir_value new, mir_check_id check,
                 const char *format, const char *detail);

static inline const mir_machine *mir_walk_machine(const mir_walk *walk)
{
    return walk->world.functions[MIR_BEFORE]->machine;
}

static inline bool mir_epilogue_will_need_frame_pointer(const mir_walk *walk)
{
    const mir_function *after = walk->world.functions[MIR_AFTER];
    return after->machine->frame_pointer != MIR_NONE &&
           (after->abi.flags & MIR_FUNCTION_FRAME_POINTER) &&
           !(after->properties & MIR_FRAME_LAID_OUT);
}

/* Whether the pass has brought in the PIC register, and the walk does not yet allow for that. */
static inline bool mir_pic_is_news(mir_walk *walk)
{
    return !walk->world.constant_pic && mir_walk_machine(walk)->pic_register != MIR_NONE &&
           mir_adds_pic(&walk->changes);
}

static inline const mir_block *mir_cursor_block(const mir_walk *walk, int side)
{
    return &walk->states[side].function->blocks[walk->at.cursors[side].block];
}

#endif
