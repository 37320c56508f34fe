/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Memory is one cell for each byte that is used. Every address can be read and written: whether an
   access may fault is judged afterwards, from the bytes that each version touched. */
#include "testsuite/interpreter/machine.h"

/* The frame is taken to lie within these distances of the stack pointer on entry. The bytes above
   it hold the return address and the stack arguments. */
enum { FRAME_BELOW = 4096, FRAME_ABOVE = 128 };

typedef struct cell {
    byte_value now, at_last_call;
    uint32_t calls;  /* The number of calls whose writes `now` includes. */
    uint32_t object; /* The local whose address may escape that was last accessed here, or 0. */
    bool written;    /* Since the last call. */
    bool is_private; /* It was last accessed as a slot that no callee can reach. */
    bool stored, read_as_constant;
} cell;

bool in_frame(const machine *cpu, uint64_t address)
{
    return cpu->function->machine->stack_pointer != MIR_NONE &&
           address - (cpu->given->frame.entry - FRAME_BELOW) < FRAME_BELOW + FRAME_ABOVE;
}

static byte_value undefined_byte(machine *cpu)
{
    value junk = undefined_value(cpu);
    return (byte_value){(uint8_t)low_word(&junk), 0xff};
}

static cell *cell_at(machine *cpu, uint64_t address)
{
    cell *byte = mir_map_get(&cpu->memory, address).pointer;
    bool framed = in_frame(cpu, address);
    if (!byte) {
        byte = MIR_NEW(cpu->arena, cell, 1);
        mir_map_at(cpu->arena, &cpu->memory, address)->pointer = byte;
        if (framed && address < cpu->given->frame.entry) {
            byte->now = undefined_byte(cpu);
            witness_byte(cpu->given, 0, address, &byte->now.bits);
        } else {
            input_byte(cpu->given, 0, address, &byte->now.bits);
        }
        if (framed && cpu->calls)
            witness_byte(cpu->given, cpu->calls, address, &byte->now.bits);
        if (framed)
            *MIR_PUSH(cpu->arena, &cpu->frame_used) = address;
    }
    while (!framed && byte->calls < cpu->calls)
        if (input_byte(cpu->given, ++byte->calls, address, &byte->now.bits))
            byte->now.undefined = 0;
    return byte;
}

byte_value peek(machine *cpu, uint64_t address)
{
    return cell_at(cpu, address)->now;
}

void poke(machine *cpu, uint64_t address, byte_value contents)
{
    cell_at(cpu, address)->now = contents;
}

void spoil_frame(machine *cpu, uint64_t first, uint64_t end)
{
    for (unsigned i = 0; i < cpu->frame_used.count; i++) {
        uint64_t address = cpu->frame_used.items[i];
        if (address >= first && address < end)
            poke(cpu, address, undefined_byte(cpu));
    }
}

/* The address of byte `index` of an access, counting from the least significant. */
static uint64_t byte_address(const machine *cpu, const mir_expr *mem, uint64_t address,
                             unsigned index)
{
    const mir_machine *layout = cpu->function->machine;
    address += layout->big_endian ? mem->mode->size - 1 - index : index;
    return address & (uint64_t)ones(layout->pointer_size * 8);
}

static cell *touch_cell(machine *cpu, const mir_expr *mem, uint64_t address)
{
    cell *byte = cell_at(cpu, address);
    bool mapped =
        in_frame(cpu, address) ? address >= cpu->stack_limit : !!symbol_at(cpu->given, address);
    *MIR_PUSH(cpu->arena, &cpu->record->touches) = (touch){address, cpu->calls, mapped};
    byte->is_private = mem->access->flags & (MIR_ACCESS_SPILL | MIR_ACCESS_SAVE | MIR_ACCESS_LOCAL);
    if (mem->access->object)
        byte->object = byte->is_private ? 0 : mem->access->object;
    return byte;
}

static event *volatile_event(machine *cpu, event_kind kind, const mir_expr *mem, uint64_t address)
{
    event *seen = add_event(cpu, kind);
    observe(cpu, seen,
            (observation){"the address of a volatile access", mem->mode->size,
                          defined_value(address), false});
    return seen;
}

static bool can_access(machine *cpu, const mir_expr *mem)
{
    if (!mem->mode->size || mem->mode->size * 8 > VALUE_BITS || mem->access->space)
        stop(cpu, RUN_DECLINED, "a block access, or one to another address space");
    return cpu->record->end == RUN_GOES_ON;
}

value load(machine *cpu, const mir_expr *mem, uint64_t address)
{
    value result = {0};
    if (!can_access(cpu, mem))
        return result;
    for (unsigned i = 0; i < mem->mode->size; i++) {
        cell *byte = touch_cell(cpu, mem, byte_address(cpu, mem, address, i));
        byte->read_as_constant |= (mem->access->flags & MIR_ACCESS_READONLY) != 0;
        cpu->record->breaks_premise |= byte->read_as_constant && byte->stored;
        set_field(&result, i * 8, 8, (scalar){byte->now.bits, byte->now.undefined});
    }
    if (mem->access->flags & MIR_ACCESS_VOLATILE) {
        volatile_event(cpu, EVENT_VOLATILE_LOAD, mem, address);
        cpu->record->invented_values = true;
        /* In half of the runs the address is a device's, and each read gives something new. */
        if (!cpu->given->witness.count && cpu->given->seed % 2)
            result =
                seeded_value(cpu->given, mem->mode, mir_mix(address, cpu->record->events.count));
    }
    return result;
}

void store(machine *cpu, const mir_expr *mem, uint64_t address, value contents)
{
    if (!can_access(cpu, mem))
        return;
    if (mem->access->flags & MIR_ACCESS_VOLATILE)
        observe(cpu, volatile_event(cpu, EVENT_VOLATILE_STORE, mem, address),
                (observation){"the value of a volatile store", 0, contents, false});
    if (!in_frame(cpu, address))
        cpu->frame_escaped |= in_frame(cpu, low_word(&contents));
    for (unsigned i = 0; i < mem->mode->size; i++) {
        uint64_t at = byte_address(cpu, mem, address, i);
        cell *byte = touch_cell(cpu, mem, at);
        if (!byte->written) {
            byte->at_last_call = byte->now;
            *MIR_PUSH(cpu->arena, &cpu->written) = at;
        }
        byte->written = byte->stored = true;
        const placed_symbol *symbol = symbol_at(cpu->given, at);
        cpu->record->breaks_premise |= byte->read_as_constant || (symbol && symbol->readonly);
        scalar part = field_of(&contents, i * 8, 8);
        byte->now = in_frame(cpu, at) && at < cpu->stack_limit
                        ? undefined_byte(cpu)
                        : (byte_value){(uint8_t)part.bits, (uint8_t)part.undefined};
    }
}

event *add_event(machine *cpu, event_kind kind)
{
    event *seen = MIR_PUSH(cpu->arena, &cpu->record->events);
    *seen = (event){.kind = kind};
    return seen;
}

void observe(machine *cpu, event *seen, observation what)
{
    *MIR_PUSH(cpu->arena, &seen->observations) = what;
}

static void escape_byte(machine *cpu, uint64_t address)
{
    for (unsigned i = 0; i < cpu->record->escaped.count; i++)
        if (cpu->record->escaped.items[i].address == address)
            return;
    *MIR_PUSH(cpu->arena, &cpu->record->escaped) = (escaped_byte){address, cpu->calls + 1};
}

/* A local's extent is taken from the accesses made to it so far. A witness may also let the callee
   write other bytes of the live frame, unless they are known to be private. */
void hand_out(machine *cpu, uint64_t pointer)
{
    cpu->frame_escaped |= in_frame(cpu, pointer);
    uint32_t object = in_frame(cpu, pointer) ? cell_at(cpu, pointer)->object : 0;
    for (unsigned i = 0; object && i < cpu->frame_used.count; i++)
        if (cell_at(cpu, cpu->frame_used.items[i])->object == object)
            escape_byte(cpu, cpu->frame_used.items[i]);
    for (unsigned i = 0; cpu->frame_escaped && i < cpu->given->witness.count; i++) {
        const mir_input *input = &cpu->given->witness.items[i];
        if (input->kind != MIR_INPUT_MEMORY || input->calls != cpu->calls + 1)
            continue;
        for (uint64_t at = input->address; at - input->address < input->size; at++)
            if (in_frame(cpu, at) && at >= cpu->stack_limit && !cell_at(cpu, at)->is_private)
                escape_byte(cpu, at);
    }
}

static const run *old_run(const machine *cpu)
{
    return cpu->options.old ? cpu->options.old : cpu->record;
}

void show_memory(machine *cpu, event *seen)
{
    for (unsigned i = 0; i < cpu->written.count; i++) {
        uint64_t address = cpu->written.items[i];
        cell *byte = cell_at(cpu, address);
        *MIR_PUSH(cpu->arena, &seen->written) = (written_byte){
            address, byte->at_last_call, byte->now, in_frame(cpu, address), byte->is_private};
        byte->written = false;
    }
    cpu->written.count = 0;
    seen->frame_escaped = cpu->frame_escaped;
    for (unsigned i = 0; seen->kind == EVENT_CALL && i < old_run(cpu)->escaped.count; i++) {
        escaped_byte escaped = old_run(cpu)->escaped.items[i];
        if (escaped.calls > cpu->calls + 1)
            continue;
        byte_value byte = peek(cpu, escaped.address);
        value shown = {{{byte.bits, byte.undefined}}};
        observe(cpu, seen,
                (observation){"a byte of an escaped local", escaped.address, shown, false});
    }
}

void write_escaped_frame(machine *cpu)
{
    for (unsigned i = 0; i < old_run(cpu)->escaped.count; i++) {
        escaped_byte escaped = old_run(cpu)->escaped.items[i];
        uint8_t bits;
        if (escaped.calls <= cpu->calls && escaped.address >= cpu->stack_limit &&
            input_byte(cpu->given, cpu->calls, escaped.address, &bits))
            poke(cpu, escaped.address, (byte_value){bits, 0});
    }
}
