/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Combines and rewrites the extensions, truncations, merges and splits that other steps leave. */
#include "core/passes/legalizer.h"

#include "core/text/parse_modes.h"

static value source_of(const mir_node *artifact)
{
    return operand(artifact, artifact->insn->operand_count - 1U);
}

/* Bytes from `offset` on of what a merge makes. Sizes are powers of two, so pieces line up. */
static value piece_of_merge(legalizer *work, const mir_node *whole, const mir_mode *mode,
                            uint32_t offset)
{
    const mir_mode *part = operand(whole, 1)->mode;
    unsigned first = 1 + offset / part->size;
    value parts[MOST_PARTS] = {operand(whole, first)};
    if (mode->size == part->size ||
        (mode->size < part->size && work->node->operation == MIR_OP_TRUNC))
        return mir_emit_resize(work, MIR_OP_TRUNC, mode, part, parts[0]);
    if (mode->size < part->size)
        return operand(mir_obtain(work, MIR_OP_SPLIT, mode, part->size / mode->size, parts, 1),
                       offset % part->size / mode->size);
    for (unsigned i = 1; i < mode->size / part->size; i++)
        parts[i] = operand(whole, first + i);
    return operand(mir_obtain(work, MIR_OP_MERGE, mode, 1, parts, mode->size / part->size), 0);
}

/* Whether all its operands are virtual registers of the standard integer modes. */
static bool is_regular(legalizer *work, const mir_node *artifact)
{
    for (unsigned i = 0; i < artifact->insn->operand_count; i++) {
        value each = operand(artifact, i);
        if (!mir_is_virtual(each) ||
            each->mode != mir_integer_mode(work->editor->pool, each->mode->size))
            return false;
    }
    return mir_is_simple(artifact);
}

static void combine_pieces(legalizer *work, const mir_node *inner)
{
    mir_node *node = work->node;
    const mir_mode *mode = operand(node, 0)->mode;
    unsigned count = node->insn->operand_count - 1U;
    value whole = source_of(inner);
    const mir_node *pieces =
        inner->operation == MIR_OP_TRUNC
            ? mir_obtain(work, MIR_OP_SPLIT, mode, whole->mode->size / mode->size, &whole, 1)
            : NULL;
    for (unsigned i = 0; i < count; i++)
        mir_define(work, operand(node, i),
                   pieces ? operand(pieces, i) : piece_of_merge(work, inner, mode, i * mode->size));
    mir_erase_node(&work->graph, node);
}

/* An extension of what was truncated from `whole` to `narrow`. */
static value extend_in_place(legalizer *work, const mir_mode *mode, const mir_mode *narrow,
                             value whole)
{
    whole = mir_emit_resize(work, MIR_OP_ANYEXT, mode, whole->mode, whole);
    if (work->node->operation == MIR_OP_ANYEXT)
        return whole;
    if (work->node->operation == MIR_OP_ZEXT)
        return mir_emit_low_bits(work, mode, whole, bits_of(narrow));
    value spare = constant(work, bits_of(mode) - bits_of(narrow));
    return mir_emit_binary(work, MIR_OP_ASHR, mode,
                           mir_emit_binary(work, MIR_OP_SHL, mode, whole, spare), spare);
}

bool mir_combine_artifact(legalizer *work)
{
    const mir_node *node = work->node;
    mir_operation outer = node->operation;
    const mir_node *source = mir_definition_of(&work->graph, source_of(node));
    if (outer == MIR_OP_MERGE || !source || source == node || !mir_is_artifact(source->operation) ||
        !is_regular(work, node) || !is_regular(work, source))
        return false;
    mir_operation inner = source->operation;
    const mir_mode *mode = operand(node, 0)->mode;
    value original = source_of(source);
    if (inner == MIR_OP_SPLIT || source->insn->operands[0].value != source_of(node))
        return false;
    if (outer == MIR_OP_SPLIT ? inner >= MIR_OP_TRUNC
                              : outer == MIR_OP_TRUNC && inner == MIR_OP_MERGE)
        combine_pieces(work, source);
    else if (outer == MIR_OP_SPLIT || inner == MIR_OP_MERGE)
        return false;
    else if (outer == MIR_OP_TRUNC ||
             (inner != MIR_OP_TRUNC && (outer == MIR_OP_ANYEXT || outer == inner)))
        mir_replace_by(work, mir_emit_resize(work, inner, mode, original->mode, original));
    else if (inner == MIR_OP_TRUNC)
        mir_replace_by(work, extend_in_place(work, mode, source_of(node)->mode, original));
    else
        return false;
    return true;
}

/* Parts that are narrower than any register are shifted into place, or out of it. */
static void lower_parts(legalizer *work, const mir_mode *part)
{
    mir_node *node = work->node;
    bool merges = node->operation == MIR_OP_MERGE;
    const mir_mode *mode = merges ? operand(node, 0)->mode : source_of(node)->mode;
    value sum = constant(work, 0);
    for (unsigned i = 0; i + 1 < node->insn->operand_count; i++) {
        value distance = constant(work, i * bits_of(part));
        if (merges) {
            value piece = mir_emit_resize(work, MIR_OP_ZEXT, mode, part, operand(node, i + 1));
            sum = mir_emit_binary(work, MIR_OP_OR, mode,
                                  mir_emit_binary(work, MIR_OP_SHL, mode, piece, distance), sum);
        } else {
            value shifted = mir_emit_binary(work, MIR_OP_LSHR, mode, source_of(node), distance);
            mir_define(work, operand(node, i),
                       mir_emit_resize(work, MIR_OP_TRUNC, part, mode, shifted));
        }
    }
    if (merges)
        mir_define(work, operand(node, 0), sum);
    mir_erase_node(&work->graph, node);
}

bool mir_step_artifact(legalizer *work)
{
    const mir_node *node = work->node;
    if (!is_regular(work, node))
        return mir_is_simple(node) && mir_isolate_operand(work);
    const mir_mode *mode = operand(node, 0)->mode;
    value a = source_of(node);
    const mir_mode *held = node->operation == MIR_OP_MERGE ? a->mode : mode;
    const mir_mode *next = mir_next_mode(work, work->table->widths[MIR_OP_COPY], held);
    if (!next || next == held || node->operation == MIR_OP_TRUNC)
        return false;
    if (node->operation > MIR_OP_TRUNC) {
        if (next->size > held->size)
            lower_parts(work, held);
        return next->size > held->size;
    }
    value low = mir_emit_resize(work, node->operation, next, a->mode, a);
    if (next->size > mode->size) {
        mir_replace_by(work, mir_emit_resize(work, MIR_OP_TRUNC, mode, next, low));
        return true;
    }
    value high =
        node->operation == MIR_OP_SEXT ? mir_emit_sign(work, next, low) : constant(work, 0);
    mir_replace_by(work, mir_emit_merge(work, mode, (halves){low, high}));
    return true;
}
