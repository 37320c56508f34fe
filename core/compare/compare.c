/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/compare.h"

#include "core/compare/altered.h"
#include "core/compare/anchors.h"
#include "core/compare/entry.h"
#include "core/compare/explain.h"
#include "core/compare/identity.h"
#include "core/compare/literals.h"
#include "core/compare/redirect.h"
#include "core/compare/refute.h"

enum { BASE_STEPS = 200000, STEPS_FOR_EACH_ITEM = 200, ATTEMPTS = 4, LAST_STEPS = 50000 };

/* What the first tier supposes cannot be true across a change of any of these. */
static const uint32_t stages = MIR_NO_VREGS | MIR_FRAME_LAID_OUT | MIR_REGISTER_STACKED;

static bool same_machine(const mir_machine *a, const mir_machine *b)
{
    if (a == b)
        return true;
    if (a->register_count != b->register_count || a->stack_pointer != b->stack_pointer ||
        a->frame_pointer != b->frame_pointer || a->pointer_size != b->pointer_size ||
        a->big_endian != b->big_endian)
        return false;
    for (uint32_t i = 0; i < a->register_count; i++)
        if (a->registers[i].size != b->registers[i].size)
            return false;
    return true;
}

static void prepare(mir_walk *walk)
{
    mir_world *world = &walk->world;
    const mir_machine *machine = world->functions[MIR_BEFORE]->machine;
    world->terms.arena = world->arena;
    world->terms.big_endian = machine->big_endian;
    world->bench.terms = &world->terms;
    world->constant_memory = mir_intern_term(
        &world->terms, &(mir_term){.op = MIR_TERM_VARIABLE, .width = 64, .invariant = true});
    world->step_limit = BASE_STEPS;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        world->step_limit += (uint64_t)STEPS_FOR_EACH_ITEM * world->functions[side]->item_count;
        mir_start_state(&walk->states[side], world, side);
    }
    for (uint32_t i = 0; i < machine->register_count; i++)
        walk->has_globals |= (machine->registers[i].flags & MIR_REGISTER_GLOBAL) != 0;
    world->constant_pic = !(world->functions[MIR_BEFORE]->properties & MIR_FRAME_LAID_OUT);
    walk->changes.world = world;
    world->pass = mir_pass_oracle_of(&walk->changes);
    mir_find_anchors(walk);
}

static mir_comparison same_unless_doubted(const mir_walk *walk)
{
    return (mir_comparison){walk->doubt ? MIR_UNDECIDED : MIR_SAME, walk->doubt};
}

static mir_comparison differs(mir_walk *walk, mir_findings *findings)
{
    if (mir_explain_failure(walk, findings))
        return (mir_comparison){MIR_DIFFERS, NULL};
    return (mir_comparison){MIR_UNDECIDED, "the check for the difference is switched off"};
}

static bool uses_register_stack(const mir_function *function)
{
    const mir_machine *machine = function->machine;
    for (const mir_block *block = function->blocks;
         block < function->blocks + function->block_count; block++)
        for (uint32_t i = 0; i < block->item_count; i++)
            for (uint32_t r = 0; r < block->items[i].insn->ref_count; r++) {
                uint32_t number = block->items[i].insn->refs[r].reg;
                if (number < machine->register_count &&
                    (machine->registers[number].flags & MIR_REGISTER_STACK))
                    return true;
            }
    return false;
}

/* Whether registers and frame mean the same in both versions, but for the properties in `gained`.
 */
static bool at_one_stage(const mir_world *world, uint32_t gained)
{
    uint32_t before = world->functions[MIR_BEFORE]->properties;
    uint32_t after = world->functions[MIR_AFTER]->properties;
    uint32_t crossed = ((before | (after & gained)) ^ after) & stages;
    return (before & MIR_NO_VREGS) && (before & after & MIR_NO_PHIS) &&
           (!crossed || (crossed == MIR_REGISTER_STACKED &&
                         !uses_register_stack(world->functions[MIR_BEFORE]) &&
                         !uses_register_stack(world->functions[MIR_AFTER])));
}

/* Returns whether that is news. */
static bool learn_constant_pic(mir_walk *walk)
{
    if (!mir_pic_is_news(walk))
        return false;
    return walk->world.constant_pic = true;
}

static mir_comparison decide(mir_walk *walk, mir_findings *findings)
{
    mir_world *world = &walk->world;
    prepare(walk);
    walk->from_entry = true;
    if (!mir_observe_literals(walk))
        return differs(walk, findings);
    /* The first tier leaves it to the frame checks to match a new epilogue with its prologue. */
    uint32_t vouched_for = findings->doubts.count ? 0 : MIR_FRAME_LAID_OUT;
    do {
        if (at_one_stage(world, vouched_for) && mir_same_by_identity(walk))
            return same_unless_doubted(walk);
        mir_undo(world, 0);
    } while (learn_constant_pic(walk));
    mir_lay_out_frame(walk);
    mir_reserve_terms(&world->terms, world->functions[MIR_AFTER]->item_count);
    /* What a walk learns on its way may have been needed earlier on it. */
    for (int attempt = 1;; attempt++) {
        uint32_t known = mir_knowledge(world);
        mir_graph graph = {.walk = walk};
        walk->doubt = NULL;
        if (mir_same_at_fixed_point(&graph))
            return same_unless_doubted(walk);
        mir_learn_commuting(&walk->changes);
        if (attempt == ATTEMPTS || mir_knowledge(world) == known) {
            if (walk->failure.definite)
                walk->suspect = walk->failure.check;
            const char *reason = mir_refute(&graph);
            if (reason)
                mir_give_up(world, reason);
            return differs(walk, findings);
        }
        mir_unload(&graph);
    }
}

/* Drops all that the walk was doing when it gave up. */
static void start_afresh(mir_walk *walk)
{
    mir_world *world = &walk->world;
    world->step_limit = world->steps + world->bench.work / 16 + LAST_STEPS;
    world->trail.count = 0;
    world->entry_memory = NULL;
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        mir_start_state(&walk->states[side], world, side);
        walk->states[side].journalling = true;
    }
}

static mir_comparison last_resort(mir_walk *walk, mir_findings *findings)
{
    mir_comparison undecided = {MIR_UNDECIDED, walk->world.reason};
    if (!walk->anchors || !at_one_stage(&walk->world, 0))
        return undecided;
    if (setjmp(*walk->world.escape))
        return undecided;
    start_afresh(walk);
    if ((walk->suspect != MIR_CHECK_COUNT && mir_refute_alterations(walk, walk->suspect)) ||
        mir_refute_redirections(walk))
        return differs(walk, findings);
    return undecided;
}

mir_comparison mir_compare(mir_pool *pool, mir_subject *before, mir_subject *after,
                           const mir_alias_oracle *oracle, mir_arena *scratch,
                           mir_findings *findings)
{
    if (!same_machine(before->function->machine, after->function->machine))
        return (mir_comparison){MIR_UNDECIDED, "the register files differ"};
    if (mir_same_code(before->function, after->function))
        return (mir_comparison){MIR_UNCHANGED, NULL};
    if (before->function->block_count == 0 || after->function->block_count == 0)
        return (mir_comparison){MIR_UNDECIDED, "there is no code"};
    jmp_buf escape;
    mir_walk *walk = MIR_NEW(scratch, mir_walk, 1);
    walk->world.arena = scratch;
    walk->world.pool = pool;
    walk->world.escape = &escape;
    walk->world.functions[MIR_BEFORE] = before->function;
    walk->world.functions[MIR_AFTER] = after->function;
    walk->subjects[MIR_BEFORE] = before;
    walk->subjects[MIR_AFTER] = after;
    walk->oracle = oracle;
    walk->suspect = MIR_CHECK_COUNT;
    if (setjmp(escape))
        return last_resort(walk, findings);
    return decide(walk, findings);
}
