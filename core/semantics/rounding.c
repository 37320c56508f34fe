/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/rounding.h"

#include "core/ir/notes.h"

static const mir_term *sign_of(mir_terms *terms, mir_value value)
{
    return mir_piece(terms, value, value.bits - 1, 1);
}

static const mir_term *rounds_downward(mir_terms *terms)
{
    mir_term mode = {.op = MIR_TERM_VARIABLE,
                     .width = 1,
                     .traits = MIR_TRAIT_VARYING,
                     .number = mir_mix(MIR_SOURCE_ROUNDING, 0),
                     .source = MIR_SOURCE_ROUNDING};
    return mir_intern_term(terms, &mode);
}

/* GCC folds an exact sum of constants whatever the mode, and x + x has the sign of x. */
static bool depends_on_mode(mir_float_op op, const mir_value *operands)
{
    if (op != MIR_FLOAT_ADD && op != MIR_FLOAT_SUBTRACT)
        return false;
    if (mir_is_constant(mir_top_word(operands[0])) && mir_is_constant(mir_top_word(operands[1])))
        return false;
    return op == MIR_FLOAT_SUBTRACT || !mir_identical(operands[0], operands[1]);
}

mir_value mir_round_dynamically(mir_state *state, mir_float_op op, const mir_value *operands,
                                mir_value nearest)
{
    mir_terms *terms = state->terms;
    const mir_function *old = state->environment->space.functions[MIR_OLD];
    if (!nearest.bits || !depends_on_mode(op, operands) ||
        (old->licences & MIR_LICENCE_NO_SIGNED_ZEROS) ||
        !mir_function_note(old, MIR_NOTE_DYNAMIC_ROUNDING))
        return nearest;
    uint32_t top = nearest.bits - 1;
    const mir_term *second = sign_of(terms, operands[1]);
    const mir_term *has_negative =
        mir_apply(terms, MIR_TERM_OR, sign_of(terms, operands[0]),
                  op == MIR_FLOAT_SUBTRACT ? mir_not(terms, second) : second);
    const mir_term *is_zero = mir_relate(terms, MIR_TERM_EQUAL, mir_slice(terms, nearest, 0, top),
                                         mir_integer(terms, top, 0));
    const mir_term *gains_sign = mir_apply(terms, MIR_TERM_AND, rounds_downward(terms),
                                           mir_apply(terms, MIR_TERM_AND, is_zero, has_negative));
    return mir_insert(
        terms, nearest, top,
        mir_scalar(mir_apply(terms, MIR_TERM_OR, sign_of(terms, nearest), gains_sign)));
}
