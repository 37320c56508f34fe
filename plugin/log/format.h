/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the plugin, which writes logs, and the tool, which reads them, agree on. docs/logs.md
   describes the records. */
#ifndef MIR_PLUGIN_LOG_FORMAT_H
#define MIR_PLUGIN_LOG_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#include "plugin/log/json.h"

/* The version that is written. Every earlier one is read too. */
enum { MIR_LOG_VERSION = 2 };
/* The first key of every record. Its value is the version. */
#define MIR_LOG_KEY "mirverify-log"
#define MIR_LOG_SUFFIX ".jsonl"
#define MIR_LOG_EVIDENCE "evidence"

/* Opens a record, with the two keys that every one starts with. */
mir_json mir_open_record(mir_arena *arena, const char *kind);

/* Records are UTF-8. This is the length of the character at `text`, or 0 if there is none. */
size_t mir_character_length(const char *text);

/* An `end` record lists the functions that were checked, as one string of these hashes. A clone,
   such as f.isra.0, has the hash of its original. */
enum { MIR_FUNCTION_HASH_DIGITS = 8 };
uint32_t mir_function_hash(const char *symbol);

#endif
