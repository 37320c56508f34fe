/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/terms/flags.h"

#include "core/terms/float_term.h"

enum {
    ORDERED = MIR_OUTCOME_LESS | MIR_OUTCOME_EQUAL | MIR_OUTCOME_GREATER,
    /* How many choices between condition codes a test looks through. */
    CHOICES_SEARCHED = 8,
};

/* Reduces a test to one of half as many: none has the unordered outcome, and if that cannot occur,
   none has more than one outcome. True if the test is the negation of what is left. */
static bool reduce(mir_test *test)
{
    unsigned possible = test->may_be_unordered ? MIR_ALL_OUTCOMES : ORDERED;
    unsigned outcomes = test->outcomes & possible;
    bool negated = test->may_be_unordered ? (outcomes & MIR_OUTCOME_UNORDERED) != 0
                                          : __builtin_popcount(outcomes) > 1;
    test->outcomes = (uint8_t)(negated ? possible & ~outcomes : outcomes);
    return negated;
}

static const mir_term *negate_if(mir_terms *terms, const mir_term *condition, bool negated)
{
    return negated ? mir_not(terms, condition) : condition;
}

const mir_term *mir_test_integers(mir_terms *terms, mir_test test, mir_value a, mir_value b)
{
    test.may_be_unordered = false;
    bool negated = reduce(&test);
    mir_op order = test.is_unsigned ? MIR_TERM_BELOW : MIR_TERM_LESS;
    switch (test.outcomes) {
    case MIR_OUTCOME_LESS:
        return negate_if(terms, mir_relate(terms, order, a, b), negated);
    case MIR_OUTCOME_GREATER:
        return negate_if(terms, mir_relate(terms, order, b, a), negated);
    case MIR_OUTCOME_EQUAL:
        return negate_if(terms, mir_relate(terms, MIR_TERM_EQUAL, a, b), negated);
    default:
        return mir_constant(terms, 1, negated);
    }
}

static uint8_t swapped(unsigned outcomes)
{
    return (uint8_t)((outcomes & MIR_OUTCOME_EQUAL) |
                     (outcomes & MIR_OUTCOME_LESS ? MIR_OUTCOME_GREATER : 0) |
                     (outcomes & MIR_OUTCOME_GREATER ? MIR_OUTCOME_LESS : 0));
}

static mir_term float_comparison(mir_terms *terms, mir_value a, mir_value b, mir_float_code *code)
{
    mir_unwiden_floats(terms, &a, &b);
    code->from = (uint8_t)a.bits;
    mir_term draft = {.count = 2};
    draft.args[0] = mir_pack_float(terms, a);
    draft.args[1] = mir_pack_float(terms, b);
    return draft;
}

const mir_term *mir_test_floats(mir_terms *terms, mir_test test, mir_float_format format,
                                mir_value a, mir_value b)
{
    bool negated = reduce(&test);
    if (!test.outcomes)
        return mir_constant(terms, 1, negated);
    mir_float_code code = {.outcomes = test.outcomes, .no_nans = !test.may_be_unordered};
    mir_term draft = float_comparison(terms, mir_slice(terms, a, 0, format),
                                      mir_slice(terms, b, 0, format), &code);
    const mir_term *first = draft.args[0];
    const mir_term *second = draft.args[1];
    if (first == second && !first->may_be_undefined) {
        bool holds = code.outcomes & MIR_OUTCOME_EQUAL;
        if (!holds || code.no_nans)
            return mir_constant(terms, 1, holds != negated);
        code.outcomes = ORDERED;
    }
    if (!mir_is_constant(second) && (mir_is_constant(first) || second->id < first->id)) {
        draft.args[0] = second;
        draft.args[1] = first;
        code.outcomes = swapped(code.outcomes);
    }
    draft.op = MIR_TERM_FLOAT_TEST;
    draft.width = 1;
    draft.number = mir_encode_float(code);
    return negate_if(terms, mir_fold_float(terms, &draft), negated);
}

const mir_term *mir_float_flags(mir_terms *terms, mir_float_format format, mir_value a, mir_value b)
{
    mir_float_code code = {0};
    mir_term draft = float_comparison(terms, mir_slice(terms, a, 0, format),
                                      mir_slice(terms, b, 0, format), &code);
    draft.op = MIR_TERM_FLOAT_FLAGS;
    draft.width = MIR_FLAGS_WIDTH;
    draft.number = mir_encode_float(code);
    return mir_intern_term(terms, &draft);
}

/* Wide operands are replaced by two bits each that compare as they do, signed and unsigned. */
const mir_term *mir_integer_flags(mir_terms *terms, mir_value a, mir_value b)
{
    if (a.bits <= 64)
        return mir_apply(terms, MIR_TERM_FLAGS, a.word, b.word);
    const mir_term *below = mir_relate(terms, MIR_TERM_BELOW, a, b);
    const mir_term *above = mir_relate(terms, MIR_TERM_BELOW, b, a);
    const mir_term *first = mir_concat(terms, above, mir_piece(terms, a, a.bits - 1, 1));
    const mir_term *second = mir_concat(terms, below, mir_piece(terms, b, b.bits - 1, 1));
    return mir_apply(terms, MIR_TERM_FLAGS, first, second);
}

static const mir_term *decode(mir_terms *terms, mir_test test, const mir_term *flags)
{
    bool negated = reduce(&test);
    const mir_term *equal = mir_extract(terms, flags, MIR_FLAG_EQUAL, 1);
    const mir_term *less =
        mir_extract(terms, flags, test.is_unsigned ? MIR_FLAG_BELOW : MIR_FLAG_LESS, 1);
    const mir_term *if_less = mir_constant(terms, 1, (test.outcomes & MIR_OUTCOME_LESS) != 0);
    const mir_term *holds = if_less;
    if (if_less->number != ((test.outcomes & MIR_OUTCOME_GREATER) != 0))
        holds = negate_if(terms, less, !if_less->number);
    holds = test.outcomes & MIR_OUTCOME_EQUAL
                ? mir_apply(terms, MIR_TERM_OR, equal, holds)
                : mir_apply(terms, MIR_TERM_AND, mir_not(terms, equal), holds);
    if (test.may_be_unordered)
        holds = mir_apply(terms, MIR_TERM_AND, holds,
                          mir_not(terms, mir_extract(terms, flags, MIR_FLAG_UNORDERED, 1)));
    return negate_if(terms, holds, negated);
}

static const mir_term *test_flags(mir_terms *terms, mir_test test, const mir_term *flags,
                                  unsigned choices)
{
    const mir_term *const *args = flags->args;
    if (flags->op == MIR_TERM_FLAGS)
        return mir_test_integers(terms, test, mir_scalar(args[0]), mir_scalar(args[1]));
    if (flags->op == MIR_TERM_FLOAT_FLAGS)
        return mir_test_floats(terms, test, mir_float_code_of(flags).from,
                               mir_unpack_float(terms, args[0]), mir_unpack_float(terms, args[1]));
    if (flags->op != MIR_TERM_SELECT || choices == 0)
        return decode(terms, test, flags);
    const mir_term *if_true = test_flags(terms, test, args[1], choices - 1);
    return mir_select(terms, args[0], if_true, test_flags(terms, test, args[2], choices - 1));
}

const mir_term *mir_test_flags(mir_terms *terms, mir_test test, const mir_term *flags)
{
    bool negated = reduce(&test);
    return negate_if(terms, test_flags(terms, test, flags, CHOICES_SEARCHED), negated);
}
