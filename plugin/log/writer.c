/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "plugin/log/files.h"
#include "plugin/log/format.h"
#include "plugin/log/loss.h"

const char *mir_find_package(mir_arena *arena, const char *directory)
{
    const char *rpm_package = getenv("RPM_PACKAGE_NAME");
    if (rpm_package)
        return rpm_package;
    char *folder = mir_format(arena, "%s", directory);
    for (char *end = folder + strlen(folder); end && end > folder; end = strrchr(folder, '/')) {
        *end = '\0';
        FILE *changelog = fopen(mir_format(arena, "%s/debian/changelog", folder), "re");
        if (!changelog)
            continue;
        char line[256];
        bool read = fgets(line, sizeof line, changelog) != NULL;
        (void)fclose(changelog);
        if (read && strstr(line, " ("))
            return mir_format(arena, "%.*s", (int)strcspn(line, " "), line);
    }
    return NULL;
}

static const char *choose_package(mir_arena *arena, const mir_log *log)
{
    const char *package = log->settings->package;
    if (!package)
        package = mir_find_package(arena, log->directory);
    if (!package && log->run)
        package = mir_format(arena, "%.*s", (int)sizeof log->run->package, log->run->package);
    return package ? package : log->directory;
}

/* A file for each host and user: appending is not atomic across a network, and one user may not
   write another's file. The system call gives the real answer under fakeroot. */
const char *mir_log_file_stem(mir_arena *arena)
{
    struct utsname system = {0};
    (void)uname(&system);
    for (char *slash; (slash = strchr(system.nodename, '/'));)
        *slash = '_';
    return mir_format(arena, "%s-%u", system.nodename, (unsigned)syscall(SYS_geteuid));
}

void mir_open_log(mir_log *log, mir_arena *arena, const mir_settings *settings,
                  const mir_compile *compile)
{
    char directory[PATH_MAX];
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    /* Containers share host names and process IDs, and a reproducible build may stop the clock. */
    uint64_t nonce = (uint64_t)now.tv_nsec;
    (void)syscall(SYS_getrandom, &nonce, sizeof nonce, 0);

    *log = (mir_log){.settings = settings, .compile = *compile};
    log->file_stem = mir_log_file_stem(arena);
    int host_length = (int)(strrchr(log->file_stem, '-') - log->file_stem);
    log->id = mir_format(arena, "%.*s-%llx%012llx-%ld", host_length, log->file_stem,
                         (long long)now.tv_sec, nonce & 0xffffffffffffULL, (long)getpid());
    log->directory = mir_format(arena, "%s", getcwd(directory, sizeof directory) ? directory : ".");
    const char *run_folder = getenv(MIR_RUN_VARIABLE);
    log->run = run_folder ? mir_map_run_state(run_folder) : NULL;
    if (log->run)
        log->run_log = mir_format(arena, "%s/" MIR_RUN_LOG, run_folder);
    log->package = choose_package(arena, log);
}

mir_json mir_begin_record(const mir_log *log, mir_arena *arena, const char *kind)
{
    mir_json record = mir_open_record(arena, kind);
    mir_json_string(&record, "compile", log->id);
    mir_json_string(&record, "package", log->package);
    mir_json_string(&record, "compiler", log->compile.compiler);
    mir_json_string(&record, "target", log->compile.target);
    mir_json_string(&record, "source", log->compile.source);
    mir_json_string(&record, "directory", log->directory);
    mir_json_string(&record, "from", log->settings->from ? log->settings->from : MIR_DEFAULT_FROM);
    return record;
}

/* The value of a macro may be a key or a password, and a kept source has no need of it. */
static void add_command_words(mir_json *record, const char *const *words)
{
    mir_json_open(record, "command", '[');
    for (const char *previous = ""; *words; previous = *words++) {
        const char *word = *words;
        bool is_long = strncmp(word, "--define-macro=", strlen("--define-macro=")) == 0;
        if (is_long)
            word = mir_format(record->arena, "-D%s", strchr(word, '=') + 1);
        if (strncmp(word, "-D", 2) == 0 || strcmp(previous, "-D") == 0 ||
            strcmp(previous, "--define-macro") == 0)
            word = mir_format(record->arena, "%.*s", (int)strcspn(word, "= \t"), word);
        mir_json_string(record, NULL, word);
    }
    mir_json_close(record, ']');
}

void mir_add_command(const mir_log *log, mir_json *record)
{
    mir_json_string(record, "driver", getenv("COLLECT_GCC"));
    if (log->compile.command)
        add_command_words(record, log->compile.command);
    if (*log->settings->log != '/')
        mir_json_string(record, "relative-log", log->settings->log);
}

static void tell_of_loss(const mir_settings *settings, mir_arena *arena, const char *cause)
{
    bool marked = mir_mark_loss(settings->log);
    if (settings->log_failures) {
        const char *line = mir_format(arena, "%s\n", cause);
        (void)mir_write_file(settings->log_failures, MIR_APPEND, line, strlen(line));
    }
    if (!settings->quiet || !marked)
        (void)fprintf(stderr, "mirverify: cannot write the log in '%s': %s\n", settings->log,
                      cause);
}

static bool append_line(const mir_log *log, const char *folder, mir_json *record, bool is_private)
{
    mir_json_close(record, '}');
    mir_json_close(record, '\n');
    const char *path = mir_format(record->arena, "%s/%s%s" MIR_LOG_SUFFIX, folder, log->file_stem,
                                  is_private ? ".private" : "");
    return mir_write_file(path, MIR_APPEND | (is_private ? MIR_PRIVATE : 0), record->text.items,
                          record->text.count);
}

/* The run counts each record before it is written, and so knows of every one that is lost. */
static void append_to_run(const mir_log *log, const mir_json *record, bool is_private)
{
    mir_json copy = *record;
    mir_json_string(&copy, "run",
                    mir_format(record->arena, "%.*s", (int)sizeof log->run->id, log->run->id));
    __atomic_fetch_add(&log->run->records, 1, __ATOMIC_SEQ_CST);
    if (!append_line(log, log->run_log, &copy, is_private))
        log->run->write_error = errno;
}

void mir_append_record(mir_log *log, mir_json *record, bool is_private)
{
    const char *folder = log->settings->log;
    if (log->run)
        append_to_run(log, record, is_private);
    if (log->run && strcmp(folder, log->run_log) == 0)
        return;
    if (mir_make_folders(folder) && append_line(log, folder, record, is_private))
        return;
    if (!log->failed)
        tell_of_loss(log->settings, record->arena,
                     mir_format(record->arena, "%s", strerror(errno)));
    log->failed = true;
}
