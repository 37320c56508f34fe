/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/saturate.h"

/* The exact result, as a signed number of `wide` bits. */
static mir_value exact_result(mir_terms *terms, const mir_expr *expr, uint32_t wide, mir_fill fill,
                              const mir_typed *args)
{
    static const struct {
        const char *name;
        mir_op op;
    } binary[] = {{"plus", MIR_TERM_ADD},
                  {"minus", MIR_TERM_SUBTRACT},
                  {"mult", MIR_TERM_MULTIPLY},
                  {"div", MIR_TERM_DIVIDE}};
    const char *name = expr->name + strlen("ss_");
    mir_value a = mir_extend(terms, args[0].value, wide, fill);
    mir_value negated = mir_arithmetic(terms, MIR_TERM_SUBTRACT, mir_integer(terms, wide, 0), a);
    if (expr->count == 1 && strcmp(name, "abs") == 0)
        return mir_choose(terms, mir_piece(terms, a, wide - 1, 1), negated, a);
    if (expr->count == 1)
        return strcmp(name, "neg") == 0 ? negated : a;
    if (strcmp(name, "ashift") == 0) {
        const mir_term *count = mir_resize(terms, mir_word(args[1].value, 0), 64, MIR_FILL_ZERO);
        const mir_term *most = mir_constant(terms, 64, args[0].value.bits);
        count = mir_select(terms, mir_apply(terms, MIR_TERM_BELOW, count, most), count, most);
        return mir_arithmetic(terms, MIR_TERM_SHIFT_LEFT, a, mir_scalar(count));
    }
    for (size_t i = 0; i < sizeof binary / sizeof *binary; i++)
        if (strcmp(name, binary[i].name) == 0)
            return mir_arithmetic(terms, binary[i].op, a,
                                  mir_extend(terms, args[1].value, wide, fill));
    return (mir_value){0};
}

mir_value mir_saturate(mir_terms *terms, const mir_expr *expr, uint32_t bits, const mir_typed *args)
{
    bool is_signed = expr->name[0] == 's';
    mir_fill fill = is_signed ? MIR_FILL_SIGN : MIR_FILL_ZERO;
    uint32_t wide = 2 * args[0].value.bits + 8;
    if (bits > 64 || args[0].value.bits > 128 || args[0].value.bits < bits)
        return (mir_value){0};
    if (wide > 64)
        wide = (wide + 63) / 64 * 64;
    mir_value exact = exact_result(terms, expr, wide, fill, args);
    if (!exact.bits)
        return exact;
    uint64_t greatest = mir_mask(bits - is_signed);
    mir_value bounds[] = {mir_scalar(mir_constant(terms, bits, is_signed ? greatest + 1 : 0)),
                          mir_scalar(mir_constant(terms, bits, greatest))};
    mir_value low = mir_slice(terms, exact, 0, bits);
    const mir_term *fits =
        mir_relate(terms, MIR_TERM_EQUAL, exact, mir_extend(terms, low, wide, fill));
    return mir_choose(
        terms, fits, low,
        mir_choose(terms, mir_piece(terms, exact, wide - 1, 1), bounds[0], bounds[1]));
}
