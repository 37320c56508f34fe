/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/oracle/rewrite.h"

static const mir_expr *rewrite_expr(mir_pool *pool, const mir_expr *expr, const mir_expr *parent,
                                    expr_rewriter *rewriter, void *state)
{
    if (expr->count) {
        const mir_expr **args = MIR_NEW(&pool->arena, const mir_expr *, expr->count);
        for (unsigned i = 0; i < expr->count; i++)
            args[i] = rewrite_expr(pool, expr->args[i], expr, rewriter, state);
        mir_expr draft = *expr;
        draft.args = args;
        expr = mir_intern_expr(pool, &draft);
    }
    return rewriter(state, expr, parent);
}

const mir_insn *rewrite_insn(mir_pool *pool, const mir_machine *machine, const mir_insn *insn,
                             expr_rewriter *rewriter, void *state)
{
    const mir_expr **effects = MIR_NEW(&pool->arena, const mir_expr *, insn->effect_count);
    for (unsigned i = 0; i < insn->effect_count; i++)
        effects[i] = rewrite_expr(pool, insn->effects[i], NULL, rewriter, state);
    mir_insn draft = *insn;
    draft.effects = effects;
    if (insn->predicate)
        draft.predicate = rewrite_expr(pool, insn->predicate, NULL, rewriter, state);
    draft.operand_count = draft.alternative_count = 0;
    draft.equal = NULL;
    draft.location = (mir_location){0};
    return mir_make_insn(pool, machine, &draft);
}

mir_function *copy_function(mir_arena *arena, const mir_function *function)
{
    mir_function *copy = MIR_COPY(arena, mir_function, function, 1);
    copy->blocks = MIR_COPY(arena, mir_block, function->blocks, function->block_count);
    for (mir_block *block = copy->blocks; block < copy->blocks + copy->block_count; block++)
        block->items = MIR_COPY(arena, mir_item, block->items, block->item_count);
    return copy;
}

static const mir_expr *plain_access(void *pool, const mir_expr *expr, const mir_expr *parent)
{
    (void)parent;
    if (expr->code != MIR_MEM)
        return expr;
    const mir_access *known = expr->access;
    mir_access access = {.flags = known->flags & ~(uint32_t)MIR_ACCESS_NO_TRAP,
                         .space = known->space,
                         .object = known->object,
                         .offset = known->offset,
                         .size = known->size,
                         .extent = known->extent};
    mir_expr draft = *expr;
    draft.access = mir_intern_access(pool, &access);
    return mir_intern_expr(pool, &draft);
}

mir_function *without_premises(mir_pool *pool, const mir_function *function)
{
    mir_function *copy = copy_function(&pool->arena, function);
    copy->properties &= ~(uint32_t)(MIR_TRACKS_LIVENESS | MIR_TRACKS_KILLS);
    copy->apart_count = 0;
    copy->location = (mir_location){0};
    for (mir_block *block = copy->blocks; block < copy->blocks + copy->block_count; block++) {
        mir_item *items = (mir_item *)block->items;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < block->item_count; i++) {
            mir_item item = items[i];
            if (!mir_insn_runs(item.insn))
                continue;
            item.insn = rewrite_insn(pool, copy->machine, item.insn, plain_access, pool);
            item.last = 0;
            items[kept++] = item;
        }
        block->item_count = kept;
        block->live_in_count = 0;
        block->flags &= ~(uint32_t)MIR_BLOCK_HAS_LIVE_IN;
    }
    return copy;
}
