/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The order of the variables decides the size of a diagram. A gate that steers a whole word, such
   as the condition of a choice, becomes a variable of its own at the top. The inputs follow, the
   most significant first, so that one more bit of a sum adds only a few nodes. */
#include "core/decide/bdd.h"

#include <stdlib.h>

enum {
    STEP_COST = 3,             /* In the units of the solver's budget. */
    CACHED_TABLE_SIZE = 32768, /* Steps in larger tables wait for memory, and cost more. */
    MAX_VARIABLES = 2048,      /* This bounds the depth of recursion. */
    STEERING_FANOUT = 12,
    SMALL_CONE = 40, /* In gates. */
};

/* Twice the index of a node, plus one if it is inverted. Node 0 is false. */
typedef uint32_t edge;

/* The `low` edge is never inverted. */
typedef struct node {
    uint32_t level; /* Of its variable. Those at the top have the highest. */
    edge low, high;
} node;

typedef struct computed {
    edge condition, if_true, if_false, result;
} computed;

/* What is known of one gate. */
typedef struct placement {
    uint32_t fanout;
    uint32_t distance; /* The most carries on a way from it to a requirement. */
    uint32_t level;    /* If it is a variable. */
    bool steers;
    edge function;
} placement;

typedef struct diagrams {
    mir_circuit *circuit;
    placement *gates;
    MIR_LIST(node) nodes;
    uint32_t *table;
    computed *cache;
    uint32_t table_size;
    int64_t steps_left;
    uint32_t *gate_at_level;
} diagrams;

static uint32_t hash_of(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t hash = (a * 0x9e3779b1U + b) * 0x85ebca6bU + c * 0xc2b2ae35U;
    return hash ^ hash >> 16;
}

static uint32_t *slot_for(const diagrams *all, node wanted)
{
    for (uint32_t hash = hash_of(wanted.level, wanted.low, wanted.high);; hash++) {
        uint32_t *slot = &all->table[hash & (all->table_size - 1)];
        if (!*slot || !memcmp(&all->nodes.items[*slot], &wanted, sizeof wanted))
            return slot;
    }
}

static void grow_tables(diagrams *all)
{
    all->table_size = all->table_size ? 4 * all->table_size : 2048;
    all->table = MIR_NEW(all->circuit->arena, uint32_t, all->table_size);
    all->cache = MIR_NEW(all->circuit->arena, computed, all->table_size / 4);
    for (uint32_t i = 1; i < all->nodes.count; i++)
        *slot_for(all, all->nodes.items[i]) = i;
}

static edge make_node(diagrams *all, uint32_t level, edge low, edge high)
{
    if (low == high)
        return low;
    if (2 * all->nodes.count >= all->table_size)
        grow_tables(all);
    edge inverted = low & 1;
    node wanted = {level, low ^ inverted, high ^ inverted};
    uint32_t *slot = slot_for(all, wanted);
    if (!*slot) {
        *slot = all->nodes.count;
        *MIR_PUSH(all->circuit->arena, &all->nodes) = wanted;
    }
    return 2 * *slot ^ inverted;
}

static uint32_t level_of(const diagrams *all, edge function)
{
    return all->nodes.items[function / 2].level;
}

static edge cofactor(const diagrams *all, edge function, uint32_t level, bool value)
{
    const node *top = &all->nodes.items[function / 2];
    return top->level == level ? (value ? top->high : top->low) ^ (function & 1) : function;
}

static computed *cached(const diagrams *all, edge condition, edge if_true, edge if_false)
{
    return &all->cache[hash_of(condition, if_true, if_false) & (all->table_size / 4 - 1)];
}

/* Once the steps have run out, the result means nothing. */
static edge choose(diagrams *all, edge condition, edge if_true, edge if_false)
{
    if (if_true / 2 == condition / 2 && condition > 1)
        if_true = if_true == condition;
    if (if_false / 2 == condition / 2 && condition > 1)
        if_false = if_false != condition;
    if (condition <= 1 || if_true == if_false)
        return condition ? if_true : if_false;
    if (if_true <= 1 && if_false <= 1)
        return condition ^ if_false;
    if (condition & 1)
        return choose(all, condition ^ 1, if_false, if_true);
    edge inverted = if_true & 1;
    computed entry = {condition, if_true ^ inverted, if_false ^ inverted, 0};
    const computed *known = cached(all, condition, entry.if_true, entry.if_false);
    if (!memcmp(known, &entry, offsetof(computed, result)))
        return known->result ^ inverted;
    if (all->steps_left <= 0)
        return 0;
    all->steps_left -= 1 + all->table_size / CACHED_TABLE_SIZE;
    uint32_t level = level_of(all, condition);
    level = level_of(all, if_true) > level ? level_of(all, if_true) : level;
    level = level_of(all, if_false) > level ? level_of(all, if_false) : level;
    edge halves[2];
    for (unsigned value = 0; value < 2; value++)
        halves[value] = choose(all, cofactor(all, condition, level, value),
                               cofactor(all, entry.if_true, level, value),
                               cofactor(all, entry.if_false, level, value));
    entry.result = make_node(all, level, halves[0], halves[1]);
    *cached(all, condition, entry.if_true, entry.if_false) = entry;
    return entry.result ^ inverted;
}

/* The order of the variables. */

/* Visits the gates under one, and if `marks`, makes its inputs steer. False if there are many. */
static bool visit_small_cone(diagrams *all, uint32_t top, bool marks)
{
    uint32_t cone[SMALL_CONE] = {top};
    for (unsigned next = 0, count = 1; next < count; next++) {
        const mir_gate *gate = &all->circuit->gates.items[cone[next]];
        all->gates[cone[next]].steers |= marks && gate->kind == MIR_GATE_INPUT;
        for (unsigned i = 0; i < 3 && gate->inputs[i]; i++) {
            unsigned at = 0;
            while (at < count && cone[at] != gate->inputs[i] / 2)
                at++;
            if (at == SMALL_CONE)
                return false;
            cone[at] = gate->inputs[i] / 2;
            count += at == count;
        }
    }
    return true;
}

/* The count of a shift depends on few inputs. Those steer in its place. */
static void measure_gates(diagrams *all)
{
    const mir_circuit *circuit = all->circuit;
    for (uint32_t i = 0; i < circuit->required.count; i++)
        all->gates[circuit->required.items[i] / 2].fanout++;
    for (uint32_t i = circuit->gates.count; i-- > 1;) {
        const mir_gate *gate = &circuit->gates.items[i];
        placement *own = &all->gates[i];
        if (own->fanout >= STEERING_FANOUT)
            own->steers |= !visit_small_cone(all, i, false) || !visit_small_cone(all, i, true);
        uint32_t distance = own->steers ? 0 : own->distance;
        distance += gate->kind == MIR_GATE_AND || gate->kind == MIR_GATE_MAJORITY;
        for (unsigned input = 0; input < 3 && own->fanout; input++) {
            placement *source = &all->gates[gate->inputs[input] / 2];
            source->fanout++;
            source->distance = source->distance > distance ? source->distance : distance;
        }
    }
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool order_variables(diagrams *all, mir_diagram_order order)
{
    const mir_circuit *circuit = all->circuit;
    uint64_t *keys = MIR_NEW_RAW(circuit->arena, uint64_t, circuit->gates.count);
    uint32_t count = 0;
    for (uint32_t i = 1; i < circuit->gates.count; i++) {
        const placement *own = &all->gates[i];
        uint32_t rank =
            order == MIR_BY_CARRIES ? ~own->distance - 1 : circuit->gates.items[i].position;
        if (own->fanout && (own->steers || circuit->gates.items[i].kind == MIR_GATE_INPUT))
            keys[count++] = (uint64_t)(own->steers ? UINT32_MAX : rank) << 32 | i;
    }
    if (count > MAX_VARIABLES)
        return false;
    qsort(keys, count, sizeof *keys, compare_keys);
    all->gate_at_level = MIR_NEW_RAW(circuit->arena, uint32_t, count + 1);
    for (uint32_t level = 1; level <= count; level++) {
        all->gate_at_level[level] = (uint32_t)keys[level - 1];
        all->gates[all->gate_at_level[level]].level = level;
    }
    all->steps_left -= 2 * count;
    return true;
}

/* Circuits. */

static edge function_of(const diagrams *all, mir_wire wire)
{
    return all->gates[wire / 2].function ^ (wire & 1);
}

static edge output_of(diagrams *all, const mir_gate *gate)
{
    edge a = function_of(all, gate->inputs[0]);
    edge b = function_of(all, gate->inputs[1]);
    edge c = function_of(all, gate->inputs[2]);
    switch (gate->kind) {
    case MIR_GATE_AND:
        return choose(all, a, b, 0);
    case MIR_GATE_XOR:
        return choose(all, a, b ^ 1, b);
    case MIR_GATE_MAJORITY:
        return choose(all, choose(all, a, b ^ 1, b), c, a);
    default:
        return choose(all, a, b, c);
    }
}

/* The inputs that meet the requirements. What the steering gates compute is added last, since the
   answer is often known without it. */
static edge solutions(diagrams *all)
{
    const mir_circuit *circuit = all->circuit;
    for (uint32_t i = 1; i < circuit->gates.count && all->steps_left > 0; i++) {
        placement *own = &all->gates[i];
        if (own->fanout)
            own->function = own->level ? make_node(all, own->level, 0, 1)
                                       : output_of(all, &circuit->gates.items[i]);
    }
    edge met = 1;
    for (uint32_t i = 0; i < circuit->required.count; i++)
        met = choose(all, met, function_of(all, circuit->required.items[i]), 0);
    for (uint32_t i = circuit->gates.count; met && i-- > 1;) {
        if (all->gates[i].level && circuit->gates.items[i].kind != MIR_GATE_INPUT) {
            edge output = output_of(all, &circuit->gates.items[i]);
            met = choose(all, met, choose(all, all->gates[i].function, output, output ^ 1), 0);
        }
    }
    return met;
}

static void take_solution(diagrams *all, edge met)
{
    while (met > 1) {
        uint32_t level = level_of(all, met);
        mir_gate *gate = &all->circuit->gates.items[all->gate_at_level[level]];
        if (!cofactor(all, met, level, gate->value))
            gate->value = !gate->value;
        met = cofactor(all, met, level, gate->value);
    }
    mir_update_gates(all->circuit);
}

mir_sat_result mir_solve_by_diagrams(mir_circuit *circuit, mir_diagram_order order, int64_t limit,
                                     int64_t *budget)
{
    mir_arena_mark mark = mir_arena_here(circuit->arena);
    diagrams all = {.circuit = circuit, .steps_left = (limit - circuit->gates.count) / STEP_COST};
    all.gates = MIR_NEW(circuit->arena, placement, circuit->gates.count);
    *MIR_PUSH(circuit->arena, &all.nodes) = (node){0, 0, 0};
    grow_tables(&all);
    measure_gates(&all);
    mir_sat_result result = MIR_OUT_OF_BUDGET;
    if (order_variables(&all, order)) {
        edge met = solutions(&all);
        if (all.steps_left > 0)
            result = met ? MIR_SATISFIABLE : MIR_UNSATISFIABLE;
        if (result == MIR_SATISFIABLE)
            take_solution(&all, met);
    }
    *budget -= limit - all.steps_left * STEP_COST;
    mir_arena_release(circuit->arena, mark);
    return result;
}
