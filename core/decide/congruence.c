/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/congruence.h"

#include "core/terms/operation.h"

enum { MOST_PARTS = 2 * MIR_MAX_SUMMANDS };

/* The arguments of an operation, or the summands of a sum. */
typedef struct parts {
    unsigned count;
    const mir_term *terms[MOST_PARTS];
    bool subtracted[MOST_PARTS];
} parts;

static bool is_sum(const mir_term *term)
{
    return term->op == MIR_TERM_ADD || term->op == MIR_TERM_SUBTRACT;
}

static void list_parts(const mir_term *term, parts *list)
{
    list->count = 0;
    if (!is_sum(term)) {
        for (; list->count < term->count; list->count++) {
            list->terms[list->count] = term->args[list->count];
            list->subtracted[list->count] = false;
        }
        return;
    }
    for (; is_sum(term) && list->count + 1 < MOST_PARTS; term = term->args[0]) {
        list->terms[list->count] = term->args[1];
        list->subtracted[list->count++] = term->op == MIR_TERM_SUBTRACT;
    }
    list->terms[list->count] = term;
    list->subtracted[list->count++] = false;
}

static bool may_be_equal(const mir_term *a, const mir_term *b)
{
    return a == b || (a->width == b->width && a->sample.value == b->sample.value &&
                      !a->may_be_undefined && !b->may_be_undefined && !a->floating && !b->floating);
}

/* Moves to place `index` of `others` a part that may equal the one there in `own`. */
static bool bring_partner(const parts *own, parts *others, unsigned index, unsigned end)
{
    unsigned found = end;
    for (unsigned i = index; i < end; i++)
        if (others->subtracted[i] == own->subtracted[index] &&
            may_be_equal(own->terms[index], others->terms[i]) &&
            (found == end || others->terms[i] == own->terms[index]))
            found = i;
    if (found == end)
        return false;
    const mir_term *partner = others->terms[found];
    others->terms[found] = others->terms[index];
    others->subtracted[found] = others->subtracted[index];
    others->terms[index] = partner;
    return true;
}

bool mir_are_congruent(const mir_congruence_prover *prover, const mir_term *a, const mir_term *b)
{
    bool are_sums = is_sum(a) && is_sum(b);
    if (!may_be_equal(a, b) || a->count == 0 ||
        !(are_sums || (a->op == b->op && a->number == b->number && a->count == b->count)))
        return false;
    parts own;
    parts others;
    list_parts(a, &own);
    list_parts(b, &others);
    bool commutes = are_sums || (a->op >= MIR_TERM_ADD && a->op <= MIR_TERM_EQUAL);
    for (unsigned i = 0; i < own.count; i++)
        if (own.count != others.count ||
            !bring_partner(&own, &others, i, commutes ? own.count : i + 1))
            return false;
    for (unsigned i = 0; i < own.count; i++)
        if (own.terms[i] != others.terms[i] &&
            !prover->proves_equal(prover->context, own.terms[i], others.terms[i]))
            return false;
    return true;
}
