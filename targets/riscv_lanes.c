/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "targets/riscv_lanes.h"

#include "core/semantics/access.h"
#include "core/semantics/evaluate.h"

rvv_lanes rvv_new_lanes(mir_state *state, const mir_mode *mode)
{
    mir_environment *environment = state->environment;
    rvv_lanes lanes = {NULL, rvv_lane_count(state->function->machine, mode),
                       rvv_is_mask_mode(mode) ? NULL : mode->element};
    if (mir_mode_bits(state, mode) == 0 || lanes.count == 0)
        mir_abandon(&environment->budget, MIR_CODE_IS_MALFORMED);
    /* Each lane takes several terms, about as many as a scalar insn. */
    mir_spend(&environment->budget, lanes.count > 32 ? lanes.count : lanes.count / 8);
    lanes.items = MIR_NEW_RAW(environment->arena, const mir_term *, lanes.count);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = mir_undefined(state->terms, rvv_lane_bits(lanes));
    return lanes;
}

rvv_lanes rvv_unpack(mir_state *state, const mir_mode *mode, mir_value value)
{
    rvv_lanes lanes = rvv_new_lanes(state, mode);
    unsigned bits = rvv_lane_bits(lanes);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = mir_piece(state->terms, value, i * bits, bits);
    return lanes;
}

mir_value rvv_pack(mir_state *state, rvv_lanes lanes)
{
    mir_builder builder;
    builder.bits = 0;
    for (uint32_t i = 0; i < lanes.count; i++)
        mir_append_term(state->terms, &builder, lanes.items[i]);
    return mir_built(state->terms, &builder);
}

const mir_term *rvv_scalar(mir_state *state, const mir_expr *expr, unsigned bits)
{
    uint32_t own = mir_expr_bits(state, expr);
    return mir_resize(state->terms, mir_word(mir_evaluate(state, expr, own ? own : bits), 0), bits,
                      MIR_FILL_SIGN);
}

const mir_term *rvv_given(const mir_term *condition, const mir_term *term)
{
    const mir_term *atom = mir_atom_of(condition);
    if (term->op != MIR_TERM_SELECT || term->args[0] != atom)
        return term;
    return term->args[atom == condition ? 1 : 2];
}

const mir_term *rvv_defined_if(mir_terms *terms, const mir_term *term)
{
    if (term->op != MIR_TERM_SELECT)
        return NULL;
    if (term->args[2]->op == MIR_TERM_UNDEFINED)
        return term->args[0];
    return term->args[1]->op == MIR_TERM_UNDEFINED ? mir_not(terms, term->args[0]) : NULL;
}

const mir_term *rvv_if_active(const rvv_activity *activity, uint32_t index, const mir_term *term)
{
    for (const mir_term *before = NULL; before != term;) {
        before = term;
        term = rvv_given(activity->enabled[index], rvv_given(activity->in_body[index], term));
    }
    return term;
}

const mir_term *rvv_is_active(mir_state *state, const rvv_activity *activity, uint32_t index)
{
    return mir_apply(state->terms, MIR_TERM_AND, activity->in_body[index],
                     activity->enabled[index]);
}

/* A witness runs both versions as they really are. */
bool rvv_trusts_lengths(const mir_state *state)
{
    const mir_function *const *functions = state->environment->space.functions;
    return (functions[MIR_NEW]->properties & ~functions[MIR_OLD]->properties &
            MIR_VECTORS_CONFIGURED) &&
           !state->environment->path.model;
}

const mir_term *rvv_length(mir_state *state, const rvv_predicate *predicate)
{
    mir_terms *terms = state->terms;
    unsigned word = state->function->machine->word_size == 4 ? 32 : 64;
    const mir_term *length;
    if (rvv_trusts_lengths(state)) {
        if (predicate->length_kind != RVV_OPERAND)
            return NULL;
        length = mir_initial_pseudo(state, RVV_VL, 32, MIR_SOURCE_RESULT, 0).word;
    } else if (state->function->properties & MIR_VECTORS_CONFIGURED) {
        length = mir_piece(terms, mir_get_register(state, RVV_VL), 0, 32);
    } else if (predicate->length_kind == RVV_VLMAX) {
        return NULL;
    } else {
        length = rvv_scalar(state, predicate->length, word);
    }
    return mir_resize(terms, length, 64, MIR_FILL_ZERO);
}

void rvv_set_length(mir_state *state, rvv_activity *activity, const mir_term *length)
{
    mir_terms *terms = state->terms;
    activity->length = length;
    activity->in_body = MIR_NEW_RAW(state->environment->arena, const mir_term *, activity->count);
    for (uint32_t i = 0; i < activity->count; i++) {
        if (i && activity->predicate.sets_first_only)
            activity->in_body[i] = mir_constant(terms, 1, 0);
        else if (!length)
            activity->in_body[i] = mir_constant(terms, 1, 1);
        else
            activity->in_body[i] =
                mir_apply(terms, MIR_TERM_BELOW, mir_constant(terms, 64, i), length);
    }
}
