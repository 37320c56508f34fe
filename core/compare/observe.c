/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/observe.h"

#include "core/compare/order.h"
#include "core/compare/stores.h"
#include "core/values/evaluate.h"
#include "core/frame/track.h"

static bool observe_register(mir_walk *walk, uint32_t number, uint32_t bytes, mir_check_id check,
                             const char *format)
{
    mir_value old = mir_get_register(&walk->states[MIR_BEFORE], number);
    if (old.bits > bytes * 8)
        old = mir_slice(&walk->world.terms, old, 0, bytes * 8);
    return mir_require(walk, old, mir_get_register(&walk->states[MIR_AFTER], number), check, format,
                       mir_walk_machine(walk)->registers[number].name);
}

static bool observe_reg(mir_walk *walk, const mir_expr *old, const mir_expr *new,
                        mir_check_id check, const char *format)
{
    if (old->code != MIR_REG || new->code != MIR_REG)
        return true;
    if (old->span && old->mode->size == 0)
        return observe_register(walk, (uint32_t)old->number, mir_walk_machine(walk)->word_size,
                                check, format);
    const char *name = old->span ? mir_walk_machine(walk)->registers[old->number].name : "a pseudo";
    return mir_require(walk, mir_read_reg(&walk->states[MIR_BEFORE], old),
                       mir_read_reg(&walk->states[MIR_AFTER], new), check, format, name);
}

static bool observe_globals(mir_walk *walk, mir_check_id check)
{
    const mir_machine *machine = mir_walk_machine(walk);
    for (int side = MIR_BEFORE; side <= MIR_AFTER; side++) {
        const mir_state *state = &walk->states[side];
        for (unsigned i = 0; i < state->written.count; i++) {
            uint32_t number = state->written.items[i];
            if ((machine->registers[number].flags & MIR_REGISTER_GLOBAL) &&
                number != machine->stack_pointer &&
                !observe_register(walk, number, machine->registers[number].size, check,
                                  "changes the global register variable in %s"))
                return false;
        }
    }
    return true;
}

static bool same_layout(const mir_walk *walk)
{
    return !((walk->world.functions[MIR_BEFORE]->properties ^
              walk->world.functions[MIR_AFTER]->properties) &
             MIR_FRAME_LAID_OUT);
}

/* The frame checks judge where a new epilogue leaves the stack pointer, if they can follow it. It
   cannot come from nowhere, or from what the caller left in another register. */
static bool observe_new_epilogue(mir_walk *walk)
{
    mir_state *state = &walk->states[MIR_AFTER];
    mir_value value = mir_get_register(state, state->function->machine->stack_pointer);
    const mir_term *top = value.bits ? mir_word(value, 0) : NULL;
    if (top && !(top->samples[0].undefined & top->samples[1].undefined & 1) &&
        mir_base_of(top)->source != MIR_SOURCE_ENTRY)
        return true;
    return !mir_fail(walk, MIR_CHECK_EXIT_STATE, true, "loses the stack pointer before this exit");
}

/* What the caller takes for granted. A new prologue and epilogue answer to the frame checks. */
static bool observe_caller_state(mir_walk *walk)
{
    const mir_function *function = walk->world.functions[MIR_BEFORE];
    const mir_machine *machine = function->machine;
    if (function->abi.flags & (MIR_FUNCTION_EH_RETURN | MIR_FUNCTION_NAKED))
        return true;
    if (!same_layout(walk))
        return machine->stack_pointer == MIR_NONE ||
               (function->abi.flags & (MIR_FUNCTION_NONLOCAL | MIR_FUNCTION_SPLIT_STACK)) ||
               observe_new_epilogue(walk);
    bool laid_out = function->properties & MIR_FRAME_LAID_OUT;
    if (machine->stack_pointer != MIR_NONE &&
        !observe_register(walk, machine->stack_pointer, machine->pointer_size, MIR_CHECK_EXIT_STATE,
                          "changes the stack pointer (%s) at this exit"))
        return false;
    if (mir_epilogue_will_need_frame_pointer(walk) &&
        !observe_register(walk, machine->frame_pointer, machine->pointer_size, MIR_CHECK_EXIT_STATE,
                          "changes the frame pointer (%s), which the epilogue will need"))
        return false;
    const mir_state *state = &walk->states[MIR_BEFORE];
    for (unsigned i = 0; laid_out && i < state->written.count; i++) {
        uint32_t number = state->written.items[i];
        uint32_t kept = function->abi.convention->preserved[number];
        if (kept && !(machine->registers[number].flags & MIR_REGISTER_FIXED) &&
            number != mir_link_register(function) &&
            !observe_register(walk, number, kept, MIR_CHECK_EXIT_STATE,
                              "changes callee-saved register %s at this exit"))
            return false;
    }
    return true;
}

/* A tail call may claim to use a callee-saved register, which a new epilogue then restores. */
static bool is_restored(const mir_walk *walk, const mir_expr *reg)
{
    const mir_insn *insn = walk->at.cursors[MIR_BEFORE].last;
    return !same_layout(walk) && mir_is_sibling_call(insn) &&
           walk->world.functions[MIR_BEFORE]->abi.convention->preserved[reg->number];
}

/* The REGs that the two versions' USEs name, in turn. Hard registers are the same in both. */
static bool observe_uses(mir_walk *walk, mir_expr_list old, mir_expr_list new, mir_check_id check,
                         const char *format)
{
    for (uint32_t i = 0; i < old.count; i++) {
        if (old.items[i]->code != MIR_USE)
            continue;
        const mir_expr *used = old.items[i]->args[0];
        if (used->code == MIR_MEM)
            continue;
        if (used->code == MIR_REG && used->span) {
            if (!is_restored(walk, used) && !observe_reg(walk, used, used, check, format))
                return false;
            continue;
        }
        const mir_expr *now =
            i < new.count &&new.items[i]->code == MIR_USE ? new.items[i]->args[0] : NULL;
        uint32_t bits = mir_expr_bits(&walk->states[MIR_BEFORE], used);
        if (!now)
            return !mir_fail(walk, check, false, "changes which values are passed here");
        if (!mir_require(walk, mir_evaluate(&walk->states[MIR_BEFORE], used, bits ? bits : 64),
                         mir_evaluate(&walk->states[MIR_AFTER], now, bits ? bits : 64), check,
                         format, "an operand"))
            return false;
    }
    return true;
}

/* A return names the register that it jumps through in a USE. */
static bool observe_return_address(mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    for (unsigned i = 0; old->effect_count == new->effect_count &&i < old->effect_count; i++)
        if (old->effects[i]->code == MIR_USE && new->effects[i]->code == MIR_USE &&
            !(old->flags & MIR_INSN_OPERAND_FORM) &&
            !observe_reg(walk, old->effects[i]->args[0], new->effects[i]->args[0],
                         MIR_CHECK_EXIT_STATE, "changes the return address in %s"))
            return false;
    return true;
}

bool mir_observe_exit(mir_walk *walk)
{
    const mir_expr_list *results = &walk->world.functions[MIR_BEFORE]->abi.results;
    static const char changed[] = "changes the result in %s";
    /* An interrupt handler restores every register, whatever its type says that it returns. */
    bool interrupt = walk->world.functions[MIR_BEFORE]->abi.flags & MIR_FUNCTION_INTERRUPT;
    for (uint32_t i = 0; !interrupt && i < results->count; i++)
        if (!observe_reg(walk, results->items[i], results->items[i], MIR_CHECK_RESULT, changed))
            return false;
    const mir_insn *old = walk->at.cursors[MIR_BEFORE].jump;
    const mir_insn *new = walk->at.cursors[MIR_AFTER].jump;
    if (old && new && old->uid == new->uid && old != new && !observe_return_address(walk, old, new))
        return false;
    if (old && new && (old->flags & MIR_INSN_OPERAND_FORM) &&
        !observe_uses(walk, (mir_expr_list){old->effects, old->effect_count},
                      (mir_expr_list){new->effects, new->effect_count}, MIR_CHECK_RESULT, changed))
        return false;
    return mir_observe_stores(walk, MIR_LEAVING) && observe_globals(walk, MIR_CHECK_EXIT_STATE) &&
           observe_caller_state(walk);
}

static bool declares_use(const mir_block *block, uint32_t number)
{
    for (uint32_t i = 0; i < block->item_count; i++) {
        const mir_insn *insn = block->items[i].insn;
        const mir_expr *use = insn->effect_count == 1 ? insn->effects[0] : NULL;
        if (use && use->code == MIR_USE && use->args[0]->code == MIR_REG && use->args[0]->span &&
            use->args[0]->number == number)
            return true;
    }
    return false;
}

bool mir_observe_far_jump(mir_walk *walk)
{
    const mir_machine *machine = mir_walk_machine(walk);
    const mir_insn *jump = walk->at.cursors[MIR_BEFORE].jump;
    const uint32_t pointers[] = {machine->stack_pointer, machine->frame_pointer};
    for (unsigned i = 0; jump && (jump->flags & MIR_INSN_NONLOCAL) && i < 2; i++)
        if (declares_use(mir_cursor_block(walk, MIR_BEFORE), pointers[i]) &&
            !observe_register(walk, pointers[i], machine->pointer_size, MIR_CHECK_EXIT_STATE,
                              "changes what %s holds at this non-local jump"))
            return false;
    return true;
}

/* A call's pattern may take the register for the return address as an operand. The callee looks in
   the usual one. */
static bool moves_link(const mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    uint32_t link = mir_link_register(walk->world.functions[MIR_BEFORE]);
    if (old == new || link == MIR_NONE || mir_is_sibling_call(old) || old->opcode != new->opcode ||
        old->effect_count != new->effect_count)
        return false;
    for (unsigned i = 0; i < old->effect_count; i++) {
        if (old->effects[i]->code != MIR_CLOBBER || new->effects[i]->code != MIR_CLOBBER)
            continue;
        const mir_expr *was = old->effects[i]->args[0];
        const mir_expr *is = new->effects[i]->args[0];
        if (was->code == MIR_REG && is->code == MIR_REG && was->number == link &&
            is->number != link)
            return true;
    }
    return false;
}

bool mir_observe_call(mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    const mir_machine *machine = mir_walk_machine(walk);
    const mir_term *callees[] = {walk->at.cursors[MIR_BEFORE].callee,
                                 walk->at.cursors[MIR_AFTER].callee};
    uint32_t flags = old->call->flags;
    if (((flags ^ new->call->flags) & MIR_CALL_SIBLING) && callees[0] == callees[1] &&
        !mir_counterpart(&walk->changes, MIR_AFTER, new) &&
        !mir_counterpart(&walk->changes, MIR_BEFORE, old))
        mir_give_up(&walk->world, "the pass turns a call into a tail call");
    if (callees[0] && callees[1] &&
        !mir_require(walk, mir_scalar(callees[0]), mir_scalar(callees[1]), MIR_CHECK_CALL_TARGET,
                     "changes the function that is called here%s", ""))
        return false;
    if (moves_link(walk, old, new))
        return !mir_fail(walk, MIR_CHECK_CALL_ARGUMENT, true,
                         "changes the register in which this call leaves its return address");
    if (!observe_uses(walk, (mir_expr_list){old->call->usage, old->call->usage_count},
                      (mir_expr_list){new->call->usage, new->call->usage_count},
                      MIR_CHECK_CALL_ARGUMENT, "changes the argument in %s of this call") ||
        !observe_globals(walk, MIR_CHECK_CALL_ARGUMENT))
        return false;
    if (flags & MIR_CALL_SIBLING)
        return mir_observe_stores(walk, MIR_TAIL_CALLING) && observe_caller_state(walk);
    if (machine->stack_pointer != MIR_NONE &&
        !observe_register(walk, machine->stack_pointer, machine->pointer_size,
                          MIR_CHECK_CALL_ARGUMENT, "changes the stack pointer (%s) at this call"))
        return false;
    /* Even volatile accesses may move past a call that has no effect of its own, if it returns. */
    if (flags & (MIR_CALL_CONST | MIR_CALL_PURE))
        return mir_observe_cells(walk, flags & MIR_CALL_CONST ? MIR_CALLING_CONST : MIR_CALLING) &&
               (!(flags & MIR_CALL_NORETURN) || mir_observe_volatiles(walk));
    return mir_observe_stores(walk, MIR_CALLING);
}
