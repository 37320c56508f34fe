/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The SMT-LIB definitions of the floating operations. SMT-LIB has one NaN and no way from a float
   to its bits, so the bits of a result are a new constant that converts to it. */
#include "core/terms/ieee.h"
#include "core/terms/smtlib_writer.h"

static const char *float_of_bits(mir_smt_writer *out, const char *bits, unsigned format)
{
    unsigned exponent = mir_exponent_width(format);
    return MIR_SMT(out, "(fp %s %s %s)", mir_smt_bits(out, bits, format - 1, 1),
                   mir_smt_bits(out, bits, format - 1 - exponent, exponent),
                   mir_smt_bits(out, bits, 0, mir_precision(format) - 1));
}

static const char *power_of_two(mir_smt_writer *out, int exponent, unsigned format)
{
    mir_float_bits bits = mir_float_power_of_two(exponent, format);
    const char *both = MIR_SMT(out, "(concat %s %s)", mir_smt_number(out, 64, bits.words[1]),
                               mir_smt_number(out, 64, bits.words[0]));
    return float_of_bits(out, both, format);
}

static const char *conversion(mir_smt_writer *out, const char *name, unsigned to, const char *value)
{
    return MIR_SMT(out, "((_ %s %u %u) RNE %s)", name, mir_exponent_width(to), mir_precision(to),
                   value);
}

static const char *rounded_result(mir_smt_writer *out, mir_float_code code, const char *const *x)
{
    switch (code.op) {
    case MIR_IEEE_ADD:
        return MIR_SMT(out, "(fp.add RNE %s %s)", x[0], x[1]);
    case MIR_IEEE_MULTIPLY:
        return MIR_SMT(out, "(fp.mul RNE %s %s)", x[0], x[1]);
    case MIR_IEEE_DIVIDE:
        return MIR_SMT(out, "(fp.div RNE %s %s)", x[0], x[1]);
    case MIR_IEEE_FUSED_MULTIPLY_ADD:
        return MIR_SMT(out, "(fp.fma RNE %s %s %s)", x[0], x[1], x[2]);
    case MIR_IEEE_SQUARE_ROOT:
        return MIR_SMT(out, "(fp.sqrt RNE %s)", x[0]);
    case MIR_IEEE_ROUND_TOWARDS_ZERO:
        return MIR_SMT(out, "(fp.roundToIntegral RTZ %s)", x[0]);
    default:
        return conversion(out, code.op == MIR_IEEE_FROM_UNSIGNED ? "to_fp_unsigned" : "to_fp",
                          code.to, x[0]);
    }
}

static mir_smt_value word_of_float(mir_smt_writer *out, const mir_term *term, const char *number)
{
    mir_float_code code = mir_float_code_of(term);
    const char *bits = mir_smt_declare(out, code.to);
    const char *decoded = float_of_bits(out, bits, code.to);
    const char *is_nan = MIR_SMT(out, "(fp.isNaN %s)", decoded);
    mir_smt_line(out, MIR_SMT(out, "(assert (= %s %s))", decoded, number));
    mir_smt_line(out, MIR_SMT(out, "(assert (=> %s (= %s #b1)))", is_nan,
                              mir_smt_bits(out, bits, mir_precision(code.to) - 2, 1)));
    if (code.to == 80) {
        const char *is_normal = mir_smt_is_nonzero(out, mir_smt_bits(out, bits, 64, 15), 15);
        mir_smt_line(out, MIR_SMT(out, "(assert (= %s %s))", mir_smt_bits(out, bits, 63, 1),
                                  mir_smt_mask(out, is_normal, 1)));
    }
    const char *loose =
        mir_smt_number(out, term->width, mir_loose_nan_bits(code.to).words[code.word]);
    return (mir_smt_value){
        mir_smt_bits(out, bits, 64U * code.word, term->width),
        MIR_SMT(out, "(ite %s %s %s)", is_nan, loose, mir_smt_number(out, term->width, 0)),
        term->width};
}

static const char *word_of_integer(mir_smt_writer *out, const mir_term *term, const char *number,
                                   const char *unknown)
{
    mir_float_code code = mir_float_code_of(term);
    bool is_signed = code.op == MIR_IEEE_TO_SIGNED;
    const char *in_range =
        MIR_SMT(out, "(fp.lt (fp.neg %s) %s %s)", power_of_two(out, is_signed ? 127 : 0, code.from),
                number, power_of_two(out, is_signed ? 127 : 128, code.from));
    const char *whole = MIR_SMT(out, "((_ fp.to_%cbv 128) RTZ %s)", is_signed ? 's' : 'u', number);
    return MIR_SMT(out, "(ite %s %s %s)", in_range, mir_smt_bits(out, whole, 64U * code.word, 64),
                   unknown);
}

static const char *compare(mir_smt_writer *out, const mir_term *term, const mir_smt_value *args,
                           const char *const *x)
{
    mir_float_code code = mir_float_code_of(term);
    const char *outcomes[] = {MIR_SMT(out, "(fp.lt %s %s)", x[0], x[1]),
                              MIR_SMT(out, "(fp.eq %s %s)", x[0], x[1]),
                              MIR_SMT(out, "(fp.gt %s %s)", x[0], x[1]),
                              MIR_SMT(out, "(or (fp.isNaN %s) (fp.isNaN %s))", x[0], x[1])};
    if (term->op == MIR_TERM_FLOAT_FLAGS) {
        const char *tested[] = {[MIR_FLAG_UNORDERED] = outcomes[3],
                                [MIR_FLAG_EQUAL] = outcomes[1],
                                [MIR_FLAG_LESS] = outcomes[0],
                                [MIR_FLAG_BELOW] = outcomes[0]};
        return mir_smt_flags(out, term, args, tested);
    }
    const char *holds = "false";
    for (unsigned i = 0; i < 4; i++)
        if (code.outcomes >> i & 1)
            holds = MIR_SMT(out, "(or %s %s)", holds, outcomes[i]);
    /* Where NaNs do not matter they compare as equal, so that there are only three outcomes. */
    if (code.no_nans && code.outcomes & MIR_OUTCOME_EQUAL)
        holds = MIR_SMT(out, "(or %s %s)", holds, outcomes[3]);
    return mir_smt_mask(out, holds, 1);
}

static mir_smt_value compute(mir_smt_writer *out, const mir_term *term, const mir_smt_value *args,
                             const char *const *numbers)
{
    mir_float_code code = mir_float_code_of(term);
    if (term->op != MIR_TERM_FLOAT)
        return (mir_smt_value){compare(out, term, args, numbers), NULL, term->width};
    if (code.op < MIR_IEEE_TO_SIGNED)
        return word_of_float(out, term, rounded_result(out, code, numbers));
    const char *value =
        mir_smt_unknown(out, mir_function_name(term), term->width, args, term->count);
    if (code.op != MIR_IEEE_TIE)
        value = word_of_integer(out, term, numbers[0], value);
    return (mir_smt_value){value, NULL, term->width};
}

mir_smt_value mir_smt_float_operation(mir_smt_writer *out, const mir_term *term,
                                      const mir_smt_value *args)
{
    mir_float_code code = mir_float_code_of(term);
    const char *numbers[MIR_MAX_TERM_ARGUMENTS] = {"", "", ""};
    const char *spoiled = "";
    for (unsigned i = 0; i < term->count; i++) {
        const char *bits = args[i].value;
        if (args[i].undefined)
            bits = mir_smt_define(out, code.from,
                                  MIR_SMT(out, "(bvand %s (bvnot %s))", bits, args[i].undefined));
        numbers[i] = mir_takes_floats(code) ? float_of_bits(out, bits, code.from) : bits;
        const char *is_nan =
            mir_takes_floats(code) ? MIR_SMT(out, "(fp.isNaN %s)", numbers[i]) : "false";
        if (args[i].undefined)
            spoiled = MIR_SMT(out, "%s (and %s (not %s))", spoiled,
                              mir_smt_is_nonzero(out, args[i].undefined, code.from), is_nan);
        if (code.no_nans)
            spoiled = MIR_SMT(out, "%s %s", spoiled, is_nan);
    }
    mir_smt_value result = compute(out, term, args, numbers);
    if (*spoiled)
        result.undefined =
            MIR_SMT(out, "(bvor %s %s)", mir_smt_undefined(out, result),
                    mir_smt_mask(out, MIR_SMT(out, "(or false%s)", spoiled), term->width));
    return result;
}
