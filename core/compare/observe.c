/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/compare/observe.h"

#include "core/compare/faults.h"
#include "core/compare/obligation.h"
#include "core/compare/volatile.h"
#include "core/ir/meaning.h"
#include "core/ir/notes.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/symbol.h"
#include "core/compare/entry.h"

/* The words on either side of a register's name in a message. */
typedef struct wording {
    mir_check_id check;
    const char *before, *after;
} wording;

static bool observe_values(mir_walk *walk, mir_value old, mir_value new, const char *name,
                           wording words)
{
    return mir_holds_or(walk, mir_require_same(walk, old, new, words.check), "%s%s%s", words.before,
                        name, words.after);
}

static bool observe_register_against(mir_walk *walk, mir_value old, uint32_t number, uint32_t bytes,
                                     wording words)
{
    if (old.bits > bytes * 8)
        old = mir_slice(&walk->environment.terms, old, 0, bytes * 8);
    return observe_values(walk, old, mir_get_register(&walk->states[MIR_NEW], number),
                          mir_walk_machine(walk)->registers[number].name, words);
}

static bool observe_register(mir_walk *walk, uint32_t number, uint32_t bytes, wording words)
{
    return number == MIR_NONE ||
           observe_register_against(walk, mir_get_register(&walk->states[MIR_OLD], number), number,
                                    bytes, words);
}

static bool observe_reg(mir_walk *walk, const mir_expr *old, const mir_expr *new, wording words)
{
    const mir_machine *machine = mir_walk_machine(walk);
    if (old->code != MIR_REG || new->code != MIR_REG)
        return true;
    if (old->span && old->mode->size == 0)
        return observe_register(walk, (uint32_t)old->number, machine->word_size, words);
    return observe_values(walk, mir_read_reg(&walk->states[MIR_OLD], old),
                          mir_read_reg(&walk->states[MIR_NEW], new),
                          old->span ? machine->registers[old->number].name : "a pseudo", words);
}

static bool observe_globals(mir_walk *walk, mir_check_id check)
{
    const mir_machine *machine = mir_walk_machine(walk);
    wording words = {check, "changes the global register variable in ", ""};
    for (uint32_t number = 0; walk->has_globals && number < machine->register_count; number++)
        if ((machine->registers[number].flags & MIR_REGISTER_GLOBAL) &&
            number != machine->stack_pointer &&
            !observe_register(walk, number, machine->registers[number].size, words))
            return false;
    return true;
}

static uint32_t link_register(const mir_function *function)
{
    const mir_expr *link = function->abi.return_address;
    return link && link->code == MIR_REG ? (uint32_t)link->number : MIR_NONE;
}

static const wording stack_at_exit = {MIR_CHECK_EXIT_STATE, "changes the stack pointer (",
                                      ") at this exit"};
static const wording saved_at_exit = {MIR_CHECK_EXIT_STATE, "changes callee-saved register ",
                                      " at this exit"};

/* The next register, from `*index` on, that a version has written and the caller expects back. */
static uint32_t next_callee_saved(const mir_state *state, unsigned *index)
{
    const mir_function *function = state->environment->space.functions[MIR_OLD];
    while (*index < state->used.count) {
        uint32_t number = state->used.items[(*index)++];
        if (function->abi.convention->preserved[number] && number != link_register(function) &&
            !(mir_register_flags(state, number) &
              (MIR_REGISTER_FIXED | MIR_REGISTER_SOFT | MIR_REGISTER_GLOBAL)))
            return number;
    }
    return MIR_NONE;
}

/* A new epilogue must give the caller back what the entry had. */
static bool observe_new_epilogue(mir_walk *walk)
{
    mir_state *state = &walk->states[MIR_NEW];
    const mir_function *function = state->function;
    const mir_machine *machine = function->machine;
    if (walk->frame_is_checked || machine->stack_pointer == MIR_NONE)
        return true;
    const mir_term *entry =
        mir_initial_value(state, machine->stack_pointer, MIR_SOURCE_FRAME, MIR_TRAIT_FRAME).word;
    const mir_term *top = mir_stack_pointer(state);
    /* A return may pop arguments, or be a whole epilogue. Then only the frame checks know more. */
    if (mir_base_of(top) == entry && top != entry)
        return !mir_mismatch(walk, MIR_CHECK_EXIT_STATE, MIR_REASON_EPILOGUE);
    if (!observe_register_against(walk, mir_scalar(entry), machine->stack_pointer,
                                  machine->pointer_size, stack_at_exit))
        return false;
    uint32_t number;
    for (unsigned i = 0; (number = next_callee_saved(state, &i)) != MIR_NONE;)
        if (!observe_register_against(walk, mir_value_on_entry(walk, number), number,
                                      function->abi.convention->preserved[number], saved_at_exit))
            return false;
    return true;
}

/* What the caller takes for granted. */
static bool observe_caller_state(mir_walk *walk)
{
    const mir_function *old = walk->functions[MIR_OLD];
    const mir_function *new = walk->functions[MIR_NEW];
    const mir_machine *machine = old->machine;
    if (old->abi.flags & (MIR_FUNCTION_EH_RETURN | MIR_FUNCTION_NAKED))
        return true;
    if (mir_pass_gains(walk, MIR_FRAME_LAID_OUT))
        return observe_new_epilogue(walk);
    if (!observe_register(walk, machine->stack_pointer, machine->pointer_size, stack_at_exit))
        return false;
    if (!(old->properties & MIR_FRAME_LAID_OUT))
        return !(new->abi.flags &MIR_FUNCTION_FRAME_POINTER) ||
               observe_register(walk, machine->frame_pointer, machine->pointer_size,
                                (wording){MIR_CHECK_EXIT_STATE, "changes the frame pointer (",
                                          "), which the epilogue will need"});
    uint32_t number;
    for (unsigned i = 0; (number = next_callee_saved(&walk->states[MIR_OLD], &i)) != MIR_NONE;)
        if (!observe_register(walk, number, old->abi.convention->preserved[number], saved_at_exit))
            return false;
    return true;
}

/* A tail call may claim to use a callee-saved register of the ABI's own, such as the global
   pointer, which a new epilogue then restores. Any other that it uses holds an argument. */
static bool is_restored(mir_walk *walk, const mir_expr *reg)
{
    const mir_function *old = walk->functions[MIR_OLD];
    uint32_t number = (uint32_t)reg->number;
    if (!mir_pass_gains(walk, MIR_FRAME_LAID_OUT) ||
        !mir_is_sibling_call(walk->at.cursors[MIR_OLD].last) ||
        !old->abi.convention->preserved[number])
        return false;
    mir_state *state = &walk->states[MIR_OLD];
    const mir_term *table =
        mir_symbol_address(state, mir_offset_table(walk->environment.pool, reg->mode));
    return (old->machine->registers[number].flags & MIR_REGISTER_FIXED) ||
           mir_identical(mir_read_reg(state, reg), mir_scalar(table)) ||
           number == old->machine->pic_register || number == link_register(old) ||
           mir_function_note(walk->functions[MIR_NEW], MIR_NOTE_REGISTER_WINDOW);
}

/* The REGs that the two versions' USEs name, in turn. Hard registers are the same in both. */
static bool observe_uses(mir_walk *walk, mir_expr_list old, mir_expr_list new, wording words)
{
    for (uint32_t i = 0; i < old.count; i++) {
        if (old.items[i]->code != MIR_USE || old.items[i]->args[0]->code == MIR_MEM)
            continue;
        const mir_expr *used = old.items[i]->args[0];
        if (used->code == MIR_REG && used->span) {
            if (!is_restored(walk, used) && !observe_reg(walk, used, used, words))
                return false;
            continue;
        }
        uint32_t bits = mir_expr_bits(&walk->states[MIR_OLD], used);
        bits = bits ? bits : 64;
        mir_value now = {0};
        if (i < new.count &&new.items[i]->code == MIR_USE)
            now = mir_evaluate(&walk->states[MIR_NEW], new.items[i]->args[0], bits);
        if (!observe_values(walk, mir_evaluate(&walk->states[MIR_OLD], used, bits), now,
                            "an operand", words))
            return false;
    }
    return true;
}

/* A return names the register that it jumps through in a USE. */
static bool observe_return_address(mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    wording words = {MIR_CHECK_EXIT_STATE, "changes the return address in ", ""};
    /* What sets the address of a handler says so only once it is split. */
    if (walk->functions[MIR_OLD]->abi.flags & MIR_FUNCTION_EH_RETURN)
        return true;
    for (unsigned i = 0; old->effect_count == new->effect_count &&i < old->effect_count; i++)
        if (old->effects[i]->code == MIR_USE && new->effects[i]->code == MIR_USE &&
            !observe_reg(walk, old->effects[i]->args[0], new->effects[i]->args[0], words))
            return false;
    return true;
}

bool mir_observe_effects(mir_walk *walk, mir_event event, mir_reader reader)
{
    const mir_event_rule *rule = &mir_events[event];
    if (rule->is_ordered && !mir_observe_volatiles(walk))
        return false;
    if ((rule->reads_memory || reader == MIR_CONST_CALLEE) && !mir_observe_memory(walk, reader))
        return false;
    if (event == MIR_EVENT_TRAP)
        return mir_observe_new_stores(walk) && mir_observe_kept_stores(walk);
    return (!rule->writes_memory && event != MIR_EVENT_THROW) || mir_observe_faults(walk);
}

bool mir_observe_exit(mir_walk *walk)
{
    const mir_abi *abi = &walk->functions[MIR_OLD]->abi;
    wording result = {MIR_CHECK_RESULT, "changes the result in ", ""};
    if (!mir_observe_volatiles(walk) || !mir_observe_lost_types(walk))
        return false;
    /* An interrupt handler restores every register, whatever its type says that it returns. */
    for (uint32_t i = 0; !(abi->flags & MIR_FUNCTION_INTERRUPT) && i < abi->results.count; i++)
        if (!observe_reg(walk, abi->results.items[i], abi->results.items[i], result))
            return false;
    const mir_insn *old = walk->at.cursors[MIR_OLD].jump;
    const mir_insn *new = walk->at.cursors[MIR_NEW].jump;
    if (old && new &&
        !(old->flags & MIR_INSN_OPERAND_FORM
              ? observe_uses(walk, (mir_expr_list){old->effects, old->effect_count},
                             (mir_expr_list){new->effects, new->effect_count}, result)
              : old->opcode != new->opcode || observe_return_address(walk, old, new)))
        return false;
    return mir_observe_effects(walk, MIR_EVENT_CALL, MIR_CALLER) &&
           observe_globals(walk, MIR_CHECK_EXIT_STATE) && observe_caller_state(walk);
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
    const mir_insn *jump = walk->at.cursors[MIR_OLD].jump;
    const uint32_t pointers[] = {machine->stack_pointer, machine->frame_pointer};
    wording words = {MIR_CHECK_EXIT_STATE, "changes what ", " holds at this non-local jump"};
    for (unsigned i = 0; jump && (jump->flags & MIR_INSN_NONLOCAL) && i < 2; i++)
        if (declares_use(mir_cursor_block(walk, MIR_OLD), pointers[i]) &&
            !observe_register(walk, pointers[i], machine->pointer_size, words))
            return false;
    return mir_observe_effects(walk, MIR_EVENT_CALL, MIR_CALLER);
}

/* A call's pattern may take the register for the return address as an operand. The callee looks in
   the usual one. */
static bool moves_link(const mir_walk *walk, const mir_insn *old, const mir_insn *new)
{
    uint32_t link = link_register(walk->functions[MIR_OLD]);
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

/* The callee leaves its result in the usual register, whichever one the pattern names. */
static bool moves_result(const mir_insn *old, const mir_insn *new)
{
    const mir_expr *was = mir_first_effect(old);
    const mir_expr *is = mir_first_effect(new);
    if (old == new || (old->flags & MIR_INSN_OPERAND_FORM) || mir_is_sibling_call(old) || !was ||
        !is || was->code != MIR_SET || is->code != MIR_SET || was->args[1]->code != MIR_CALL ||
        is->args[1]->code != MIR_CALL)
        return false;
    was = was->args[0];
    is = is->args[0];
    return was->code == MIR_REG && is->code == MIR_REG && was->span && is->span &&
           was->mode == is->mode && was->number != is->number;
}

/* A function that has nothing on the stack for a call that never returns may do without a frame. */
static bool drops_idle_frame(mir_walk *walk, const mir_insn *call)
{
    const mir_function *old = walk->functions[MIR_OLD];
    mir_state *new = &walk->states[MIR_NEW];
    uint32_t pointer = old->machine->stack_pointer;
    const mir_expr *arguments = mir_call_in(call) ? mir_call_in(call)->args[1] : NULL;
    return (call->call->flags & MIR_CALL_NORETURN) && (old->properties & MIR_FRAME_LAID_OUT) &&
           pointer != MIR_NONE && arguments && arguments->code == MIR_CONST &&
           arguments->number == 0 && !(old->abi.flags & MIR_FUNCTION_ALLOCA) &&
           !mir_function_note(old, MIR_NOTE_FRAME_SIZE) &&
           !mir_function_note(old, MIR_NOTE_OUTGOING_ARGUMENTS) && old->abi.entry_offset == 0 &&
           mir_stack_pointer(new) ==
               mir_initial_value(new, pointer, MIR_SOURCE_FRAME, MIR_TRAIT_FRAME).word;
}

bool mir_observe_call(mir_walk *walk, const mir_insn *old, const mir_insn *new, mir_event event)
{
    const mir_machine *machine = mir_walk_machine(walk);
    const mir_cursor *cursors = walk->at.cursors;
    uint32_t flags = old->call->flags;
    /* A call that may not return has to come after all that the old version did before it. */
    bool may_stay = flags & (MIR_CALL_NORETURN | MIR_CALL_MAY_LOOP | MIR_CALL_SIBLING);
    if ((event == MIR_EVENT_CALL || may_stay) && !mir_observe_volatiles(walk))
        return false;
    if (event == MIR_EVENT_CALL && !mir_observe_lost_types(walk))
        return false;
    if (!observe_values(
            walk, mir_scalar(cursors[MIR_OLD].callee), mir_scalar(cursors[MIR_NEW].callee), "",
            (wording){MIR_CHECK_CALL_TARGET, "changes the function that is called here", ""}))
        return false;
    if (moves_link(walk, old, new)) {
        mir_holds_or(walk, mir_mismatch(walk, MIR_CHECK_CALL_ARGUMENT, MIR_REASON_COUNT),
                     "changes the register in which this call leaves its return address");
        return false;
    }
    if (moves_result(old, new)) {
        mir_holds_or(walk, mir_mismatch(walk, MIR_CHECK_CALL_ARGUMENT, MIR_REASON_COUNT),
                     "changes the register from which this call's result is taken");
        return false;
    }
    if (!observe_uses(
            walk, (mir_expr_list){old->call->usage, old->call->usage_count},
            (mir_expr_list){new->call->usage, new->call->usage_count},
            (wording){MIR_CHECK_CALL_ARGUMENT, "changes the argument in ", " of this call"}) ||
        !observe_globals(walk, MIR_CHECK_CALL_ARGUMENT))
        return false;
    if (flags & MIR_CALL_SIBLING)
        return mir_observe_effects(walk, MIR_EVENT_CALL, MIR_TAIL_CALLEE) &&
               observe_caller_state(walk);
    wording stack = {MIR_CHECK_CALL_ARGUMENT, "changes the stack pointer (", ") at this call"};
    return (drops_idle_frame(walk, old) ||
            observe_register(walk, machine->stack_pointer, machine->pointer_size, stack)) &&
           mir_observe_effects(walk, event,
                               event == MIR_EVENT_CONST_CALL ? MIR_CONST_CALLEE : MIR_CALLEE);
}
