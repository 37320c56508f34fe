/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/checks/unwind_rows.h"

#include "core/frame/value.h"
#include "core/ir/notes.h"

static mir_unwind_row first_row(const mir_function *function)
{
    return (mir_unwind_row){.reg = function->machine->stack_pointer,
                            .offset = mir_call_frame_address(function).offset};
}

mir_unwinder mir_start_unwinder(mir_arena *arena, const mir_function *function)
{
    return (mir_unwinder){.function = function, .arena = arena, .row = first_row(function)};
}

static const mir_expr *argument(const mir_insn *insn, const char *name)
{
    const mir_note *note = mir_insn_note(insn, name);
    return note ? note->value : NULL;
}

/* Replaces the rule for `reg`, or with a null `rule`, removes it. */
static void set_rule(mir_unwinder *unwinder, uint32_t reg, const mir_unwind_rule *rule)
{
    mir_unwind_row *row = &unwinder->row;
    mir_unwind_rule *rules = MIR_NEW_RAW(unwinder->arena, mir_unwind_rule, row->rule_count + 1);
    uint32_t count = 0;
    uint32_t old = 0;
    for (; old < row->rule_count && row->rules[old].reg < reg; old++)
        rules[count++] = row->rules[old];
    if (rule)
        rules[count++] = *rule;
    for (; old < row->rule_count; old++)
        if (row->rules[old].reg != reg)
            rules[count++] = row->rules[old];
    row->rules = rules;
    row->rule_count = count;
}

static void run_register_directive(mir_unwinder *unwinder, const char *name, mir_unwind_rule rule)
{
    if (rule.reg == MIR_NONE) {
        const mir_expr *place = unwinder->function->abi.return_address;
        unwinder->row.incomplete |= !place || place->code != MIR_MEM;
        return;
    }
    if (strcmp(name, "offset") == 0)
        rule.kind = MIR_RULE_OFFSET;
    else if (strcmp(name, "register") == 0 && rule.value && rule.value->code == MIR_REG)
        rule.kind = MIR_RULE_REGISTER;
    else if (strcmp(name, "expression") == 0 && rule.value)
        rule.kind = MIR_RULE_EXPRESSION;
    set_rule(unwinder, rule.reg, strcmp(name, "restore") == 0 ? NULL : &rule);
}

static void run_address_directive(mir_unwinder *unwinder, const char *variant,
                                  mir_unwind_rule given)
{
    mir_unwind_row *row = &unwinder->row;
    if (row->reg != MIR_NONE)
        unwinder->last_register = row->reg;
    if (strcmp(variant, "_expression") == 0) {
        row->reg = MIR_NONE;
        row->offset = 0;
        row->expression = given.value;
        return;
    }
    /* In epilogues of scalable frames, GCC follows an expression with a bare offset. DWARF does not
     * allow that, but what is meant is plain. */
    row->reg = strcmp(variant, "_offset") == 0 ? unwinder->last_register : given.reg;
    row->expression = NULL;
    if (strcmp(variant, "_register") != 0)
        row->offset = given.offset;
}

void mir_run_directive(mir_unwinder *unwinder, const mir_insn *insn)
{
    if (insn->kind != MIR_INSN_NOTE || strncmp(insn->opcode, "cfi_", strlen("cfi_")) != 0)
        return;
    const char *name = insn->opcode + strlen("cfi_");
    const mir_expr *reg = argument(insn, MIR_NOTE_CFI_REGISTER);
    const mir_expr *offset = argument(insn, MIR_NOTE_CFI_OFFSET);
    mir_unwind_rule given = {MIR_NONE, MIR_RULE_UNKNOWN, offset ? offset->number : 0,
                             argument(insn, MIR_NOTE_CFI_VALUE)};
    if (reg && reg->code == MIR_REG && reg->span)
        given.reg = (uint32_t)reg->number;
    if (strncmp(name, "def_cfa", strlen("def_cfa")) == 0) {
        run_address_directive(unwinder, name + strlen("def_cfa"), given);
    } else if (strcmp(name, "remember_state") == 0) {
        *MIR_PUSH(unwinder->arena, &unwinder->remembered) = unwinder->row;
    } else if (strcmp(name, "restore_state") == 0) {
        if (unwinder->remembered.count)
            unwinder->row = unwinder->remembered.items[--unwinder->remembered.count];
    } else if (strcmp(name, "startproc") == 0) {
        unwinder->row = first_row(unwinder->function);
    } else if (strcmp(name, "window_save") != 0) {
        run_register_directive(unwinder, name, given);
    }
}
