/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/meaning.h"

const mir_expr *mir_symbol(mir_pool *pool, const mir_mode *mode, const char *name)
{
    mir_expr draft = {.code = MIR_SYMBOL, .mode = mode};
    draft.name = mir_intern(pool, name, strlen(name));
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_unspec(mir_pool *pool, const mir_mode *mode, const char *name,
                           const mir_expr *const *args, uint16_t count)
{
    mir_expr draft = {.code = MIR_UNSPEC, .mode = mode, .count = count, .args = args};
    draft.name = mir_intern(pool, name, strlen(name));
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_named_operation(mir_pool *pool, const mir_mode *mode, const char *name,
                                    const mir_expr *operand)
{
    mir_expr draft = {.code = MIR_OPAQUE, .mode = mode, .count = 1, .args = &operand};
    draft.name = mir_intern(pool, name, strlen(name));
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_part_of(mir_pool *pool, const mir_mode *mode, const mir_expr *whole,
                            uint32_t offset)
{
    mir_expr draft = {
        .code = MIR_SUBREG, .mode = mode, .number = offset, .count = 1, .args = &whole};
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_address_register(mir_pool *pool, const mir_machine *machine, uint32_t number)
{
    return mir_reg(pool, mir_mode_of_size(machine->pointer_size), number, 1);
}

const mir_expr *mir_plus_constant(mir_pool *pool, const mir_expr *address, int64_t offset)
{
    if (offset == 0)
        return address;
    if (address->code == MIR_PLUS && address->args[1]->code == MIR_CONST) {
        offset = (int64_t)((uint64_t)offset + (uint64_t)address->args[1]->number);
        return mir_plus_constant(pool, address->args[0], offset);
    }
    return mir_binary(pool, MIR_PLUS, address->mode, address, mir_const(pool, offset));
}

static const mir_expr *make_mem(mir_pool *pool, const mir_mode *mode, const mir_expr *address,
                                const mir_access *access)
{
    mir_expr draft = {.code = MIR_MEM, .mode = mode, .count = 1, .args = &address};
    draft.access = mir_intern_access(pool, access);
    return mir_intern_expr(pool, &draft);
}

const mir_expr *mir_part_of_mem(mir_pool *pool, const mir_mode *mode, const mir_expr *whole,
                                int64_t offset)
{
    mir_access access = *whole->access;
    access.size = 0;
    if (access.align && (uint64_t)offset % access.align)
        access.align = (uint32_t)(offset & -offset);
    if (access.flags & MIR_ACCESS_OFFSET_KNOWN)
        access.offset = (int64_t)((uint64_t)access.offset + (uint64_t)offset);
    return make_mem(pool, mode, mir_plus_constant(pool, whole->args[0], offset), &access);
}

const mir_expr *mir_save_slot(mir_pool *pool, const mir_mode *mode, const mir_expr *base,
                              int64_t offset)
{
    return make_mem(pool, mode, mir_plus_constant(pool, base, offset),
                    &(mir_access){.flags = MIR_ACCESS_SAVE});
}

void mir_add_effect(mir_effects *effects, const mir_expr *effect)
{
    if (effects->count < MIR_MAX_EFFECTS)
        effects->items[effects->count] = effect;
    effects->count++;
}

void mir_add_set(mir_effects *effects, const mir_expr *place, const mir_expr *value)
{
    mir_add_effect(effects, mir_binary(effects->pool, MIR_SET, &mir_void_mode, place, value));
}

void mir_add_clobber(mir_effects *effects, const mir_expr *place)
{
    mir_add_effect(effects, mir_unary(effects->pool, MIR_CLOBBER, &mir_void_mode, place));
}

void mir_add_probe_loop(mir_effects *effects, const mir_machine *machine, const mir_insn *insn,
                        const mir_expr *last, const char *flags)
{
    mir_add_set(effects, insn->effects[0]->args[0], last);
    mir_add_effect(effects, insn->effects[0]->args[1]);
    for (uint32_t reg = 0; flags && reg < machine->register_count; reg++)
        if (strcmp(machine->registers[reg].name, flags) == 0)
            mir_add_clobber(effects, mir_reg(effects->pool, mir_mode_of_size(4), reg, 1));
}

const mir_expr *mir_finish_effects(const mir_effects *effects)
{
    if (effects->count > MIR_MAX_EFFECTS)
        return NULL;
    return mir_intern_expr(effects->pool, &(mir_expr){.code = MIR_PARALLEL,
                                                      .mode = &mir_void_mode,
                                                      .count = (uint16_t)effects->count,
                                                      .args = effects->items});
}

const mir_expr *mir_only_set(mir_pool *pool, const mir_expr *place, const mir_expr *value)
{
    return mir_unary(pool, MIR_PARALLEL, &mir_void_mode,
                     mir_binary(pool, MIR_SET, &mir_void_mode, place, value));
}

const mir_expr *mir_only_probe_loop(mir_pool *pool, const mir_machine *machine,
                                    const mir_insn *insn, const char *flags)
{
    const mir_expr *loop = insn->effects[0]->args[1];
    mir_effects effects = {.pool = pool};
    mir_add_probe_loop(&effects, machine, insn, loop->args[loop->count - 1], flags);
    return mir_finish_effects(&effects);
}

bool mir_names_wide_register(const mir_machine *machine, const mir_insn *insn)
{
    for (const mir_ref *ref = insn->refs; ref < insn->refs + insn->ref_count; ref++) {
        const mir_register *reg =
            ref->reg < machine->register_count ? &machine->registers[ref->reg] : NULL;
        if (reg && ((reg->flags & MIR_REGISTER_FLOAT) ||
                    (reg->size >= 16 && !(reg->flags & MIR_REGISTER_FIXED))))
            return true;
    }
    return false;
}

const mir_expr *mir_ternary(mir_pool *pool, mir_code code, const mir_mode *mode,
                            const mir_expr *first, const mir_expr *second, const mir_expr *third)
{
    const mir_expr *args[] = {first, second, third};
    return mir_intern_expr(pool, &(mir_expr){.code = code, .mode = mode, .count = 3, .args = args});
}

const mir_expr *mir_as_integers(mir_pool *pool, const mir_expr *value)
{
    const mir_mode *mode = value->mode;
    bool is_vector = mode->kind == MIR_MODE_VECTOR && mode->element;
    const mir_mode *element = mir_mode_of_size(is_vector ? mode->element->size : mode->size);
    if (!element->size)
        return NULL;
    if (!is_vector)
        return mir_part_of(pool, element, value, 0);
    mir_map_value *slot =
        mir_map_at(&pool->arena, &pool->modes, mir_mix(mode->size, element->size));
    mir_mode vector = {"integers", MIR_MODE_VECTOR, mode->size, mode->size * 8, element};
    if (!slot->constant)
        slot->constant = MIR_COPY(&pool->arena, mir_mode, &vector, 1);
    return mir_part_of(pool, slot->constant, value, 0);
}

const mir_expr *mir_segment_base(mir_pool *pool, const mir_mode *mode, uint32_t space)
{
    return mir_symbol(pool, mode, mir_format(&pool->arena, "segment.%u", space));
}

const mir_mode *mir_wide_mode(uint32_t size)
{
    static const mir_mode modes[] = {{"TI", MIR_MODE_INT, 16, 128, NULL},
                                     {"OI", MIR_MODE_INT, 32, 256, NULL}};
    return &modes[size > 16];
}

/* It is the exclusive or of the products that the table depends on. */
const mir_expr *mir_truth_table(mir_pool *pool, const mir_expr *unspec, unsigned table)
{
    const mir_mode *mode = unspec->mode;
    unsigned products = table;
    products ^= (products & 0x55) << 1;
    products ^= (products & 0x33) << 2;
    products ^= (products & 0x0f) << 4;
    const mir_expr *sum = mir_const(pool, -(int64_t)(products & 1));
    for (unsigned factors = 1; factors < 8; factors++) {
        const mir_expr *product = NULL;
        for (unsigned i = 0; i < 3 && (products >> factors & 1); i++)
            if (factors & 4 >> i)
                product = product ? mir_binary(pool, MIR_AND, mode, product, unspec->args[i])
                                  : unspec->args[i];
        if (product)
            sum = mir_binary(pool, MIR_XOR, mode, product, sum);
    }
    return sum;
}
