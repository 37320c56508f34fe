/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/mirverify.unit/terms/random_term.h"

#include <stdio.h>

#include "core/decide/invert.h"
#include "core/terms/describe.h"

enum { REMEMBERED = 4 };

static jmp_buf escape;
static mir_arena arena = {.escape = &escape};
static uint64_t seed;
/* Terms are used again, since many rules need the same one twice. */
static twins remembered[65][REMEMBERED];

mir_terms terms;
mir_decider decider;

void start_terms(bool big_endian)
{
    mir_arena_reset(&arena);
    terms = (mir_terms){.arena = &arena, .big_endian = big_endian};
    decider = (mir_decider){.terms = &terms};
    memset(remembered, 0, sizeof remembered);
}

static uint64_t random_bits(void)
{
    return mir_mix(++seed, 1);
}

uint64_t random_number(uint64_t limit)
{
    return limit ? random_bits() % limit : random_bits();
}

uint64_t random_value(unsigned width)
{
    uint64_t power = (uint64_t)1 << random_bits() % width;
    uint64_t values[] = {0,
                         1,
                         random_bits() % (width + 2),
                         UINT64_MAX,
                         power,
                         -power,
                         power - 1,
                         mir_sign_bit(width),
                         power * 7,
                         ~power,
                         random_bits(),
                         mir_sign_bit(width) - 1};
    return values[random_number(sizeof values / sizeof *values)] & mir_mask(width);
}

const mir_term *variable(unsigned width, uint64_t name)
{
    return plain(MIR_TERM_VARIABLE, width, name, NULL, NULL, NULL);
}

const mir_term *placed_variable(unsigned width, uint64_t name, unsigned aligned_bits)
{
    mir_term draft = {.op = MIR_TERM_VARIABLE,
                      .width = width,
                      .number = name,
                      .placed = true,
                      .aligned_bits = aligned_bits};
    return mir_intern_term(&terms, &draft);
}

const mir_term *opaque(unsigned width, uint64_t name, const mir_term *argument)
{
    return plain(MIR_TERM_OPAQUE, width, name, argument, NULL, NULL);
}

const mir_term *number(unsigned width, uint64_t value)
{
    return mir_constant(&terms, width, value);
}

const mir_term *apply(mir_op op, const mir_term *a, const mir_term *b)
{
    return mir_apply(&terms, op, a, b);
}

const mir_term *apply_to(mir_op op, const mir_term *a, uint64_t value)
{
    return apply(op, a, number(a->width, value));
}

const mir_term *zero_extended(const mir_term *term, unsigned width)
{
    return mir_resize(&terms, term, width, MIR_FILL_ZERO);
}

const mir_term *sign_extended(const mir_term *term, unsigned width)
{
    return mir_resize(&terms, term, width, MIR_FILL_SIGN);
}

const mir_term *plain(mir_op op, unsigned width, uint64_t number, const mir_term *a,
                      const mir_term *b, const mir_term *c)
{
    mir_term draft = {
        .op = op, .width = width, .count = !!a + !!b + !!c, .number = number, .args = {a, b, c}};
    return mir_intern_term(&terms, &draft);
}

const mir_term *mismatch(const mir_term *a, const mir_term *b)
{
    return plain(MIR_TERM_OR, 1, 0, plain(MIR_TERM_DIFFERS, 1, 0, a, b, NULL),
                 plain(MIR_TERM_DIFFERS, 1, 0, b, a, NULL), NULL);
}

const mir_term *literal_term(mir_bits bits, unsigned width)
{
    const mir_term *garbage = plain(MIR_TERM_AND, width, 0, mir_undefined(&terms, width),
                                    number(width, bits.undefined), NULL);
    return plain(MIR_TERM_XOR, width, 0, garbage, number(width, bits.value), NULL);
}

const mir_term *has_value_in(mir_model *model, const mir_term *term)
{
    return plain(MIR_TERM_EQUAL, 1, 0, term, number(term->width, mir_value_in(model, term).value),
                 NULL);
}

mir_value float_variable(unsigned format, unsigned name)
{
    mir_value value = mir_scalar(variable(format < 64 ? format : 64, name));
    return format > 64 ? mir_insert(&terms, value, 64, mir_scalar(variable(format - 64, name + 50)))
                       : value;
}

static twins same(const mir_term *term)
{
    return (twins){term, term};
}

static twins extracted(twins whole, unsigned low, unsigned width)
{
    return (twins){plain(MIR_TERM_EXTRACT, width, low, whole.plain, NULL, NULL),
                   mir_extract(&terms, whole.normal, low, width)};
}

static twins joined(twins low, twins high)
{
    unsigned width = low.plain->width + high.plain->width;
    return (twins){plain(MIR_TERM_CONCAT, width, 0, low.plain, high.plain, NULL),
                   mir_concat(&terms, low.normal, high.normal)};
}

static twins random_leaf(const term_recipe *recipe, unsigned width)
{
    unsigned kind = (unsigned)random_number(16);
    if (kind < 3)
        return same(number(width, random_value(width)));
    if (kind == 3 && recipe->undefined_bits)
        return same(mir_undefined(&terms, width));
    const mir_term *source = variable(64, random_number(RANDOM_VARIABLES));
    if (kind == 4)
        source = placed_variable(64, 100, 4);
    if (kind > 12 && recipe->loads)
        source = mir_load(&terms, variable(64, 101),
                          mir_offset(&terms, source, (int64_t)random_number(9)), 64);
    return extracted(same(source), kind == 5 ? (unsigned)random_number(65 - width) : 0, width);
}

/* A width below `limit`, which is often a whole number of bytes. */
static unsigned random_width(unsigned limit)
{
    unsigned usual = random_number(4) ? 8U << random_number(3) : 1;
    return usual < limit && random_number(4) ? usual : 1 + (unsigned)random_number(limit - 1);
}

/* What terms/build.h says of a constant addend or factor. */
static const mir_term *plain_with_constant(mir_op op, const mir_term *a, const mir_term *constant)
{
    unsigned width = a->width;
    uint64_t value = constant->number;
    if (op == MIR_TERM_MULTIPLY) {
        if (value == 0)
            return constant;
        unsigned zeros = (unsigned)__builtin_ctzll(value);
        a = plain(MIR_TERM_SHIFT_LEFT, width, 0, a, number(8, zeros), NULL);
        return value >> zeros == 1 ? a
                                   : plain(op, width, 0, a, number(width, value >> zeros), NULL);
    }
    return value ? plain(op, width, 0, a, constant, NULL) : a;
}

static twins applied(mir_op op, unsigned width, twins a, twins b)
{
    twins result = {plain(op, width, 0, a.plain, b.plain, NULL), apply(op, a.normal, b.normal)};
    bool commutes = op == MIR_TERM_ADD || op == MIR_TERM_MULTIPLY;
    if ((commutes || op == MIR_TERM_SUBTRACT) && mir_is_constant(b.normal))
        result.plain = plain_with_constant(op, a.plain, b.normal);
    else if (commutes && mir_is_constant(a.normal))
        result.plain = plain_with_constant(op, b.plain, a.normal);
    return result;
}

static twins random_operand(const term_recipe *recipe, unsigned width, unsigned depth)
{
    return random_number(3) ? random_term(recipe, width, (unsigned)random_number(depth + 1))
                            : same(number(width, random_value(width)));
}

static twins random_arithmetic(const term_recipe *recipe, unsigned width, unsigned depth)
{
    static const mir_op common[] = {MIR_TERM_ADD, MIR_TERM_SUBTRACT, MIR_TERM_MULTIPLY,
                                    MIR_TERM_AND, MIR_TERM_OR,       MIR_TERM_XOR};
    mir_op op = MIR_TERM_ADD + (mir_op)random_number(MIR_TERM_DIFFERS - MIR_TERM_ADD);
    if (random_number(2) || (op >= MIR_TERM_EQUAL && op <= MIR_TERM_BELOW) ||
        (op == MIR_TERM_BYTE_SWAP && width % 8))
        op = common[random_number(6)];
    twins a = random_term(recipe, width, depth);
    if (op >= MIR_TERM_BYTE_SWAP)
        return applied(op, width, a, same(NULL));
    if (op < MIR_TERM_SHIFT_LEFT)
        return applied(op, width, a, random_operand(recipe, width, depth));
    return applied(op, width, a,
                   random_number(3) ? same(number(8, random_number(width + 1)))
                                    : random_term(recipe, random_width(65), depth));
}

static twins random_comparison(const term_recipe *recipe, unsigned depth)
{
    static const mir_op ops[] = {MIR_TERM_EQUAL, MIR_TERM_EQUAL, MIR_TERM_LESS,   MIR_TERM_BELOW,
                                 MIR_TERM_LESS,  MIR_TERM_BELOW, MIR_TERM_DIFFERS};
    unsigned width = random_number(4) ? random_width(65) : 64;
    twins a = random_term(recipe, width, depth);
    twins b = random_operand(recipe, width, depth);
    bool swaps = random_number(4) == 0;
    return applied(ops[random_number(7)], 1, swaps ? b : a, swaps ? a : b);
}

static twins random_rearrangement(const term_recipe *recipe, unsigned width, unsigned depth)
{
    unsigned cut = random_width(width);
    twins low = random_term(recipe, cut, depth);
    switch (random_number(5)) {
    case 0:
        return (twins){plain(MIR_TERM_SIGN_EXTEND, width, 0, low.plain, NULL, NULL),
                       sign_extended(low.normal, width)};
    case 1:
        return joined(low, random_term(recipe, width - cut, depth));
    case 2: {
        twins whole = random_term(recipe, width, depth);
        low = random_number(4) ? extracted(whole, 0, cut) : low;
        return joined(low, extracted(whole, cut, width - cut));
    }
    default:
        return joined(low, same(number(width - cut, 0)));
    }
}

static twins random_operation(const term_recipe *recipe, unsigned width, unsigned depth)
{
    unsigned kind = (unsigned)random_number(10);
    if (width == 1 && kind > 3)
        return random_comparison(recipe, depth);
    if (kind == 0) {
        twins condition = random_term(recipe, 1, depth);
        twins a = random_operand(recipe, width, depth);
        twins b = random_operand(recipe, width, depth);
        return (twins){plain(MIR_TERM_SELECT, width, 0, condition.plain, a.plain, b.plain),
                       mir_select(&terms, condition.normal, a.normal, b.normal)};
    }
    if ((kind == 1 || kind == 4) && width < 64) {
        unsigned whole = width < 32 && random_number(2) ? 32 : 64;
        unsigned low = random_number(2) ? 0 : (unsigned)random_number(whole - width + 1);
        return extracted(random_term(recipe, whole, depth), low, width);
    }
    return kind > 6 ? random_rearrangement(recipe, width, depth)
                    : random_arithmetic(recipe, width, depth);
}

twins random_term(const term_recipe *recipe, unsigned width, unsigned depth)
{
    twins *slot = &remembered[width][random_number(REMEMBERED)];
    if (slot->plain && random_number(4) == 0)
        return *slot;
    twins result = depth ? random_operation(recipe, width, depth - 1) : random_leaf(recipe, width);
    if (recipe->visit)
        recipe->visit(result);
    return *slot = result;
}

static const mir_term *low_part(unsigned name, unsigned width)
{
    return mir_extract(&terms, variable(64, name), 0, width);
}

enum { MAX_SHAPES = 48 };

/* The width is 8, 16, 32 or 64. */
static unsigned list_shapes(unsigned width, const mir_term **shapes)
{
    unsigned half = width / 2;
    const mir_term *x = low_part(0, width);
    const mir_term *y = low_part(1, width);
    const mir_term *bit = low_part(2, 1);
    const mir_term *garbage = mir_undefined(&terms, width);
    const mir_term *partial = mir_resize(&terms, low_part(0, half), width, MIR_FILL_UNDEFINED);
    const mir_term *doubtful =
        mir_concat(&terms, mir_select(&terms, bit, low_part(0, half), mir_undefined(&terms, half)),
                   low_part(1, half));
    const mir_term *all[] = {
        x,
        y,
        garbage,
        partial,
        doubtful,
        mir_offset(&terms, doubtful, 1),
        apply_to(MIR_TERM_SHIFT_LEFT, doubtful, 2),
        number(width, 0),
        number(width, 1),
        number(width, 4),
        number(width, 6),
        number(width, UINT64_MAX),
        number(width, -(uint64_t)4),
        number(width, mir_mask(half)),
        number(width, (uint64_t)1 << half),
        number(width, mir_sign_bit(width)),
        number(width, mir_sign_bit(width) - 1),
        zero_extended(low_part(0, half), width),
        zero_extended(low_part(1, half), width),
        sign_extended(low_part(0, half), width),
        sign_extended(low_part(1, 3), width),
        zero_extended(bit, width),
        sign_extended(bit, width),
        mir_concat(&terms, number(half, 0), low_part(1, half)),
        mir_offset(&terms, x, -1),
        apply(MIR_TERM_ADD, x, y),
        apply(MIR_TERM_SUBTRACT, y, x),
        apply_to(MIR_TERM_MULTIPLY, x, 4),
        apply_to(MIR_TERM_SHIFT_LEFT, y, half + 1),
        mir_not(&terms, x),
        apply_to(MIR_TERM_XOR, y, 6),
        apply(MIR_TERM_XOR, x, y),
        apply(MIR_TERM_OR, x, y),
        apply_to(MIR_TERM_AND, x, 12),
        apply_to(MIR_TERM_AND, x, ~mir_mask(half)),
        apply(MIR_TERM_SHIFT_LEFT, x, low_part(1, 3)),
        apply(MIR_TERM_BYTE_SWAP, x, NULL),
        mir_select(&terms, bit, number(width, 4), number(width, 6)),
        mir_select(&terms, bit, x, y),
        placed_variable(width, 100, 3),
        mir_offset(&terms, placed_variable(width, 100, 3), 1),
        mir_load(&terms, variable(64, 101), variable(64, 0), width),
    };
    memcpy((void *)shapes, (const void *)all, sizeof all);
    return sizeof all / sizeof *all;
}

static void visit_pieces(const mir_term *a, void (*visit)(twins step))
{
    unsigned width = a->width;
    const unsigned cuts[] = {3, width / 2, width - 1};
    for (unsigned i = 0; i < 3; i++) {
        twins low = extracted(same(a), 0, cuts[i]);
        twins high = extracted(same(a), cuts[i], width - cuts[i]);
        visit(low);
        visit(high);
        visit(joined(same(low.normal), same(high.normal)));
        visit((twins){plain(MIR_TERM_SIGN_EXTEND, width, 0, high.normal, NULL, NULL),
                      sign_extended(high.normal, width)});
    }
    visit(applied(MIR_TERM_BYTE_SWAP, width, same(a), same(NULL)));
    const mir_term *bit = mir_extract(&terms, a, 0, 1);
    for (mir_op op = MIR_TERM_ADD; op <= MIR_TERM_SUBTRACT; op++)
        visit(applied(op, 1, same(bit), same(mir_not(&terms, bit))));
    for (uint64_t value = 0; value < 6; value++) {
        const mir_term *if_true = value < 5 ? number(width, value - 1) : a;
        const mir_term *if_false = value < 4 ? number(width, 0) : a;
        bit = value == 3 || value == 4 ? low_part(2, 1) : bit;
        visit((twins){plain(MIR_TERM_SELECT, width, 0, bit, if_true, if_false),
                      mir_select(&terms, bit, if_true, if_false)});
    }
}

void visit_rewrites(unsigned width, void (*visit)(twins step))
{
    const mir_term *shapes[MAX_SHAPES];
    unsigned count = list_shapes(width, shapes);
    for (unsigned i = 0; i < count; i++)
        visit_pieces(shapes[i], visit);
    for (mir_op op = MIR_TERM_ADD; op <= MIR_TERM_DIFFERS; op++) {
        bool compares = (op >= MIR_TERM_EQUAL && op <= MIR_TERM_BELOW) || op == MIR_TERM_DIFFERS;
        for (unsigned i = 0; i < count * count && (op < MIR_TERM_BYTE_SWAP || compares); i++)
            visit(applied(op, compares ? 1 : width, same(shapes[i / count]),
                          same(shapes[i % count])));
    }
}

void randomise_variables(mir_model *model)
{
    uint64_t value = 0;
    for (unsigned name = 0; name < RANDOM_VARIABLES; name++) {
        if (name == 0 || random_number(4))
            value = random_number(4) ? random_value(8U << random_number(4)) : random_number(0);
        mir_steer(model, variable(64, name), value);
    }
}

static const char *name_of(void *context, const mir_term *term)
{
    return mir_format(context, "v%u", (unsigned)term->number);
}

void show_term(const char *label, const mir_term *term)
{
    static unsigned shown;
    if (shown++ < 12)
        printf("%s, %u bits: %s\n", label, term->width,
               mir_describe_term(&arena, term, name_of, &arena));
}
