/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the lines between the version and the first block. */
#include "core/text/parser.h"

static void start_machine(mir_parser *in);

static void read_target(mir_parser *in)
{
    const char *at = mir_here(in);
    if (in->machine_started)
        MIR_FAIL(in, at, "the target must be named before the lines that depend on its machine");
    mir_span name = mir_read_name(in, "a target's name");
    MIR_LIST(mir_word) valid = {0};
    for (const mir_target *const *target = in->reader->targets; *target; target++) {
        in->function->target = *target;
        if (mir_span_is(name, (*target)->name))
            return;
        *MIR_PUSH(in->arena, &valid) = (mir_word){(*target)->name, 0};
    }
    *MIR_PUSH(in->arena, &valid) = (mir_word){NULL, 0};
    mir_fail_unknown(in, at, "target", name, valid.items);
}

static void read_function(mir_parser *in)
{
    in->source->start = mir_position_of(in, in->cursor.at - strlen("function"));
    in->function->name = mir_read_interned(in, "the function's name");
}

static void read_pass(mir_parser *in)
{
    in->function->pass = mir_read_interned(in, "the name of a pass");
}

static void read_location(mir_parser *in)
{
    in->function->location = mir_read_location(in);
}

static void read_properties(mir_parser *in)
{
    mir_word words[MIR_PROPERTY_COUNT + 1] = {{NULL, 0}};
    for (unsigned i = 0; i < MIR_PROPERTY_COUNT; i++)
        words[i] = (mir_word){mir_property_name(i), 1U << i};
    while (!mir_at_line_end(in))
        in->function->properties |= mir_read_listed(in, words, "property");
}

static void read_mode(mir_parser *in)
{
    const char *at = mir_here(in);
    mir_mode mode = {.name = mir_read_interned(in, "a mode's name")};
    mode.kind = mir_read_listed(in, mir_mode_class_words, "class of mode");
    mode.size = (uint32_t)mir_read_number(in, "a mode's size", 0, MIR_MAX_BYTES);
    mode.precision = (uint32_t)mir_read_number(in, "a mode's precision", 0, (int64_t)mode.size * 8);
    if (mode.kind == MIR_MODE_VECTOR || !mir_at_line_end(in))
        mode.element = mir_read_mode(in);
    if (mode.element && mode.element->element)
        MIR_FAIL(in, at, "the element of mode %s has elements of its own", mode.name);
    mir_map_value *slot = mir_find_mode(in->pool, (mir_span){mode.name, strlen(mode.name)});
    if (!slot->constant && strcmp(mode.name, mir_void_mode.name) == 0)
        slot->constant = &mir_void_mode;
    if (!slot->constant)
        slot->constant = MIR_COPY(in->arena, mir_mode, &mode, 1);
    if (!mir_same_mode(slot->constant, &mode))
        MIR_FAIL(in, at, "mode %s already has another meaning", mode.name);
}

static void read_registers(mir_parser *in)
{
    if (in->machine_started)
        MIR_FAIL(in, in->cursor.line_start, "registers must come before the lines that use them");
    mir_register reg = {.size =
                            (uint16_t)mir_read_number(in, "a register's size", 0, MIR_MAX_BYTES)};
    while (!mir_accept(in, ':'))
        reg.flags |= mir_read_listed(in, mir_register_words, "register flag");
    do {
        const char *at = mir_here(in);
        if (in->registers.count == MIR_MAX_HARD_REGISTERS)
            MIR_FAIL(in, at, "more than %d hard registers", MIR_MAX_HARD_REGISTERS);
        reg.name = mir_read_interned(in, "a register's name");
        mir_map_value *slot = mir_find_register(in, (mir_span){reg.name, strlen(reg.name)});
        if (slot->number)
            MIR_FAIL(in, at, "there is already a register called '%s'", reg.name);
        *MIR_PUSH(in->arena, &in->registers) = reg;
        slot->number = in->registers.count;
    } while (!mir_at_line_end(in));
}

static uint32_t read_role(mir_parser *in)
{
    mir_expect(in, '=');
    return mir_read_hard_register(in);
}

static bool read_load_extension(mir_parser *in, mir_span word)
{
    static const mir_word loads[] = {{"load1", 0}, {"load2", 1}, {"load4", 2}, {NULL, 0}};
    const mir_word *load = mir_find_word(loads, word.text, word.length);
    if (!load)
        return false;
    mir_expect(in, '=');
    in->machine->load_extension[load->value] =
        (uint8_t)mir_read_listed(in, mir_extension_words, "extension");
    return true;
}

static bool read_count_at_zero(mir_parser *in, mir_span word)
{
    static const mir_word counts[] = {{"clz1", 0}, {"clz2", 1}, {"clz4", 2},
                                      {"clz8", 3}, {"ctz1", 4}, {"ctz2", 5},
                                      {"ctz4", 6}, {"ctz8", 7}, {NULL, 0}};
    const mir_word *count = mir_find_word(counts, word.text, word.length);
    if (!count)
        return false;
    mir_require_premises(in, word);
    mir_count_at_zero *table =
        count->value < 4 ? in->machine->clz_at_zero : in->machine->ctz_at_zero;
    table[count->value % 4].defined = true;
    table[count->value % 4].value = (int16_t)mir_read_setting(in, INT16_MIN, INT16_MAX);
    return true;
}

static void read_machine_setting(mir_parser *in, mir_machine *machine)
{
    enum { LARGEST_WORD = 16 };
    mir_span word = mir_read_word(in);
    const mir_word *flag = mir_find_word(mir_machine_words, word.text, word.length);
    if (flag)
        *(bool *)((char *)machine + flag->value) = true;
    else if (mir_span_is(word, "word"))
        machine->word_size = (uint8_t)mir_read_setting(in, 1, LARGEST_WORD);
    else if (mir_span_is(word, "pointer"))
        machine->pointer_size = (uint8_t)mir_read_setting(in, 1, LARGEST_WORD);
    else if (mir_span_is(word, "true"))
        machine->true_value = (int8_t)mir_read_setting(in, -1, 1);
    else if (mir_span_is(word, "sp"))
        machine->stack_pointer = read_role(in);
    else if (mir_span_is(word, "fp"))
        machine->frame_pointer = read_role(in);
    else if (mir_span_is(word, "pic"))
        machine->pic_register = read_role(in);
    else if (mir_span_is(word, "vector-length"))
        machine->vector_length = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    else if (mir_span_is(word, "pseudo-numbers"))
        machine->virtual_bias = 0;
    else if (!read_load_extension(in, word) && !read_count_at_zero(in, word))
        mir_fail_unknown(in, word.text, "machine setting", word, NULL);
}

static void read_machine(mir_parser *in)
{
    while (!mir_at_line_end(in))
        read_machine_setting(in, in->machine);
}

static void define_convention(mir_parser *in, uint32_t number, const uint16_t *preserved)
{
    const mir_convention *convention =
        mir_share_convention(in->reader, preserved, in->machine->register_count);
    mir_map_at(in->arena, &in->conventions, number)->constant = convention;
}

static void read_convention(mir_parser *in)
{
    uint32_t number = mir_read_unsigned(in, "a convention's number");
    uint16_t *preserved = MIR_NEW(in->arena, uint16_t, in->machine->register_count);
    while (!mir_at_line_end(in)) {
        uint32_t reg = mir_read_hard_register(in);
        preserved[reg] = *in->cursor.at == '=' ? (uint16_t)mir_read_setting(in, 0, UINT16_MAX)
                                               : in->machine->registers[reg].size;
    }
    define_convention(in, number, preserved);
}

const mir_convention *mir_convention_numbered(mir_parser *in, uint32_t number, const char *at)
{
    const mir_convention *convention = mir_map_get(&in->conventions, number).constant;
    if (!convention)
        MIR_FAIL(in, at, "the header has no convention %u", number);
    return convention;
}

static void read_abi_setting(mir_parser *in, mir_abi *abi)
{
    mir_span word = mir_read_word(in);
    const mir_word *flag = mir_find_word(mir_abi_words, word.text, word.length);
    if (flag)
        abi->flags |= flag->value;
    else if (mir_span_is(word, "argument-pointer"))
        abi->argument_pointer = read_role(in);
    else if (mir_span_is(word, "stack-bias"))
        abi->stack_bias = (int32_t)mir_read_setting(in, INT32_MIN, INT32_MAX);
    else if (mir_span_is(word, "red-zone"))
        abi->red_zone = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    else if (mir_span_is(word, "entry-offset"))
        abi->entry_offset = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    else if (mir_span_is(word, "popped"))
        abi->popped = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    else if (mir_span_is(word, "call-alignment"))
        abi->call_alignment = (uint32_t)mir_read_setting(in, 0, UINT32_MAX);
    else
        mir_fail_unknown(in, word.text, "ABI setting", word, NULL);
}

static void read_abi(mir_parser *in)
{
    while (!mir_at_line_end(in))
        read_abi_setting(in, &in->function->abi);
}

static void read_register_list(mir_parser *in, mir_expr_list *list)
{
    in->stack.count = 0;
    while (!mir_at_line_end(in)) {
        if (*in->cursor.at != '$')
            mir_fail_expecting(in, "a hard register");
        const mir_expr *reg = mir_read_expr(in);
        *MIR_PUSH(in->arena, &in->stack) = reg;
    }
    list->count = in->stack.count;
    list->items = MIR_COPY(in->arena, const mir_expr *, in->stack.items, list->count);
}

static void read_return_address(mir_parser *in)
{
    const char *at = mir_here(in);
    const mir_expr *place = mir_at_line_end(in) ? NULL : mir_read_expr(in);
    if (place &&
        ((place->code != MIR_REG && place->code != MIR_MEM) || (place->has & MIR_HAS_VIRTUAL)))
        MIR_FAIL(in, at, "the return address must be in a hard register or in memory");
    in->function->abi.return_address = place;
}

static void read_elimination(mir_parser *in)
{
    mir_elimination elimination = {.from = mir_read_hard_register(in)};
    elimination.to = mir_read_hard_register(in);
    elimination.offset = mir_read_number(in, "an offset", INT64_MIN, INT64_MAX);
    *MIR_PUSH(in->arena, &in->eliminations) = elimination;
}

static void read_datum(mir_parser *in)
{
    mir_datum datum = {.address = mir_read_expr(in)};
    datum.mode = mir_read_mode(in);
    datum.value = mir_read_expr(in);
    *MIR_PUSH(in->arena, &in->data) = datum;
}

static void read_note(mir_parser *in)
{
    mir_note note = mir_read_note(in);
    *MIR_PUSH(in->arena, &in->notes) = note;
}

static void read_recorded(mir_parser *in)
{
    mir_recorded recorded = {.check = mir_read_interned(in, "a check's ID")};
    recorded.uid = mir_read_unsigned(in, "a UID");
    recorded.message = mir_read_interned(in, "a message");
    *MIR_PUSH(in->arena, &in->recorded) = recorded;
}

static void read_apart(mir_parser *in)
{
    mir_apart pair = {.first_uid = mir_read_unsigned(in, "a UID")};
    pair.second_uid = mir_read_unsigned(in, "a UID");
    *MIR_PUSH(in->arena, &in->apart) = pair;
}

static const struct header_line {
    const char *keyword;
    void (*read)(mir_parser *in);
    bool needs_machine;
} header_lines[] = {
    {"target", read_target, false},
    {"function", read_function, false},
    {"pass", read_pass, false},
    {"location", read_location, false},
    {"properties", read_properties, false},
    {"mode", read_mode, false},
    {"registers", read_registers, false},
    {"machine", read_machine, true},
    {"convention", read_convention, true},
    {"abi", read_abi, true},
    {"return-address", read_return_address, true},
    {"eliminate", read_elimination, true},
    {"datum", read_datum, true},
    {"note", read_note, true},
    {"recorded", read_recorded, false},
    {"apart", read_apart, false},
    {"licences", mir_read_licences, false},
    {"symbol", mir_read_symbol, false},
    {"alias-set", mir_read_alias_set, false},
    {"reference", mir_read_reference, false},
    {NULL, NULL, false},
};

static void read_line(mir_parser *in)
{
    if (mir_at_expr(in))
        mir_fail_expecting(in, "a header line, or a block such as 'bb0:' to hold instructions");
    mir_span word = mir_read_word(in);
    const struct header_line *line = header_lines;
    while (line->keyword && !mir_span_is(word, line->keyword))
        line++;
    if (line->keyword) {
        if (line->needs_machine)
            start_machine(in);
        line->read(in);
    } else {
        const mir_word *list = mir_find_word(mir_abi_list_words, word.text, word.length);
        if (!list)
            mir_fail_unknown(in, word.text, "header line", word, NULL);
        start_machine(in);
        read_register_list(in, (mir_expr_list *)((char *)&in->function->abi + list->value));
    }
    if (!mir_at_line_end(in))
        mir_fail_expecting(in, "the end of the line");
}

static void read_default_machine(mir_parser *in, const char *lines)
{
    mir_cursor outer = in->cursor;
    in->cursor = (mir_cursor){lines, lines, lines + strlen(lines), 1};
    while (mir_skip_empty_lines(in))
        read_line(in);
    in->cursor = outer;
}

/* Closes the register file, which is the target's if the text has given none. */
static void start_machine(mir_parser *in)
{
    if (!in->machine_started && in->registers.count == 0) {
        const char *lines = in->function->target->default_machine;
        if (!lines)
            MIR_FAIL(in, in->cursor.line_start,
                     "target '%s' has no built-in machine, so a 'registers' line must come first",
                     in->function->target->name);
        read_default_machine(in, lines);
    }
    if (in->machine_started)
        return;
    in->machine_started = true;
    in->machine->registers = in->registers.items;
    in->machine->register_count = in->machine->virtual_bias = in->registers.count;
}

/* With no convention of its own, a function preserves only the stack pointer. */
static const mir_convention *own_convention(mir_parser *in)
{
    const mir_machine *machine = in->machine;
    if (!mir_map_get(&in->conventions, 0).constant) {
        uint16_t *preserved = MIR_NEW(in->arena, uint16_t, machine->register_count);
        if (machine->stack_pointer != MIR_NONE)
            preserved[machine->stack_pointer] = machine->registers[machine->stack_pointer].size;
        define_convention(in, 0, preserved);
    }
    return mir_map_get(&in->conventions, 0).constant;
}

void mir_read_header(mir_parser *in)
{
    mir_function *function = in->function;
    in->machine = MIR_NEW(in->arena, mir_machine, 1);
    in->machine->stack_pointer = in->machine->frame_pointer = in->machine->pic_register = MIR_NONE;
    in->machine->word_size = in->machine->pointer_size = 8;
    in->machine->true_value = 1;
    function->abi.argument_pointer = MIR_NONE;
    mir_start_premises(in);
    while (mir_skip_empty_lines(in) && !mir_at_block_name(in->cursor.at)) {
        if (mir_accept_word(in, "end"))
            MIR_FAIL(in, in->cursor.at - strlen("end"), "the function has no blocks");
        read_line(in);
    }
    if (in->cursor.at == in->cursor.end)
        mir_fail_expecting(in, "a block");
    start_machine(in);
    function->machine = mir_share_machine(in->reader, in->machine);
    function->abi.convention = own_convention(in);
    function->abi.eliminations = in->eliminations.items;
    function->abi.elimination_count = in->eliminations.count;
    function->data = in->data.items;
    function->datum_count = in->data.count;
    function->notes = MIR_COPY(in->arena, mir_note, in->notes.items, in->notes.count);
    function->note_count = in->notes.count;
    function->recorded = in->recorded.items;
    function->recorded_count = in->recorded.count;
    function->apart = in->apart.items;
    function->apart_count = in->apart.count;
    mir_finish_premises(in);
}
