/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads expressions and writes places. */
#include "testsuite/interpreter/machine.h"

void stop(machine *cpu, run_end end, const char *cause)
{
    if (cpu->record->end == RUN_GOES_ON) {
        cpu->record->end = end;
        cpu->record->cause = cause;
    }
}

static value decline(machine *cpu, const char *cause)
{
    stop(cpu, RUN_DECLINED, cause);
    return (value){0};
}

void note_undefined_choice(machine *cpu, const char *choice)
{
    if (!cpu->record->undefined_choice) {
        cpu->record->undefined_choice = choice;
        cpu->record->events_before_choice = cpu->record->events.count;
    }
}

value undefined_value(machine *cpu)
{
    uint64_t junk = mir_mix(~cpu->given->seed, cpu->junk_count++);
    scalar half = {(wide)(junk * 5) << 64 | junk, ~(wide)0};
    return (value){{half, half}};
}

static unsigned width_of(const mir_mode *mode)
{
    return mode->size * 8;
}

static const mir_mode *mode_of(const mir_expr *expr, const mir_mode *context)
{
    return expr->mode->size ? expr->mode : context;
}

static const mir_mode *lane_mode(const mir_mode *mode)
{
    return mode->element ? mode->element : mode;
}

static unsigned lane_count(const mir_mode *mode)
{
    return mode->element ? mode->size / mode->element->size : 1;
}

/* A scalar serves as every lane. Big-endian vectors are declined, so lane 0 is the lowest. */
static scalar lane_of(const value *whole, const mir_mode *mode, unsigned lane)
{
    unsigned width = width_of(lane_mode(mode));
    return field_of(whole, mode->element ? lane % lane_count(mode) * width : 0, width);
}

static void set_lane(value *whole, const mir_mode *mode, unsigned lane, scalar part)
{
    unsigned width = width_of(lane_mode(mode));
    set_field(whole, lane * width, width, part);
}

static const mir_mode *address_mode(const machine *cpu)
{
    return mir_mode_of_size(cpu->function->machine->pointer_size);
}

/* Registers. */

static unsigned part_count(const mir_expr *reg)
{
    return reg->span ? reg->span : 1;
}

/* The cell that holds part `index` of a register, counting from the least significant. */
static register_cell *part_of(const machine *cpu, const mir_expr *reg, unsigned index)
{
    bool reversed = reg->span && cpu->function->machine->registers_big_endian;
    return &cpu->registers[reg->number + (reversed ? reg->span - 1 - index : index)];
}

static value register_contents(machine *cpu, const mir_expr *reg)
{
    const mir_machine *layout = cpu->function->machine;
    unsigned flags = reg->span ? layout->registers[reg->number].flags : 0;
    if (flags & (MIR_REGISTER_STACK | MIR_REGISTER_FLOAT))
        return decline(cpu, "a register that converts what it holds");
    unsigned width = width_of(reg->mode) / part_count(reg);
    value result = {0};
    for (unsigned i = 0; i < part_count(reg) && !(flags & MIR_REGISTER_ZERO); i++)
        copy_bits(&result, i * width, &part_of(cpu, reg, i)->contents, 0, width);
    return result;
}

static value read_register(machine *cpu, const mir_expr *reg)
{
    for (unsigned i = 0; cpu->options.strict && i < part_count(reg); i++)
        if (!part_of(cpu, reg, i)->set)
            stop(cpu, RUN_FAULTS, "a read of a register that is unset or killed");
    return register_contents(cpu, reg);
}

static void write_register(machine *cpu, const mir_expr *reg, const value *contents,
                           bool keeps_rest)
{
    unsigned width = width_of(reg->mode) / part_count(reg);
    for (unsigned i = 0; i < part_count(reg); i++) {
        register_cell *part = part_of(cpu, reg, i);
        if (!keeps_rest)
            part->contents = undefined_value(cpu);
        copy_bits(&part->contents, 0, contents, i * width, width);
        part->set = true;
    }
}

/* Addresses and bit fields. */

static uint64_t chosen_number(machine *cpu, const mir_expr *expr, const char *choice)
{
    value number = evaluate(cpu, expr, address_mode(cpu));
    if (number.halves[0].undefined)
        note_undefined_choice(cpu, choice);
    return low_word(&number);
}

uint64_t address_of(machine *cpu, const mir_expr *mem)
{
    const mir_expr *address = mem->args[0];
    mir_code code = address->code;
    if (!mir_is_auto_modify(address))
        return chosen_number(cpu, address, "an undefined address");
    uint64_t before = chosen_number(cpu, address->args[0], "an undefined address");
    uint64_t after = code == MIR_PRE_INC || code == MIR_POST_INC ? before + mem->mode->size
                                                                 : before - mem->mode->size;
    if (address->count == 2)
        after = chosen_number(cpu, address->args[1], "an undefined address");
    prepare_write(cpu, address->args[0], defined_value(after));
    return code == MIR_PRE_INC || code == MIR_PRE_DEC || code == MIR_PRE_MODIFY ? after : before;
}

/* Returns the width, or 0 if the run is declined. */
static unsigned locate_field(machine *cpu, const mir_expr *field, unsigned *position)
{
    uint64_t whole = width_of(mode_of(field->args[0], field->mode));
    uint64_t width = chosen_number(cpu, field->args[1], "an undefined bit field");
    uint64_t first = chosen_number(cpu, field->args[2], "an undefined bit field");
    if (!width || width > whole || first > whole - width || whole > SCALAR_BITS) {
        decline(cpu, "a bit field that leaves its operand");
        return 0;
    }
    *position = (unsigned)(cpu->function->machine->bits_big_endian ? whole - width - first : first);
    return (unsigned)width;
}

static value extract(machine *cpu, const mir_expr *field)
{
    value whole = evaluate(cpu, field->args[0], field->mode);
    unsigned position = 0;
    unsigned width = locate_field(cpu, field, &position);
    value result = {{field_of(&whole, position, width)}};
    for (unsigned bit = width; width && field->code == MIR_SIGN_EXTRACT && bit < SCALAR_BITS; bit++)
        set_field(&result, bit, 1, field_of(&result, width - 1, 1));
    return result;
}

/* Comparisons. */

static scalar compare_lane(machine *cpu, const mir_mode *mode, const value operands[2],
                           unsigned lane)
{
    const mir_mode *element = lane_mode(mode);
    if (element->kind == MIR_MODE_CC)
        return operands[0].halves[0];
    if (element->kind != MIR_MODE_INT && (element->kind != MIR_MODE_FLOAT || element->size > 8))
        return decline(cpu, "a comparison in an unusual mode").halves[0];
    scalar left = lane_of(&operands[0], mode, lane);
    scalar right = lane_of(&operands[1], mode, lane);
    /* The comparison lets one undefined bit decide a test, even beside a NaN or a bit that differs.
     */
    cpu->record->invented_values |= left.undefined || right.undefined;
    return condition_code(element, left, right);
}

static value compare(machine *cpu, const mir_expr *expr, const mir_mode *mode)
{
    const mir_mode *compared = mode_of(expr->args[0], mode_of(expr->args[1], mir_mode_of_size(8)));
    value operands[2];
    operands[0] = evaluate(cpu, expr->args[0], compared);
    operands[1] = evaluate(cpu, expr->args[1], compared);
    if (lane_count(compared) != lane_count(mode))
        return decline(cpu, "a comparison of whole vectors");
    if (expr->args[0]->code == MIR_ZERO_EXTRACT && strcmp(mode->name, "CCC") == 0)
        return decline(cpu, "x86's bit test, whose RTL has the opposite sense");
    if (expr->code == MIR_COMPARE)
        return (value){{compare_lane(cpu, compared, operands, 0)}};
    wide truth = mode->element || mode->kind == MIR_MODE_FLOAT
                     ? ~(wide)0
                     : (wide)cpu->function->machine->true_value;
    value result = {0};
    for (unsigned lane = 0; lane < lane_count(mode); lane++) {
        scalar bit = test_condition(expr->code, compare_lane(cpu, compared, operands, lane));
        scalar part = {bit.bits ? truth : 0, bit.undefined ? truth : 0};
        if (mode->kind == MIR_MODE_CC)
            part = condition_code(mir_mode_of_size(1), bit, (scalar){0, 0});
        set_lane(&result, mode, lane, part);
    }
    return result;
}

/* A condition is true or false, even if it has the mode of the condition codes that it tests. */
static value condition_value(machine *cpu, const mir_expr *condition, const mir_mode *mode)
{
    if (mir_is_comparison(condition) && condition->mode->kind == MIR_MODE_CC)
        return compare(cpu, condition, mir_mode_of_size(1));
    return evaluate(cpu, condition, mode);
}

bool holds(machine *cpu, const mir_expr *condition)
{
    value result = condition_value(cpu, condition, mir_mode_of_size(1));
    if (result.halves[0].undefined)
        note_undefined_choice(cpu, "an undefined condition");
    return result.halves[0].bits != 0;
}

/* Both arms are evaluated, as a conditional move loads its operand whatever the condition. */
static value select_lanes(machine *cpu, const mir_expr *expr, const mir_mode *mode)
{
    const mir_mode *tested = mode_of(expr->args[0], mir_mode_of_size(1));
    value condition = condition_value(cpu, expr->args[0], tested);
    cpu->record->invented_values |= condition.halves[0].undefined != 0;
    value first = evaluate(cpu, expr->args[1], mode);
    value second = evaluate(cpu, expr->args[2], mode);
    value result = {0};
    for (unsigned lane = 0; lane < lane_count(mode); lane++) {
        scalar test = lane_of(&condition, tested, lane);
        scalar a = lane_of(&first, mode, lane);
        scalar b = lane_of(&second, mode, lane);
        scalar chosen = test.bits ? a : b;
        if (test.undefined)
            chosen.undefined = a.undefined | b.undefined | (a.bits ^ b.bits);
        set_lane(&result, mode, lane, chosen);
    }
    return result;
}

/* Vectors and arithmetic. */

static value concatenate(machine *cpu, const mir_expr *expr, const mir_mode *mode)
{
    value result = {0};
    unsigned position = 0;
    for (unsigned i = 0; position < width_of(mode); i++) {
        if (expr->code != MIR_VEC_DUPLICATE && i == expr->count)
            break;
        const mir_expr *part = expr->args[i % expr->count];
        const mir_mode *part_mode =
            mode_of(part, expr->code == MIR_BITS ? mir_mode_of_size(8) : lane_mode(mode));
        value contents = evaluate(cpu, part, part_mode);
        unsigned room = width_of(mode) - position;
        copy_bits(&result, position, &contents, 0,
                  width_of(part_mode) < room ? width_of(part_mode) : room);
        position += width_of(part_mode);
    }
    return result;
}

static value rearrange(machine *cpu, const mir_expr *expr, const mir_mode *mode)
{
    const mir_expr *selector = expr->args[expr->count - 1];
    const mir_mode *source = mode_of(expr->args[0], mode);
    bool merges = expr->code == MIR_VEC_MERGE;
    if (!merges && (selector->code != MIR_PARALLEL || selector->count != lane_count(mode)))
        return decline(cpu, "a selector that is not a list of lanes");
    value first = evaluate(cpu, expr->args[0], source);
    value result = merges ? evaluate(cpu, expr->args[1], mode) : (value){0};
    uint64_t mask = merges ? chosen_number(cpu, selector, "an undefined lane") : 0;
    for (unsigned lane = 0; lane < lane_count(mode); lane++) {
        uint64_t from =
            merges ? lane : chosen_number(cpu, selector->args[lane], "an undefined lane");
        if (from >= lane_count(source))
            return decline(cpu, "a lane that does not exist");
        if (!merges || mask >> lane & 1)
            set_lane(&result, mode, lane, lane_of(&first, source, (unsigned)from));
    }
    return result;
}

static value arithmetic(machine *cpu, const mir_expr *expr, const mir_mode *mode)
{
    if (expr->code < MIR_PLUS || expr->code > MIR_UNSIGNED_FIX)
        return decline(cpu, "an operation that the interpreter lacks");
    value operands[3];
    const mir_mode *modes[3] = {mode, mode, mode};
    for (unsigned i = 0; i < expr->count; i++) {
        modes[i] = mode_of(expr->args[i], lane_mode(mode));
        operands[i] = evaluate(cpu, expr->args[i], modes[i]);
    }
    value result = {0};
    for (unsigned lane = 0; lane < lane_count(mode); lane++) {
        operation task = {.code = expr->code,
                          .machine = cpu->function->machine,
                          .mode = lane_mode(mode),
                          .operand_mode = lane_mode(modes[0]),
                          .junk = undefined_value(cpu).halves[0].bits};
        for (unsigned i = 0; i < expr->count; i++)
            task.operands[i] = lane_of(&operands[i], modes[i], lane);
        set_lane(&result, mode, lane, compute(&task));
        if (task.unsupported)
            return decline(cpu, "an operation that the interpreter lacks");
        if (task.may_fault)
            note_undefined_choice(cpu, "an undefined divisor");
        if (task.faults || (task.overflows && !cpu->options.division_wraps))
            stop(cpu, RUN_FAULTS, "a division faults");
        /* The comparison may know what the machine makes of such a count. */
        cpu->record->invented_values |= task.out_of_range;
        if (task.out_of_range && cpu->options.strict)
            stop(cpu, RUN_FAULTS, "a shift by the width or more");
    }
    return result;
}

static value read_subreg(machine *cpu, const mir_expr *subreg)
{
    const mir_mode *inner = mode_of(subreg->args[0], subreg->mode);
    value whole = evaluate(cpu, subreg->args[0], inner);
    value result = undefined_value(cpu);
    if (subreg->number >= 0 && subreg->number < inner->size) {
        unsigned position = (unsigned)subreg->number * 8;
        copy_bits(&result, 0, &whole, position, width_of(inner) - position);
    }
    return result;
}

static value evaluate_code(machine *cpu, const mir_expr *expr, const mir_mode *mode)
{
    switch (expr->code) {
    case MIR_CONST:
        return (value){{{(wide)expr->number, 0}, {expr->number < 0 ? ~(wide)0 : 0, 0}}};
    case MIR_SYMBOL:
        return defined_value(symbol_address(cpu->given, expr->name));
    case MIR_REG:
        return read_register(cpu, expr);
    case MIR_MEM:
        return load(cpu, expr, address_of(cpu, expr));
    case MIR_SUBREG:
        return read_subreg(cpu, expr);
    case MIR_ZERO_EXTRACT:
    case MIR_SIGN_EXTRACT:
        return extract(cpu, expr);
    case MIR_BITS:
    case MIR_VECTOR:
    case MIR_MERGE:
    case MIR_VEC_CONCAT:
    case MIR_VEC_DUPLICATE:
        return concatenate(cpu, expr, mode);
    case MIR_VEC_SELECT:
    case MIR_VEC_MERGE:
        return rearrange(cpu, expr, mode);
    case MIR_IF_THEN_ELSE:
        return select_lanes(cpu, expr, mode);
    case MIR_UNSPEC:
        /* x86 wraps a comparison in this if it must not raise an exception. */
        if (expr->count == 1 && strcmp(expr->name, "UNSPEC_NOTRAP") == 0)
            return evaluate(cpu, expr->args[0], mode);
        return decline(cpu, "an unspec");
    default:
        if (expr->code == MIR_COMPARE || mir_is_comparison(expr))
            return compare(cpu, expr, mode);
        return arithmetic(cpu, expr, mode);
    }
}

static bool fits_value(machine *cpu, const mir_mode *mode)
{
    if (width_of(mode) > VALUE_BITS || width_of(lane_mode(mode)) > SCALAR_BITS ||
        !lane_mode(mode)->size || (mode->element && cpu->function->machine->big_endian))
        decline(cpu, "a mode that the interpreter lacks");
    return cpu->record->end == RUN_GOES_ON;
}

value evaluate(machine *cpu, const mir_expr *expr, const mir_mode *context)
{
    const mir_mode *mode = mode_of(expr, context);
    value result = {0};
    if (fits_value(cpu, mode)) {
        value unmasked = evaluate_code(cpu, expr, mode);
        copy_bits(&result, 0, &unmasked, 0, width_of(mode));
    }
    return result;
}

/* Writes. */

static const mir_expr *whole_place(const mir_expr *place)
{
    return place->code == MIR_REG || place->code == MIR_MEM || !place->count
               ? place
               : whole_place(place->args[0]);
}

void prepare_write(machine *cpu, const mir_expr *place, value contents)
{
    const mir_expr *whole = whole_place(place);
    pending_write write = {place, 0, 0, contents};
    if (whole->code == MIR_SCRATCH || !fits_value(cpu, whole->mode))
        return;
    if (whole->code == MIR_MEM)
        write.address = address_of(cpu, whole);
    if (place->code == MIR_ZERO_EXTRACT &&
        locate_field(cpu, place, &write.position) != place->args[1]->number)
        decline(cpu, "a write to a bit field of variable width");
    if (whole->code != MIR_REG && whole != place)
        decline(cpu, "a write to part of a memory operand");
    *MIR_PUSH(cpu->arena, &cpu->pending) = write;
}

static void write_part(machine *cpu, const pending_write *write)
{
    const mir_expr *place = write->place;
    const mir_expr *reg = whole_place(place);
    bool keeps_rest = place->code != MIR_SUBREG;
    const mir_expr *part = keeps_rest ? place->args[0] : place;
    unsigned position =
        write->position + (part->code == MIR_SUBREG ? (unsigned)part->number * 8 : 0);
    unsigned width =
        place->code == MIR_ZERO_EXTRACT ? (unsigned)place->args[1]->number : width_of(part->mode);
    if (position >= width_of(reg->mode)) {
        decline(cpu, "a subreg that leaves its register");
        return;
    }
    value whole = register_contents(cpu, reg);
    if (!keeps_rest) {
        unsigned piece = 8 * (part->span ? part->span : cpu->function->machine->word_size);
        unsigned first = position / piece * piece;
        unsigned end = (position + width + piece - 1) / piece * piece;
        value junk = undefined_value(cpu);
        copy_bits(&whole, first, &junk, 0, (end < VALUE_BITS ? end : VALUE_BITS) - first);
    }
    unsigned room = width_of(reg->mode) - position;
    copy_bits(&whole, position, &write->contents, 0, width < room ? width : room);
    write_register(cpu, reg, &whole, keeps_rest);
}

/* The bytes beyond the red zone hold nothing. A push moves the limit before it stores. */
static void follow_stack_pointer(machine *cpu)
{
    const mir_function *function = cpu->function;
    if (function->machine->stack_pointer == MIR_NONE)
        return;
    value pointer = cpu->registers[function->machine->stack_pointer].contents;
    scalar top = field_of(&pointer, 0, width_of(address_mode(cpu)));
    if (top.undefined)
        note_undefined_choice(cpu, "an undefined stack pointer");
    uint64_t limit =
        (uint64_t)top.bits + (uint64_t)function->abi.stack_bias - function->abi.red_zone;
    if (limit > cpu->stack_limit)
        spoil_frame(cpu, cpu->stack_limit, limit);
    cpu->stack_limit = limit;
}

void commit_writes(machine *cpu)
{
    for (unsigned i = 0; i < cpu->pending.count; i++) {
        const pending_write *write = &cpu->pending.items[i];
        if (write->place->code == MIR_REG)
            write_register(cpu, write->place, &write->contents, false);
        else if (write->place->code != MIR_MEM)
            write_part(cpu, write);
    }
    follow_stack_pointer(cpu);
    for (unsigned i = 0; i < cpu->pending.count; i++) {
        const pending_write *write = &cpu->pending.items[i];
        if (write->place->code == MIR_MEM)
            store(cpu, write->place, write->address, write->contents);
    }
    cpu->pending.count = 0;
}
