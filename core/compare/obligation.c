/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/obligation.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/terms/describe.h"

enum { LONGEST_MESSAGE = 1024, FACTS_QUESTIONED = 8 };

/* Two tests for equality fail on nearly every trial. That they agree there says nothing, if they
   have only the constant in common, or only what is tested. */
static bool agree_by_default(const mir_term *violation)
{
    if (violation->op != MIR_TERM_DIFFERS)
        return false;
    const mir_term *a = mir_atom_of(violation->args[0]);
    const mir_term *b = mir_atom_of(violation->args[1]);
    return a->op == MIR_TERM_EQUAL && b->op == MIR_TERM_EQUAL && mir_is_constant(a->args[1]) &&
           mir_is_constant(b->args[1]) && a->args[0]->width == b->args[0]->width &&
           (a->args[1] != b->args[1]) != (a->args[0]->sample.value != b->args[0]->sample.value);
}

bool mir_is_ruled_out(mir_walk *walk, const mir_term *violation)
{
    mir_answer answer = mir_is_constant(violation) && violation->number
                            ? MIR_POSSIBLE
                            : mir_can_violate(&walk->environment.path, violation);
    if (answer == MIR_NOT_SEEN && agree_by_default(violation))
        return false;
    if (answer == MIR_NOT_SEEN)
        *MIR_PUSH(walk->arena, &walk->open) =
            (mir_open_obligation){walk->environment.path.facts, violation};
    return answer != MIR_POSSIBLE;
}

/* Whether one of the latest conditions of the path contradicts those before it. */
static bool path_is_impossible(mir_walk *walk)
{
    mir_path *path = &walk->environment.path;
    const mir_fact *latest = path->facts;
    bool impossible = false;
    for (int age = 0; !impossible && path->facts && age < FACTS_QUESTIONED; age++) {
        const mir_term *condition = path->facts->condition;
        path->facts = path->facts->earlier;
        impossible = path->facts && mir_can_hold(path, condition) == MIR_IMPOSSIBLE;
    }
    path->facts = latest;
    return impossible;
}

static void collect(mir_walk *walk, const mir_failure *failure)
{
    for (unsigned i = 0; i < walk->failures.count; i++)
        if (walk->failures.items[i].insns[MIR_OLD] == failure->insns[MIR_OLD] &&
            walk->failures.items[i].origin == failure->origin)
            return;
    *MIR_PUSH(walk->arena, &walk->failures) = *failure;
}

mir_failure *mir_raise(mir_walk *walk, mir_obligation obligation)
{
    const mir_cursor *cursors = walk->at.cursors;
    if (mir_is_zero(obligation.violation) || walk->at.is_infeasible)
        return NULL;
    if (walk->plan.guide ? !walk->plan.guide->refutes(walk, &obligation)
                         : mir_is_ruled_out(walk, obligation.violation) ||
                               (walk->plan.collects && path_is_impossible(walk)))
        return NULL;
    walk->failure =
        (mir_failure){.check = obligation.check,
                      .claim = {walk->environment.path.facts, obligation.violation},
                      .values = {obligation.values[MIR_OLD], obligation.values[MIR_NEW]},
                      .insns = {cursors[MIR_OLD].last, cursors[MIR_NEW].last},
                      .block = cursors[MIR_NEW].block,
                      .trace = walk->at.trace,
                      .origin = walk->origin,
                      .reason = obligation.approximation};
    if (walk->plan.collects) {
        collect(walk, &walk->failure);
        if (walk->is_thorough && walk->failures.count < MIR_MOST_FAILURES)
            return NULL;
    }
    walk->failed = true;
    return &walk->failure;
}

mir_failure *mir_require_same(mir_walk *walk, mir_value old, mir_value new, mir_check_id check)
{
    mir_terms *terms = &walk->environment.terms;
    if (mir_identical(old, new))
        return NULL;
    for (uint32_t i = 0; i < mir_word_count(old); i++) {
        const mir_term *before = mir_word(old, i);
        const mir_term *after = mir_piece(terms, new, i * 64, before->width);
        if (mir_plainly_refines(terms, before, after))
            continue;
        const mir_term *differs = mir_apply(terms, MIR_TERM_DIFFERS, before, after);
        mir_failure *failure =
            mir_raise(walk, (mir_obligation){check, differs, {before, after}, MIR_REASON_COUNT});
        if (failure)
            return failure;
    }
    return NULL;
}

mir_failure *mir_mismatch(mir_walk *walk, mir_check_id check, mir_reason_id approximation)
{
    const mir_term *always = mir_constant(&walk->environment.terms, 1, 1);
    mir_failure *failure = mir_raise(walk, (mir_obligation){check, always, {0}, approximation});
    if (!failure)
        mir_end_path(walk);
    return failure;
}

bool mir_holds_or(mir_walk *walk, mir_failure *failure, const char *format, ...)
{
    if (!failure || !walk->plan.guide)
        return !failure;
    char *message = MIR_NEW_RAW(walk->arena, char, LONGEST_MESSAGE);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, LONGEST_MESSAGE, format, arguments);
    va_end(arguments);
    failure->message = message;
    return false;
}

bool mir_agrees(mir_walk *walk, const mir_term *old, const mir_term *new)
{
    mir_terms *terms = &walk->environment.terms;
    return mir_plainly_refines(terms, old, new) ||
           (!walk->plan.guide &&
            mir_is_ruled_out(walk, mir_apply(terms, MIR_TERM_DIFFERS, old, new)));
}

static const char *name_leaf(void *context, const mir_term *term)
{
    const mir_walk *walk = context;
    const mir_machine *machine = mir_walk_machine(walk);
    const mir_expr *origin = term->origin;
    if (term->op != MIR_TERM_VARIABLE)
        return !origin ? "op" : mir_is_opaque(origin) ? origin->name : mir_code_name(origin->code);
    switch (term->source) {
    case MIR_SOURCE_ARGUMENT:
    case MIR_SOURCE_REGISTER:
    case MIR_SOURCE_FRAME:
        if (term->detail >= machine->register_count)
            return mir_format(walk->arena, "entry %%%u", term->detail - machine->virtual_bias);
        return mir_format(walk->arena, "entry %s", machine->registers[term->detail].name);
    case MIR_SOURCE_RESULT:
        return mir_format(walk->arena, "result of insn %u", term->detail);
    case MIR_SOURCE_SYMBOL:
        if (origin->code == MIR_SYMBOL)
            return mir_format(walk->arena, "&%s", origin->name);
        return mir_format(walk->arena, "&L%" PRId64, origin->number);
    case MIR_SOURCE_ROUNDING:
        return "rounds downward";
    default:
        return "some value";
    }
}

const char *mir_text_of(const mir_walk *walk, const mir_term *term)
{
    return walk->plan.guide ? mir_describe_term(walk->arena, term, name_leaf, (void *)walk) : "";
}
