/* SPDX-License-Identifier: GPL-3.0-or-later */
/* RISC-V vector loads and stores, which touch only their active elements. */
#include "core/semantics/access.h"
#include "core/semantics/assign.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/opaque.h"
#include "targets/riscv_lanes.h"

enum { WORD = 8 };

const mir_expr *rvv_mask_bytes(mir_state *state, const mir_expr *mem)
{
    uint32_t size = (rvv_lane_count(state->function->machine, mem->mode) + 7) / 8;
    return size && size < mem->mode->size ? mir_resized_mem(state->environment->pool, mem, size)
                                          : mem;
}

/* A null address stands for that of the MEM. */
static mir_value read_if(mir_state *state, const mir_term *guard, const mir_expr *mem,
                         const mir_term *address)
{
    const mir_term *outer = state->guard;
    if (!mir_is_constant(guard))
        state->guard = outer ? mir_apply(state->terms, MIR_TERM_AND, outer, guard) : guard;
    mir_value value = address ? mir_read_memory(state, mem, address)
                              : mir_evaluate(state, mem, mir_expr_bits(state, mem));
    state->guard = outer;
    return value;
}

/* An access to consecutive elements, which is made a word at a time. Those of a mask are bytes. */
typedef struct stretch {
    mir_state *state;
    const mir_expr *mem;
    const rvv_activity *activity;
    uint32_t size, element_size;
    uint32_t step; /* From one element to the next, in `activity`. */
} stretch;

static stretch stretch_of(mir_state *state, const mir_expr *mem, const rvv_activity *activity)
{
    if (rvv_is_mask_mode(mem->mode)) {
        mem = rvv_mask_bytes(state, mem);
        return (stretch){state, mem, activity, mem->mode->size, 1, 8};
    }
    return (stretch){state, mem, activity, mem->mode->size, mem->mode->element->size, 1};
}

static uint32_t lane_at(const stretch *run, uint32_t offset)
{
    return (offset >> __builtin_ctz(run->element_size)) * run->step;
}

/* Whether any element of these bytes is active, or with `all`, each. */
static const mir_term *activity_in(const stretch *run, uint32_t offset, uint32_t size, bool all)
{
    mir_terms *terms = run->state->terms;
    if (!run->activity->predicate.mask)
        return run->activity->in_body[lane_at(run, all ? offset + size - 1 : offset)];
    const mir_term *result = mir_constant(terms, 1, all);
    for (uint32_t at = offset; at < offset + size; at += run->element_size)
        result = mir_apply(terms, all ? MIR_TERM_AND : MIR_TERM_OR, result,
                           rvv_is_active(run->state, run->activity, lane_at(run, at)));
    return result;
}

static bool is_wholly_active(const stretch *run, uint32_t offset, uint32_t size)
{
    const mir_term *all = activity_in(run, offset, size, true);
    return mir_is_constant(all) && all->number;
}

/* The widest piece at `offset` that has no element which is known to be beyond the length. */
static uint32_t piece_size(const stretch *run, uint32_t offset)
{
    uint32_t size = WORD;
    while (size > run->element_size &&
           (offset + size > run->size ||
            mir_is_zero(run->activity->in_body[lane_at(run, offset + size - 1)])))
        size /= 2;
    return size;
}

static const mir_expr *piece_at(const stretch *run, uint32_t offset, uint32_t size)
{
    return mir_part_of_mem(run->state->environment->pool, mir_mode_of_size(size), run->mem, offset);
}

static mir_value read_piece(const stretch *run, const mir_term *guard, uint32_t offset,
                            uint32_t size)
{
    return read_if(run->state, guard, piece_at(run, offset, size), NULL);
}

static mir_value load_stretch(const stretch *run)
{
    mir_state *state = run->state;
    if (is_wholly_active(run, 0, run->size))
        return mir_evaluate(state, run->mem, run->size * 8);
    mir_builder builder;
    builder.bits = 0;
    for (uint32_t offset = 0, size; offset < run->size; offset += size) {
        size = piece_size(run, offset);
        const mir_term *any = activity_in(run, offset, size, false);
        mir_append_term(state->terms, &builder,
                        mir_is_zero(any) ? mir_undefined(state->terms, size * 8)
                                         : read_piece(run, any, offset, size).word);
    }
    return mir_built(state->terms, &builder);
}

/* A word that may have inactive elements gets those written back. */
static mir_value merged_piece(const stretch *run, const mir_term *any, mir_value data,
                              uint32_t offset, uint32_t size)
{
    mir_terms *terms = run->state->terms;
    unsigned bits = run->element_size * 8;
    mir_value before = read_piece(run, any, offset, size);
    mir_builder builder;
    for (builder.bits = 0; builder.bits < size * 8;) {
        uint32_t lane = lane_at(run, offset + builder.bits / 8);
        const mir_term *old = mir_piece(terms, before, builder.bits, bits);
        const mir_term *new = rvv_if_active(
            run->activity, lane, mir_piece(terms, data, offset * 8 + builder.bits, bits));
        new = mir_select(terms, run->activity->enabled[lane], new, old);
        mir_append_term(terms, &builder, mir_select(terms, run->activity->in_body[lane], new, old));
    }
    return mir_built(terms, &builder);
}

static void store_stretch(const stretch *run, mir_value data)
{
    mir_state *state = run->state;
    if (is_wholly_active(run, 0, run->size)) {
        mir_assign(state, run->mem, mir_slice(state->terms, data, 0, run->size * 8));
        return;
    }
    for (uint32_t offset = 0, size; offset < run->size; offset += size) {
        size = piece_size(run, offset);
        const mir_term *any = activity_in(run, offset, size, false);
        if (!mir_is_zero(any))
            mir_assign(state, piece_at(run, offset, size),
                       is_wholly_active(run, offset, size)
                           ? mir_slice(state->terms, data, offset * 8, size * 8)
                           : merged_piece(run, any, data, offset, size));
    }
}

/* A strided, indexed or segment access, which is made an element at a time. */
typedef struct scatter {
    mir_state *state;
    const rvv_activity *activity;
    const mir_mode *mode;
    const mir_expr *base, *spacing, *data; /* The last two may be null. */
    const mir_term *start, *stride;
    rvv_lanes indexes; /* It has none if there is a stride. */
    mir_access access;
} scatter;

/* After any base come a stride or indexes, and then the data of a store. */
static bool read_operands(scatter *run, const mir_expr *unspec, bool stores)
{
    for (unsigned i = 0; i < unspec->count; i++) {
        const mir_expr *arg = unspec->args[i];
        if (rvv_is_named(arg, "UNSPEC_VPREDICATE") ||
            (arg->code == MIR_MEM && arg->args[0]->code == MIR_SCRATCH))
            continue;
        if (!run->base) {
            run->base = arg;
        } else {
            run->spacing = run->data;
            run->data = arg;
        }
    }
    if (!stores) {
        run->spacing = run->data;
        run->data = NULL;
    }
    return run->base && (!stores || run->data);
}

static void find_addresses(scatter *run)
{
    mir_state *state = run->state;
    unsigned width = state->environment->space.address_width;
    uint32_t size = run->mode->element->size;
    if (run->base->code == MIR_MEM) {
        run->start = mir_evaluate_address(state, run->base);
        run->access = *run->base->access;
        run->access.flags &= ~(uint32_t)MIR_ACCESS_OFFSET_KNOWN;
        run->access.align = 0;
    } else {
        run->start = rvv_scalar(state, run->base, width);
    }
    if (!run->spacing)
        run->stride =
            mir_constant(state->terms, width, (uint64_t)size * rvv_field_count(run->mode));
    else if (run->spacing->mode->kind < MIR_MODE_VECTOR)
        run->stride = rvv_scalar(state, run->spacing, width);
    else if ((run->indexes = rvv_lanes_of(state, run->spacing)).count < run->activity->count)
        mir_abandon(&state->environment->budget, MIR_CODE_IS_MALFORMED);
}

static const mir_term *address_of(const scatter *run, uint32_t lane, uint32_t field)
{
    mir_terms *terms = run->state->terms;
    unsigned width = run->start->width;
    const mir_term *offset =
        run->indexes.items
            ? mir_resize(terms, rvv_if_active(run->activity, lane, run->indexes.items[lane]), width,
                         MIR_FILL_ZERO)
            : mir_apply(terms, MIR_TERM_MULTIPLY, run->stride, mir_constant(terms, width, lane));
    return mir_offset(terms, mir_apply(terms, MIR_TERM_ADD, run->start, offset),
                      (int64_t)field * run->mode->element->size);
}

/* Each element has a MEM of its own, whose address only tells it from the others. */
static const mir_expr *element_mem(const scatter *run, uint32_t index)
{
    mir_pool *pool = run->state->environment->pool;
    const mir_expr *name = mir_const(pool, index);
    mir_expr draft = {.code = MIR_MEM, .mode = run->mode->element, .count = 1, .args = &name};
    draft.access = mir_intern_access(pool, &run->access);
    return mir_intern_expr(pool, &draft);
}

/* Loads `lanes`, or stores them. */
static void move_elements(scatter *run, rvv_lanes lanes)
{
    mir_state *state = run->state;
    uint32_t count = run->activity->count;
    find_addresses(run);
    mir_spend(&state->environment->budget, lanes.count);
    for (uint32_t lane = 0; lane < count; lane++) {
        const mir_term *active = rvv_is_active(state, run->activity, lane);
        for (uint32_t i = lane; !mir_is_zero(active) && i < lanes.count; i += count) {
            const mir_term *address = address_of(run, lane, i / count);
            if (!run->data)
                lanes.items[i] = read_if(state, active, element_mem(run, i), address).word;
            else
                *MIR_PUSH(state->environment->arena, &state->writes) = (mir_write){
                    state->insn, element_mem(run, i), address,
                    mir_is_constant(active) ? NULL : active,
                    .value = mir_scalar(rvv_if_active(run->activity, lane, lanes.items[i]))};
        }
    }
}

/* How far memory can be read from an address on is an unknown function of it. */
const mir_term *rvv_length_after_load(mir_state *state, const mir_expr *load, uint32_t count,
                                      const mir_term *length)
{
    mir_terms *terms = state->terms;
    const mir_expr *base = load->args[0];
    mir_typed address = {mir_scalar(base->code == MIR_MEM ? mir_evaluate_address(state, base)
                                                          : rvv_scalar(state, base, 64)),
                         &mir_void_mode};
    const mir_term *readable =
        mir_resize(terms, mir_opaque(state, load, mir_signature(load), 16, &address, 1).word, 64,
                   MIR_FILL_ZERO);
    const mir_mode *mode = mir_mode_of_size(8);
    const mir_term *limit = mir_constant(terms, 64, count);
    if (length)
        limit = rvv_combine(state, MIR_UMIN, mode, length, limit);
    return rvv_combine(state, MIR_UMIN, mode, mir_offset(terms, readable, 1), limit);
}

static bool is_plain_mem(const mir_expr *expr, const mir_mode *mode)
{
    return expr->code == MIR_MEM && expr->mode == mode && !(expr->has & MIR_HAS_AUTO_MODIFY) &&
           rvv_field_count(mode) == 1;
}

bool rvv_load(mir_state *state, const mir_expr *source, rvv_activity *activity, rvv_lanes *result)
{
    const mir_mode *mode = source->mode;
    bool stops_at_fault = rvv_is_named(source, "UNSPEC_VLEFF") && source->count;
    if (stops_at_fault)
        rvv_set_length(state, activity,
                       rvv_length_after_load(state, source, activity->count, activity->length));
    const mir_expr *mem = stops_at_fault ? source->args[0] : source;
    if (is_plain_mem(mem, mode)) {
        stretch run = stretch_of(state, mem, activity);
        *result = rvv_unpack(state, mode, load_stretch(&run));
        return true;
    }
    scatter run = {.state = state, .activity = activity, .mode = mode};
    if (!(stops_at_fault || rvv_is_scattered_access(source)) || !result->element ||
        !read_operands(&run, source, false))
        return false;
    move_elements(&run, *result);
    return true;
}

static bool read_store_activity(mir_state *state, const mir_expr *predicate, const mir_mode *mode,
                                rvv_activity *activity)
{
    uint32_t count = rvv_lane_count(state->function->machine, mode) / rvv_field_count(mode);
    return count && mir_mode_bits(state, mode) && predicate &&
           rvv_is_named(predicate, "UNSPEC_VPREDICATE") &&
           rvv_read_activity(state, predicate, mode, count, activity);
}

static bool store_elements(mir_state *state, const mir_expr *base, const mir_expr *unspec,
                           const mir_expr *predicate)
{
    rvv_activity activity;
    scatter run = {.state = state, .activity = &activity, .base = base};
    if (!read_operands(&run, unspec, true) || rvv_is_mask_mode(run.data->mode) ||
        !read_store_activity(state, predicate, run.data->mode, &activity))
        mir_abandon(&state->environment->budget, MIR_CODE_IS_MALFORMED);
    run.mode = run.data->mode;
    move_elements(&run, rvv_lanes_of(state, run.data));
    return true;
}

bool rvv_store(mir_state *state, const mir_expr *set)
{
    const mir_expr *place = set->args[0];
    const mir_expr *source = set->args[1];
    if (place->code == MIR_SCRATCH && rvv_is_scattered_access(source))
        return store_elements(state, NULL, source, rvv_reader_of(source, RVV_VTYPE));
    if (source->code != MIR_IF_THEN_ELSE || !is_plain_mem(place, source->mode) ||
        !rvv_is_named(source->args[0], "UNSPEC_VPREDICATE"))
        return false;
    if (rvv_is_scattered_access(source->args[1]))
        return store_elements(state, place, source->args[1], source->args[0]);
    rvv_activity activity;
    if (!read_store_activity(state, source->args[0], place->mode, &activity))
        return false;
    stretch run = stretch_of(state, place, &activity);
    store_stretch(&run, mir_evaluate(state, source->args[1], mir_mode_bits(state, place->mode)));
    return true;
}
