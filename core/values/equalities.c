/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/equalities.h"

#include "core/values/build.h"

typedef struct search {
    mir_terms *terms;
    mir_equalities *found;
    int allowance; /* Below 0 if the search was cut short. */
} search;

static void find(search *run, const mir_term *term, const mir_term *guard);

/* Whether `sum` is made by adding to `part`, or by taking from it. */
static bool is_part_of_sum(const mir_term *part, const mir_term *sum, unsigned depth)
{
    if (depth == 0 || (sum->op != MIR_TERM_ADD && sum->op != MIR_TERM_SUBTRACT))
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (sum->args[i] == part || is_part_of_sum(part, sum->args[i], depth - 1))
            return true;
    return false;
}

static void add(search *run, const mir_term *first, const mir_term *second, const mir_term *guard)
{
    /* A carry of several words compares the high word of a sum with that of either addend. */
    if (guard && (is_part_of_sum(first, second, 3) || is_part_of_sum(second, first, 3)))
        return;
    if (run->found->count == MIR_MAX_EQUALITIES)
        run->allowance = -1;
    else
        run->found->items[run->found->count++] = (mir_equality){{first, second}, guard};
}

static void find_in_zero(search *run, const mir_term *term, const mir_term *guard)
{
    const mir_term *whole = term->op == MIR_TERM_EXTRACT ? term->args[0] : term;
    unsigned low = term->op == MIR_TERM_EXTRACT ? (unsigned)term->number : 0;
    if (--run->allowance < 0)
        return;
    if (term->width == 1) {
        find(run, term, guard);
    } else if (whole->op == MIR_TERM_XOR) {
        add(run, mir_extract(run->terms, whole->args[0], low, term->width),
            mir_extract(run->terms, whole->args[1], low, term->width), guard);
    } else if (term->op == MIR_TERM_OR || term->op == MIR_TERM_CONCAT) {
        find_in_zero(run, term->args[0], guard);
        find_in_zero(run, term->args[1], guard);
    }
}

static void find_in_comparison(search *run, const mir_term *term, const mir_term *guard)
{
    for (unsigned i = 0; i < 2; i++) {
        if (mir_is_constant(term->args[i]) && term->args[i]->number == 0) {
            find_in_zero(run, term->args[!i], guard);
            return;
        }
    }
    add(run, term->args[0], term->args[1], guard);
}

/* `term` is a condition, or condition codes that are tested for equality. */
static void find(search *run, const mir_term *term, const mir_term *guard)
{
    bool codes = term->width != 1;
    if (!codes)
        term = mir_atom_of(term);
    if (--run->allowance < 0)
        return;
    if (term->op == MIR_TERM_EQUAL || term->op == MIR_TERM_FLAGS) {
        find_in_comparison(run, term, guard);
    } else if (term->op == MIR_TERM_SELECT) {
        find(run, term->args[0], guard);
        find(run, term->args[1], term->args[0]);
        find(run, term->args[2], mir_not(run->terms, term->args[0]));
    } else if (!codes && term->op == MIR_TERM_EXTRACT && term->number == MIR_FLAG_EQUAL) {
        find(run, term->args[0], guard);
    } else if (!codes && (term->op == MIR_TERM_AND || term->op == MIR_TERM_OR)) {
        for (unsigned i = 0; i < 2; i++)
            find(run, term->args[i],
                 term->op == MIR_TERM_AND ? term->args[!i] : mir_not(run->terms, term->args[!i]));
    }
}

void mir_find_equalities(mir_terms *terms, const mir_term *condition, mir_equalities *found)
{
    search run = {terms, found, 8 * MIR_MAX_EQUALITIES};
    found->count = 0;
    find(&run, condition, NULL);
    if (run.allowance < 0)
        found->count = 0;
}
