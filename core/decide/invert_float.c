/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/invert_float.h"

#include <float.h>
#include <math.h>

static mir_float_bits negated(mir_float_bits bits, unsigned format)
{
    bits.words[(format - 1) / 64] ^= (uint64_t)1 << (format - 1) % 64;
    return bits;
}

mir_float_bits mir_ordinary_float(mir_model *model, unsigned format)
{
    mir_float_bits bits = mir_float_power_of_two((int)mir_random(model, 9) - 3, format);
    unsigned fraction = mir_precision(format) - 1;
    bits.words[0] |= mir_random(model, 0) & mir_mask(fraction);
    if (fraction > 64)
        bits.words[1] |= mir_random(model, 0) & mir_mask(fraction - 64);
    return mir_random(model, 3) ? bits : negated(bits, format);
}

mir_float_bits mir_special_float(mir_model *model, unsigned format)
{
    static const double numbers[] = {
        0,      NAN,    INFINITY, 1,       2,       0.5,          3,       0.1,    0x1p24, 0x1p31,
        0x1p32, 0x1p53, 0x1p63,   FLT_MAX, FLT_MIN, FLT_TRUE_MIN, DBL_MAX, DBL_MIN};
    /* The first few matter most. */
    uint64_t choices =
        mir_random(model, 3) ? 2 + mir_random(model, 3) : sizeof numbers / sizeof *numbers;
    mir_float_bits bits = mir_float_bits_of(numbers[mir_random(model, choices)], format);
    return mir_random(model, 2) ? bits : negated(bits, format);
}

static mir_float_bits operand_bits(const mir_operands *operands, unsigned index)
{
    return (mir_float_bits){{operands->low[index].value, operands->high[index].value}};
}

/* Both words of the result of an operation. */
static mir_float_bits result_of(mir_float_code code, unsigned count, const mir_operands *operands)
{
    mir_float_bits result = {{0, 0}};
    for (code.word = 0; code.word * 64 < code.to; code.word++) {
        mir_term draft = {.op = MIR_TERM_FLOAT, .count = count, .number = mir_encode_float(code)};
        result.words[code.word] = mir_operate_on_floats(&draft, operands, 0).value;
    }
    return result;
}

static mir_float_bits calculate(mir_ieee_op op, unsigned from, unsigned to, mir_float_bits a,
                                mir_float_bits b)
{
    mir_operands operands = {.low = {{a.words[0], 0}, {b.words[0], 0}},
                             .high = {{a.words[1], 0}, {b.words[1], 0}}};
    return result_of((mir_float_code){.op = op, .from = from, .to = to}, 2, &operands);
}

static mir_float_bits invert_operation(mir_model *model, const mir_term *term, unsigned index,
                                       uint64_t wanted)
{
    mir_float_code code = mir_float_code_of(term);
    unsigned format = code.from;
    mir_operands operands = mir_operands_in(model, term);
    mir_float_bits result = result_of(code, term->count, &operands);
    result.words[code.word] = wanted;
    mir_float_bits other = operand_bits(&operands, !index);
    switch (code.op) {
    case MIR_IEEE_ADD:
        return calculate(MIR_IEEE_ADD, format, format, result, negated(other, format));
    case MIR_IEEE_MULTIPLY:
        return calculate(MIR_IEEE_DIVIDE, format, format, result, other);
    case MIR_IEEE_DIVIDE:
        return index ? calculate(MIR_IEEE_DIVIDE, format, format, other, result)
                     : calculate(MIR_IEEE_MULTIPLY, format, format, result, other);
    case MIR_IEEE_FUSED_MULTIPLY_ADD:
        operands.low[2].value = negated(result, format).words[0];
        operands.high[2].value = negated(result, format).words[1];
        return index == 2 ? negated(result_of(code, 3, &operands), format)
                          : mir_ordinary_float(model, format);
    case MIR_IEEE_SQUARE_ROOT:
        return calculate(MIR_IEEE_MULTIPLY, format, format, result, result);
    case MIR_IEEE_FROM_SIGNED:
    case MIR_IEEE_FROM_UNSIGNED:
        return calculate(MIR_IEEE_TO_SIGNED, code.to, 128, result, result);
    case MIR_IEEE_TO_SIGNED:
    case MIR_IEEE_TO_UNSIGNED:
        /* Often only the low half is wanted. */
        if (mir_random(model, 2))
            result.words[0] = (uint64_t)mir_signed(result.words[0], 32);
        result.words[1] = 0;
        return calculate(MIR_IEEE_FROM_SIGNED, 64, format, result, result);
    default:
        return calculate(MIR_IEEE_CONVERT, code.to, format, result, result);
    }
}

enum { CANDIDATES_TRIED = 12 };

static mir_float_bits invert_test(mir_model *model, const mir_term *term, unsigned index,
                                  uint64_t wanted)
{
    unsigned format = mir_float_code_of(term).from;
    mir_operands operands = mir_operands_in(model, term);
    mir_float_bits other = operand_bits(&operands, !index);
    mir_float_bits candidate = other;
    for (unsigned tried = 0; tried < CANDIDATES_TRIED; tried++) {
        mir_float_bits random = mir_ordinary_float(model, format);
        if (tried < 3)
            candidate = calculate(MIR_IEEE_ADD, format, format, other, random);
        else if (tried == 3)
            candidate = other;
        else if (tried < 8)
            candidate = calculate(MIR_IEEE_MULTIPLY, format, format, other, random);
        else
            candidate =
                tried == 8 ? mir_float_bits_of(NAN, format) : mir_special_float(model, format);
        operands.low[index] = (mir_bits){candidate.words[0], 0};
        operands.high[index] = (mir_bits){candidate.words[1], 0};
        mir_bits result = mir_operate_on_floats(term, &operands, 0);
        if (!result.undefined && ((result.value ^ wanted) & mir_mask(MIR_TESTED_FLAGS)) == 0)
            break;
    }
    return candidate;
}

mir_float_bits mir_invert_float(mir_model *model, const mir_term *term, unsigned index,
                                uint64_t wanted)
{
    model->decider->work += 8;
    return (term->op == MIR_TERM_FLOAT ? invert_operation : invert_test)(model, term, index,
                                                                         wanted);
}
