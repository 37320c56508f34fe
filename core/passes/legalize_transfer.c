/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Legalizes what only moves a value: copies, loads, stores and phis. */
#include "core/passes/legalizer.h"

/* The high or low half of memory, or of a group of hard registers. */
static value half_of(legalizer *work, const mir_mode *half, value place, bool high)
{
    mir_pool *pool = work->editor->pool;
    if (place->code == MIR_REG && place->span % 2 == 0) {
        uint32_t span = place->span / 2U;
        bool second = high != work->machine->registers_big_endian;
        return mir_reg(pool, half, (uint32_t)place->number + (second ? span : 0), span);
    }
    if (place->code != MIR_MEM || (place->has & MIR_HAS_AUTO_MODIFY))
        mir_fail_isel(work);
    value address = place->args[0];
    mir_access access = *place->access;
    if (high != work->machine->big_endian) {
        const mir_mode *mode = mir_legalizer_mode(work, work->machine->pointer_size);
        address = mir_binary(pool, MIR_PLUS, mode, address, constant(work, half->size));
        access.flags &= ~(uint32_t)MIR_ACCESS_OFFSET_KNOWN;
        access.offset = 0;
    }
    mir_expr draft = {.code = MIR_MEM, .mode = half, .count = 1, .args = &address};
    draft.access = mir_intern_access(pool, &access);
    return mir_intern_expr(pool, &draft);
}

/* Narrow memory can be accessed by a wide register. A hard register has to grow with it. */
static value widened_place(legalizer *work, const mir_mode *wide, value place)
{
    if (place->code == MIR_MEM)
        return place;
    if (place->code != MIR_REG || work->machine->registers[place->number].size < wide->size)
        mir_fail_isel(work);
    return mir_reg(work->editor->pool, wide, (uint32_t)place->number, 1);
}

static value fetch(legalizer *work, const mir_mode *mode, value place)
{
    return mir_emit_unary(work, place->code == MIR_MEM ? MIR_OP_LOAD : MIR_OP_COPY, mode, place);
}

static void deposit(legalizer *work, value place, value a)
{
    if (place->code == MIR_MEM)
        mir_emit(work, MIR_OP_STORE, (value[]){a, place}, 0, 2);
    else
        mir_emit(work, MIR_OP_COPY, (value[]){place, a}, 1, 2);
}

static void step_fetch(legalizer *work, unsigned widths, value place)
{
    const mir_mode *mode = operand(work->node, 0)->mode;
    const mir_mode *next = mir_next_mode(work, widths, mode);
    if (!next || next == mode || place->mode->size > mode->size)
        mir_fail_isel(work);
    if (next->size > mode->size || place->mode->size < mode->size) {
        value wide = fetch(work, next, widened_place(work, next, place));
        mir_replace_by(work, mir_emit_resize(work, MIR_OP_ZEXT, mode, next, wide));
        return;
    }
    value low = fetch(work, next, half_of(work, next, place, false));
    mir_replace_by(
        work, mir_emit_merge(work, mode,
                             (halves){low, fetch(work, next, half_of(work, next, place, true))}));
}

static void step_deposit(legalizer *work, unsigned widths, value place, value a)
{
    const mir_mode *mode = a->code == MIR_CONST ? place->mode : a->mode;
    const mir_mode *next = mode->kind == MIR_MODE_INT ? mir_next_mode(work, widths, mode) : NULL;
    if (!next || next == mode || place->mode->size > mode->size)
        mir_fail_isel(work);
    if (next->size > mode->size || place->mode->size < mode->size) {
        deposit(work, widened_place(work, next, place),
                mir_emit_resize(work, MIR_OP_ANYEXT, next, mode, a));
    } else {
        halves parts = mir_emit_split(work, next, a);
        deposit(work, half_of(work, next, place, false), parts.low);
        deposit(work, half_of(work, next, place, true), parts.high);
    }
    mir_erase_node(&work->graph, work->node);
}

bool mir_step_transfer(legalizer *work, unsigned widths)
{
    const mir_node *node = work->node;
    if (node->operation != MIR_OP_COPY && node->operation != MIR_OP_LOAD &&
        node->operation != MIR_OP_STORE)
        return false;
    value place = node->insn->effects[0]->args[0];
    value source = node->insn->effects[0]->args[1];
    if (node->operation == MIR_OP_STORE)
        source = operand(node, 0);
    if (node->operation == MIR_OP_LOAD && source->code != MIR_MEM)
        source = source->args[0];
    if (!mir_is_virtual(place))
        step_deposit(work, widths, place, source);
    else if (!mir_is_virtual(source) && source->code != MIR_CONST)
        step_fetch(work, widths, source);
    else
        return false;
    return true;
}

static value add_phi(legalizer *work, const mir_mode *mode, const value *values,
                     const value *blocks, uint32_t count)
{
    mir_editor *editor = work->editor;
    value result = mir_new_register(editor, mode);
    mir_insn draft = *editor->phis->make(editor->pool, work->machine, mir_new_uid(editor), result,
                                         values, blocks, count);
    draft.location = work->node->insn->location;
    mir_insert_before(&work->graph, work->node, mir_edited_insn(editor, &draft));
    return result;
}

void mir_step_phi(legalizer *work)
{
    mir_editor *editor = work->editor;
    const mir_insn *phi = work->node->insn;
    const mir_mode *mode = operand(work->node, 0)->mode;
    const mir_mode *next = mir_next_mode(work, work->table->widths[MIR_OP_COPY], mode);
    uint32_t count = editor->phis->pair_count(phi);
    value *lows = MIR_NEW(editor->arena, value, count);
    value *highs = MIR_NEW(editor->arena, value, count);
    value *blocks = MIR_NEW(editor->arena, value, count);
    if (!next || next == mode)
        mir_fail_isel(work);
    for (uint32_t i = 0; i < count; i++) {
        blocks[i] = phi->operands[editor->phis->block_operand(phi, i)].value;
        value incoming = phi->operands[editor->phis->value_operand(phi, i)].value;
        uint32_t from = mir_block_with_id(editor->function, blocks[i]->number);
        if (from == MIR_NONE || (incoming->code != MIR_CONST && incoming->mode != mode))
            mir_fail_isel(work);
        work->at = mir_before_terminator(&work->graph, from);
        if (work->at == mir_definition_of(&work->graph, incoming))
            mir_fail_isel(work);
        halves parts =
            next->size < mode->size
                ? mir_emit_split(work, next, incoming)
                : (halves){mir_emit_resize(work, MIR_OP_ANYEXT, next, mode, incoming), NULL};
        lows[i] = parts.low;
        highs[i] = parts.high;
    }
    value low = add_phi(work, next, lows, blocks, count);
    value high = next->size < mode->size ? add_phi(work, next, highs, blocks, count) : NULL;
    work->at = mir_after_phis(&work->graph, work->node->block);
    mir_replace_by(work, high ? mir_emit_merge(work, mode, (halves){low, high})
                              : mir_emit_resize(work, MIR_OP_TRUNC, mode, next, low));
}

bool mir_isolate_operand(legalizer *work)
{
    mir_node *node = work->node;
    for (unsigned i = 0; i < node->insn->operand_count; i++) {
        value old = operand(node, i);
        if (mir_is_virtual(old) || old->mode->kind != MIR_MODE_INT)
            continue;
        value fresh = mir_new_register(work->editor, old->mode);
        if (node->insn->operands[i].flags & MIR_OPERAND_DEF) {
            work->at = node->next;
            deposit(work, old, fresh);
        } else {
            mir_emit(work, old->code == MIR_MEM ? MIR_OP_LOAD : MIR_OP_COPY, (value[]){fresh, old},
                     1, 2);
        }
        mir_change_operand(work, node, i, fresh);
        return true;
    }
    return false;
}
