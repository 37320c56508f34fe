/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify run`. The plugin gets into each compiler through launcher.sh, and gets its settings
   through MIRVERIFY. Each run logs to a folder of its own, so that its last line is about it alone.
 */
#include <errno.h>
#include <fts.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "plugin/log/format.h"
#include "tools/command.h"
#include "tools/run/drivers.h"
#include "tools/report/report.h"
#include "tools/system.h"

typedef struct build {
    mir_arena *arena;
    const char *log, *suppress, *package;
    char *folder;        /* This run's, under `log`. Null if it cannot be made. */
    const char *notes;   /* A temporary folder for word from the compilers, or null. */
    const char *failure; /* Why records were lost, or null. */
} build;

static int read_options(build *self, int argc, char **argv)
{
    static const struct option options[] = {{"log", required_argument, NULL, 'l'},
                                            {"suppress", required_argument, NULL, 's'},
                                            {"package", required_argument, NULL, 'p'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "+:", options, NULL)) != -1;) {
        if (option == 'l')
            self->log = optarg;
        else if (option == 's')
            self->suppress = optarg;
        else if (option == 'p')
            self->package = *optarg ? optarg : NULL;
        else
            return option_error(option, argv);
    }
    if (!*self->log)
        return usage_error("--log=DIR is needed");
    if (optind == argc)
        return usage_error("no command was given");
    mir_suppressions entries = {0};
    if (self->suppress && !load_suppressions(self->arena, self->suppress, &entries))
        return STATUS_BAD_INPUT;
    return STATUS_CLEAN;
}

static char *absolute(mir_arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? mir_format(arena, "%s", real) : NULL;
}

/* It is as open as its parent, since parts of a build may run as another user. */
static char *make_unique_folder(mir_arena *arena, const char *parent, const char *stem)
{
    struct stat status;
    char *path = mir_format(arena, "%s/%s-XXXXXX", parent, stem);
    if (stat(parent, &status) != 0 || !mkdtemp(path))
        return NULL;
    (void)chmod(path, (status.st_mode & 07777) | S_IRWXU);
    return absolute(arena, path);
}

static void mark_loss(const build *self, const char *folder)
{
    (void)mir_write_file(mir_format(self->arena, "%s/" MIR_LOG_LOSS_MARKER, folder), MIR_APPEND, "",
                         0);
}

static void make_folders(build *self)
{
    char stem[sizeof "run-YYYYMMDD-HHMMSS"] = "run";
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts))
        (void)strftime(stem, sizeof stem, "run-%Y%m%d-%H%M%S", &parts);
    if (mir_make_folders(self->log))
        self->folder = make_unique_folder(self->arena, self->log, stem);
    if (!self->folder) {
        self->failure = mir_format(self->arena, "%s", strerror(errno));
        mark_loss(self, self->log);
        return;
    }
    const char *temporary = getenv("TMPDIR");
    char *notes = mir_format(self->arena, "%s/mirverify-XXXXXX", temporary ? temporary : "/tmp");
    self->notes = mkdtemp(notes) ? absolute(self->arena, notes) : NULL;
}

static const char *setting(mir_arena *arena, const char *key, const char *value)
{
    return value ? mir_format(arena, " %s=%s", key, quoted(arena, value)) : "";
}

static const char *failures_file(const build *self)
{
    return self->notes ? mir_format(self->arena, "%s/failures", self->notes) : NULL;
}

static void set_environment(const build *self, const char *launchers)
{
    /* A cache would replay a compile without the plugin, and another machine would not have it. */
    static const char *const bypasses[][2] = {{"CCACHE_DISABLE", "1"},
                                              {"SCCACHE_RECACHE", "1"},
                                              {"DISTCC_HOSTS", "localhost"},
                                              {"ICECC", "no"}};
    mir_arena *arena = self->arena;
    for (size_t i = 0; i < sizeof bypasses / sizeof *bypasses; i++)
        (void)setenv(bypasses[i][0], bypasses[i][1], 1);
    const char *given = getenv("MIRVERIFY");
    const char *suppress = self->suppress ? absolute(arena, self->suppress) : NULL;
    (void)setenv("MIRVERIFY",
                 mir_format(arena, "%s quiet%s%s%s%s", given ? given : "",
                            setting(arena, "log", self->folder),
                            setting(arena, "log-failures", failures_file(self)),
                            setting(arena, "suppress", suppress),
                            setting(arena, "package", self->package)),
                 1);
    (void)setenv("MIRVERIFY_RUN", self->notes ? self->notes : "/nonexistent", 1);
    const char *others = getenv("COMPILER_PATH");
    (void)setenv("COMPILER_PATH",
                 others ? mir_format(arena, "%s:%s", launchers, others) : launchers, 1);
}

static void log_refusal(build *self, const char *compiler)
{
    cJSON *record = cJSON_CreateObject();
    const char *name = printable(self->arena, compiler);
    const char *run = printable(self->arena, strrchr(self->folder, '/') + 1);
    cJSON_AddNumberToObject(record, MIR_LOG_KEY, MIR_LOG_VERSION);
    cJSON_AddStringToObject(record, "record", "unchecked");
    cJSON_AddStringToObject(record, "compile", mir_format(self->arena, "%s%s", run, name));
    cJSON_AddStringToObject(record, "compiler", name);
    cJSON_AddStringToObject(record, "reason", "it cannot load the plugin (counted once a run)");
    const char *line = mir_format(self->arena, "%s\n", cJSON_PrintUnformatted(record));
    const char *path = mir_format(self->arena, "%s/run" MIR_LOG_SUFFIX, self->folder);
    if (!mir_write_file(path, MIR_APPEND, line, strlen(line)))
        self->failure = mir_format(self->arena, "%s", strerror(errno));
}

/* Reads what the plugin and the launchers left in the temporary folder, and removes it. */
static void collect_notes(build *self)
{
    size_t length = 0;
    char *failures = mir_read_file(self->arena, failures_file(self), 64 << 20, &length);
    if (failures)
        self->failure = *failures ? strsep(&failures, "\n") : "no space is left";
    size_t prefix = strlen(self->notes) + strlen("/compilers");
    char *const roots[] = {(char *)self->notes, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        const char *suffix = strrchr(entry->fts_path, '.');
        if (entry->fts_info == FTS_F && suffix && suffix > entry->fts_path + prefix &&
            strcmp(suffix, ".refuses") == 0) {
            const char *name = entry->fts_path + prefix;
            log_refusal(self, mir_format(self->arena, "%.*s", (int)(suffix - name), name));
        }
        if (entry->fts_info != FTS_D)
            (void)remove(entry->fts_path);
    }
    if (tree)
        (void)fts_close(tree);
}

static void print_last_line(build *self)
{
    mir_arena *arena = self->arena;
    summary sum = {.arena = arena};
    if (self->folder && self->failure)
        mark_loss(self, self->folder);
    if (self->folder && !summarise_logs(&sum, &self->folder, 1))
        self->failure = "the folder is gone";
    sum.reader.incomplete += self->failure != NULL;
    cJSON *report = make_report(&sum, NULL);
    const char *where = printable(arena, self->log);
    complain("%s; %s; %s", verdict_line(arena, report), coverage_line(arena, report),
             self->failure
                 ? mir_format(arena, "cannot write the log in %s: %s", where, self->failure)
                 : mir_format(arena, "log in %s", where));
}

static int run(mir_arena *arena, int argc, char **argv)
{
    build self = {.arena = arena, .log = ""};
    if (read_options(&self, argc, argv) != STATUS_CLEAN)
        return STATUS_BAD_INPUT;
    const char *launchers = installed_file(arena, "launchers");
    if (!launchers || !installed_file(arena, "mirverify.so"))
        return STATUS_BAD_INPUT;
    if (strchr(launchers, ':'))
        return complain("COMPILER_PATH cannot hold the ':' in %s; install elsewhere", launchers);
    char **command = argv + optind;
    make_folders(&self);
    if (self.folder) {
        set_environment(&self, launchers);
        wrap_moved_drivers(arena, launchers, mir_format(arena, "%s/drivers", self.folder), command);
    }
    ending end = run_program(command, 0);
    if (self.notes)
        collect_notes(&self);
    print_last_line(&self);
    return end.status;
}

int run_command(int argc, char **argv)
{
    return with_arena(run, argc, argv);
}
