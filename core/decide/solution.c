/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/solution.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/decide/invert.h"

mir_smtlib mir_print_obligation(mir_terms *terms, const mir_fact *path, const mir_term *condition)
{
    MIR_LIST(const mir_term *) conditions = {0};
    *MIR_PUSH(terms->arena, &conditions) = condition;
    for (; path; path = path->earlier)
        *MIR_PUSH(terms->arena, &conditions) = path->condition;
    return mir_print_smtlib(terms, conditions.items, conditions.count);
}

/* Skips white space, and then `word` if it is next. */
static bool accept(const char **text, const char *word)
{
    while (isspace((unsigned char)**text))
        ++*text;
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static bool read_digits(const char **text, int base, uint64_t *value)
{
    if (!isxdigit((unsigned char)**text))
        return false;
    const char *start = *text;
    char *end;
    *value = strtoull(start, &end, base);
    *text = end;
    return end != start;
}

/* Solvers write a bit-vector in any of three ways. */
static bool read_bits(const char **text, uint64_t *value)
{
    if (accept(text, "#x"))
        return read_digits(text, 16, value);
    if (accept(text, "#b"))
        return read_digits(text, 2, value);
    uint64_t width;
    return accept(text, "(") && accept(text, "_") && accept(text, "bv") &&
           read_digits(text, 10, value) && accept(text, "") && read_digits(text, 10, &width) &&
           accept(text, ")");
}

/* A pair of a name and a value. */
static bool read_pair(const char **text, uint64_t *value)
{
    if (!accept(text, "(") || !accept(text, "") || !isalpha((unsigned char)**text))
        return false;
    while (isalnum((unsigned char)**text))
        ++*text;
    return read_bits(text, value) && accept(text, ")");
}

const uint64_t *mir_read_values(mir_arena *arena, const mir_smtlib *printed, const char *reply)
{
    unsigned count = printed->input_count;
    uint64_t *values = MIR_NEW(arena, uint64_t, count);
    bool well_formed = !count || accept(&reply, "(");
    for (unsigned i = 0; i < count && well_formed; i++)
        well_formed =
            read_pair(&reply, &values[i]) && values[i] <= mir_mask(printed->inputs[i]->width);
    return well_formed && (!count || accept(&reply, ")")) ? values : NULL;
}

mir_model *mir_read_solution(mir_decider *decider, const mir_smtlib *printed, const char *reply)
{
    const uint64_t *values = mir_read_values(decider->terms->arena, printed, reply);
    if (!values)
        return NULL;
    mir_model *model = mir_new_model(decider, 0);
    for (unsigned i = 0; i < printed->input_count; i++) {
        if (printed->inputs[i]->placed)
            mir_place(model, printed->inputs[i], values[i]);
        else
            mir_steer_if_free(model, printed->inputs[i], values[i]);
    }
    return model;
}
