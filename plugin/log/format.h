/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the plugin, which writes logs, and the tool, which reads them, agree on. docs/logs.md
   describes the records. */
#ifndef MIR_PLUGIN_LOG_FORMAT_H
#define MIR_PLUGIN_LOG_FORMAT_H

#include <stddef.h>

enum { MIR_LOG_VERSION = 1 };
/* The first key of every record. Its value is the version. */
#define MIR_LOG_KEY "mirverify-log"
#define MIR_LOG_SUFFIX ".jsonl"
/* An empty file, which even a full disk has room for, that marks a log as incomplete. */
#define MIR_LOG_LOSS_MARKER "records-lost"

/* Records are UTF-8. This is the length of the character at `text`, or 0 if there is none. */
size_t mir_character_length(const char *text);

#endif
