/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/search.h"

#include "core/compare/pass_kinds.h"

enum { FAILURES_IN_A_RUN = 2, FAILURES_IN_ALL = 24, BOTH = 3 };

void mir_note_reason(mir_search *search, mir_reason_id reason)
{
    if (search->reason == MIR_REASON_COUNT)
        search->reason = reason;
}

void mir_end_run(mir_walk *walk, mir_reason_id reason)
{
    mir_note_reason(mir_search_of(walk), reason);
    walk->states[MIR_OLD].undefined_behaviour = true;
}

bool mir_try_to_meet(mir_walk *walk, const mir_term *condition, uint64_t place)
{
    mir_search *search = mir_search_of(walk);
    mir_path *path = &walk->environment.path;
    mir_truth truth = mir_truth_of(path, condition);
    if (truth != MIR_OPEN)
        return truth == MIR_TRUE;
    uint64_t in_this_run = mir_mix(place, (uintptr_t)path->model);
    if (mir_map_get(&search->failures, in_this_run).number >= FAILURES_IN_A_RUN ||
        mir_map_get(&search->failures, place).number >= FAILURES_IN_ALL) {
        mir_bits value = mir_value_in(path->model, condition);
        return value.value && !value.undefined;
    }
    if (mir_make_true(path, condition))
        return true;
    mir_map_at(walk->arena, &search->failures, in_this_run)->number++;
    mir_map_at(walk->arena, &search->failures, place)->number++;
    return false;
}

/* Adds `mark` for each approximate term under `root`, and lists those that had none. */
typedef struct marking {
    mir_map marks;
    MIR_LIST(const mir_term *) sources, pending;
} marking;

static void mark_approximations(mir_arena *arena, marking *run, const mir_term *root, unsigned mark)
{
    *MIR_PUSH(arena, &run->pending) = root;
    while (run->pending.count) {
        const mir_term *term = run->pending.items[--run->pending.count];
        if (!(term->traits & MIR_TRAIT_APPROXIMATE) ||
            (mir_map_get(&run->marks, term->id).number & mark))
            continue;
        mir_map_at(arena, &run->marks, term->id)->number |= mark;
        if (term->op == MIR_TERM_VARIABLE || term->op == MIR_TERM_OPAQUE)
            *MIR_PUSH(arena, &run->sources) = term;
        for (unsigned i = 0; i < term->count; i++)
            *MIR_PUSH(arena, &run->pending) = term->args[i];
    }
}

bool mir_may_round_differently(const mir_walk *walk, const mir_term *a, const mir_term *b)
{
    return a->floating && b->floating && !a->may_be_undefined && !b->may_be_undefined &&
           (walk->functions[MIR_OLD]->licences & MIR_LICENCE_UNSAFE_MATH) &&
           !(walk->functions[MIR_NEW]->properties & MIR_NO_VREGS);
}

bool mir_differ_by_approximation(mir_walk *walk, const mir_term *a, const mir_term *b)
{
    /* Other elements of one unknown vector may be equal for all that is known. */
    if (((a->traits | b->traits) & MIR_TRAIT_APPROXIMATE) && a != b &&
        mir_made_by(walk->functions[MIR_NEW], MIR_PERMUTES_LANES))
        return true;
    if (a != b && mir_may_round_differently(walk, a, b))
        return true;
    if (!((a->traits | b->traits) & MIR_TRAIT_APPROXIMATE))
        return false;
    marking run = {0};
    mark_approximations(walk->arena, &run, a, 1);
    mark_approximations(walk->arena, &run, b, 2);
    for (unsigned i = 0; i < run.sources.count; i++) {
        uint32_t id = run.sources.items[i]->id;
        uint64_t makers = mir_map_get(&walk->environment.makers, id).number;
        if (mir_map_get(&run.marks, id).number != BOTH || (makers && makers != BOTH))
            return true;
    }
    return false;
}
