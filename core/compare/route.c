/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/route.h"

enum { BLOCKS_BEYOND = 20000, MOST_TURNS = 20, UNREACHABLE = UINT32_MAX };

unsigned mir_route_random(mir_route *route, unsigned limit)
{
    route->random = mir_mix(route->random, limit);
    return (unsigned)((route->random >> 32) % limit);
}

static bool leaves_function(const mir_block *block)
{
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (block->successors[i].block == MIR_EXIT)
            return true;
    return block->successor_count == 0;
}

/* For each block, the fewest edges from it to `goal`, which may be MIR_EXIT. */
static const uint32_t *distances_to(mir_route *route, uint32_t goal)
{
    mir_walk *walk = route->walk;
    const mir_function *function = walk->functions[MIR_OLD];
    const uint32_t *known = mir_map_get(&route->distances, goal).constant;
    if (known)
        return known;
    uint32_t *distances = MIR_NEW_RAW(walk->arena, uint32_t, 2 * (size_t)function->block_count);
    uint32_t *queue = distances + function->block_count;
    uint32_t end = 0;
    for (uint32_t b = 0; b < function->block_count; b++) {
        bool is_goal = goal == MIR_EXIT ? leaves_function(&function->blocks[b]) : b == goal;
        distances[b] = is_goal ? 0 : UNREACHABLE;
        if (is_goal)
            queue[end++] = b;
    }
    for (uint32_t next = 0; next < end; next++) {
        const mir_block *block = &function->blocks[queue[next]];
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            uint32_t from = block->predecessors[p].block;
            if (distances[from] == UNREACHABLE) {
                distances[from] = distances[queue[next]] + 1;
                queue[end++] = from;
            }
        }
    }
    mir_map_at(walk->arena, &route->distances, goal)->constant = distances;
    return distances;
}

static bool is_changed(mir_walk *walk, const mir_block *block)
{
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        if (mir_insn_runs(insn) && mir_counterpart(&walk->changes, MIR_OLD, insn) != insn)
            return true;
    }
    return false;
}

/* A block on the way to a failure that may hold its cause: one that the pass changed, that no run
   has entered, or that lies near. */
static uint32_t choose_waypoint(mir_route *route, uint32_t goal)
{
    const mir_function *function = route->walk->functions[MIR_OLD];
    const uint32_t *distances = distances_to(route, goal);
    uint32_t best = goal;
    uint64_t best_score = UINT64_MAX;
    mir_spend(&route->walk->environment.budget, function->item_count / 16);
    for (uint32_t b = 0; b < function->block_count; b++) {
        if (distances[b] == UNREACHABLE)
            continue;
        uint64_t score = (4 + (uint64_t)distances[b]) * (1 + mir_route_random(route, 64)) *
                         (route->covered[b] ? 16 : 1) *
                         (is_changed(route->walk, &function->blocks[b]) ? 1 : 32);
        if (score < best_score) {
            best_score = score;
            best = b;
        }
    }
    return best;
}

/* The nearest way out is often a call of abort, which both versions may make. So some runs make for
   another. */
static uint32_t choose_way_out(mir_route *route)
{
    const mir_function *function = route->walk->functions[MIR_OLD];
    uint32_t chosen = MIR_EXIT;
    unsigned seen = 0;
    for (uint32_t b = 0; b < function->block_count; b++)
        if (leaves_function(&function->blocks[b]) && mir_route_random(route, ++seen) == 0)
            chosen = b;
    return chosen;
}

void mir_plan_route(mir_route *route, const mir_failure *failure, unsigned run, uint64_t seed)
{
    static const struct {
        uint16_t laps, turns, noise;
    } styles[] = {{1, 0, 0},   {3, 2, 0}, {1, 0, 3},  {2, 1, 1}, {4, 3, 3}, {1, 1, 6},
                  {40, 20, 1}, {2, 0, 1}, {1, 0, 10}, {3, 5, 2}, {2, 1, 4}, {400, 300, 0}};
    mir_walk *walk = route->walk;
    uint32_t block_count = walk->functions[MIR_OLD]->block_count;
    if (!route->visits) {
        route->visits = MIR_NEW(walk->arena, uint32_t, block_count);
        route->covered = MIR_NEW(walk->arena, bool, block_count);
    }
    memset(route->visits, 0, block_count * sizeof *route->visits);
    unsigned style = run % (sizeof styles / sizeof *styles);
    route->random = seed;
    route->laps = styles[style].laps;
    route->turns = styles[style].turns;
    route->noise = styles[style].noise;
    unsigned length = 0;
    for (const mir_trace *step = failure->trace; step && length < MIR_MOST_GOALS - 1;
         step = step->earlier)
        length++;
    route->first_repeated_goal = run != 0;
    route->goal_count = route->first_repeated_goal + length;
    const mir_trace *step = failure->trace;
    for (unsigned i = route->goal_count; i > route->first_repeated_goal; step = step->earlier)
        route->goals[--i] = step->block;
    if (run)
        route->goals[0] = choose_waypoint(route, route->goals[1]);
    route->way_out = run > 1 && mir_route_random(route, 2) ? choose_way_out(route) : MIR_EXIT;
    route->next_goal = route->beyond = 0;
    mir_note_block(route, 0);
}

void mir_repeat_route(mir_route *route, const mir_route *planned)
{
    mir_map distances = route->distances;
    *route = *planned;
    route->distances = distances;
    memset(route->visits, 0, route->walk->functions[MIR_OLD]->block_count * sizeof *route->visits);
    route->visits[0] = 1;
}

/* One of the blocks with a choice that the best run has entered, or MIR_NONE. Those that it has
   entered once are the loops that it left at once. */
static uint32_t choose_fork(mir_route *route)
{
    const mir_function *function = route->walk->functions[MIR_OLD];
    uint32_t chosen = MIR_NONE;
    unsigned seen = 0;
    mir_spend(&route->walk->environment.budget, function->block_count / 8);
    for (uint32_t b = 0; b < function->block_count; b++)
        if (route->best_visits[b] && function->blocks[b].successor_count > 1 &&
            mir_route_random(route, ++seen) == 0)
            chosen = b;
    return chosen;
}

void mir_plan_climb(mir_route *route, const mir_failure *failure, uint64_t seed)
{
    mir_arena *arena = route->walk->arena;
    uint32_t block_count = route->walk->functions[MIR_OLD]->block_count;
    if (!route->best_turns) {
        route->tried_turns = MIR_NEW(arena, uint8_t, block_count);
        route->best_turns = MIR_NEW(arena, uint8_t, block_count);
        route->best_visits = MIR_NEW(arena, uint32_t, block_count);
    }
    mir_plan_route(route, failure, 1, seed);
    route->laps = 1 + mir_route_random(route, 3);
    route->turns = 0;
    memcpy(route->tried_turns, route->best_turns, block_count);
    do {
        uint32_t fork = choose_fork(route);
        if (fork != MIR_NONE)
            route->tried_turns[fork] =
                (uint8_t)mir_route_random(route, mir_route_random(route, 3) ? MOST_TURNS : 3);
    } while (mir_route_random(route, 2));
}

bool mir_route_falls_short(mir_route *route, const mir_failure *failure)
{
    const mir_function *function = route->walk->functions[MIR_OLD];
    for (uint32_t b = 0; b < function->block_count; b++)
        if (!route->covered[b] &&
            (b == failure->trace->block || is_changed(route->walk, &function->blocks[b])))
            return true;
    return false;
}

/* A run has come far if it has entered many blocks. */
void mir_rate_climb(mir_route *route)
{
    uint32_t block_count = route->walk->functions[MIR_OLD]->block_count;
    uint32_t progress = 0;
    for (uint32_t b = 0; b < block_count; b++)
        progress += route->visits[b] != 0;
    if (progress < route->best_progress)
        return;
    route->best_progress = progress;
    memcpy(route->best_turns, route->tried_turns, block_count);
    memcpy(route->best_visits, route->visits, block_count * sizeof *route->visits);
}

bool mir_note_block(mir_route *route, uint32_t block)
{
    route->visits[block]++;
    route->latest = block;
    route->covered[block] = true;
    while (route->next_goal < route->goal_count &&
           (route->goals[route->next_goal] == block ||
            distances_to(route, route->goals[route->next_goal])[block] == UNREACHABLE))
        route->next_goal++;
    if (block == route->goals[route->goal_count - 1]) {
        route->beyond = 0;
        /* A later turn of a loop may be the one that shows it. */
        if (route->next_goal == route->goal_count && route->laps && --route->laps)
            route->next_goal = route->first_repeated_goal;
    }
    return route->next_goal < route->goal_count || ++route->beyond < BLOCKS_BEYOND;
}

uint64_t mir_score_block(mir_route *route, uint32_t block)
{
    enum { FARTHEST = 1 << 20 };
    bool is_leaving = route->next_goal >= route->goal_count;
    if (block >= MIR_EXIT)
        return is_leaving ? 0 : UINT64_MAX;
    uint32_t goal = is_leaving ? MIR_EXIT : route->goals[route->next_goal];
    if (is_leaving && distances_to(route, route->way_out)[route->latest] != UNREACHABLE)
        goal = route->way_out;
    uint64_t distance = distances_to(route, goal)[block];
    if (distance == UNREACHABLE) {
        uint32_t last = route->goals[route->goal_count - 1];
        return UINT64_MAX - 2 + (distances_to(route, last)[block] == UNREACHABLE);
    }
    /* A way that has often been taken is not getting there. */
    uint64_t visits = route->visits[block];
    unsigned turns = route->tried_turns ? route->tried_turns[route->latest] : route->turns;
    if (mir_route_random(route, 16) < route->noise)
        distance = mir_route_random(route, 2) ? 0 : FARTHEST;
    else if (route->visits[route->latest] <= turns && !is_leaving)
        distance = FARTHEST - distance;
    else
        distance += visits / (4 + route->laps + (route->tried_turns ? MOST_TURNS : turns));
    return distance * 16 + mir_route_random(route, 16);
}
