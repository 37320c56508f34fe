/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes JSON inside the compiler, where no library may be linked. The result is one line of
   valid UTF-8: a byte of a string that is not part of a character is written as the text \xNN. */
#ifndef MIR_PLUGIN_LOG_JSON_H
#define MIR_PLUGIN_LOG_JSON_H

#include <stdbool.h>
#include <stdint.h>

#include "core/support/arena.h"

typedef struct mir_json {
    mir_arena *arena;
    MIR_LIST(char) text;
} mir_json;

/* The string as a reader of the log will get it. */
const char *mir_as_logged(mir_arena *arena, const char *text);

/* `key` is null for an element of an array, and for the outermost value. */
void mir_json_open(mir_json *json, const char *key, char bracket);
/* A bracket, or the newline that ends the line. */
void mir_json_close(mir_json *json, char bracket);
/* Writes nothing if `value` is null. */
void mir_json_string(mir_json *json, const char *key, const char *value);
void mir_json_number(mir_json *json, const char *key, uint64_t value);
void mir_json_true(mir_json *json, const char *key);
/* `values` ends with null. */
void mir_json_strings(mir_json *json, const char *key, const char *const *values);

#endif
