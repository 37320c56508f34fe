/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/lanes.h"

#include "core/ir/meaning.h"

/* 0 if it is no vector. */
static uint32_t lane_count(const mir_mode *mode)
{
    bool is_vector =
        mode->kind == MIR_MODE_VECTOR && mode->element && mode->element->precision >= 8;
    return is_vector ? mode->size / mode->element->size : 0;
}

static bool governs(const mir_mode *predicate, const mir_mode *vector)
{
    return lane_count(vector) && predicate->size && predicate->size * 8 % lane_count(vector) == 0;
}

static bool has_lanes_of_result(const mir_expr *unspec)
{
    for (unsigned i = 0; i < unspec->count; i++)
        if (unspec->args[i]->mode->size &&
            lane_count(unspec->args[i]->mode) != lane_count(unspec->mode))
            return false;
    return lane_count(unspec->mode) && unspec->count <= MIR_MOST_LANE_OPERANDS;
}

const mir_expr *mir_lane_operands(const mir_expr *expr)
{
    if (expr->count != 1)
        return NULL;
    const mir_expr *operand = expr->args[0];
    if (mir_is_unspec(expr, MIR_OP_EACH, 1))
        return operand->code == MIR_UNSPEC && has_lanes_of_result(operand) ? operand : NULL;
    bool fits = (mir_is_unspec(expr, MIR_OP_ACTIVE, 1) && governs(operand->mode, expr->mode)) ||
                (mir_is_unspec(expr, MIR_OP_PREDICATE, 1) && governs(expr->mode, operand->mode)) ||
                (mir_is_unspec(expr, MIR_OP_REINTERPRET, 1) && lane_count(expr->mode) &&
                 lane_count(operand->mode));
    return fits ? expr : NULL;
}

/* A scalar serves every lane. */
static mir_typed lane_of(mir_terms *terms, mir_typed vector, uint32_t lane)
{
    if (!lane_count(vector.mode))
        return vector;
    uint32_t bits = vector.mode->element->size * 8;
    return (mir_typed){mir_slice(terms, vector.value, lane * bits, bits), vector.mode->element};
}

static mir_value unknown_lane(mir_state *state, const mir_expr *unspec, const mir_typed *args,
                              uint32_t lane)
{
    mir_typed parts[MIR_MOST_LANE_OPERANDS];
    uint64_t name = mir_mix(mir_signature(unspec), unspec->mode->element->size);
    for (unsigned i = 0; i < unspec->count; i++) {
        parts[i] = lane_of(state->terms, args[i], lane);
        if (mir_is_undefined(mir_word(parts[i].value, 0)))
            return mir_slice(state->terms, (mir_value){0}, 0, unspec->mode->element->size * 8);
    }
    return mir_opaque(state, unspec, name, unspec->mode->element->size * 8, parts, unspec->count);
}

mir_value mir_compute_lanes(mir_state *state, const mir_expr *expr, const mir_typed *args)
{
    mir_terms *terms = state->terms;
    if (mir_is_unspec(expr, MIR_OP_REINTERPRET, 1))
        return mir_from_register(state, expr->mode,
                                 mir_as_in_register(state, args[0].mode, args[0].value));
    bool packs = !lane_count(expr->mode);
    bool unpacks = mir_is_unspec(expr, MIR_OP_ACTIVE, 1);
    uint32_t count = lane_count(packs ? args[0].mode : expr->mode);
    if (count == 0)
        mir_abandon(&state->environment->budget, MIR_CODE_IS_MALFORMED);
    uint32_t bits = mir_mode_bits(state, expr->mode);
    const mir_mode *predicate = packs ? expr->mode : args[0].mode;
    uint32_t share = predicate->kind == MIR_MODE_INT ? 1 : predicate->size * 8 / count;
    mir_spend(&state->environment->budget, count / 4);
    mir_builder builder;
    builder.bits = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        mir_value value;
        if (packs) {
            mir_value element = lane_of(terms, args[0], lane).value;
            const mir_term *is_zero =
                mir_relate(terms, MIR_TERM_EQUAL, element, mir_integer(terms, element.bits, 0));
            value = mir_scalar(mir_not(terms, is_zero));
        } else if (unpacks) {
            value = mir_slice(terms, args[0].value, lane * share, 1);
        } else {
            value = unknown_lane(state, expr->args[0], args, lane);
        }
        mir_append_value(terms, &builder,
                         packs ? mir_extend(terms, value, share, MIR_FILL_ZERO)
                               : mir_extend(terms, value, bits / count, MIR_FILL_SIGN));
    }
    return mir_extend(terms, mir_built(terms, &builder), bits, MIR_FILL_ZERO);
}
