/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The normal form of sums and products.

   A defined sum is a linear combination. Its summands are in order of id, those that are added come
   before those that are subtracted, and the constant is outermost. A sum that may be undefined only
   has its constant moved out. */
#include "core/terms/rules.h"

typedef struct summand {
    const mir_term *term;
    uint64_t factor;
} summand;

enum { CAPACITY = 2 * MIR_MAX_SUMMANDS };

typedef struct linear {
    unsigned width, count;
    uint64_t constant;
    summand summands[CAPACITY];
} linear;

/* Whether every bit above an undefined bit is undefined, as it is after an addition. */
static bool is_spread(const mir_term *term)
{
    switch (term->op) {
    case MIR_TERM_UNDEFINED:
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
    case MIR_TERM_MULTIPLY:
    case MIR_TERM_OPAQUE:
    case MIR_TERM_LOAD:
        return true;
    case MIR_TERM_CONCAT:
        return !term->may_be_undefined ||
               (term->args[1]->op == MIR_TERM_UNDEFINED && is_spread(term->args[0]));
    default:
        return !term->may_be_undefined;
    }
}

static const mir_term *add_constant(mir_terms *terms, const mir_term *term, uint64_t constant)
{
    if (mir_is_constant(term))
        return mir_constant(terms, term->width, term->number + constant);
    uint64_t total = (mir_offset_of(term) + constant) & mir_mask(term->width);
    const mir_term *base = mir_base_of(term);
    if ((total == 0 && is_spread(base)) || base->op == MIR_TERM_UNDEFINED)
        return base;
    const mir_term **recent =
        &terms->sums[(total + (total >> 6) + (uint64_t)base->id * 5) % MIR_RECENT_TERMS];
    if (*recent && (*recent)->args[0] == base && (*recent)->args[1]->number == total)
        return *recent;
    return *recent = mir_make(terms, MIR_TERM_ADD, term->width, base,
                              mir_constant(terms, term->width, total));
}

const mir_term *mir_offset(mir_terms *terms, const mir_term *term, int64_t offset)
{
    return offset ? add_constant(terms, term, (uint64_t)offset) : term;
}

static void include(linear *sum, const mir_term *term, uint64_t factor)
{
    unsigned at = 0;
    while (at < sum->count && sum->summands[at].term->id < term->id)
        at++;
    if (at < sum->count && sum->summands[at].term == term) {
        sum->summands[at].factor += factor;
        return;
    }
    for (unsigned i = sum->count++; i > at; i--)
        sum->summands[i] = sum->summands[i - 1];
    sum->summands[at] = (summand){term, factor};
}

/* The number of low bits that are a constant zero in a concatenation. */
static unsigned zero_padding(const mir_term *term)
{
    while (term->op == MIR_TERM_CONCAT)
        term = term->args[0];
    return mir_is_zero(term) ? term->width : 0;
}

/* Adds `factor` times `term`, which takes at most MIR_MAX_SUMMANDS places. */
static void collect(mir_terms *terms, linear *sum, const mir_term *term, uint64_t factor)
{
    sum->constant += factor * mir_offset_of(term);
    term = mir_base_of(term);
    if (mir_is_constant(term)) {
        sum->constant += factor * term->number;
    } else if ((term->op == MIR_TERM_ADD || term->op == MIR_TERM_SUBTRACT) &&
               term->summands <= MIR_MAX_SUMMANDS) {
        collect(terms, sum, term->args[0], factor);
        collect(terms, sum, term->args[1], term->op == MIR_TERM_ADD ? factor : -factor);
    } else if (mir_has_constant(term, MIR_TERM_MULTIPLY)) {
        include(sum, term->args[0], factor * term->args[1]->number);
    } else if (term->op == MIR_TERM_SIGN_EXTEND && term->args[0]->width == 1) {
        include(sum, mir_resize(terms, term->args[0], term->width, MIR_FILL_ZERO), -factor);
    } else if (term->op == MIR_TERM_CONCAT && zero_padding(term)) {
        unsigned count = zero_padding(term);
        const mir_term *rest = mir_extract(terms, term, count, term->width - count);
        include(sum, mir_resize(terms, rest, term->width, MIR_FILL_ZERO), factor << count);
    } else {
        include(sum, term, factor);
    }
}

static bool is_complement(const mir_term *term)
{
    return mir_has_constant(term, MIR_TERM_XOR) && term->args[1]->number == mir_mask(term->width);
}

/* The same for an operand, where ~x is -x - 1. */
static void collect_operand(mir_terms *terms, linear *sum, const mir_term *term, uint64_t factor)
{
    if (is_complement(term)) {
        sum->constant -= factor;
        collect(terms, sum, term->args[0], -factor);
    } else {
        collect(terms, sum, term, factor);
    }
}

/* A shift by half the width or more that drops an extension is a concatenation. */
static const mir_term *scale(mir_terms *terms, const mir_term *term, uint64_t factor)
{
    unsigned width = term->width;
    if (factor == 1)
        return term;
    if (mir_is_power_of_two(factor) &&
        (term->op == MIR_TERM_CONCAT || term->op == MIR_TERM_SIGN_EXTEND)) {
        unsigned count = (unsigned)__builtin_ctzll(factor);
        if (2 * count >= width && term->args[0]->width + count >= width) {
            const mir_term *kept = mir_extract(terms, term, 0, width - count);
            return mir_concat(terms, mir_constant(terms, count, 0), kept);
        }
    }
    return mir_make(terms, MIR_TERM_MULTIPLY, width, term, mir_constant(terms, width, factor));
}

static bool is_subtracted(const linear *sum, unsigned index)
{
    return (sum->summands[index].factor & mir_mask(sum->width)) > mir_sign_bit(sum->width);
}

/* Extends `total`, which may be null, by the summands of one sign. */
static const mir_term *append(mir_terms *terms, const linear *sum, const mir_term *total,
                              bool subtracted, mir_op op)
{
    for (unsigned i = 0; i < sum->count; i++) {
        uint64_t factor = sum->summands[i].factor;
        factor = (subtracted ? -factor : factor) & mir_mask(sum->width);
        if (factor == 0 || is_subtracted(sum, i) != subtracted)
            continue;
        const mir_term *term = scale(terms, sum->summands[i].term, factor);
        if (mir_is_zero(term))
            continue;
        if (total)
            total = mir_make(terms, op, sum->width, total, term);
        else if (op == MIR_TERM_ADD)
            total = term;
        else if (mir_is_zero_extension(term) && term->args[0]->width == 1)
            total = mir_resize(terms, term->args[0], sum->width, MIR_FILL_SIGN);
        else
            total = mir_make(terms, op, sum->width, mir_constant(terms, sum->width, 0), term);
    }
    return total;
}

static const mir_term *finish(mir_terms *terms, const linear *sum, const mir_term *total,
                              uint64_t constant)
{
    return total ? mir_offset(terms, total, (int64_t)constant)
                 : mir_constant(terms, sum->width, constant);
}

static const mir_term *build(mir_terms *terms, const linear *sum)
{
    const mir_term *added = append(terms, sum, NULL, false, MIR_TERM_ADD);
    return finish(terms, sum, append(terms, sum, added, true, MIR_TERM_SUBTRACT), sum->constant);
}

static void start(linear *sum, unsigned width)
{
    sum->width = width;
    sum->count = 0;
    sum->constant = 0;
}

/* Takes a constant factor or a negation out of one factor of a product. */
static const mir_term *without_factor(mir_terms *terms, const mir_term *term, uint64_t *factor)
{
    linear sum;
    start(&sum, term->width);
    collect(terms, &sum, term, 1);
    if (sum.count != 1 || sum.constant & mir_mask(sum.width))
        return term;
    *factor *= sum.summands[0].factor;
    return sum.summands[0].term;
}

static const mir_term *defined_product(mir_terms *terms, const mir_term *a, const mir_term *b)
{
    linear sum;
    start(&sum, a->width);
    if (mir_is_constant(b)) {
        if (b->number == 1)
            return a;
        collect_operand(terms, &sum, a, b->number);
        return build(terms, &sum);
    }
    uint64_t factor = 1;
    a = without_factor(terms, a, &factor);
    b = without_factor(terms, b, &factor);
    mir_order_arguments(&a, &b);
    collect(terms, &sum, mir_make(terms, MIR_TERM_MULTIPLY, a->width, a, b), factor);
    return build(terms, &sum);
}

static const mir_term *undefined_operation(mir_terms *terms, mir_op op, const mir_term *a,
                                           const mir_term *b)
{
    if (a->op == MIR_TERM_UNDEFINED || b->op == MIR_TERM_UNDEFINED)
        return mir_undefined(terms, a->width);
    if (op == MIR_TERM_MULTIPLY)
        return mir_make(terms, op, a->width, a, b);
    uint64_t constant = mir_offset_of(a) + (op == MIR_TERM_ADD ? 1 : UINT64_MAX) * mir_offset_of(b);
    a = mir_base_of(a);
    b = mir_base_of(b);
    if (op == MIR_TERM_ADD)
        mir_order_arguments(&a, &b);
    return mir_offset(terms, mir_make(terms, op, a->width, a, b), (int64_t)constant);
}

const mir_term *mir_sum_or_product(mir_terms *terms, mir_op op, const mir_term *a,
                                   const mir_term *b)
{
    if (op != MIR_TERM_SUBTRACT)
        mir_order_arguments(&a, &b);
    bool defined = mir_both_defined(a, b);
    if (a->width == 1 && (defined || op != MIR_TERM_MULTIPLY))
        return mir_logic(terms, op == MIR_TERM_MULTIPLY ? MIR_TERM_AND : MIR_TERM_XOR, a, b);
    uint64_t sign = op == MIR_TERM_SUBTRACT ? UINT64_MAX : 1;
    if (op != MIR_TERM_MULTIPLY && mir_is_constant(b) &&
        !(defined && b->number && is_complement(a)))
        return add_constant(terms, a, sign * b->number);
    if (!defined)
        return undefined_operation(terms, op, a, b);
    if (op == MIR_TERM_MULTIPLY)
        return defined_product(terms, a, b);
    linear sum;
    start(&sum, a->width);
    collect_operand(terms, &sum, a, 1);
    collect_operand(terms, &sum, b, sign);
    return build(terms, &sum);
}

void mir_balance(mir_terms *terms, const mir_term **a, const mir_term **b)
{
    linear sum;
    start(&sum, (*a)->width);
    collect(terms, &sum, *a, 1);
    collect(terms, &sum, *b, UINT64_MAX);
    unsigned first = 0;
    while (first < sum.count && (sum.summands[first].factor & mir_mask(sum.width - 1)) == 0)
        first++;
    if (first < sum.count && is_subtracted(&sum, first)) {
        for (unsigned i = 0; i < sum.count; i++)
            sum.summands[i].factor = -sum.summands[i].factor;
        sum.constant = -sum.constant;
    }
    *a = finish(terms, &sum, append(terms, &sum, NULL, false, MIR_TERM_ADD), 0);
    *b = finish(terms, &sum, append(terms, &sum, NULL, true, MIR_TERM_ADD), -sum.constant);
}
