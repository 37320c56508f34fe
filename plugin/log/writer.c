/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/writer.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "plugin/log/format.h"
#include "plugin/log/files.h"

/* The first word of the nearest debian/changelog at or above `directory`, or null. */
static const char *debian_package(mir_arena *arena, const char *directory)
{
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

static const char *find_package(mir_arena *arena, const mir_log *log)
{
    const char *package = log->settings->package;
    if (!package)
        package = getenv("RPM_PACKAGE_NAME");
    if (!package)
        package = debian_package(arena, log->directory);
    return package ? package : log->directory;
}

void mir_open_log(mir_log *log, mir_arena *arena, const mir_settings *settings,
                  const mir_compile *compile)
{
    char directory[PATH_MAX];
    struct utsname system = {0};
    struct timespec now = {0};
    (void)uname(&system);
    (void)clock_gettime(CLOCK_REALTIME, &now);
    for (char *slash; (slash = strchr(system.nodename, '/'));)
        *slash = '_';

    *log = (mir_log){.settings = settings, .compile = *compile};
    /* A file for each host and user: appending is not atomic across a network, and one user may
       not write another's file. */
    log->path = mir_format(arena, "%s/%s-%u" MIR_LOG_SUFFIX, settings->log, system.nodename,
                           (unsigned)geteuid());
    log->id = mir_format(arena, "%s-%llx%08lx-%ld", system.nodename, (long long)now.tv_sec,
                         (long)now.tv_nsec, (long)getpid());
    log->directory = mir_format(arena, "%s", getcwd(directory, sizeof directory) ? directory : ".");
    log->package = find_package(arena, log);
}

mir_json mir_begin_record(const mir_log *log, mir_arena *arena, const char *kind)
{
    mir_json record = {.arena = arena};
    mir_json_open(&record, NULL, '{');
    mir_json_number(&record, MIR_LOG_KEY, MIR_LOG_VERSION);
    mir_json_string(&record, "record", kind);
    mir_json_string(&record, "compile", log->id);
    mir_json_string(&record, "package", log->package);
    mir_json_string(&record, "compiler", log->compile.compiler);
    mir_json_string(&record, "target", log->compile.target);
    mir_json_string(&record, "source", log->compile.source);
    return record;
}

void mir_add_command(const mir_log *log, mir_json *record)
{
    mir_json_string(record, "directory", log->directory);
    mir_json_string(record, "driver", getenv("COLLECT_GCC"));
    if (log->compile.command)
        mir_json_strings(record, "command", log->compile.command);
}

static void tell_of_loss(const mir_settings *settings, mir_arena *arena, const char *cause)
{
    (void)mir_write_file(mir_format(arena, "%s/" MIR_LOG_LOSS_MARKER, settings->log), MIR_APPEND,
                         "", 0);
    if (settings->log_failures) {
        const char *line = mir_format(arena, "%s\n", cause);
        (void)mir_write_file(settings->log_failures, MIR_APPEND, line, strlen(line));
    }
    if (!settings->quiet)
        (void)fprintf(stderr, "mirverify: cannot write the log in '%s': %s\n", settings->log,
                      cause);
}

void mir_append_record(mir_log *log, mir_json *record)
{
    mir_json_close(record, '}');
    mir_json_close(record, '\n');
    if (mir_make_folders(log->settings->log) &&
        mir_write_file(log->path, MIR_APPEND, record->text.items, record->text.count))
        return;
    if (!log->failed)
        tell_of_loss(log->settings, record->arena,
                     mir_format(record->arena, "%s", strerror(errno)));
    log->failed = true;
}
