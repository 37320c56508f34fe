/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Models have real bytes for memory, and mir_satisfy finds inputs for long paths. */
#include "testsuite/lib/unit.h"
#include "testsuite/mirverify.unit/terms/random_term.h"

typedef struct walk {
    mir_model *model;
    const mir_fact *path;
    const mir_term *memory;
} walk;

static walk start_walk(bool big_endian, uint64_t seed)
{
    start_terms(big_endian);
    return (walk){mir_new_model(&decider, seed), NULL, variable(64, 1000)};
}

static bool is_true(const walk *at, const mir_term *condition)
{
    mir_bits bits = mir_value_in(at->model, condition);
    return bits.value && !bits.undefined;
}

static bool path_holds(const walk *at)
{
    bool holds = true;
    for (const mir_fact *fact = at->path; fact; fact = fact->earlier)
        holds &= is_true(at, fact->condition);
    return holds;
}

/* Makes `condition` true, and adds it to the path. */
static bool take(walk *at, const mir_term *condition)
{
    if (!mir_satisfy(at->model, at->path, condition))
        return false;
    mir_fact fact = {condition, at->path};
    at->path = MIR_COPY(terms.arena, mir_fact, &fact, 1);
    return true;
}

static const mir_term *load(const walk *at, const mir_term *base, int64_t offset, unsigned width)
{
    return mir_load(&terms, at->memory, mir_offset(&terms, base, offset), width);
}

static const mir_term *equals(const mir_term *a, uint64_t value)
{
    return apply_to(MIR_TERM_EQUAL, a, value);
}

static const mir_term *is_not(const mir_term *a, uint64_t value)
{
    return mir_not(&terms, equals(a, value));
}

static void memory_is_bytes(void)
{
    enum { SIZE = 300 };
    for (unsigned round = 0; round < 20; round++) {
        walk at = start_walk(round % 2, round);
        const mir_term *base = variable(round % 4 < 2 ? 64 : 32, 0);
        uint64_t start = mir_value_in(at.model, base).value;
        mir_bits bytes[SIZE + 8];
        for (unsigned i = 0; i < SIZE + 8; i++)
            bytes[i] = mir_byte_in(at.model, at.memory, start + i);
        for (unsigned step = 0; step < 400; step++) {
            unsigned size = 1U << random_number(4);
            unsigned offset = (unsigned)random_number(SIZE);
            const mir_term *value =
                step % 2 ? load(&at, base, offset, 8 * size) : variable(8 * size, step + 1);
            value = step % 16 ? value : mir_undefined(&terms, 8 * size);
            mir_bits bits = mir_value_in(at.model, value);
            for (unsigned i = 0; i < size; i++) {
                unsigned shift = 8 * (terms.big_endian ? size - 1 - i : i);
                mir_bits byte = {bits.value >> shift & 255, bits.undefined >> shift & 255};
                if (step % 2)
                    CHECK(byte.undefined == bytes[offset + i].undefined &&
                          (byte.undefined || byte.value == bytes[offset + i].value));
                bytes[offset + i] = byte;
            }
            if (step % 2 == 0)
                at.memory = mir_store(&terms, at.memory, mir_offset(&terms, base, offset), value);
        }
    }
}

static void blocks_are_digests_of_their_bytes(void)
{
    walk at = start_walk(false, 1);
    const mir_term *p = variable(64, 0);
    const mir_term *inside = mir_offset(&terms, p, 63);
    const mir_term *memories[] = {
        at.memory,
        mir_store(&terms, at.memory, mir_offset(&terms, p, 64), number(8, 0)),
        mir_store(&terms, at.memory, inside, load(&at, inside, 0, 8)),
        mir_store(&terms, at.memory, inside, mir_not(&terms, load(&at, inside, 0, 8))),
        plain(MIR_TERM_STORE_BLOCK, 64, 9, at.memory, inside, variable(64, 1)),
        plain(MIR_TERM_STORE_BLOCK, 64, 9, at.memory, inside, mir_undefined(&terms, 64)),
    };
    mir_bits digests[6];
    for (unsigned i = 0; i < 6; i++) {
        digests[i] =
            mir_value_in(at.model, plain(MIR_TERM_LOAD_BLOCK, 64, 0, memories[i], p, NULL));
        CHECK((digests[i].value == digests[0].value) == (i < 3));
        CHECK((digests[i].undefined != 0) == (i == 5));
    }
}

static void placed_variables_stay_apart(void)
{
    walk at = start_walk(false, 1);
    uint64_t addresses[300];
    for (unsigned i = 0; i < 300; i++) {
        addresses[i] = mir_value_in(at.model, placed_variable(32, i, 3)).value;
        CHECK(addresses[i] % 8 == 0 && addresses[i] >> 28 != 0 && addresses[i] >> 28 != 15);
        for (unsigned j = 0; j < i; j++)
            CHECK(addresses[i] - addresses[j] + 0x100000 > 0x200000);
    }
    CHECK(!take(&at, apply(MIR_TERM_EQUAL, placed_variable(32, 0, 3), placed_variable(32, 1, 3))));
    CHECK(take(&at, apply(MIR_TERM_EQUAL, placed_variable(32, 0, 3), variable(32, 1000))));
    CHECK(mir_value_in(at.model, variable(32, 1000)).value == addresses[0]);
}

/* A bounded copy of a string of 2,500 bytes, in which every twelfth is a newline. */
static void long_paths_are_cheap(void)
{
    walk at = start_walk(false, 1);
    const mir_term *source = variable(64, 0);
    const mir_term *limit = variable(32, 2);
    for (unsigned i = 0; i < 2500; i++) {
        const mir_term *byte = load(&at, source, i, 8);
        CHECK(take(&at, apply(MIR_TERM_LESS, number(32, i), limit)));
        CHECK(take(&at, i % 12 ? is_not(byte, '\n') : equals(byte, '\n')));
        at.memory = mir_store(&terms, at.memory, mir_offset(&terms, variable(64, 1), i), byte);
    }
    CHECK(decider.work < 2000000);
    uint64_t before = decider.work;
    CHECK(!take(&at, equals(limit, 7)));
    CHECK(!take(&at, is_not(load(&at, source, 12, 8), '\n')));
    CHECK(decider.work - before < 2000000);
    CHECK(take(&at, equals(limit, 2500)));
    CHECK(take(&at, equals(source, 0x123400)));
    CHECK(path_holds(&at));
}

static void structures_move_with_their_pointers(void)
{
    for (unsigned round = 0; round < 20; round++) {
        walk at = start_walk(round % 2, round);
        const mir_term *heads[2] = {variable(64, 0), variable(64, 1)};
        for (unsigned list = 0; list < 2; list++) {
            const mir_term *node = heads[list];
            for (unsigned i = 0; i < 40; i++, node = load(&at, node, 8, 64)) {
                CHECK(take(&at, equals(load(&at, node, 0, 32), i + list)));
                CHECK(take(&at, equals(opaque(32, 1, node), 3)));
            }
            CHECK(take(&at, equals(node, 0)));
        }
        CHECK(!take(&at, apply(MIR_TERM_EQUAL, heads[0], heads[1])));
        CHECK(take(&at, apply(MIR_TERM_EQUAL, heads[0], mir_offset(&terms, heads[1], 16))));
        CHECK(path_holds(&at));
    }
}

static void loads_are_steered_through_stores(void)
{
    for (unsigned round = 0; round < 20; round++) {
        walk at = start_walk(round % 2, round);
        const mir_term *p = variable(64, 0);
        const mir_term *q = variable(64, 1);
        const mir_term *before = load(&at, p, 0, 32);
        at.memory = mir_store(&terms, at.memory, q, variable(16, 2));
        CHECK(take(&at, equals(before, 5)));
        CHECK(take(&at, apply(MIR_TERM_DIFFERS, before, load(&at, p, 0, 32))));
        CHECK(take(&at, equals(load(&at, q, 0, 16), 0x1234)));
        CHECK(path_holds(&at) && mir_value_in(at.model, variable(16, 2)).value == 0x1234);
    }
}

static void arithmetic_is_inverted(void)
{
    for (unsigned round = 0; round < 20; round++) {
        walk at = start_walk(false, round);
        const mir_term *x = variable(32, 0);
        const mir_term *y = variable(64, 1);
        const mir_term *z = variable(32, 2);
        const mir_term *tens =
            apply_to(MIR_TERM_SHIFT_RIGHT, apply_to(MIR_TERM_MULTIPLY_HIGH, x, 0xcccccccd), 3);
        CHECK(take(&at,
                   equals(apply(MIR_TERM_SUBTRACT, x, apply_to(MIR_TERM_MULTIPLY, tens, 10)), 7)));
        CHECK(take(&at, equals(tens, 1234)));
        const mir_term *mixed = apply(MIR_TERM_XOR, y, apply_to(MIR_TERM_SHIFT_RIGHT, y, 7));
        CHECK(take(&at, equals(apply(MIR_TERM_BYTE_SWAP, mixed, NULL), 0x123456789)));
        const mir_term *entry =
            load(&at, apply(MIR_TERM_ADD, placed_variable(64, 3, 3), zero_extended(z, 64)), 0, 8);
        CHECK(take(&at, equals(entry, 9)));
        CHECK(take(&at, apply_to(MIR_TERM_BELOW, z, 10)));
        CHECK(take(&at, equals(apply(MIR_TERM_MULTIPLY, z, z), 49)));
        CHECK(path_holds(&at) && mir_value_in(at.model, x).value == 12347);
    }
}

/* The conditions are those of a run on hidden inputs, so each can be met. A failure must leave the
   model as it was. */
static void random_paths_are_followed(void)
{
    unsigned taken = 0;
    unsigned tried = 0;
    for (unsigned round = 0; round < 500; round++) {
        walk at = start_walk(round % 2, round);
        mir_model *hidden = mir_new_model(&decider, round);
        randomise_variables(hidden);
        for (unsigned step = 0; step < 4; step++, tried++) {
            const mir_term *condition = random_term(&(term_recipe){.loads = true}, 1, 3).normal;
            if (!mir_value_in(hidden, condition).value)
                condition = mir_not(&terms, condition);
            uint64_t before = mir_value_in(at.model, variable(64, 0)).value;
            if (take(&at, condition))
                taken++;
            else
                CHECK(mir_value_in(at.model, variable(64, 0)).value == before);
            CHECK(path_holds(&at));
        }
    }
    CHECK(taken >= tried / 1000 * 995);
}

int main(void)
{
    RUN(memory_is_bytes);
    RUN(blocks_are_digests_of_their_bytes);
    RUN(placed_variables_stay_apart);
    RUN(long_paths_are_cheap);
    RUN(structures_move_with_their_pointers);
    RUN(loads_are_steered_through_stores);
    RUN(arithmetic_is_inverted);
    RUN(random_paths_are_followed);
    return unit_status();
}
