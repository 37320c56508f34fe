/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints names, numbers and expressions. */
#include "core/text/printer.h"

void mir_put_bytes(mir_printer *out, const char *bytes, size_t length)
{
    mir_text *text = out->text;
    if (text->length + length >= text->capacity) {
        size_t capacity = (text->length + length) * 2 + 128;
        char *larger = MIR_NEW_RAW(text->arena, char, capacity);
        if (text->length)
            memcpy(larger, text->bytes, text->length);
        text->bytes = larger;
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void mir_put(mir_printer *out, const char *string)
{
    mir_put_bytes(out, string, strlen(string));
}

void mir_put_number(mir_printer *out, const char *before, int64_t number)
{
    char digits[24];
    size_t first = sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        digits[--first] = '-';
    mir_put(out, before);
    mir_put_bytes(out, digits + first, sizeof digits - first);
}

void mir_put_setting(mir_printer *out, const char *before, int64_t number)
{
    if (number)
        mir_put_number(out, before, number);
}

void mir_put_string(mir_printer *out, const char *before, const char *string)
{
    static const char hex[] = "0123456789abcdef";
    mir_put(out, before);
    mir_put(out, "\"");
    for (; *string; string++) {
        unsigned char byte = (unsigned char)*string;
        if (byte == '"' || byte == '\\')
            mir_put_bytes(out, (const char[]){'\\', *string}, 2);
        else if (byte == '\n' || byte == '\t')
            mir_put(out, byte == '\n' ? "\\n" : "\\t");
        else if (byte < ' ' || byte > '~')
            mir_put_bytes(out, (const char[]){'\\', 'x', hex[byte >> 4], hex[byte & 15]}, 4);
        else
            mir_put_bytes(out, string, 1);
    }
    mir_put(out, "\"");
}

void mir_put_name(mir_printer *out, const char *before, const char *name)
{
    size_t length = 0;
    while (mir_name_bytes[(unsigned char)name[length]])
        length++;
    if (length == 0 || name[length]) {
        mir_put_string(out, before, name);
        return;
    }
    mir_put(out, before);
    mir_put_bytes(out, name, length);
}

void mir_put_flags(mir_printer *out, const mir_word *words, uint32_t flags)
{
    for (; flags && words->text; words++)
        if (flags & words->value)
            mir_put_name(out, " ", words->text);
}

static void remember_mode(mir_printer *out, const mir_mode *mode)
{
    if (mir_map_get(&out->known_modes, (uintptr_t)mode).number)
        return;
    mir_map_at(out->text->arena, &out->known_modes, (uintptr_t)mode)->number = 1;
    if (mode->element)
        remember_mode(out, mode->element);
    *MIR_PUSH(out->text->arena, &out->modes) = mode;
}

void mir_put_mode(mir_printer *out, const char *before, const mir_mode *mode)
{
    if (out->function)
        remember_mode(out, mode);
    mir_put_name(out, before, mode->name);
}

void mir_put_register(mir_printer *out, const char *before, uint32_t number)
{
    mir_put(out, before);
    if (number < out->machine->register_count)
        mir_put_name(out, "$", out->machine->registers[number].name);
    else
        mir_put_number(out, "%", number - out->machine->virtual_bias);
}

static void put_reg(mir_printer *out, const mir_expr *reg)
{
    uint32_t number = (uint32_t)reg->number;
    mir_put_register(out, "", number);
    mir_put_mode(out, ":", reg->mode);
    if (reg->span && reg->span != mir_natural_span(out->machine, number, reg->mode))
        mir_put_number(out, "/", reg->span);
}

static uint32_t reference_number(mir_printer *out, const mir_reference *reference)
{
    mir_map_value *slot =
        mir_map_at(out->text->arena, &out->reference_numbers, (uintptr_t)reference);
    if (!slot->number) {
        slot->number = out->references.count + 1;
        *MIR_PUSH(out->text->arena, &out->references) = reference;
    }
    return (uint32_t)slot->number;
}

static void put_access(mir_printer *out, const mir_access *access)
{
    uint32_t left_out = out->function ? 0 : MIR_ACCESS_NO_TRAP;
    mir_put_flags(out, mir_access_words, access->flags & ~left_out);
    mir_put_setting(out, " space=", access->space);
    mir_put_setting(out, " size=", access->size);
    if (!out->function)
        return;
    mir_put_setting(out, " alias=", access->alias_set);
    mir_put_setting(out, " object=", access->object);
    if (access->flags & MIR_ACCESS_OFFSET_KNOWN)
        mir_put_number(out, " offset=", access->offset);
    mir_put_setting(out, " extent=", access->extent);
    mir_put_setting(out, " align=", access->align);
    if (access->reference)
        mir_put_number(out, " reference=", reference_number(out, access->reference));
}

/* What follows the arguments. */
static void put_fields(mir_printer *out, const mir_expr *expr)
{
    if (expr->code == MIR_SUBREG || expr->code == MIR_CONST || expr->code == MIR_LABEL)
        mir_put_number(out, " ", expr->number);
    else
        mir_put_setting(out, " number=", expr->number);
    if (expr->span != (expr->code == MIR_SUBREG ? out->machine->word_size : 0))
        mir_put_number(out, " span=", expr->span);
    if (expr->code == MIR_MEM)
        put_access(out, expr->access);
    else if (expr->name && expr->code != MIR_SYMBOL && !mir_is_opaque(expr))
        mir_put_name(out, " name=", expr->name);
}

static bool put_short_leaf(mir_printer *out, const mir_expr *expr)
{
    bool plain = expr->mode == &mir_void_mode && !expr->name && !expr->span;
    if (expr->code == MIR_REG)
        put_reg(out, expr);
    else if (expr->code == MIR_BLOCK)
        mir_put_number(out, "bb", expr->number);
    else if (expr->code == MIR_CONST && plain)
        mir_put_number(out, "", expr->number);
    else if (expr->code == MIR_LABEL && plain && (uint64_t)expr->number <= UINT32_MAX)
        mir_put_number(out, "L", expr->number);
    else
        return false;
    return true;
}

void mir_put_expr(mir_printer *out, const char *before, const mir_expr *expr)
{
    mir_put(out, before);
    if (put_short_leaf(out, expr))
        return;
    mir_put_name(out, "(", mir_code_name(expr->code));
    if (expr->mode != &mir_void_mode)
        mir_put_mode(out, ":", expr->mode);
    if (expr->code == MIR_SYMBOL || mir_is_opaque(expr))
        mir_put_name(out, " ", expr->name ? expr->name : "");
    for (unsigned i = 0; i < expr->count; i++)
        mir_put_expr(out, " ", expr->args[i]);
    put_fields(out, expr);
    mir_put(out, ")");
}

void mir_put_note(mir_printer *out, const char *before, const mir_note *note)
{
    mir_put_name(out, before, note->name);
    if (note->value)
        mir_put_expr(out, " ", note->value);
}

const char *mir_show_expr(mir_arena *arena, const mir_machine *machine, const mir_expr *expr)
{
    mir_text text = {.arena = arena};
    mir_put_expr(&(mir_printer){.text = &text, .machine = machine}, "", expr);
    return text.bytes;
}

const char *mir_show_register(mir_arena *arena, const mir_machine *machine, uint32_t number)
{
    mir_text text = {.arena = arena};
    mir_put_register(&(mir_printer){.text = &text, .machine = machine}, "", number);
    return text.bytes;
}
