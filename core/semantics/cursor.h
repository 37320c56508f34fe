/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs one version of a function until it has to stop: before an event, at a condition that it
   needs an answer to, or at the end of a block. */
#ifndef MIR_SEMANTICS_CURSOR_H
#define MIR_SEMANTICS_CURSOR_H

#include "core/semantics/state.h"

typedef enum mir_stop {
    MIR_RUNNING,
    MIR_AT_BOUNDARY, /* Where its caller asked it to stop. */
    MIR_AT_PAUSE,    /* Before item `pause`. */
    MIR_AT_BRANCH,   /* It needs the answer to `question`. */
    MIR_AT_SWITCH,   /* At the end of a block whose jump has several places to go. */
    MIR_AT_EVENT,    /* Before the insn `last`. */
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

typedef struct mir_cursor {
    uint32_t block, index; /* The next item. */
    uint32_t next;         /* The block that it is about to enter, or MIR_NONE. */
    uint32_t pause;        /* If not 0, the index in this block at which it is to stop. */
    mir_stop stop;
    bool resumed;         /* It has stopped at this boundary already. */
    bool unwinding;       /* It enters `next` by an exception edge. */
    const mir_insn *last; /* The latest insn that it reached. */

    const mir_term *question;
    const mir_term *answered; /* The question settled last in this block, and how. */
    bool answer;

    /* The block's jump, once issued. It goes to `taken` if `condition` holds. */
    const mir_insn *jump;
    const mir_term *condition;
    const mir_term *selector; /* Of a computed jump, whose `taken` is MIR_NONE. */
    uint32_t taken, not_taken;
    const mir_shadowed *shadowed; /* In order of issue. */

    /* A call that has been issued, and the condition on it. */
    const mir_term *callee, *call_guard;
    bool call_in_flight;
} mir_cursor;

/* Runs the rest of the block. Bit i of `boundaries` makes it stop before item i. If it has not
   stopped when it returns, `next` is set. */
void mir_run_block(mir_state *state, mir_cursor *cursor, uint32_t boundaries);

/* Moves to the start of block `next`. */
void mir_enter_block(mir_state *state, mir_cursor *cursor);

static inline void mir_answer_question(mir_cursor *cursor, bool truth)
{
    cursor->answered = cursor->question;
    cursor->answer = truth;
    cursor->stop = MIR_RUNNING;
}

/* True if the question is whether the block's jump is taken. */
static inline bool mir_at_jump(const mir_cursor *cursor)
{
    return cursor->stop == MIR_AT_BRANCH && cursor->jump && cursor->question == cursor->condition;
}

/* For a cursor at a const or pure call: a digest of its callee, its arguments and the memory that
   it may read. Null for any other call, and if an argument is on the stack or partly undefined. */
const mir_term *mir_inputs_of_call(mir_state *state, const mir_cursor *cursor);

/* The CALL among an insn's effects, or null. */
const mir_expr *mir_call_in(const mir_insn *insn);

#endif
