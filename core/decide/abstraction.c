/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/abstraction.h"

#include <stdlib.h>

enum { MOST_TERMS = 2048 };
enum { IN_OLD_SIDE = 1 << 0, IN_NEW_SIDE = 1 << 1, IN_FACTS = 1 << 2, IN_COPY = 1 << 3 };

typedef struct node {
    const mir_term *term;
    unsigned level; /* The shared operations above it. */
    bool is_replaced;
} node;

typedef struct copier {
    mir_terms *terms;
    mir_abstraction *plan;
    mir_map users, listed, copies; /* By id. */
    MIR_LIST(node) nodes;
} copier;

static void mark_uses(copier *work, const mir_term *root, unsigned user)
{
    mir_arena *arena = work->terms->arena;
    MIR_LIST(const mir_term *) queue = {0};
    *MIR_PUSH(arena, &queue) = root;
    for (unsigned next = 0; next < queue.count && next < 4 * MOST_TERMS; next++) {
        const mir_term *term = queue.items[next];
        if (mir_map_get(&work->users, term->id).number & user)
            continue;
        mir_map_at(arena, &work->users, term->id)->number |= user;
        for (unsigned i = 0; i < term->count; i++)
            *MIR_PUSH(arena, &queue) = term->args[i];
    }
}

static void list_term(copier *work, const mir_term *term, unsigned level)
{
    if (!mir_map_at(work->terms->arena, &work->listed, term->id)->number++)
        *MIR_PUSH(work->terms->arena, &work->nodes) = (node){term, level, false};
}

/* A rewrite often relies on the bits that such an operation fixes or copies. */
static bool only_moves_bits(const mir_term *term)
{
    bool masks =
        (term->op == MIR_TERM_AND || term->op == MIR_TERM_OR) && mir_is_constant(term->args[1]);
    return masks || (term->op >= MIR_TERM_EXTRACT && term->op <= MIR_TERM_SIGN_EXTEND);
}

static bool is_replaced_load(const mir_abstraction *plan, const mir_term *term)
{
    return plan->replaces_loads && term->op == MIR_TERM_LOAD && !term->may_be_undefined;
}

static void expand(copier *work, unsigned index)
{
    const mir_term *term = work->nodes.items[index].term;
    unsigned level = work->nodes.items[index].level;
    uint64_t users = mir_map_get(&work->users, term->id).number;
    bool counts = (users & (users - 1)) && !only_moves_bits(term) && !term->may_be_undefined &&
                  term->op != MIR_TERM_PAIR;
    bool is_replaced = term->count && term->op != MIR_TERM_PAIR &&
                       ((counts && level >= work->plan->shared_levels) ||
                        work->nodes.count > MOST_TERMS || is_replaced_load(work->plan, term));
    work->nodes.items[index].is_replaced = is_replaced;
    for (unsigned i = 0; i < term->count && !is_replaced; i++)
        list_term(work, term->args[i], level + counts);
}

static const mir_term *copy_of(const copier *work, const mir_term *term)
{
    return mir_map_get(&work->copies, term->id).constant;
}

static const mir_term *make_copy(const copier *work, node next)
{
    const mir_term *term = next.term;
    if (term->placed && work->plan->model)
        return mir_constant(work->terms, term->width, mir_value_in(work->plan->model, term).value);
    if (next.is_replaced)
        return mir_intern_term(work->terms,
                               &(mir_term){.op = MIR_TERM_VARIABLE,
                                           .width = term->width,
                                           .number = mir_mix(~(uint64_t)term->hash, term->id),
                                           .may_be_undefined = term->may_be_undefined});
    mir_term draft = *term;
    for (unsigned i = 0; i < term->count; i++)
        draft.args[i] = copy_of(work, term->args[i]);
    return term->count ? mir_intern_term(work->terms, &draft) : term;
}

/* By id, the copies that have a variable which the copy of the condition lacks. */
static mir_map find_foreign_copies(copier *work, const mir_term *condition)
{
    mir_map foreign = {0};
    mark_uses(work, copy_of(work, condition), IN_COPY);
    for (unsigned i = 0; i < work->nodes.count; i++) {
        const mir_term *copy = copy_of(work, work->nodes.items[i].term);
        bool is_foreign = copy->op == MIR_TERM_VARIABLE &&
                          !(mir_map_get(&work->users, copy->id).number & IN_COPY);
        for (unsigned a = 0; a < copy->count; a++)
            is_foreign |= mir_map_get(&foreign, copy->args[a]->id).number != 0;
        if (is_foreign)
            mir_map_at(work->terms->arena, &foreign, copy->id)->number = 1;
    }
    return foreign;
}

static int by_id(const void *left, const void *right)
{
    uint32_t first = ((const node *)left)->term->id;
    uint32_t second = ((const node *)right)->term->id;
    return (first > second) - (first < second);
}

void mir_abstract(mir_terms *terms, const mir_conditions *conditions, mir_abstraction *plan)
{
    copier work = {.terms = terms, .plan = plan};
    const mir_term *goal = conditions->terms[0];
    bool has_sides = goal->op == MIR_TERM_DIFFERS;
    mark_uses(&work, has_sides ? goal->args[0] : goal, IN_OLD_SIDE);
    if (has_sides)
        mark_uses(&work, goal->args[1], IN_NEW_SIDE);
    list_term(&work, goal, 0);
    for (unsigned i = 1; i < conditions->count; i++) {
        mark_uses(&work, conditions->terms[i], IN_FACTS);
        list_term(&work, conditions->terms[i], 0);
    }
    for (unsigned i = 0; i < work.nodes.count; i++)
        expand(&work, i);
    qsort(work.nodes.items, work.nodes.count, sizeof(node), by_id);
    plan->originals = (mir_map){0};
    for (unsigned i = 0; i < work.nodes.count; i++) {
        const mir_term *term = work.nodes.items[i].term;
        const mir_term *copy = make_copy(&work, work.nodes.items[i]);
        mir_map_at(terms->arena, &work.copies, term->id)->constant = copy;
        mir_map_at(terms->arena, &plan->originals, copy->id)->constant = term;
    }
    mir_map foreign =
        plan->keeps_only_close_facts ? find_foreign_copies(&work, goal) : (mir_map){0};
    plan->conditions.count = 0;
    for (unsigned i = 0; i < conditions->count; i++) {
        const mir_term *copy = copy_of(&work, conditions->terms[i]);
        if (i == 0 || !mir_map_get(&foreign, copy->id).number)
            plan->conditions.terms[plan->conditions.count++] = copy;
    }
}
