/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Widens, narrows and lowers arithmetic. */
#include "core/passes/legalizer.h"

/* Lowering. Each function computes the node's operation on `a` and `b` in `mode`. */

/* `a` if `sign` is 0, and minus `a` if it is -1. */
static value with_sign(legalizer *work, const mir_mode *mode, value a, value sign)
{
    return mir_emit_binary(work, MIR_OP_SUB, mode, mir_emit_binary(work, MIR_OP_XOR, mode, a, sign),
                           sign);
}

/* Long multiplication, with digits of half the width. */
static value lower_high_product(legalizer *work, const mir_mode *mode, value a, value b)
{
    value digit = constant(work, bits_of(mode) / 2);
    value a_low = mir_emit_low_bits(work, mode, a, digit->number);
    value b_low = mir_emit_low_bits(work, mode, b, digit->number);
    value a_high = mir_emit_binary(work, MIR_OP_LSHR, mode, a, digit);
    value b_high = mir_emit_binary(work, MIR_OP_LSHR, mode, b, digit);
    value carry = mir_emit_binary(work, MIR_OP_LSHR, mode,
                                  mir_emit_binary(work, MIR_OP_MUL, mode, a_low, b_low), digit);
    value first = mir_emit_binary(work, MIR_OP_ADD, mode,
                                  mir_emit_binary(work, MIR_OP_MUL, mode, a_high, b_low), carry);
    value second = mir_emit_binary(work, MIR_OP_MUL, mode, a_low, b_high);
    second = mir_emit_binary(work, MIR_OP_ADD, mode, second,
                             mir_emit_low_bits(work, mode, first, digit->number));
    value sum = mir_emit_binary(work, MIR_OP_MUL, mode, a_high, b_high);
    sum = mir_emit_binary(work, MIR_OP_ADD, mode, sum,
                          mir_emit_binary(work, MIR_OP_LSHR, mode, first, digit));
    return mir_emit_binary(work, MIR_OP_ADD, mode, sum,
                           mir_emit_binary(work, MIR_OP_LSHR, mode, second, digit));
}

/* Long division, a bit at a time. After N bits the remainder has at most N, so it cannot overflow.
 */
static value lower_quotient(legalizer *work, const mir_mode *mode, value a, value b)
{
    const mir_mode *word = mir_legalizer_mode(work, work->machine->word_size);
    value one = constant(work, 1);
    value quotient = constant(work, 0);
    value rest = quotient;
    for (int64_t bit = bits_of(mode); bit-- > 0;) {
        value next = mir_emit_low_bits(
            work, mode, mir_emit_binary(work, MIR_OP_LSHR, mode, a, constant(work, bit)), 1);
        rest = mir_emit_binary(work, MIR_OP_OR, mode, next,
                               mir_emit_binary(work, MIR_OP_SHL, mode, rest, one));
        value fits = mir_emit_binary(work, MIR_OP_GEU, word, mir_in_register(work, mode, rest), b);
        rest = mir_emit_select(work, mode, fits, mir_emit_binary(work, MIR_OP_SUB, mode, rest, b),
                               rest);
        value digit = mir_emit_select(work, mode, fits, one, constant(work, 0));
        quotient = mir_emit_binary(work, MIR_OP_OR, mode, digit,
                                   mir_emit_binary(work, MIR_OP_SHL, mode, quotient, one));
    }
    return quotient;
}

static value lower_signed(legalizer *work, const mir_mode *mode, value a, value b)
{
    value a_sign = mir_emit_sign(work, mode, a);
    value b_sign = mir_emit_sign(work, mode, b);
    if (work->node->operation == MIR_OP_SMULH) {
        value high = mir_emit_binary(work, MIR_OP_UMULH, mode, a, b);
        high = mir_emit_binary(work, MIR_OP_SUB, mode, high,
                               mir_emit_binary(work, MIR_OP_AND, mode, a_sign, b));
        return mir_emit_binary(work, MIR_OP_SUB, mode, high,
                               mir_emit_binary(work, MIR_OP_AND, mode, b_sign, a));
    }
    a = with_sign(work, mode, a, a_sign);
    value size = mir_emit_binary(work, MIR_OP_UDIV, mode, a, with_sign(work, mode, b, b_sign));
    return with_sign(work, mode, size, mir_emit_binary(work, MIR_OP_XOR, mode, a_sign, b_sign));
}

static value lower(legalizer *work, const mir_mode *mode, value a, value b)
{
    switch (work->node->operation) {
    case MIR_OP_NEG:
        return mir_emit_binary(work, MIR_OP_SUB, mode, constant(work, 0), a);
    case MIR_OP_NOT:
        return mir_emit_binary(work, MIR_OP_XOR, mode, a, constant(work, -1));
    case MIR_OP_SMOD:
    case MIR_OP_UMOD: {
        mir_operation divide = work->node->operation == MIR_OP_SMOD ? MIR_OP_SDIV : MIR_OP_UDIV;
        value multiple =
            mir_emit_binary(work, MIR_OP_MUL, mode, mir_emit_binary(work, divide, mode, a, b), b);
        return mir_emit_binary(work, MIR_OP_SUB, mode, a, multiple);
    }
    case MIR_OP_SDIV:
    case MIR_OP_SMULH:
        return lower_signed(work, mode, a, b);
    case MIR_OP_UDIV:
        return lower_quotient(work, mode, a, b);
    case MIR_OP_UMULH:
        return lower_high_product(work, mode, a, b);
    default:
        mir_fail_isel(work);
    }
}

/* Widening. */

/* How the arguments must be extended for the low bits of the result to be right. */
static mir_operation extension_for(mir_operation operation)
{
    if (operation == MIR_OP_SDIV || operation == MIR_OP_SMOD || operation == MIR_OP_SMULH ||
        operation == MIR_OP_ASHR || (operation >= MIR_OP_LT && operation <= MIR_OP_LE))
        return MIR_OP_SEXT;
    if (operation == MIR_OP_UDIV || operation == MIR_OP_UMOD || operation == MIR_OP_UMULH ||
        operation == MIR_OP_LSHR || mir_operation_compares(operation))
        return MIR_OP_ZEXT;
    return MIR_OP_ANYEXT;
}

static value widen(legalizer *work, const mir_mode *mode, const mir_mode *wide, value a, value b)
{
    mir_operation operation = work->node->operation;
    a = mir_emit_resize(work, extension_for(operation), wide, mode, a);
    if (!is_shift(operation))
        b = mir_emit_resize(work, extension_for(operation), wide, mode, b);
    if (mir_operation_compares(operation))
        return mir_emit_binary(work, operation, operand(work->node, 0)->mode,
                               mir_in_register(work, wide, a), b);
    value result;
    if (operation == MIR_OP_SELECT)
        result = mir_emit_select(work, wide, operand(work->node, 1), a, b);
    else if (operation == MIR_OP_SMULH || operation == MIR_OP_UMULH)
        result =
            mir_emit_binary(work, MIR_OP_LSHR, wide, mir_emit_binary(work, MIR_OP_MUL, wide, a, b),
                            constant(work, bits_of(mode)));
    else if (operation == MIR_OP_COPY)
        result = mir_in_register(work, wide, a);
    else if (operation == MIR_OP_NEG || operation == MIR_OP_NOT)
        result = mir_emit_unary(work, operation, wide, a);
    else
        result = mir_emit_binary(work, operation, wide, a, b);
    return mir_emit_resize(work, MIR_OP_TRUNC, mode, wide, result);
}

/* Narrowing. */

static halves narrow_sum(legalizer *work, const mir_mode *half, halves a, halves b)
{
    mir_operation operation = work->node->operation;
    value low = mir_emit_binary(work, operation, half, a.low, b.low);
    value high = mir_emit_binary(work, operation, half, a.high, b.high);
    if (is_number(b.low, 0))
        return (halves){low, high};
    value carry =
        mir_emit_binary(work, MIR_OP_LTU, half,
                        mir_in_register(work, half, operation == MIR_OP_ADD ? low : a.low), b.low);
    bool adds = (operation == MIR_OP_ADD) == (work->machine->true_value > 0);
    return (halves){low, mir_emit_binary(work, adds ? MIR_OP_ADD : MIR_OP_SUB, half, high, carry)};
}

static halves narrow_product(legalizer *work, const mir_mode *half, halves a, halves b)
{
    value high = mir_emit_binary(work, MIR_OP_UMULH, half, a.low, b.low);
    high = mir_emit_binary(work, MIR_OP_ADD, half, high,
                           mir_emit_binary(work, MIR_OP_MUL, half, a.low, b.high));
    high = mir_emit_binary(work, MIR_OP_ADD, half, high,
                           mir_emit_binary(work, MIR_OP_MUL, half, a.high, b.low));
    return (halves){mir_emit_binary(work, MIR_OP_MUL, half, a.low, b.low), high};
}

/* Bits move from the `source` half into the other. Those that cross are shifted in two steps, so
   that no count reaches the width. */
static halves narrow_shift(legalizer *work, const mir_mode *half, halves a, value count)
{
    mir_operation operation = work->node->operation;
    bool left = operation == MIR_OP_SHL;
    const mir_mode *mode = count->code == MIR_CONST ? half : count->mode;
    value most = constant(work, bits_of(half) - 1);
    value within = mir_emit_binary(work, MIR_OP_AND, mode, count, most);
    value beyond = mir_emit_binary(work, MIR_OP_AND, mode, count, constant(work, bits_of(half)));
    value source = left ? a.low : a.high;
    mir_operation back = left ? MIR_OP_LSHR : MIR_OP_SHL;
    value crossing = mir_emit_binary(work, back, half, source, constant(work, 1));
    crossing = mir_emit_binary(work, back, half, crossing,
                               mir_emit_binary(work, MIR_OP_XOR, mode, within, most));
    value other =
        mir_emit_binary(work, left ? MIR_OP_SHL : MIR_OP_LSHR, half, left ? a.high : a.low, within);
    other = mir_emit_binary(work, MIR_OP_OR, half, other, crossing);
    value moved = mir_emit_binary(work, operation, half, source, within);
    value fill = operation == MIR_OP_ASHR ? mir_emit_sign(work, half, source) : constant(work, 0);
    other = mir_emit_select(work, half, beyond, moved, other);
    moved = mir_emit_select(work, half, beyond, fill, moved);
    return left ? (halves){moved, other} : (halves){other, moved};
}

static value narrow_comparison(legalizer *work, const mir_mode *half, halves a, halves b)
{
    mir_operation operation = work->node->operation;
    const mir_mode *mode = operand(work->node, 0)->mode;
    bool is_signed = extension_for(operation) == MIR_OP_SEXT;
    a.low = mir_in_register(work, half, a.low);
    a.high = mir_in_register(work, half, a.high);
    value tied = mir_emit_binary(work, MIR_OP_EQ, mode, a.high, b.high);
    value by_low = mir_emit_binary(
        work, is_signed ? operation + (MIR_OP_LTU - MIR_OP_LT) : operation, mode, a.low, b.low);
    return mir_emit_select(work, mode, tied, by_low,
                           mir_emit_binary(work, operation, mode, a.high, b.high));
}

static value narrow(legalizer *work, const mir_mode *mode, const mir_mode *half, value a, value b)
{
    mir_operation operation = work->node->operation;
    if (operation == MIR_OP_NEG || operation == MIR_OP_NOT ||
        (operation >= MIR_OP_SDIV && operation <= MIR_OP_UMULH))
        return lower(work, mode, a, b);
    halves x = mir_emit_split(work, half, a);
    if (operation == MIR_OP_COPY)
        return mir_emit_merge(work, mode, x);
    if (is_shift(operation))
        return mir_emit_merge(work, mode, narrow_shift(work, half, x, b));
    halves y = mir_emit_split(work, half, b);
    if (mir_operation_compares(operation))
        return narrow_comparison(work, half, x, y);
    if (operation == MIR_OP_ADD || operation == MIR_OP_SUB)
        return mir_emit_merge(work, mode, narrow_sum(work, half, x, y));
    if (operation == MIR_OP_MUL)
        return mir_emit_merge(work, mode, narrow_product(work, half, x, y));
    value test = operation == MIR_OP_SELECT ? operand(work->node, 1) : NULL;
    x.low = test ? mir_emit_select(work, half, test, x.low, y.low)
                 : mir_emit_binary(work, operation, half, x.low, y.low);
    x.high = test ? mir_emit_select(work, half, test, x.high, y.high)
                  : mir_emit_binary(work, operation, half, x.high, y.high);
    return mir_emit_merge(work, mode, x);
}

/* The steps. */

bool mir_fix_side_operand(legalizer *work, unsigned widths)
{
    mir_node *node = work->node;
    bool tests = node->operation == MIR_OP_SELECT || node->operation == MIR_OP_BRANCH;
    if (!tests && !is_shift(node->operation) && !mir_operation_compares(node->operation))
        return false;
    unsigned index = is_shift(node->operation) ? 2 : node->operation == MIR_OP_SELECT;
    value side = operand(node, index);
    if (side->mode->kind != MIR_MODE_INT || mir_width_in(widths, side->mode->size) || !widths)
        return false;
    const mir_mode *mode = mir_next_mode(work, widths, side->mode);
    if (mir_operation_compares(node->operation)) {
        value result =
            mir_emit_binary(work, node->operation, mode, operand(node, 1), operand(node, 2));
        mir_operation way = work->machine->true_value > 0 ? MIR_OP_ZEXT : MIR_OP_SEXT;
        mir_replace_by(work, mir_emit_resize(work, way, side->mode, mode, result));
    } else if (tests && mode->size < side->mode->size) {
        halves parts = mir_emit_split(work, mode, side);
        mir_change_operand(work, node, index,
                           mir_emit_binary(work, MIR_OP_OR, mode, parts.low, parts.high));
    } else {
        mir_change_operand(work, node, index,
                           mir_emit_resize(work, MIR_OP_ZEXT, mode, side->mode, side));
    }
    return true;
}

/* An operation on one value gets a second of zero, which nothing reads. */
void mir_step_arithmetic(legalizer *work, unsigned widths)
{
    const mir_node *node = work->node;
    unsigned first = node->operation == MIR_OP_SELECT ? 2 : 1;
    value a = operand(node, first);
    value b = first + 1 < node->insn->operand_count ? operand(node, first + 1) : constant(work, 0);
    const mir_mode *mode = operand(node, 0)->mode;
    if (mir_operation_compares(node->operation))
        mode = a->code == MIR_CONST ? b->mode : a->mode;
    if (mode->kind != MIR_MODE_INT || mir_width_in(widths, mode->size) ||
        (a->code != MIR_CONST && a->mode != mode) ||
        (b->code != MIR_CONST && b->mode != mode && !is_shift(node->operation)))
        mir_fail_isel(work);
    if (is_shift(node->operation) && work->machine->shift_count_truncated)
        b = mir_emit_binary(work, MIR_OP_AND, b->mode, b, constant(work, bits_of(mode) - 1));
    const mir_mode *next = mir_next_mode(work, widths, mode);
    if (!next)
        mir_replace_by(work, lower(work, mode, a, b));
    else if (next->size > mode->size)
        mir_replace_by(work, widen(work, mode, next, a, b));
    else
        mir_replace_by(work, narrow(work, mode, next, a, b));
}
