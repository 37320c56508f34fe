/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/mirverify.unit/support/interpreter.h"

enum { MOST_BLOCKS_RUN = 10000 };
/* What the bits that are free to hold anything do hold. */
#define JUNK 0xa5c3e1785a3c1e87ULL

typedef struct cell {
    uint64_t value;
    bool defined;
} cell;

typedef struct write {
    const mir_expr *place;
    uint64_t value, address;
} write;

typedef struct machine {
    mir_arena *arena;
    const mir_function *function;
    cell *cells;
    MIR_LIST(write) writes;
    uint32_t target; /* The block that a jump has chosen, MIR_EXIT, or MIR_NONE. */
    run_result outcome;
} machine;

static uint64_t fault(machine *cpu, const char *cause)
{
    if (!cpu->outcome.fault)
        cpu->outcome.fault = cause;
    return 0;
}

static uint64_t mask_of(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (1ULL << bits) - 1;
}

static int64_t as_signed(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static unsigned width_of(const mir_expr *expr, unsigned context)
{
    return expr->mode->size ? expr->mode->size * 8 : context;
}

/* By shifting and adding, which has nothing in common with how the legaliser does it. */
static uint64_t high_product(uint64_t a, uint64_t b, unsigned bits, bool is_signed)
{
    if (bits < 64)
        return (is_signed ? (uint64_t)(as_signed(a, bits) * as_signed(b, bits)) : a * b) >> bits;
    uint64_t high = 0;
    uint64_t low = 0;
    for (unsigned bit = 128; bit-- > 0;) {
        high = high << 1 | low >> 63;
        low <<= 1;
        if (bit < 64 ? b >> bit & 1 : is_signed && b >> 63) {
            low += a;
            high += (low < a) + (is_signed && a >> 63 ? UINT64_MAX : 0);
        }
    }
    return high;
}

static uint64_t divide(machine *cpu, mir_code code, uint64_t a, uint64_t b, unsigned bits)
{
    if (b == 0)
        return fault(cpu, "division by zero");
    if (code == MIR_UDIV || code == MIR_UMOD)
        return code == MIR_UDIV ? a / b : a % b;
    if (as_signed(b, bits) == -1)
        return code == MIR_DIV ? 0 - a : 0;
    return (uint64_t)(code == MIR_DIV ? as_signed(a, bits) / as_signed(b, bits)
                                      : as_signed(a, bits) % as_signed(b, bits));
}

static uint64_t shift(machine *cpu, mir_code code, uint64_t a, uint64_t count, unsigned bits)
{
    if (count >= bits)
        return fault(cpu, "a shift by the width or more");
    if (code == MIR_ASHIFTRT)
        return (uint64_t)(as_signed(a, bits) >> count);
    return code == MIR_ASHIFT ? a << count : a >> count;
}

static uint64_t evaluate(machine *cpu, const mir_expr *expr, unsigned context);

static bool holds(machine *cpu, const mir_expr *test)
{
    unsigned bits = width_of(test->args[0], width_of(test->args[1], 64));
    uint64_t a = evaluate(cpu, test->args[0], bits);
    uint64_t b = evaluate(cpu, test->args[1], bits);
    bool less = test->code >= MIR_LTU ? a < b : as_signed(a, bits) < as_signed(b, bits);
    switch (test->code) {
    case MIR_EQ:
    case MIR_NE:
        return (a == b) == (test->code == MIR_EQ);
    case MIR_LT:
    case MIR_LTU:
        return less;
    case MIR_GE:
    case MIR_GEU:
        return !less;
    case MIR_LE:
    case MIR_LEU:
        return less || a == b;
    default:
        return !less && a != b;
    }
}

static uint64_t compute(machine *cpu, const mir_expr *expr, unsigned bits)
{
    mir_code code = expr->code;
    uint64_t a = evaluate(cpu, expr->args[0], bits);
    uint64_t b = expr->count > 1 ? evaluate(cpu, expr->args[1], bits) : 0;
    if (code >= MIR_DIV && code <= MIR_UMOD)
        return divide(cpu, code, a, b, bits);
    if (code >= MIR_ASHIFT && code <= MIR_LSHIFTRT)
        return shift(cpu, code, a, b, bits);
    switch (code) {
    case MIR_PLUS:
        return a + b;
    case MIR_MINUS:
        return a - b;
    case MIR_MULT:
        return a * b;
    case MIR_SMUL_HIGHPART:
    case MIR_UMUL_HIGHPART:
        return high_product(a, b, bits, code == MIR_SMUL_HIGHPART);
    case MIR_AND:
        return a & b;
    case MIR_IOR:
        return a | b;
    case MIR_XOR:
        return a ^ b;
    case MIR_NEG:
        return 0 - a;
    case MIR_NOT:
        return ~a;
    case MIR_SIGN_EXTEND:
        return (uint64_t)as_signed(a, width_of(expr->args[0], bits));
    case MIR_ZERO_EXTEND:
    case MIR_TRUNCATE:
        return a;
    default:
        return fault(cpu, "an operation that the interpreter lacks");
    }
}

/* The cell that holds part `index` of a register, counting from the least significant. */
static cell *part_of(const machine *cpu, const mir_expr *reg, unsigned index)
{
    bool reversed = reg->span && cpu->function->machine->registers_big_endian;
    return &cpu->cells[reg->number + (reversed ? reg->span - 1 - index : index)];
}

static uint64_t read_register(machine *cpu, const mir_expr *reg)
{
    unsigned parts = reg->span ? reg->span : 1;
    unsigned bits = reg->mode->size * 8 / parts;
    uint64_t value = 0;
    for (unsigned i = 0; i < parts; i++) {
        if (!part_of(cpu, reg, i)->defined)
            fault(cpu, "a read of a register that is undefined or killed");
        value |= (part_of(cpu, reg, i)->value & mask_of(bits)) << (i * bits);
    }
    return value;
}

static void write_register(machine *cpu, const mir_expr *reg, uint64_t value)
{
    unsigned parts = reg->span ? reg->span : 1;
    unsigned bits = reg->mode->size * 8 / parts;
    for (unsigned i = 0; i < parts; i++)
        *part_of(cpu, reg, i) =
            (cell){(value >> (i * bits) & mask_of(bits)) | (JUNK & ~mask_of(bits)), true};
}

/* Byte `index` of an access, counting from the least significant. */
static uint8_t *byte_at(machine *cpu, const mir_expr *mem, uint64_t address, unsigned index)
{
    address += cpu->function->machine->big_endian ? mem->mode->size - 1 - index : index;
    return &cpu->outcome.memory[address % MEMORY_SIZE];
}

static uint64_t address_of(machine *cpu, const mir_expr *mem)
{
    const mir_expr *address = mem->args[0];
    if (address->code != MIR_POST_INC && address->code != MIR_PRE_DEC)
        return evaluate(cpu, address, 64);
    uint64_t old = evaluate(cpu, address->args[0], 64);
    uint64_t new = address->code == MIR_POST_INC ? old + mem->mode->size : old - mem->mode->size;
    *MIR_PUSH(cpu->arena, &cpu->writes) = (write){address->args[0], new, 0};
    return address->code == MIR_POST_INC ? old : new;
}

static uint64_t unmasked(machine *cpu, const mir_expr *expr, unsigned bits)
{
    uint64_t value = 0;
    switch (expr->code) {
    case MIR_CONST:
        return (uint64_t)expr->number;
    case MIR_REG:
        return read_register(cpu, expr);
    case MIR_MEM: {
        uint64_t address = address_of(cpu, expr);
        for (unsigned i = 0; i < expr->mode->size; i++)
            value |= (uint64_t)*byte_at(cpu, expr, address, i) << (i * 8);
        return value;
    }
    case MIR_SUBREG:
        value = evaluate(cpu, expr->args[0], bits) | (JUNK & ~mask_of(width_of(expr->args[0], 64)));
        return value >> (expr->number * 8);
    case MIR_MERGE:
        for (unsigned i = 0, position = 0; i < expr->count;
             position += width_of(expr->args[i++], 0))
            value |= evaluate(cpu, expr->args[i], bits) << position;
        return value;
    case MIR_IF_THEN_ELSE:
        return evaluate(cpu, expr->args[holds(cpu, expr->args[0]) ? 1 : 2], bits);
    default:
        if (mir_is_comparison(expr))
            return holds(cpu, expr) ? (uint64_t)cpu->function->machine->true_value : 0;
        return expr->count ? compute(cpu, expr, bits) : fault(cpu, "a leaf that has no value");
    }
}

static uint64_t evaluate(machine *cpu, const mir_expr *expr, unsigned context)
{
    unsigned bits = width_of(expr, context);
    return unmasked(cpu, expr, bits) & mask_of(bits);
}

static void write_bits(machine *cpu, const mir_expr *reg, unsigned first, unsigned count,
                       uint64_t value)
{
    uint64_t mask = mask_of(count) << first;
    write_register(cpu, reg, (cpu->cells[reg->number].value & ~mask) | (value << first & mask));
}

static void commit(machine *cpu, const write *change)
{
    const mir_expr *place = change->place;
    if (place->code == MIR_STRICT_LOW_PART)
        place = place->args[0];
    if (place->code == MIR_REG)
        write_register(cpu, place, change->value);
    else if (place->code == MIR_SUBREG)
        write_bits(cpu, place->args[0], (unsigned)place->number * 8, width_of(place, 0),
                   change->value);
    else if (place->code == MIR_ZERO_EXTRACT)
        write_bits(cpu, place->args[0], (unsigned)place->args[2]->number,
                   (unsigned)place->args[1]->number, change->value);
    for (unsigned i = 0; place->code == MIR_MEM && i < place->mode->size; i++)
        *byte_at(cpu, place, change->address, i) = (uint8_t)(change->value >> (i * 8));
}

static void jump(machine *cpu, const mir_expr *target)
{
    if (target->code == MIR_IF_THEN_ELSE)
        jump(cpu, target->args[holds(cpu, target->args[0]) ? 1 : 2]);
    else if (target->code == MIR_LABEL)
        cpu->target = mir_block_with_label(cpu->function, target->number);
    else if (target->code == MIR_RETURN)
        cpu->target = MIR_EXIT;
}

static void prepare(machine *cpu, const mir_expr *place, const mir_expr *source)
{
    write change = {place, evaluate(cpu, source, width_of(place, 64)), 0};
    if (place->code == MIR_MEM)
        change.address = address_of(cpu, place);
    *MIR_PUSH(cpu->arena, &cpu->writes) = change;
}

static void commit_all(machine *cpu)
{
    for (unsigned i = 0; i < cpu->writes.count; i++)
        commit(cpu, &cpu->writes.items[i]);
    cpu->writes.count = 0;
}

static void forget_flagged(machine *cpu, const mir_item *item, unsigned direction)
{
    for (uint32_t r = 0; r < item->insn->ref_count && r < 32; r++)
        if ((item->last >> r & 1) && (item->insn->refs[r].flags & direction))
            cpu->cells[item->insn->refs[r].reg].defined = false;
}

static void run_item(machine *cpu, const mir_item *item)
{
    const mir_insn *insn = item->insn;
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *effect = insn->effects[i];
        if (effect->code == MIR_SET && effect->args[0]->code != MIR_PC)
            prepare(cpu, effect->args[0], effect->args[1]);
    }
    if (mir_jump_target(insn))
        jump(cpu, mir_jump_target(insn));
    forget_flagged(cpu, item, MIR_REF_USE);
    commit_all(cpu);
    forget_flagged(cpu, item, MIR_REF_DEF);
}

/* Of several pairs for one predecessor, the edge has the one with its own rank among them. */
static void prepare_phi(machine *cpu, const mir_insn *phi, const mir_block *from, unsigned rank)
{
    const mir_phi_hooks *hooks = mir_phis(cpu->function->target);
    for (uint32_t pair = 0; pair < hooks->pair_count(phi); pair++) {
        if (phi->operands[hooks->block_operand(phi, pair)].value->number == from->id &&
            (hooks->pair_for_each_block || rank-- == 0)) {
            prepare(cpu, phi->operands[0].value,
                    phi->operands[hooks->value_operand(phi, pair)].value);
            return;
        }
    }
    fault(cpu, "a phi has no value for the edge taken");
}

/* Leaves a block by the edge that its insns chose, and runs the phis at the far end. */
static uint32_t leave(machine *cpu, uint32_t index)
{
    const mir_function *function = cpu->function;
    const mir_block *from = &function->blocks[index];
    mir_edge edge = {cpu->target, MIR_EDGE_BRANCH};
    if (cpu->target == MIR_NONE)
        edge = (mir_edge){index + 1 < function->block_count ? index + 1 : MIR_EXIT,
                          MIR_EDGE_FALLTHROUGH};
    if (edge.block == MIR_EXIT)
        return MIR_EXIT;
    unsigned rank = 0;
    for (uint32_t s = 0; s < from->successor_count && from->successors[s].kind != edge.kind; s++)
        rank += from->successors[s].block == edge.block;
    const mir_block *to = &function->blocks[edge.block];
    for (uint32_t i = 0; i < to->item_count; i++)
        if (mir_phis(function->target)->is_phi(to->items[i].insn))
            prepare_phi(cpu, to->items[i].insn, from, rank);
    commit_all(cpu);
    return edge.block;
}

static uint64_t edgy_number(uint64_t seed, uint64_t index)
{
    static const uint32_t edges[] = {0, 1, 0x7f, 0x80, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    uint64_t bits = mir_mix(seed, index);
    return bits >> 63 ? bits : edges[bits % 8];
}

run_result interpret(mir_arena *arena, const mir_function *function, uint64_t seed)
{
    machine cpu = {.arena = arena, .function = function};
    cpu.cells = MIR_NEW(arena, cell, function->register_limit);
    for (unsigned i = 0; i < MEMORY_SIZE; i++)
        cpu.outcome.memory[i] = (uint8_t)(edgy_number(seed, i / 4) >> (i % 4 * 8));
    for (uint32_t i = 0; i < function->abi.arguments.count; i++)
        write_register(&cpu, function->abi.arguments.items[i], edgy_number(seed, MEMORY_SIZE + i));
    for (uint32_t index = 0, count = 0; index != MIR_EXIT && !cpu.outcome.fault; count++) {
        const mir_block *block = &function->blocks[index];
        cpu.target = MIR_NONE;
        for (const mir_item *item = block->items; item < block->items + block->item_count; item++)
            if (mir_insn_runs(item->insn) && !mir_phis(function->target)->is_phi(item->insn))
                run_item(&cpu, item);
        index = leave(&cpu, index);
        if (count == MOST_BLOCKS_RUN)
            fault(&cpu, "it does not end");
    }
    cpu.outcome.result = read_register(&cpu, function->abi.results.items[0]);
    return cpu.outcome;
}

bool same_result(const run_result *left, const run_result *right)
{
    return !left->fault && !right->fault && left->result == right->result &&
           memcmp(left->memory, right->memory, MEMORY_SIZE) == 0;
}
