/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/identity.h"

#include "core/analysis/steps.h"
#include "core/compare/cursor.h"
#include "core/compare/entry.h"
#include "core/compare/fixed_point.h"
#include "core/compare/live.h"
#include "core/compare/stores.h"
#include "core/frame/track.h"

/* The identical insns before a change that are run with it, for what the pass knew of them. */
enum { CONTEXT = 2 };
/* Past this many joins with no meeting, the next tier does better. */
enum { MAX_JOINS = 3 };

/* A point of each version at which the two are supposed to be alike. */
typedef struct meeting {
    mir_site old;
    uint32_t new;
    /* Where its extended block starts. A pass that carries what it knows from block to block is
       right only as seen from there. */
    struct meeting *head;
    bool extended; /* It has been walked as an extended block. */
} meeting;

typedef struct tier {
    mir_walk *walk;
    mir_map meetings;
    MIR_LIST(meeting *) pending;
    meeting *current;
    mir_live_registers live[2];
    mir_alike alike;
} tier;

static bool same_item(const mir_item *a, const mir_item *b)
{
    if (a->phase != b->phase || a->when != b->when || a->bond != b->bond)
        return false;
    const mir_insn *old = a->insn;
    const mir_insn *new = b->insn;
    if (old == new)
        return true;
    /* A pass may have changed no more than its notes. */
    if (old->uid != new->uid || old->predicate != new->predicate || old->call || new->call ||
        old->effect_count != new->effect_count || old->flags != new->flags ||
        old->note_count != new->note_count)
        return false;
    for (unsigned i = 0; i < old->effect_count; i++)
        if (old->effects[i] != new->effects[i])
            return false;
    for (unsigned i = 0; i < old->note_count; i++)
        if (old->notes[i].value != new->notes[i].value)
            return false;
    return true;
}

static bool same_items(const mir_block *old, const mir_block *new)
{
    for (uint32_t i = 0, j = 0;; i++, j++) {
        while (i < old->item_count && j < new->item_count &&
               old->items[i].insn == new->items[j].insn &&same_item(&old->items[i], &new->items[j]))
            i++, j++;
        i = mir_next_running(old, i);
        j = mir_next_running(new, j);
        if (i == old->item_count || j == new->item_count)
            return i == old->item_count && j == new->item_count;
        if (!same_item(&old->items[i], &new->items[j]))
            return false;
    }
}

static bool same_target(const mir_function *before, uint32_t old, const mir_function *after,
                        uint32_t new)
{
    if (old == MIR_EXIT || new == MIR_EXIT)
        return old == new;
    return before->blocks[old].label == after->blocks[new].label;
}

/* Whether two blocks do the same, and choose among their edges in the same way. */
static bool same_block(const mir_function *before, const mir_block *old, const mir_function *after,
                       const mir_block *new)
{
    if (old->successor_count != new->successor_count || old->case_count != new->case_count ||
        !same_items(old, new))
        return false;
    for (uint32_t i = 0; i < old->successor_count; i++) {
        mir_edge from = old->successors[i];
        mir_edge to = new->successors[i];
        if (from.kind != to.kind || (from.block == MIR_EXIT) != (to.block == MIR_EXIT))
            return false;
        if ((from.kind == MIR_EDGE_BRANCH || from.kind == MIR_EDGE_ABNORMAL) &&
            !same_target(before, from.block, after, to.block))
            return false;
    }
    for (uint32_t i = 0; i < old->case_count; i++)
        if (!same_target(before, old->cases[i], after, new->cases[i]))
            return false;
    return true;
}

bool mir_same_code(const mir_function *before, const mir_function *after)
{
    if (before->block_count != after->block_count)
        return false;
    for (uint32_t b = 0; b < after->block_count; b++) {
        const mir_block *old = &before->blocks[b];
        const mir_block *new = &after->blocks[b];
        if (!same_block(before, old, after, new) ||
            (old->successor_count && memcmp(old->successors, new->successors,
                                            old->successor_count * sizeof(mir_edge)) != 0))
            return false;
    }
    return true;
}

static void expect_meeting(tier *run, mir_site old, uint32_t new)
{
    const mir_world *world = &run->walk->world;
    bool join = world->functions[MIR_BEFORE]->blocks[old.block].predecessor_count > 1 ||
                world->functions[MIR_AFTER]->blocks[new].predecessor_count > 1 ||
                run->walk->at.joins_passed || !run->current;
    uint64_t key = ((uint64_t)old.block << 32 | new) ^ (uint64_t)old.index << 58;
    mir_map_value *slot = mir_map_at(world->arena, &run->meetings, key);
    meeting *point = slot->pointer;
    if (!point) {
        point = slot->pointer = MIR_NEW(world->arena, meeting, 1);
        *point = (meeting){old, new, join ? point : run->current->head, false};
    } else if (point->head == point || (run->current && point->head == run->current->head)) {
        return;
    } else {
        point->head = point;
    }
    *MIR_PUSH(world->arena, &run->pending) = point;
}

/* A fixed register starts each walk with one value in both versions, whether or not it is live. */
static bool is_fixed_and_alike(mir_walk *walk, uint32_t number)
{
    const mir_machine *machine = mir_walk_machine(walk);
    return number < machine->register_count &&
           (machine->registers[number].flags & (MIR_REGISTER_FIXED | MIR_REGISTER_FLAGS)) ==
               MIR_REGISTER_FIXED &&
           mir_identical(mir_get_register(&walk->states[MIR_BEFORE], number),
                         mir_get_register(&walk->states[MIR_AFTER], number));
}

/* Whether to forget a register that only the new version reads loses nothing. */
static bool holds_nothing_of_use(mir_walk *walk, uint32_t number)
{
    mir_value value = mir_get_register(&walk->states[MIR_AFTER], number);
    const mir_function *const *functions = walk->world.functions;
    return value.bits == 0 || (value.bits <= 64 && value.word->op == MIR_TERM_UNDEFINED) ||
           is_fixed_and_alike(walk, number) ||
           (!(functions[MIR_BEFORE]->properties & MIR_FRAME_LAID_OUT) &&
            (functions[MIR_AFTER]->properties & MIR_FRAME_LAID_OUT) &&
            (functions[MIR_AFTER]->abi.convention->preserved[number] ||
             number == mir_link_register(functions[MIR_AFTER])));
}

static bool register_alike(mir_walk *walk, mir_live_register old, mir_live_register new)
{
    mir_value before = mir_get_register(&walk->states[MIR_BEFORE], old.number);
    mir_value after = mir_get_register(&walk->states[MIR_AFTER], old.number);
    if (mir_identical(before, after))
        return true;
    /* The new version relies on bits that the old one has yet to compute. */
    if (new.bits > old.bits && after.bits > old.bits)
        return false;
    uint32_t bits = old.bits < new.bits ? old.bits : new.bits;
    if (before.bits > bits)
        before = mir_slice(&walk->world.terms, before, 0, bits);
    for (uint32_t w = 0; w < mir_word_count(before); w++) {
        const mir_term *word = mir_word(before, w);
        if (!mir_plainly_agree(&walk->world, word,
                               mir_piece(&walk->world.terms, after, w * 64, word->width)))
            return false;
    }
    return true;
}

/* Whether each register that the new version goes on to read holds what it does in the old one. */
static bool registers_alike(tier *run, mir_site old, uint32_t new)
{
    mir_walk *walk = run->walk;
    mir_list_live(walk, MIR_BEFORE, old, &run->live[MIR_BEFORE]);
    mir_list_live(walk, MIR_AFTER, (mir_site){new, 0}, &run->live[MIR_AFTER]);
    const mir_live_registers *others = &run->live[MIR_BEFORE];
    unsigned next = 0;
    for (unsigned i = 0; i < run->live[MIR_AFTER].count; i++) {
        mir_live_register live = run->live[MIR_AFTER].items[i];
        while (next < others->count && others->items[next].number < live.number)
            next++;
        bool in_both = next < others->count && others->items[next].number == live.number;
        if (in_both ? !register_alike(walk, others->items[next], live)
                    : !holds_nothing_of_use(walk, live.number))
            return false;
    }
    return true;
}

static mir_site old_site(const mir_walk *walk)
{
    return (mir_site){walk->at.cursors[MIR_BEFORE].block, walk->at.cursors[MIR_BEFORE].index};
}

static bool arrive(mir_walk *walk, bool required)
{
    tier *run = walk->plan.context;
    uint32_t new = walk->at.cursors[MIR_AFTER].block;
    if (registers_alike(run, old_site(walk), new) && mir_observe_stores(walk, MIR_ANYONE))
        expect_meeting(run, old_site(walk), new);
    else if (required || walk->at.joins_passed > MAX_JOINS)
        mir_fail(walk, MIR_CHECK_RESULT, false, "");
    else
        return walk->failed = false;
    return true;
}

/* Within a region only registers may differ. It ends where they are alike again. */
static bool leaves_region(void *context)
{
    tier *run = context;
    mir_walk *walk = run->walk;
    uint32_t new = walk->at.cursors[MIR_AFTER].block;
    if (!mir_observe_stores(walk, MIR_ANYONE))
        return true;
    if (!registers_alike(run, old_site(walk), new))
        return false;
    expect_meeting(run, old_site(walk), new);
    return true;
}

/* Follows a difference through joins and loops, from the walk's present state. */
static bool walk_region(tier *run, mir_site old, uint32_t new)
{
    mir_graph graph = {.walk = run->walk, .ends_path = leaves_region, .context = run};
    run->current = NULL;
    return mir_same_in_region(&graph, old, new);
}

void mir_start_alike(mir_walk *walk, mir_alike *space, mir_site old, mir_site new)
{
    mir_world *world = &walk->world;
    mir_undo(world, 0);
    if (!space->entry_values)
        space->entry_values =
            MIR_NEW(world->arena, mir_value, mir_walk_machine(walk)->register_count);
    mir_list_live(walk, MIR_BEFORE, old, &space->live);
    for (unsigned i = 0; i < space->live.count; i++) {
        uint32_t number = space->live.items[i].number;
        if (!space->entry_values[number].bits)
            space->entry_values[number] = mir_entry_value(&walk->states[MIR_BEFORE], number);
        for (int side = MIR_BEFORE; side <= MIR_AFTER; side++)
            mir_assign_register(&walk->states[side], number, space->entry_values[number]);
    }
    walk->states[MIR_BEFORE].epoch = walk->states[MIR_AFTER].epoch =
        mir_variable(&world->terms, 64, 0, MIR_SOURCE_MEMORY, 0);
    mir_start_walk(walk, old, new, 0);
}

static bool walk_from(tier *run, meeting *point, mir_site old, mir_site new)
{
    run->current = point;
    mir_start_alike(run->walk, &run->alike, old, new);
    return mir_explore(run->walk);
}

static bool is_plain(const mir_item *item)
{
    return item->phase == MIR_WHOLE && item->bond == MIR_NEW_PACKET &&
           item->insn->kind != MIR_INSN_JUMP;
}

/* Walks from near the end of what two blocks begin with alike. */
static bool walk_changed_part(tier *run, meeting *point)
{
    const mir_block *old = &run->walk->world.functions[MIR_BEFORE]->blocks[point->old.block];
    const mir_block *new = &run->walk->world.functions[MIR_AFTER]->blocks[point->new];
    uint32_t starts[CONTEXT + 1][2] = {{0}};
    unsigned count = 0;
    for (uint32_t i = 0, j = 0; !point->old.index; i++, j++) {
        i = mir_next_running(old, i);
        j = mir_next_running(new, j);
        if (i == old->item_count || j == new->item_count ||
            old->items[i].insn != new->items[j].insn || !is_plain(&old->items[i]) ||
            !is_plain(&new->items[j]))
            break;
        starts[count % (CONTEXT + 1)][MIR_BEFORE] = i;
        starts[count++ % (CONTEXT + 1)][MIR_AFTER] = j;
    }
    const uint32_t *start = starts[count % (CONTEXT + 1)];
    if (count > 2 * CONTEXT &&
        walk_from(run, point, (mir_site){point->old.block, start[MIR_BEFORE]},
                  (mir_site){point->new, start[MIR_AFTER]}))
        return true;
    return walk_from(run, point, point->old, (mir_site){point->new, 0});
}

static bool skip_identical(tier *run, meeting *point)
{
    const mir_function *before = run->walk->world.functions[MIR_BEFORE];
    const mir_function *after = run->walk->world.functions[MIR_AFTER];
    const mir_block *old = &before->blocks[point->old.block];
    const mir_block *new = &after->blocks[point->new];
    if (point->old.index || !same_block(before, old, after, new))
        return false;
    run->current = point;
    for (uint32_t i = 0; i < old->successor_count; i++) {
        uint32_t from = old->successors[i].block;
        uint32_t to = new->successors[i].block;
        if (from == MIR_EXIT)
            continue;
        run->walk->at.joins_passed =
            before->blocks[from].predecessor_count > 1 || after->blocks[to].predecessor_count > 1;
        expect_meeting(run, (mir_site){mir_skip_forwarders(before, from), 0},
                       mir_skip_forwarders(after, to));
    }
    return true;
}

/* The versions are alike once a new prologue has run, unless it is wrapped round a later block. */
static bool walk_prologue(tier *run)
{
    mir_walk *walk = run->walk;
    mir_set_entry_state(walk);
    mir_start_walk(walk, (mir_site){0, 0}, (mir_site){0, 0}, 0);
    if (mir_explore(walk))
        return true;
    mir_undo(&walk->world, 0);
    mir_set_entry_state(walk);
    return walk_region(run, (mir_site){0, 0}, 0);
}

bool mir_same_by_identity(mir_walk *walk)
{
    tier run = {.walk = walk};
    walk->plan =
        (mir_plan){.arrive = arrive, .context = &run, .cuts_every_branch = true, .strict = true};
    const mir_function *const *functions = walk->world.functions;
    mir_map_reserve(walk->world.arena, &run.meetings, functions[MIR_AFTER]->block_count);
    if (!(functions[MIR_AFTER]->properties & ~functions[MIR_BEFORE]->properties &
          MIR_FRAME_LAID_OUT))
        expect_meeting(&run, (mir_site){0, 0}, 0);
    else if (!walk_prologue(&run))
        return false;
    while (run.pending.count) {
        meeting *point = run.pending.items[--run.pending.count];
        meeting *head = point->head;
        if (head->extended || skip_identical(&run, point) || walk_changed_part(&run, point))
            continue;
        if (mir_pic_is_news(walk))
            return false;
        head->extended = true;
        mir_start_alike(walk, &run.alike, head->old, (mir_site){head->new, 0});
        if (!walk_region(&run, head->old, head->new))
            return false;
    }
    return true;
}
