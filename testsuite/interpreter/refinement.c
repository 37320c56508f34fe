/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/interpreter/refinement.h"

/* Memory is mapped in aligned units of this size at least. A symbol of unknown size, and the stack,
   may reach this far from a known address. */
enum { MAPPED_UNIT = 64, UNKNOWN_REACH = 8192 };

typedef struct judge {
    mir_arena *arena;
    const inputs *given;
    const run *old, *new;
    bool allows_races;
    trial found;
} judge;

static void find(judge *self, trial_kind kind, const char *cause)
{
    if (kind > self->found.kind) {
        self->found.kind = kind;
        self->found.cause = cause;
    }
}

static trial_kind compare_bits(scalar old, scalar new)
{
    if ((old.bits ^ new.bits) & ~old.undefined)
        return TRIAL_DIFFERS;
    return new.undefined & ~old.undefined ? TRIAL_MAY_DIFFER : TRIAL_AGREES;
}

static trial_kind at_most_possible(trial_kind kind)
{
    return kind == TRIAL_DIFFERS ? TRIAL_MAY_DIFFER : kind;
}

static void compare_observation(judge *self, const observation *old, const event *new)
{
    for (unsigned i = 0; i < new->observations.count; i++) {
        const observation *other = &new->observations.items[i];
        if (other->key != old->key || strcmp(other->name, old->name) != 0)
            continue;
        for (unsigned half = 0; half < 2; half++) {
            trial_kind kind = compare_bits(old->shown.halves[half], other->shown.halves[half]);
            find(self, old->optional ? at_most_possible(kind) : kind, old->name);
        }
        return;
    }
    find(self, TRIAL_DIFFERS, old->name);
}

static mir_map index_writes(mir_arena *arena, const event *seen)
{
    mir_map writes = {0};
    for (unsigned i = 0; i < seen->written.count; i++)
        mir_map_at(arena, &writes, seen->written.items[i].address)->constant =
            &seen->written.items[i];
    return writes;
}

/* One of the two may be null, if that version did not write the byte. */
static void compare_byte(judge *self, const event *seen, const written_byte *old,
                         const written_byte *new)
{
    const written_byte *either = old ? old : new;
    byte_value expected = old ? old->after : either->before;
    byte_value found = new ? new->after : either->before;
    trial_kind kind = compare_bits((scalar){expected.bits, expected.undefined},
                                   (scalar){found.bits, found.undefined});
    if (!either->in_frame) {
        /* A store that a later one overwrites may be missing at a trap. */
        find(self, seen->kind == EVENT_TRAP && old ? at_most_possible(kind) : kind,
             "a byte of memory");
        if (!old && !self->allows_races)
            find(self, TRIAL_DIFFERS, "a store that the old version does not make");
    } else if (either->address >= self->given->frame.arguments && !old) {
        find(self, TRIAL_MAY_DIFFER, "a store that may reach the caller's frame");
    } else if (seen->kind == EVENT_CALL && !old && !new->is_private) {
        find(self, TRIAL_MAY_DIFFER, "a new store to a byte of the frame that is not private");
    } else if (seen->kind == EVENT_CALL && seen->frame_escaped) {
        find(self, at_most_possible(kind), "a byte of the frame that a callee may reach");
    }
}

static void compare_event(judge *self, const event *old, const event *new)
{
    if (old->kind != new->kind) {
        find(self, TRIAL_DIFFERS, "the kind of an event");
        return;
    }
    for (unsigned i = 0; i < old->observations.count; i++)
        compare_observation(self, &old->observations.items[i], new);
    mir_map old_writes = index_writes(self->arena, old);
    mir_map new_writes = index_writes(self->arena, new);
    for (unsigned i = 0; i < old->written.count; i++)
        compare_byte(self, old, &old->written.items[i],
                     mir_map_get(&new_writes, old->written.items[i].address).constant);
    for (unsigned i = 0; i < new->written.count; i++)
        if (!mir_map_get(&old_writes, new->written.items[i].address).constant)
            compare_byte(self, old, NULL, &new->written.items[i]);
}

static bool is_near(uint64_t address, uint64_t known)
{
    return address - known + UNKNOWN_REACH < 2 * UNKNOWN_REACH;
}

static bool may_be_mapped(const inputs *given, uint64_t address)
{
    for (unsigned i = 0; i < given->symbols.count; i++)
        if (is_near(address, given->symbols.items[i].address))
            return true;
    return is_near(address, given->frame.entry);
}

/* A call may map or unmap memory, so only a touch between the same calls shows a byte to be safe.
 */
static void compare_touches(judge *self)
{
    mir_map bytes = {0};
    mir_map units = {0};
    for (unsigned i = 0; i < self->old->touches.count; i++) {
        touch old = self->old->touches.items[i];
        mir_map_at(self->arena, &bytes, mir_mix(old.address, old.calls))->number = 1;
        mir_map_at(self->arena, &units, old.address / MAPPED_UNIT)->number = 1;
    }
    for (unsigned i = 0; i < self->new->touches.count; i++) {
        touch new = self->new->touches.items[i];
        if (new.mapped || mir_map_get(&bytes, mir_mix(new.address, new.calls)).number)
            continue;
        bool may_be_safe = mir_map_get(&units, new.address / MAPPED_UNIT).number ||
                           may_be_mapped(self->given, new.address);
        find(self, may_be_safe ? TRIAL_MAY_DIFFER : TRIAL_DIFFERS, "an access that may fault");
    }
}

/* NEW is free from where OLD does something undefined, and it may also fault sooner. Only the
   events that both versions reach before that are compared. */
static void compare_runs(judge *self)
{
    const run *old = self->old;
    const run *new = self->new;
    unsigned count = old->undefined_choice ? old->events_before_choice : old->events.count;
    for (unsigned i = 0; i < count && i < new->events.count; i++)
        compare_event(self, &old->events.items[i], &new->events.items[i]);
    if (old->end != RUN_EXITS || old->undefined_choice) {
        self->found.kind = at_most_possible(self->found.kind);
        if (self->found.kind == TRIAL_AGREES)
            self->found = (trial){TRIAL_VOID, old->cause ? old->cause : old->undefined_choice, 0};
        return;
    }
    if (new->end != RUN_EXITS)
        find(self, TRIAL_DIFFERS, new->cause);
    if (new->events.count != count)
        find(self, TRIAL_DIFFERS, "the number of events");
    if (new->undefined_choice)
        find(self, TRIAL_MAY_DIFFER, new->undefined_choice);
    compare_touches(self);
}

trial try_both(mir_arena *arena, const mir_function *old, const mir_function *new,
               const inputs *given, run_options options)
{
    judge self = {.arena = arena, .given = given, .found.kind = TRIAL_AGREES};
    self.allows_races = old->licences & MIR_LICENCE_STORE_DATA_RACES;
    self.old = interpret(arena, old, given, options);
    if (self.old->end == RUN_DECLINED)
        return (trial){TRIAL_DECLINED, self.old->cause, false};
    if (self.old->breaks_premise)
        return (trial){TRIAL_VOID, "the old version breaks a premise", false};
    /* NEW counts as endless if it takes many times as long as OLD. */
    options.most_steps = 16 * self.old->steps + 8 * new->item_count;
    options.old = self.old;
    self.new = interpret(arena, new, given, options);
    if (self.new->end == RUN_DECLINED)
        return (trial){TRIAL_DECLINED, self.new->cause, false};
    compare_runs(&self);
    self.found.invented_values = self.old->invented_values || self.new->invented_values;
    return self.found;
}
