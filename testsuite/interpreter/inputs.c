/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/interpreter/inputs.h"

/* Every address fits in 31 bits. Pointers that meet lie near SHARED, which ends a page. */
enum { SYMBOLS = 0x10000000, SYMBOL_SPACING = 0x11000, SHARED = 0x30000000, STACK = 0x70000000 };
/* The room for each part of a frame that has no layout yet. */
enum { FRAME_PART = 1024 };

#define COUNT(array) (sizeof(array) / sizeof *(array))

static placed_symbol *find_symbol(const inputs *given, const char *name)
{
    for (unsigned i = 0; i < given->symbols.count; i++)
        if (given->symbols.items[i].name == name)
            return &given->symbols.items[i];
    return NULL;
}

uint64_t symbol_address(const inputs *given, const char *name)
{
    const placed_symbol *symbol = find_symbol(given, name);
    return symbol ? symbol->address : 0;
}

const placed_symbol *symbol_at(const inputs *given, uint64_t address)
{
    for (unsigned i = 0; i < given->symbols.count; i++)
        if (address - given->symbols.items[i].address < given->symbols.items[i].size)
            return &given->symbols.items[i];
    return NULL;
}

static placed_symbol *place_symbol(mir_arena *arena, inputs *given, const mir_function *function,
                                   const char *name)
{
    placed_symbol *known = find_symbol(given, name);
    if (known)
        return known;
    placed_symbol symbol = {name, SYMBOLS + (uint64_t)given->symbols.count * SYMBOL_SPACING, 0, 0};
    const mir_symbol_facts *facts = mir_facts_of_symbol(function, name);
    if (facts) {
        symbol.size = facts->size;
        symbol.readonly = facts->flags & MIR_SYMBOL_READONLY;
    }
    if (facts && facts->base)
        symbol.address =
            place_symbol(arena, given, function, facts->base)->address + (uint64_t)facts->offset;
    for (unsigned i = 0; i < given->witness.count; i++) {
        const mir_input *input = &given->witness.items[i];
        if (input->kind == MIR_INPUT_SYMBOL && input->symbol->name == name)
            symbol.address = input->value;
    }
    placed_symbol *place = MIR_PUSH(arena, &given->symbols);
    *place = symbol;
    return place;
}

static void survey_expr(mir_arena *arena, inputs *given, const mir_function *function,
                        const mir_expr *expr)
{
    if (expr->code == MIR_SYMBOL)
        place_symbol(arena, given, function, expr->name);
    if (expr->code == MIR_CONST)
        *MIR_PUSH(arena, &given->constants) = expr->number;
    for (unsigned i = 0; i < expr->count; i++)
        survey_expr(arena, given, function, expr->args[i]);
}

static void survey(mir_arena *arena, inputs *given, const mir_function *function)
{
    for (const mir_datum *datum = function->data; datum < function->data + function->datum_count;
         datum++) {
        survey_expr(arena, given, function, datum->address);
        survey_expr(arena, given, function, datum->value);
        if (datum->address->code == MIR_SYMBOL) {
            placed_symbol *symbol = place_symbol(arena, given, function, datum->address->name);
            symbol->readonly = true;
            symbol->size = symbol->size > datum->mode->size ? symbol->size : datum->mode->size;
        }
    }
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++) {
            const mir_insn *insn = function->blocks[b].items[i].insn;
            for (unsigned e = 0; e < insn->effect_count; e++)
                survey_expr(arena, given, function, insn->effects[e]);
        }
    }
}

static uint64_t witness_register(const inputs *given, uint32_t number, uint64_t otherwise)
{
    value contents = {{{otherwise, 0}}};
    apply_witness(given, 0, number, &contents);
    return (uint64_t)contents.halves[0].bits;
}

/* Both versions use NEW's layout, so that a local has one address before and after allocation. */
static frame_layout frame_below(const inputs *given, const mir_abi *abi, uint64_t entry)
{
    uint32_t stack_pointer = given->machine->stack_pointer;
    uint64_t arguments = entry + abi->entry_offset;
    frame_layout frame = {entry, arguments - 2 * FRAME_PART, arguments - FRAME_PART / 2,
                          arguments - FRAME_PART, arguments};
    const mir_elimination *end = abi->eliminations + abi->elimination_count;
    for (const mir_elimination *rule = abi->eliminations; rule < end; rule++)
        if (rule->from == abi->argument_pointer)
            *(rule->to == stack_pointer ? &frame.stack : &frame.hard_frame) =
                arguments - (uint64_t)rule->offset;
    for (const mir_elimination *rule = abi->eliminations; rule < end; rule++)
        if (rule->from != abi->argument_pointer && rule->from != given->machine->frame_pointer)
            frame.soft_frame = (rule->to == stack_pointer ? frame.stack : frame.hard_frame) +
                               (uint64_t)rule->offset;
    return frame;
}

/* Until there is a prologue, a witness places each register that points into the frame by itself.
   The frame is put where the one that addresses the stack arguments says. */
static frame_layout lay_out_frame(const inputs *given, const mir_function *new)
{
    const mir_abi *abi = &new->abi;
    frame_layout usual = frame_below(given, abi, STACK - abi->entry_offset);
    uint32_t base = given->machine->stack_pointer;
    uint64_t start = usual.stack;
    if (new->properties & MIR_FRAME_LAID_OUT) {
        start = usual.entry;
    } else if (abi->elimination_count == 0) {
        base = abi->argument_pointer;
        start = usual.arguments;
    } else if (abi->flags & MIR_FUNCTION_FRAME_POINTER) {
        base = given->machine->frame_pointer;
        start = usual.hard_frame;
    }
    return frame_below(given, abi, usual.entry + witness_register(given, base, start) - start);
}

/* Moves the bytes that a witness places beside a soft frame pointer to where the locals now are. */
static void move_witness_locals(mir_arena *arena, inputs *given, uint32_t soft_pointer)
{
    mir_witness *witness = &given->witness;
    uint64_t from = witness_register(given, soft_pointer, given->frame.soft_frame);
    /* Code that aligns a local depends on the pointer's low bits. */
    given->frame.soft_frame += (from - given->frame.soft_frame) % 64;
    witness->items = MIR_COPY(arena, mir_input, witness->items, witness->count);
    for (mir_input *input = witness->items; input < witness->items + witness->count; input++)
        if (input->kind == MIR_INPUT_MEMORY && input->address - from + FRAME_PART / 2 < FRAME_PART)
            input->address += given->frame.soft_frame - from;
}

inputs *choose_inputs(mir_arena *arena, const mir_function *old, const mir_function *new,
                      uint64_t seed, const mir_witness *witness)
{
    inputs *given = MIR_NEW(arena, inputs, 1);
    given->machine = old->machine;
    given->seed = seed;
    if (witness)
        given->witness = *witness;
    survey(arena, given, old);
    survey(arena, given, new);
    given->frame = lay_out_frame(given, new);
    bool has_soft_frame = witness && !(new->properties &MIR_NO_VREGS);
    for (uint32_t r = 0; has_soft_frame && r < given->machine->register_count; r++)
        if ((given->machine->registers[r].flags & MIR_REGISTER_SOFT) &&
            r != new->abi.argument_pointer)
            move_witness_locals(arena, given, r);
    return given;
}

static uint64_t seeded_float(uint64_t random, uint32_t size)
{
    static const double numbers[] = {0.0,
                                     -0.0,
                                     1.0,
                                     -1.0,
                                     2.0,
                                     0.1,
                                     -2.5,
                                     3.0,
                                     1e30,
                                     1e-30,
                                     1e9,
                                     __builtin_inf(),
                                     -__builtin_inf(),
                                     __builtin_nan(""),
                                     __builtin_nan("")};
    union {
        double number;
        uint64_t bits;
    } full = {numbers[random % COUNT(numbers)]};
    union {
        float number;
        uint32_t bits;
    } narrow = {(float)full.number};
    return size == 4 ? narrow.bits : full.bits;
}

static uint64_t seeded_pointer(const inputs *given, uint64_t random)
{
    if (random % 4 == 0 && given->symbols.count) {
        const placed_symbol *symbol = &given->symbols.items[(random >> 8) % given->symbols.count];
        if (!symbol->readonly && symbol->size)
            return symbol->address;
    }
    /* The seed sets how closely the pointers of one run are packed. */
    uint64_t places = 1 + mir_mix(given->seed, 0) % 3 * 3;
    return SHARED - 4 * (1 + mir_mix(given->seed, 1) % 8) + (random >> 8) % places * 4;
}

static uint64_t seeded_integer(const inputs *given, uint64_t random, uint32_t size)
{
    static const uint64_t edges[] = {0,          0,          1,         0x7f,
                                     0x80,       0xff,       0xffff,    0x7fffffff,
                                     0x80000000, 0xffffffff, INT64_MAX, UINT64_MAX};
    uint64_t choice = random >> 8;
    if (size == given->machine->pointer_size && (random >> 2) % 2 < given->seed % POINTER_SHARES)
        return seeded_pointer(given, choice);
    if (random % 4 == 0 && given->constants.count)
        return (uint64_t)given->constants.items[(choice >> 8) % given->constants.count] +
               choice % 3 - 1;
    if (random % 4 == 1)
        return edges[choice % COUNT(edges)];
    return random % 4 == 2 ? choice % 10 - 2 : mir_mix(random, 0);
}

value seeded_value(const inputs *given, const mir_mode *mode, uint64_t key)
{
    const mir_mode *lane = mode->element ? mode->element : mode;
    uint32_t size = lane->size < 8 ? lane->size : 8;
    value result = {0};
    for (uint32_t at = 0; size && at < mode->size && at < VALUE_BITS / 8; at += size) {
        uint64_t random = mir_mix(mir_mix(given->seed, key), at);
        uint64_t bits = lane->kind == MIR_MODE_FLOAT ? seeded_float(random, size)
                                                     : seeded_integer(given, random, size);
        set_field(&result, at * 8, size * 8, (scalar){bits, 0});
    }
    return result;
}

void apply_witness(const inputs *given, uint32_t calls, uint32_t number, value *contents)
{
    for (unsigned i = 0; i < given->witness.count; i++) {
        const mir_input *input = &given->witness.items[i];
        if (input->kind != MIR_INPUT_REGISTER || input->calls != calls || input->number != number)
            continue;
        for (unsigned byte = 0; byte < input->size && input->offset + byte < VALUE_BITS / 8;
             byte++) {
            scalar part = field_of(contents, (input->offset + byte) * 8, 8);
            part.bits = input->value >> byte * 8;
            set_field(contents, (input->offset + byte) * 8, 8, part);
        }
    }
}

static uint8_t byte_of(const inputs *given, uint64_t number, uint64_t size, uint64_t index)
{
    return (uint8_t)(number >> 8 * (given->machine->big_endian ? size - 1 - index : index));
}

bool witness_byte(const inputs *given, uint32_t calls, uint64_t address, uint8_t *byte)
{
    for (unsigned i = 0; i < given->witness.count; i++) {
        const mir_input *input = &given->witness.items[i];
        if (input->kind == MIR_INPUT_MEMORY && input->calls == calls &&
            address - input->address < input->size) {
            *byte = byte_of(given, input->value, input->size, address - input->address);
            return true;
        }
    }
    return false;
}

bool input_byte(const inputs *given, uint32_t calls, uint64_t address, uint8_t *byte)
{
    const placed_symbol *symbol = calls ? symbol_at(given, address) : NULL;
    if (symbol && symbol->readonly)
        return false;
    if (witness_byte(given, calls, address, byte))
        return true;
    /* Each aligned group of eight bytes holds one number or two. */
    uint64_t kind = mir_mix(mir_mix(given->seed, calls), address / 8);
    if (calls && kind % 3 == 0)
        return false;
    uint32_t size = kind >> 8 & 1 ? 8 : 4;
    uint64_t random = mir_mix(kind, address / size);
    uint64_t number =
        (kind >> 9) % 4 ? seeded_integer(given, random, size) : seeded_float(random, size);
    *byte = byte_of(given, number, size, address % size);
    return true;
}
