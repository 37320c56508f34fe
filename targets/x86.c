/* SPDX-License-Identifier: GPL-3.0-or-later */
/* x86-64 and i686. After the stack pass, whether an x87 insn pushes or pops follows from its
   shape and its REG_DEAD notes, just as the mnemonic does when it is printed. */
#include "core/ir/frame_rules.h"
#include "targets/meanings.h"

static bool is_stacked(const mir_machine *machine, const mir_expr *expr)
{
    return expr->code == MIR_REG && expr->span &&
           (machine->registers[expr->number].flags & MIR_REGISTER_STACK);
}

static bool is_top(const mir_machine *machine, const mir_expr *reg)
{
    return reg->number == 0 || !(machine->registers[reg->number - 1].flags & MIR_REGISTER_STACK);
}

static bool is_unspec(const mir_expr *expr, const char *name)
{
    return expr->code == MIR_UNSPEC && expr->count > 0 && strcmp(expr->name, name) == 0;
}

/* Loads and stores convert as they go. */
static const mir_expr *without_conversions(const mir_expr *expr)
{
    while (expr->code == MIR_FLOAT || expr->code == MIR_FLOAT_EXTEND ||
           expr->code == MIR_FLOAT_TRUNCATE || expr->code == MIR_SUBREG ||
           is_unspec(expr, "UNSPEC_TRUNC_NOOP") || is_unspec(expr, "UNSPEC_FILD_ATOMIC"))
        expr = expr->args[0];
    return expr;
}

static uint8_t count_deaths(const mir_machine *machine, const mir_insn *insn)
{
    bool top = false;
    bool other = false;
    for (unsigned i = 0; i < insn->note_count; i++) {
        const mir_expr *reg = insn->notes[i].value;
        if (reg && is_stacked(machine, reg) && strcmp(insn->notes[i].name, "dies") == 0)
            *(is_top(machine, reg) ? &top : &other) = true;
    }
    return (uint8_t)(top + (top && other));
}

static bool is_clobbered(const mir_insn *insn, const mir_expr *reg)
{
    for (unsigned i = 0; i < insn->ref_count; i++)
        if ((insn->refs[i].flags & MIR_REF_CLOBBER) && insn->refs[i].reg == reg->number)
            return true;
    return false;
}

/* An asm pops the inputs that are tied to an output or clobbered, and pushes its outputs. */
static mir_stack_motion asm_motion(const mir_machine *machine, const mir_insn *insn)
{
    mir_stack_motion motion = {0};
    for (unsigned i = 0; i < insn->operand_count; i++) {
        const mir_operand *operand = &insn->operands[i];
        if (!is_stacked(machine, operand->value))
            continue;
        if (operand->flags & MIR_OPERAND_DEF)
            motion.pushed++;
        else if ((operand->flags & MIR_OPERAND_TIED) || is_clobbered(insn, operand->value))
            motion.consumed++;
    }
    return motion;
}

static bool is_asm(const mir_expr *effect)
{
    const mir_expr *body = effect->code == MIR_SET ? effect->args[1] : effect;
    return body->code == MIR_ASM || body->code == MIR_ASM_VOLATILE;
}

/* For an insn whose only result on the stack is given by `set`. */
static mir_stack_motion single_result_motion(const mir_machine *machine, const mir_insn *insn,
                                             const mir_expr *set)
{
    const mir_expr *source = without_conversions(set->args[1]);
    if (source->has & MIR_HAS_CALL)
        return (mir_stack_motion){.pushed = (uint8_t)set->args[0]->span};
    if (is_unspec(source, "UNSPEC_FPATAN") || is_unspec(source, "UNSPEC_FYL2X") ||
        is_unspec(source, "UNSPEC_FYL2XP1"))
        return (mir_stack_motion){.consumed = 2, .pushed = 1};
    uint8_t deaths = source->has & MIR_HAS_REG ? count_deaths(machine, insn) : 0;
    bool loads = source->code == MIR_REG || source->code == MIR_MEM || source->code == MIR_BITS ||
                 source->code == MIR_CONST;
    if (loads && !deaths && is_top(machine, set->args[0]))
        return (mir_stack_motion){.pushed = 1};
    return (mir_stack_motion){.popped = deaths > 0};
}

static mir_stack_motion stack_motion(const mir_machine *machine, const mir_insn *insn)
{
    const mir_expr *result = NULL;
    unsigned results = 0;
    for (unsigned i = 0; i < insn->effect_count; i++) {
        const mir_expr *effect = insn->effects[i];
        if (is_asm(effect))
            return asm_motion(machine, insn);
        if (effect->code != MIR_SET)
            continue;
        const mir_expr *source = effect->args[1];
        if (is_unspec(source, "UNSPEC_TAN") || is_unspec(source, "UNSPEC_SINCOS_SIN") ||
            is_unspec(source, "UNSPEC_XTRACT_EXP"))
            return (mir_stack_motion){.pushed = 1};
        if (is_stacked(machine, effect->args[0])) {
            result = effect;
            results++;
        }
    }
    if (results == 1)
        return single_result_motion(machine, insn, result);
    /* fxch, fscale and fprem leave two results where their operands were. */
    if (results > 1 || insn->call || (insn->effect_count && insn->effects[0]->code == MIR_USE))
        return (mir_stack_motion){0};
    return (mir_stack_motion){.popped = count_deaths(machine, insn)};
}

/* The routines of -mcall-ms2sysv-xlogues keep their registers in an area whose highest slot is
 * here, relative to a base register. Their RTL counts from another origin, and for the restore,
 * with the wrong sign. */
enum { HIGHEST_SLOT = 0x60 };

static unsigned implied_effects(const mir_function *function, const mir_insn *insn,
                                mir_implied_effect effects[MIR_MAX_IMPLIED])
{
    if (insn->effect_count == 0)
        return 0;
    /* The routine that probes a new frame gives back the size that it was given. */
    const mir_expr *first = insn->effects[0];
    if (first->code == MIR_SET && first->args[0]->code == MIR_REG && first->args[0]->span == 1 &&
        first->args[1]->code == MIR_UNSPEC_VOLATILE &&
        strcmp(first->args[1]->name, "UNSPECV_STACK_PROBE") == 0) {
        uint32_t size = (uint32_t)first->args[0]->number;
        effects[0] = (mir_implied_effect){MIR_IMPLIED_COPY, size, size, .offset = 0};
        return 1;
    }
    if (insn->effect_count < 3)
        return 0;
    bool saves = strncmp(insn->opcode, "*save_multiple", strlen("*save_multiple")) == 0;
    if (!saves && strncmp(insn->opcode, "*restore_multiple", strlen("*restore_multiple")) != 0)
        return 0;
    unsigned count = 0;
    uint64_t origin = 0;
    for (unsigned i = 0; i < insn->effect_count && count < MIR_MAX_IMPLIED; i++) {
        mir_implied_effect *move = &effects[count];
        if (!mir_describe_move(insn->effects[i], move) ||
            move->from == function->machine->frame_pointer)
            continue;
        uint64_t said = saves ? (uint64_t)move->offset : -(uint64_t)move->offset;
        if (count++ == 0)
            origin = said - HIGHEST_SLOT;
        move->offset = (int64_t)(said - origin);
    }
    return count;
}

static const mir_frame_hooks frame = {stack_motion, implied_effects};

const mir_target mir_x86_target = {
    .name = "x86",
    .triples = "x86_64 i386 i486 i586 i686",
    .default_machine = "registers 8: ax dx cx bx si di bp\n"
                       "registers 8 fixed: sp\n"
                       "registers 16 stack float: st0 st1 st2 st3 st4 st5 st6 st7\n"
                       "registers 4 fixed flags: flags\n"
                       "registers 32: xmm0 xmm1\n"
                       "machine sp=$sp fp=$bp\n"
                       "convention 0 $bx $bp $sp\n"
                       "abi red-zone=128 entry-offset=8 call-alignment=16\n"
                       "arguments $di $si\n"
                       "return-address (mem:DI $sp)\n",
    .frame = &frame,
    .meaning = &mir_x86_meaning,
};
