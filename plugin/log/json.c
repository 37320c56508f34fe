/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/json.h"

#include <inttypes.h>

#include "plugin/log/format.h"

static void put(mir_json *json, char byte)
{
    *MIR_PUSH(json->arena, &json->text) = byte;
}

static void put_text(mir_json *json, const char *text)
{
    while (*text)
        put(json, *text++);
}

const char *mir_as_logged(mir_arena *arena, const char *text)
{
    mir_json valid = {.arena = arena};
    while (*text) {
        size_t length = mir_character_length(text);
        if (!length)
            put_text(&valid, mir_format(arena, "\\x%02x", (unsigned char)*text++));
        for (; length; length--)
            put(&valid, *text++);
    }
    put(&valid, '\0');
    return valid.text.items;
}

static void put_string(mir_json *json, const char *text)
{
    put(json, '"');
    for (text = mir_as_logged(json->arena, text); *text; text++) {
        if ((unsigned char)*text < ' ') {
            put_text(json, mir_format(json->arena, "\\u%04x", *text));
            continue;
        }
        if (*text == '"' || *text == '\\')
            put(json, '\\');
        put(json, *text);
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

void mir_json_true(mir_json *json, const char *key)
{
    begin_value(json, key);
    put_text(json, "true");
}

void mir_json_strings(mir_json *json, const char *key, const char *const *values)
{
    mir_json_open(json, key, '[');
    while (*values)
        mir_json_string(json, NULL, *values++);
    mir_json_close(json, ']');
}
