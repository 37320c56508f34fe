/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/analysis/subject.h"

typedef struct visit {
    uint32_t block, next_successor;
} visit;

const mir_order *mir_order_of(mir_subject *subject)
{
    if (subject->order)
        return subject->order;
    const mir_function *function = subject->function;
    uint32_t total = function->block_count;
    mir_order *order = MIR_NEW(subject->arena, mir_order, 1);
    uint32_t *blocks = MIR_NEW_RAW(subject->arena, uint32_t, total);
    uint32_t *rank = MIR_NEW_RAW(subject->arena, uint32_t, total);
    visit *stack = MIR_NEW_RAW(subject->arena, visit, total);
    memset(rank, 0xff, total * sizeof *rank);

    uint32_t depth = 0;
    uint32_t first = total;
    if (total) {
        stack[depth++] = (visit){0, 0};
        rank[0] = 0;
    }
    while (depth) {
        visit *top = &stack[depth - 1];
        const mir_block *block = &function->blocks[top->block];
        if (top->next_successor == block->successor_count) {
            blocks[--first] = top->block;
            depth--;
            continue;
        }
        uint32_t next = block->successors[top->next_successor++].block;
        if (next != MIR_EXIT && rank[next] == MIR_NONE) {
            rank[next] = 0;
            stack[depth++] = (visit){next, 0};
        }
    }
    *order = (mir_order){blocks + first, total - first, rank};
    for (uint32_t i = 0; i < order->count; i++)
        rank[order->blocks[i]] = i;
    return subject->order = order;
}
