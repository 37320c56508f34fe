/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lengauer and Tarjan's algorithm with path compression. The simpler iterative algorithm is
   quadratic on a long chain of blocks that all branch to one exit. */
#include "core/analysis/dominators.h"

/* Vertices are numbered in depth-first preorder, and refer to each other by those numbers. */
typedef struct vertex {
    uint32_t block, next_successor;
    uint32_t parent, semi, dominator;
    uint32_t ancestor, best; /* The forest of the vertices done so far. */
    uint32_t bucket, next_in_bucket;
} vertex;

typedef struct search {
    const mir_function *function;
    vertex *vertices;
    uint32_t *numbers; /* Of each block. */
    uint32_t *path;
    uint32_t count;
} search;

static uint32_t *new_table(mir_arena *arena, uint32_t count)
{
    return memset(MIR_NEW_RAW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

static uint32_t add_vertex(search *graph, uint32_t block, uint32_t parent)
{
    uint32_t number = graph->count++;
    graph->numbers[block] = number;
    graph->vertices[number] = (vertex){.block = block,
                                       .parent = parent,
                                       .semi = number,
                                       .ancestor = MIR_NONE,
                                       .best = number,
                                       .bucket = MIR_NONE};
    return number;
}

static void number_blocks(search *graph)
{
    uint32_t current = add_vertex(graph, 0, MIR_NONE);
    while (current != MIR_NONE) {
        vertex *top = &graph->vertices[current];
        const mir_block *block = &graph->function->blocks[top->block];
        if (top->next_successor == block->successor_count) {
            current = top->parent;
            continue;
        }
        uint32_t next = block->successors[top->next_successor++].block;
        if (next != MIR_EXIT && graph->numbers[next] == MIR_NONE)
            current = add_vertex(graph, next, current);
    }
}

/* The vertex with the least semidominator on the forest's path to `start`. */
static uint32_t best_above(search *graph, uint32_t start)
{
    vertex *all = graph->vertices;
    uint32_t length = 0;
    for (uint32_t v = start;
         all[v].ancestor != MIR_NONE && all[all[v].ancestor].ancestor != MIR_NONE;
         v = all[v].ancestor)
        graph->path[length++] = v;
    while (length) {
        vertex *below = &all[graph->path[--length]];
        const vertex *above = &all[below->ancestor];
        if (all[above->best].semi < all[below->best].semi)
            below->best = above->best;
        below->ancestor = above->ancestor;
    }
    return all[start].best;
}

static void find_dominators(search *graph)
{
    vertex *all = graph->vertices;
    for (uint32_t w = graph->count - 1; w > 0; w--) {
        const mir_block *block = &graph->function->blocks[all[w].block];
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            uint32_t from = graph->numbers[block->predecessors[p].block];
            uint32_t semi = from == MIR_NONE ? w : all[best_above(graph, from)].semi;
            if (semi < all[w].semi)
                all[w].semi = semi;
        }
        uint32_t parent = all[w].parent;
        all[w].next_in_bucket = all[all[w].semi].bucket;
        all[all[w].semi].bucket = w;
        all[w].ancestor = parent;
        for (uint32_t v = all[parent].bucket; v != MIR_NONE; v = all[v].next_in_bucket) {
            uint32_t best = best_above(graph, v);
            all[v].dominator = all[best].semi < all[v].semi ? best : parent;
        }
        all[parent].bucket = MIR_NONE;
    }
    for (uint32_t w = 1; w < graph->count; w++)
        if (all[w].dominator != all[w].semi)
            all[w].dominator = all[all[w].dominator].dominator;
}

/* A dominator has a lower number than the vertices it dominates, so no recursion is needed. */
static mir_dominators build_tree(mir_arena *arena, const search *graph)
{
    uint32_t total = graph->function->block_count;
    uint32_t *parent = new_table(arena, total);
    uint32_t *first_child = new_table(arena, total);
    uint32_t *next_sibling = new_table(arena, total);
    uint32_t *preorder = new_table(arena, total);
    uint32_t *size = MIR_NEW(arena, uint32_t, total);
    for (uint32_t w = graph->count; w-- > 0;) {
        uint32_t block = graph->vertices[w].block;
        size[block]++;
        if (w == 0) {
            preorder[block] = 0;
            break;
        }
        uint32_t above = parent[block] = graph->vertices[graph->vertices[w].dominator].block;
        size[above] += size[block];
        next_sibling[block] = first_child[above];
        first_child[above] = block;
    }
    for (uint32_t w = 0; w < graph->count; w++) {
        uint32_t block = graph->vertices[w].block;
        uint32_t next = preorder[block] + 1;
        for (uint32_t child = first_child[block]; child != MIR_NONE; child = next_sibling[child]) {
            preorder[child] = next;
            next += size[child];
        }
    }
    return (mir_dominators){parent, first_child, next_sibling, preorder, size};
}

const mir_dominators *mir_dominators_of(mir_subject *subject)
{
    if (subject->dominators)
        return subject->dominators;
    mir_arena *arena = subject->arena;
    uint32_t total = subject->function->block_count;
    search graph = {subject->function, MIR_NEW_RAW(arena, vertex, total), new_table(arena, total),
                    MIR_NEW_RAW(arena, uint32_t, total), 0};
    if (total) {
        number_blocks(&graph);
        find_dominators(&graph);
    }
    mir_dominators tree = build_tree(arena, &graph);
    return subject->dominators = MIR_COPY(arena, mir_dominators, &tree, 1);
}
