/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/hunks.h"

#include "core/analysis/liveness.h"
#include "core/analysis/steps.h"
#include "core/semantics/access.h"

enum {
    FEWEST_ITEMS = 24, /* In a block that is worth cutting, unless an insn is split. */
    INSNS_LOOKED_AHEAD = 8,
    MOST_PAUSES = 48,    /* In one hunk. */
    LONGEST_SPLIT = 12,  /* The new insns that may stand for one old one. */
    ITEMS_SEARCHED = 64, /* For the next use of a register. */
};

static bool is_live_out(mir_walk *walk, int side, uint32_t number)
{
    const mir_function *function = walk->functions[side];
    const mir_liveness *liveness = mir_liveness_of(walk->subjects[side]);
    const mir_block *block = mir_cursor_block(walk, side);
    if (mir_dispatches(function, block))
        return mir_live_in(liveness, mir_dispatch_node(function), number);
    for (uint32_t s = 0; s < block->successor_count; s++)
        if (mir_live_in(liveness, mir_node_after(function, block->successors[s]), number))
            return true;
    return false;
}

/* True only if a version writes a hard register, from its cursor on, before anything reads it. */
static bool is_dead(mir_walk *walk, int side, uint32_t number)
{
    const mir_machine *machine = mir_walk_machine(walk);
    const mir_block *block = mir_cursor_block(walk, side);
    unsigned flags = machine->registers[number].flags;
    if (number == machine->stack_pointer ||
        (number == machine->frame_pointer &&
         (walk->functions[MIR_NEW]->abi.flags & MIR_FUNCTION_FRAME_POINTER)) ||
        (flags & (MIR_REGISTER_GLOBAL | MIR_REGISTER_STACK)) ||
        (flags & (MIR_REGISTER_FIXED | MIR_REGISTER_FLAGS)) == MIR_REGISTER_FIXED)
        return false;
    uint32_t i = walk->at.cursors[side].index;
    for (unsigned seen = 0; (i = mir_next_running(block, i)) < block->item_count; i++, seen++) {
        const mir_insn *insn = block->items[i].insn;
        mir_lanes killed = 0;
        for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
            if (ref->reg == number && (ref->flags & MIR_REF_USE))
                return false;
            killed |= ref->reg == number ? ref->killed : 0;
        }
        if (seen == ITEMS_SEARCHED || block->items[i].phase != MIR_WHOLE ||
            block->items[i].bond != MIR_NEW_PACKET || mir_packet_end(block, i) != i + 1)
            return false;
        if (killed == MIR_ALL_LANES)
            return true;
    }
    return !is_live_out(walk, side, number);
}

static bool samples_agree(mir_terms *terms, mir_value old, mir_value new)
{
    for (uint32_t w = 0; w < mir_word_count(old); w++)
        if (!mir_samples_agree(mir_word(old, w),
                               mir_piece(terms, new, w * 64, mir_word(old, w)->width)))
            return false;
    return true;
}

static bool is_refined(mir_path *path, mir_value old, mir_value new)
{
    for (uint32_t w = 0; w < mir_word_count(old); w++)
        if (!mir_refines(path, mir_word(old, w),
                         mir_piece(path->decider.terms, new, w * 64, mir_word(old, w)->width)))
            return false;
    return true;
}

/* Whether a version has written a register in this hunk, after giving it a value to start with. */
static bool has_written(const mir_walk *walk, int side, uint32_t number)
{
    const mir_block *block = mir_cursor_block(walk, side);
    for (uint32_t i = walk->hunks->ends[side].index; i < walk->at.cursors[side].index; i++) {
        const mir_insn *insn = block->items[i].insn;
        for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++)
            if (ref->reg == number && (ref->flags & MIR_REF_DEF))
                return true;
    }
    return false;
}

typedef enum standing { IN_STEP, OLD_IS_BEHIND, NEW_IS_BEHIND } standing;

/* With `proves`, IN_STEP means that each register is alike, or dead in both versions. */
static standing compare_registers(mir_walk *walk, bool proves)
{
    mir_state *old = &walk->states[MIR_OLD];
    mir_state *new = &walk->states[MIR_NEW];
    standing result = IN_STEP;
    /* A fixed register gets its value when it is first read. */
    for (unsigned i = 0; proves && i < new->used.count; i++)
        if (new->registers[new->used.items[i]].bits)
            mir_get_register(old, new->used.items[i]);
    for (unsigned i = 0; i < old->used.count; i++) {
        uint32_t number = old->used.items[i];
        if (mir_identical(old->registers[number], new->registers[number]))
            continue;
        mir_value before = mir_get_register(old, number);
        mir_value after = mir_get_register(new, number);
        bool agrees = samples_agree(old->terms, before, after);
        if (agrees && !proves)
            continue;
        bool is_dead_in_old = is_dead(walk, MIR_OLD, number);
        if ((is_dead_in_old && is_dead(walk, MIR_NEW, number)) ||
            (agrees && is_refined(&walk->environment.path, before, after)))
            continue;
        if (!is_dead_in_old && !has_written(walk, MIR_OLD, number))
            return OLD_IS_BEHIND;
        result = NEW_IS_BEHIND;
    }
    return result;
}

/* Goes by the bytes that each version has stored. */
static standing compare_stores(const mir_walk *walk)
{
    const mir_log *log = &walk->environment.log;
    uint64_t bytes[2] = {0, 0};
    for (unsigned i = 0; i < log->references.count; i++) {
        const mir_logged_access *access = log->references.items[i];
        if (access->writes && !(access->insn->flags & MIR_INSN_PROLOGUE))
            bytes[access->side] += access->extent.range.size;
    }
    if (bytes[MIR_OLD] == bytes[MIR_NEW])
        return IN_STEP;
    return bytes[MIR_OLD] < bytes[MIR_NEW] ? OLD_IS_BEHIND : NEW_IS_BEHIND;
}

static const mir_insn *next_insn(const mir_walk *walk, int side)
{
    const mir_block *block = mir_cursor_block(walk, side);
    uint32_t index = mir_next_running(block, walk->at.cursors[side].index);
    return index < block->item_count ? block->items[index].insn : NULL;
}

/* Lets a version run until it has passed an item. False if it could not pause there. */
static bool pause_after(mir_walk *walk, int side, uint32_t index)
{
    mir_cursor *cursor = &walk->at.cursors[side];
    const mir_block *block = mir_cursor_block(walk, side);
    cursor->stop = MIR_RUNNING;
    cursor->pause = mir_next_running(block, index + 1);
    return cursor->pause < block->item_count && mir_stands_alone(&block->items[cursor->pause]);
}

static bool step(mir_walk *walk, int side)
{
    return pause_after(
        walk, side, mir_next_running(mir_cursor_block(walk, side), walk->at.cursors[side].index));
}

static void stop_pausing(mir_walk *walk)
{
    for (mir_cursor *cursor = walk->at.cursors; cursor < walk->at.cursors + 2; cursor++) {
        cursor->pause = 0;
        if (cursor->stop == MIR_AT_PAUSE)
            cursor->stop = MIR_RUNNING;
    }
}

static bool step_both(mir_walk *walk)
{
    walk->hunks->run_alone = 0;
    return step(walk, MIR_OLD) && step(walk, MIR_NEW);
}

static bool is_proved_alike(mir_walk *walk)
{
    const mir_cursor *cursors = walk->at.cursors;
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        const mir_block *block = mir_cursor_block(walk, side);
        if (!next_insn(walk, side) ||
            !mir_stands_alone(&block->items[mir_next_running(block, cursors[side].index)]))
            return false;
    }
    /* A later access to the same bytes counts as volatile too, so it has to be on this path. */
    if (walk->environment.log.latest_volatile[MIR_OLD])
        return false;
    return walk->forks.count == 0 && !cursors[MIR_OLD].jump && !cursors[MIR_NEW].jump &&
           !cursors[MIR_OLD].call_in_flight && !cursors[MIR_NEW].call_in_flight &&
           compare_registers(walk, true) == IN_STEP && walk->hunks->rest_is_alike(walk);
}

/* Whether a version will soon come to an insn with this UID. */
static bool lies_ahead(const mir_walk *walk, int side, uint32_t uid)
{
    const mir_block *block = mir_cursor_block(walk, side);
    uint32_t i = mir_next_running(block, walk->at.cursors[side].index);
    for (unsigned seen = 0; seen < INSNS_LOOKED_AHEAD && i < block->item_count; seen++) {
        if (block->items[i].insn->uid == uid)
            return true;
        i = mir_next_running(block, i + 1);
    }
    return false;
}

static standing compare_places(const mir_walk *walk)
{
    const mir_insn *old = next_insn(walk, MIR_OLD);
    const mir_insn *new = next_insn(walk, MIR_NEW);
    if (!old || !new || old->uid == new->uid)
        return IN_STEP;
    if (lies_ahead(walk, MIR_OLD, new->uid))
        return OLD_IS_BEHIND;
    return lies_ahead(walk, MIR_NEW, old->uid) ? NEW_IS_BEHIND : IN_STEP;
}

/* Where the insns do not say which version is behind, `behind` does. */
static bool go_on(mir_walk *walk, standing behind)
{
    const mir_insn *old = next_insn(walk, MIR_OLD);
    const mir_insn *new = next_insn(walk, MIR_NEW);
    mir_hunks *hunks = walk->hunks;
    if (!old || !new)
        return false;
    hunks->has_change |= old != new;
    standing place = compare_places(walk);
    if (place != IN_STEP)
        return step(walk, place == OLD_IS_BEHIND ? MIR_OLD : MIR_NEW);
    if (old->uid == new->uid || behind == IN_STEP)
        return step_both(walk);
    if (behind == NEW_IS_BEHIND && hunks->run_alone++ < LONGEST_SPLIT)
        return step(walk, MIR_NEW);
    hunks->run_alone = 0;
    return step(walk, MIR_OLD);
}

/* The old version starts as a new prologue leaves it, so that runs first. */
static bool step_first(mir_walk *walk)
{
    mir_cursor *cursors = walk->at.cursors;
    const mir_block *block = mir_cursor_block(walk, MIR_NEW);
    const mir_insn *first = next_insn(walk, MIR_NEW);
    if (!first || !mir_pass_gains(walk, MIR_FRAME_LAID_OUT) || !mir_is_frame_code(first))
        return go_on(walk, IN_STEP);
    uint32_t body = mir_next_running(block, cursors[MIR_NEW].index);
    while (body < block->item_count && mir_is_frame_code(block->items[body].insn))
        body = mir_next_running(block, body + 1);
    walk->hunks->has_change = true;
    return step(walk, MIR_OLD) && pause_after(walk, MIR_NEW, body);
}

void mir_begin_hunk(mir_walk *walk, mir_hunks *hunks)
{
    mir_cursor *cursors = walk->at.cursors;
    if (cursors[MIR_OLD].stop != MIR_RUNNING ||
        (mir_cursor_block(walk, MIR_OLD)->item_count < FEWEST_ITEMS &&
         !mir_is_fresh(walk, next_insn(walk, MIR_NEW))))
        return;
    walk->hunks = hunks;
    *hunks = (mir_hunks){.rest_is_alike = hunks->rest_is_alike,
                         .starts_within_block = cursors[MIR_OLD].index != 0};
    for (int side = MIR_OLD; side <= MIR_NEW; side++) {
        hunks->ends[side] = (mir_site){cursors[side].block, cursors[side].index};
        cursors[side].stop = MIR_AT_PAUSE;
    }
    if (!step_first(walk))
        stop_pausing(walk);
}

void mir_take_pause(mir_walk *walk)
{
    const mir_cursor *cursors = walk->at.cursors;
    mir_hunks *hunks = walk->hunks;
    if (cursors[MIR_OLD].stop != cursors[MIR_NEW].stop || ++hunks->pauses > MOST_PAUSES) {
        /* The pass seems to rely on what came before the hunk. */
        walk->failed = hunks->starts_within_block && hunks->pauses > MOST_PAUSES;
        stop_pausing(walk);
        return;
    }
    standing behind = IN_STEP;
    if (hunks->has_change) {
        behind = compare_stores(walk);
        if (behind == IN_STEP)
            behind = compare_registers(walk, false);
        if (behind == IN_STEP && is_proved_alike(walk)) {
            for (int side = MIR_OLD; side <= MIR_NEW; side++)
                hunks->ends[side].index = cursors[side].index;
            hunks->ended = true;
            mir_end_path(walk);
            return;
        }
    }
    if (!go_on(walk, behind))
        stop_pausing(walk);
}
