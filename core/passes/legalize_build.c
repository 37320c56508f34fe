/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the legalizer's steps make new insns and replace the one in hand. */
#include "core/passes/legalizer.h"

#include "core/text/parse_modes.h"

void mir_enlist(legalizer *work, mir_node *node)
{
    if (!node || node->erased || node->listed)
        return;
    node->listed = true;
    if (mir_is_artifact(node->operation))
        *MIR_PUSH(work->editor->arena, &work->artifacts) = node;
    else
        *MIR_PUSH(work->editor->arena, &work->insns) = node;
}

void mir_fail_isel(legalizer *work)
{
    work->editor->failed_isel = true;
    mir_refuse(work->editor, work->node->insn, "is unable to legalize an insn");
}

const mir_mode *mir_legalizer_mode(legalizer *work, uint32_t size)
{
    const mir_mode *mode = mir_integer_mode(work->editor->pool, size);
    if (!mode)
        mir_fail_isel(work);
    return mode;
}

mir_node *mir_emit(legalizer *work, mir_operation operation, const value *operands,
                   unsigned def_count, unsigned count)
{
    return mir_insert_before(&work->graph, work->at,
                             mir_new_operation(work->editor, work->node->insn,
                                               mir_operation_name(operation), operands, def_count,
                                               count));
}

mir_node *mir_obtain(legalizer *work, mir_operation operation, const mir_mode *mode,
                     unsigned def_count, const value *uses, unsigned use_count)
{
    mir_node *found = mir_reuse_before(&work->graph, work->at, operation, mode, uses, use_count);
    if (found)
        return found;
    if (def_count + use_count > MOST_PARTS + 1)
        mir_fail_isel(work);
    value operands[MOST_PARTS + 1];
    for (unsigned i = 0; i < def_count + use_count; i++)
        operands[i] = i < def_count ? mir_new_register(work->editor, mode) : uses[i - def_count];
    return mir_emit(work, operation, operands, def_count, def_count + use_count);
}

value mir_emit_unary(legalizer *work, mir_operation operation, const mir_mode *mode, value a)
{
    return operand(mir_obtain(work, operation, mode, 1, &a, 1), 0);
}

value mir_emit_binary(legalizer *work, mir_operation operation, const mir_mode *mode, value a,
                      value b)
{
    bool constants = a->code == MIR_CONST && b->code == MIR_CONST;
    bool shifts = is_shift(operation);
    if (constants && (operation == MIR_OP_AND || operation == MIR_OP_XOR))
        return constant(work,
                        operation == MIR_OP_AND ? a->number & b->number : a->number ^ b->number);
    if (is_number(b, 0) && (operation == MIR_OP_AND || operation == MIR_OP_MUL))
        return b;
    if ((is_number(b, 0) && (shifts || operation == MIR_OP_ADD || operation == MIR_OP_SUB ||
                             operation == MIR_OP_OR || operation == MIR_OP_XOR)) ||
        (is_number(b, -1) && operation == MIR_OP_AND) || (is_number(a, 0) && shifts))
        return a;
    return operand(mir_obtain(work, operation, mode, 1, (value[]){a, b}, 2), 0);
}

value mir_emit_select(legalizer *work, const mir_mode *mode, value test, value a, value b)
{
    if (test->code == MIR_CONST)
        return test->number ? a : b;
    return operand(mir_obtain(work, MIR_OP_SELECT, mode, 1, (value[]){test, a, b}, 3), 0);
}

value mir_in_register(legalizer *work, const mir_mode *mode, value a)
{
    return mir_is_virtual(a) ? a : mir_emit_unary(work, MIR_OP_COPY, mode, a);
}

static int64_t sign_extended(uint64_t number, const mir_mode *mode)
{
    return mir_signed(number, mode->size < 8 ? mode->size * 8 : 64);
}

value mir_emit_resize(legalizer *work, mir_operation way, const mir_mode *to, const mir_mode *from,
                      value a)
{
    if (to == from)
        return a;
    if (a->code == MIR_CONST && (way != MIR_OP_ZEXT || to->size < from->size))
        return constant(work,
                        sign_extended((uint64_t)a->number, to->size < from->size ? to : from));
    if (a->code == MIR_CONST && from->size < 8)
        return constant(work, (int64_t)((uint64_t)a->number & mir_mask(from->size * 8)));
    return mir_emit_unary(work, to->size < from->size ? MIR_OP_TRUNC : way, to,
                          mir_in_register(work, from, a));
}

halves mir_emit_split(legalizer *work, const mir_mode *half, value a)
{
    if (a->code == MIR_CONST) {
        int64_t high = a->number >> (half->size < 8 ? bits_of(half) : 63);
        return (halves){constant(work, sign_extended((uint64_t)a->number, half)),
                        constant(work, sign_extended((uint64_t)high, half))};
    }
    a = mir_in_register(work, a->mode, a);
    const mir_node *parts = mir_obtain(work, MIR_OP_SPLIT, half, 2, &a, 1);
    return (halves){operand(parts, 0), operand(parts, 1)};
}

value mir_emit_merge(legalizer *work, const mir_mode *mode, halves parts)
{
    const mir_mode *half = mir_legalizer_mode(work, mode->size / 2);
    value low = mir_in_register(work, half, parts.low);
    value high = mir_in_register(work, half, parts.high);
    return operand(mir_obtain(work, MIR_OP_MERGE, mode, 1, (value[]){low, high}, 2), 0);
}

void mir_change_operand(legalizer *work, mir_node *node, unsigned index, value replacement)
{
    mir_insn draft = *node->insn;
    mir_operand *operands =
        MIR_COPY(work->editor->arena, mir_operand, draft.operands, draft.operand_count);
    operands[index].value = replacement;
    draft.operands = operands;
    mir_change_node(&work->graph, node, mir_edited_insn(work->editor, &draft));
}

void mir_define(legalizer *work, value result, value a)
{
    mir_node *source = mir_definition_of(&work->graph, a);
    if (source && mir_is_virtual(result)) {
        if (a->number >= work->first_fresh && operand(source, 0) == a &&
            mir_value_of(&work->graph, (uint32_t)a->number)->use_count == 0) {
            mir_change_operand(work, source, 0, result);
            return;
        }
        /* A phi can make do with a copy, unless that is illegal and would come back here. */
        mir_replace_uses(&work->graph, result, a,
                         !mir_width_in(work->table->widths[MIR_OP_COPY], a->mode->size));
        mir_enlist(work, source);
        if (mir_value_of(&work->graph, (uint32_t)result->number)->use_count == 0)
            return;
    }
    mir_emit(work, MIR_OP_COPY, (value[]){result, a}, 1, 2);
}

void mir_replace_by(legalizer *work, value a)
{
    mir_define(work, operand(work->node, 0), a);
    mir_erase_node(&work->graph, work->node);
}

const mir_mode *mir_next_mode(legalizer *work, unsigned widths, const mir_mode *mode)
{
    if (mode->size == 0 || (mode->size & (mode->size - 1)) || mode->precision != bits_of(mode))
        mir_fail_isel(work);
    for (uint32_t size = mode->size; size <= widths; size *= 2)
        if (widths & size)
            return mir_legalizer_mode(work, size);
    return widths ? mir_legalizer_mode(work, mode->size / 2) : NULL;
}

value mir_emit_sign(legalizer *work, const mir_mode *mode, value a)
{
    return mir_emit_binary(work, MIR_OP_ASHR, mode, a, constant(work, bits_of(mode) - 1));
}

value mir_emit_low_bits(legalizer *work, const mir_mode *mode, value a, int64_t count)
{
    if (count < 64)
        return mir_emit_binary(work, MIR_OP_AND, mode, a,
                               constant(work, (int64_t)mir_mask((unsigned)count)));
    value spare = constant(work, bits_of(mode) - count);
    return mir_emit_binary(work, MIR_OP_LSHR, mode,
                           mir_emit_binary(work, MIR_OP_SHL, mode, a, spare), spare);
}
