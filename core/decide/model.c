/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inputs of a model, and which of its cached values they leave up to date. */
#include "core/decide/model.h"

enum { PAGE_CELLS = 32, SLOTS_TRIED = 64 };

mir_model *mir_new_model(mir_decider *decider, uint64_t seed)
{
    mir_model *model = MIR_NEW(decider->terms->arena, mir_model, 1);
    model->decider = decider;
    model->arena = decider->terms->arena;
    model->seed = mir_mix(seed, 0);
    model->epoch = 1;
    return model;
}

mir_input mir_input_at(const mir_model *model, uint64_t key)
{
    const mir_input *stored = mir_map_get(&model->inputs, key).constant;
    mir_input input = stored ? *stored : (mir_input){0, 0};
    input.value = (input.value & input.chosen) | (mir_mix(key, model->seed) & ~input.chosen);
    return input;
}

static void replace_input(mir_model *model, uint64_t key, mir_input input)
{
    mir_map_value *stored = mir_map_at(model->arena, &model->inputs, key);
    if (!stored->pointer)
        stored->pointer = MIR_NEW_RAW(model->arena, mir_input, 1);
    *(mir_input *)stored->pointer = input;
    for (unsigned i = 0; i < MIR_INPUT_GROUPS; i++)
        model->changed_since[i] |= mir_group_of(key);
    model->changed_at[key % MIR_INPUT_GROUPS] = ++model->epoch;
    model->changed_since[model->epoch % MIR_INPUT_GROUPS] = 0;
    model->decider->work += 2;
}

void mir_set_input(mir_model *model, uint64_t key, uint64_t value, uint64_t mask)
{
    mir_input before = mir_input_at(model, key);
    *MIR_PUSH(model->arena, &model->changes) = (mir_change){key, before};
    replace_input(model, key,
                  (mir_input){(before.value & ~mask) | (value & mask), before.chosen | mask});
}

void mir_undo_changes(mir_model *model, unsigned count)
{
    while (model->changes.count > count) {
        mir_change change = model->changes.items[--model->changes.count];
        replace_input(model, change.key, change.before);
    }
}

void mir_place(mir_model *model, const mir_term *variable, uint64_t address)
{
    mir_map_at(model->arena, &model->placements, variable->id)->number = address;
}

static unsigned slot_bits(unsigned width)
{
    if (width < 32)
        return width < 8 ? 0 : 5;
    return width < 64 ? 11 : 20;
}

/* The middle three quarters of the address space are cut into slots, and each variable lies near
   the middle of one. They share only when few are left. */
uint64_t mir_placement_of(mir_model *model, const mir_term *variable)
{
    uint64_t known = mir_map_get(&model->placements, variable->id).number;
    unsigned bits = slot_bits(variable->width);
    if (known || !bits)
        return known ? known : variable->sample.value;
    uint64_t random = mir_mix(mir_function_name(variable), model->seed);
    uint64_t eighth = (uint64_t)1 << (bits - 3);
    uint64_t slot = (random >> 40) % (6 * eighth);
    for (unsigned i = 0; i < SLOTS_TRIED && mir_map_get(&model->placements, ~slot).number; i++)
        slot = (slot + 1) % (6 * eighth);
    mir_map_at(model->arena, &model->placements, ~slot)->number = 1;
    unsigned rest = variable->width - bits;
    uint64_t address = (eighth + slot) << rest | mir_sign_bit(rest) | (random & mir_mask(rest - 3));
    address &= ~mir_mask(variable->aligned_bits);
    address = address ? address : mir_sign_bit(variable->width);
    mir_place(model, variable, address);
    return address;
}

mir_cell *mir_cell_of(mir_model *model, const mir_term *term)
{
    while (model->pages.count <= term->id / PAGE_CELLS)
        *MIR_PUSH(model->arena, &model->pages) = NULL;
    mir_cell **page = &model->pages.items[term->id / PAGE_CELLS];
    if (!*page)
        *page = MIR_NEW(model->arena, mir_cell, PAGE_CELLS);
    return &(*page)[term->id % PAGE_CELLS];
}

static bool is_stale(const mir_model *model, const mir_cell *cell)
{
    if (model->epoch - cell->epoch < MIR_INPUT_GROUPS)
        return (model->changed_since[cell->epoch % MIR_INPUT_GROUPS] & cell->groups) != 0;
    for (uint64_t groups = cell->groups; groups; groups &= groups - 1)
        if (model->changed_at[__builtin_ctzll(groups)] > cell->epoch)
            return true;
    return false;
}

mir_cell *mir_current_cell(mir_model *model, const mir_term *term)
{
    mir_cell *cell = mir_cell_of(model, term);
    if (cell->epoch != model->epoch && (!cell->epoch || is_stale(model, cell)))
        return NULL;
    cell->epoch = model->epoch;
    return cell;
}
