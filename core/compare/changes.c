/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/changes.h"

static void index_sites(mir_changes *changes, int side)
{
    const mir_function *function = changes->world->functions[side];
    changes->indexed[side] = true;
    mir_map_reserve(changes->world->arena, &changes->sites[side], function->item_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const mir_block *block = &function->blocks[b];
        for (uint32_t i = 0; i < block->item_count; i++)
            if (mir_insn_runs(block->items[i].insn) && block->items[i].phase != MIR_TRANSFER)
                mir_map_at(changes->world->arena, &changes->sites[side], block->items[i].insn->uid)
                    ->number = (uint64_t)(b + 1) << 32 | i;
    }
}

mir_site mir_site_of(mir_changes *changes, int side, uint32_t uid)
{
    if (!changes->indexed[side])
        index_sites(changes, side);
    uint64_t packed = mir_map_get(&changes->sites[side], uid).number;
    return (mir_site){(uint32_t)(packed >> 32) - 1, (uint32_t)packed};
}

const mir_insn *mir_counterpart(mir_changes *changes, int side, const mir_insn *insn)
{
    mir_site site = mir_site_of(changes, !side, insn->uid);
    if (site.block == MIR_NONE)
        return NULL;
    return changes->world->functions[!side]->blocks[site.block].items[site.index].insn;
}

bool mir_has_predicates(mir_changes *changes)
{
    const mir_function *after = changes->world->functions[MIR_AFTER];
    for (uint32_t b = 0; !changes->sought_predicates && b < after->block_count; b++)
        for (uint32_t i = 0; i < after->blocks[b].item_count; i++)
            changes->has_predicates |= after->blocks[b].items[i].insn->predicate != NULL;
    changes->sought_predicates = true;
    return changes->has_predicates;
}

/* Operations whose terms may be opaque and that a pass might express by others. The four basic
   floating operations have no other expression. */
static bool may_be_opaque(const mir_expr *expr)
{
    if (mir_is_opaque(expr))
        return true;
    /* A target may know the meaning of a block operation only when its length is constant. */
    if (expr->code == MIR_USE)
        return expr->args[0]->code == MIR_CONST;
    if (expr->code == MIR_SET)
        return expr->args[0]->mode->kind == MIR_MODE_BLOCK;
    if (expr->code < MIR_PLUS && expr->code != MIR_ZERO_EXTRACT && expr->code != MIR_SIGN_EXTRACT)
        return false;
    return expr->code > MIR_DIV || expr->mode->kind == MIR_MODE_OTHER;
}

enum { REISSUED = 1 << 0, RESHAPED = 1 << 1 };

/* The sum of the signatures in `expr`. Each also gets `marks` in the table of those rewritten. */
static uint64_t signatures(mir_changes *changes, const mir_expr *expr, unsigned marks)
{
    uint64_t sum = 0;
    if (may_be_opaque(expr)) {
        sum = mir_signature(expr);
        if (marks)
            mir_map_at(changes->world->arena, &changes->rewritten, sum)->number |= marks;
    }
    for (unsigned i = 0; i < expr->count; i++)
        sum += signatures(changes, expr->args[i], marks);
    return mir_is_opaque(expr) || expr->count ? sum : 0;
}

static uint64_t insn_signatures(mir_changes *changes, const mir_insn *insn, unsigned marks)
{
    uint64_t sum = 0;
    for (unsigned i = 0; i < insn->effect_count; i++)
        sum += signatures(changes, insn->effects[i], marks);
    return sum;
}

static uint64_t effects_hash(const mir_insn *insn)
{
    uint64_t hash = 0;
    for (unsigned i = 0; i < insn->effect_count; i++)
        hash = mir_mix(hash, insn->effects[i]->hash);
    return hash;
}

/* A copy of an insn has its pattern and its source location. */
static uint64_t pattern_hash(const mir_insn *insn)
{
    return mir_mix(effects_hash(insn),
                   insn->location.handle ? insn->location.handle : insn->location.line);
}

/* The nearest insn that runs, one way along a block. */
static const mir_insn *neighbour(const mir_block *block, uint32_t *index, int step)
{
    while ((*index += (uint32_t)step) < block->item_count)
        if (mir_insn_runs(block->items[*index].insn))
            return block->items[*index].insn;
    return NULL;
}

/* Whether something new stands where a vanished insn stood, judging from one side of it. Open if
   no insn on that side survives. */
static mir_truth replaced_beside(mir_changes *changes, mir_site site, int step)
{
    const mir_block *block = &changes->world->functions[MIR_BEFORE]->blocks[site.block];
    for (int distance = 0; distance < 16; distance++) {
        const mir_insn *survivor = neighbour(block, &site.index, step);
        if (!survivor)
            break;
        mir_site now = mir_site_of(changes, MIR_AFTER, survivor->uid);
        if (now.block == MIR_NONE)
            continue;
        const mir_block *after = &changes->world->functions[MIR_AFTER]->blocks[now.block];
        if (insn_signatures(changes, after->items[now.index].insn, 0) !=
            insn_signatures(changes, survivor, 0))
            return MIR_TRUE;
        const mir_insn *next = neighbour(after, &now.index, -step);
        return next && !mir_counterpart(changes, MIR_AFTER, next) ? MIR_TRUE : MIR_FALSE;
    }
    return MIR_OPEN;
}

/* An operation that turns a register into itself may only have been telling the compiler so. */
static bool may_be_idle(const mir_insn *insn)
{
    return insn->ref_count == 2 && insn->refs[0].reg == insn->refs[1].reg &&
           !(insn->has & (MIR_HAS_MEM | MIR_HAS_VOLATILE)) && (insn->has & MIR_HAS_OPAQUE) &&
           !(insn->effects[0]->code == MIR_SET && insn->effects[0]->args[1]->code == MIR_LO_SUM);
}

static bool was_replaced(mir_changes *changes, mir_site site, bool any_new)
{
    mir_truth earlier = replaced_beside(changes, site, -1);
    mir_truth later = replaced_beside(changes, site, 1);
    if (earlier == MIR_OPEN && later == MIR_OPEN)
        return any_new;
    return earlier == MIR_TRUE || later == MIR_TRUE;
}

static bool shifts_by_variable(const mir_expr *expr)
{
    if (expr->code >= MIR_ASHIFT && expr->code < MIR_ROTATE && expr->args[1]->code != MIR_CONST)
        return true;
    for (unsigned i = 0; i < expr->count; i++)
        if (shifts_by_variable(expr->args[i]))
            return true;
    return false;
}

/* `gains` says, by the hash of its effects, how many more of an opaque insn the pass made than it
   deleted. */
static void take_census(mir_changes *changes, int side, mir_map *gains)
{
    mir_arena *arena = changes->world->arena;
    const mir_function *function = changes->world->functions[side];
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_insn *insn = function->blocks[b].items[i].insn;
            if (side == MIR_BEFORE)
                mir_map_at(arena, &changes->old_patterns, pattern_hash(insn))->number = 1;
            if ((insn->has & MIR_HAS_OPAQUE) && !mir_counterpart(changes, side, insn))
                mir_map_at(arena, gains, effects_hash(insn))->number +=
                    side == MIR_AFTER ? 1 : UINT64_MAX;
        }
    }
}

/* Marks the signatures of one version's insns that are gone or new in the other. Returns whether
   it met any insn that the other lacks. */
static bool survey_side(mir_changes *changes, int side, const mir_map *gains, bool any_new)
{
    const mir_function *function = changes->world->functions[side];
    bool unmatched = false;
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_insn *insn = function->blocks[b].items[i].insn;
            const mir_insn *other =
                mir_insn_runs(insn) ? mir_counterpart(changes, side, insn) : insn;
            if (other == insn)
                continue;
            unmatched |= !other;
            bool rewritten;
            if (other)
                rewritten = insn_signatures(changes, insn, 0) != insn_signatures(changes, other, 0);
            else if (side == MIR_AFTER)
                rewritten = !mir_map_get(&changes->old_patterns, pattern_hash(insn)).number;
            else
                rewritten = may_be_idle(insn) || was_replaced(changes, (mir_site){b, i}, any_new);
            bool reissued = !other && (insn->has & MIR_HAS_OPAQUE) &&
                            mir_map_get(gains, effects_hash(insn)).number == 0;
            if (rewritten)
                insn_signatures(changes, insn, reissued ? REISSUED : RESHAPED);
            for (unsigned e = 0; !other && e < insn->effect_count; e++)
                changes->rewrites_shifts |= shifts_by_variable(insn->effects[e]);
            for (uint32_t r = 0; rewritten && side == MIR_AFTER && r < insn->ref_count; r++)
                changes->adds_pic |= insn->refs[r].reg == function->machine->pic_register;
        }
    }
    return unmatched;
}

static void survey(mir_changes *changes)
{
    if (changes->surveyed)
        return;
    mir_map gains = {0};
    mir_map_reserve(changes->world->arena, &changes->old_patterns,
                    changes->world->functions[MIR_BEFORE]->item_count);
    take_census(changes, MIR_BEFORE, &gains);
    take_census(changes, MIR_AFTER, &gains);
    survey_side(changes, MIR_BEFORE, &gains, survey_side(changes, MIR_AFTER, &gains, false));
    changes->surveyed = true;
}

bool mir_is_rewritten(mir_changes *changes, const mir_expr *operation)
{
    survey(changes);
    return mir_map_get(&changes->rewritten, mir_signature(operation)).number != 0;
}

bool mir_is_reshaped(mir_changes *changes, const mir_expr *operation)
{
    survey(changes);
    return mir_map_get(&changes->rewritten, mir_signature(operation)).number & RESHAPED;
}

bool mir_adds_pic(mir_changes *changes)
{
    survey(changes);
    return changes->adds_pic;
}

static bool is_made(void *context, const mir_insn *insn)
{
    mir_changes *changes = context;
    const mir_insn *old = mir_counterpart(changes, MIR_AFTER, insn);
    if (old)
        return insn_signatures(changes, old, 0) != insn_signatures(changes, insn, 0);
    survey(changes);
    return !mir_map_get(&changes->old_patterns, pattern_hash(insn)).number;
}

static bool has_rewritten_shifts(void *context)
{
    mir_changes *changes = context;
    survey(changes);
    return changes->rewrites_shifts;
}

mir_pass_oracle mir_pass_oracle_of(mir_changes *changes)
{
    return (mir_pass_oracle){changes, is_made, has_rewritten_shifts};
}

static bool reads_more_than_written(const mir_insn *reader, const mir_insn *writer)
{
    for (uint32_t r = 0; r < reader->ref_count; r++)
        for (uint32_t w = 0; (reader->refs[r].flags & MIR_REF_USE) && w < writer->ref_count; w++)
            if (writer->refs[w].flags == MIR_REF_DEF &&
                writer->refs[w].reg == reader->refs[r].reg &&
                writer->refs[w].end < reader->refs[r].end)
                return true;
    return false;
}

bool mir_relies_on_upper_bits(mir_changes *changes)
{
    const mir_function *after = changes->world->functions[MIR_AFTER];
    if (!(changes->world->functions[MIR_BEFORE]->properties & MIR_NO_VREGS))
        return false;
    for (uint32_t b = 0; b < after->block_count; b++) {
        const mir_item *items = after->blocks[b].items;
        for (uint32_t i = 0, first = 0; i < after->blocks[b].item_count; i++) {
            if (mir_insn_runs(items[i].insn) && mir_counterpart(changes, MIR_AFTER, items[i].insn))
                first = i + 1;
            for (uint32_t j = i > first + 8 ? i - 8 : first; j < i; j++)
                if (mir_insn_runs(items[i].insn) &&
                    reads_more_than_written(items[i].insn, items[j].insn))
                    return true;
        }
    }
    return false;
}

static bool has_commuting_operands(const mir_insn *insn)
{
    for (unsigned i = 0; i < insn->operand_count; i++)
        if (insn->operands[i].flags & MIR_OPERAND_COMMUTES)
            return true;
    return false;
}

static void note_commuting(mir_world *world, const mir_expr *expr)
{
    if (mir_is_opaque(expr))
        mir_map_at(world->arena, &world->commuting, mir_signature(expr))->number = 1;
    for (unsigned i = 0; i < expr->count; i++)
        if (expr->args[i]->has & MIR_HAS_OPAQUE)
            note_commuting(world, expr->args[i]);
}

void mir_learn_commuting(mir_changes *changes)
{
    const mir_function *after = changes->world->functions[MIR_AFTER];
    for (uint32_t b = 0; b < after->block_count; b++) {
        for (uint32_t i = 0; i < after->blocks[b].item_count; i++) {
            const mir_insn *insn = after->blocks[b].items[i].insn;
            if (!(insn->has & MIR_HAS_OPAQUE) || !has_commuting_operands(insn))
                continue;
            for (unsigned e = 0; e < insn->effect_count; e++)
                note_commuting(changes->world, insn->effects[e]);
        }
    }
}
