/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The normal forms of bitwise operations and shifts. Masks and constant shifts become extractions
   and concatenations, except for left shifts. That of a defined value is a product. */
#include "core/terms/rules.h"

/* The bits of `term` from `low` up, looking through a left shift or a mask that keeps them. */
static const mir_term *upper_bits(mir_terms *terms, const mir_term *term, unsigned low)
{
    unsigned width = term->width - low;
    if (mir_has_constant(term, MIR_TERM_AND) && term->args[1]->number >> low == mir_mask(width))
        return mir_extract(terms, term->args[0], low, width);
    unsigned count = mir_left_shift_count(term);
    if (!count)
        return mir_extract(terms, term, low, width);
    if (count <= low)
        return mir_extract(terms, term->args[0], low - count, width);
    const mir_term *kept = mir_extract(terms, term->args[0], 0, term->width - count);
    return mir_concat(terms, mir_constant(terms, count - low, 0), kept);
}

/* The offset from an aligned pointer that has been shifted right by `count` to give `a`, or null.
 */
static const mir_term *shifted_aligned_sum(const mir_term *a, unsigned count)
{
    if (!mir_is_zero_extension(a) || a->args[0]->op != MIR_TERM_EXTRACT)
        return NULL;
    const mir_term *upper = a->args[0];
    const mir_term *base = mir_base_of(upper->args[0]);
    return upper->number == count && upper->width + count == a->width && base->width == a->width &&
                   base->op == MIR_TERM_VARIABLE && base->aligned_bits >= count
               ? upper->args[0]
               : NULL;
}

static const mir_term *shift_by_constant(mir_terms *terms, mir_op op, const mir_term *a,
                                         uint64_t number)
{
    unsigned width = a->width;
    if (op == MIR_TERM_ROTATE_LEFT)
        number %= width;
    else if (number >= width && op != MIR_TERM_SHIFT_RIGHT_SIGNED)
        return mir_constant(terms, width, 0);
    unsigned count = number < width ? (unsigned)number : width - 1;
    if (count == 0)
        return a;
    if (op == MIR_TERM_SHIFT_RIGHT || op == MIR_TERM_SHIFT_RIGHT_SIGNED)
        return mir_resize(terms, upper_bits(terms, a, count), width,
                          op == MIR_TERM_SHIFT_RIGHT ? MIR_FILL_ZERO : MIR_FILL_SIGN);
    const mir_term *aligned = op == MIR_TERM_SHIFT_LEFT ? shifted_aligned_sum(a, count) : NULL;
    if (aligned)
        return mir_apply(terms, MIR_TERM_AND, aligned,
                         mir_constant(terms, width, ~mir_mask(count)));
    if (op == MIR_TERM_SHIFT_LEFT && !a->may_be_undefined)

        return mir_sum_or_product(terms, MIR_TERM_MULTIPLY, a,
                                  mir_constant(terms, width, (uint64_t)1 << count));
    if (op == MIR_TERM_SHIFT_LEFT)
        return mir_make(terms, op, width, a, mir_constant(terms, 8, count));
    const mir_term *low = mir_extract(terms, a, width - count, count);
    return mir_concat(terms, low, mir_extract(terms, a, 0, width - count));
}

const mir_term *mir_shift(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *count)
{
    unsigned width = a->width;
    if (op == MIR_TERM_ROTATE_LEFT && mir_is_power_of_two(width)) {
        if (width == 1)
            return a;
        if (count->width > __builtin_ctz(width))
            count = mir_extract(terms, count, 0, (unsigned)__builtin_ctz(width));
    }
    if (mir_is_zero_extension(count))
        count = count->args[0];
    if (mir_is_constant(count))
        return shift_by_constant(terms, op, a, count->number);
    if (count->op == MIR_TERM_UNDEFINED)
        return mir_undefined(terms, width);
    if (mir_is_zero(a) && !count->may_be_undefined)
        return a;
    return mir_make(terms, op, width, a, count);
}

/* The low bits of `term` that are known to be zero, as a mask. */
static uint64_t alignment_mask(const mir_term *term)
{
    return ~mir_spread_upwards(~mir_known_zeros(term));
}

/* `a & value` in a simpler form, or null. */
static const mir_term *masked(mir_terms *terms, const mir_term *a, uint64_t value)
{
    unsigned width = a->width;
    uint64_t possible = mir_mask(width) & ~mir_known_zeros(a);
    if ((value & possible) == 0)
        return mir_constant(terms, width, 0);
    if ((possible & ~value) == 0)
        return a;
    const mir_term *base = mir_base_of(a);
    if (base != a && !a->may_be_undefined && (value | alignment_mask(base)) == mir_mask(width))
        return mir_offset(terms, base, (int64_t)(mir_offset_of(a) & value));
    /* A mask on a left shift cuts the operand short. */
    unsigned count = mir_left_shift_count(a);
    uint64_t kept = value >> count;
    if (count && !(kept & (kept + 1))) {
        const mir_term *low =
            mir_extract(terms, a->args[0], 0, (unsigned)__builtin_popcountll(kept));
        return shift_by_constant(terms, MIR_TERM_SHIFT_LEFT,
                                 mir_resize(terms, low, width, MIR_FILL_ZERO), count);
    }
    if (value & (value + 1))
        return NULL;
    return mir_resize(terms, mir_extract(terms, a, 0, (unsigned)__builtin_popcountll(value)), width,
                      MIR_FILL_ZERO);
}

static const mir_term *with_constant(mir_terms *terms, mir_op op, const mir_term *a,
                                     const mir_term *constant)
{
    unsigned width = a->width;
    if (mir_has_constant(a, op)) {
        constant = mir_make(terms, op, width, a->args[1], constant);
        a = a->args[0];
    }
    uint64_t value = constant->number;
    if (value == (op == MIR_TERM_AND ? mir_mask(width) : 0))
        return a;
    if (op == MIR_TERM_XOR && a->op == MIR_TERM_UNDEFINED)
        return a;
    if (op == MIR_TERM_OR && value == mir_mask(width))
        return constant;
    if (op == MIR_TERM_OR && !a->may_be_undefined && (value & ~alignment_mask(a)) == 0)
        return mir_offset(terms, a, (int64_t)value);
    const mir_term *simpler = op == MIR_TERM_AND ? masked(terms, a, value) : NULL;
    if (simpler)
        return simpler;
    if (a->op == MIR_TERM_CONCAT) {
        unsigned cut = a->args[0]->width;
        const mir_term *low = mir_logic(terms, op, a->args[0], mir_constant(terms, cut, value));
        const mir_term *high = mir_constant(terms, width - cut, value >> cut);
        return mir_concat(terms, low, mir_logic(terms, op, a->args[1], high));
    }
    if (op == MIR_TERM_XOR && a->op == MIR_TERM_SIGN_EXTEND &&
        ((uint64_t)mir_signed(value, a->args[0]->width) & mir_mask(width)) == value) {
        const mir_term *low = mir_constant(terms, a->args[0]->width, value);
        return mir_resize(terms, mir_logic(terms, op, a->args[0], low), width, MIR_FILL_SIGN);
    }
    return mir_make(terms, op, width, a, constant);
}

/* `low | high` as a concatenation, if all that `low` may set lies below all that `high` may. */
static const mir_term *merged(mir_terms *terms, const mir_term *low, const mir_term *high)
{
    if (!mir_is_zero_extension(low))
        return NULL;
    unsigned cut = low->args[0]->width;
    if (~mir_known_zeros(high) & mir_mask(cut))
        return NULL;
    return mir_concat(terms, low->args[0], upper_bits(terms, high, cut));
}

/* `pair OP other` where `pair` is the same operation on `other` and something else, or null. */
static const mir_term *absorbed(mir_op op, const mir_term *pair, const mir_term *other)
{
    if (pair->op != op || (pair->args[0] != other && pair->args[1] != other))
        return NULL;
    if (op != MIR_TERM_XOR)
        return pair;
    return other->may_be_undefined ? NULL : pair->args[pair->args[0] == other];
}

static const mir_term *simplified(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    unsigned width = a->width;
    if (a == b && op != MIR_TERM_XOR)
        return a;
    if (a == b && !a->may_be_undefined)
        return mir_constant(terms, width, 0);
    if (op == MIR_TERM_XOR && (a->op == MIR_TERM_UNDEFINED || b->op == MIR_TERM_UNDEFINED))
        return mir_undefined(terms, width);
    if (op == MIR_TERM_XOR && (mir_atom_of(a) != a || mir_atom_of(b) != b)) {
        uint64_t flipped = (mir_atom_of(a) != a ? a->args[1]->number : 0) ^
                           (mir_atom_of(b) != b ? b->args[1]->number : 0);
        const mir_term *plain = mir_logic(terms, op, mir_atom_of(a), mir_atom_of(b));
        return mir_logic(terms, op, plain, mir_constant(terms, width, flipped));
    }
    if (width == 1 && mir_atom_of(a) == mir_atom_of(b) && !a->may_be_undefined)
        return mir_constant(terms, 1, op == MIR_TERM_OR);
    if (mir_is_zero_extension(a) && mir_is_zero_extension(b) &&
        a->args[0]->width == b->args[0]->width)
        return mir_resize(terms, mir_logic(terms, op, a->args[0], b->args[0]), width,
                          MIR_FILL_ZERO);
    const mir_term *result = absorbed(op, b, a);
    if (!result && op != MIR_TERM_AND && !(result = merged(terms, a, b)))
        result = merged(terms, b, a);
    return result;
}

const mir_term *mir_logic(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    mir_order_arguments(&a, &b);
    if (mir_is_constant(a))
        return mir_make(terms, op, a->width, a, b);
    if (mir_is_constant(b))
        return with_constant(terms, op, a, b);
    const mir_term *simpler = simplified(terms, op, a, b);
    return simpler ? simpler : mir_make(terms, op, a->width, a, b);
}
