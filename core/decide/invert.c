/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/invert.h"

#include "core/decide/invert_float.h"
#include "core/terms/build.h"

enum { MAX_TARGETS = 48, MAX_STEPS = 400 };

/* The bits of `term` in `mask` should be those of `value`. */
typedef struct target {
    const mir_term *term;
    uint64_t value, mask;
} target;

/* The latest target is pursued first. */
typedef struct inversion {
    mir_model *model;
    unsigned count;
    target targets[MAX_TARGETS];
} inversion;

static void want_bits(inversion *work, const mir_term *term, uint64_t value, uint64_t mask)
{
    mask &= mir_mask(term->width);
    if (mask && !mir_is_constant(term) && work->count < MAX_TARGETS)
        work->targets[work->count++] = (target){term, value, mask};
}

static void want(inversion *work, const mir_term *term, uint64_t value)
{
    want_bits(work, term, value, UINT64_MAX);
}

static void want_float(inversion *work, const mir_term *term, mir_float_bits bits)
{
    if (term->op == MIR_TERM_PAIR)
        want(work, term->args[1], bits.words[1]);
    want(work, term->op == MIR_TERM_PAIR ? term->args[0] : term, bits.words[0]);
}

static uint64_t value_of(inversion *work, const mir_term *term)
{
    return mir_value_in(work->model, term).value;
}

static bool one_in(inversion *work, unsigned chances)
{
    return mir_random(work->model, chances) == 0;
}

/* Which of two arguments to change. The newer one is less likely to be constrained already. */
static unsigned pick_argument(inversion *work, const mir_term *term)
{
    if (!mir_is_adjustable(work->model, term->args[1]))
        return 0;
    if (!mir_is_adjustable(work->model, term->args[0]))
        return 1;
    return (term->args[1]->id > term->args[0]->id) != one_in(work, 3);
}

/* Whether `term` may be able to take `value`. */
static bool is_in_range(const mir_term *term, uint64_t value)
{
    value &= mir_mask(term->width);
    if (term->op == MIR_TERM_SIGN_EXTEND)
        return mir_signed(value, term->args[0]->width) == mir_signed(value, term->width);
    return (value & mir_known_zeros(term)) == 0;
}

/* Every bit up to the highest one that is set. */
static uint64_t spread_downwards(uint64_t bits)
{
    return UINT64_MAX >> __builtin_clzll(bits | 1);
}

static void invert_sum(inversion *work, target goal)
{
    const mir_term *const *args = goal.term->args;
    uint64_t a = value_of(work, args[0]);
    uint64_t b = value_of(work, args[1]);
    bool adds = goal.term->op == MIR_TERM_ADD;
    uint64_t values[2] = {adds ? goal.value - b : goal.value + b,
                          adds ? goal.value - a : a - goal.value};
    unsigned index = pick_argument(work, goal.term);
    if (!is_in_range(args[index], values[index]) && mir_is_adjustable(work->model, args[!index]) &&
        !one_in(work, 4))
        index = !index;
    want_bits(work, args[index], values[index], spread_downwards(goal.mask));
}

/* Newton's iteration doubles the number of correct bits in each round. */
static uint64_t reciprocal(uint64_t odd)
{
    uint64_t inverse = odd;
    for (unsigned round = 0; round < 5; round++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static void invert_product(inversion *work, target goal)
{
    unsigned index = pick_argument(work, goal.term);
    const mir_term *changed = goal.term->args[index];
    const mir_term *other = goal.term->args[!index];
    uint64_t factor = value_of(work, other);
    if (mir_is_adjustable(work->model, other) && (factor == 0 || one_in(work, 3))) {
        want(work, changed, goal.value);
        want(work, other, 1);
    } else if (factor) {
        unsigned zeros = (unsigned)__builtin_ctzll(factor);
        uint64_t shifted = (uint64_t)(mir_signed(goal.value, changed->width) >> zeros);
        uint64_t exact = shifted * reciprocal(factor >> zeros);
        if (is_in_range(changed, exact) && one_in(work, 2))
            want(work, changed, exact);
        else if (is_in_range(changed, exact & mir_mask(changed->width - zeros)))
            want_bits(work, changed, exact, spread_downwards(goal.mask) >> zeros);
        else
            want(work, changed, goal.value / factor + one_in(work, 2));
    }
}

/* Bisects for the least first argument that gives at least the value wanted. */
static void invert_high_product(inversion *work, target goal)
{
    mir_operands operands = mir_operands_in(work->model, goal.term);
    uint64_t below = 0;
    for (uint64_t bit = mir_sign_bit(goal.term->width); bit; bit >>= 1) {
        operands.low[0].value = below | bit;
        if (mir_operate(goal.term, &operands, 0, false).value < goal.value)
            below |= bit;
    }
    work->model->decider->work += goal.term->width / 2;
    want(work, goal.term->args[0], goal.value ? below + 1 : 0);
}

static void invert_quotient(inversion *work, target goal)
{
    const mir_term *divisor = goal.term->args[1];
    uint64_t value = value_of(work, divisor);
    if (mir_is_adjustable(work->model, divisor) &&
        (value == 0 || value > 0xffff || one_in(work, 4)))
        value = 1 + mir_random(work->model, 8);
    want(work, goal.term->args[0], goal.value * value);
    want(work, divisor, value);
}

/* An AND needs both arguments for a 1 and either for a 0, and an OR the reverse. */
static void invert_logic(inversion *work, target goal, uint64_t wrong)
{
    unsigned index = pick_argument(work, goal.term);
    const mir_term *changed = goal.term->args[index];
    const mir_term *other = goal.term->args[!index];
    if (goal.term->op == MIR_TERM_XOR) {
        want_bits(work, changed, goal.value ^ value_of(work, other), goal.mask);
        return;
    }
    uint64_t both = goal.mask & (goal.term->op == MIR_TERM_AND ? goal.value : ~goal.value);
    uint64_t either = goal.mask & ~both;
    uint64_t stuck = goal.term->op == MIR_TERM_OR ? mir_known_zeros(changed) : 0;
    uint64_t not_supplied = value_of(work, other) ^ goal.value;
    want_bits(work, other, goal.value, both | (either & wrong & stuck));
    want_bits(work, changed, goal.value, both | (either & not_supplied & ~stuck));
}

static void invert_equality(inversion *work, const mir_term *term, bool equal)
{
    unsigned index = pick_argument(work, term);
    const mir_term *changed = term->args[index];
    const mir_term *other = term->args[!index];
    uint64_t value = value_of(work, other);
    if (!equal) {
        uint64_t random = mir_random(work->model, 0) & ~mir_known_zeros(changed);
        want(work, changed, one_in(work, 2) ? random : value + (one_in(work, 2) ? 1 : UINT64_MAX));
    } else if (is_in_range(changed, value)) {
        want(work, changed, value);
    } else {
        want(work, other, value_of(work, changed));
    }
}

/* Mostly a small step, since that is the most likely to keep other bounds. */
static uint64_t step_within(inversion *work, uint64_t room)
{
    if (one_in(work, 2))
        return 0;
    if (room > 16 && !one_in(work, 4))
        room = 16;
    return mir_random(work->model, room + 1);
}

static void invert_order(inversion *work, const mir_term *term, bool less)
{
    unsigned index = pick_argument(work, term);
    const mir_term *changed = term->args[index];
    const mir_term *other = term->args[!index];
    uint64_t greatest = mir_mask(changed->width);
    uint64_t bias = term->op == MIR_TERM_LESS ? mir_sign_bit(changed->width) : 0;
    uint64_t bound = value_of(work, other) ^ bias;
    bool upwards = less == (index == 1);
    uint64_t room = upwards ? greatest - bound : bound;
    if (mir_is_adjustable(work->model, other) &&
        (room < less || !is_in_range(changed, bound ^ bias))) {
        uint64_t small = 1 + mir_random(work->model, 16);
        want(work, changed, upwards ? small + less : small - less);
        want(work, other, small);
    } else if (room >= less) {
        uint64_t step = less + step_within(work, room - less);
        want(work, changed, (upwards ? bound + step : bound - step) ^ bias);
    }
}

static bool meets(mir_bits bits, target goal)
{
    return (((bits.value ^ goal.value) | bits.undefined) & goal.mask) == 0;
}

/* Keeps the count if it can bring the wanted bits into place, and otherwise looks for another. */
static void invert_shift(inversion *work, target goal)
{
    const mir_term *term = goal.term;
    unsigned width = term->width;
    mir_operands operands = mir_operands_in(work->model, term);
    uint64_t count = operands.low[1].value;
    if (term->op == MIR_TERM_ROTATE_LEFT)
        count %= width;
    if (count >= width || !mir_is_adjustable(work->model, term->args[0]) || one_in(work, 4)) {
        count = mir_random(work->model, width);
        for (unsigned tried = 0; tried < width; tried++, count = (count + 1) % width) {
            operands.low[1] = (mir_bits){count, 0};
            if (meets(mir_operate(term, &operands, 0, false), goal))
                break;
        }
    }
    unsigned rest = count ? width - (unsigned)count : 0;
    if (term->op == MIR_TERM_SHIFT_LEFT)
        want_bits(work, term->args[0], goal.value >> count, goal.mask >> count);
    else if (term->op == MIR_TERM_ROTATE_LEFT)
        want_bits(work, term->args[0], goal.value >> count | goal.value << rest,
                  goal.mask >> count | goal.mask << rest);
    else
        want_bits(work, term->args[0], goal.value << count, goal.mask << count);
    want(work, term->args[1], count);
}

static void invert_count(inversion *work, target goal)
{
    const mir_term *counted = goal.term->args[0];
    unsigned width = counted->width;
    unsigned count = (unsigned)(goal.value % (width + 1));
    if (goal.term->op == MIR_TERM_COUNT_ONES)
        want(work, counted, mir_mask(count));
    else if (count == width)
        want(work, counted, 0);
    else if (goal.term->op == MIR_TERM_TRAILING_ZEROS)
        want_bits(work, counted, (uint64_t)1 << count, mir_mask(count + 1));
    else
        want_bits(work, counted, mir_sign_bit(width - count), ~mir_mask(width - count - 1));
}

static void invert_choice(inversion *work, target goal)
{
    const mir_term *const *args = goal.term->args;
    bool first = value_of(work, args[0]);
    if (mir_is_adjustable(work->model, args[0])) {
        bool other_fits = meets(mir_value_in(work->model, args[first ? 2 : 1]), goal);
        if (!mir_is_adjustable(work->model, args[first ? 1 : 2]) ||
            one_in(work, other_fits ? 2 : 4))
            first = !first;
    }
    want_bits(work, args[first ? 1 : 2], goal.value, goal.mask);
    want(work, args[0], first);
}

/* Each run of bytes from one source becomes a target, or a change of that input. */
static void invert_load(inversion *work, target goal, bool only_free)
{
    mir_byte_source sources[8];
    mir_trace_load(work->model, goal.term, sources);
    unsigned size = (unsigned)mir_bytes_accessed(goal.term);
    uint64_t value = 0;
    uint64_t mask = 0;
    for (unsigned i = 0; i < size; i++) {
        const mir_byte_source *source = &sources[i];
        value |= (goal.value >> 8 * i & 0xff) << source->shift;
        mask |= (goal.mask >> 8 * i & 0xff) << source->shift;
        if (i + 1 < size && source[1].term == source->term && source[1].key == source->key)
            continue;
        if (only_free)
            mask &= source->term ? 0 : ~mir_input_at(work->model, source->key).chosen;
        if (source->term && mask &&
            (!mir_is_adjustable(work->model, source->term) || one_in(work, 8)))
            want(work, goal.term->args[1], mir_random(work->model, 0) & ~(uint64_t)15);
        else if (source->term)
            want_bits(work, source->term, value, mask);
        else if (mask)
            mir_set_input(work->model, source->key, value, mask);
        value = mask = 0;
    }
}

/* Random floats differ so much in size that most sums lose one operand. So the other operands are
   often made ordinary first, and the term is tried again. */
static void invert_floating(inversion *work, target goal)
{
    const mir_term *term = goal.term;
    unsigned index = term->count == 2 ? pick_argument(work, term) : term->count - 1U;
    bool prepares = term->count > 1 && one_in(work, 3);
    if (prepares)
        want_bits(work, term, goal.value, goal.mask);
    else
        want_float(work, term->args[index], mir_invert_float(work->model, term, index, goal.value));
    for (unsigned i = 0; prepares && i < term->count; i++)
        if (i != index)
            want_float(work, term->args[i],
                       mir_ordinary_float(work->model, mir_float_code_of(term).from));
}

static void invert_arithmetic(inversion *work, target goal, uint64_t wrong)
{
    const mir_term *term = goal.term;
    switch (term->op) {
    case MIR_TERM_ADD:
    case MIR_TERM_SUBTRACT:
        invert_sum(work, goal);
        break;
    case MIR_TERM_MULTIPLY:
        invert_product(work, goal);
        break;
    case MIR_TERM_MULTIPLY_HIGH:
        invert_high_product(work, goal);
        break;
    case MIR_TERM_AND:
    case MIR_TERM_OR:
    case MIR_TERM_XOR:
        invert_logic(work, goal, wrong);
        break;
    case MIR_TERM_EQUAL:
    case MIR_TERM_DIFFERS:
        invert_equality(work, term, goal.value == (term->op == MIR_TERM_EQUAL));
        break;
    case MIR_TERM_LESS:
    case MIR_TERM_BELOW:
        invert_order(work, term, goal.value);
        break;
    case MIR_TERM_DIVIDE:
    case MIR_TERM_DIVIDE_UNSIGNED:
        invert_quotient(work, goal);
        break;
    case MIR_TERM_BYTE_SWAP:
        want_bits(work, term->args[0], mir_swap_bytes(goal.value, term->width),
                  mir_swap_bytes(goal.mask, term->width));
        break;
    case MIR_TERM_COUNT_ONES:
    case MIR_TERM_LEADING_ZEROS:
    case MIR_TERM_TRAILING_ZEROS:
        invert_count(work, goal);
        break;
    default:
        invert_shift(work, goal);
        break;
    }
}

/* The bits of `goal.value` outside the mask are those that the term has now. */
static void invert(inversion *work, target goal, uint64_t wrong)
{
    const mir_term *term = goal.term;
    const mir_term *first = term->args[0];
    switch (term->op) {
    case MIR_TERM_EXTRACT:
        want_bits(work, first, goal.value << term->number, goal.mask << term->number);
        break;
    case MIR_TERM_CONCAT:
        want_bits(work, term->args[1], goal.value >> first->width, goal.mask >> first->width);
        want_bits(work, first, goal.value, goal.mask);
        break;
    case MIR_TERM_SIGN_EXTEND: {
        uint64_t sign = mir_sign_bit(first->width);
        if (wrong >> first->width && !(goal.mask & sign))
            goal.value ^= sign;
        want_bits(work, first, goal.value,
                  goal.mask >> first->width ? goal.mask | sign : goal.mask);
        break;
    }
    case MIR_TERM_SELECT:
        invert_choice(work, goal);
        break;
    case MIR_TERM_EITHER:
        want_bits(work, term->args[2], goal.value, goal.mask);
        want_bits(work, term->args[1], goal.value, goal.mask);
        break;
    case MIR_TERM_LOAD:
        invert_load(work, goal, false);
        break;
    case MIR_TERM_FLAGS:
        invert_equality(work, term, goal.value >> MIR_FLAG_EQUAL & 1);
        break;
    case MIR_TERM_FLOAT:
    case MIR_TERM_FLOAT_TEST:
    case MIR_TERM_FLOAT_FLAGS:
        invert_floating(work, goal);
        break;
    default:
        if (term->op >= MIR_TERM_ADD && term->op <= MIR_TERM_DIFFERS)
            invert_arithmetic(work, goal, wrong);
        break;
    }
}

void mir_steer(mir_model *model, const mir_term *term, uint64_t value)
{
    inversion work;
    work.model = model;
    work.count = 0;
    want(&work, term, value);
    for (unsigned step = 0; work.count && step < MAX_STEPS; step++) {
        target goal = work.targets[--work.count];
        mir_bits now = mir_value_in(model, goal.term);
        model->decider->work += 2;
        if (meets(now, goal) || !mir_is_adjustable(model, goal.term))
            continue;
        goal.value = (goal.value & goal.mask) | (now.value & ~goal.mask);
        if (mir_is_input(goal.term))
            mir_set_input(model, mir_input_key(model, goal.term), goal.value, goal.mask);
        else
            invert(&work, goal, ((goal.value ^ now.value) | now.undefined) & goal.mask);
    }
}

void mir_steer_if_free(mir_model *model, const mir_term *term, uint64_t value)
{
    mir_bits now = mir_value_in(model, term);
    if (((now.value ^ value) & ~now.undefined) == 0)
        return;
    if (term->op == MIR_TERM_LOAD) {
        inversion work;
        work.model = model;
        work.count = 0;
        invert_load(&work, (target){term, value, mir_mask(term->width)}, true);
        return;
    }
    uint64_t key = mir_input_key(model, term);
    if (!mir_input_at(model, key).chosen)
        mir_set_input(model, key, value, mir_mask(term->width));
}
