/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each clause watches its first two literals. A conflict is resolved to its first unique
   implication point, and the variables met on the way move to the front of the decision queue. */
#include "core/decide/sat.h"

enum { RESTART_INTERVAL = 64 };

typedef struct clause {
    struct clause *next[2]; /* In the watch lists of its first two literals. */
    uint32_t count;
    mir_literal literals[];
} clause;

typedef struct variable {
    clause *watches[2]; /* By the sign of the literal. */
    const clause *reason;
    uint32_t level;
    uint32_t older, newer, stamp; /* Its place in the decision queue. */
    bool phase, seen;
} variable;

struct mir_sat {
    mir_arena *arena;
    variable *variables;
    int8_t *values; /* By literal: 1, -1, or 0 if it has none. */
    uint32_t count;
    mir_literal *trail;
    uint32_t assigned, propagated, level;
    uint32_t newest, stamp;
    uint32_t cursor; /* Every variable that is newer in the queue has a value. */
    mir_literal *learned;
    uint32_t *met; /* The variables of the present conflict. */
    uint32_t learned_count, met_count;
    int64_t budget;
    bool contradicted;
};

mir_sat *mir_new_sat(mir_arena *arena, uint32_t capacity)
{
    mir_sat *sat = MIR_NEW(arena, mir_sat, 1);
    sat->arena = arena;
    sat->variables = MIR_NEW_RAW(arena, variable, capacity + 1);
    sat->variables[0] = (variable){0};
    sat->values = MIR_NEW(arena, int8_t, 2 * (capacity + 1));
    sat->trail = MIR_NEW_RAW(arena, mir_literal, capacity);
    sat->learned = MIR_NEW_RAW(arena, mir_literal, capacity + 1);
    sat->met = MIR_NEW_RAW(arena, uint32_t, capacity);
    return sat;
}

static variable *variable_of(const mir_sat *sat, mir_literal literal)
{
    return &sat->variables[literal / 2];
}

static void enqueue(mir_sat *sat, uint32_t index)
{
    sat->variables[index].older = sat->newest;
    sat->variables[index].newer = 0;
    sat->variables[index].stamp = ++sat->stamp;
    sat->variables[sat->newest].newer = index;
    sat->newest = index;
}

static void move_to_front(mir_sat *sat, uint32_t index)
{
    const variable *moved = &sat->variables[index];
    if (index == sat->newest)
        return;
    sat->variables[moved->older].newer = moved->newer;
    sat->variables[moved->newer].older = moved->older;
    enqueue(sat, index);
}

mir_literal mir_new_sat_variable(mir_sat *sat, bool preferred)
{
    sat->variables[++sat->count] = (variable){.phase = preferred};
    enqueue(sat, sat->count);
    sat->cursor = sat->count;
    return 2 * sat->count;
}

static void assign(mir_sat *sat, mir_literal literal, const clause *reason)
{
    variable *assigned = variable_of(sat, literal);
    assigned->reason = reason;
    assigned->level = sat->level;
    assigned->phase = !(literal & 1);
    sat->values[literal] = 1;
    sat->values[literal ^ 1] = -1;
    sat->trail[sat->assigned++] = literal;
}

static void backtrack(mir_sat *sat, uint32_t level)
{
    while (sat->assigned && variable_of(sat, sat->trail[sat->assigned - 1])->level > level) {
        mir_literal literal = sat->trail[--sat->assigned];
        sat->values[literal] = sat->values[literal ^ 1] = 0;
        if (variable_of(sat, literal)->stamp > sat->variables[sat->cursor].stamp)
            sat->cursor = literal / 2;
    }
    sat->propagated = sat->propagated < sat->assigned ? sat->propagated : sat->assigned;
    sat->level = level;
}

static void watch(mir_sat *sat, clause *watcher, unsigned position)
{
    mir_literal literal = watcher->literals[position];
    clause **list = &variable_of(sat, literal)->watches[literal & 1];
    watcher->next[position] = *list;
    *list = watcher;
}

/* Stores the clause in `learned`. Null if it has only one literal. */
static const clause *store_clause(mir_sat *sat)
{
    if (sat->learned_count < 2)
        return NULL;
    size_t size = sat->learned_count * sizeof(mir_literal);
    clause *stored = mir_allocate_raw(sat->arena, 1, sizeof(clause) + size);
    stored->count = sat->learned_count;
    memcpy(stored->literals, sat->learned, size);
    watch(sat, stored, 0);
    watch(sat, stored, 1);
    return stored;
}

void mir_add_clause(mir_sat *sat, const mir_literal *literals, unsigned count)
{
    if (sat->level)
        backtrack(sat, 0);
    sat->learned_count = 0;
    for (unsigned i = 0; i < count; i++) {
        if (sat->values[literals[i]] > 0)
            return;
        if (sat->values[literals[i]] == 0)
            sat->learned[sat->learned_count++] = literals[i];
    }
    if (sat->learned_count == 0)
        sat->contradicted = true;
    else if (!store_clause(sat))
        assign(sat, sat->learned[0], NULL);
}

/* Visits the clauses that watch a literal which has become false. Gives one that is false. */
static const clause *visit_watchers(mir_sat *sat, mir_literal falsified)
{
    const int8_t *values = sat->values;
    clause **link = &variable_of(sat, falsified)->watches[falsified & 1];
    for (clause *watcher; (watcher = *link); sat->budget--) {
        unsigned position = watcher->literals[1] == falsified;
        mir_literal other = watcher->literals[!position];
        uint32_t spare = values[other] > 0 ? watcher->count : 2;
        while (spare < watcher->count && values[watcher->literals[spare]] < 0)
            spare++;
        if (spare < watcher->count) {
            *link = watcher->next[position];
            watcher->literals[position] = watcher->literals[spare];
            watcher->literals[spare] = falsified;
            watch(sat, watcher, position);
            continue;
        }
        if (values[other] < 0)
            return watcher;
        if (values[other] == 0)
            assign(sat, other, watcher);
        link = &watcher->next[position];
    }
    return NULL;
}

static const clause *propagate(mir_sat *sat)
{
    const clause *conflict = NULL;
    while (!conflict && sat->propagated < sat->assigned)
        conflict = visit_watchers(sat, sat->trail[sat->propagated++] ^ 1);
    return conflict;
}

/* Notes the literals of `resolved`, and gives how many new ones belong to the present level. */
static uint32_t meet_literals(mir_sat *sat, const clause *resolved)
{
    uint32_t open = 0;
    sat->budget -= resolved->count;
    for (uint32_t i = 0; i < resolved->count; i++) {
        mir_literal literal = resolved->literals[i];
        variable *met = variable_of(sat, literal);
        if (met->seen || met->level == 0)
            continue;
        met->seen = true;
        sat->met[sat->met_count++] = literal / 2;
        if (met->level == sat->level)
            open++;
        else
            sat->learned[sat->learned_count++] = literal;
    }
    return open;
}

/* Whether the other literals of the learned clause imply this one. */
static bool is_redundant(const mir_sat *sat, mir_literal literal)
{
    const clause *reason = variable_of(sat, literal)->reason;
    for (uint32_t i = 0; reason && i < reason->count; i++) {
        const variable *cause = variable_of(sat, reason->literals[i]);
        if (!cause->seen && cause->level)
            return false;
    }
    return reason != NULL;
}

/* Drops redundant literals, puts the latest of the rest second, and gives its level. */
static uint32_t shorten(mir_sat *sat)
{
    uint32_t kept = 1;
    uint32_t level = 0;
    for (uint32_t i = 1; i < sat->learned_count; i++) {
        mir_literal literal = sat->learned[i];
        if (is_redundant(sat, literal))
            continue;
        sat->learned[kept] = literal;
        if (variable_of(sat, literal)->level > level) {
            level = variable_of(sat, literal)->level;
            sat->learned[kept] = sat->learned[1];
            sat->learned[1] = literal;
        }
        kept++;
    }
    sat->learned_count = kept;
    return level;
}

/* Sorts the variables of the conflict by their place in the queue, so that they keep their order.
 */
static void sort_met(mir_sat *sat)
{
    for (uint32_t gap = sat->met_count / 3 + 1;; gap = gap / 3 + 1) {
        for (uint32_t i = gap; i < sat->met_count; i++) {
            uint32_t index = sat->met[i];
            uint32_t at = i;
            for (; at >= gap &&
                   sat->variables[sat->met[at - gap]].stamp > sat->variables[index].stamp;
                 at -= gap)
                sat->met[at] = sat->met[at - gap];
            sat->met[at] = index;
        }
        sat->budget -= sat->met_count / 2;
        if (gap == 1)
            return;
    }
}

static void learn(mir_sat *sat, const clause *conflict)
{
    sat->learned_count = 1;
    sat->met_count = 0;
    uint32_t position = sat->assigned;
    for (uint32_t open = meet_literals(sat, conflict);;) {
        while (!variable_of(sat, sat->trail[--position])->seen)
            ;
        if (--open == 0)
            break;
        open += meet_literals(sat, variable_of(sat, sat->trail[position])->reason);
    }
    sat->learned[0] = sat->trail[position] ^ 1;
    uint32_t level = shorten(sat);
    sort_met(sat);
    for (uint32_t i = 0; i < sat->met_count; i++) {
        sat->variables[sat->met[i]].seen = false;
        move_to_front(sat, sat->met[i]);
    }
    sat->cursor = sat->newest;
    backtrack(sat, level);
    assign(sat, sat->learned[0], store_clause(sat));
}

/* False if every variable has a value. */
static bool decide(mir_sat *sat)
{
    while (sat->cursor && sat->values[2 * sat->cursor])
        sat->cursor = sat->variables[sat->cursor].older;
    if (!sat->cursor)
        return false;
    sat->level++;
    sat->budget--;
    assign(sat, 2 * sat->cursor + !sat->variables[sat->cursor].phase, NULL);
    return true;
}

static mir_sat_result search(mir_sat *sat)
{
    for (uint32_t conflicts = 0; !sat->contradicted;) {
        const clause *conflict = propagate(sat);
        if (conflict && sat->level == 0) {
            sat->contradicted = true;
        } else if (conflict) {
            learn(sat, conflict);
            conflicts++;
        } else if (sat->budget < 0) {
            return MIR_OUT_OF_BUDGET;
        } else if (conflicts >= RESTART_INTERVAL) {
            backtrack(sat, 0);
            conflicts = 0;
        } else if (!decide(sat)) {
            return MIR_SATISFIABLE;
        }
    }
    return MIR_UNSATISFIABLE;
}

mir_sat_result mir_solve(mir_sat *sat, int64_t *budget)
{
    sat->budget = *budget;
    mir_sat_result result = search(sat);
    *budget = sat->budget;
    return result;
}

bool mir_sat_value(const mir_sat *sat, mir_literal literal)
{
    return variable_of(sat, literal)->phase != (literal & 1);
}
