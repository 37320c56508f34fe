/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/world.h"

/* Passes that exploit a branch condition look no further back than this. */
enum { FACTS_REMEMBERED = 48 };

void mir_give_up(mir_world *world, const char *reason)
{
    world->reason = reason;
    longjmp(*world->escape, 1);
}

void mir_note_frame(mir_world *world, const mir_term *address)
{
    mir_map_at(world->arena, &world->frame_bases, mir_place_of(address).base)->number = 1;
}

bool mir_among_arguments(const mir_world *world, mir_place place)
{
    if (!world->arguments)
        return false;
    mir_place start = mir_place_of(world->arguments);
    return place.base == start.base && (mir_distance(start, place) < 0) ==
                                           world->functions[MIR_BEFORE]->machine->stack_grows_up;
}

const mir_term *mir_equivalent(mir_world *world, const mir_term *term)
{
    const mir_term *base = mir_base_of(term);
    const mir_term *constant =
        term->invariant ? mir_map_get(&world->equivalents, base->id).constant : NULL;
    if (!constant)
        return term;
    return base == term ? constant
                        : mir_apply(&world->terms, MIR_TERM_ADD, constant, term->args[1]);
}

void mir_assume(mir_world *world, const mir_term *condition, bool binding)
{
    /* Two undefined values are one term, but need not be equal. */
    if (mir_always_undefined(condition))
        return;
    mir_fact fact = {condition, world->path, binding};
    world->path = MIR_COPY(world->arena, mir_fact, &fact, 1);
}

mir_truth mir_truth_of(const mir_world *world, const mir_term *condition)
{
    if (mir_is_constant(condition))
        return condition->number ? MIR_TRUE : MIR_FALSE;
    const mir_term *atom = mir_atom_of(condition);
    const mir_fact *fact = world->path;
    for (int age = 0; fact && age < FACTS_REMEMBERED; age++, fact = fact->earlier)
        if (mir_atom_of(fact->condition) == atom)
            return fact->condition == condition ? MIR_TRUE : MIR_FALSE;
    return MIR_OPEN;
}

uint64_t mir_signature(const mir_expr *expr)
{
    uint64_t name = mir_is_opaque(expr) ? mir_name_hash(expr->name) : 0;
    return mir_mix(name + expr->code, (uint64_t)expr->mode->size << 32 | expr->count);
}
