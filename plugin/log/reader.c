/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/reader.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "plugin/log/format.h"
#include "plugin/log/loss.h"

/* After so many complaints about one file, the rest are only counted. */
enum { COMPLAINTS = 20 };

typedef struct log_file {
    log_reader *reader;
    record_address line_start;
    uint64_t line, records, complaints;
    char package[256]; /* Of the last record. */
} log_file;

const char *text_of(const cJSON *record, const char *key, const char *otherwise)
{
    const char *text = cJSON_GetStringValue(member(record, key));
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
    return count_in(member(record, key), &count) ? count : 0;
}

bool flag_of(const cJSON *record, const char *key)
{
    return cJSON_IsTrue(member(record, key));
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

static void report_trouble(const log_reader *reader, log_trouble trouble, const char *path,
                           const char *package)
{
    if (reader->visit_trouble)
        reader->visit_trouble(reader->context, trouble, path, package);
}

static void report_damage(log_file *file, ptrdiff_t column, const char *problem)
{
    const char *path = file->line_start.path;
    report_trouble(file->reader, LOG_DAMAGED, path, *file->package ? file->package : NULL);
    if (++file->complaints <= COMPLAINTS && !file->reader->is_silent)
        (void)fprintf(stderr, "%s:%ju:%td: %s\n", path, (uintmax_t)file->line, column + 1, problem);
}

static void deliver(log_file *file, const cJSON *record, ptrdiff_t column)
{
    char refusal[100];
    const char *problem = refusal;
    uint64_t version = count_of(record, MIR_LOG_KEY);
    record_address address = {file->line_start.path, file->line_start.offset + column};
    const char *package = text_of(record, "package", "");
    if (strlen(package) < sizeof file->package)
        stpcpy(file->package, package);
    file->records++;
    if (version == 0)
        problem = "this is not a record of a mirverify log";
    else if (version <= MIR_LOG_VERSION)
        problem = file->reader->visit(file->reader->context, record, address);
    else
        (void)snprintf(refusal, sizeof refusal,
                       "this record is in log format version %ju, and this release reads 1 to %d",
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
        mir_arena_mark mark = mir_arena_here(file->reader->json_arena);
        cJSON *record = cJSON_ParseWithLengthOpts(at, (size_t)(end - at), &next, false);
        if (cJSON_IsObject(record) && is_utf8(at, next)) {
            deliver(file, record, at - line);
        } else {
            report_damage(file, at - line, "a torn or damaged record");
            next = memmem(at + 1, (size_t)(end - at - 1), opening, strlen(opening));
        }
        mir_arena_release(file->reader->json_arena, mark);
        at = next;
    }
}

static void complain_of(const log_reader *reader, const char *path, const char *problem)
{
    if (!reader->is_silent)
        (void)fprintf(stderr, "mirverify: %s: %s\n", path, problem);
}

static void report_unreadable(const log_reader *reader, const char *path, const char *problem)
{
    complain_of(reader, path, problem);
    report_trouble(reader, LOG_UNREADABLE, path, NULL);
}

static void read_file(log_reader *reader, const char *path)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        report_unreadable(reader, path, strerror(errno));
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
        report_unreadable(reader, path, strerror(errno));
    else if (!file.records && !file.complaints)
        report_trouble(reader, LOG_EMPTY, path, NULL);
    if (file.complaints > COMPLAINTS)
        complain_of(reader, path,
                    mir_format(reader->arena, "%ju more damaged records",
                               (uintmax_t)(file.complaints - COMPLAINTS)));
    free(line);
    (void)fclose(stream);
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static uint64_t folder_key(const struct stat *status)
{
    return mir_mix(status->st_dev, status->st_ino);
}

bool has_read_folder(const log_reader *reader, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && mir_map_get(&reader->folders, folder_key(&status)).number;
}

/* A folder's `fts_number` is the count of log files before it, and its `fts_pointer` is set once it
   is known to have an entry. */
static void enter_folder(log_reader *reader, FTSENT *folder)
{
    char mark[MIR_OUTSIDE_MARK_SIZE];
    folder->fts_number = (long)reader->files;
    mir_map_at(reader->arena, &reader->folders, folder_key(folder->fts_statp))->number = 1;
    if (mir_find_outside_mark(folder->fts_path, mark))
        report_trouble(reader, LOG_MARKED,
                       mir_format(reader->arena, "%s, as %s marks", folder->fts_path, mark), NULL);
}

/* Logs are expected in a folder that is named, in an empty one just below it, which stands for a
   package, and beside evidence. */
static void leave_folder(const log_reader *reader, const FTSENT *folder)
{
    if ((long)reader->files != folder->fts_number)
        return;
    bool is_evidence = strcmp(folder->fts_name, MIR_LOG_EVIDENCE) == 0;
    bool is_empty = !folder->fts_pointer && *folder->fts_name != '.' && !is_evidence;
    struct stat status;
    const char *evidence = mir_format(reader->json_arena, "%s/" MIR_LOG_EVIDENCE, folder->fts_path);
    if (folder->fts_level == FTS_ROOTLEVEL ||
        (folder->fts_level == FTS_ROOTLEVEL + 1 && is_empty) || stat(evidence, &status) == 0)
        report_trouble(reader, LOG_EMPTY, folder->fts_path, NULL);
}

/* Evidence that another user keeps private hides no record. */
static bool is_in_evidence(const FTSENT *entry)
{
    return entry->fts_level > FTS_ROOTLEVEL + 1 &&
           strcmp(entry->fts_parent->fts_name, MIR_LOG_EVIDENCE) == 0;
}

/* An archive just below a named folder stands for a package, unless it is unpacked beside itself.
 */
static bool is_packed_log(const log_reader *reader, const FTSENT *entry)
{
    const char *name = entry->fts_name;
    if (fnmatch("*" MIR_LOG_SUFFIX ".@(gz|bz2|xz|zst|lz4)", name, FNM_EXTMATCH) == 0)
        return true;
    if (entry->fts_level != FTS_ROOTLEVEL + 1 ||
        fnmatch("*.@(tar|tar.*|tgz|zip)", name, FNM_EXTMATCH) != 0)
        return false;
    const char *tar = strstr(name, ".tar");
    int stem = entry->fts_pathlen - (int)strlen(tar ? tar : strrchr(name, '.'));
    struct stat status;
    return stat(mir_format(reader->json_arena, "%.*s", stem, entry->fts_path), &status) != 0;
}

static void read_entry(log_reader *reader, FTSENT *entry)
{
    const char *name = entry->fts_name;
    int kind = entry->fts_info;
    bool is_log = entry->fts_level == FTS_ROOTLEVEL || fnmatch("*" MIR_LOG_SUFFIX, name, 0) == 0;
    entry->fts_parent->fts_pointer = entry->fts_parent;
    if (kind == FTS_D) {
        enter_folder(reader, entry);
    } else if (kind == FTS_DP) {
        leave_folder(reader, entry);
    } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
        if (!is_in_evidence(entry))
            report_unreadable(reader, entry->fts_path, strerror(entry->fts_errno));
    } else if (kind == FTS_SLNONE) {
        report_unreadable(reader, entry->fts_path, "a link that leads nowhere");
    } else if (strcmp(name, MIR_LOSS_MARK) == 0) {
        report_trouble(reader, LOG_MARKED, entry->fts_path, NULL);
    } else if (kind == FTS_F && is_packed_log(reader, entry)) {
        report_unreadable(reader, entry->fts_path, "a compressed log or an archive; unpack it");
    } else if (is_log && kind == FTS_F) {
        reader->files++;
        read_file(reader, entry->fts_path);
    } else if (is_log && kind != FTS_DC) {
        report_unreadable(reader, entry->fts_path, "not a regular file");
    }
}

bool read_logs(log_reader *reader, const char *path)
{
    char *const roots[] = {(char *)path, NULL};
    int links = reader->ignores_links ? FTS_PHYSICAL | FTS_COMFOLLOW : FTS_LOGICAL;
    FTS *tree = fts_open(roots, links | FTS_NOCHDIR, by_name);
    FTSENT *entry = tree ? fts_read(tree) : NULL;
    bool exists = entry && entry->fts_info != FTS_NS;
    if (!exists)
        complain_of(reader, path, strerror(entry ? entry->fts_errno : errno));
    for (; exists && entry; entry = fts_read(tree)) {
        mir_arena_mark mark = mir_arena_here(reader->json_arena);
        read_entry(reader, entry);
        mir_arena_release(reader->json_arena, mark);
    }
    if (tree)
        (void)fts_close(tree);
    return exists;
}

const char *folder_of(mir_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? mir_format(arena, "%.*s", (int)(slash - path), path) : ".";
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
