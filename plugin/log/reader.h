/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the records of logs, one at a time. A damaged record is reported on standard error with
   its file and line, and the rest are still read. */
#ifndef MIR_PLUGIN_LOG_READER_H
#define MIR_PLUGIN_LOG_READER_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Where a record is, so that it can be read again instead of being kept. */
typedef struct record_address {
    const char *path;
    off_t offset;
} record_address;

typedef struct log_reader {
    /* The record and the path last for the call. Returns null, or what is wrong with the record. */
    const char *(*visit)(void *context, const cJSON *record, record_address address);
    void *context;
    uint64_t damaged;    /* Records, and files that could not be read. */
    uint64_t incomplete; /* Folders in which a writer marked a loss. */
} log_reader;

/* Reads a log file, or all those under a folder. False, with a message, if there is no such thing.
 */
bool read_logs(log_reader *reader, const char *path);

/* Null if the file has changed. */
cJSON *read_record_again(record_address address);

/* A string member, or `otherwise`. */
const char *text_of(const cJSON *record, const char *key, const char *otherwise);
/* False if it is not a count. */
bool count_in(const cJSON *item, uint64_t *count);
/* A member that is a count, or 0. */
uint64_t count_of(const cJSON *record, const char *key);
bool flag_of(const cJSON *record, const char *key);

#endif
