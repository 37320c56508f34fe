/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Normal forms and wide arithmetic must keep the values of terms. */
#include "core/values/operation.h"
#include "core/values/trial.h"
#include "core/values/value.h"
#include "testsuite/lib/unit.h"

__extension__ typedef unsigned __int128 wide;

static jmp_buf escape;
static mir_arena arena = {.escape = &escape};
static mir_terms terms = {.arena = &arena};
static uint64_t seed;

static uint64_t next(uint64_t limit)
{
    uint64_t random = mir_mix(++seed, 1);
    return limit ? random % limit : random;
}

static uint64_t sample(const mir_term *term)
{
    return term->samples[0].value;
}

static const mir_term *leaf(unsigned width)
{
    static const uint64_t constants[] = {0, 1, 7, 255, UINT64_MAX, 65535};
    if (next(3) == 0)
        return mir_constant(&terms, width, constants[next(6)]);
    const mir_term *variable = mir_variable(&terms, 64, next(3), MIR_SOURCE_ENTRY, 0);
    if (next(2))
        variable = mir_load(&terms, variable, mir_offset(&terms, variable, (int64_t)next(9)), 64);
    return mir_extract(&terms, variable, 0, width);
}

/* Makes a random term, and checks each step against the same step on its arguments' samples. */
static const mir_term *random_term(unsigned width, int depth)
{
    if (depth == 0)
        return leaf(width);
    const mir_term *a = random_term(width, depth - 1);
    const mir_term *b = random_term(width, (int)next((uint64_t)depth));
    unsigned cut = 8 * (unsigned)(1 + next(width / 8 - 1));
    const mir_term *result;
    uint64_t expected;
    if (next(3) == 0) {
        const mir_term *high = next(2) ? a : b;
        result = mir_concat(&terms, mir_extract(&terms, a, 0, cut),
                            mir_extract(&terms, high, cut, width - cut));
        expected = (sample(a) & mir_mask(cut)) | (sample(high) & ~mir_mask(cut));
    } else if (next(4) == 0) {
        result = mir_resize(&terms, mir_extract(&terms, a, 0, cut), width, MIR_FILL_SIGN);
        expected = (uint64_t)mir_signed(sample(a), cut) & mir_mask(width);
    } else {
        mir_term plain = {
            .op = (uint8_t)(MIR_TERM_ADD + next(MIR_TERM_ROTATE_LEFT - MIR_TERM_ADD + 1)),
            .width = (uint8_t)width,
            .count = 2,
            .args = {a, b}};
        mir_bits args[3] = {a->samples[0], b->samples[0]};
        result = mir_resize(&terms, mir_apply(&terms, plain.op, a, b), width, MIR_FILL_ZERO);
        expected = mir_operate(&plain, args, 0, terms.big_endian).value;
    }
    CHECK(sample(result) == expected);
    return result;
}

static void normal_forms_keep_values(void)
{
    for (int round = 0; round < 3000; round++) {
        if (round == 1500)
            terms = (mir_terms){.arena = &arena, .big_endian = true};
        random_term(16U << next(3), 4);
    }
}

static wide wide_sample(mir_value value)
{
    return (wide)sample(value.words[1]) << 64 | sample(value.words[0]);
}

static void wide_arithmetic_is_exact(void)
{
    for (int round = 0; round < 500; round++) {
        mir_value a = mir_insert(&terms, mir_scalar(leaf(64)), 64, mir_scalar(leaf(64)));
        mir_value b = mir_insert(&terms, mir_scalar(leaf(64)), 64, mir_scalar(leaf(64)));
        wide x = wide_sample(a);
        wide y = wide_sample(b);
        CHECK(wide_sample(mir_arithmetic(&terms, MIR_TERM_ADD, a, b)) == x + y);
        CHECK(wide_sample(mir_arithmetic(&terms, MIR_TERM_SUBTRACT, a, b)) == x - y);
        CHECK(wide_sample(mir_arithmetic(&terms, MIR_TERM_MULTIPLY, a, b)) == x * y);
        CHECK(wide_sample(mir_arithmetic(&terms, MIR_TERM_SHIFT_LEFT, a, b)) == x << (y % 128));
        CHECK(wide_sample(mir_arithmetic(&terms, MIR_TERM_SHIFT_RIGHT, a, b)) == x >> (y % 128));
        CHECK(sample(mir_relate(&terms, MIR_TERM_BELOW, a, b)) == (x < y));
        mir_value c = mir_extend(&terms, a, 256, MIR_FILL_ZERO);
        mir_value d = mir_extend(&terms, b, 256, MIR_FILL_ZERO);
        CHECK(sample(mir_arithmetic(&terms, MIR_TERM_ADD, c, d).words[2]) == (x + y < x));
        CHECK(sample(mir_arithmetic(&terms, MIR_TERM_SUBTRACT, c, d).words[3]) ==
              (x < y ? UINT64_MAX : 0));
        wide sign = (wide)1 << 127;
        CHECK(sample(mir_relate(&terms, MIR_TERM_LESS, a, b)) == ((x ^ sign) < (y ^ sign)));
    }
}

static uint64_t converted(unsigned from, unsigned to, uint64_t bits)
{
    mir_term draft = {.op = MIR_TERM_CONVERT,
                      .width = (uint8_t)to,
                      .count = 1,
                      .number = mir_conversion(from, to, 0)};
    draft.args[0] = mir_constant(&terms, from, bits);
    return mir_fold(&terms, &draft)->number;
}

static void floating_constants_convert_as_the_host_does(void)
{
    static const float values[] = {0.0F, -0.0F, 1.0F, -2.5F, 3.0e38F, 1.0e-40F, __builtin_inff()};
    for (unsigned i = 0; i < sizeof values / sizeof *values; i++) {
        double extended = values[i];
        uint32_t narrow;
        uint64_t expected;
        memcpy(&narrow, &values[i], sizeof narrow);
        memcpy(&expected, &extended, sizeof expected);
        CHECK(converted(32, 64, narrow) == expected);
        CHECK(converted(64, 32, expected) == narrow);
    }
}

/* Random inputs would never tell these apart. */
static void trials_find_boundaries(void)
{
    mir_bench bench = {.terms = &terms};
    for (int round = 0; round < 200; round++) {
        const mir_term *x = mir_variable(&terms, 64, next(0), MIR_SOURCE_ENTRY, 0);
        const mir_term *y = mir_variable(&terms, 64, next(0), MIR_SOURCE_ENTRY, 0);
        const mir_term *scaled = mir_offset(
            &terms, mir_apply(&terms, MIR_TERM_MULTIPLY, x, mir_constant(&terms, 64, next(0) | 1)),
            (int64_t)next(0));
        const mir_term *less = mir_apply(&terms, MIR_TERM_LESS, scaled, y);
        const mir_term *at_most = mir_not(&terms, mir_apply(&terms, MIR_TERM_LESS, y, scaled));
        const mir_term *unequal = mir_not(&terms, mir_apply(&terms, MIR_TERM_EQUAL, scaled, y));
        mir_fact path = {unequal, NULL, true};
        CHECK(mir_try(&bench, less, at_most, NULL, MIR_SCOPE_BINDING).differed);
        CHECK(!mir_try(&bench, less, at_most, &path, MIR_SCOPE_BINDING).differed);
    }
}

int main(void)
{
    RUN(normal_forms_keep_values);
    RUN(wide_arithmetic_is_exact);
    RUN(floating_constants_convert_as_the_host_does);
    RUN(trials_find_boundaries);
    mir_arena_free(&arena);
    return unit_status();
}
