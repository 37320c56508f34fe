/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The identities of floating arithmetic. Subtraction is the addition of a negation, x + x is a
   product, and the signs of factors and of converted values are taken outside. */
#include "core/terms/flags.h"
#include "core/terms/float_term.h"

static mir_value join_words(mir_terms *terms, const mir_term *low, const mir_term *high)
{
    return high ? mir_insert(terms, mir_scalar(low), 64, mir_scalar(high)) : mir_scalar(low);
}

const mir_term *mir_pack_float(mir_terms *terms, mir_value value)
{
    if (value.bits <= 64)
        return value.word;
    mir_term draft = {
        .op = MIR_TERM_PAIR, .width = 64, .count = 2, .args = {value.words[0], value.words[1]}};
    return mir_intern_term(terms, &draft);
}

mir_value mir_unpack_float(mir_terms *terms, const mir_term *argument)
{
    return argument->op == MIR_TERM_PAIR ? join_words(terms, argument->args[0], argument->args[1])
                                         : mir_scalar(argument);
}

static bool constant_bits(mir_value value, mir_float_bits *bits)
{
    *bits = (mir_float_bits){{0, 0}};
    for (uint32_t i = 0; i < mir_word_count(value); i++) {
        if (!mir_is_constant(mir_word(value, i)))
            return false;
        bits->words[i] = mir_word(value, i)->number;
    }
    return true;
}

const mir_term *mir_fold_float(mir_terms *terms, const mir_term *draft)
{
    mir_operands operands = {0};
    for (unsigned i = 0; i < draft->count; i++) {
        const mir_term *arg = draft->args[i];
        bool is_pair = arg->op == MIR_TERM_PAIR;
        const mir_term *low = is_pair ? arg->args[0] : arg;
        if (!mir_is_constant(low) || (is_pair && !mir_is_constant(arg->args[1])))
            return mir_intern_term(terms, draft);
        operands.low[i].value = low->number;
        operands.high[i].value = is_pair ? arg->args[1]->number : 0;
    }
    if (!mir_float_result_is_known(draft, &operands))
        return mir_intern_term(terms, draft);
    return mir_constant(terms, draft->width, mir_operate_on_floats(draft, &operands, 0).value);
}

static mir_value make(mir_terms *terms, mir_ieee_op op, unsigned to, const mir_value *args,
                      unsigned count)
{
    mir_float_code code = {.op = op, .from = (uint8_t)args[0].bits, .to = (uint8_t)to};
    mir_term draft = {.op = MIR_TERM_FLOAT,
                      .width = to < 64 ? to : 64,
                      .count = count,
                      .number = mir_encode_float(code)};
    for (unsigned i = 0; i < count; i++)
        draft.args[i] = mir_pack_float(terms, args[i]);
    const mir_term *low = mir_fold_float(terms, &draft);
    if (to <= 64)
        return mir_scalar(low);
    code.word = 1;
    draft.width = to - 64;
    draft.number = mir_encode_float(code);
    return join_words(terms, low, mir_fold_float(terms, &draft));
}

/* The term for the low word if all of `value` is the result of one `op`, or null. */
static const mir_term *result_of(mir_value value, mir_ieee_op op)
{
    const mir_term *low = mir_word(value, 0);
    if (low->op != MIR_TERM_FLOAT)
        return NULL;
    mir_float_code code = mir_float_code_of(low);
    if (code.op != op || code.to != value.bits || code.word != 0)
        return NULL;
    const mir_term *high = mir_top_word(value);
    code.word = value.bits > 64;
    return high->op == MIR_TERM_FLOAT && high->number == mir_encode_float(code) &&
                   mir_same_items((const void *)low->args, (const void *)high->args,
                                  MIR_MAX_TERM_ARGUMENTS, sizeof *low->args)
               ? low
               : NULL;
}

static mir_value constant(mir_terms *terms, mir_float_bits bits, unsigned format)
{
    const mir_term *low = mir_constant(terms, format < 64 ? format : 64, bits.words[0]);
    return join_words(terms, low,
                      format > 64 ? mir_constant(terms, format - 64, bits.words[1]) : NULL);
}

static bool is_number(mir_value value, double number)
{
    mir_float_bits bits;
    if (!constant_bits(value, &bits))
        return false;
    mir_float_bits wanted = mir_float_bits_of(number, value.bits);
    return bits.words[0] == wanted.words[0] && bits.words[1] == wanted.words[1];
}

static bool is_defined(mir_value value)
{
    return !mir_word(value, 0)->may_be_undefined && !mir_top_word(value)->may_be_undefined;
}

/* Signs. */

static mir_value with_sign_bit(mir_terms *terms, mir_value value, mir_op op)
{
    const mir_term *top = mir_top_word(value);
    uint64_t sign = mir_sign_bit(top->width);
    top = mir_apply(terms, op, top,
                    mir_constant(terms, top->width, op == MIR_TERM_AND ? ~sign : sign));
    return value.bits > 64 ? join_words(terms, value.words[0], top) : mir_scalar(top);
}

static mir_value negate_if(mir_terms *terms, mir_value value, bool negated)
{
    return negated ? with_sign_bit(terms, value, MIR_TERM_XOR) : value;
}

/* Removes a negation, or the sign of a negative constant, and flips `*negated` if it does. */
static mir_value without_negation(mir_terms *terms, mir_value value, bool *negated)
{
    const mir_term *top = mir_top_word(value);
    if (top->op == MIR_TERM_CONCAT)
        top = top->args[1];
    if (mir_atom_of(top) != top)
        top = top->args[1];
    bool found = mir_is_constant(top) && top->number & mir_sign_bit(top->width);
    *negated ^= found;
    return negate_if(terms, value, found);
}

/* The value that `value` is the absolute value of, if that is plain to see. Otherwise no bits. */
static mir_value under_absolute(mir_terms *terms, mir_value value)
{
    const mir_term *top = mir_top_word(value);
    if (top->op != MIR_TERM_CONCAT || top->args[1]->width != 1 || !mir_is_zero(top->args[1]))
        return (mir_value){0};
    const mir_term *rest = top->args[0];
    if (rest->op != MIR_TERM_EXTRACT || rest->number || rest->args[0]->width != top->width)
        return (mir_value){0};
    return value.bits > 64 ? join_words(terms, value.words[0], rest->args[0])
                           : mir_scalar(rest->args[0]);
}

/* Arithmetic. */

/* The order of operands that commute: by id, with a constant last. */
static bool comes_before(mir_value a, mir_value b)
{
    mir_float_bits bits;
    if (constant_bits(a, &bits) != constant_bits(b, &bits))
        return constant_bits(b, &bits);
    if (mir_top_word(a) != mir_top_word(b))
        return mir_top_word(a)->id < mir_top_word(b)->id;
    return mir_word(a, 0)->id < mir_word(b, 0)->id;
}

static void put_in_order(mir_value *args)
{
    if (comes_before(args[1], args[0])) {
        mir_value first = args[1];
        args[1] = args[0];
        args[0] = first;
    }
}

static bool allows(unsigned allowed, unsigned needed)
{
    return (allowed & needed) == needed;
}

/* Takes the signs out of two factors and puts them in order. True if one sign was negative. */
static bool plain_factors(mir_terms *terms, const mir_value *args, mir_value *factors)
{
    bool negated = false;
    factors[0] = without_negation(terms, args[0], &negated);
    factors[1] = without_negation(terms, args[1], &negated);
    put_in_order(factors);
    return negated;
}

static mir_value multiply(mir_terms *terms, const mir_value *args, unsigned allowed)
{
    mir_value factors[2];
    bool negated = plain_factors(terms, args, factors);
    if (is_defined(factors[0]) && is_number(factors[1], 1))
        return negate_if(terms, factors[0], negated);
    if (is_defined(factors[0]) && is_number(factors[1], 0) &&
        allows(allowed, MIR_ALLOW_NO_NANS | MIR_ALLOW_NO_SIGNED_ZEROS))
        return factors[1];
    return negate_if(terms, make(terms, MIR_IEEE_MULTIPLY, args[0].bits, factors, 2), negated);
}

static mir_value divide(mir_terms *terms, const mir_value *args, unsigned allowed)
{
    unsigned format = args[0].bits;
    bool negated = false;
    mir_value plain[2];
    plain[0] = without_negation(terms, args[0], &negated);
    plain[1] = without_negation(terms, args[1], &negated);
    mir_float_bits divisor;
    int exponent;
    if (constant_bits(plain[1], &divisor) &&
        mir_is_float_power_of_two(divisor, format, &exponent)) {
        plain[1] = constant(terms, mir_float_power_of_two(-exponent, format), format);
        return negate_if(terms, multiply(terms, plain, allowed), negated);
    }
    return negate_if(terms, make(terms, MIR_IEEE_DIVIDE, format, plain, 2), negated);
}

/* x if `sum` is x - addend. Otherwise no bits. */
static mir_value cancelled(mir_terms *terms, mir_value sum, mir_value addend)
{
    bool negated = false;
    const mir_term *inner = result_of(without_negation(terms, sum, &negated), MIR_IEEE_ADD);
    for (unsigned i = 0; inner && i < 2; i++)
        if (mir_identical(mir_unpack_float(terms, inner->args[i]),
                          negate_if(terms, addend, !negated)))
            return negate_if(terms, mir_unpack_float(terms, inner->args[!i]), negated);
    return (mir_value){0};
}

/* `a + b` where one of them makes the addition needless. Otherwise no bits. */
static mir_value needless_sum(mir_terms *terms, mir_value a, mir_value b, unsigned allowed)
{
    if (!is_defined(a) || !is_defined(b))
        return (mir_value){0};
    if (is_number(b, -0.0) || (is_number(b, 0) && allowed & MIR_ALLOW_NO_SIGNED_ZEROS))
        return a;
    if (allowed & MIR_ALLOW_NO_NANS && mir_identical(a, negate_if(terms, b, true)))
        return mir_integer(terms, a.bits, 0);
    return allowed & MIR_ALLOW_CANCELLING ? cancelled(terms, a, b) : (mir_value){0};
}

static mir_value add(mir_terms *terms, mir_value a, mir_value b, unsigned allowed)
{
    unsigned format = a.bits;
    if (mir_identical(a, b)) {
        mir_value two = constant(terms, mir_float_power_of_two(1, format), format);
        return multiply(terms, (mir_value[]){a, two}, allowed);
    }
    mir_value result = needless_sum(terms, a, b, allowed);
    if (result.bits || (result = needless_sum(terms, b, a, allowed)).bits)
        return result;
    bool negated = false;
    if (allowed & MIR_ALLOW_NO_SIGNED_ZEROS) {
        bool b_negated = false;
        mir_value plain_a = without_negation(terms, a, &negated);
        if (comes_before(without_negation(terms, b, &b_negated), plain_a))
            negated = b_negated;
    }
    mir_value args[2];
    args[0] = negate_if(terms, a, negated);
    args[1] = negate_if(terms, b, negated);
    put_in_order(args);
    return negate_if(terms, make(terms, MIR_IEEE_ADD, format, args, 2), negated);
}

static mir_value fused(mir_terms *terms, const mir_value *args, unsigned allowed)
{
    mir_value plain[3];
    bool negated = plain_factors(terms, args, plain);
    if (is_number(plain[1], 1))
        return add(terms, negate_if(terms, plain[0], negated), args[2], allowed);
    bool outside = negated && allowed & MIR_ALLOW_NO_SIGNED_ZEROS;
    plain[0] = negate_if(terms, plain[0], negated && !outside);
    plain[2] = negate_if(terms, args[2], outside);
    return negate_if(terms, make(terms, MIR_IEEE_FUSED_MULTIPLY_ADD, args[0].bits, plain, 3),
                     outside);
}

static const mir_term *either_word(mir_terms *terms, const mir_value *args, const mir_term *tie,
                                   uint32_t index)
{
    const mir_term *first = mir_word(args[0], index);
    mir_term draft = {.op = MIR_TERM_EITHER,
                      .width = first->width,
                      .count = 3,
                      .args = {tie, first, mir_word(args[1], index)}};
    return mir_intern_term(terms, &draft);
}

/* The result of a minimum or maximum when neither operand is less than the other. */
static mir_value tied(mir_terms *terms, const mir_value *args, const mir_term *tie,
                      unsigned allowed)
{
    if (!allows(allowed, MIR_ALLOW_NO_NANS | MIR_ALLOW_NO_SIGNED_ZEROS))
        return mir_choose(terms, make(terms, MIR_IEEE_TIE, 1, args, 2).word, args[0], args[1]);
    const mir_term *low = either_word(terms, args, tie, 0);
    return join_words(terms, low,
                      mir_word_count(args[0]) > 1 ? either_word(terms, args, tie, 1) : NULL);
}

static mir_value extreme(mir_terms *terms, bool is_maximum, const mir_value *args, unsigned allowed)
{
    mir_value ordered[2] = {args[0], args[1]};
    put_in_order(ordered);
    mir_value a = ordered[0];
    mir_value b = ordered[1];
    if (mir_identical(a, b))
        return a;
    mir_test test = {MIR_OUTCOME_LESS, false, !(allowed & MIR_ALLOW_NO_NANS)};
    const mir_term *less = mir_test_floats(terms, test, a.bits, a, b);
    const mir_term *greater = mir_test_floats(terms, test, a.bits, b, a);
    const mir_term *tie = mir_not(terms, mir_apply(terms, MIR_TERM_OR, less, greater));
    mir_value rest =
        mir_choose(terms, greater, is_maximum ? a : b, tied(terms, ordered, tie, allowed));
    return mir_choose(terms, less, is_maximum ? b : a, rest);
}

mir_value mir_float_operation(mir_terms *terms, mir_float_op op, mir_float_format format,
                              const mir_value *args, unsigned allowed)
{
    switch (op) {
    case MIR_FLOAT_NEGATE:
        return with_sign_bit(terms, args[0], MIR_TERM_XOR);
    case MIR_FLOAT_ABSOLUTE:
        return with_sign_bit(terms, args[0], MIR_TERM_AND);
    case MIR_FLOAT_SQUARE_ROOT:
        return make(terms, MIR_IEEE_SQUARE_ROOT, format, args, 1);
    case MIR_FLOAT_ROUND_TOWARDS_ZERO:
        if (result_of(args[0], MIR_IEEE_ROUND_TOWARDS_ZERO))
            return args[0];
        return make(terms, MIR_IEEE_ROUND_TOWARDS_ZERO, format, args, 1);
    case MIR_FLOAT_ADD:
    case MIR_FLOAT_SUBTRACT:
        return add(terms, args[0], negate_if(terms, args[1], op == MIR_FLOAT_SUBTRACT), allowed);
    case MIR_FLOAT_MULTIPLY:
        return multiply(terms, args, allowed);
    case MIR_FLOAT_DIVIDE:
        return divide(terms, args, allowed);
    case MIR_FLOAT_MINIMUM:
    case MIR_FLOAT_MAXIMUM:
        return extreme(terms, op == MIR_FLOAT_MAXIMUM, args, allowed);
    default:
        return fused(terms, args, allowed);
    }
}

/* Conversions. */

/* The most bits that the magnitude of a signed word can need. */
static unsigned magnitude_width(const mir_term *word)
{
    if (word->op == MIR_TERM_SIGN_EXTEND)
        return word->args[0]->width - 1U;
    uint64_t greatest = ~mir_known_zeros(word);
    return greatest >> 63 ? 63 : 64 - (unsigned)__builtin_clzll(greatest | 1);
}

/* The conversion from an integer that gave `value`, if it never rounds. Otherwise null. */
static const mir_term *exact_integer(mir_value value)
{
    const mir_term *conversion = result_of(value, MIR_IEEE_FROM_SIGNED);
    return conversion && mir_float_code_of(conversion).from == 64 &&
                   magnitude_width(conversion->args[0]) <= mir_precision(value.bits)
               ? conversion
               : NULL;
}

mir_value mir_convert_float(mir_terms *terms, mir_value value, mir_float_format to,
                            unsigned allowed)
{
    if (value.bits == to)
        return value;
    bool negated = false;
    value = without_negation(terms, value, &negated);
    mir_value result = is_defined(value) ? under_absolute(terms, value) : (mir_value){0};
    const mir_term *inner = result_of(value, MIR_IEEE_CONVERT);
    if (result.bits)
        result = with_sign_bit(terms, mir_convert_float(terms, result, to, allowed), MIR_TERM_AND);
    else if (inner && !inner->may_be_undefined &&
             (mir_float_code_of(inner).from < value.bits || allowed & MIR_ALLOW_EXCESS_PRECISION))
        result = mir_convert_float(terms, mir_unpack_float(terms, inner->args[0]), to, allowed);
    else if ((inner = exact_integer(value)))
        result =
            make(terms, MIR_IEEE_FROM_SIGNED, to, (mir_value[]){mir_scalar(inner->args[0])}, 1);
    else
        result = make(terms, MIR_IEEE_CONVERT, to, &value, 1);
    return negate_if(terms, result, negated);
}

/* The format that `value` was widened from, or its own. */
static unsigned narrowest_format(mir_terms *terms, mir_value value)
{
    bool negated = false;
    value = without_negation(terms, value, &negated);
    mir_value inner = under_absolute(terms, value);
    const mir_term *conversion = result_of(inner.bits ? inner : value, MIR_IEEE_CONVERT);
    unsigned from =
        conversion && is_defined(value) ? mir_float_code_of(conversion).from : value.bits;
    return from < value.bits ? from : value.bits;
}

/* The same for a constant, which may be as narrow as `least`. */
static unsigned format_to_hold(mir_terms *terms, mir_value value, unsigned least)
{
    mir_float_bits bits;
    if (!constant_bits(value, &bits))
        return narrowest_format(terms, value);
    mir_value narrow = mir_convert_float(terms, value, least, 0);
    return mir_identical(mir_convert_float(terms, narrow, value.bits, 0), value) ? least
                                                                                 : value.bits;
}

void mir_unwiden_floats(mir_terms *terms, mir_value *a, mir_value *b)
{
    unsigned first = narrowest_format(terms, *a);
    unsigned second = narrowest_format(terms, *b);
    unsigned least = first < second ? first : second;
    if (least == a->bits)
        return;
    first = format_to_hold(terms, *a, least);
    second = format_to_hold(terms, *b, least);
    *a = mir_convert_float(terms, *a, first > second ? first : second, 0);
    *b = mir_convert_float(terms, *b, a->bits, 0);
}

mir_value mir_float_of_integer(mir_terms *terms, mir_value integer, bool is_signed,
                               mir_float_format to)
{
    mir_value wide = mir_extend(terms, integer, 128, is_signed ? MIR_FILL_SIGN : MIR_FILL_ZERO);
    mir_value low = mir_scalar(wide.words[0]);
    if (mir_identical(wide, mir_extend(terms, low, 128, MIR_FILL_SIGN)))
        return make(terms, MIR_IEEE_FROM_SIGNED, to, &low, 1);
    if (mir_is_zero(wide.words[1]))
        return make(terms, MIR_IEEE_FROM_UNSIGNED, to, &low, 1);
    return make(terms, is_signed ? MIR_IEEE_FROM_SIGNED : MIR_IEEE_FROM_UNSIGNED, to, &wide, 1);
}

mir_value mir_integer_of_float(mir_terms *terms, mir_value value, bool is_signed, uint32_t bits)
{
    const mir_term *rounding = result_of(value, MIR_IEEE_ROUND_TOWARDS_ZERO);
    if (rounding)
        value = mir_unpack_float(terms, rounding->args[0]);
    value = mir_convert_float(terms, value, narrowest_format(terms, value), 0);
    mir_value wide =
        make(terms, is_signed ? MIR_IEEE_TO_SIGNED : MIR_IEEE_TO_UNSIGNED, 128, &value, 1);
    return mir_extend(terms, wide, bits, is_signed ? MIR_FILL_SIGN : MIR_FILL_ZERO);
}
