/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/frame/cursor.h"

#include "core/analysis/steps.h"
#include "core/frame/conditions.h"
#include "core/frame/effects.h"
#include "core/ir/notes.h"

void mir_track_enter(mir_track_cursor *cursor, const mir_frame_track *track, uint32_t block,
                     bool taken)
{
    const mir_track_state *start = track->blocks[block].start;
    /* A cursor that does not record changes only the track's caches. */
    cursor->track = (mir_frame_track *)track;
    cursor->block = &track->function->blocks[block];
    cursor->index = 0;
    cursor->taken = taken;
    cursor->forked = cursor->hidden_epilogue = cursor->records = false;
    cursor->state = *start;
    cursor->state.known = cursor->known;
    for (uint32_t i = 0; i < start->known_count; i++)
        cursor->known[i] = start->known[i];
}

static mir_certainty certainty_of(mir_track_cursor *cursor, uint32_t index)
{
    const mir_item *item = &cursor->block->items[index];
    if (!mir_insn_runs(item->insn))
        return MIR_SKIPPED;
    if (item->when == MIR_ALWAYS && !item->insn->predicate)
        return MIR_RUNS;
    mir_certainty certainty = mir_item_certainty(cursor->block, index, cursor->taken);
    cursor->forked |= certainty != MIR_MAY_RUN || item->when != MIR_ALWAYS;
    return certainty;
}

/* A routine that the prologue calls has a convention of its own. */
static bool enters_callee(const mir_item *item)
{
    return mir_item_calls(item) && !(item->insn->call->flags & MIR_CALL_FAKE) &&
           !(item->insn->flags & MIR_INSN_PROLOGUE) && !mir_is_sibling_call(item->insn);
}

static void forget_written(mir_pending_step *now, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    mir_track_state *state = now->state;
    if (insn->note_count) {
        const mir_note *note = mir_insn_note(insn, MIR_NOTE_ARGS_SIZE);
        if (note && note->value && note->value->code == MIR_CONST) {
            state->pushed = note->value->number;
            now->track->has_args_size = true;
        }
    }
    /* A CLOBBER by itself emits nothing. */
    if (mir_is_sibling_call(insn) ||
        (insn->effect_count == 1 && insn->effects[0]->code == MIR_CLOBBER))
        return;
    if (enters_callee(item))
        mir_apply_call(now->track->arena, now->function, state, insn->call->convention);
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
        if ((ref->flags & MIR_REF_DEF) && ref->reg < now->machine->register_count &&
            mir_item_has_ref(item, ref))
            mir_forget_register(state, ref->reg);
}

static void commit(mir_pending_step *now)
{
    mir_track_state *state = now->state;
    for (unsigned i = 0; i < now->writes.count; i++) {
        const mir_pending_write *write = &now->writes.items[i];
        if (write->reg == MIR_NONE)
            mir_set_slot(now->track->arena, state, write->address, write->size, write->value);
        else if (write->reg == now->machine->stack_pointer)
            state->stack_pointer = write->value;
        else
            mir_set_register(now->function, state, write->reg, write->value);
    }
}

/* A push stores, and a pop loads, in the step that moves the stack pointer over the slot. */
static void deepen_accesses(mir_pending_step *now, unsigned first)
{
    mir_tracked after = now->state->stack_pointer;
    for (unsigned i = first; i < now->track->accesses.count; i++) {
        mir_stack_access *access = &now->track->accesses.items[i];
        mir_tracked before = access->stack_pointer;
        if (before.base == after.base
                ? (after.offset < before.offset) != now->machine->stack_grows_up
                : access->stores)
            access->stack_pointer = after;
    }
}

static void record_call(mir_pending_step *now, const mir_insn *insn, mir_tracked stack_pointer)
{
    const mir_track_state *state = now->state;
    mir_tracked settled = mir_settled_stack_pointer(now->machine, state);
    *MIR_PUSH(now->track->arena, &now->track->calls) =
        (mir_tracked_call){insn, stack_pointer, settled};
}

void mir_track_step(mir_track_cursor *cursor)
{
    const mir_item *items = cursor->block->items;
    uint32_t first = cursor->index;
    cursor->index = mir_step_end(cursor->block, first);
    mir_pending_write first_writes[8];
    const mir_function *function = cursor->track->function;
    mir_pending_step now = {cursor->track,
                            function,
                            function->machine,
                            cursor->block,
                            &cursor->state,
                            cursor->records,
                            .writes = {first_writes, 0, 8}};
    unsigned first_access = now.track->accesses.count;
    mir_tracked stack_pointer = cursor->state.stack_pointer;
    const mir_insn *call = NULL;
    for (uint32_t i = first; i < cursor->index; i++) {
        mir_certainty certainty = certainty_of(cursor, i);
        now.uncertain = certainty == MIR_MAY_RUN;
        if (certainty != MIR_SKIPPED)
            mir_track_item(&now, &items[i]);
    }
    for (uint32_t i = first; i < cursor->index; i++) {
        if (certainty_of(cursor, i) == MIR_SKIPPED)
            continue;
        forget_written(&now, &items[i]);
        if (enters_callee(&items[i]))
            call = items[i].insn;
    }
    commit(&now);
    cursor->hidden_epilogue |= now.hidden_epilogue;
    if (!mir_same_tracked(stack_pointer, cursor->state.stack_pointer))
        deepen_accesses(&now, first_access);
    if (call && cursor->records)
        record_call(&now, call, stack_pointer);
}
