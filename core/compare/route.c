/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/route.h"

enum { BLOCKS_BEYOND = 20000, UNREACHABLE = UINT32_MAX };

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
    route->next_goal = route->beyond = 0;
    mir_note_block(route, 0);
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
    uint64_t distance = distances_to(route, goal)[block];
    if (distance == UNREACHABLE) {
        uint32_t last = route->goals[route->goal_count - 1];
        return UINT64_MAX - 2 + (distances_to(route, last)[block] == UNREACHABLE);
    }
    /* A way that has often been taken is not getting there. */
    uint64_t visits = route->visits[block];
    if (mir_route_random(route, 16) < route->noise)
        distance = mir_route_random(route, 2) ? 0 : FARTHEST;
    else if (route->visits[route->latest] <= route->turns && !is_leaving)
        distance = FARTHEST - distance;
    else
        distance += visits / (4 + route->laps + route->turns);
    return distance * 16 + mir_route_random(route, 16);
}
