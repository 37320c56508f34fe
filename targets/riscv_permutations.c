/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The RISC-V vector operations that work across elements: slides, gathers, scans and reductions. */
#include "core/terms/float.h"
#include "targets/riscv_lanes.h"

typedef struct permutation {
    mir_state *state;
    const rvv_activity *activity;
    rvv_lanes source;
    const mir_expr *other; /* The operand after the source. */
    /* What lies beyond the last element: 0, unless the register may be longer than the mode. */
    const mir_term *beyond;
    rvv_lanes result;
} permutation;

static const mir_term *number(const permutation *how, uint64_t value)
{
    return mir_constant(how->state->terms, 64, value);
}

static const mir_term *as_index(const permutation *how, const mir_term *term)
{
    return mir_resize(how->state->terms, term, 64, MIR_FILL_ZERO);
}

static const mir_term *scalar_index(const permutation *how)
{
    unsigned word = how->state->function->machine->word_size == 4 ? 32 : 64;
    return as_index(how, rvv_scalar(how->state, how->other, word));
}

static const mir_term *element_at(const permutation *how, const mir_term *index)
{
    mir_terms *terms = how->state->terms;
    if (mir_is_constant(index))
        return index->number < how->source.count ? how->source.items[index->number] : how->beyond;
    const mir_term *chosen = how->beyond;
    mir_spend(&how->state->environment->budget, how->source.count / 8);
    for (uint32_t i = 0; i < how->source.count; i++)
        chosen = mir_select(terms, mir_apply(terms, MIR_TERM_EQUAL, index, number(how, i)),
                            how->source.items[i], chosen);
    return chosen;
}

static void gather(const permutation *how)
{
    if (how->other->mode->kind < MIR_MODE_VECTOR) {
        const mir_term *element = element_at(how, scalar_index(how));
        for (uint32_t i = 0; i < how->result.count; i++)
            how->result.items[i] = element;
        return;
    }
    rvv_lanes indexes = rvv_lanes_of(how->state, how->other);
    for (uint32_t i = 0; i < how->result.count && i < indexes.count; i++)
        how->result.items[i] =
            element_at(how, as_index(how, rvv_if_active(how->activity, i, indexes.items[i])));
}

static void slide_down(const permutation *how)
{
    mir_terms *terms = how->state->terms;
    const mir_term *offset = scalar_index(how);
    const mir_term *is_near =
        mir_apply(terms, MIR_TERM_BELOW, offset, number(how, how->source.count));
    for (uint32_t i = 0; i < how->result.count; i++)
        if (!mir_is_zero(how->activity->in_body[i]))
            how->result.items[i] = mir_select(
                terms, is_near, element_at(how, mir_offset(terms, offset, i)), how->beyond);
}

/* The result starts as the destination, whose elements below the offset stay. */
static void slide_up(const permutation *how)
{
    mir_terms *terms = how->state->terms;
    const mir_term *offset = scalar_index(how);
    for (uint32_t i = 0; i < how->result.count; i++) {
        const mir_term *stays = mir_apply(terms, MIR_TERM_BELOW, number(how, i), offset);
        const mir_term *from = mir_apply(terms, MIR_TERM_SUBTRACT, number(how, i), offset);
        how->result.items[i] =
            mir_select(terms, stays, how->result.items[i], element_at(how, from));
    }
}

static void slide_one_up(const permutation *how)
{
    how->result.items[0] = rvv_scalar(how->state, how->other, rvv_lane_bits(how->result));
    for (uint32_t i = 1; i < how->result.count; i++)
        how->result.items[i] = rvv_given(how->activity->in_body[i - 1], how->source.items[i - 1]);
}

static void slide_one_down(const permutation *how)
{
    const mir_term *last = rvv_scalar(how->state, how->other, rvv_lane_bits(how->result));
    how->result.items[how->result.count - 1] = last;
    for (uint32_t i = 1; i < how->result.count; i++)
        how->result.items[i - 1] =
            mir_select(how->state->terms, how->activity->in_body[i], how->source.items[i], last);
}

/* The result starts as its tail. The mask says which elements are packed at its start. */
static void compress(const permutation *how)
{
    mir_terms *terms = how->state->terms;
    const mir_term *packed = mir_constant(terms, 16, 0);
    for (uint32_t i = 0; i < how->source.count; i++) {
        const mir_term *active = rvv_is_active(how->state, how->activity, i);
        mir_spend(&how->state->environment->budget, i / 8);
        for (uint32_t to = 0; to <= i; to++) {
            const mir_term *here =
                mir_apply(terms, MIR_TERM_EQUAL, packed, mir_constant(terms, 16, to));
            how->result.items[to] = mir_select(
                terms, mir_apply(terms, MIR_TERM_AND, active, here),
                rvv_if_active(how->activity, i, how->source.items[i]), how->result.items[to]);
        }
        packed =
            mir_apply(terms, MIR_TERM_ADD, packed, mir_resize(terms, active, 16, MIR_FILL_ZERO));
    }
}

/* The elements before an active one are in the body too. */
static const mir_term *enabled_bit(const permutation *how, uint32_t index)
{
    return mir_apply(how->state->terms, MIR_TERM_AND, how->activity->enabled[index],
                     rvv_if_active(how->activity, index, how->source.items[index]));
}

static void count_earlier(const permutation *how)
{
    mir_terms *terms = how->state->terms;
    const mir_term *count = mir_constant(terms, rvv_lane_bits(how->result), 0);
    for (uint32_t i = 0; i < how->result.count; i++) {
        how->result.items[i] = count;
        count = mir_apply(terms, MIR_TERM_ADD, count,
                          mir_resize(terms, enabled_bit(how, i), count->width, MIR_FILL_ZERO));
    }
}

/* Sets the bits before the first that is set, that one, or both. */
static void mark_first(const permutation *how, bool before, bool itself)
{
    mir_terms *terms = how->state->terms;
    const mir_term *none_yet = mir_constant(terms, 1, 1);
    for (uint32_t i = 0; i < how->result.count; i++) {
        const mir_term *bit = enabled_bit(how, i);
        how->result.items[i] = mir_apply(
            terms, MIR_TERM_AND, none_yet,
            mir_select(terms, bit, mir_constant(terms, 1, itself), mir_constant(terms, 1, before)));
        none_yet = mir_apply(terms, MIR_TERM_AND, none_yet, mir_not(terms, bit));
    }
}

static bool scan_mask(const permutation *how, const mir_expr *unspec)
{
    bool only = rvv_is_named(unspec, "UNSPEC_VMSOF");
    bool including = rvv_is_named(unspec, "UNSPEC_VMSIF");
    if (how->result.element && rvv_is_named(unspec, "UNSPEC_VIOTA"))
        count_earlier(how);
    else if (!how->result.element && (only || including || rvv_is_named(unspec, "UNSPEC_VMSBF")))
        mark_first(how, !only, only || including);
    else
        return false;
    return true;
}

bool rvv_permute(mir_state *state, const mir_expr *unspec, const mir_expr *const *operands,
                 const rvv_activity *activity, rvv_lanes *result)
{
    static const struct {
        const char *name;
        void (*run)(const permutation *how);
    } table[] = {
        {"UNSPEC_VRGATHER", gather},
        {"UNSPEC_VRGATHEREI16", gather},
        {"UNSPEC_VSLIDEDOWN", slide_down},
        {"UNSPEC_VSLIDEUP", slide_up},
        {"UNSPEC_VSLIDE1UP", slide_one_up},
        {"UNSPEC_VFSLIDE1UP", slide_one_up},
        {"UNSPEC_VSLIDE1DOWN", slide_one_down},
        {"UNSPEC_VFSLIDE1DOWN", slide_one_down},
        {"UNSPEC_VCOMPRESS", compress},
    };
    const mir_mode *mode = operands[0]->mode;
    if (unspec->code != MIR_UNSPEC || activity->count != result->count ||
        rvv_lane_count(state->function->machine, mode) != result->count)
        return false;
    permutation how = {state, activity, .result = *result};
    if (rvv_is_mask_mode(mode)) {
        how.source = rvv_lanes_of(state, operands[0]);
        return scan_mask(&how, unspec);
    }
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        if (strcmp(table[i].name, unspec->name) != 0 || mode != unspec->mode ||
            operands + 2 > unspec->args + unspec->count)
            continue;
        how.source = rvv_lanes_of(state, operands[0]);
        how.other = operands[1];
        how.beyond = rvv_has_fixed_length(mode)
                         ? mir_undefined(state->terms, rvv_lane_bits(*result))
                         : mir_constant(state->terms, rvv_lane_bits(*result), 0);
        table[i].run(&how);
        return true;
    }
    return false;
}

/* The zero that leaves any sum as it is. */
static const mir_term *neutral_summand(mir_state *state, const mir_mode *mode)
{
    bool is_signed =
        mode->kind == MIR_MODE_FLOAT && !(mir_float_allowances(state) & MIR_ALLOW_NO_SIGNED_ZEROS);
    unsigned bits = mode->size * 8;
    return mir_constant(state->terms, bits, is_signed ? (uint64_t)1 << (bits - 1) : 0);
}

/* Floats are added in order, which an unordered sum may do too. */
const mir_term *rvv_reduce(mir_state *state, const char *name, const mir_mode *mode,
                           const mir_term *start, rvv_lanes lanes, const rvv_activity *activity)
{
    static const struct {
        const char *word;
        mir_code code;
    } table[] = {{"REDUC_SUM", MIR_PLUS}, {"REDUC_MAXU", MIR_UMAX}, {"REDUC_MINU", MIR_UMIN},
                 {"REDUC_MAX", MIR_SMAX}, {"REDUC_MIN", MIR_SMIN},  {"REDUC_AND", MIR_AND},
                 {"REDUC_OR", MIR_IOR},   {"REDUC_XOR", MIR_XOR}};
    mir_terms *terms = state->terms;
    size_t row = 0;
    while (row < sizeof table / sizeof *table && !strstr(name, table[row].word))
        row++;
    if (row == sizeof table / sizeof *table || rvv_lane_bits(lanes) != mode->size * 8)
        return NULL;
    const mir_term *zero = neutral_summand(state, mode);
    const mir_term *total = start ? start : zero;
    for (uint32_t i = 0; i < lanes.count; i++) {
        const mir_term *next = rvv_if_active(activity, i, lanes.items[i]);
        const mir_term *in_body = activity->in_body[i];
        if (mir_is_zero(in_body))
            break;
        if (table[row].code == MIR_PLUS) {
            next = mir_select(terms, activity->enabled[i], next, zero);
            total =
                rvv_combine(state, MIR_PLUS, mode, total, mir_select(terms, in_body, next, zero));
        } else {
            total = mir_select(terms, rvv_is_active(state, activity, i),
                               rvv_combine(state, table[row].code, mode, total, next), total);
        }
    }
    return total;
}
