/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads names, strings and numbers, and words the errors. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/text/parser.h"

enum { LONGEST_QUOTED = 60 };

void mir_fail_at(mir_parser *in, mir_position position, const char *format, ...)
{
    char *error = in->source->error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error, sizeof in->source->error, format, arguments);
    va_end(arguments);
    /* A name from the file must not be able to break the line or steer a terminal. */
    for (; *error; error++)
        if (*error < ' ' || *error > '~')
            *error = '?';
    in->source->error_position = position;
    longjmp(*in->escape, 1);
}

static int quoted_length(mir_span word)
{
    return word.length < LONGEST_QUOTED ? (int)word.length : LONGEST_QUOTED;
}

void mir_fail_expecting(mir_parser *in, const char *what)
{
    const char *at = mir_here(in);
    unsigned char byte = (unsigned char)*at;
    if (at == in->cursor.end)
        MIR_FAIL(in, at, "expected %s, but the file is cut short", what);
    if (byte && mir_at_line_end(in))
        MIR_FAIL(in, at, "expected %s before the end of the line", what);
    if (byte < ' ' || byte > '~')
        MIR_FAIL(in, at, "expected %s, found the byte 0x%02x", what, byte);
    mir_span word = mir_read_word(in);
    MIR_FAIL(in, at, "expected %s, found '%.*s'", what, word.length ? quoted_length(word) : 1, at);
}

void mir_fail_unknown(mir_parser *in, const char *at, const char *what, mir_span word,
                      const mir_word *valid)
{
    if (word.length == 0 && in->cursor.at == at)
        mir_fail_expecting(in, mir_format(in->arena, "the %s", what));
    if (in->cursor.at == in->cursor.end)
        MIR_FAIL(in, at, "the file is cut short in the middle of the %s", what);
    const char *choices = "";
    for (const mir_word *choice = valid; choice && choice->text; choice++)
        choices = mir_format(in->arena, "%s%s%s", choices,
                             choice == valid ? "; the valid ones are " : ", ", choice->text);
    MIR_FAIL(in, at, "unknown %s '%.*s'%s", what, quoted_length(word), word.text, choices);
}

void mir_expect(mir_parser *in, char byte)
{
    if (!mir_accept(in, byte))
        mir_fail_expecting(in, (const char[]){'\'', byte, '\'', '\0'});
}

bool mir_accept_word(mir_parser *in, const char *word)
{
    const char *at = mir_here(in);
    while (*word && *word == *at)
        word++, at++;
    if (*word || mir_name_bytes[(unsigned char)*at])
        return false;
    in->cursor.at = at;
    return true;
}

bool mir_skip_empty_lines(mir_parser *in)
{
    mir_cursor *cursor = &in->cursor;
    while (mir_at_line_end(in)) {
        if (*cursor->at != '\n')
            cursor->at += strcspn(cursor->at, "\n");
        if (cursor->at == cursor->end)
            return false;
        if (*cursor->at == '\0')
            MIR_FAIL(in, cursor->at, "the file holds a NUL byte; it must be UTF-8 text");
        cursor->line_start = ++cursor->at;
        cursor->line++;
    }
    return true;
}

/* 16 if it is no digit. */
static unsigned digit_value(char byte)
{
    if (mir_is_digit(byte))
        return (unsigned)(byte - '0');
    unsigned letter = (unsigned)(byte | 0x20) - 'a';
    return letter < 6 ? letter + 10 : 16;
}

static char read_escape(mir_parser *in)
{
    const char *at = in->cursor.at++;
    if (*at == 'n' || *at == 't')
        return *at == 'n' ? '\n' : '\t';
    if (*at == '"' || *at == '\\')
        return *at;
    if (*at != 'x' || digit_value(at[1]) == 16 || digit_value(at[2]) == 16)
        MIR_FAIL(in, at - 1, "a string's escapes are \\\\, \\\", \\n, \\t and \\xHH");
    unsigned byte = digit_value(at[1]) * 16 + digit_value(at[2]);
    if (byte == 0)
        MIR_FAIL(in, at - 1, "a string cannot hold a NUL");
    in->cursor.at += 2;
    return (char)byte;
}

static mir_span read_string(mir_parser *in)
{
    const char *start = in->cursor.at;
    size_t plain = strcspn(start, "\"\\\n");
    if (start[plain] == '"') {
        in->cursor.at += plain + 1;
        return (mir_span){start, plain};
    }
    in->string.count = 0;
    while (!mir_accept_joined(in, '"')) {
        char byte = *in->cursor.at++;
        if (byte == '\n' || byte == '\0')
            MIR_FAIL(in, start - 1, "this string has no closing quote");
        if (byte == '\\')
            byte = read_escape(in);
        *MIR_PUSH(in->arena, &in->string) = byte;
    }
    return (mir_span){in->string.items, in->string.count};
}

mir_span mir_read_name(mir_parser *in, const char *what)
{
    mir_span word = mir_read_word(in);
    if (word.length)
        return word;
    if (!mir_accept_joined(in, '"'))
        mir_fail_expecting(in, what);
    return read_string(in);
}

const char *mir_read_interned(mir_parser *in, const char *what)
{
    mir_span name = mir_read_name(in, what);
    return mir_intern(in->pool, name.text, name.length);
}

uint32_t mir_read_listed(mir_parser *in, const mir_word *table, const char *what)
{
    mir_span word = mir_read_word(in);
    const mir_word *found = mir_find_word(table, word.text, word.length);
    if (!found)
        mir_fail_unknown(in, word.text, what, word, table);
    return found->value;
}

/* A number with all 64 bits in range may be written unsigned. */
static __attribute__((noinline)) int64_t read_any_number(mir_parser *in, const char *what,
                                                         int64_t least, int64_t most)
{
    const char *start = mir_here(in);
    bool negative = *start == '-';
    const char *at = start + negative;
    unsigned base = at[0] == '0' && at[1] == 'x' ? 16 : 10;
    const char *digits = at += base == 16 ? 2 : 0;
    uint64_t size = 0;
    bool overflow = false;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++)
        overflow |=
            __builtin_mul_overflow(size, base, &size) || __builtin_add_overflow(size, digit, &size);
    if (at == digits || mir_name_bytes[(unsigned char)*at])
        mir_fail_expecting(in, what);
    int64_t number = (int64_t)(negative ? 0 - size : size);
    overflow |= negative ? number > 0 : number < 0 && least != INT64_MIN;
    if (overflow || number < least || number > most)
        MIR_FAIL(in, start, "%s must be from %" PRId64 " to %" PRId64, what, least, most);
    in->cursor.at = at;
    return number;
}

/* Nearly every number is a few decimal digits. */
int64_t mir_read_number(mir_parser *in, const char *what, int64_t least, int64_t most)
{
    enum { SAFE_DIGITS = 18 };
    const char *start = mir_here(in);
    const char *at = start;
    uint64_t number = 0;
    for (; mir_is_digit(*at); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (at == start || at - start > SAFE_DIGITS || mir_name_bytes[(unsigned char)*at] ||
        (int64_t)number < least || (int64_t)number > most)
        return read_any_number(in, what, least, most);
    in->cursor.at = at;
    return (int64_t)number;
}

uint32_t mir_read_unsigned(mir_parser *in, const char *what)
{
    return (uint32_t)mir_read_number(in, what, 0, UINT32_MAX);
}

int64_t mir_read_setting(mir_parser *in, int64_t least, int64_t most)
{
    mir_expect(in, '=');
    return mir_read_number(in, "a setting's number", least, most);
}

uint32_t mir_read_alignment(mir_parser *in)
{
    const char *at = in->cursor.at;
    uint32_t bytes = (uint32_t)mir_read_setting(in, 1, UINT32_MAX);
    if (bytes & (bytes - 1))
        MIR_FAIL(in, at, "an alignment must be a power of two");
    return bytes;
}

uint32_t mir_read_block_id(mir_parser *in)
{
    if (!mir_at_block_name(mir_here(in)))
        mir_fail_expecting(in, "a block such as 'bb2'");
    in->cursor.at += 2;
    return (uint32_t)mir_read_number(in, "a block's number", 0, UINT32_MAX - 1);
}

mir_location mir_read_location(mir_parser *in)
{
    mir_location location = {.file = in->function->location.file};
    if (*mir_here(in) == '"') {
        location.file = mir_read_interned(in, "a file name");
        mir_expect(in, ':');
    }
    if (!location.file)
        mir_fail_expecting(in, "a file name in quotes, since the function has no location");
    location.line = mir_read_unsigned(in, "a line number");
    mir_expect(in, ':');
    location.column = mir_read_unsigned(in, "a column number");
    return location;
}
