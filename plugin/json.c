/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/json.h"

#include <inttypes.h>

size_t mir_character_length(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static void put(mir_json *json, char byte)
{
    *MIR_PUSH(json->arena, &json->text) = byte;
}

static void put_text(mir_json *json, const char *text)
{
    while (*text)
        put(json, *text++);
}

static void put_string(mir_json *json, const char *text)
{
    put(json, '"');
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        size_t length = mir_character_length(text);
        if (!length || byte < ' ') {
            put_text(json, mir_format(json->arena, length ? "\\u%04x" : "\\\\x%02x", byte));
            text++;
            continue;
        }
        if (byte == '"' || byte == '\\')
            put(json, '\\');
        while (length--)
            put(json, *text++);
    }
    put(json, '"');
}

static void begin_value(mir_json *json, const char *key)
{
    if (json->text.count && !strchr("{[", json->text.items[json->text.count - 1]))
        put(json, ',');
    if (key) {
        put_string(json, key);
        put(json, ':');
    }
}

void mir_json_open(mir_json *json, const char *key, char bracket)
{
    begin_value(json, key);
    put(json, bracket);
}

void mir_json_close(mir_json *json, char bracket)
{
    put(json, bracket);
}

void mir_json_string(mir_json *json, const char *key, const char *value)
{
    if (!value)
        return;
    begin_value(json, key);
    put_string(json, value);
}

void mir_json_number(mir_json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    put_text(json, mir_format(json->arena, "%" PRIu64, value));
}

void mir_json_strings(mir_json *json, const char *key, const char *const *values)
{
    mir_json_open(json, key, '[');
    while (*values)
        mir_json_string(json, NULL, *values++);
    mir_json_close(json, ']');
}
