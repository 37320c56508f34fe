/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mir_decide must prove the rewrites that GCC's passes make, cheaply, and refute their near misses.
 */
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/terms/random_term.h"

enum { USUAL_WORK = 25000, MOST_WORK = 150000 };

static bool answers(mir_answer expected, const mir_fact *path, const mir_term *condition)
{
    uint64_t before = decider.work;
    uint64_t allowed = expected == MIR_IMPOSSIBLE ? USUAL_WORK : MOST_WORK;
    return mir_decide(&decider, path, condition) == expected && decider.work - before < allowed;
}

static bool proved(const mir_term *old, const mir_term *new)
{
    return answers(MIR_IMPOSSIBLE, NULL, apply(MIR_TERM_DIFFERS, old, new));
}

static bool refuted(const mir_term *old, const mir_term *new)
{
    return answers(MIR_POSSIBLE, NULL, apply(MIR_TERM_DIFFERS, old, new));
}

#define ADD(a, b) apply(MIR_TERM_ADD, a, b)
#define SUB(a, b) apply(MIR_TERM_SUBTRACT, a, b)
#define AND(a, b) apply(MIR_TERM_AND, a, b)
#define OR(a, b) apply(MIR_TERM_OR, a, b)
#define XOR(a, b) apply(MIR_TERM_XOR, a, b)
#define EQUAL(a, b) apply(MIR_TERM_EQUAL, a, b)
#define LESS(a, b) apply(MIR_TERM_LESS, a, b)
#define BELOW(a, b) apply(MIR_TERM_BELOW, a, b)
#define NOT(a) mir_not(&terms, a)
#define SELECT(condition, a, b) mir_select(&terms, condition, a, b)

static const mir_term *low(const mir_term *whole)
{
    return mir_extract(&terms, whole, 0, whole->width / 2U);
}

static const mir_term *high(const mir_term *whole)
{
    return mir_extract(&terms, whole, whole->width / 2U, whole->width / 2U);
}

static const mir_term *negated(const mir_term *a)
{
    return SUB(number(a->width, 0), a);
}

static const mir_term *split_sum(const mir_term *a, const mir_term *b)
{
    const mir_term *sum = ADD(low(a), low(b));
    const mir_term *carry = zero_extended(BELOW(sum, low(a)), sum->width);
    return mir_concat(&terms, sum, ADD(ADD(carry, high(a)), high(b)));
}

static const mir_term *split_difference(const mir_term *a, const mir_term *b)
{
    const mir_term *borrow = zero_extended(BELOW(low(a), low(b)), a->width / 2U);
    return mir_concat(&terms, SUB(low(a), low(b)), SUB(SUB(high(a), borrow), high(b)));
}

static const mir_term *double_word(unsigned name)
{
    const mir_term *first = variable(32, 2 * name);
    return mir_concat(&terms, first, variable(32, 2 * name + 1));
}

static void double_word_arithmetic(void)
{
    for (unsigned in_pairs = 0; in_pairs < 2; in_pairs++) {
        start_terms(false);
        const mir_term *a = in_pairs ? double_word(0) : variable(64, 0);
        const mir_term *b = in_pairs ? double_word(1) : variable(64, 1);
        const mir_term *c = in_pairs ? double_word(2) : variable(64, 2);
        const mir_term *constant = number(64, 0x123456789abcdef0);
        CHECK(proved(ADD(a, b), split_sum(b, a)));
        CHECK(proved(SUB(a, b), split_difference(a, b)));
        CHECK(proved(ADD(a, constant), split_sum(a, constant)));
        CHECK(proved(mir_offset(&terms, a, 1), split_sum(a, number(64, 1))));
        CHECK(proved(mir_offset(&terms, a, -1), split_sum(a, number(64, UINT64_MAX))));
        CHECK(proved(SUB(constant, a), split_difference(constant, a)));
        CHECK(proved(ADD(a, zero_extended(low(b), 64)), split_sum(a, zero_extended(low(b), 64))));
        CHECK(proved(ADD(a, sign_extended(low(b), 64)), split_sum(a, sign_extended(low(b), 64))));
        CHECK(proved(ADD(ADD(a, b), c), split_sum(split_sum(a, b), c)));
        CHECK(proved(ADD(ADD(c, b), a), split_sum(split_sum(c, b), a)));
        CHECK(proved(ADD(SUB(c, b), a), split_sum(split_difference(c, b), a)));
        CHECK(proved(ADD(ADD(a, constant), b), split_sum(split_sum(a, constant), b)));
        const mir_term *nonzero = zero_extended(NOT(apply_to(MIR_TERM_EQUAL, low(a), 0)), 32);
        CHECK(proved(high(negated(a)), negated(ADD(high(a), nonzero))));
        CHECK(refuted(high(negated(a)), NOT(high(a))));
        const mir_term *loose = zero_extended(NOT(BELOW(low(a), ADD(low(a), low(b)))), 32);
        CHECK(refuted(high(ADD(a, b)), ADD(ADD(high(a), high(b)), loose)));
    }
}

/* The operands come from a long computation that both sides share. */
static void double_word_sums_of_deep_operands(void)
{
    start_terms(false);
    const mir_term *a = variable(64, 0);
    const mir_term *b = variable(64, 1);
    for (unsigned round = 0; round < 60; round++) {
        const mir_term *mixed = XOR(apply_to(MIR_TERM_ROTATE_LEFT, a, 23), AND(a, b));
        const mir_term *sum = ADD(mixed, b);
        CHECK(proved(high(sum), high(split_sum(mixed, b))));
        b = XOR(a, sum);
        a = OR(sum, variable(64, round));
    }
}

static void double_word_comparisons_and_shifts(void)
{
    start_terms(false);
    const mir_term *a = double_word(0);
    const mir_term *b = double_word(1);
    const mir_term *tie = AND(EQUAL(high(a), high(b)), BELOW(low(a), low(b)));
    CHECK(proved(LESS(a, b), OR(LESS(high(a), high(b)), tie)));
    CHECK(proved(BELOW(a, b), OR(BELOW(high(a), high(b)), tie)));
    CHECK(refuted(LESS(a, b),
                  OR(LESS(high(a), high(b)), AND(EQUAL(high(a), high(b)), LESS(low(a), low(b))))));
    const mir_term *borrow = zero_extended(BELOW(low(a), low(b)), 64);
    CHECK(proved(BELOW(a, b),
                 BELOW(zero_extended(high(a), 64), ADD(zero_extended(high(b), 64), borrow))));
    CHECK(proved(EQUAL(a, b),
                 apply_to(MIR_TERM_EQUAL, OR(XOR(low(a), low(b)), XOR(high(a), high(b))), 0)));
    const mir_term *count = variable(8, 9);
    const mir_term *within = apply_to(MIR_TERM_AND, count, 31);
    const mir_term *carried = apply(MIR_TERM_SHIFT_RIGHT, low(a), SUB(number(8, 32), within));
    const mir_term *lower = apply(MIR_TERM_SHIFT_LEFT, low(a), within);
    const mir_term *upper = OR(apply(MIR_TERM_SHIFT_LEFT, high(a), within), carried);
    const mir_term *far = mir_extract(&terms, count, 5, 1);
    const mir_term *whole = apply(MIR_TERM_SHIFT_LEFT, a, apply_to(MIR_TERM_AND, count, 63));
    CHECK(proved(low(whole), SELECT(far, number(32, 0), lower)));
    CHECK(proved(high(whole), SELECT(far, lower, upper)));
    CHECK(refuted(high(whole), upper));
}

static void flags_and_conditional_moves(void)
{
    for (unsigned width = 32; width <= 64; width *= 2) {
        start_terms(false);
        const mir_term *a = variable(width, 0);
        const mir_term *b = variable(width, 1);
        const mir_term *c = variable(width, 2);
        const mir_term *mask = sign_extended(BELOW(a, b), width);
        const mir_term *sign = apply_to(MIR_TERM_SHIFT_RIGHT_SIGNED, a, width - 1);
        CHECK(proved(SELECT(BELOW(a, b), number(width, 5), number(width, 17)),
                     mir_offset(&terms, apply_to(MIR_TERM_AND, mask, -12), 17)));
        CHECK(proved(SELECT(BELOW(a, b), mir_offset(&terms, c, 1), c), SUB(c, mask)));
        CHECK(proved(SELECT(BELOW(a, b), a, b), XOR(b, AND(XOR(a, b), mask))));
        CHECK(
            proved(SELECT(apply_to(MIR_TERM_LESS, a, 0), negated(a), a), SUB(XOR(a, sign), sign)));
        CHECK(proved(SELECT(LESS(a, b), a, b), SELECT(LESS(b, a), b, a)));
        CHECK(proved(BELOW(a, b), BELOW(a, SUB(a, b))));
        CHECK(proved(BELOW(ADD(a, b), a), BELOW(ADD(a, b), b)));
        CHECK(proved(BELOW(ADD(a, b), a), BELOW(NOT(a), b)));
        const mir_term *overflow = AND(XOR(a, b), XOR(a, SUB(a, b)));
        CHECK(proved(LESS(a, b), apply_to(MIR_TERM_LESS, XOR(SUB(a, b), overflow), 0)));
        CHECK(refuted(LESS(a, b), apply_to(MIR_TERM_LESS, SUB(a, b), 0)));
        CHECK(proved(apply_to(MIR_TERM_EQUAL, a, 0),
                     apply_to(MIR_TERM_EQUAL, apply(MIR_TERM_LEADING_ZEROS, a, NULL), width)));
        CHECK(proved(AND(NOT(apply_to(MIR_TERM_LESS, a, 48)), apply_to(MIR_TERM_LESS, a, 58)),
                     apply_to(MIR_TERM_BELOW, mir_offset(&terms, a, -48), 10)));
        CHECK(proved(SUB(a, AND(a, b)), AND(a, NOT(b))));
    }
}

static void bit_manipulation(void)
{
    start_terms(false);
    const mir_term *a = variable(64, 0);
    const mir_term *b = variable(64, 1);
    const mir_term *count = apply_to(MIR_TERM_AND, b, 63);
    const mir_term *rest = apply_to(MIR_TERM_AND, negated(b), 63);
    const mir_term *bit = apply(MIR_TERM_SHIFT_LEFT, number(64, 1), count);
    CHECK(proved(apply(MIR_TERM_ROTATE_LEFT, a, b),
                 OR(apply(MIR_TERM_SHIFT_LEFT, a, count), apply(MIR_TERM_SHIFT_RIGHT, a, rest))));
    CHECK(proved(NOT(apply_to(MIR_TERM_EQUAL, AND(a, bit), 0)),
                 mir_extract(&terms, apply(MIR_TERM_SHIFT_RIGHT, a, count), 0, 1)));
    CHECK(proved(AND(a, NOT(bit)), AND(a, apply(MIR_TERM_ROTATE_LEFT, number(64, ~1ULL), b))));
    CHECK(proved(apply(MIR_TERM_SHIFT_LEFT, a, apply_to(MIR_TERM_AND, SUB(number(64, 64), b), 63)),
                 apply(MIR_TERM_SHIFT_LEFT, a, rest)));
    mir_value field = mir_scalar(mir_extract(&terms, b, 0, 11));
    CHECK(proved(OR(apply_to(MIR_TERM_AND, a, ~0x3ff8ULL),
                    apply_to(MIR_TERM_AND, apply_to(MIR_TERM_SHIFT_LEFT, b, 3), 0x3ff8)),
                 mir_insert(&terms, mir_scalar(a), 3, field).word));
    CHECK(proved(apply(MIR_TERM_BYTE_SWAP, a, NULL),
                 mir_concat(&terms, apply(MIR_TERM_BYTE_SWAP, high(a), NULL),
                            apply(MIR_TERM_BYTE_SWAP, low(a), NULL))));
    CHECK(proved(apply(MIR_TERM_COUNT_ONES, zero_extended(low(a), 64), NULL),
                 zero_extended(apply(MIR_TERM_COUNT_ONES, low(a), NULL), 64)));
    CHECK(proved(apply(MIR_TERM_COUNT_ONES, a, NULL),
                 zero_extended(ADD(apply(MIR_TERM_COUNT_ONES, low(a), NULL),
                                   apply(MIR_TERM_COUNT_ONES, high(a), NULL)),
                               64)));
    const mir_term *zeros = apply(MIR_TERM_LEADING_ZEROS, apply_to(MIR_TERM_OR, a, 1), NULL);
    CHECK(proved(zeros, apply_to(MIR_TERM_XOR, SUB(number(64, 63), zeros), 63)));
    CHECK(refuted(
        a, SELECT(apply_to(MIR_TERM_EQUAL, apply(MIR_TERM_BYTE_SWAP, ADD(a, b), NULL), 77), b, a)));
}

static void unknown_functions_are_congruent(void)
{
    for (unsigned big_endian = 0; big_endian < 2; big_endian++) {
        start_terms(big_endian);
        const mir_term *memory = variable(64, 9);
        const mir_term *a = variable(64, 0);
        const mir_term *b = variable(64, 1);
        const mir_term *x = SUB(a, AND(a, b));
        const mir_term *y = AND(a, NOT(b));
        CHECK(proved(opaque(32, 1, x), opaque(32, 1, y)));
        CHECK(refuted(opaque(32, 1, x), opaque(32, 2, y)));
        CHECK(proved(apply(MIR_TERM_MULTIPLY, x, b), apply(MIR_TERM_MULTIPLY, b, y)));
        CHECK(proved(apply(MIR_TERM_DIVIDE, x, b), apply(MIR_TERM_DIVIDE, y, b)));
        CHECK(proved(high(mir_load(&terms, memory, x, 64)), high(mir_load(&terms, memory, y, 64))));
        const mir_term *word = mir_load(&terms, memory, a, 32);
        const mir_term *byte =
            mir_load(&terms, memory, mir_offset(&terms, b, big_endian ? 2 : 1), 8);
        const mir_term *wrong = apply(MIR_TERM_DIFFERS, apply_to(MIR_TERM_AND, word, 0xff00),
                                      apply_to(MIR_TERM_SHIFT_LEFT, zero_extended(byte, 32), 8));
        CHECK(answers(MIR_IMPOSSIBLE, &(mir_fact){EQUAL(a, b), NULL}, wrong));
        CHECK(answers(MIR_POSSIBLE, NULL, wrong));
    }
}

static void undefined_bits_match_one_way(void)
{
    start_terms(false);
    const mir_term *a = variable(32, 0);
    const mir_term *partial = mir_resize(&terms, a, 64, MIR_FILL_UNDEFINED);
    const mir_term *sometimes = SELECT(variable(1, 1), a, mir_undefined(&terms, 32));
    CHECK(proved(partial, sign_extended(a, 64)));
    CHECK(refuted(sign_extended(a, 64), partial));
    CHECK(proved(mir_offset(&terms, sometimes, 1), mir_offset(&terms, a, 1)));
    CHECK(refuted(a, sometimes));
    CHECK(proved(SUB(sometimes, sometimes), number(32, 0)));
    CHECK(refuted(number(32, 0), SUB(sometimes, sometimes)));
}

static void branches_follow_from_their_paths(void)
{
    start_terms(false);
    const mir_term *a = variable(32, 0);
    const mir_term *b = variable(32, 1);
    const mir_term *c = variable(32, 2);
    mir_fact facts[500] = {
        {LESS(a, b), NULL}, {LESS(b, c), facts}, {apply_to(MIR_TERM_BELOW, c, 9), facts + 1}};
    for (unsigned i = 3; i < 500; i++)
        facts[i] = (mir_fact){apply_to(MIR_TERM_LESS, variable(32, i), i), &facts[i - 1]};
    const mir_fact *path = &facts[499];
    CHECK(answers(MIR_IMPOSSIBLE, path, LESS(c, a)));
    CHECK(answers(MIR_IMPOSSIBLE, path, NOT(LESS(a, b))));
    CHECK(answers(MIR_IMPOSSIBLE, path, apply_to(MIR_TERM_EQUAL, a, 7)));
    CHECK(answers(MIR_POSSIBLE, path, apply_to(MIR_TERM_EQUAL, a, 6)));
    CHECK(answers(MIR_POSSIBLE, path, apply_to(MIR_TERM_EQUAL, b, -1000)));
    CHECK(answers(MIR_POSSIBLE, path, EQUAL(variable(32, 77), variable(32, 99))));
}

/* Most of the rewrites that make normal forms can be proved again, and none is refuted. */
static void random_rewrites_are_proved(void)
{
    unsigned rounds = 600;
    unsigned proofs = 0;
    for (unsigned round = 0; round < rounds; round++) {
        start_terms(round % 2);
        term_recipe recipe = {.undefined_bits = round % 4 == 0, .loads = true};
        twins made = random_term(&recipe, 8U << random_number(4), 2 + round % 2);
        mir_answer answer =
            mir_decide(&decider, NULL, apply(MIR_TERM_DIFFERS, made.plain, made.normal));
        CHECK(answer != MIR_POSSIBLE && decider.work < MOST_WORK);
        proofs += answer == MIR_IMPOSSIBLE;
    }
    CHECK(proofs > rounds / 100 * 85);
}

int main(void)
{
    RUN(double_word_arithmetic);
    RUN(double_word_sums_of_deep_operands);
    RUN(double_word_comparisons_and_shifts);
    RUN(flags_and_conditional_moves);
    RUN(bit_manipulation);
    RUN(unknown_functions_are_congruent);
    RUN(undefined_bits_match_one_way);
    RUN(branches_follow_from_their_paths);
    RUN(random_rewrites_are_proved);
    return unit_status();
}
