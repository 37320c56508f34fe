/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the records of logs, one at a time, in any version of the format. A damaged record is named
   on standard error with its file and line, and the rest are still read. Only the tool links this
   file, which needs cJSON. */
#ifndef MIR_PLUGIN_LOG_READER_H
#define MIR_PLUGIN_LOG_READER_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "core/support/map.h"

/* Where a record is, so that it can be read again instead of being kept. */
typedef struct record_address {
    const char *path;
    off_t offset;
} record_address;

typedef enum log_trouble {
    LOG_DAMAGED,    /* A record. */
    LOG_UNREADABLE, /* A file or a folder. */
    LOG_MARKED,     /* A writer marked a loss: see loss.h. */
    LOG_EMPTY,      /* A file or a folder should hold records, and has none. */
} log_trouble;

typedef struct log_reader {
    mir_arena *arena;
    mir_arena *json_arena; /* Where cJSON allocates. Each record is released after its visit. */
    /* The record and the path last for the call. Returns null, or what is wrong with the record. */
    const char *(*visit)(void *context, const cJSON *record, record_address address);
    /* It may be null. `package` is that of the last record in the same file, or null. */
    void (*visit_trouble)(void *context, log_trouble trouble, const char *path,
                          const char *package);
    void *context;
    bool is_silent;
    bool ignores_links; /* Those below the path that is given. */
    uint64_t files;
    mir_map folders; /* Those that were read, by device and inode. */
} log_reader;

/* Reads a log file, or all those under a folder. False, with a message, if there is no such thing.
 */
bool read_logs(log_reader *reader, const char *path);

bool has_read_folder(const log_reader *reader, const char *path);

/* The folder of a log file, from which the paths in its records start. */
const char *folder_of(mir_arena *arena, const char *path);

/* Null if the file has changed. */
cJSON *read_record_again(record_address address);

static inline const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* A string member, or `otherwise`. */
const char *text_of(const cJSON *record, const char *key, const char *otherwise);
/* False if it is not a count. */
bool count_in(const cJSON *item, uint64_t *count);
/* A member that is a count, or 0. */
uint64_t count_of(const cJSON *record, const char *key);
bool flag_of(const cJSON *record, const char *key);

#endif
