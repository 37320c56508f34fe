/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/describe.h"

#include <inttypes.h>

#include "core/values/build.h"

enum { DEPTH_SHOWN = 5 };

typedef struct writer {
    mir_arena *arena;
    const mir_machine *machine;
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

static const char *variable(const writer *out, const mir_term *term)
{
    switch (term->source) {
    case MIR_SOURCE_ENTRY:
    case MIR_SOURCE_FRAME:
        if (term->detail >= out->machine->register_count)
            return mir_format(out->arena, "entry %%%u", term->detail - out->machine->virtual_bias);
        return mir_format(out->arena, "entry %s", out->machine->registers[term->detail].name);
    case MIR_SOURCE_RESULT:
        return mir_format(out->arena, "result of insn %u", term->detail);
    case MIR_SOURCE_SYMBOL:
        if (term->origin->code == MIR_SYMBOL)
            return mir_format(out->arena, "&%s", term->origin->name);
        return mir_format(out->arena, "&L%" PRId64, term->origin->number);
    case MIR_SOURCE_JOIN:
        return mir_format(out->arena, "value into bb%u", term->detail);
    default:
        return "base";
    }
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
    default:
        break;
    }
    static const char *const names[MIR_TERM_CONVERT + 1] = {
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

static const char *function_name(const mir_term *term)
{
    static const char *const names[MIR_TERM_CONVERT + 1] = {
        [MIR_TERM_OPAQUE] = "mix",          [MIR_TERM_SYMMETRIC] = "mix",
        [MIR_TERM_CONCAT] = "concat",       [MIR_TERM_MULTIPLY_HIGH] = "umul_highpart",
        [MIR_TERM_ROTATE_LEFT] = "rotate",  [MIR_TERM_BYTE_SWAP] = "bswap",
        [MIR_TERM_COUNT_ONES] = "popcount", [MIR_TERM_LEADING_ZEROS] = "clz",
        [MIR_TERM_TRAILING_ZEROS] = "ctz",  [MIR_TERM_SELECT] = "if_then_else",
        [MIR_TERM_FLAGS] = "compare",       [MIR_TERM_CONVERT] = "float_convert",
    };
    if (!term->origin)
        return term->op == MIR_TERM_OPAQUE && term->number == MIR_HIGH ? "high" : names[term->op];
    if (term->origin->code == MIR_UNSPEC || term->origin->code == MIR_UNSPEC_VOLATILE ||
        term->origin->code == MIR_OPAQUE)
        return term->origin->name;
    return mir_code_name(term->origin->code);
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
    if (term->op == MIR_TERM_VARIABLE)
        return variable(out, term);
    if (depth-- == 0)
        return "...";
    const mir_term *first = term->args[0];
    const mir_term *second = term->args[1];
    if (term->width == 1 && mir_atom_of(term) != term && infix_name(first, true))
        return infix(out, first, infix_name(first, true), depth, nested);
    if (infix_name(term, false))
        return infix(out, term, infix_name(term, false), depth, nested);
    if (term->op == MIR_TERM_LOAD)
        return mir_format(out->arena, "mem%u[%s]", term->width,
                          describe(out, second, depth, false));
    const char *text = describe(out, first, depth, false);
    if (term->op == MIR_TERM_EXTRACT && term->number == 0)
        return mir_format(out->arena, "low%u(%s)", term->width, text);
    if (term->op == MIR_TERM_EXTRACT)
        return mir_format(out->arena, "bits%u..%u(%s)", (unsigned)term->number,
                          (unsigned)term->number + term->width - 1, text);
    if (term->op == MIR_TERM_SIGN_EXTEND)
        return mir_format(out->arena, "sign_extend(%s)", text);
    if (term->op == MIR_TERM_CONCAT && mir_is_constant(second) && second->number == 0)
        return mir_format(out->arena, "zero_extend(%s)", text);
    for (unsigned i = 1; i < term->count; i++)
        text = mir_format(out->arena, "%s, %s", text, describe(out, term->args[i], depth, false));
    return mir_format(out->arena, "%s(%s)", function_name(term), text);
}

const char *mir_describe(mir_arena *arena, const mir_machine *machine, const mir_term *term)
{
    writer out = {arena, machine};
    return describe(&out, term, DEPTH_SHOWN, false);
}
