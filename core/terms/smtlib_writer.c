/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/terms/smtlib_writer.h"

#include <inttypes.h>

#include "core/terms/operation.h"

void mir_smt_line(mir_smt_writer *out, const char *line)
{
    for (; *line; line++)
        *MIR_PUSH(out->terms->arena, &out->text) = *line;
    *MIR_PUSH(out->terms->arena, &out->text) = '\n';
}

const char *mir_smt_new_name(mir_smt_writer *out, char letter)
{
    return MIR_SMT(out, "%c%u", letter, out->names++);
}

const char *mir_smt_declare(mir_smt_writer *out, unsigned width)
{
    const char *name = mir_smt_new_name(out, 'x');
    mir_smt_line(out, MIR_SMT(out, "(declare-const %s (_ BitVec %u))", name, width));
    return name;
}

/* Z3 4.8 takes several times as long if this is a define-fun. */
const char *mir_smt_define(mir_smt_writer *out, unsigned width, const char *expression)
{
    const char *name = mir_smt_declare(out, width);
    mir_smt_line(out, MIR_SMT(out, "(assert (= %s %s))", name, expression));
    return name;
}

const char *mir_smt_number(mir_smt_writer *out, unsigned width, uint64_t value)
{
    return MIR_SMT(out, "(_ bv%" PRIu64 " %u)", value & mir_mask(width), width);
}

const char *mir_smt_bits(mir_smt_writer *out, const char *whole, unsigned low, unsigned width)
{
    return MIR_SMT(out, "((_ extract %u %u) %s)", low + width - 1, low, whole);
}

const char *mir_smt_resize(mir_smt_writer *out, const char *value, unsigned from, unsigned to)
{
    if (to > from)
        return MIR_SMT(out, "((_ zero_extend %u) %s)", to - from, value);
    return to < from ? mir_smt_bits(out, value, 0, to) : value;
}

const char *mir_smt_mask(mir_smt_writer *out, const char *truth, unsigned width)
{
    return MIR_SMT(out, "(ite %s %s %s)", truth, mir_smt_number(out, width, UINT64_MAX),
                   mir_smt_number(out, width, 0));
}

const char *mir_smt_is_nonzero(mir_smt_writer *out, const char *value, unsigned width)
{
    return MIR_SMT(out, "(distinct %s %s)", value, mir_smt_number(out, width, 0));
}

const char *mir_smt_undefined(mir_smt_writer *out, mir_smt_value value)
{
    return value.undefined ? value.undefined : mir_smt_number(out, value.width, 0);
}

const char *mir_smt_unknown(mir_smt_writer *out, uint64_t key, unsigned width,
                            const mir_smt_value *args, unsigned count)
{
    const char *sorts = "";
    const char *values = "";
    for (unsigned i = 0; i < count; i++) {
        sorts = MIR_SMT(out, "%s%s(_ BitVec %u)", sorts, i ? " " : "", args[i].width);
        values = MIR_SMT(out, "%s %s", values, args[i].value);
    }
    const char *name = mir_map_get(&out->functions, key).constant;
    if (!name) {
        name = mir_smt_new_name(out, 'f');
        mir_map_at(out->terms->arena, &out->functions, key)->constant = name;
        mir_smt_line(out, MIR_SMT(out, "(declare-fun %s (%s) (_ BitVec %u))", name, sorts, width));
    }
    return count ? MIR_SMT(out, "(%s%s)", name, values) : name;
}

const char *mir_smt_flags(mir_smt_writer *out, const mir_term *term, const mir_smt_value *args,
                          const char *const *tested)
{
    const char *flags =
        mir_smt_unknown(out, mir_function_name(term), term->width - MIR_TESTED_FLAGS, args, 2);
    for (unsigned i = MIR_TESTED_FLAGS; i-- > 0;)
        flags = MIR_SMT(out, "(concat %s %s)", flags, mir_smt_mask(out, tested[i], 1));
    return flags;
}
