/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/symbol.h"

static void name_tables_in(mir_world *world, const mir_function *function, const mir_expr *expr,
                           uint64_t name)
{
    if (expr->code == MIR_LABEL) {
        uint32_t block = mir_block_with_label(function, expr->number);
        if (block == MIR_NONE || function->blocks[block].predecessor_count == 0)
            mir_map_at(world->arena, &world->table_names, (uint64_t)expr->number)->number = name;
    }
    for (unsigned i = 0; (expr->has & MIR_HAS_LABEL) && i < expr->count; i++)
        name_tables_in(world, function, expr->args[i], name);
}

static uint32_t count_tables(const mir_function *function)
{
    uint32_t count = 0;
    for (uint32_t b = 0; b < function->block_count; b++)
        count += function->blocks[b].case_count != 0;
    return count;
}

/* If a pass merges jump tables, all of one size share a name. Their cases are still compared. */
static void name_tables(mir_world *world)
{
    const mir_function *before = world->functions[MIR_BEFORE];
    world->tables_named = true;
    if (count_tables(before) <= count_tables(world->functions[MIR_AFTER]))
        return;
    for (uint32_t b = 0; b < before->block_count; b++) {
        const mir_block *block = &before->blocks[b];
        for (uint32_t i = 0; block->case_count && i < block->item_count; i++) {
            const mir_insn *insn = block->items[i].insn;
            for (unsigned e = 0; insn->kind == MIR_INSN_JUMP && e < insn->effect_count; e++)
                name_tables_in(world, before, insn->effects[e], mir_mix(MIR_PC, block->case_count));
        }
    }
}

static uint64_t label_name(mir_world *world, int64_t label)
{
    if (!world->tables_named)
        name_tables(world);
    uint64_t shared = mir_map_get(&world->table_names, (uint64_t)label).number;
    return shared ? shared : mir_mix(MIR_LABEL, label);
}

const mir_term *mir_symbol_term(mir_world *world, const mir_expr *expr, unsigned width)
{
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .width = width,
                      .source = MIR_SOURCE_SYMBOL,
                      .invariant = true,
                      .origin = expr};
    draft.number =
        expr->code == MIR_SYMBOL ? mir_name_hash(expr->name) : label_name(world, expr->number);
    return mir_intern_term(&world->terms, &draft);
}
