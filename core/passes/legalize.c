/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rewrites generic integer operations to the widths in the target's table.

   An operation that is too narrow is *widened*, one that is too wide is *narrowed* to halves, and
   one that the target lacks is *lowered* to others. Each step is small, and what it makes may need
   further steps. A step leaves *artifacts* (extensions, truncations, merges and splits) between its
   new insns and their neighbours, and these cancel once the neighbours have been rewritten too.

   Two worklists, of insns and of artifacts, are emptied in turn, each from the bottom of the
   function up so that dead insns go before any work is spent on them. The graph's observer keeps
   them current. An artifact that can be neither combined nor rewritten is tried again for as long
   as new artifacts appear. */
#include "core/ir/legal_table.h"
#include "core/passes/graph.h"
#include "core/text/parse_modes.h"

enum { MOST_PARTS = 32 };

typedef const mir_expr *value;

typedef struct legalizer {
    mir_editor *editor;
    const mir_machine *machine;
    const mir_legal_table *table;
    mir_graph graph;
    mir_node_list insns, artifacts;
    bool new_artifacts;

    mir_node *node;       /* The one being rewritten. */
    mir_node *at;         /* New insns go before this. */
    uint32_t first_fresh; /* The first register made in this step. */

    mir_map carriers;           /* How many insns have each source location, plus 1. */
    mir_location_level erasure; /* The level at which a location that goes now counts as lost. */
} legalizer;

/* The observer. */

static void enlist(legalizer *work, mir_node *node)
{
    if (!node || node->erased || node->listed)
        return;
    node->listed = true;
    if (mir_is_artifact(node->operation))
        *MIR_PUSH(work->editor->arena, &work->artifacts) = node;
    else
        *MIR_PUSH(work->editor->arena, &work->insns) = node;
}

static uint64_t *carriers_of(legalizer *work, const mir_insn *insn)
{
    const mir_location *location = &insn->location;
    uint64_t key =
        mir_mix(mir_mix(mir_name_hash(location->file), location->line), location->column);
    uint64_t *count = &mir_map_at(work->editor->arena, &work->carriers, key)->number;
    *count += *count == 0;
    return count;
}

/* An artifact may now combine with those that use it. */
static void observe_change(void *context, mir_node *node)
{
    legalizer *work = context;
    enlist(work, node);
    if (!mir_is_artifact(node->operation))
        return;
    work->new_artifacts = true;
    for (uint32_t r = 0; r < node->insn->ref_count; r++) {
        const mir_ref *ref = &node->insn->refs[r];
        const mir_node_list *users = &mir_value_of(&work->graph, ref->reg)->users;
        for (unsigned i = 0; (ref->flags & MIR_REF_DEF) && i < users->count; i++)
            if (mir_is_artifact(users->items[i]->operation))
                enlist(work, users->items[i]);
    }
}

static void observe_creation(void *context, mir_node *node)
{
    if (node->insn->location.file)
        ++*carriers_of(context, node->insn);
    observe_change(context, node);
}

/* What it read may now be dead. */
static void observe_erasure(void *context, mir_node *node)
{
    legalizer *work = context;
    for (uint32_t r = 0; r < node->insn->ref_count; r++) {
        const mir_value *read = mir_value_of(&work->graph, node->insn->refs[r].reg);
        if (read->use_count == 0)
            enlist(work, read->definition);
    }
    if (node->insn->location.file && --*carriers_of(work, node->insn) == 1)
        work->editor->result.lost_locations +=
            work->erasure != MIR_LOCATIONS_OFF && work->erasure <= work->editor->location_level;
}

/* Building. */

static __attribute__((noreturn)) void give_up(legalizer *work)
{
    work->editor->failed_isel = true;
    mir_refuse(work->editor, work->node->insn, "is unable to legalize an insn");
}

static value operand(const mir_node *node, unsigned index)
{
    return node->insn->operands[index].value;
}

static value constant(legalizer *work, int64_t number)
{
    return mir_const(work->editor->pool, number);
}

static bool is_number(value expr, int64_t number)
{
    return expr->code == MIR_CONST && expr->number == number;
}

static bool is_shift(mir_operation operation)
{
    return operation >= MIR_OP_SHL && operation <= MIR_OP_ASHR;
}

static int64_t bits_of(const mir_mode *mode)
{
    return (int64_t)mode->size * 8;
}

static const mir_mode *mode_of_size(legalizer *work, uint32_t size)
{
    const mir_mode *mode = mir_integer_mode(work->editor->pool, size);
    if (!mode)
        give_up(work);
    return mode;
}

static mir_node *emit(legalizer *work, mir_operation operation, const value *operands,
                      unsigned def_count, unsigned count)
{
    return mir_insert_before(&work->graph, work->at,
                             mir_new_operation(work->editor, work->node->insn,
                                               mir_operation_name(operation), operands, def_count,
                                               count));
}

/* An insn with `def_count` results of one mode: one that is there already, or else a new one. */
static mir_node *obtain(legalizer *work, mir_operation operation, const mir_mode *mode,
                        unsigned def_count, const value *uses, unsigned use_count)
{
    mir_node *found = mir_reuse_before(&work->graph, work->at, operation, mode, uses, use_count);
    if (found)
        return found;
    if (def_count + use_count > MOST_PARTS + 1)
        give_up(work);
    value operands[MOST_PARTS + 1];
    for (unsigned i = 0; i < def_count + use_count; i++)
        operands[i] = i < def_count ? mir_new_register(work->editor, mode) : uses[i - def_count];
    return emit(work, operation, operands, def_count, def_count + use_count);
}

static value unary(legalizer *work, mir_operation operation, const mir_mode *mode, value a)
{
    return operand(obtain(work, operation, mode, 1, &a, 1), 0);
}

/* It folds just enough that constant shift counts and constant halves cost nothing. */
static value binary(legalizer *work, mir_operation operation, const mir_mode *mode, value a,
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
    return operand(obtain(work, operation, mode, 1, (value[]){a, b}, 2), 0);
}

static value choose(legalizer *work, const mir_mode *mode, value test, value a, value b)
{
    if (test->code == MIR_CONST)
        return test->number ? a : b;
    return operand(obtain(work, MIR_OP_SELECT, mode, 1, (value[]){test, a, b}, 3), 0);
}

static value in_register(legalizer *work, const mir_mode *mode, value a)
{
    return mir_is_virtual(a) ? a : unary(work, MIR_OP_COPY, mode, a);
}

static int64_t sign_extended(uint64_t number, const mir_mode *mode)
{
    return mir_signed(number, mode->size < 8 ? mode->size * 8 : 64);
}

/* `a`, of mode `from`, truncated or extended in the given way. */
static value resize(legalizer *work, mir_operation way, const mir_mode *to, const mir_mode *from,
                    value a)
{
    if (to == from)
        return a;
    if (a->code == MIR_CONST && (way != MIR_OP_ZEXT || to->size < from->size))
        return constant(work,
                        sign_extended((uint64_t)a->number, to->size < from->size ? to : from));
    if (a->code == MIR_CONST && from->size < 8)
        return constant(work, (int64_t)((uint64_t)a->number & mir_mask(from->size * 8)));
    return unary(work, to->size < from->size ? MIR_OP_TRUNC : way, to, in_register(work, from, a));
}

typedef struct halves {
    value low, high;
} halves;

static halves split(legalizer *work, const mir_mode *half, value a)
{
    if (a->code == MIR_CONST) {
        int64_t high = a->number >> (half->size < 8 ? bits_of(half) : 63);
        return (halves){constant(work, sign_extended((uint64_t)a->number, half)),
                        constant(work, sign_extended((uint64_t)high, half))};
    }
    a = in_register(work, a->mode, a);
    const mir_node *parts = obtain(work, MIR_OP_SPLIT, half, 2, &a, 1);
    return (halves){operand(parts, 0), operand(parts, 1)};
}

static value merge(legalizer *work, const mir_mode *mode, halves parts)
{
    const mir_mode *half = mode_of_size(work, mode->size / 2);
    value low = in_register(work, half, parts.low);
    value high = in_register(work, half, parts.high);
    return operand(obtain(work, MIR_OP_MERGE, mode, 1, (value[]){low, high}, 2), 0);
}

static void change_operand(legalizer *work, mir_node *node, unsigned index, value replacement)
{
    mir_insn draft = *node->insn;
    mir_operand *operands =
        MIR_COPY(work->editor->arena, mir_operand, draft.operands, draft.operand_count);
    operands[index].value = replacement;
    draft.operands = operands;
    mir_change_node(&work->graph, node, mir_edited_insn(work->editor, &draft));
}

/* Makes `result` of the node being rewritten, which is about to go, equal to `a`. */
static void define(legalizer *work, value result, value a)
{
    mir_node *source = mir_definition_of(&work->graph, a);
    if (source && mir_is_virtual(result)) {
        if (a->number >= work->first_fresh && operand(source, 0) == a &&
            mir_value_of(&work->graph, (uint32_t)a->number)->use_count == 0) {
            change_operand(work, source, 0, result);
            return;
        }
        /* A phi can make do with a copy, unless that is illegal and would come back here. */
        mir_replace_uses(&work->graph, result, a,
                         !mir_width_in(work->table->widths[MIR_OP_COPY], a->mode->size));
        enlist(work, source);
        if (mir_value_of(&work->graph, (uint32_t)result->number)->use_count == 0)
            return;
    }
    emit(work, MIR_OP_COPY, (value[]){result, a}, 1, 2);
}

static void replace_by(legalizer *work, value a)
{
    define(work, operand(work->node, 0), a);
    mir_erase_node(&work->graph, work->node);
}

/* The nearest legal mode: a wider one if there is any, or else half. Null if there is neither. */
static const mir_mode *next_mode(legalizer *work, unsigned widths, const mir_mode *mode)
{
    if ((mode->size & (mode->size - 1)) || mode->precision != bits_of(mode))
        give_up(work);
    for (uint32_t size = mode->size; size <= widths; size *= 2)
        if (widths & size)
            return mode_of_size(work, size);
    return widths ? mode_of_size(work, mode->size / 2) : NULL;
}

/* Lowering. Each function computes the node's operation on `a` and `b` in `mode`. */

static value sign_of(legalizer *work, const mir_mode *mode, value a)
{
    return binary(work, MIR_OP_ASHR, mode, a, constant(work, bits_of(mode) - 1));
}

/* `a` if `sign` is 0, and minus `a` if it is -1. */
static value with_sign(legalizer *work, const mir_mode *mode, value a, value sign)
{
    return binary(work, MIR_OP_SUB, mode, binary(work, MIR_OP_XOR, mode, a, sign), sign);
}

static value low_bits(legalizer *work, const mir_mode *mode, value a, int64_t count)
{
    if (count < 64)
        return binary(work, MIR_OP_AND, mode, a,
                      constant(work, (int64_t)mir_mask((unsigned)count)));
    value spare = constant(work, bits_of(mode) - count);
    return binary(work, MIR_OP_LSHR, mode, binary(work, MIR_OP_SHL, mode, a, spare), spare);
}

/* Long multiplication, with digits of half the width. */
static value lower_high_product(legalizer *work, const mir_mode *mode, value a, value b)
{
    value digit = constant(work, bits_of(mode) / 2);
    value a_low = low_bits(work, mode, a, digit->number);
    value b_low = low_bits(work, mode, b, digit->number);
    value a_high = binary(work, MIR_OP_LSHR, mode, a, digit);
    value b_high = binary(work, MIR_OP_LSHR, mode, b, digit);
    value carry =
        binary(work, MIR_OP_LSHR, mode, binary(work, MIR_OP_MUL, mode, a_low, b_low), digit);
    value first =
        binary(work, MIR_OP_ADD, mode, binary(work, MIR_OP_MUL, mode, a_high, b_low), carry);
    value second = binary(work, MIR_OP_MUL, mode, a_low, b_high);
    second = binary(work, MIR_OP_ADD, mode, second, low_bits(work, mode, first, digit->number));
    value sum = binary(work, MIR_OP_MUL, mode, a_high, b_high);
    sum = binary(work, MIR_OP_ADD, mode, sum, binary(work, MIR_OP_LSHR, mode, first, digit));
    return binary(work, MIR_OP_ADD, mode, sum, binary(work, MIR_OP_LSHR, mode, second, digit));
}

/* Long division, a bit at a time. After N bits the remainder has at most N, so it cannot overflow.
 */
static value lower_quotient(legalizer *work, const mir_mode *mode, value a, value b)
{
    const mir_mode *word = mode_of_size(work, work->machine->word_size);
    value one = constant(work, 1);
    value quotient = constant(work, 0);
    value rest = quotient;
    for (int64_t bit = bits_of(mode); bit-- > 0;) {
        value next =
            low_bits(work, mode, binary(work, MIR_OP_LSHR, mode, a, constant(work, bit)), 1);
        rest = binary(work, MIR_OP_OR, mode, next, binary(work, MIR_OP_SHL, mode, rest, one));
        value fits = binary(work, MIR_OP_GEU, word, in_register(work, mode, rest), b);
        rest = choose(work, mode, fits, binary(work, MIR_OP_SUB, mode, rest, b), rest);
        value digit = choose(work, mode, fits, one, constant(work, 0));
        quotient =
            binary(work, MIR_OP_OR, mode, digit, binary(work, MIR_OP_SHL, mode, quotient, one));
    }
    return quotient;
}

static value lower_signed(legalizer *work, const mir_mode *mode, value a, value b)
{
    value a_sign = sign_of(work, mode, a);
    value b_sign = sign_of(work, mode, b);
    if (work->node->operation == MIR_OP_SMULH) {
        value high = binary(work, MIR_OP_UMULH, mode, a, b);
        high = binary(work, MIR_OP_SUB, mode, high, binary(work, MIR_OP_AND, mode, a_sign, b));
        return binary(work, MIR_OP_SUB, mode, high, binary(work, MIR_OP_AND, mode, b_sign, a));
    }
    a = with_sign(work, mode, a, a_sign);
    value size = binary(work, MIR_OP_UDIV, mode, a, with_sign(work, mode, b, b_sign));
    return with_sign(work, mode, size, binary(work, MIR_OP_XOR, mode, a_sign, b_sign));
}

static value lower(legalizer *work, const mir_mode *mode, value a, value b)
{
    switch (work->node->operation) {
    case MIR_OP_NEG:
        return binary(work, MIR_OP_SUB, mode, constant(work, 0), a);
    case MIR_OP_NOT:
        return binary(work, MIR_OP_XOR, mode, a, constant(work, -1));
    case MIR_OP_SMOD:
    case MIR_OP_UMOD: {
        mir_operation divide = work->node->operation == MIR_OP_SMOD ? MIR_OP_SDIV : MIR_OP_UDIV;
        value multiple = binary(work, MIR_OP_MUL, mode, binary(work, divide, mode, a, b), b);
        return binary(work, MIR_OP_SUB, mode, a, multiple);
    }
    case MIR_OP_SDIV:
    case MIR_OP_SMULH:
        return lower_signed(work, mode, a, b);
    case MIR_OP_UDIV:
        return lower_quotient(work, mode, a, b);
    case MIR_OP_UMULH:
        return lower_high_product(work, mode, a, b);
    default:
        give_up(work);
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
    a = resize(work, extension_for(operation), wide, mode, a);
    if (!is_shift(operation))
        b = resize(work, extension_for(operation), wide, mode, b);
    if (mir_operation_compares(operation))
        return binary(work, operation, operand(work->node, 0)->mode, in_register(work, wide, a), b);
    value result;
    if (operation == MIR_OP_SELECT)
        result = choose(work, wide, operand(work->node, 1), a, b);
    else if (operation == MIR_OP_SMULH || operation == MIR_OP_UMULH)
        result = binary(work, MIR_OP_LSHR, wide, binary(work, MIR_OP_MUL, wide, a, b),
                        constant(work, bits_of(mode)));
    else if (operation == MIR_OP_COPY)
        result = in_register(work, wide, a);
    else if (operation == MIR_OP_NEG || operation == MIR_OP_NOT)
        result = unary(work, operation, wide, a);
    else
        result = binary(work, operation, wide, a, b);
    return resize(work, MIR_OP_TRUNC, mode, wide, result);
}

/* Narrowing. */

static halves narrow_sum(legalizer *work, const mir_mode *half, halves a, halves b)
{
    mir_operation operation = work->node->operation;
    value low = binary(work, operation, half, a.low, b.low);
    value high = binary(work, operation, half, a.high, b.high);
    if (is_number(b.low, 0))
        return (halves){low, high};
    value carry = binary(work, MIR_OP_LTU, half,
                         in_register(work, half, operation == MIR_OP_ADD ? low : a.low), b.low);
    bool adds = (operation == MIR_OP_ADD) == (work->machine->true_value > 0);
    return (halves){low, binary(work, adds ? MIR_OP_ADD : MIR_OP_SUB, half, high, carry)};
}

static halves narrow_product(legalizer *work, const mir_mode *half, halves a, halves b)
{
    value high = binary(work, MIR_OP_UMULH, half, a.low, b.low);
    high = binary(work, MIR_OP_ADD, half, high, binary(work, MIR_OP_MUL, half, a.low, b.high));
    high = binary(work, MIR_OP_ADD, half, high, binary(work, MIR_OP_MUL, half, a.high, b.low));
    return (halves){binary(work, MIR_OP_MUL, half, a.low, b.low), high};
}

/* Bits move from the `source` half into the other. Those that cross are shifted in two steps, so
   that no count reaches the width. */
static halves narrow_shift(legalizer *work, const mir_mode *half, halves a, value count)
{
    mir_operation operation = work->node->operation;
    bool left = operation == MIR_OP_SHL;
    const mir_mode *mode = count->code == MIR_CONST ? half : count->mode;
    value most = constant(work, bits_of(half) - 1);
    value within = binary(work, MIR_OP_AND, mode, count, most);
    value beyond = binary(work, MIR_OP_AND, mode, count, constant(work, bits_of(half)));
    value source = left ? a.low : a.high;
    mir_operation back = left ? MIR_OP_LSHR : MIR_OP_SHL;
    value crossing = binary(work, back, half, source, constant(work, 1));
    crossing = binary(work, back, half, crossing, binary(work, MIR_OP_XOR, mode, within, most));
    value other =
        binary(work, left ? MIR_OP_SHL : MIR_OP_LSHR, half, left ? a.high : a.low, within);
    other = binary(work, MIR_OP_OR, half, other, crossing);
    value moved = binary(work, operation, half, source, within);
    value fill = operation == MIR_OP_ASHR ? sign_of(work, half, source) : constant(work, 0);
    other = choose(work, half, beyond, moved, other);
    moved = choose(work, half, beyond, fill, moved);
    return left ? (halves){moved, other} : (halves){other, moved};
}

static value narrow_comparison(legalizer *work, const mir_mode *half, halves a, halves b)
{
    mir_operation operation = work->node->operation;
    const mir_mode *mode = operand(work->node, 0)->mode;
    bool is_signed = extension_for(operation) == MIR_OP_SEXT;
    a.low = in_register(work, half, a.low);
    a.high = in_register(work, half, a.high);
    value tied = binary(work, MIR_OP_EQ, mode, a.high, b.high);
    value by_low = binary(work, is_signed ? operation + (MIR_OP_LTU - MIR_OP_LT) : operation, mode,
                          a.low, b.low);
    return choose(work, mode, tied, by_low, binary(work, operation, mode, a.high, b.high));
}

static value narrow(legalizer *work, const mir_mode *mode, const mir_mode *half, value a, value b)
{
    mir_operation operation = work->node->operation;
    if (operation == MIR_OP_NEG || operation == MIR_OP_NOT ||
        (operation >= MIR_OP_SDIV && operation <= MIR_OP_UMULH))
        return lower(work, mode, a, b);
    halves x = split(work, half, a);
    if (operation == MIR_OP_COPY)
        return merge(work, mode, x);
    if (is_shift(operation))
        return merge(work, mode, narrow_shift(work, half, x, b));
    halves y = split(work, half, b);
    if (mir_operation_compares(operation))
        return narrow_comparison(work, half, x, y);
    if (operation == MIR_OP_ADD || operation == MIR_OP_SUB)
        return merge(work, mode, narrow_sum(work, half, x, y));
    if (operation == MIR_OP_MUL)
        return merge(work, mode, narrow_product(work, half, x, y));
    value test = operation == MIR_OP_SELECT ? operand(work->node, 1) : NULL;
    x.low =
        test ? choose(work, half, test, x.low, y.low) : binary(work, operation, half, x.low, y.low);
    x.high = test ? choose(work, half, test, x.high, y.high)
                  : binary(work, operation, half, x.high, y.high);
    return merge(work, mode, x);
}

/* One step for each kind of insn. */

/* A condition, a shift count and a comparison's result have widths of their own. */
static bool fix_side_operand(legalizer *work, unsigned widths)
{
    mir_node *node = work->node;
    bool tests = node->operation == MIR_OP_SELECT || node->operation == MIR_OP_BRANCH;
    if (!tests && !is_shift(node->operation) && !mir_operation_compares(node->operation))
        return false;
    unsigned index = is_shift(node->operation) ? 2 : node->operation == MIR_OP_SELECT;
    value side = operand(node, index);
    if (side->mode->kind != MIR_MODE_INT || mir_width_in(widths, side->mode->size) || !widths)
        return false;
    const mir_mode *mode = next_mode(work, widths, side->mode);
    if (mir_operation_compares(node->operation)) {
        value result = binary(work, node->operation, mode, operand(node, 1), operand(node, 2));
        mir_operation way = work->machine->true_value > 0 ? MIR_OP_ZEXT : MIR_OP_SEXT;
        replace_by(work, resize(work, way, side->mode, mode, result));
    } else if (tests && mode->size < side->mode->size) {
        halves parts = split(work, mode, side);
        change_operand(work, node, index, binary(work, MIR_OP_OR, mode, parts.low, parts.high));
    } else {
        change_operand(work, node, index, resize(work, MIR_OP_ZEXT, mode, side->mode, side));
    }
    return true;
}

/* An operation on one value gets a second of zero, which nothing reads. */
static void step_arithmetic(legalizer *work, unsigned widths)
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
        give_up(work);
    if (is_shift(node->operation) && work->machine->shift_count_truncated)
        b = binary(work, MIR_OP_AND, b->mode, b, constant(work, bits_of(mode) - 1));
    const mir_mode *next = next_mode(work, widths, mode);
    if (!next)
        replace_by(work, lower(work, mode, a, b));
    else if (next->size > mode->size)
        replace_by(work, widen(work, mode, next, a, b));
    else
        replace_by(work, narrow(work, mode, next, a, b));
}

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
        give_up(work);
    value address = place->args[0];
    mir_access access = *place->access;
    if (high != work->machine->big_endian) {
        const mir_mode *mode = mode_of_size(work, work->machine->pointer_size);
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
        give_up(work);
    return mir_reg(work->editor->pool, wide, (uint32_t)place->number, 1);
}

static value fetch(legalizer *work, const mir_mode *mode, value place)
{
    return unary(work, place->code == MIR_MEM ? MIR_OP_LOAD : MIR_OP_COPY, mode, place);
}

static void deposit(legalizer *work, value place, value a)
{
    if (place->code == MIR_MEM)
        emit(work, MIR_OP_STORE, (value[]){a, place}, 0, 2);
    else
        emit(work, MIR_OP_COPY, (value[]){place, a}, 1, 2);
}

static void step_fetch(legalizer *work, unsigned widths, value place)
{
    const mir_mode *mode = operand(work->node, 0)->mode;
    const mir_mode *next = next_mode(work, widths, mode);
    if (!next || next == mode || place->mode->size > mode->size)
        give_up(work);
    if (next->size > mode->size || place->mode->size < mode->size) {
        value wide = fetch(work, next, widened_place(work, next, place));
        replace_by(work, resize(work, MIR_OP_ZEXT, mode, next, wide));
        return;
    }
    value low = fetch(work, next, half_of(work, next, place, false));
    replace_by(work, merge(work, mode,
                           (halves){low, fetch(work, next, half_of(work, next, place, true))}));
}

static void step_deposit(legalizer *work, unsigned widths, value place, value a)
{
    const mir_mode *mode = a->code == MIR_CONST ? place->mode : a->mode;
    const mir_mode *next = mode->kind == MIR_MODE_INT ? next_mode(work, widths, mode) : NULL;
    if (!next || next == mode || place->mode->size > mode->size)
        give_up(work);
    if (next->size > mode->size || place->mode->size < mode->size) {
        deposit(work, widened_place(work, next, place), resize(work, MIR_OP_ANYEXT, next, mode, a));
    } else {
        halves parts = split(work, next, a);
        deposit(work, half_of(work, next, place, false), parts.low);
        deposit(work, half_of(work, next, place, true), parts.high);
    }
    mir_erase_node(&work->graph, work->node);
}

/* A copy, load or store that involves memory or a hard register. */
static bool step_transfer(legalizer *work, unsigned widths)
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

static void step_phi(legalizer *work)
{
    mir_editor *editor = work->editor;
    const mir_insn *phi = work->node->insn;
    const mir_mode *mode = operand(work->node, 0)->mode;
    const mir_mode *next = next_mode(work, work->table->widths[MIR_OP_COPY], mode);
    uint32_t count = editor->phis->pair_count(phi);
    value *lows = MIR_NEW(editor->arena, value, count);
    value *highs = MIR_NEW(editor->arena, value, count);
    value *blocks = MIR_NEW(editor->arena, value, count);
    if (!next || next == mode)
        give_up(work);
    for (uint32_t i = 0; i < count; i++) {
        blocks[i] = phi->operands[editor->phis->block_operand(phi, i)].value;
        value incoming = phi->operands[editor->phis->value_operand(phi, i)].value;
        uint32_t from = mir_block_with_id(editor->function, blocks[i]->number);
        if (from == MIR_NONE || (incoming->code != MIR_CONST && incoming->mode != mode))
            give_up(work);
        work->at = mir_before_terminator(&work->graph, from);
        if (work->at == mir_definition_of(&work->graph, incoming))
            give_up(work);
        halves parts = next->size < mode->size
                           ? split(work, next, incoming)
                           : (halves){resize(work, MIR_OP_ANYEXT, next, mode, incoming), NULL};
        lows[i] = parts.low;
        highs[i] = parts.high;
    }
    value low = add_phi(work, next, lows, blocks, count);
    value high = next->size < mode->size ? add_phi(work, next, highs, blocks, count) : NULL;
    work->at = mir_after_phis(&work->graph, work->node->block);
    replace_by(work, high ? merge(work, mode, (halves){low, high})
                          : resize(work, MIR_OP_TRUNC, mode, next, low));
}

/* Gives a result or an argument that is memory or a hard register a copy of its own. */
static bool isolate_operand(legalizer *work)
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
            emit(work, old->code == MIR_MEM ? MIR_OP_LOAD : MIR_OP_COPY, (value[]){fresh, old}, 1,
                 2);
        }
        change_operand(work, node, i, fresh);
        return true;
    }
    return false;
}

static void step_insn(legalizer *work)
{
    mir_operation operation = work->node->operation;
    if (!mir_is_simple(work->node) || work->node->insn->operand_count == 0)
        give_up(work);
    if (operation == MIR_OP_OTHER) {
        step_phi(work);
        return;
    }
    unsigned widths = work->table->widths[operation];
    if (step_transfer(work, widths) || (operation < MIR_OP_LOAD && isolate_operand(work)) ||
        fix_side_operand(work, widths))
        return;
    if (operation >= MIR_OP_LOAD)
        give_up(work);
    step_arithmetic(work, widths);
}

/* Artifacts. */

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
        return resize(work, MIR_OP_TRUNC, mode, part, parts[0]);
    if (mode->size < part->size)
        return operand(obtain(work, MIR_OP_SPLIT, mode, part->size / mode->size, parts, 1),
                       offset % part->size / mode->size);
    for (unsigned i = 1; i < mode->size / part->size; i++)
        parts[i] = operand(whole, first + i);
    return operand(obtain(work, MIR_OP_MERGE, mode, 1, parts, mode->size / part->size), 0);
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
            ? obtain(work, MIR_OP_SPLIT, mode, whole->mode->size / mode->size, &whole, 1)
            : NULL;
    for (unsigned i = 0; i < count; i++)
        define(work, operand(node, i),
               pieces ? operand(pieces, i) : piece_of_merge(work, inner, mode, i * mode->size));
    mir_erase_node(&work->graph, node);
}

/* An extension of what was truncated from `whole` to `narrow`. */
static value extend_in_place(legalizer *work, const mir_mode *mode, const mir_mode *narrow,
                             value whole)
{
    whole = resize(work, MIR_OP_ANYEXT, mode, whole->mode, whole);
    if (work->node->operation == MIR_OP_ANYEXT)
        return whole;
    if (work->node->operation == MIR_OP_ZEXT)
        return low_bits(work, mode, whole, bits_of(narrow));
    value spare = constant(work, bits_of(mode) - bits_of(narrow));
    return binary(work, MIR_OP_ASHR, mode, binary(work, MIR_OP_SHL, mode, whole, spare), spare);
}

/* Joins an artifact with the one that makes its source. */
static bool combine(legalizer *work)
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
        replace_by(work, resize(work, inner, mode, original->mode, original));
    else if (inner == MIR_OP_TRUNC)
        replace_by(work, extend_in_place(work, mode, source_of(node)->mode, original));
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
            value piece = resize(work, MIR_OP_ZEXT, mode, part, operand(node, i + 1));
            sum =
                binary(work, MIR_OP_OR, mode, binary(work, MIR_OP_SHL, mode, piece, distance), sum);
        } else {
            value shifted = binary(work, MIR_OP_LSHR, mode, source_of(node), distance);
            define(work, operand(node, i), resize(work, MIR_OP_TRUNC, part, mode, shifted));
        }
    }
    if (merges)
        define(work, operand(node, 0), sum);
    mir_erase_node(&work->graph, node);
}

/* Rewrites an artifact so that it has a result that others can combine with. False if it has to
   wait for its source or its users instead. */
static bool step_artifact(legalizer *work)
{
    const mir_node *node = work->node;
    if (!is_regular(work, node))
        return mir_is_simple(node) && isolate_operand(work);
    const mir_mode *mode = operand(node, 0)->mode;
    value a = source_of(node);
    const mir_mode *held = node->operation == MIR_OP_MERGE ? a->mode : mode;
    const mir_mode *next = next_mode(work, work->table->widths[MIR_OP_COPY], held);
    if (!next || next == held || node->operation == MIR_OP_TRUNC)
        return false;
    if (node->operation > MIR_OP_TRUNC) {
        if (next->size > held->size)
            lower_parts(work, held);
        return next->size > held->size;
    }
    value low = resize(work, node->operation, next, a->mode, a);
    if (next->size > mode->size) {
        replace_by(work, resize(work, MIR_OP_TRUNC, mode, next, low));
        return true;
    }
    value high = node->operation == MIR_OP_SEXT ? sign_of(work, next, low) : constant(work, 0);
    replace_by(work, merge(work, mode, (halves){low, high}));
    return true;
}

/* The driver. */

static bool is_dead(legalizer *work, const mir_node *node)
{
    for (uint32_t r = 0; r < node->insn->ref_count; r++)
        if ((node->insn->refs[r].flags & MIR_REF_DEF) &&
            mir_value_of(&work->graph, node->insn->refs[r].reg)->use_count)
            return false;
    return mir_is_pure(&work->graph, node);
}

/* Takes the last node of a list that is still alive, and erases the dead ones after it. */
static mir_node *take(legalizer *work, mir_node_list *list, mir_location_level step_level)
{
    while (list->count) {
        mir_node *node = list->items[--list->count];
        node->listed = false;
        if (node->erased)
            continue;
        if (!is_dead(work, node)) {
            work->node = work->at = node;
            work->first_fresh = work->editor->function->register_limit;
            work->erasure = step_level;
            return node;
        }
        /* Dead code has no claim to a location, but an artifact dies by being combined. */
        work->erasure = mir_is_artifact(node->operation) ? MIR_LOCATIONS_ALL : MIR_LOCATIONS_OFF;
        mir_erase_node(&work->graph, node);
    }
    return NULL;
}

static bool is_legal(const legalizer *work, const mir_node *node)
{
    return !mir_illegal_register(work->editor->function->target, node->insn);
}

/* Returns whether there is more to do. */
static bool run_round(legalizer *work)
{
    mir_arena *arena = work->editor->arena;
    mir_node_list stuck = {0};
    for (mir_node *node; (node = take(work, &work->insns, MIR_LOCATIONS_REWRITES));) {
        if (is_legal(work, node))
            continue;
        if (!mir_is_artifact(node->operation))
            step_insn(work);
        else if (!step_artifact(work))
            *MIR_PUSH(arena, &stuck) = node;
    }
    for (unsigned i = 0; i < stuck.count; i++) {
        work->node = stuck.items[i];
        if (!work->new_artifacts && !work->node->erased && work->artifacts.count == 0)
            give_up(work);
    }
    for (unsigned i = 0; i < stuck.count; i++)
        enlist(work, stuck.items[i]);
    work->new_artifacts = false;
    for (mir_node *node; (node = take(work, &work->artifacts, MIR_LOCATIONS_ALL));)
        if (!combine(work))
            *MIR_PUSH(arena, &work->insns) = node;
    return work->insns.count > 0;
}

void mir_legalize(mir_editor *editor)
{
    const mir_function *function = editor->function;
    legalizer work = {
        .editor = editor, .machine = function->machine, .table = function->target->legal};
    if (!work.table)
        mir_refuse(editor, NULL,
                   mir_format(editor->arena,
                              "needs a table of legal widths, and target '%s' has none",
                              function->target->name));
    mir_open_graph(&work.graph, editor,
                   (mir_observer){&work, observe_creation, observe_change, observe_erasure});
    for (bool more = true; more;)
        more = run_round(&work);
    mir_close_graph(&work.graph);
}
