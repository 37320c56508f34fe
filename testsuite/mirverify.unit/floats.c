/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Floating terms against the host's own arithmetic, and the table of identities. */
#include <float.h>
#include <math.h>

#include "core/decide/invert.h"
#include "core/decide/invert_float.h"
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/terms/random_term.h"

enum { FINITE_MATH = MIR_ALLOW_NO_NANS | MIR_ALLOW_NO_SIGNED_ZEROS };

static const mir_float_format formats[] = {MIR_BINARY32, MIR_BINARY64, MIR_EXTENDED80,
                                           MIR_BINARY128};
static unsigned allowed;

static mir_value literal(unsigned format, double value)
{
    mir_value wide = mir_scalar(number(64, mir_float_bits_of(value, 64).words[0]));
    return mir_convert_float(&terms, wide, format, 0);
}

static mir_value operate(mir_float_op op, mir_value a, mir_value b, mir_value c)
{
    return mir_float_operation(&terms, op, a.bits, (mir_value[]){a, b, c}, allowed);
}

#define NEG(a) operate(MIR_FLOAT_NEGATE, a, a, a)
#define ABS(a) operate(MIR_FLOAT_ABSOLUTE, a, a, a)
#define ADD(a, b) operate(MIR_FLOAT_ADD, a, b, b)
#define SUB(a, b) operate(MIR_FLOAT_SUBTRACT, a, b, b)
#define MUL(a, b) operate(MIR_FLOAT_MULTIPLY, a, b, b)
#define DIV(a, b) operate(MIR_FLOAT_DIVIDE, a, b, b)
#define FMA(a, b, c) operate(MIR_FLOAT_FUSED_MULTIPLY_ADD, a, b, c)
#define CONVERT(a, to) mir_convert_float(&terms, a, to, allowed)

static const mir_term *test(unsigned outcomes, mir_value a, mir_value b)
{
    return mir_test_floats(&terms, (mir_test){outcomes, false, !(allowed & MIR_ALLOW_NO_NANS)},
                           a.bits, a, b);
}

static double as_double(uint64_t bits, unsigned format)
{
    float narrow;
    double wide;
    uint32_t low = (uint32_t)bits;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return format == 32 ? narrow : wide;
}

/* A term, and the value that the host gives it. */
typedef struct sample {
    mir_value term;
    double value;
} sample;

static sample random_leaf(mir_model *model, unsigned format)
{
    static const double constants[] = {0, -0.0, 1, -1, 2, -2, 0.5, 3, 0x1p127, 0x1p-126, 0x1p-140};
    double constant = constants[random_number(sizeof constants / sizeof *constants)];
    if (random_number(3) == 0)
        return (sample){literal(format, constant), constant};
    mir_value term = float_variable(format, (unsigned)random_number(2));
    return (sample){term, as_double(mir_value_in(model, term.word).value, format)};
}

/* A double is wide enough that rounding one basic operation twice gives the right float. */
static double host_result(mir_float_op op, unsigned format, double a, double b, double c)
{
    const double results[] = {
        [MIR_FLOAT_NEGATE] = -a,
        [MIR_FLOAT_ABSOLUTE] = fabs(a),
        [MIR_FLOAT_SQUARE_ROOT] = sqrt(a),
        [MIR_FLOAT_ROUND_TOWARDS_ZERO] = trunc(a),
        [MIR_FLOAT_ADD] = a + b,
        [MIR_FLOAT_SUBTRACT] = a - b,
        [MIR_FLOAT_MULTIPLY] = a * b,
        [MIR_FLOAT_DIVIDE] = a / b,
        [MIR_FLOAT_FUSED_MULTIPLY_ADD] =
            format == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c),
    };
    return format == 32 ? (float)results[op] : results[op];
}

static void check_tests(mir_model *model, sample a, sample b)
{
    unsigned outcome = (a.value < b.value) * MIR_OUTCOME_LESS +
                       (a.value == b.value) * MIR_OUTCOME_EQUAL +
                       (a.value > b.value) * MIR_OUTCOME_GREATER;
    outcome = outcome ? outcome : MIR_OUTCOME_UNORDERED;
    mir_test asked = {(uint8_t)random_number(16), false, true};
    const mir_term *flags = mir_float_flags(&terms, a.term.bits, a.term, b.term);
    const mir_term *copy = plain(MIR_TERM_OR, MIR_FLAGS_WIDTH, 0, flags, flags, NULL);
    const mir_term *tests[] = {test(asked.outcomes, a.term, b.term),
                               mir_test_flags(&terms, asked, flags),
                               mir_test_flags(&terms, asked, copy)};
    for (unsigned i = 0; i < 3; i++) {
        mir_bits holds = mir_value_in(model, tests[i]);
        CHECK(!holds.undefined && holds.value == ((asked.outcomes & outcome) != 0));
    }
}

static sample random_float(mir_model *model, unsigned format, unsigned depth)
{
    if (depth == 0)
        return random_leaf(model, format);
    mir_float_op op = (mir_float_op)random_number(MIR_FLOAT_FUSED_MULTIPLY_ADD + 1);
    sample result;
    if (op == MIR_FLOAT_MINIMUM || op == MIR_FLOAT_MAXIMUM) {
        sample other = random_float(model, 96 - format, depth - 1);
        mir_value carried = CONVERT(other.term, formats[1 + random_number(3)]);
        result =
            (sample){CONVERT(carried, format), format == 32 ? (float)other.value : other.value};
    } else {
        sample a = random_float(model, format, depth - 1);
        sample b = random_float(model, format, (unsigned)random_number(depth));
        sample c = random_leaf(model, format);
        result = (sample){operate(op, a.term, b.term, c.term),
                          host_result(op, format, a.value, b.value, c.value)};
        check_tests(model, a, b);
    }
    mir_bits bits = mir_value_in(model, result.term.word);
    double value = as_double(bits.value & ~bits.undefined, format);
    if (!CHECK(isnan(result.value) ? isnan(value)
                                   : !bits.undefined && value == result.value &&
                                         !signbit(value) == !signbit(result.value)))
        show_term("wrong", result.term.word);
    return result;
}

static void operations_agree_with_the_host(void)
{
    allowed = 0;
    for (unsigned round = 0; round < 4000; round++) {
        start_terms(false);
        mir_model *model = mir_new_model(&decider, round);
        for (unsigned i = 0; i < 4; i++) {
            unsigned format = formats[i / 2];
            if (random_number(4))
                mir_steer(model, variable(format, i % 2),
                          (random_number(2) ? mir_special_float : mir_ordinary_float)(model, format)
                              .words[0]);
        }
        random_float(model, formats[round % 2], 3);
    }
}

static bool has_value(mir_value value, mir_value constant)
{
    return mir_is_constant(mir_word(value, 0)) && mir_identical(value, constant);
}

static void integers_are_converted(void)
{
    allowed = 0;
    start_terms(false);
    for (unsigned round = 0; round < 2000; round++) {
        uint64_t value = random_value(64) + random_number(3) - 1;
        mir_value integer = mir_scalar(number(64, value));
        CHECK(has_value(mir_float_of_integer(&terms, integer, true, 32),
                        literal(32, (float)(int64_t)value)));
        CHECK(has_value(mir_float_of_integer(&terms, integer, false, 64),
                        literal(64, (double)value)));
        mir_value exact =
            mir_float_of_integer(&terms, integer, round % 2, formats[2 + round / 2 % 2]);
        CHECK(has_value(mir_integer_of_float(&terms, exact, round % 2, 64), integer));
        double fraction = (double)(int32_t)value / 7;
        CHECK(has_value(mir_integer_of_float(&terms, literal(64, fraction), true, 32),
                        mir_integer(&terms, 32, (int32_t)fraction)));
    }
    CHECK(!mir_is_constant(mir_integer_of_float(&terms, literal(64, -1), false, 64).word));
    mir_value a = mir_scalar(variable(32, 0));
    mir_value wide = mir_extend(&terms, a, 64, MIR_FILL_ZERO);
    CHECK(mir_identical(mir_float_of_integer(&terms, a, false, 64),
                        mir_float_of_integer(&terms, wide, true, 64)));
    CHECK(mir_identical(CONVERT(mir_float_of_integer(&terms, a, true, 64), 80),
                        mir_float_of_integer(&terms, a, true, 80)));
    CHECK(!mir_identical(CONVERT(mir_float_of_integer(&terms, a, true, 32), 64),
                         mir_float_of_integer(&terms, a, true, 64)));
}

static void exact_identities_give_one_term(void)
{
    allowed = 0;
    for (unsigned i = 0; i < 4; i++) {
        start_terms(false);
        unsigned format = formats[i];
        mir_value x = float_variable(format, 0);
        mir_value y = float_variable(format, 1);
        mir_value z = float_variable(format, 2);
        CHECK(mir_identical(ADD(x, y), ADD(y, x)) && mir_identical(MUL(x, y), MUL(y, x)));
        CHECK(mir_identical(MUL(x, literal(format, 2)), ADD(x, x)));
        CHECK(mir_identical(MUL(literal(format, 1), x), x));
        CHECK(mir_identical(DIV(x, literal(format, -8)), MUL(x, literal(format, -0.125))));
        CHECK(mir_identical(SUB(x, y), ADD(NEG(y), x)) &&
              mir_identical(SUB(x, literal(format, 0)), x));
        CHECK(mir_identical(MUL(NEG(x), y), NEG(MUL(y, x))));
        CHECK(mir_identical(FMA(NEG(x), y, z), FMA(NEG(y), x, z)));
        CHECK(mir_identical(FMA(x, literal(format, 1), y), ADD(x, y)));
        CHECK(mir_identical(ABS(NEG(x)), ABS(x)));
        CHECK(mir_identical(CONVERT(ABS(CONVERT(x, 128)), format), ABS(x)));
        CHECK(mir_identical(CONVERT(NEG(CONVERT(x, 128)), format), NEG(x)));
        CHECK(test(MIR_OUTCOME_LESS, CONVERT(x, 128), CONVERT(y, 128)) ==
              test(MIR_OUTCOME_GREATER, y, x));
        CHECK(test(MIR_OUTCOME_LESS, CONVERT(x, 128), literal(128, 3)) ==
              test(MIR_OUTCOME_LESS, x, literal(format, 3)));
    }
}

/* The strongest answer for any word. */
static mir_answer may_differ(const mir_fact *path, mir_value old, mir_value new)
{
    /* A decider that has left earlier questions open spends less on the next. */
    decider = (mir_decider){.terms = &terms};
    mir_answer answer = MIR_IMPOSSIBLE;
    for (uint32_t i = 0; i < mir_word_count(old); i++) {
        const mir_term *goal = apply(MIR_TERM_DIFFERS, mir_word(old, i), mir_word(new, i));
        mir_answer own = mir_decide(&decider, path, goal);
        if (own == MIR_POSSIBLE && !path)
            CHECK(mir_satisfy(mir_new_model(&decider, i), NULL, goal));
        answer = own > answer ? own : answer;
    }
    return answer;
}

static void other_identities_need_a_licence(void)
{
    for (unsigned i = 0; i < 8; i++) {
        start_terms(false);
        unsigned format = formats[i / 2];
        allowed = i % 2 ? FINITE_MATH | MIR_ALLOW_CANCELLING | MIR_ALLOW_EXCESS_PRECISION : 0;
        mir_answer expected = allowed ? MIR_IMPOSSIBLE : MIR_POSSIBLE;
        mir_value x = float_variable(format, 0);
        mir_value y = float_variable(format, 1);
        mir_value zero = literal(format, 0);
        CHECK(may_differ(NULL, ADD(x, zero), x) == expected);
        CHECK(may_differ(NULL, MUL(x, zero), zero) == expected);
        CHECK(may_differ(NULL, SUB(x, x), zero) == expected);
        CHECK(may_differ(NULL, NEG(SUB(x, y)), SUB(y, x)) == expected);
        CHECK(may_differ(NULL, SUB(ADD(x, y), y), x) == expected);
        CHECK(may_differ(NULL, ADD(SUB(x, y), y), x) == expected);
        CHECK(format == 32 || may_differ(NULL, CONVERT(CONVERT(x, 32), format), x) == expected);
        const mir_term *less = test(MIR_OUTCOME_LESS, x, y);
        const mir_term *at_least = test(MIR_OUTCOME_GREATER | MIR_OUTCOME_EQUAL, x, y);
        CHECK(may_differ(NULL, mir_scalar(less), mir_scalar(mir_not(&terms, at_least))) ==
              expected);
        mir_value least = operate(MIR_FLOAT_MINIMUM, x, y, y);
        CHECK(may_differ(NULL, mir_choose(&terms, less, x, y), least) == expected);
        CHECK(may_differ(&(mir_fact){less, NULL}, x, least) == MIR_IMPOSSIBLE);
        CHECK(may_differ(NULL, operate(MIR_FLOAT_MAXIMUM, x, y, y), least) == MIR_POSSIBLE);
    }
}

static void rounding_and_order_are_decided(void)
{
    allowed = 0;
    for (unsigned i = 0; i < 4; i++) {
        start_terms(false);
        unsigned format = formats[i];
        mir_value x = float_variable(format, 0);
        mir_value y = float_variable(format, 1);
        mir_value z = float_variable(format, 2);
        mir_value three = literal(format, 3);
        CHECK(may_differ(NULL, ADD(ADD(x, y), z), ADD(x, ADD(y, z))) == MIR_POSSIBLE);
        CHECK(may_differ(NULL, ADD(MUL(x, y), z), FMA(x, y, z)) == MIR_POSSIBLE);
        CHECK(may_differ(NULL, DIV(x, three), MUL(x, DIV(literal(format, 1), three))) ==
              MIR_POSSIBLE);
        CHECK(may_differ(NULL, mir_scalar(test(MIR_OUTCOME_LESS, NEG(x), NEG(y))),
                         mir_scalar(test(MIR_OUTCOME_LESS, y, x))) == MIR_IMPOSSIBLE);
        mir_fact below = {test(MIR_OUTCOME_LESS, x, three), NULL};
        CHECK(mir_decide(&decider, &below, test(MIR_OUTCOME_GREATER, x, literal(format, 4))) ==
              MIR_IMPOSSIBLE);
        CHECK(mir_decide(&decider, &below, test(MIR_OUTCOME_GREATER, x, literal(format, 2.99))) ==
              MIR_POSSIBLE);
        CHECK(mir_satisfy(mir_new_model(&decider, 1), NULL,
                          test(MIR_OUTCOME_EQUAL, ADD(MUL(x, y), z), literal(format, 10))));
    }
}

int main(void)
{
    RUN(operations_agree_with_the_host);
    RUN(integers_are_converted);
    RUN(exact_identities_give_one_term);
    RUN(other_identities_need_a_licence);
    RUN(rounding_and_order_are_decided);
    return unit_status();
}
