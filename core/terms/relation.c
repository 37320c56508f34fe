/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The normal forms of integer comparisons. A constant is on the right, extensions are removed, and
   a test of one bit is that bit. One undefined bit in an operand makes a comparison undefined. */
#include "core/terms/rules.h"

static const mir_term *relate_to(mir_terms *terms, mir_op op, const mir_term *a, uint64_t value)
{
    return mir_relation(terms, op, a, mir_constant(terms, a->width, value));
}

static bool fits_signed(uint64_t value, unsigned narrow, unsigned wide)
{
    return mir_signed(value, narrow) == mir_signed(value, wide);
}

/* `a == value` by removing an operation that can be undone, or null. */
static const mir_term *undone_equality(mir_terms *terms, const mir_term *a, uint64_t value)
{
    const mir_term *inner = a->args[0];
    if (mir_has_constant(a, MIR_TERM_ADD))
        return relate_to(terms, MIR_TERM_EQUAL, inner, value - a->args[1]->number);
    if (mir_has_constant(a, MIR_TERM_XOR))
        return relate_to(terms, MIR_TERM_EQUAL, inner, value ^ a->args[1]->number);
    if (a->op == MIR_TERM_XOR && value == 0)
        return mir_relation(terms, MIR_TERM_EQUAL, inner, a->args[1]);
    if (a->op == MIR_TERM_BYTE_SWAP)
        return relate_to(terms, MIR_TERM_EQUAL, inner, mir_swap_bytes(value, a->width));
    if (a->op == MIR_TERM_SIGN_EXTEND && fits_signed(value, inner->width, a->width))
        return relate_to(terms, MIR_TERM_EQUAL, inner, value);
    if (a->op != MIR_TERM_CONCAT)
        return NULL;
    if (mir_is_constant(a->args[1]) && a->args[1]->number == value >> inner->width)
        return relate_to(terms, MIR_TERM_EQUAL, inner, value);
    if (mir_is_constant(inner) && inner->number == (value & mir_mask(inner->width)))
        return relate_to(terms, MIR_TERM_EQUAL, a->args[1], value >> inner->width);
    return NULL;
}

/* `a == value` in a simpler form where `a` is always defined, or null. */
static const mir_term *defined_equality(mir_terms *terms, const mir_term *a, uint64_t value)
{
    const mir_term *const *args = a->args;
    uint64_t margin = mir_null_margin(a->width);
    if (a->op == MIR_TERM_SIGN_EXTEND || value & mir_known_zeros(a) ||
        (a->placed && ((value + margin) & mir_mask(a->width)) <= 2 * margin))
        return mir_constant(terms, 1, 0);
    if (a->op == MIR_TERM_SELECT && mir_is_constant(args[1]) && mir_is_constant(args[2]))
        return mir_select(terms, args[0], mir_constant(terms, 1, args[1]->number == value),
                          mir_constant(terms, 1, args[2]->number == value));
    if (mir_has_constant(a, MIR_TERM_AND)) {
        unsigned low = (unsigned)__builtin_ctzll(args[1]->number);
        uint64_t field = args[1]->number >> low;
        if ((field & (field + 1)) == 0) {
            unsigned width = (unsigned)__builtin_popcountll(field);
            return relate_to(terms, MIR_TERM_EQUAL, mir_extract(terms, args[0], low, width),
                             value >> low);
        }
    }
    return NULL;
}

/* The same relation between the values that two operands extend in the same way, or null. */
static const mir_term *unextended(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    bool zeros = mir_is_zero_extension(a) && mir_is_zero_extension(b);
    if (!zeros && (a->op != MIR_TERM_SIGN_EXTEND || b->op != MIR_TERM_SIGN_EXTEND))
        return NULL;
    unsigned width = a->args[0]->width > b->args[0]->width ? a->args[0]->width : b->args[0]->width;
    a = mir_extract(terms, a, 0, width);
    b = mir_extract(terms, b, 0, width);
    return mir_relation(terms, zeros && op == MIR_TERM_LESS ? MIR_TERM_BELOW : op, a, b);
}

static bool is_sum(const mir_term *term)
{
    return term->op == MIR_TERM_ADD || term->op == MIR_TERM_SUBTRACT;
}

static const mir_term *equality(mir_terms *terms, const mir_term *a, const mir_term *b)
{
    if (a->width == 1)
        return mir_not(terms, mir_logic(terms, MIR_TERM_XOR, a, b));
    bool defined = mir_both_defined(a, b);
    if (defined && (is_sum(a) || is_sum(b)))
        mir_balance(terms, &a, &b);
    mir_order_arguments(&a, &b);
    const mir_term *simpler = NULL;
    if (defined && a == b)
        return mir_constant(terms, 1, 1);
    if (!mir_is_constant(b))
        simpler = unextended(terms, MIR_TERM_EQUAL, a, b);
    else if (!mir_is_constant(a) && !(simpler = undone_equality(terms, a, b->number)) && defined)
        simpler = defined_equality(terms, a, b->number);
    return simpler ? simpler : mir_make(terms, MIR_TERM_EQUAL, 1, a, b);
}

static uint64_t least_value(mir_op op, unsigned width)
{
    return op == MIR_TERM_LESS ? mir_sign_bit(width) : 0;
}

/* `a < value` in a simpler form, or null. */
static const mir_term *bounded(mir_terms *terms, mir_op op, const mir_term *a, uint64_t value)
{
    unsigned width = a->width;
    uint64_t least = least_value(op, width);
    if (value == ((least + 1) & mir_mask(width)))
        return relate_to(terms, MIR_TERM_EQUAL, a, least);
    if (value == ((least - 1) & mir_mask(width)))
        return mir_not(terms, relate_to(terms, MIR_TERM_EQUAL, a, value));
    if (mir_is_zero_extension(a) && value >> a->args[0]->width == 0)
        return relate_to(terms, MIR_TERM_BELOW, a->args[0], value);
    if (a->op == MIR_TERM_SIGN_EXTEND && fits_signed(value, a->args[0]->width, width))
        return relate_to(terms, op, a->args[0], value);
    if (a->may_be_undefined)
        return NULL;
    if (value == least)
        return mir_constant(terms, 1, 0);
    if (value == (least ^ mir_sign_bit(width))) {
        const mir_term *sign = mir_extract(terms, a, width - 1, 1);
        return op == MIR_TERM_LESS ? sign : mir_not(terms, sign);
    }
    uint64_t greatest = ~mir_known_zeros(a) & mir_mask(width);
    if (op == MIR_TERM_BELOW)
        return greatest < value ? mir_constant(terms, 1, 1) : NULL;
    if (greatest & least)
        return NULL;
    return value & least ? mir_constant(terms, 1, 0) : relate_to(terms, MIR_TERM_BELOW, a, value);
}

static const mir_term *order(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    const mir_term *simpler = NULL;
    if (mir_is_constant(a) && !mir_is_constant(b)) {
        uint64_t next = (a->number + 1) & mir_mask(a->width);
        if (next != least_value(op, a->width))
            return mir_not(terms, relate_to(terms, op, b, next));
        if (!b->may_be_undefined)
            return mir_constant(terms, 1, 0);
    } else if (!mir_is_constant(b)) {
        if (a == b && !a->may_be_undefined)
            return mir_constant(terms, 1, 0);
        simpler = unextended(terms, op, a, b);
    } else if (!mir_is_constant(a)) {
        simpler = bounded(terms, op, a, b->number);
    }
    return simpler ? simpler : mir_make(terms, op, 1, a, b);
}

const mir_term *mir_relation(mir_terms *terms, mir_op op, const mir_term *a, const mir_term *b)
{
    if (a->op == MIR_TERM_UNDEFINED || b->op == MIR_TERM_UNDEFINED)
        return mir_undefined(terms, 1);
    if (terms->depth >= MIR_MAX_REWRITE_DEPTH)
        return mir_make(terms, op, 1, a, b);
    terms->depth++;
    const mir_term *result = op == MIR_TERM_EQUAL ? equality(terms, a, b) : order(terms, op, a, b);
    terms->depth--;
    return result;
}
