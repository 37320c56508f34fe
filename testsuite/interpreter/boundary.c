/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where control enters and leaves a function: its entry, its calls and its exits. */
#include "testsuite/interpreter/machine.h"

static bool has_prologue(const machine *cpu)
{
    return cpu->function->properties & MIR_FRAME_LAID_OUT;
}

static void set_register(machine *cpu, uint32_t number, value contents)
{
    if (number != MIR_NONE)
        cpu->registers[number] = (register_cell){contents, true};
}

static unsigned register_width(const machine *cpu, uint32_t number)
{
    unsigned width = cpu->function->machine->registers[number].size * 8U;
    return width < VALUE_BITS ? width : VALUE_BITS;
}

static void apply_witness_to_registers(machine *cpu, const mir_convention *kept)
{
    for (uint32_t r = 0; cpu->given->witness.count && r < cpu->function->machine->register_count;
         r++)
        if (!kept || !kept->preserved[r])
            apply_witness(cpu->given, cpu->calls, r, &cpu->registers[r].contents);
}

/* What a register that is no argument holds for the caller. */
static value callers_value(const machine *cpu, uint32_t number)
{
    if (number == cpu->function->machine->stack_pointer)
        return defined_value(cpu->given->frame.entry);
    uint64_t bits = mir_mix(cpu->given->seed, number);
    return (value){{{(wide)~bits << 64 | bits, 0}, {bits, 0}}};
}

static void fill_pool(machine *cpu)
{
    const mir_function *function = cpu->function;
    for (const mir_datum *datum = function->data; datum < function->data + function->datum_count;
         datum++) {
        value address = evaluate(cpu, datum->address, mir_mode_of_size(8));
        value contents = evaluate(cpu, datum->value, datum->mode);
        uint32_t size = datum->mode->size;
        for (uint32_t i = 0; i < size && cpu->record->end == RUN_GOES_ON; i++)
            poke(cpu, low_word(&address) + (function->machine->big_endian ? size - 1 - i : i),
                 (byte_value){(uint8_t)field_of(&contents, i * 8, 8).bits, 0});
    }
}

static void place_frame(machine *cpu)
{
    const mir_function *function = cpu->function;
    const mir_machine *layout = function->machine;
    const frame_layout *frame = &cpu->given->frame;
    for (uint32_t r = 0; r < layout->register_count; r++)
        if (layout->registers[r].flags & MIR_REGISTER_SOFT)
            set_register(cpu, r,
                         defined_value(r == function->abi.argument_pointer ? frame->arguments
                                                                           : frame->soft_frame));
    set_register(cpu, layout->stack_pointer,
                 defined_value(has_prologue(cpu) ? frame->entry : frame->stack));
    if (!has_prologue(cpu) && (function->abi.flags & MIR_FUNCTION_FRAME_POINTER))
        set_register(cpu, layout->frame_pointer, defined_value(frame->hard_frame));
}

static bool holds_return_address(const mir_abi *abi, uint32_t number)
{
    const mir_expr *place = abi->return_address;
    return place && place->code == MIR_REG && place->number == number;
}

/* Until there is a prologue, what a callee-saved register holds on entry is garbage. */
static void forget_callers_values(machine *cpu)
{
    const mir_function *function = cpu->function;
    for (uint32_t r = 0; !has_prologue(cpu) && r < function->machine->register_count; r++)
        if (function->abi.convention->preserved[r] && !function->machine->registers[r].flags &&
            !holds_return_address(&function->abi, r))
            cpu->registers[r].contents = undefined_value(cpu);
}

void enter_function(machine *cpu)
{
    const mir_function *function = cpu->function;
    const mir_machine *layout = function->machine;
    const mir_abi *abi = &function->abi;
    if (layout->stack_grows_up || mir_function_note(function, "register-window") ||
        (abi->flags & ~(uint32_t)(MIR_FUNCTION_FRAME_POINTER | MIR_FUNCTION_NORETURN)))
        stop(cpu, RUN_DECLINED, "an unusual frame");
    if (function->licences &
        (MIR_LICENCE_NO_NANS | MIR_LICENCE_NO_SIGNED_ZEROS | MIR_LICENCE_UNSAFE_MATH))
        stop(cpu, RUN_DECLINED, "floats that are not IEEE");
    for (uint32_t r = 0; r < function->register_limit; r++)
        cpu->registers[r].contents = undefined_value(cpu);
    for (uint32_t r = 0; r < layout->register_count; r++) {
        unsigned flags = layout->registers[r].flags;
        if (!(flags & MIR_REGISTER_FLAGS) &&
            (abi->convention->preserved[r] || (flags & MIR_REGISTER_FIXED) ||
             holds_return_address(abi, r)))
            set_register(cpu, r, callers_value(cpu, r));
    }
    for (uint32_t i = 0; i < abi->arguments.count; i++) {
        const mir_expr *reg = abi->arguments.items[i];
        prepare_write(cpu, reg, seeded_value(cpu->given, reg->mode, (uint64_t)reg->number));
    }
    commit_writes(cpu);
    apply_witness_to_registers(cpu, NULL);
    cpu->on_entry = MIR_COPY(cpu->arena, register_cell, cpu->registers, layout->register_count);
    forget_callers_values(cpu);
    place_frame(cpu);
    commit_writes(cpu);
    for (uint32_t i = 0; i < abi->arguments.count; i++) {
        value argument = evaluate(cpu, abi->arguments.items[i], NULL);
        cpu->record->breaks_premise |=
            in_frame(cpu, low_word(&argument)) && low_word(&argument) < cpu->given->frame.arguments;
    }
    fill_pool(cpu);
}

static uint64_t stack_top(const machine *cpu)
{
    const mir_machine *layout = cpu->function->machine;
    if (layout->stack_pointer == MIR_NONE)
        return 0;
    const value *pointer = &cpu->registers[layout->stack_pointer].contents;
    return (uint64_t)field_of(pointer, 0, layout->pointer_size * 8).bits;
}

static void observe_stack_bytes(machine *cpu, event *seen, uint64_t first, uint64_t count)
{
    for (uint64_t address = first; address - first < count; address++) {
        byte_value byte = peek(cpu, address);
        value shown = {{{byte.bits, byte.undefined}}};
        observe(cpu, seen, (observation){"a stack argument", address - first, shown, false});
    }
}

/* The bytes of stack arguments. A sibling call's lie where this function's own did. */
static uint64_t stack_argument_size(const mir_expr *call)
{
    return call->args[1]->code == MIR_CONST ? (uint64_t)call->args[1]->number % 256 : 0;
}

static void observe_arguments(machine *cpu, event *seen, const mir_insn *insn, const mir_expr *call)
{
    for (uint32_t i = 0; i < insn->call->usage_count; i++) {
        const mir_expr *usage = insn->call->usage[i];
        if (usage->code == MIR_USE && usage->args[0]->code == MIR_REG)
            observe(cpu, seen,
                    (observation){"an argument", (uint64_t)usage->args[0]->number,
                                  evaluate(cpu, usage->args[0], NULL), false});
    }
    uint64_t first = mir_is_sibling_call(insn) ? cpu->given->frame.arguments : stack_top(cpu);
    observe_stack_bytes(cpu, seen, first, stack_argument_size(call));
}

/* A const function depends on its arguments. A pure one also reads where each of them points. */
static value result_of_function(machine *cpu, const event *call, bool pure, const mir_mode *mode)
{
    uint64_t key = 0;
    bool undefined = false;
    for (unsigned i = 0; i < call->observations.count; i++) {
        const observation *argument = &call->observations.items[i];
        bool on_stack = strcmp(argument->name, "a stack argument") == 0;
        if (on_stack && argument->shown.halves[0].undefined)
            continue;
        key = mir_mix(key, low_word(&argument->shown));
        undefined |= argument->shown.halves[0].undefined != 0;
        for (unsigned at = 0; pure && i && !on_stack && at < 4; at++) {
            byte_value byte = peek(cpu, low_word(&argument->shown) + at);
            key = mir_mix(key, byte.bits);
            undefined |= byte.undefined != 0;
        }
    }
    cpu->record->invented_values = true;
    value result = seeded_value(cpu->given, mode, key);
    result.halves[0].undefined = undefined ? ~(wide)0 : 0;
    return result;
}

static void clobber_for_call(machine *cpu, const mir_insn *insn, const mir_expr *call)
{
    const mir_machine *layout = cpu->function->machine;
    for (uint32_t r = 0; r < layout->register_count; r++) {
        unsigned kept = insn->call->convention->preserved[r] * 8U;
        unsigned flags = layout->registers[r].flags;
        if (kept >= register_width(cpu, r) ||
            (flags & (MIR_REGISTER_FIXED | MIR_REGISTER_FLAGS)) == MIR_REGISTER_FIXED)
            continue;
        value junk = undefined_value(cpu);
        copy_bits(&cpu->registers[r].contents, kept, &junk, 0, VALUE_BITS - kept);
    }
    for (uint32_t i = 0; i < insn->call->usage_count; i++) {
        const mir_expr *usage = insn->call->usage[i];
        if (usage->code == MIR_CLOBBER && usage->args[0]->code == MIR_REG)
            prepare_write(cpu, usage->args[0], undefined_value(cpu));
    }
    spoil_frame(cpu, 0, stack_top(cpu) + stack_argument_size(call));
}

void make_call(machine *cpu, const mir_insn *insn, const mir_expr *effect, value callee)
{
    const mir_expr *call = effect->code == MIR_SET ? effect->args[1] : effect;
    const mir_expr *result = effect->code == MIR_SET ? effect->args[0] : NULL;
    uint32_t flags = insn->call->flags;
    if ((flags & (MIR_CALL_RETURNS_TWICE | MIR_CALL_FAKE | MIR_CALL_MAY_LOOP)) ||
        (result && result->code != MIR_REG)) {
        stop(cpu, RUN_DECLINED, "an unusual call");
        return;
    }
    bool is_value = (flags & (MIR_CALL_CONST | MIR_CALL_PURE)) && !(flags & MIR_CALL_SIBLING);
    event unlogged = {0};
    event *seen = is_value ? &unlogged : add_event(cpu, EVENT_CALL);
    observe(cpu, seen, (observation){"the callee", 0, callee, false});
    observe_arguments(cpu, seen, insn, call);
    if (!is_value && !(flags & MIR_CALL_SIBLING))
        observe(cpu, seen,
                (observation){"the stack pointer", 0, defined_value(stack_top(cpu)), true});
    value returned = {0};
    if (!is_value) {
        for (unsigned i = 0; i < seen->observations.count; i++)
            if (!seen->observations.items[i].optional)
                hand_out(cpu, low_word(&seen->observations.items[i].shown));
        show_memory(cpu, seen);
        cpu->calls++;
        write_escaped_frame(cpu);
        if (result)
            returned = seeded_value(cpu->given, result->mode, mir_mix(cpu->calls, 0));
    } else if (result) {
        returned = result_of_function(cpu, seen, !(flags & MIR_CALL_CONST), result->mode);
    }
    if (flags & MIR_CALL_SIBLING)
        exit_function(cpu, false);
    if (flags & MIR_CALL_NORETURN)
        stop(cpu, RUN_EXITS, NULL);
    clobber_for_call(cpu, insn, call);
    if (result)
        prepare_write(cpu, result, returned);
    commit_writes(cpu);
    if (!is_value)
        apply_witness_to_registers(cpu, insn->call->convention);
}

/* Until there is an epilogue, the caller's registers count as restored. */
static void observe_callers_state(machine *cpu, event *seen)
{
    const mir_function *function = cpu->function;
    const mir_machine *layout = function->machine;
    for (uint32_t r = 0; r < layout->register_count; r++) {
        unsigned kept = holds_return_address(&function->abi, r)
                            ? layout->pointer_size * 8U
                            : function->abi.convention->preserved[r] * 8U;
        if (!kept || (layout->registers[r].flags & MIR_REGISTER_SOFT))
            continue;
        value whole = (has_prologue(cpu) ? cpu->registers : cpu->on_entry)[r].contents;
        value shown = {0};
        copy_bits(&shown, 0, &whole, 0, kept < VALUE_BITS ? kept : VALUE_BITS);
        observe(cpu, seen, (observation){"a register of the caller's", r, shown, false});
    }
    if (function->abi.return_address && function->abi.return_address->code == MIR_MEM) {
        for (unsigned i = 0; i < layout->pointer_size; i++) {
            byte_value byte = peek(cpu, cpu->given->frame.entry + i);
            value shown = {{{byte.bits, byte.undefined}}};
            observe(cpu, seen, (observation){"the return address", i, shown, false});
        }
    }
    value moved = defined_value(has_prologue(cpu) ? 0 : stack_top(cpu) - cpu->given->frame.stack);
    observe(cpu, seen, (observation){"the stack pointer for the epilogue", 0, moved, true});
}

void exit_function(machine *cpu, bool has_results)
{
    const mir_abi *abi = &cpu->function->abi;
    event *seen = add_event(cpu, EVENT_EXIT);
    for (uint32_t i = 0; has_results && i < abi->results.count; i++)
        observe(cpu, seen,
                (observation){"the result", i, evaluate(cpu, abi->results.items[i], NULL), false});
    observe_callers_state(cpu, seen);
    show_memory(cpu, seen);
    stop(cpu, RUN_EXITS, NULL);
}
