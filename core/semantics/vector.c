/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/semantics/vector.h"

#include "core/semantics/compute.h"

static const mir_mode *element_mode(const mir_mode *mode)
{
    return mode->kind == MIR_MODE_VECTOR ? mode->element : mode;
}

/* 0 if the elements are not whole bytes. */
static uint32_t element_count(const mir_mode *mode)
{
    const mir_mode *element = element_mode(mode);
    if (!element || element->precision < 8 || element->size == 0 || mode->size % element->size)
        return 0;
    return mode->size / element->size;
}

static bool is_regular(const mir_expr *expr, uint32_t count)
{
    const mir_expr *first = expr->args[0];
    if (expr->code == MIR_VEC_SELECT)
        return expr->args[1]->code == MIR_PARALLEL && expr->args[1]->count == count &&
               first->mode->kind == MIR_MODE_VECTOR && element_count(first->mode);
    if (expr->code == MIR_VEC_DUPLICATE)
        return first->mode->kind != MIR_MODE_VECTOR || element_count(first->mode);
    for (unsigned i = 0; i < expr->count; i++)
        if (expr->args[i]->mode->kind == MIR_MODE_VECTOR &&
            element_count(expr->args[i]->mode) != count)
            return false;
    return expr->code != MIR_VEC_MERGE ||
           (count <= 64 && expr->args[2]->mode->kind != MIR_MODE_VECTOR);
}

uint32_t mir_element_bits(const mir_expr *expr)
{
    uint32_t count = element_count(expr->mode);
    if (count == 0 || expr->count == 0 || expr->count > 3 || !is_regular(expr, count))
        return 0;
    return element_mode(expr->mode)->size * 8;
}

/* Where an element lies among the others, or the reverse. */
static uint32_t position_of(const mir_state *state, uint32_t index, uint32_t count)
{
    return state->function->machine->big_endian ? count - 1 - index : index;
}

static mir_typed element_at(const mir_state *state, mir_typed vector, uint32_t position)
{
    if (vector.mode->kind != MIR_MODE_VECTOR)
        return vector;
    const mir_mode *mode = vector.mode->element;
    uint32_t bits = mode->size * 8;
    return (mir_typed){mir_slice(state->terms, vector.value, position * bits, bits), mode};
}

/* An index that is out of range gives an undefined element. */
static mir_value selected(const mir_state *state, mir_typed vector, const mir_term *index)
{
    mir_terms *terms = state->terms;
    uint32_t count = element_count(vector.mode);
    if (mir_is_constant(index) && index->number < count)
        return element_at(state, vector, position_of(state, (uint32_t)index->number, count)).value;
    mir_value result = mir_slice(terms, (mir_value){0}, 0, vector.mode->element->size * 8);
    for (uint32_t i = 0; i < count; i++) {
        const mir_term *chosen =
            mir_apply(terms, MIR_TERM_EQUAL, index, mir_constant(terms, index->width, i));
        result = mir_choose(terms, chosen,
                            element_at(state, vector, position_of(state, i, count)).value, result);
    }
    return result;
}

static mir_value series_element(mir_terms *terms, const mir_typed *args, uint32_t index)
{
    mir_value start = args[0].value;
    mir_value step = mir_extend(terms, args[1].value, start.bits, MIR_FILL_SIGN);
    step = mir_arithmetic(terms, MIR_TERM_MULTIPLY, step, mir_integer(terms, start.bits, index));
    return mir_arithmetic(terms, MIR_TERM_ADD, start, step);
}

static mir_value element(mir_state *state, const mir_expr *expr, const mir_typed *args,
                         uint32_t position, uint32_t count)
{
    mir_terms *terms = state->terms;
    uint32_t index = position_of(state, position, count);
    if (expr->code == MIR_VEC_SELECT)
        return selected(state, args[0], mir_word(args[1 + index].value, 0));
    if (expr->code == MIR_VEC_DUPLICATE) {
        uint32_t available = element_count(args[0].mode);
        return element_at(state, args[0], available ? position % available : 0).value;
    }
    mir_typed parts[3] = {args[0], args[0], args[0]};
    for (unsigned i = 0; i < expr->count; i++)
        parts[i] = element_at(state, args[i], position);
    if (expr->code == MIR_VEC_MERGE)
        return mir_choose(terms, mir_piece(terms, parts[2].value, index, 1), parts[0].value,
                          parts[1].value);
    if (expr->code == MIR_IF_THEN_ELSE) {
        mir_value zero = mir_integer(terms, parts[0].value.bits, 0);
        return mir_choose(terms, mir_relate(terms, MIR_TERM_EQUAL, parts[0].value, zero),
                          parts[2].value, parts[1].value);
    }
    if (expr->code == MIR_OPAQUE && !mir_is_named_arithmetic(expr))
        return series_element(terms, parts, index);
    return mir_compute(state, expr, element_mode(expr->mode), parts);
}

mir_value mir_compute_vector(mir_state *state, const mir_expr *expr, const mir_typed *args)
{
    uint32_t count = element_count(expr->mode);
    uint32_t bits = element_mode(expr->mode)->size * 8;
    mir_builder builder;
    builder.bits = 0;
    mir_spend(&state->environment->budget, count / 4);
    for (uint32_t position = 0; position < count; position++)
        mir_append_value(
            state->terms, &builder,
            mir_slice(state->terms, element(state, expr, args, position, count), 0, bits));
    return mir_built(state->terms, &builder);
}
