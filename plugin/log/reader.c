/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/reader.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin/log/format.h"
#include "tools/system.h"

/* After so many complaints about one file, the rest are only counted. */
enum { COMPLAINTS = 20 };

typedef struct log_file {
    log_reader *reader;
    record_address line_start;
    uint64_t line, complaints;
} log_file;

const char *text_of(const cJSON *record, const char *key, const char *otherwise)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(record, key));
    return text ? text : otherwise;
}

bool count_in(const cJSON *item, uint64_t *count)
{
    if (!cJSON_IsNumber(item) || !(item->valuedouble >= 0 && item->valuedouble <= UINT32_MAX))
        return false;
    *count = (uint64_t)item->valuedouble;
    return true;
}

uint64_t count_of(const cJSON *record, const char *key)
{
    uint64_t count = 0;
    return count_in(cJSON_GetObjectItemCaseSensitive(record, key), &count) ? count : 0;
}

bool flag_of(const cJSON *record, const char *key)
{
    return cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(record, key));
}

static bool is_utf8(const char *text, const char *end)
{
    unsigned char any = 0;
    for (const char *byte = text; byte < end; byte++)
        any |= (unsigned char)*byte;
    for (size_t length = 0; any >= 0x80 && text < end; text += length) {
        length = mir_character_length(text);
        if (!length)
            return false;
    }
    return true;
}

static void report_damage(log_file *file, ptrdiff_t column, const char *problem)
{
    file->reader->damaged++;
    if (++file->complaints <= COMPLAINTS)
        (void)fprintf(stderr, "%s:%ju:%td: %s\n", file->line_start.path, (uintmax_t)file->line,
                      column + 1, problem);
}

static void deliver(log_file *file, const cJSON *record, ptrdiff_t column)
{
    char refusal[100];
    const char *problem = refusal;
    uint64_t version = count_of(record, MIR_LOG_KEY);
    record_address address = {file->line_start.path, file->line_start.offset + column};
    if (version == MIR_LOG_VERSION)
        problem = file->reader->visit(file->reader->context, record, address);
    else if (version == 0)
        problem = "this is not a record of a mirverify log";
    else
        (void)snprintf(refusal, sizeof refusal,
                       "this record is in log format version %ju, and this release reads %d",
                       (uintmax_t)version, MIR_LOG_VERSION);
    if (problem)
        report_damage(file, column, problem);
}

/* A torn record has no newline, so the next writer's record follows it on the same line. The text
   that opens a record cannot occur inside one, where quotes are escaped. */
static void read_line(log_file *file, const char *line, const char *end)
{
    static const char opening[] = "{\"" MIR_LOG_KEY "\":";
    for (const char *at = line; at && (at += strspn(at, " \t\r\n")) < end;) {
        const char *next = NULL;
        mir_arena_mark mark = mir_arena_here(&json_arena);
        cJSON *record = cJSON_ParseWithLengthOpts(at, (size_t)(end - at), &next, false);
        if (cJSON_IsObject(record) && is_utf8(at, next)) {
            deliver(file, record, at - line);
        } else {
            report_damage(file, at - line, "a torn or damaged record");
            next = memmem(at + 1, (size_t)(end - at - 1), opening, strlen(opening));
        }
        mir_arena_release(&json_arena, mark);
        at = next;
    }
}

static void report_unreadable(log_reader *reader, const char *path, int cause)
{
    complain("%s: %s", path, strerror(cause));
    reader->damaged++;
}

static void read_file(log_reader *reader, const char *path)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        report_unreadable(reader, path, errno);
        return;
    }
    log_file file = {.reader = reader, .line_start.path = path};
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stream)) > 0;) {
        file.line++;
        read_line(&file, line, line + length);
        file.line_start.offset += length;
    }
    if (!feof(stream))
        report_unreadable(reader, path, errno);
    if (file.complaints > COMPLAINTS)
        complain("%s: %ju more damaged records", path, (uintmax_t)(file.complaints - COMPLAINTS));
    free(line);
    (void)fclose(stream);
}

static bool is_log_name(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, MIR_LOG_SUFFIX) == 0;
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static void read_entry(log_reader *reader, const FTSENT *entry)
{
    bool is_named = entry->fts_level == FTS_ROOTLEVEL || is_log_name(entry->fts_name);
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
        report_unreadable(reader, entry->fts_path, entry->fts_errno);
    } else if (strcmp(entry->fts_name, MIR_LOG_LOSS_MARKER) == 0) {
        complain("%s: some records could not be written, so this log is incomplete",
                 entry->fts_path);
        reader->incomplete++;
    } else if (is_named && entry->fts_info == FTS_F) {
        read_file(reader, entry->fts_path);
    } else if (is_named && (entry->fts_info == FTS_DEFAULT || entry->fts_info == FTS_SLNONE)) {
        complain("%s: not a regular file", entry->fts_path);
        reader->damaged++;
    }
}

bool read_logs(log_reader *reader, const char *path)
{
    char *const roots[] = {(char *)path, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    const FTSENT *entry = tree ? fts_read(tree) : NULL;
    bool exists = entry && entry->fts_info != FTS_NS;
    if (!exists)
        complain("%s: %s", path, strerror(entry ? entry->fts_errno : errno));
    for (; exists && entry; entry = fts_read(tree))
        read_entry(reader, entry);
    if (tree)
        (void)fts_close(tree);
    return exists;
}

cJSON *read_record_again(record_address address)
{
    FILE *stream = fopen(address.path, "rbe");
    if (!stream)
        return NULL;
    char *line = NULL;
    size_t capacity = 0;
    bool found =
        fseeko(stream, address.offset, SEEK_SET) == 0 && getline(&line, &capacity, stream) > 0;
    cJSON *record = found ? cJSON_Parse(line) : NULL;
    free(line);
    (void)fclose(stream);
    return record;
}
