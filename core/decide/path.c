/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/path.h"

#include "core/terms/build.h"

/* Passes that exploit a branch condition look no further back than this. */
enum { FACTS_SEARCHED = 48 };

void mir_assume(mir_path *path, const mir_term *condition)
{
    /* Two undefined values are one term, but need not be equal. */
    if (mir_is_constant(condition) || mir_is_undefined(mir_atom_of(condition)))
        return;
    mir_fact fact = {condition, path->facts};
    path->facts = MIR_COPY(path->decider.terms->arena, mir_fact, &fact, 1);
}

mir_truth mir_truth_of(const mir_path *path, const mir_term *condition)
{
    if (mir_is_constant(condition))
        return condition->number ? MIR_TRUE : MIR_FALSE;
    const mir_term *atom = mir_atom_of(condition);
    const mir_fact *fact = path->facts;
    for (int age = 0; fact && age < FACTS_SEARCHED; age++, fact = fact->earlier)
        if (mir_atom_of(fact->condition) == atom)
            return fact->condition == condition ? MIR_TRUE : MIR_FALSE;
    return MIR_OPEN;
}

static mir_answer decide(mir_path *path, const mir_term *condition)
{
    uint64_t work = path->decider.work;
    mir_answer answer = mir_decide(&path->decider, path->facts, condition);
    path->decider.is_hasty = false;
    mir_spend(path->budget, (path->decider.work - work) / MIR_WORK_IN_A_STEP);
    return answer;
}

mir_answer mir_can_hold(mir_path *path, const mir_term *condition)
{
    if (mir_truth_of(path, condition) == MIR_FALSE)
        return MIR_IMPOSSIBLE;
    return path->model ? MIR_POSSIBLE : decide(path, condition);
}

bool mir_proves_equal(mir_path *path, const mir_term *a, const mir_term *b)
{
    if (a->may_be_undefined || b->may_be_undefined)
        return false;
    return a == b ||
           decide(path, mir_apply(path->decider.terms, MIR_TERM_DIFFERS, a, b)) == MIR_IMPOSSIBLE;
}

bool mir_quickly_proves_equal(mir_path *path, const mir_term *a, const mir_term *b)
{
    path->decider.is_hasty = true;
    bool equal = mir_proves_equal(path, a, b);
    path->decider.is_hasty = false;
    return equal;
}

mir_answer mir_can_violate(mir_path *path, const mir_term *violation)
{
    mir_answer answer = mir_can_hold(path, violation);
    const mir_solver *solver = path->decider.solver;
    if (answer == MIR_NOT_SEEN && solver && solver->decide)
        return solver->decide(&path->decider, path->facts, violation, true);
    return answer;
}

bool mir_plainly_refines(mir_terms *terms, const mir_term *old, const mir_term *new)
{
    if (old == new || mir_is_undefined(old))
        return true;
    if (old->op != MIR_TERM_CONCAT || !old->may_be_undefined)
        return false;
    const mir_term *low = old->args[0];
    const mir_term *high = old->args[1];
    return mir_plainly_refines(terms, low, mir_extract(terms, new, 0, low->width)) &&
           mir_plainly_refines(terms, high, mir_extract(terms, new, low->width, high->width));
}

bool mir_refines(mir_path *path, const mir_term *old, const mir_term *new)
{
    mir_terms *terms = path->decider.terms;
    if (mir_plainly_refines(terms, old, new))
        return true;
    return !path->model &&
           mir_can_hold(path, mir_apply(terms, MIR_TERM_DIFFERS, old, new)) == MIR_IMPOSSIBLE;
}

bool mir_readily_refines(mir_path *path, const mir_term *old, const mir_term *new)
{
    bool was_brief = path->decider.is_brief;
    path->decider.is_hasty = path->decider.is_brief = true;
    bool refines = mir_refines(path, old, new);
    path->decider.is_hasty = false;
    path->decider.is_brief = was_brief;
    return refines;
}

bool mir_make_true(mir_path *path, const mir_term *condition)
{
    if (mir_is_constant(condition))
        return condition->number;
    uint64_t work = path->decider.work;
    mir_bits value = mir_value_in(path->model, condition);
    bool met =
        (value.value && !value.undefined) || mir_satisfy(path->model, path->facts, condition);
    mir_spend(path->budget, (path->decider.work - work) / MIR_WORK_IN_A_STEP);
    return met;
}
