/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints a whole file. The facts and blocks are printed first and placed last, since they decide
   which modes and conventions the header defines. */
#include "core/text/printer.h"

static void put_identity(mir_printer *out, const mir_function *function)
{
    mir_put_number(out, "mir ", function->lacks_premises ? 1 : MIR_FORMAT_VERSION);
    mir_put_name(out, "\ntarget ", function->target->name);
    mir_put_name(out, "\nfunction ", function->name);
    if (function->pass)
        mir_put_name(out, "\npass ", function->pass);
    if (function->location.file) {
        mir_put_string(out, "\nlocation ", function->location.file);
        mir_put_number(out, ":", function->location.line);
        mir_put_number(out, ":", function->location.column);
    }
    mir_put(out, "\nproperties");
    for (unsigned i = 0; i < MIR_PROPERTY_COUNT; i++)
        if (function->properties >> i & 1)
            mir_put_name(out, " ", mir_property_name(i));
}

static void put_modes(mir_printer *out)
{
    for (unsigned i = 0; i < out->modes.count; i++) {
        const mir_mode *mode = out->modes.items[i];
        if (mir_same_mode(mode, mir_standard_mode(mode->name, strlen(mode->name))))
            continue;
        mir_put_name(out, "\nmode ", mode->name);
        mir_put_name(out, " ", mir_word_for(mir_mode_class_words, mode->kind));
        mir_put_number(out, " ", mode->size);
        mir_put_number(out, " ", mode->precision);
        if (mode->element)
            mir_put_name(out, " ", mode->element->name);
    }
}

static void put_registers(mir_printer *out, const mir_machine *machine)
{
    enum { MOST_ON_A_LINE = 16 };
    unsigned on_line = 0;
    for (uint32_t r = 0; r < machine->register_count; r++) {
        const mir_register *reg = &machine->registers[r];
        if (r == 0 || on_line == MOST_ON_A_LINE || reg->size != reg[-1].size ||
            reg->flags != reg[-1].flags) {
            mir_put_number(out, "\nregisters ", reg->size);
            mir_put_flags(out, mir_register_words, reg->flags);
            mir_put(out, ":");
            on_line = 0;
        }
        mir_put_name(out, " ", reg->name);
        on_line++;
    }
}

static void put_role(mir_printer *out, const char *before, uint32_t reg)
{
    if (reg != MIR_NONE)
        mir_put_register(out, before, reg);
}

static void put_counts_at_zero(mir_printer *out, const char *name, const mir_count_at_zero *counts)
{
    for (unsigned i = 0; i < 4; i++) {
        if (!counts[i].defined)
            continue;
        mir_put_number(out, name, 1 << i);
        mir_put_number(out, "=", counts[i].value);
    }
}

static void put_machine(mir_printer *out, const mir_machine *machine)
{
    static const char *const loads[] = {" load1=", " load2=", " load4="};
    mir_put_number(out, "\nmachine word=", machine->word_size);
    mir_put_number(out, " pointer=", machine->pointer_size);
    mir_put_number(out, " true=", machine->true_value);
    put_role(out, " sp=", machine->stack_pointer);
    put_role(out, " fp=", machine->frame_pointer);
    put_role(out, " pic=", machine->pic_register);
    mir_put_setting(out, " vector-length=", machine->vector_length);
    for (const mir_word *word = mir_machine_words; word->text; word++)
        if (*(const bool *)((const char *)machine + word->value))
            mir_put_name(out, " ", word->text);
    for (unsigned i = 0; i < 3; i++)
        if (machine->load_extension[i] != MIR_EXTEND_NONE)
            mir_put_name(out, loads[i],
                         mir_word_for(mir_extension_words, machine->load_extension[i]));
    put_counts_at_zero(out, " clz", machine->clz_at_zero);
    put_counts_at_zero(out, " ctz", machine->ctz_at_zero);
    if (machine->virtual_bias == 0)
        mir_put(out, " pseudo-numbers");
}

static void put_conventions(mir_printer *out)
{
    for (unsigned i = 0; i < out->conventions.count; i++) {
        const uint16_t *preserved = out->conventions.items[i]->preserved;
        mir_put_number(out, "\nconvention ", i);
        for (uint32_t r = 0; r < out->machine->register_count; r++) {
            if (preserved[r] == 0)
                continue;
            mir_put_register(out, " ", r);
            if (preserved[r] != out->machine->registers[r].size)
                mir_put_number(out, "=", preserved[r]);
        }
    }
}

static void put_abi(mir_printer *out, const mir_abi *abi)
{
    mir_put(out, "\nabi");
    put_role(out, " argument-pointer=", abi->argument_pointer);
    mir_put_setting(out, " stack-bias=", abi->stack_bias);
    mir_put_setting(out, " red-zone=", abi->red_zone);
    mir_put_setting(out, " entry-offset=", abi->entry_offset);
    mir_put_setting(out, " popped=", abi->popped);
    mir_put_setting(out, " call-alignment=", abi->call_alignment);
    mir_put_flags(out, mir_abi_words, abi->flags);
    for (const mir_word *word = mir_abi_list_words; word->text; word++) {
        const mir_expr_list *list = (const mir_expr_list *)((const char *)abi + word->value);
        if (list->count)
            mir_put_name(out, "\n", word->text);
        for (uint32_t i = 0; i < list->count; i++)
            mir_put_expr(out, " ", list->items[i]);
    }
    if (abi->return_address)
        mir_put_expr(out, "\nreturn-address ", abi->return_address);
    for (uint32_t i = 0; i < abi->elimination_count; i++) {
        mir_put_register(out, "\neliminate ", abi->eliminations[i].from);
        mir_put_register(out, " ", abi->eliminations[i].to);
        mir_put_number(out, " ", abi->eliminations[i].offset);
    }
}

static void put_facts(mir_printer *out, const mir_function *function)
{
    for (uint32_t i = 0; i < function->datum_count; i++) {
        mir_put_expr(out, "\ndatum ", function->data[i].address);
        mir_put_mode(out, " ", function->data[i].mode);
        mir_put_expr(out, " ", function->data[i].value);
    }
    for (uint32_t i = 0; i < function->note_count; i++)
        mir_put_note(out, "\nnote ", &function->notes[i]);
    for (uint32_t i = 0; i < function->recorded_count; i++) {
        mir_put_name(out, "\nrecorded ", function->recorded[i].check);
        mir_put_number(out, " ", function->recorded[i].uid);
        mir_put_string(out, " ", function->recorded[i].message);
    }
    for (uint32_t i = 0; i < function->apart_count; i++) {
        mir_put_number(out, "\napart ", function->apart[i].first_uid);
        mir_put_number(out, " ", function->apart[i].second_uid);
    }
}

static void put_far_end(mir_printer *out, uint32_t block)
{
    if (block == MIR_EXIT)
        mir_put(out, " exit");
    else
        mir_put_number(out, " bb", out->function->blocks[block].id);
}

static void put_block(mir_printer *out, const mir_block *block)
{
    mir_put_number(out, "\n\nbb", block->id);
    mir_put(out, ":");
    mir_put_setting(out, " L", block->label);
    mir_put_setting(out, " note=", block->note);
    mir_put_flags(out, mir_block_words, block->flags);
    if (block->flags & MIR_BLOCK_HAS_LIVE_IN) {
        mir_put(out, "\n  live-in");
        for (uint32_t i = 0; i < block->live_in_count; i++)
            mir_put_register(out, " ", block->live_in[i]);
    }
    for (uint32_t i = 0; i < block->item_count; i++) {
        mir_put(out, "\n  ");
        mir_put_item(out, &block->items[i]);
    }
    if (block->case_count)
        mir_put(out, "\n  cases");
    for (uint32_t i = 0; i < block->case_count; i++)
        put_far_end(out, block->cases[i]);
    mir_put(out, "\n  successors");
    for (uint32_t i = 0; i < block->successor_count; i++) {
        mir_put_name(out, i ? ", " : " ", mir_word_for(mir_edge_words, block->successors[i].kind));
        put_far_end(out, block->successors[i].block);
    }
}

void mir_print_function(mir_text *text, const mir_function *function)
{
    mir_text body = {.arena = text->arena};
    mir_printer out = {.text = &body, .machine = function->machine, .function = function};
    mir_convention_number(&out, function->abi.convention);
    put_abi(&out, &function->abi);
    put_facts(&out, function);
    for (uint32_t b = 0; b < function->block_count; b++)
        put_block(&out, &function->blocks[b]);
    mir_put(&out, "\nend\n");

    out.text = text;
    put_identity(&out, function);
    put_modes(&out);
    put_registers(&out, function->machine);
    put_machine(&out, function->machine);
    put_conventions(&out);
    mir_put_premises(&out);
    mir_put_bytes(&out, body.bytes, body.length);
}
