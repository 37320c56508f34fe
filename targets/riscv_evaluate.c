/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a RISC-V vector insn computes under its length, mask and policies. */
#include "core/semantics/access.h"
#include "core/semantics/assign.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/opaque.h"
#include "targets/riscv_lanes.h"

static bool is_predicate(const mir_expr *expr)
{
    rvv_predicate predicate;
    return rvv_read_predicate(expr, &mir_void_mode, &predicate);
}

/* An insn must round in the new version as it does in the old one. `vector-config` sees to vxrm. */
static void log_rounding(mir_state *state, const rvv_predicate *predicate)
{
    mir_environment *environment = state->environment;
    mir_value mode = mir_integer(state->terms, 32, predicate->rounding);
    if (predicate->rounding == RVV_ROUND_DYNAMICALLY ||
        (state->function->properties & MIR_MODES_SWITCHED))
        mode = mir_slice(state->terms, mir_get_register(state, RVV_FRM), 0, 32);
    *MIR_PUSH(environment->arena, &environment->operations) =
        (mir_logged_operation){.kind = MIR_OPERATION_USE,
                               .side = (uint8_t)state->side,
                               .count = 1,
                               .insn = state->insn,
                               .name = RVV_FRM,
                               .values = MIR_COPY(environment->arena, mir_value, &mode, 1)};
}

/* A null mask enables every element. */
static void fill_activity(mir_state *state, rvv_activity *activity, const mir_expr *mask,
                          const mir_term *length)
{
    rvv_lanes bits = {0};
    if (mask && (bits = rvv_lanes_of(state, mask)).count < activity->count)
        mir_abandon(&state->environment->budget, MIR_CODE_IS_MALFORMED);
    rvv_set_length(state, activity, length);
    activity->enabled = MIR_NEW_RAW(state->environment->arena, const mir_term *, activity->count);
    for (uint32_t i = 0; i < activity->count; i++)
        activity->enabled[i] = mask ? rvv_given(activity->in_body[i], bits.items[i])
                                    : mir_constant(state->terms, 1, 1);
}

bool rvv_read_activity(mir_state *state, const mir_expr *unspec, const mir_mode *result,
                       uint32_t count, rvv_activity *activity)
{
    rvv_predicate *predicate = &activity->predicate;
    if (!rvv_read_predicate(unspec, result, predicate) ||
        (predicate->mask && !rvv_is_mask_mode(predicate->mask->mode)))
        return false;
    activity->count = count;
    fill_activity(state, activity, predicate->mask, rvv_length(state, predicate));
    if (predicate->rounding_register == RVV_FRM && state->insn)
        log_rounding(state, predicate);
    return true;
}

/* A result in a static rounding mode is an unknown function of the mode and the usual result. */
static const mir_term *as_rounded(mir_state *state, const mir_expr *operation,
                                  const rvv_predicate *predicate, const mir_term *term)
{
    if (!predicate->rounding_register || term->op == MIR_TERM_UNDEFINED ||
        (predicate->rounding_register == RVV_FRM && (predicate->rounding == RVV_ROUND_TO_NEAREST ||
                                                     predicate->rounding == RVV_ROUND_DYNAMICALLY)))
        return term;
    const mir_term *condition = rvv_defined_if(state->terms, term);
    if (condition)
        return mir_select(state->terms, condition,
                          as_rounded(state, operation, predicate, rvv_given(condition, term)),
                          mir_undefined(state->terms, term->width));
    mir_typed usual = {mir_scalar(term), &mir_void_mode};
    uint64_t name = mir_mix(predicate->rounding_register, (uint64_t)predicate->rounding);
    return mir_opaque(state, operation, name, term->width, &usual, 1).word;
}

/* What the elements that an insn does not write hold, by whether it keeps them. */
static rvv_lanes left_alone(mir_state *state, const mir_mode *mode, const mir_expr *merge,
                            bool keeps)
{
    return keeps && merge && merge->mode == mode ? rvv_lanes_of(state, merge)
                                                 : rvv_new_lanes(state, mode);
}

/* Gives the inactive elements of `result` what the policies say. */
static void apply_policies(mir_state *state, const mir_expr *operation, const mir_expr *merge,
                           const rvv_activity *activity, rvv_lanes result)
{
    const rvv_predicate *predicate = &activity->predicate;
    mir_terms *terms = state->terms;
    bool keeps_masked = predicate->keeps_masked && predicate->mask;
    rvv_lanes old =
        left_alone(state, operation->mode, merge, predicate->keeps_tail || keeps_masked);
    const mir_term *agnostic = mir_undefined(terms, rvv_lane_bits(result));
    for (uint32_t i = 0; i < result.count; i++) {
        uint32_t lane = i % activity->count;
        const mir_term *in_body = activity->in_body[lane];
        const mir_term *body =
            as_rounded(state, operation, predicate, rvv_if_active(activity, lane, result.items[i]));
        body = mir_select(terms, activity->enabled[lane], body,
                          keeps_masked ? rvv_given(in_body, old.items[i]) : agnostic);
        result.items[i] =
            mir_select(terms, in_body, body, predicate->keeps_tail ? old.items[i] : agnostic);
    }
}

static bool read_own_activity(mir_state *state, const mir_expr *predicate, const mir_mode *mode,
                              rvv_activity *activity)
{
    uint32_t count = rvv_lane_count(state->function->machine, mode);
    uint32_t fields = rvv_field_count(mode);
    return rvv_is_named(predicate, "UNSPEC_VPREDICATE") && count % fields == 0 &&
           mir_mode_bits(state, mode) &&
           rvv_read_activity(state, predicate, mode, count / fields, activity);
}

/* (if_then_else PREDICATE OPERATION MERGE) */
static bool predicated(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    const mir_expr *operation = expr->args[1];
    rvv_activity activity;
    if (operation->mode != expr->mode ||
        !read_own_activity(state, expr->args[0], expr->mode, &activity))
        return false;
    *result = rvv_new_lanes(state, expr->mode);
    if (!rvv_load(state, operation, &activity, result) &&
        !(operation->count && rvv_permute(state, operation, operation->args, &activity, result)))
        *result = rvv_lanes_of(state, operation);
    apply_policies(state, operation, expr->args[2], &activity, *result);
    return true;
}

/* (unspec [PREDICATE MERGE SOURCE OFFSET]) */
static bool slide(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    rvv_activity activity;
    if (!read_own_activity(state, expr->args[0], expr->mode, &activity))
        return false;
    *result = left_alone(state, expr->mode, expr->args[1], true);
    if (!rvv_permute(state, expr, expr->args + 2, &activity, result))
        return false;
    apply_policies(state, expr, expr->args[1], &activity, *result);
    return true;
}

/* (unspec [PREDICATE SOURCE MERGE]) */
static bool compress(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    rvv_activity activity;
    if (!read_own_activity(state, expr->args[0], expr->mode, &activity))
        return false;
    *result = left_alone(state, expr->mode, expr->args[2], activity.predicate.keeps_tail);
    return rvv_permute(state, expr, expr->args + 1, &activity, result);
}

/* The elements of a vector in a wider mode, as a widening reduction takes them. */
static const mir_expr *widened(mir_state *state, const mir_expr *vector, const mir_mode *element,
                               bool is_unsigned)
{
    mir_environment *environment = state->environment;
    if (vector->mode->element->size >= element->size)
        return vector;
    uint32_t size = vector->mode->size / vector->mode->element->size * element->size;
    mir_map_value *slot = mir_map_at(&environment->pool->arena, &environment->pool->modes,
                                     mir_mix(size, (uintptr_t)element));
    mir_mode wide = {"widened", MIR_MODE_VECTOR, size, size * 8, element};
    if (!slot->constant)
        slot->constant = MIR_COPY(&environment->pool->arena, mir_mode, &wide, 1);
    mir_code code = is_unsigned ? MIR_ZERO_EXTEND : MIR_SIGN_EXTEND;
    return mir_unary(environment->pool, element->kind == MIR_MODE_FLOAT ? MIR_FLOAT_EXTEND : code,
                     slot->constant, vector);
}

static bool holds_elements(const mir_state *state, const mir_expr *expr)
{
    return rvv_lane_count(state->function->machine, expr->mode) && !rvv_is_mask_mode(expr->mode);
}

/* (unspec [PREDICATE (unspec [SOURCE START]) MERGE]). With a length of 0 it writes nothing, and the
   kind that is safe for that has its start in the destination. */
static bool reduction(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    const mir_expr *inner = expr->args[1];
    rvv_activity activity;
    if (inner->code != MIR_UNSPEC || inner->count != 2 || !holds_elements(state, expr) ||
        !holds_elements(state, inner->args[0]) || inner->args[1]->mode != expr->mode ||
        !read_own_activity(state, expr->args[0], inner->args[0]->mode, &activity))
        return false;
    const mir_mode *element = expr->mode->element;
    const mir_term *start = rvv_lanes_of(state, inner->args[1]).items[0];
    bool is_safe = strstr(inner->name, "VL0_SAFE");
    rvv_lanes source =
        rvv_lanes_of(state, widened(state, inner->args[0], element, strstr(inner->name, "SUMU")));
    const mir_term *total =
        source.count == activity.count
            ? rvv_reduce(state, inner->name, element,
                         is_safe ? start : rvv_given(activity.in_body[0], start), source, &activity)
            : NULL;
    if (!total)
        return false;
    total = as_rounded(state, inner, &activity.predicate, total);
    *result = left_alone(state, expr->mode, expr->args[2], activity.predicate.keeps_tail);
    result->items[0] =
        is_safe ? total : mir_select(state->terms, activity.in_body[0], total, result->items[0]);
    return true;
}

/* The last three operands of a standard pattern under a mask and a length, with a bias of 0. */
static const mir_term *length_operand(mir_state *state, const mir_expr *expr)
{
    unsigned word = state->function->machine->word_size == 4 ? 32 : 64;
    return mir_resize(state->terms, rvv_scalar(state, expr->args[expr->count - 2], word), 64,
                      MIR_FILL_ZERO);
}

/* (unspec [SOURCE]), (unspec [SOURCE START]) or (unspec [SOURCE START MASK LENGTH BIAS]), before it
   is split. */
static const mir_term *scalar_sum(mir_state *state, const mir_expr *expr)
{
    if ((expr->count != 1 && expr->count != 2 && expr->count != 5) ||
        !holds_elements(state, expr->args[0]) || expr->mode->size - 1 >= 8 ||
        (expr->count == 5 && !rvv_is_mask_mode(expr->args[2]->mode)))
        return NULL;
    rvv_lanes source = rvv_lanes_of(state, expr->args[0]);
    rvv_activity activity = {.count = source.count};
    fill_activity(state, &activity, expr->count == 5 ? expr->args[2] : NULL,
                  expr->count == 5 ? length_operand(state, expr) : NULL);
    const mir_term *start =
        expr->count > 1 ? rvv_scalar(state, expr->args[1], expr->mode->size * 8) : NULL;
    return rvv_reduce(state, expr->name, expr->mode, start, source, &activity);
}

static rvv_lanes active_elements(mir_state *state, const mir_mode *mode,
                                 const rvv_activity *activity)
{
    rvv_lanes lanes = rvv_new_lanes(state, mode);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = rvv_is_active(state, activity, i);
    return lanes;
}

/* (unspec [MASK ONES ZEROS LENGTH BIAS]) */
static bool mask_within_length(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    if (!rvv_is_mask_mode(expr->mode) || expr->args[0]->mode != expr->mode)
        return false;
    rvv_activity activity = {.count = rvv_new_lanes(state, expr->mode).count};
    fill_activity(state, &activity, expr->args[0], length_operand(state, expr));
    *result = active_elements(state, expr->mode, &activity);
    return true;
}

/* (OPERATION (parallel [SOURCE PREDICATE])) */
static bool count_bits(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    const mir_expr *const *args = expr->args[0]->args;
    rvv_activity activity;
    if (args[0]->mode != expr->mode || !read_own_activity(state, args[1], expr->mode, &activity))
        return false;
    *result =
        rvv_lanes_of(state, mir_unary(state->environment->pool, expr->code, expr->mode, args[0]));
    apply_policies(state, expr, NULL, &activity, *result);
    return true;
}

static bool compute_unspec(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    if (rvv_is_named(expr, "UNSPEC_VUNDEF")) {
        *result = rvv_new_lanes(state, expr->mode);
        return true;
    }
    if (mir_is_unspec(expr, "UNSPEC_REDUC", 3))
        return reduction(state, expr, result);
    if (mir_is_unspec(expr, "UNSPEC_VCOMPRESS", 3))
        return compress(state, expr, result);
    if (mir_is_unspec(expr, "UNSPEC_SELECT_MASK", 5))
        return mask_within_length(state, expr, result);
    return expr->count == 4 && strstr(expr->name, "SLIDE") && slide(state, expr, result);
}

static bool compute(mir_state *state, const mir_expr *expr, rvv_lanes *result)
{
    if (expr->code == MIR_REG || expr->code == MIR_SUBREG ||
        !rvv_lane_count(state->function->machine, expr->mode))
        return false;
    if (expr->code == MIR_VECTOR && rvv_is_mask_mode(expr->mode)) {
        *result = rvv_new_lanes(state, expr->mode);
        for (uint32_t i = 0; i < result->count && i < expr->count; i++)
            result->items[i] = rvv_scalar(state, expr->args[i], 1);
        return true;
    }
    if (expr->code == MIR_IF_THEN_ELSE && is_predicate(expr->args[0]))
        return predicated(state, expr, result);
    if (expr->code >= MIR_POPCOUNT && expr->code <= MIR_CTZ &&
        expr->args[0]->code == MIR_PARALLEL && expr->args[0]->count == 2)
        return count_bits(state, expr, result);
    return (expr->code == MIR_UNSPEC && compute_unspec(state, expr, result)) ||
           rvv_compute_elements(state, expr, result);
}

rvv_lanes rvv_lanes_of(mir_state *state, const mir_expr *expr)
{
    rvv_lanes lanes;
    if (compute(state, expr, &lanes))
        return lanes;
    uint32_t bits = mir_mode_bits(state, expr->mode);
    return rvv_unpack(state, expr->mode, mir_evaluate(state, expr, bits ? bits : 8));
}

/* The model gives the whole of an AVL up to VLMAX, as one kind of processor does. */
static const mir_term *granted_length(mir_state *state, const rvv_setting *setting, unsigned bits)
{
    const mir_machine *machine = state->function->machine;
    const mir_mode *word = mir_mode_of_size(machine->word_size == 4 ? 4 : 8);
    const mir_term *length = mir_constant(state->terms, word->size * 8,
                                          rvv_register_bits(machine) >> rvv_ratio(setting->type));
    if (!setting->is_longest)
        length = rvv_combine(state, MIR_UMIN, word,
                             rvv_scalar(state, setting->length, length->width), length);
    return mir_resize(state->terms, length, bits, MIR_FILL_ZERO);
}

/* (unspec [(if_then_else PREDICATE LOAD MERGE)]) */
static const mir_term *length_after_load(mir_state *state, const mir_expr *expr, unsigned bits)
{
    const mir_expr *load = expr->count == 1 ? expr->args[0] : expr;
    rvv_predicate predicate;
    if (load->code != MIR_IF_THEN_ELSE || !rvv_is_named(load->args[1], "UNSPEC_VLEFF") ||
        !load->args[1]->count || !rvv_read_predicate(load->args[0], load->mode, &predicate))
        return NULL;
    uint32_t count =
        rvv_lane_count(state->function->machine, load->mode) / rvv_field_count(load->mode);
    return mir_resize(
        state->terms,
        rvv_length_after_load(state, load->args[1], count, rvv_length(state, &predicate)), bits,
        MIR_FILL_ZERO);
}

/* In the pattern of a fault-only-first load, it reads what the load leaves. */
static const mir_term *read_length(mir_state *state, unsigned bits)
{
    for (uint32_t i = 0; i < state->effects.count; i++) {
        const mir_expr *effect = state->effects.items[i];
        if (effect->code == MIR_SET && rvv_is_named(effect->args[1], "UNSPEC_MODIFY_VL"))
            return length_after_load(state, effect->args[1], bits);
    }
    return mir_resize(state->terms, mir_piece(state->terms, mir_get_register(state, RVV_VL), 0, 32),
                      bits, MIR_FILL_ZERO);
}

static const mir_term *scalar_unspec(mir_state *state, const mir_expr *expr, unsigned bits)
{
    rvv_setting setting;
    if (rvv_read_setting(expr, &setting))
        return setting.length ? granted_length(state, &setting, bits) : NULL;
    int ratio = rvv_reserved_ratio(expr);
    if (ratio >= 0)
        return state->environment->space.functions[MIR_NEW]->properties & MIR_VECTORS_CONFIGURED
                   ? mir_undefined(state->terms, bits)
                   : mir_constant(state->terms, bits,
                                  rvv_register_bits(state->function->machine) >> ratio);
    if (mir_is_unspec(expr, "UNSPEC_VPREDICATE", 2))
        return rvv_scalar(state, expr->args[0], bits);
    if (rvv_is_named(expr, "UNSPEC_MODIFY_VL"))
        return length_after_load(state, expr, bits);
    if (rvv_is_named(expr, "UNSPEC_READ_VL"))
        return read_length(state, bits);
    return strstr(expr->name, "_REDUC_SUM") ? scalar_sum(state, expr) : NULL;
}

/* On its own, a predicate is the mask of its active elements, with zeros above them. */
static bool evaluate_predicate(mir_state *state, const mir_expr *expr, mir_value *value)
{
    rvv_activity activity;
    uint32_t count = rvv_lane_count(state->function->machine, expr->mode);
    uint32_t bits = mir_mode_bits(state, expr->mode);
    if (!rvv_is_mask_mode(expr->mode) || !count ||
        !rvv_read_activity(state, expr, expr->mode, count, &activity))
        return false;
    *value =
        mir_extend(state->terms, rvv_pack(state, active_elements(state, expr->mode, &activity)),
                   bits, MIR_FILL_ZERO);
    return true;
}

/* An operation under a predicate that has no meaning here. Nothing is known of how its elements
   depend on the length. */
static bool evaluate_unknown(mir_state *state, const mir_expr *expr, mir_value *value)
{
    bool is_predicated = false;
    for (unsigned i = 0; i < expr->count; i++)
        is_predicated |= is_predicate(expr->args[i]);
    if (!is_predicated || !expr->mode->size || (expr->has & MIR_HAS_VOLATILE))
        return false;
    mir_typed *args = MIR_NEW_RAW(state->environment->arena, mir_typed, expr->count);
    for (unsigned i = 0; i < expr->count; i++) {
        uint32_t bits = mir_expr_bits(state, expr->args[i]);
        args[i] =
            (mir_typed){mir_evaluate(state, expr->args[i], bits ? bits : 64), expr->args[i]->mode};
    }
    *value =
        mir_approximate(state, mir_opaque(state, expr, mir_signature(expr),
                                          mir_mode_bits(state, expr->mode), args, expr->count));
    return true;
}

bool rvv_evaluate(mir_state *state, const mir_expr *expr, mir_value *value)
{
    if (!rvv_register_bits(state->function->machine) || rvv_is_named(expr, "UNSPEC_TH_VWLDST"))
        return false;
    if (expr->mode->kind < MIR_MODE_VECTOR) {
        const mir_term *term =
            expr->mode->size - 1 < 8 ? scalar_unspec(state, expr, expr->mode->size * 8) : NULL;
        if (term)
            *value = mir_scalar(term);
        return term != NULL;
    }
    rvv_lanes lanes;
    if (expr->code == MIR_MEM && rvv_is_mask_mode(expr->mode) &&
        rvv_mask_bytes(state, expr) != expr)
        *value = mir_evaluate(state, rvv_mask_bytes(state, expr),
                              rvv_mask_bytes(state, expr)->mode->size * 8);
    else if (compute(state, expr, &lanes))
        *value = rvv_pack(state, lanes);
    else
        return evaluate_predicate(state, expr, value) || evaluate_unknown(state, expr, value);
    return true;
}

/* Only the bytes of a mask that hold elements survive a move. */
static void move_mask(mir_state *state, const mir_expr *place, const mir_expr *source)
{
    uint32_t bits = mir_mode_bits(state, place->mode);
    uint32_t kept = (rvv_lane_count(state->function->machine, place->mode) + 7) / 8 * 8;
    mir_value value = mir_slice(state->terms, mir_evaluate(state, source, bits), 0, kept);
    if (place->code == MIR_MEM)
        mir_assign(state, rvv_mask_bytes(state, place), value);
    else
        mir_assign(state, place, mir_slice(state->terms, value, 0, bits));
}

bool rvv_assign(mir_state *state, const mir_expr *set)
{
    const mir_expr *place = set->args[0];
    const mir_expr *source = set->args[1];
    if ((rvv_is_register(place, RVV_VL) || rvv_is_register(place, RVV_VTYPE)) &&
        rvv_is_named(source, "UNSPEC_VSETVL"))
        return rvv_trusts_lengths(state);
    if (rvv_store(state, set))
        return true;
    if (!rvv_is_mask_mode(place->mode) || !rvv_lane_count(state->function->machine, place->mode))
        return false;
    move_mask(state, place, source);
    return true;
}
