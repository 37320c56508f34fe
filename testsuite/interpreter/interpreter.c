/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs insns, steps and blocks. */
#include "core/ir/target.h"
#include "testsuite/interpreter/machine.h"

/* What the jump or call in progress has decided. */
typedef struct transfer {
    uint32_t block; /* MIR_EXIT for a return, and MIR_NONE if no jump is taken. */
    const mir_expr *call;
    value callee;
} transfer;

static void jump(machine *cpu, const mir_expr *target, transfer *next)
{
    if (target->code == MIR_IF_THEN_ELSE)
        jump(cpu, target->args[holds(cpu, target->args[0]) ? 1 : 2], next);
    else if (target->code == MIR_LABEL)
        next->block = mir_block_with_label(cpu->function, target->number);
    else if (target->code == MIR_RETURN)
        next->block = MIR_EXIT;
    else if (target->code != MIR_PC)
        stop(cpu, RUN_DECLINED, "a computed jump");
}

/* A blockage keeps the compiler from moving accesses, and does nothing when run. */
static bool is_blockage(const mir_expr *expr)
{
    return mir_is_opaque(expr) && strstr(expr->name, "BLOCKAGE");
}

/* Some machines' narrow loads fill the rest of the word. */
static bool run_extending_load(machine *cpu, const mir_expr *place, const mir_expr *source)
{
    const mir_machine *layout = cpu->function->machine;
    uint32_t size = source->mode->size;
    if (!layout->word_operations || source->code != MIR_MEM || place->code != MIR_REG ||
        place->span != 1 || source->mode->kind != MIR_MODE_INT || size >= layout->word_size ||
        layout->load_extension[size / 2] == MIR_EXTEND_NONE)
        return false;
    bool by_sign = layout->load_extension[size / 2] == MIR_EXTEND_SIGN;
    mir_expr *word = MIR_COPY(cpu->arena, mir_expr, place, 1);
    word->mode = mir_mode_of_size(layout->word_size);
    mir_expr extension = {.code = by_sign ? MIR_SIGN_EXTEND : MIR_ZERO_EXTEND,
                          .mode = word->mode,
                          .count = 1,
                          .args = &source};
    prepare_write(cpu, word, evaluate(cpu, &extension, NULL));
    return true;
}

static void run_set(machine *cpu, const mir_expr *place, const mir_expr *source)
{
    const mir_mode *mode = place->code == MIR_STRICT_LOW_PART ? place->args[0]->mode : place->mode;
    if (!is_blockage(source) && !run_extending_load(cpu, place, source))
        prepare_write(cpu, place, evaluate(cpu, source, mode->size ? mode : mir_mode_of_size(8)));
}

static void run_effect(machine *cpu, const mir_expr *effect, transfer *next)
{
    const mir_expr *call = effect->code == MIR_SET ? effect->args[1] : effect;
    if (call->code == MIR_CALL) {
        const mir_expr *callee =
            call->args[0]->code == MIR_MEM ? call->args[0]->args[0] : call->args[0];
        next->call = effect;
        next->callee = evaluate(cpu, callee, mir_mode_of_size(8));
    } else if (effect->code == MIR_RETURN) {
        next->block = MIR_EXIT;
    } else if (effect->code == MIR_SET && effect->args[0]->code == MIR_PC) {
        jump(cpu, effect->args[1], next);
    } else if (effect->code == MIR_SET) {
        run_set(cpu, effect->args[0], effect->args[1]);
    } else if (effect->code == MIR_CLOBBER) {
        if (effect->args[0]->code != MIR_MEM)
            prepare_write(cpu, effect->args[0], undefined_value(cpu));
    } else if (effect->code == MIR_COND_EXEC) {
        if (holds(cpu, effect->args[0]))
            run_effect(cpu, effect->args[1], next);
    } else if (effect->code == MIR_TRAP_IF) {
        if (holds(cpu, effect->args[0])) {
            show_memory(cpu, add_event(cpu, EVENT_TRAP));
            stop(cpu, RUN_EXITS, NULL);
        }
    } else if (effect->code != MIR_USE && effect->code != MIR_UNSPEC && effect->code != MIR_CONST &&
               !is_blockage(effect)) {
        stop(cpu, RUN_DECLINED, "an effect that the interpreter lacks");
    }
}

static void forget_flagged(machine *cpu, const mir_item *item, unsigned direction)
{
    for (uint32_t r = 0; cpu->options.strict && r < item->insn->ref_count && r < 32; r++)
        if ((item->last >> r & 1) && (item->insn->refs[r].flags & direction))
            cpu->registers[item->insn->refs[r].reg].set = false;
}

static bool is_phi(const machine *cpu, const mir_insn *insn)
{
    return mir_phis(cpu->function->target)->is_phi(insn);
}

static bool item_runs(machine *cpu, const mir_item *item, const transfer *next)
{
    bool taken = next->block != MIR_NONE || next->call;
    if (item->phase == MIR_TRANSFER || !mir_insn_runs(item->insn) || is_phi(cpu, item->insn) ||
        (item->when != MIR_ALWAYS && taken != (item->when == MIR_IF_TAKEN)))
        return false;
    return !item->insn->predicate || holds(cpu, item->insn->predicate);
}

/* Returns the block that a jump chose, or MIR_NONE. */
static uint32_t run_block(machine *cpu, const mir_block *block)
{
    transfer next = {.block = MIR_NONE};
    const mir_item *end = block->items + block->item_count;
    for (const mir_item *item = block->items; item < end && cpu->record->end == RUN_GOES_ON;
         item++) {
        const mir_insn *insn = item->insn;
        if (insn->flags & (MIR_INSN_MAY_THROW | MIR_INSN_NONLOCAL))
            stop(cpu, RUN_DECLINED, "an abnormal edge");
        bool runs = item_runs(cpu, item, &next);
        for (unsigned i = 0; runs && i < insn->effect_count; i++)
            run_effect(cpu, insn->effects[i], &next);
        if (runs)
            forget_flagged(cpu, item, MIR_REF_USE);
        if (item + 1 == end || item[1].bond != MIR_SAME_STEP)
            commit_writes(cpu);
        if (runs)
            forget_flagged(cpu, item, MIR_REF_DEF);
        if (next.call && insn->call && item->phase != MIR_ISSUE &&
            cpu->record->end == RUN_GOES_ON) {
            make_call(cpu, insn, next.call, next.callee);
            next.call = NULL;
        }
        cpu->record->steps++;
    }
    return next.block;
}

/* Of several pairs for one predecessor, the edge has the one with its own rank among them. */
static void prepare_phi(machine *cpu, const mir_insn *phi, const mir_block *from, unsigned rank)
{
    const mir_phi_hooks *hooks = mir_phis(cpu->function->target);
    for (uint32_t pair = 0; pair < hooks->pair_count(phi); pair++) {
        if (phi->operands[hooks->block_operand(phi, pair)].value->number == from->id &&
            (hooks->pair_for_each_block || rank-- == 0)) {
            run_set(cpu, phi->operands[0].value,
                    phi->operands[hooks->value_operand(phi, pair)].value);
            return;
        }
    }
    stop(cpu, RUN_FAULTS, "a phi has no value for the edge taken");
}

static void run_phis(machine *cpu, const mir_block *from, mir_edge edge)
{
    unsigned rank = 0;
    for (uint32_t s = 0; s < from->successor_count && from->successors[s].kind != edge.kind; s++)
        rank += from->successors[s].block == edge.block;
    const mir_block *to = &cpu->function->blocks[edge.block];
    for (uint32_t i = 0; i < to->item_count; i++)
        if (is_phi(cpu, to->items[i].insn))
            prepare_phi(cpu, to->items[i].insn, from, rank);
    commit_writes(cpu);
}

run *interpret(mir_arena *arena, const mir_function *function, const inputs *given,
               run_options options)
{
    machine cpu = {.arena = arena, .function = function, .given = given, .options = options};
    cpu.record = MIR_NEW(arena, run, 1);
    cpu.registers = MIR_NEW(arena, register_cell, function->register_limit);
    enter_function(&cpu);
    const mir_block *block = function->blocks;
    while (cpu.record->end == RUN_GOES_ON) {
        mir_edge edge = {run_block(&cpu, block), MIR_EDGE_BRANCH};
        if (edge.block == MIR_NONE)
            edge = (mir_edge){mir_successor(block, MIR_EDGE_FALLTHROUGH), MIR_EDGE_FALLTHROUGH};
        if (cpu.record->end != RUN_GOES_ON)
            break;
        if (edge.block == MIR_NONE) {
            stop(&cpu, RUN_FAULTS, "control passes the end of a block");
        } else if (edge.block == MIR_EXIT) {
            exit_function(&cpu, true);
        } else if (++cpu.record->steps > options.most_steps) {
            stop(&cpu, RUN_TOO_LONG, "it does not end");
        } else {
            run_phis(&cpu, block, edge);
            block = &function->blocks[edge.block];
        }
    }
    return cpu.record;
}
