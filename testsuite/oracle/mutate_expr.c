/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Changes to one expression. */
#include "testsuite/oracle/mutate.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const mir_expr *with_code(mutator *self, const mir_expr *expr, mir_code code)
{
    mir_expr draft = *expr;
    draft.code = (uint8_t)code;
    return mir_intern_expr(self->pool, &draft);
}

/* A MEM at another address or in another mode says nothing about its object. */
static const mir_expr *bare_mem(mutator *self, const mir_expr *mem, const mir_mode *mode,
                                const mir_expr *address)
{
    mir_access access = {.flags = mem->access->flags & MIR_ACCESS_VOLATILE};
    mir_expr draft = *mem;
    draft.access = mir_intern_access(self->pool, &access);
    draft.mode = mode;
    draft.args = &address;
    return mir_intern_expr(self->pool, &draft);
}

static bool is_integer(const mir_expr *expr)
{
    return expr->mode->kind == MIR_MODE_INT;
}

static bool is_allocatable(const mir_function *function, const mir_expr *reg)
{
    const mir_machine *machine = function->machine;
    if (reg->number == machine->frame_pointer && (function->abi.flags & MIR_FUNCTION_FRAME_POINTER))
        return false;
    const mir_expr *link = function->abi.return_address;
    if (link && link->code == MIR_REG && link->number == reg->number)
        return false;
    return mir_is_virtual(reg) || !machine->registers[reg->number].flags;
}

const mir_expr *other_register(mutator *self, const mir_expr *reg)
{
    const mir_function *function = self->function;
    const mir_expr *chosen = NULL;
    unsigned seen = 0;
    for (uint32_t b = 0; is_allocatable(function, reg) && b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_insn *insn = function->blocks[b].items[i].insn;
            for (uint32_t r = 0; r < insn->ref_count; r++) {
                const mir_expr *other = insn->refs[r].expr;
                if (other != reg && other->mode == reg->mode && other->span == reg->span &&
                    is_allocatable(function, other) && random_below(self, ++seen) == 0)
                    chosen = other;
            }
        }
    }
    return chosen;
}

const mir_expr *change_register(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    bool is_result = parent && parent->code == MIR_SET && parent->args[1]->code == MIR_CALL;
    if (expr->code != MIR_REG || is_result || (parent && mir_is_auto_modify(parent)))
        return NULL;
    return other_register(self, expr);
}

const mir_expr *change_constant(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    static const int64_t steps[] = {1, -1, 2, -4, 8, 16, -32, 64};
    if (expr->code != MIR_CONST || !parent || parent->code == MIR_CALL ||
        parent->code == MIR_PARALLEL || parent->code == MIR_TRAP_IF ||
        parent->code == MIR_ZERO_EXTRACT || parent->code == MIR_SIGN_EXTRACT ||
        mir_is_opaque(parent) || parent->args[0]->mode->kind == MIR_MODE_CC)
        return NULL;
    /* The constant stays sign-extended from its mode. */
    const mir_mode *mode = parent->args[0]->mode->size ? parent->args[0]->mode : parent->mode;
    mode = mode->element ? mode->element : mode;
    uint64_t number = (uint64_t)expr->number + (uint64_t)steps[random_below(self, COUNT(steps))];
    return mir_const(self->pool,
                     mir_signed(number, mode->size && mode->size < 8 ? mode->size * 8 : 64));
}

const mir_expr *change_offset(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    if (expr->code != MIR_MEM || !expr->mode->size || (expr->has & MIR_HAS_AUTO_MODIFY) ||
        !is_integer(expr->args[0]) || (parent && parent->code == MIR_CALL))
        return NULL;
    const mir_expr *base = expr->args[0];
    int64_t offset = random_below(self, 4) ? expr->mode->size : 1;
    offset = random_below(self, 2) ? offset : -offset;
    const mir_mode *address_mode = base->mode;
    if (base->code == MIR_PLUS && base->args[1]->code == MIR_CONST) {
        offset += base->args[1]->number;
        base = base->args[0];
    }
    if (offset)
        base = mir_binary(self->pool, MIR_PLUS, address_mode, base, mir_const(self->pool, offset));
    return bare_mem(self, expr, expr->mode, base);
}

static const mir_expr *resized(mutator *self, const mir_expr *expr, const mir_mode *mode)
{
    if (expr->code == MIR_CONST)
        return mir_const(self->pool, mir_signed((uint64_t)expr->number, mode->size * 8));
    if (expr->code == MIR_MEM && !(expr->has & MIR_HAS_AUTO_MODIFY))
        return bare_mem(self, expr, mode, expr->args[0]);
    if (expr->code == MIR_REG && expr->span == 1 && is_allocatable(self->function, expr))
        return mir_reg(self->pool, mode, (uint32_t)expr->number, 1);
    return NULL;
}

/* Changes the mode of a move, or of what is extended. */
const mir_expr *change_width(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    (void)parent;
    bool extends = expr->code == MIR_ZERO_EXTEND || expr->code == MIR_SIGN_EXTEND;
    if ((!extends && expr->code != MIR_SET) || !is_integer(expr->args[0]))
        return NULL;
    uint32_t size = expr->args[0]->mode->size;
    size = random_below(self, 2) ? size * 2 : size / 2;
    if (!size || size > self->function->machine->word_size || (extends && size >= expr->mode->size))
        return NULL;
    const mir_expr *first = resized(self, expr->args[0], mir_mode_of_size(size));
    if (extends)
        return first ? mir_unary(self->pool, expr->code, expr->mode, first) : NULL;
    const mir_expr *second = resized(self, expr->args[1], mir_mode_of_size(size));
    return first && second ? mir_binary(self->pool, MIR_SET, expr->mode, first, second) : NULL;
}

/* Picks another code from the row that has this one. Each row ends with MIR_REG. */
static const mir_expr *recoded(mutator *self, const mir_expr *expr, const mir_code *rows,
                               unsigned count)
{
    for (unsigned start = 0, end = 0; end < count; start = ++end) {
        bool has_code = false;
        for (; rows[end] != MIR_REG; end++)
            has_code |= rows[end] == expr->code;
        if (has_code)
            return with_code(self, expr, rows[start + random_below(self, end - start)]);
    }
    return NULL;
}

/* A test of condition codes gets one that their mode can also answer. */
const mir_expr *change_comparison(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    static const mir_code of_floats[] = {MIR_EQ,   MIR_NE,   MIR_LT,        MIR_GE,      MIR_GT,
                                         MIR_LE,   MIR_UNLT, MIR_UNGE,      MIR_UNGT,    MIR_UNLE,
                                         MIR_UNEQ, MIR_LTGT, MIR_UNORDERED, MIR_ORDERED, MIR_REG};
    static const mir_code of_integers[] = {MIR_EQ,  MIR_NE,  MIR_LT,  MIR_GE,  MIR_GT, MIR_LE,
                                           MIR_LTU, MIR_GEU, MIR_GTU, MIR_LEU, MIR_REG};
    static const mir_code of_flags[] = {MIR_EQ,  MIR_NE,  MIR_REG, MIR_LT,  MIR_GE,  MIR_REG,
                                        MIR_GT,  MIR_LE,  MIR_GE,  MIR_REG, MIR_LTU, MIR_GEU,
                                        MIR_REG, MIR_GTU, MIR_LEU, MIR_LTU, MIR_REG};
    (void)parent;
    if (!mir_is_comparison(expr))
        return NULL;
    const mir_mode *mode = expr->args[0]->mode;
    mode = mode->element ? mode->element : mode;
    if (mode->kind == MIR_MODE_FLOAT || strstr(mode->name, "CCFP"))
        return recoded(self, expr, of_floats, COUNT(of_floats));
    return mode->kind == MIR_MODE_CC ? recoded(self, expr, of_flags, COUNT(of_flags))
                                     : recoded(self, expr, of_integers, COUNT(of_integers));
}

const mir_expr *change_operator(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    static const mir_code of_floats[] = {MIR_PLUS, MIR_MINUS, MIR_MULT, MIR_DIV,
                                         MIR_REG,  MIR_NEG,   MIR_ABS,  MIR_REG};
    static const mir_code of_integers[] = {
        MIR_PLUS,   MIR_MINUS,    MIR_AND,      MIR_IOR,         MIR_XOR,         MIR_REG,
        MIR_ASHIFT, MIR_ASHIFTRT, MIR_LSHIFTRT, MIR_ROTATE,      MIR_ROTATERT,    MIR_REG,
        MIR_MULT,   MIR_DIV,      MIR_UDIV,     MIR_MOD,         MIR_UMOD,        MIR_REG,
        MIR_SMIN,   MIR_SMAX,     MIR_UMIN,     MIR_UMAX,        MIR_REG,         MIR_NEG,
        MIR_NOT,    MIR_ABS,      MIR_REG,      MIR_ZERO_EXTEND, MIR_SIGN_EXTEND, MIR_REG};
    (void)parent;
    const mir_mode *mode = expr->mode->element ? expr->mode->element : expr->mode;
    return mode->kind == MIR_MODE_FLOAT ? recoded(self, expr, of_floats, COUNT(of_floats))
                                        : recoded(self, expr, of_integers, COUNT(of_integers));
}

const mir_expr *swap_operands(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    (void)parent;
    bool is_binary = (expr->code >= MIR_PLUS && expr->code <= MIR_XOR) || expr->code == MIR_COMPARE;
    if (expr->count < 2 || expr->args[expr->count - 1]->code == MIR_CONST ||
        (!is_binary && expr->code != MIR_IF_THEN_ELSE) || !expr->mode->size)
        return NULL;
    const mir_expr *args[3] = {expr->args[0]};
    args[expr->count - 2] = expr->args[expr->count - 1];
    args[expr->count - 1] = expr->args[expr->count - 2];
    mir_expr draft = *expr;
    draft.args = args;
    return mir_intern_expr(self->pool, &draft);
}

/* Applies an identity of integers. */
const mir_expr *respell(mutator *self, const mir_expr *expr, const mir_expr *parent)
{
    (void)parent;
    mir_pool *pool = self->pool;
    if (!is_integer(expr) || expr->mode->size > 8 || !expr->count || !is_integer(expr->args[0]))
        return NULL;
    const mir_expr *first = expr->args[0];
    const mir_expr *last = expr->args[expr->count - 1];
    if (expr->code == MIR_MINUS)
        return mir_binary(pool, MIR_PLUS, expr->mode, first,
                          mir_unary(pool, MIR_NEG, expr->mode, last));
    if (expr->code == MIR_NOT)
        return mir_binary(pool, MIR_XOR, expr->mode, first, mir_const(pool, -1));
    if (expr->code == MIR_ASHIFT && last->code == MIR_CONST && (uint64_t)last->number < 7)
        return mir_binary(pool, MIR_MULT, expr->mode, first, mir_const(pool, 1 << last->number));
    return NULL;
}
