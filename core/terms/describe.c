/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/terms/describe.h"

#include <inttypes.h>

#include "core/terms/build.h"
#include "core/terms/ieee.h"

enum { DEPTH_SHOWN = 5 };

typedef struct writer {
    mir_arena *arena;
    const char *(*leaf)(void *context, const mir_term *term);
    void *context;
} writer;

static const char *describe(const writer *out, const mir_term *term, int depth, bool nested);

static const char *constant(const writer *out, const mir_term *term)
{
    int64_t value =
        term->width == 1 ? (int64_t)term->number : mir_signed(term->number, term->width);
    if (value > -100000 && value < 100000)
        return mir_format(out->arena, "%" PRId64, value);
    return mir_format(out->arena, "0x%" PRIx64, term->number);
}

static const char *float_test_name(const mir_term *term, bool negated)
{
    static const char *const names[] = {"", "<.", "==.", "<=.", ">.", "<>.", ">=.", "ordered with"};
    static const char *const negations[] = {"",    "!<.",  "!=.",  "!<=.",
                                            "!>.", "!<>.", "!>=.", "unordered with"};
    return (negated ? negations : names)[mir_float_code_of(term).outcomes];
}

static const char *infix_name(const mir_term *term, bool negated)
{
    switch (term->op) {
    case MIR_TERM_EQUAL:
        return negated ? "!=" : "==";
    case MIR_TERM_LESS:
        return negated ? ">=" : "<";
    case MIR_TERM_BELOW:
        return negated ? ">=u" : "<u";
    case MIR_TERM_FLOAT_TEST:
        return float_test_name(term, negated);
    default:
        break;
    }
    static const char *const names[MIR_TERM_EITHER + 1] = {
        [MIR_TERM_ADD] = "+",
        [MIR_TERM_MULTIPLY] = "*",
        [MIR_TERM_AND] = "&",
        [MIR_TERM_OR] = "|",
        [MIR_TERM_XOR] = "^",
        [MIR_TERM_SUBTRACT] = "-",
        [MIR_TERM_DIVIDE] = "/",
        [MIR_TERM_DIVIDE_UNSIGNED] = "/u",
        [MIR_TERM_SHIFT_LEFT] = "<<",
        [MIR_TERM_SHIFT_RIGHT] = ">>u",
        [MIR_TERM_SHIFT_RIGHT_SIGNED] = ">>",
    };
    return negated ? NULL : names[term->op];
}

static const char *float_name(const writer *out, const mir_term *term)
{
    static const char *const names[] = {
        [MIR_IEEE_ADD] = "fadd",
        [MIR_IEEE_MULTIPLY] = "fmul",
        [MIR_IEEE_DIVIDE] = "fdiv",
        [MIR_IEEE_FUSED_MULTIPLY_ADD] = "fma",
        [MIR_IEEE_SQUARE_ROOT] = "sqrt",
        [MIR_IEEE_ROUND_TOWARDS_ZERO] = "ftrunc",
        [MIR_IEEE_CONVERT] = "float_convert",
        [MIR_IEEE_FROM_SIGNED] = "float",
        [MIR_IEEE_FROM_UNSIGNED] = "unsigned_float",
        [MIR_IEEE_TO_SIGNED] = "fix",
        [MIR_IEEE_TO_UNSIGNED] = "unsigned_fix",
        [MIR_IEEE_TIE] = "takes_first",
    };
    mir_float_code code = mir_float_code_of(term);
    return mir_format(out->arena, "%s%s", names[code.op], code.word ? ".high" : "");
}

static const char *function_name(const writer *out, const mir_term *term)
{
    static const char *const names[MIR_TERM_EITHER + 1] = {
        [MIR_TERM_CONCAT] = "concat",        [MIR_TERM_SIGN_EXTEND] = "sign_extend",
        [MIR_TERM_SELECT] = "if_then_else",  [MIR_TERM_MULTIPLY_HIGH] = "umul_highpart",
        [MIR_TERM_ROTATE_LEFT] = "rotate",   [MIR_TERM_BYTE_SWAP] = "bswap",
        [MIR_TERM_COUNT_ONES] = "popcount",  [MIR_TERM_LEADING_ZEROS] = "clz",
        [MIR_TERM_TRAILING_ZEROS] = "ctz",   [MIR_TERM_DIFFERS] = "differs",
        [MIR_TERM_STORE] = "store",          [MIR_TERM_STORE_BLOCK] = "store_block",
        [MIR_TERM_FLAGS] = "compare",        [MIR_TERM_PAIR] = "concat",
        [MIR_TERM_FLOAT_FLAGS] = "fcompare", [MIR_TERM_EITHER] = "either",
    };
    if (term->op == MIR_TERM_OPAQUE)
        return out->leaf(out->context, term);
    return term->op == MIR_TERM_FLOAT ? float_name(out, term) : names[term->op];
}

static bool is_sign_bit(const mir_term *term)
{
    return term->op == MIR_TERM_EXTRACT && term->number + 1 == term->args[0]->width;
}

static const char *infix(const writer *out, const mir_term *term, const char *name, int depth,
                         bool nested)
{
    const mir_term *right = term->args[1];
    const char *second = describe(out, right, depth, true);
    if (term->op == MIR_TERM_ADD && mir_is_constant(right) && second[0] == '-') {
        name = "-";
        second++;
    }
    return mir_format(out->arena, nested ? "(%s %s %s)" : "%s %s %s",
                      describe(out, term->args[0], depth, true), name, second);
}

static const char *describe(const writer *out, const mir_term *term, int depth, bool nested)
{
    if (term->op == MIR_TERM_CONSTANT)
        return constant(out, term);
    if (term->op == MIR_TERM_UNDEFINED)
        return "undefined";
    if (term->count == 0)
        return out->leaf(out->context, term);
    if (depth-- == 0)
        return "...";
    const mir_term *first = term->args[0];
    const mir_term *second = term->args[1];
    if (is_sign_bit(mir_atom_of(term)))
        return mir_format(out->arena, nested ? "(%s %s 0)" : "%s %s 0",
                          describe(out, mir_atom_of(term)->args[0], depth, true),
                          mir_atom_of(term) == term ? "<" : ">=");
    if (term->width == 1 && mir_atom_of(term) != term && infix_name(first, true))
        return infix(out, first, infix_name(first, true), depth, nested);
    if (infix_name(term, false))
        return infix(out, term, infix_name(term, false), depth, nested);
    if (term->op == MIR_TERM_LOAD)
        return mir_format(out->arena, "mem%u[%s]", term->width,
                          describe(out, second, depth, false));
    if (term->op == MIR_TERM_LOAD_BLOCK)
        return mir_format(out->arena, "block[%s]", describe(out, second, depth, false));
    const char *text = describe(out, first, depth, false);
    if (term->op == MIR_TERM_EXTRACT && term->number == 0)
        return mir_format(out->arena, "low%u(%s)", term->width, text);
    if (term->op == MIR_TERM_EXTRACT)
        return mir_format(out->arena, "bits%u..%u(%s)", (unsigned)term->number,
                          (unsigned)term->number + term->width - 1, text);
    if (term->op == MIR_TERM_CONCAT && mir_is_zero(second))
        return mir_format(out->arena, "zero_extend(%s)", text);
    for (unsigned i = 1; i < term->count; i++)
        text = mir_format(out->arena, "%s, %s", text, describe(out, term->args[i], depth, false));
    return mir_format(out->arena, "%s(%s)", function_name(out, term), text);
}

const char *mir_describe_term(mir_arena *arena, const mir_term *term,
                              const char *(*leaf)(void *context, const mir_term *term),
                              void *context)
{
    writer out = {arena, leaf, context};
    return describe(&out, term, DEPTH_SHOWN, false);
}
