/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/refute.h"

#include "core/compare/doubt.h"
#include "core/compare/order.h"
#include "core/compare/stores.h"

/* The search goes backwards from the failure, one arc at a time, along arcs that keep it failing.
   An arc that cures it came from a path that the fault is not on. */

enum { MAX_DEPTH = 400, MAX_ARC_USES = 2 };

typedef struct search {
    mir_graph *graph;
    mir_walk *walk;
    /* The old version's blocks on the way to the failure, last first. */
    MIR_LIST(uint32_t) reversed;
    MIR_LIST(uint32_t) guide;
    mir_map replayed; /* By hash: the paths from the entry that have been tried. */
    uint64_t step_limit;
    const char *reason;
} search;

/* One version may merely be ahead at a label, if the pass has unrolled a loop. So a volatile access
   that has no partner yet is no failure here. */
bool mir_pass_by(mir_walk *walk, bool required)
{
    const mir_failure *failure = &walk->failure;
    if (required && !mir_observe_order(walk) && failure->check == MIR_CHECK_VOLATILE &&
        (!failure->insns[MIR_BEFORE] || !failure->insns[MIR_AFTER]))
        walk->failed = false;
    if (required && !walk->failed && !walk->from_entry)
        mir_observe_moving_stores(walk);
    return walk->failed;
}

static void prepend(search *run, const mir_trace *trace)
{
    for (; trace; trace = trace->earlier)
        *MIR_PUSH(run->walk->world.arena, &run->reversed) = trace->block;
}

/* Whether the walk from `node` along the path fails. */
static bool fails_from(search *run, const mir_node *node)
{
    mir_walk *walk = run->walk;
    run->guide.count = 0;
    for (unsigned i = run->reversed.count; i-- > 0;)
        *MIR_PUSH(walk->world.arena, &run->guide) = run->reversed.items[i];
    *MIR_PUSH(walk->world.arena, &run->guide) = MIR_NONE;
    walk->plan = (mir_plan){
        .arrive = mir_pass_by, .guide = run->guide.items, .guide_length = run->reversed.count};
    mir_start_at(run->graph, node);
    return !mir_explore(walk);
}

static bool proves(search *run, const mir_node *entry)
{
    /* What a replay learns on its way may have been needed earlier on it. */
    const mir_world *world = &run->walk->world;
    for (uint32_t known = MIR_NONE; known != mir_knowledge(world);) {
        known = mir_knowledge(world);
        if (!fails_from(run, entry))
            return false;
    }
    run->reason = mir_doubt_about(run->walk);
    return !run->reason;
}

/* A search that goes back along first arcs comes to one path again and again. */
static bool is_new_path(search *run)
{
    mir_world *world = &run->walk->world;
    uint64_t hash = mir_knowledge(world);
    for (unsigned i = 0; i < run->reversed.count; i++)
        hash = mir_mix(hash, run->reversed.items[i]);
    return mir_map_at(world->arena, &run->replayed, hash)->number++ == 0;
}

/* Tries the path by which `node` was first reached. */
static bool proves_by_first_path(search *run, const mir_node *node)
{
    unsigned length = run->reversed.count;
    for (; node->first; node = node->first->from)
        prepend(run, node->first->trace);
    bool proved = is_new_path(run) && proves(run, node);
    if (!proved)
        run->reversed.count = length;
    return proved;
}

static bool extend(search *run, const mir_node *node, unsigned depth)
{
    if (proves_by_first_path(run, node))
        return true;
    unsigned length = run->reversed.count;
    for (int backward = 0; backward <= 1 && depth < MAX_DEPTH; backward++) {
        for (unsigned i = 0; i < node->in.count; i++) {
            mir_arc *arc = node->in.items[i];
            if ((arc->from->rank >= node->rank) != backward || arc->uses == MAX_ARC_USES)
                continue;
            if (run->walk->world.steps + run->walk->world.bench.work / 16 > run->step_limit)
                return false;
            prepend(run, arc->trace);
            arc->uses++;
            if (fails_from(run, arc->from) && extend(run, arc->from, depth + 1))
                return true;
            arc->uses--;
            run->reversed.count = length;
        }
    }
    return false;
}

/* Strips from two terms the operations that they apply alike, with all other arguments shared. */
static void strip_context(const mir_term **terms)
{
    for (;;) {
        const mir_term *old = terms[MIR_BEFORE];
        const mir_term *new = terms[MIR_AFTER];
        if (old->op != new->op || old->width != new->width || old->number != new->number)
            return;
        const mir_term *rest[2] = {NULL, NULL};
        for (unsigned i = 0; i < old->count; i++) {
            bool swapped = old->op >= MIR_TERM_ADD && old->op <= MIR_TERM_EQUAL &&
                           (old->args[0] == new->args[1] || old->args[1] == new->args[0]);
            const mir_term *other = new->args[i ^ swapped];
            if (old->args[i] != other && (rest[MIR_BEFORE] || !other || !other->count))
                return;
            if (old->args[i] != other) {
                rest[MIR_BEFORE] = old->args[i];
                rest[MIR_AFTER] = other;
            }
        }
        if (!rest[MIR_BEFORE] || (old->width == 1 && old->op >= MIR_TERM_EQUAL &&
                                  mir_base_of(rest[MIR_BEFORE]) == mir_base_of(rest[MIR_AFTER])))
            return;
        terms[MIR_BEFORE] = rest[MIR_BEFORE];
        terms[MIR_AFTER] = rest[MIR_AFTER];
    }
}

/* A loop's test may differ only in an iteration that no replay reaches. If both versions compare
   the very same values, but for constant offsets, no relation lost at a join can explain that. */
static bool is_changed_bound(const mir_failure *failure)
{
    if (!failure->definite || !failure->values.old)
        return false;
    const mir_term *terms[] = {failure->values.old, failure->values.new};
    strip_context(terms);
    const mir_term *bases[2][2];
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_term *test = mir_atom_of(terms[side]);
        if (test->op < MIR_TERM_EQUAL || test->op > MIR_TERM_BELOW)
            return false;
        for (unsigned i = 0; i < 2; i++)
            bases[side][i] = mir_is_constant(test->args[i]) ? NULL : mir_base_of(test->args[i]);
    }
    bool swapped = bases[MIR_BEFORE][0] != bases[MIR_AFTER][0];
    return bases[MIR_BEFORE][0] == bases[MIR_AFTER][swapped] &&
           bases[MIR_BEFORE][1] == bases[MIR_AFTER][!swapped];
}

static bool same_in_both(const mir_node *node)
{
    const mir_live_registers *old = &node->point.live[MIR_BEFORE];
    const mir_live_registers *new = &node->point.live[MIR_AFTER];
    for (unsigned i = 0; i < old->count; i++)
        for (unsigned j = 0; j < new->count; j++)
            if (old->items[i].number == new->items[j].number &&
                !mir_identical(node->state.registers[MIR_BEFORE][i],
                               node->state.registers[MIR_AFTER][j]))
                return false;
    const mir_cells *cells = node->state.cells;
    for (unsigned i = 0; i < cells[MIR_BEFORE].count && i < cells[MIR_AFTER].count; i++)
        if (cells[MIR_BEFORE].items[i].value != cells[MIR_AFTER].items[i].value)
            return false;
    return cells[MIR_BEFORE].count == cells[MIR_AFTER].count;
}

/* Whether both versions ran the same insns in the same order, though some of them are altered. */
static bool ran_altered_insns(const mir_walk *walk)
{
    const mir_state *old = &walk->states[MIR_BEFORE];
    const mir_state *new = &walk->states[MIR_AFTER];
    bool altered = false;
    for (unsigned i = 0; old->journal.count == new->journal.count &&i < old->journal.count; i++) {
        if (old->journal.items[i].insn->uid != new->journal.items[i].insn->uid)
            return false;
        altered |= old->journal.items[i].value != new->journal.items[i].value;
    }
    return altered;
}

/* A fault in a loop may hide behind the values of the iterations that a replay runs. A pass that
   relies on more than equalities from before a join makes, moves or deletes insns to do so. So no
   replay is needed if the versions start alike and only an insn's own operation differs. */
static bool fails_by_itself(search *run, const mir_node *node)
{
    mir_walk *walk = run->walk;
    return (walk->world.functions[MIR_BEFORE]->properties & MIR_NO_VREGS) && same_in_both(node) &&
           fails_from(run, node) && walk->failure.values.old && ran_altered_insns(walk) &&
           !mir_relies_on_tested_value(walk) && !mir_doubt_about(walk);
}

const char *mir_refute(mir_graph *graph)
{
    mir_walk *walk = graph->walk;
    mir_world *world = &walk->world;
    search run = {.graph = graph, .walk = walk, .reason = "a join loses a relation"};
    uint64_t spent = world->steps + world->bench.work / 16;
    run.step_limit = spent + world->step_limit / 2;
    world->step_limit += spent;
    walk->states[MIR_BEFORE].journalling = walk->states[MIR_AFTER].journalling = true;
    prepend(&run, walk->failure.trace);
    bool changed_bound = is_changed_bound(&walk->failure);
    unsigned length = run.reversed.count;
    if (extend(&run, graph->current, 0))
        return NULL;
    run.reversed.count = length;
    if (fails_by_itself(&run, graph->current))
        return NULL;
    if (changed_bound && fails_from(&run, graph->current) && is_changed_bound(&walk->failure))
        return NULL;
    return run.reason;
}
