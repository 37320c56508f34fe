/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/trial.h"

#include "core/decide/invert.h"
#include "core/decide/invert_float.h"

static void include(mir_term_set *set, const mir_term *term)
{
    for (unsigned i = 0; i < set->count; i++)
        if (set->terms[i] == term)
            return;
    if (set->count < MIR_TRIAL_TERMS)
        set->terms[set->count++] = term;
}

static bool accesses_memory(const mir_term *term)
{
    return term->op >= MIR_TERM_LOAD && term->op <= MIR_TERM_STORE_BLOCK;
}

void mir_prepare_trials(mir_trials *trials, mir_model *model, const mir_term *condition)
{
    trials->model = model;
    trials->inputs.count = trials->operands.count = trials->constants.count = 0;
    trials->addresses.count = trials->float_operations.count = 0;
    mir_term_set reached;
    reached.count = 0;
    include(&reached, condition);
    for (unsigned next = 0; next < reached.count; next++) {
        const mir_term *term = reached.terms[next];
        if (mir_is_input(term) || term->op == MIR_TERM_LOAD)
            include(&trials->inputs, term);
        if (term->op > MIR_TERM_PAIR && term->op < MIR_TERM_EITHER)
            include(&trials->float_operations, term);
        if (accesses_memory(term))
            include(&trials->addresses, term->args[1]);
        for (unsigned i = 0; i < term->count; i++) {
            const mir_term *arg = term->args[i];
            bool is_memory = i == 0 && accesses_memory(term);
            if (!is_memory)
                include(mir_is_constant(arg) ? &trials->constants : &trials->operands, arg);
            if (!mir_is_constant(arg) && (!is_memory || arg->count))
                include(&reached, arg);
        }
    }
    model->decider->work += 2 * reached.count;
}

static const mir_term *pick(mir_trials *trials, const mir_term_set *set)
{
    return set->terms[mir_random(trials->model, set->count)];
}

static uint64_t boundary_value(mir_trials *trials, unsigned width)
{
    mir_model *model = trials->model;
    uint64_t nudge = mir_random(model, 2) ? 0 : mir_random(model, 3) - 1;
    uint64_t value;
    switch (mir_random(model, trials->constants.count ? 8 : 6)) {
    case 0:
    case 1:
        return mir_random(model, 3) - 1;
    case 2:
        return mir_sign_bit(width) + nudge;
    case 3:
        value = (uint64_t)1 << (((8U << mir_random(model, 3)) - mir_random(model, 2)) % width);
        break;
    case 4:
        value = (uint64_t)1 << mir_random(model, width);
        break;
    case 5:
        return mir_random(model, 70);
    default:
        value = pick(trials, &trials->constants)->number;
        break;
    }
    return (mir_random(model, 4) ? value : -value) + nudge;
}

static void steer_float(mir_model *model, const mir_term *operand, mir_float_bits bits)
{
    mir_steer(model, operand->op == MIR_TERM_PAIR ? operand->args[0] : operand, bits.words[0]);
    if (operand->op == MIR_TERM_PAIR)
        mir_steer(model, operand->args[1], bits.words[1]);
}

/* Of every four operands, about `specials` are special and the rest ordinary. */
static void vary_floats(mir_trials *trials, unsigned specials)
{
    mir_model *model = trials->model;
    for (unsigned i = trials->float_operations.count; i-- > 0;) {
        const mir_term *term = trials->float_operations.terms[i];
        mir_float_code code = mir_float_code_of(term);
        for (unsigned a = 0; a < term->count; a++) {
            const mir_term *arg = term->args[a];
            if (arg->floating && mir_random(model, 8))
                continue;
            if (!mir_takes_floats(code))
                mir_steer(model, arg, mir_random(model, 0) >> mir_random(model, 64));
            else if (a && specials && !mir_random(model, 4))
                mir_steer(model, arg, mir_value_in(model, term->args[0]).value);
            else if (mir_random(model, 4) < specials)
                steer_float(model, arg, mir_special_float(model, code.from));
            else
                steer_float(model, arg, mir_ordinary_float(model, code.from));
        }
    }
}

typedef enum spread { AT_BOUNDARIES, RANDOM, ALL_EQUAL, SMALL } spread;

/* The deepest come first, so that a load is steered after its address. */
static void vary_inputs(mir_trials *trials, spread how)
{
    mir_model *model = trials->model;
    uint64_t common = mir_random(model, 2) ? boundary_value(trials, 32) : mir_random(model, 0);
    for (unsigned i = trials->inputs.count; i-- > 0;) {
        const mir_term *input = trials->inputs.terms[i];
        uint64_t value = how == ALL_EQUAL ? common : mir_random(model, how == SMALL ? 20 : 0);
        mir_steer(model, input,
                  how == AT_BOUNDARIES ? boundary_value(trials, input->width) : value);
    }
}

static void vary_operands(mir_trials *trials)
{
    mir_model *model = trials->model;
    for (uint64_t left = 1 + mir_random(model, 3); left && trials->operands.count; left--) {
        const mir_term *operand = pick(trials, &trials->operands);
        const mir_term *other = pick(trials, &trials->operands);
        bool copies = other->width == operand->width && other != operand && !mir_random(model, 3);
        mir_steer(model, operand,
                  copies ? mir_value_in(model, other).value
                         : boundary_value(trials, operand->width));
    }
}

static void make_pointers_meet(mir_trials *trials)
{
    mir_model *model = trials->model;
    const mir_term *moved = pick(trials, &trials->addresses);
    uint64_t address = mir_value_in(model, pick(trials, &trials->addresses)).value;
    mir_steer(model, moved, mir_random(model, 4) ? address : address + mir_random(model, 15) - 7);
}

void mir_make_trial(mir_trials *trials, unsigned round)
{
    if (trials->float_operations.count && round % 3 != 2) {
        vary_floats(trials, round % 3 ? 2 + round / 3 % 3 : 0);
        if (round % 4 == 3)
            vary_operands(trials);
        return;
    }
    unsigned kind = (trials->float_operations.count ? round / 3 : round) % 8;
    if (kind % 2 == 0)
        vary_inputs(trials, kind == 2 && round % 16 > 8 ? AT_BOUNDARIES : (spread)(kind / 2));
    else if (kind % 4 == 3 && trials->addresses.count > 1)
        make_pointers_meet(trials);
    else
        vary_operands(trials);
}
