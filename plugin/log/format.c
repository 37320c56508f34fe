/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/format.h"

#include "core/support/map.h"

mir_json mir_open_record(mir_arena *arena, const char *kind)
{
    mir_json record = {.arena = arena};
    mir_json_open(&record, NULL, '{');
    mir_json_number(&record, MIR_LOG_KEY, MIR_LOG_VERSION);
    mir_json_string(&record, "record", kind);
    return record;
}

uint32_t mir_function_hash(const char *symbol)
{
    return (uint32_t)mir_hash_text(symbol, strcspn(symbol, "."));
}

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
