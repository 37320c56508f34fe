/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Arithmetic, comparisons and condition codes on values of more than one word, against the same
   operations done bit by bit. */
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/terms/random_term.h"

enum { WIDEST = 256 };

typedef struct bit_string {
    unsigned width;
    bool bits[WIDEST];
} bit_string;

static mir_model *model;

static bit_string bits_of(mir_value value)
{
    bit_string result = {.width = value.bits};
    for (unsigned i = 0; i < value.bits; i++)
        result.bits[i] = mir_value_in(model, mir_word(value, i / 64)).value >> i % 64 & 1;
    return result;
}

static mir_value random_wide(unsigned width)
{
    mir_builder builder = {0};
    while (builder.bits < width) {
        unsigned rest = width - builder.bits;
        mir_append_term(&terms, &builder,
                        random_term(&(term_recipe){0}, rest < 64 ? rest : 64, 0).normal);
    }
    return mir_built(&terms, &builder);
}

/* Adds `b`, inverted and with a carry if it subtracts, from bit `shift` up. Gives the carry out. */
static bool accumulate(bit_string *total, const bit_string *b, unsigned shift, bool subtracts)
{
    unsigned carry = subtracts;
    for (unsigned i = shift; i < total->width; i++) {
        carry += total->bits[i] + (b->bits[i - shift] != subtracts);
        total->bits[i] = carry & 1;
        carry >>= 1;
    }
    return carry;
}

static unsigned counted(mir_op op, const bit_string *a)
{
    unsigned count = 0;
    for (unsigned i = 0; i < a->width; i++) {
        bool bit = a->bits[op == MIR_TERM_LEADING_ZEROS ? a->width - 1 - i : i];
        if (bit && op != MIR_TERM_COUNT_ONES)
            break;
        count += bit || op != MIR_TERM_COUNT_ONES;
    }
    return count;
}

static bool expected_bit(mir_op op, const bit_string *a, const bit_string *b, unsigned count,
                         unsigned i)
{
    unsigned width = a->width;
    switch (op) {
    case MIR_TERM_XOR:
        return a->bits[i] != b->bits[i];
    case MIR_TERM_SHIFT_LEFT:
        return i >= count && a->bits[i - count];
    case MIR_TERM_SHIFT_RIGHT:
        return i + count < width && a->bits[i + count];
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
        return a->bits[i + count < width ? i + count : width - 1];
    case MIR_TERM_ROTATE_LEFT:
        return a->bits[(i + width - count % width) % width];
    case MIR_TERM_BYTE_SWAP:
        return a->bits[width - 8 - i / 8 * 8 + i % 8];
    default:
        return i < 16 && counted(op, a) >> i & 1;
    }
}

static bit_string expected(mir_op op, bit_string a, bit_string b, unsigned count)
{
    if (op == MIR_TERM_ADD || op == MIR_TERM_SUBTRACT) {
        accumulate(&a, &b, 0, op == MIR_TERM_SUBTRACT);
        return a;
    }
    bit_string result = {.width = a.width};
    for (unsigned i = 0; i < a.width; i++) {
        if (op != MIR_TERM_MULTIPLY)
            result.bits[i] = expected_bit(op, &a, &b, count, i);
        else if (a.bits[i])
            accumulate(&result, &b, i, false);
    }
    return result;
}

static unsigned start_round(unsigned round)
{
    static const unsigned widths[] = {64, 80, 128, 128, 192, 256};
    start_terms(false);
    model = mir_new_model(&decider, round);
    randomise_variables(model);
    return widths[random_number(6)];
}

static void arithmetic_is_exact(void)
{
    static const mir_op ops[] = {
        MIR_TERM_ADD,         MIR_TERM_SUBTRACT,           MIR_TERM_MULTIPLY,
        MIR_TERM_XOR,         MIR_TERM_SHIFT_LEFT,         MIR_TERM_SHIFT_RIGHT,
        MIR_TERM_ROTATE_LEFT, MIR_TERM_SHIFT_RIGHT_SIGNED, MIR_TERM_BYTE_SWAP,
        MIR_TERM_COUNT_ONES,  MIR_TERM_LEADING_ZEROS,      MIR_TERM_TRAILING_ZEROS};
    for (unsigned round = 0; round < 3600; round++) {
        unsigned width = start_round(round);
        mir_op op = ops[round % 12];
        mir_value a = random_wide(width);
        mir_value b = op >= MIR_TERM_BYTE_SWAP ? (mir_value){0} : random_wide(width);
        const mir_term *count = random_number(2) ? variable(9, 7) : number(9, random_number(300));
        bool shifts = op >= MIR_TERM_SHIFT_LEFT && op <= MIR_TERM_ROTATE_LEFT;
        bit_string result = bits_of(mir_arithmetic(&terms, op, a, shifts ? mir_scalar(count) : b));
        bit_string wanted =
            expected(op, bits_of(a), bits_of(b), (unsigned)mir_value_in(model, count).value);
        CHECK(result.width == width && memcmp(result.bits, wanted.bits, width) == 0);
    }
}

static unsigned outcome_of(bit_string a, bit_string b, bool is_unsigned)
{
    if (memcmp(a.bits, b.bits, a.width) == 0)
        return MIR_OUTCOME_EQUAL;
    a.bits[a.width - 1] ^= !is_unsigned;
    b.bits[b.width - 1] ^= !is_unsigned;
    return accumulate(&a, &b, 0, true) ? MIR_OUTCOME_GREATER : MIR_OUTCOME_LESS;
}

static void tests_have_their_outcomes(void)
{
    for (unsigned round = 0; round < 3000; round++) {
        unsigned width = start_round(round);
        mir_value a = random_wide(width);
        mir_value b = round % 8 ? random_wide(width) : a;
        mir_test test = {(uint8_t)random_number(16), random_number(2), random_number(2)};
        bool holds = test.outcomes & outcome_of(bits_of(a), bits_of(b), test.is_unsigned);
        const mir_term *flags = mir_integer_flags(&terms, a, b);
        const mir_term *copy = plain(MIR_TERM_OR, MIR_FLAGS_WIDTH, 0, flags, flags, NULL);
        CHECK(mir_value_in(model, mir_test_integers(&terms, test, a, b)).value == holds);
        CHECK(mir_value_in(model, mir_test_flags(&terms, test, flags)).value == holds);
        CHECK(mir_value_in(model, mir_test_flags(&terms, test, copy)).value == holds);
        const mir_term *unknown = variable(MIR_FLAGS_WIDTH, 9);
        mir_test reverse = {test.outcomes ^ MIR_ALL_OUTCOMES, test.is_unsigned,
                            test.may_be_unordered};
        CHECK(mir_test_flags(&terms, reverse, unknown) ==
              mir_not(&terms, mir_test_flags(&terms, test, unknown)));
    }
}

int main(void)
{
    RUN(arithmetic_is_exact);
    RUN(tests_have_their_outcomes);
    return unit_status();
}
