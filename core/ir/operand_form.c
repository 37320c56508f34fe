/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/ir/operand_form.h"

static const struct {
    const char *name;
    int defs, uses;
    mir_code code;
} operations[] = {
#define MIR_OPERATION(name, spelling, defs, uses, code) {spelling, defs, uses, MIR_##code},
#include "core/ir/operations.def"
#undef MIR_OPERATION
    {"", -1, -1, MIR_OPAQUE},
};

mir_operation mir_operation_of(const mir_insn *insn)
{
    if (!(insn->flags & MIR_INSN_OPERAND_FORM))
        return MIR_OP_OTHER;
    for (int i = 0; i < MIR_OP_OTHER; i++)
        if (operations[i].name[0] == insn->opcode[0] &&
            strcmp(operations[i].name, insn->opcode) == 0)
            return (mir_operation)i;
    return MIR_OP_OTHER;
}

const char *mir_operation_name(mir_operation operation)
{
    return operations[operation].name;
}

bool mir_is_place(const mir_expr *expr)
{
    return expr->code == MIR_REG || expr->code == MIR_SCRATCH ||
           (expr->code >= MIR_MEM && expr->code <= MIR_SIGN_EXTRACT);
}

static bool is_explicit(const mir_operand *operand, unsigned direction)
{
    return (operand->flags & (direction | MIR_OPERAND_IMPLICIT)) == direction;
}

/* The explicit operands of one direction. */
typedef struct tally {
    int count;
    uint64_t bytes;
    bool equal_sizes, all_sized;
} tally;

static tally count_operands(const mir_insn *draft, unsigned direction)
{
    tally sum = {0, 0, true, true};
    for (unsigned i = 0; i < draft->operand_count; i++) {
        if (!is_explicit(&draft->operands[i], direction))
            continue;
        uint32_t size = draft->operands[i].value->mode->size;
        sum.equal_sizes &= sum.bytes == (uint64_t)sum.count * size;
        sum.all_sized &= size > 0;
        sum.bytes += size;
        sum.count++;
    }
    return sum;
}

static const char *artifact_fault(mir_operation operation, tally defs, tally uses)
{
    if (!defs.all_sized || !uses.all_sized)
        return "takes only values that have a mode";
    if (operation == MIR_OP_TRUNC)
        return defs.bytes < uses.bytes ? NULL : "must make its value narrower";
    if (operation != MIR_OP_MERGE && operation != MIR_OP_SPLIT)
        return defs.bytes > uses.bytes ? NULL : "must make its value wider";
    if (defs.count + uses.count < 3 || !defs.equal_sizes || !uses.equal_sizes ||
        defs.bytes != uses.bytes)
        return "needs two or more equal parts that make up the whole";
    return NULL;
}

const char *mir_operand_form_fault(mir_arena *arena, const mir_insn *draft)
{
    /* The effects wrap an operand in a few more levels. */
    enum { DEEPEST_OPERAND = MIR_MAX_DEPTH - 8 };
    for (unsigned i = 0; i < draft->operand_count; i++) {
        const mir_operand *operand = &draft->operands[i];
        if ((operand->flags & MIR_OPERAND_DEF) && !mir_is_place(operand->value))
            return "defines something that is neither a register nor memory";
        if (operand->value->depth > DEEPEST_OPERAND)
            return "has an operand that is nested too deeply";
    }
    mir_operation operation = mir_operation_of(draft);
    tally defs = count_operands(draft, MIR_OPERAND_DEF);
    tally uses = count_operands(draft, MIR_OPERAND_USE);
    int wanted = operations[operation].defs;
    if (wanted >= 0 && defs.count != wanted)
        return mir_format(arena, "defines %d value%s, not %d", wanted, wanted == 1 ? "" : "s",
                          defs.count);
    wanted = operations[operation].uses;
    if (wanted >= 0 && uses.count != wanted)
        return mir_format(arena, "takes %d value%s, not %d", wanted, wanted == 1 ? "" : "s",
                          uses.count);
    if (operation == MIR_OP_CALL && uses.count == 0)
        return "needs a target";
    /* Each result's expression holds every use. */
    if ((int64_t)defs.count * uses.count > UINT16_MAX || defs.count > MIR_MAX_ARGUMENTS)
        return "has too many operands";
    return mir_is_artifact(operation) ? artifact_fault(operation, defs, uses) : NULL;
}

mir_insn_kind mir_operand_form_kind(const mir_insn *draft)
{
    switch (mir_operation_of(draft)) {
    case MIR_OP_JUMP:
    case MIR_OP_BRANCH:
    case MIR_OP_RETURN:
        return MIR_INSN_JUMP;
    case MIR_OP_CALL:
        return MIR_INSN_CALL;
    default:
        return MIR_INSN_PLAIN;
    }
}

typedef struct deriver {
    mir_pool *pool;
    const mir_machine *machine;
    mir_insn *insn;
    mir_operation operation;
    const mir_expr **defs, **uses, **effects;
    uint16_t def_count, use_count;
} deriver;

static const mir_expr *build(deriver *from, mir_code code, const mir_mode *mode,
                             const mir_expr *const *args, unsigned count)
{
    mir_expr draft = {.code = code, .mode = mode, .args = args, .count = (uint16_t)count};
    return mir_intern_expr(from->pool, &draft);
}

static void add_effect(deriver *from, const mir_expr *effect)
{
    if (from->insn->effect_count == UINT16_MAX)
        mir_arena_exhausted(&from->pool->arena);
    from->effects[from->insn->effect_count++] = effect;
}

static void add_marker(deriver *from, mir_code code, const mir_expr *value)
{
    add_effect(from, mir_unary(from->pool, code, &mir_void_mode, value));
}

static void add_set(deriver *from, const mir_expr *place, const mir_expr *value)
{
    add_effect(from, mir_binary(from->pool, MIR_SET, &mir_void_mode, place, value));
}

static const mir_expr *choose(deriver *from, const mir_mode *mode, const mir_expr *taken,
                              const mir_expr *otherwise)
{
    const mir_expr *zero = mir_const(from->pool, 0);
    const mir_expr *args[] = {mir_binary(from->pool, MIR_NE, &mir_void_mode, from->uses[0], zero),
                              taken, otherwise};
    return build(from, MIR_IF_THEN_ELSE, mode, args, 3);
}

static const mir_expr *memory_at(deriver *from, const mir_mode *mode, const mir_expr *address)
{
    if (address->code == MIR_MEM)
        return address;
    mir_expr draft = {.code = MIR_MEM, .mode = mode, .count = 1, .args = &address};
    draft.access = mir_intern_access(from->pool, &(mir_access){0});
    return mir_intern_expr(from->pool, &draft);
}

static const mir_expr *widen_loosely(deriver *from, const mir_mode *mode, const mir_expr *value)
{
    if (value->code != MIR_REG)
        return mir_unary(from->pool, MIR_ZERO_EXTEND, mode, value);
    mir_expr draft = {.code = MIR_SUBREG, .mode = mode, .count = 1, .args = &value};
    draft.span = from->machine->word_size;
    return mir_intern_expr(from->pool, &draft);
}

static const mir_expr *opaque_result(deriver *from, mir_code code, const mir_mode *mode,
                                     unsigned index)
{
    mir_expr draft = {.code = code, .mode = mode, .args = from->uses, .count = from->use_count};
    draft.name = mir_intern(from->pool, from->insn->opcode, strlen(from->insn->opcode));
    draft.number = index;
    return mir_intern_expr(from->pool, &draft);
}

/* The value of the definition with this index. */
static const mir_expr *result(deriver *from, unsigned index)
{
    const mir_mode *mode = from->defs[index]->mode;
    const mir_expr *value = from->uses[0];
    switch (from->operation) {
    case MIR_OP_COPY:
        return value;
    case MIR_OP_SELECT:
        return choose(from, mode, from->uses[1], from->uses[2]);
    case MIR_OP_ANYEXT:
        return widen_loosely(from, mode, value);
    case MIR_OP_SPLIT:
        if (index)
            value = mir_binary(from->pool, MIR_LSHIFTRT, value->mode, value,
                               mir_const(from->pool, (int64_t)index * mode->size * 8));
        return mir_unary(from->pool, MIR_TRUNCATE, mode, value);
    case MIR_OP_LOAD:
        value = memory_at(from, mode, value);
        return value->mode->size < mode->size ? mir_unary(from->pool, MIR_ZERO_EXTEND, mode, value)
                                              : value;
    case MIR_OP_OTHER:
        return opaque_result(from, MIR_OPAQUE, mode, index);
    default:
        return build(from, operations[from->operation].code, mode, from->uses, from->use_count);
    }
}

static void derive_store(deriver *from)
{
    const mir_expr *value = from->uses[0];
    /* A constant has no mode of its own, and takes the address's. */
    const mir_mode *mode = value->mode->size ? value->mode : from->uses[1]->mode;
    const mir_expr *place = memory_at(from, mode, from->uses[1]);
    if (value->mode->size > place->mode->size)
        value = mir_unary(from->pool, MIR_TRUNCATE, place->mode, value);
    add_set(from, place, value);
}

static void derive_call(deriver *from)
{
    const mir_expr *target = from->uses[0];
    target = memory_at(from, target->mode, target);
    const mir_expr *args[] = {target, mir_const(from->pool, 0)};
    for (unsigned i = 0; i < from->def_count; i++)
        add_set(from, from->defs[i], build(from, MIR_CALL, from->defs[i]->mode, args, 2));
    if (from->def_count == 0)
        add_effect(from, build(from, MIR_CALL, &mir_void_mode, args, 2));
    for (unsigned i = 1; i < from->use_count; i++)
        from->uses[i] = mir_unary(from->pool, MIR_USE, &mir_void_mode, from->uses[i]);
    mir_call *call = MIR_COPY(&from->pool->arena, mir_call, from->insn->call, 1);
    call->usage = from->uses + 1;
    call->usage_count = from->use_count - 1U;
    from->insn->call = call;
}

static void derive_control(deriver *from)
{
    const mir_expr *pc = build(from, MIR_PC, &mir_void_mode, NULL, 0);
    if (from->operation == MIR_OP_JUMP)
        add_set(from, pc, from->uses[0]);
    else
        add_set(from, pc, choose(from, &mir_void_mode, from->uses[1], pc));
}

static void derive_explicit(deriver *from)
{
    switch (from->operation) {
    case MIR_OP_STORE:
        derive_store(from);
        break;
    case MIR_OP_CALL:
        derive_call(from);
        break;
    case MIR_OP_JUMP:
    case MIR_OP_BRANCH:
        derive_control(from);
        break;
    case MIR_OP_RETURN:
    case MIR_OP_USE:
        if (from->operation == MIR_OP_RETURN)
            add_effect(from, build(from, MIR_RETURN, &mir_void_mode, NULL, 0));
        for (unsigned i = 0; i < from->use_count; i++)
            add_marker(from, MIR_USE, from->uses[i]);
        break;
    case MIR_OP_CLOBBER:
        for (unsigned i = 0; i < from->def_count; i++)
            add_marker(from, MIR_CLOBBER, from->defs[i]);
        break;
    case MIR_OP_TRAP:
        add_effect(from, mir_binary(from->pool, MIR_TRAP_IF, &mir_void_mode,
                                    mir_const(from->pool, 1), mir_const(from->pool, 0)));
        break;
    default:
        for (unsigned i = 0; i < from->def_count; i++)
            add_set(from, from->defs[i], result(from, i));
        if (from->def_count == 0 && from->operation == MIR_OP_OTHER)
            add_effect(from, opaque_result(from, MIR_UNSPEC_VOLATILE, &mir_void_mode, 0));
    }
}

static void derive_implicit(deriver *from, const mir_operand *operand)
{
    /* An operand that only describes the predicate's register is read there already. */
    const mir_expr *predicate = from->insn->predicate;
    bool in_predicate = predicate && predicate->count && predicate->args[0] == operand->value;
    if ((operand->flags & MIR_OPERAND_USE) && !in_predicate)
        add_marker(from, MIR_USE, operand->value);
    if (operand->flags & MIR_OPERAND_DEF)
        add_marker(from, MIR_CLOBBER, operand->value);
}

void mir_derive_effects(mir_pool *pool, const mir_machine *machine, mir_insn *insn)
{
    deriver from = {pool, machine, insn, mir_operation_of(insn), NULL, NULL, NULL, 0, 0};
    size_t room = insn->operand_count + (size_t)1;
    from.defs = MIR_NEW(&pool->arena, const mir_expr *, 4 * room);
    from.uses = from.defs + room;
    from.effects = from.uses + room;
    for (unsigned i = 0; i < insn->operand_count; i++) {
        if (is_explicit(&insn->operands[i], MIR_OPERAND_DEF))
            from.defs[from.def_count++] = insn->operands[i].value;
        if (is_explicit(&insn->operands[i], MIR_OPERAND_USE))
            from.uses[from.use_count++] = insn->operands[i].value;
    }
    insn->kind = mir_operand_form_kind(insn);
    insn->effects = from.effects;
    insn->effect_count = 0;
    derive_explicit(&from);
    for (unsigned i = 0; i < insn->operand_count; i++)
        if (insn->operands[i].flags & MIR_OPERAND_IMPLICIT)
            derive_implicit(&from, &insn->operands[i]);
}
