/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify run`. A preloaded library gets the plugin into each compiler: see preload/watch.h.
   Each run logs to a folder of its own, so that its last line is about it alone. */
#include <dirent.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/verify/verify.h"
#include "plugin/log/format.h"
#include "plugin/log/loss.h"
#include "plugin/log/writer.h"
#include "plugin/part_cache.h"
#include "tools/command.h"
#include "tools/report/report.h"
#include "tools/run/bypasses.h"
#include "tools/run/preload_list.h"
#include "tools/run/run_records.h"
#include "tools/run/spool.h"

typedef struct build {
    mir_arena *arena;
    const char *log, *suppress, *package; /* As given. */
    name_list trusted;
    const char *folder; /* This run's, under `log`. It is absolute. */
    bool has_earlier_logs, has_started_log;
    run_facts facts;
    spool spool;
    const char *failure; /* Why records were lost, or null. */
} build;

static int read_options(build *self, int argc, char **argv)
{
    static const struct option options[] = {{"log", required_argument, NULL, 'l'},
                                            {"suppress", required_argument, NULL, 's'},
                                            {"package", required_argument, NULL, 'p'},
                                            {"trust", required_argument, NULL, 't'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "+:", options, NULL)) != -1;) {
        if (option == 'p')
            self->package = *optarg ? optarg : NULL;
        else if (option == 't')
            *MIR_PUSH(self->arena, &self->trusted) = optarg;
        else if (option != 'l' && option != 's')
            return option_error(option, argv);
        else if (!read_path_option(self->arena, option == 'l' ? &self->log : &self->suppress))
            return STATUS_BAD_INPUT;
    }
    for (unsigned i = 0; i < self->trusted.count; i++) {
        const char *glob = self->trusted.items[i];
        if (!*glob || strchr(glob, '/') || strlen(glob) > NAME_MAX)
            return usage_error("--trust takes a program's name without its folder, not '%s'", glob);
    }
    if (self->trusted.count > MIR_MAX_TRUSTED)
        return usage_error("--trust may be given %d times at most; use a glob", MIR_MAX_TRUSTED);
    if (!*self->log)
        return usage_error("--log=DIR is needed");
    return optind == argc ? usage_error("no command was given") : STATUS_CLEAN;
}

/* A mistake here would otherwise fail every compile of the build. */
static int read_settings(build *self)
{
    mir_settings settings = {0};
    mir_suppressions entries = {0};
    const char *problem = mir_read_environment(&settings, self->arena);
    if (problem)
        return complain("%s", problem);
    mir_options options = {0};
    for (unsigned i = 0; i < settings.switches.count; i++) {
        char *names = mir_format(self->arena, "%s", settings.switches.items[i].names);
        for (const char *name; (name = strsep(&names, ","));)
            if (*name && !mir_switch_checks(&options, name, strlen(name), true))
                return complain("in MIRVERIFY: unknown check '%s'; 'mirverify explain' lists them",
                                name);
    }
    if (!self->suppress)
        self->suppress = settings.suppress;
    if (!self->package)
        self->package = settings.package;
    if (self->suppress && !load_suppressions(self->arena, self->suppress, &entries))
        return STATUS_BAD_INPUT;
    return STATUS_CLEAN;
}

static const char *setting(mir_arena *arena, const char *key, const char *value)
{
    return value ? mir_format(arena, " %s=%s", key, quoted(arena, value)) : "";
}

static void describe_run(build *self, const char *program)
{
    mir_arena *arena = self->arena;
    char stem[sizeof "run-YYYYMMDD-HHMMSS"] = "run";
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts))
        (void)strftime(stem, sizeof stem, "run-%Y%m%d-%H%M%S", &parts);
    unsigned long long nonce = (unsigned long long)getpid();
    (void)!getrandom(&nonce, sizeof nonce, 0);
    const char *given = getenv("MIRVERIFY");
    const char *directory = absolute_path(arena, ".");
    const char *package = self->package ? self->package : mir_find_package(arena, directory);
    self->facts = (run_facts){
        .arena = arena,
        .id = mir_format(arena, "%s-%012llx", stem, nonce & 0xffffffffffffULL),
        .package = package ? package : directory,
        .directory = directory,
        .settings = mir_format(arena, "%s%squiet%s", given ? given : "", given ? " " : "",
                               setting(arena, "suppress", self->suppress)),
        .program = program,
        .trusted = self->trusted,
    };
    self->folder = mir_format(arena, "%s/%s", absolute_path(arena, self->log), self->facts.id);
}

static bool add_text_to_spool(const build *self, const char *name, const char *text)
{
    return !text || add_to_spool(&self->spool, name, text, strlen(text));
}

/* The suppressions are copied, since the build may remove them or be unable to read them. */
static bool fill_spool(build *self)
{
    mir_arena *arena = self->arena;
    mir_run_state *state = self->spool.state;
    (void)snprintf(state->id, sizeof state->id, "%s", self->facts.id);
    (void)snprintf(state->package, sizeof state->package, "%s", self->facts.package);
    for (unsigned i = 0; i < self->trusted.count; i++)
        (void)snprintf(state->trusted[i], sizeof *state->trusted, "%s", self->trusted.items[i]);
    const char *suppress = NULL;
    if (self->suppress) {
        size_t length = 0;
        char *text = mir_read_file(arena, self->suppress, MIR_SUPPRESSIONS_MAX_BYTES, &length);
        suppress = text ? add_to_spool(&self->spool, "suppressions", text, length) : NULL;
        if (!suppress)
            return false;
    }
    const char *settings =
        mir_format(arena, "%s%s%s%s", self->facts.settings, setting(arena, "log", self->spool.log),
                   setting(arena, "suppress", suppress), setting(arena, "package", self->package));
    return add_text_to_spool(self, MIR_RUN_SETTINGS, settings) &&
           add_text_to_spool(self, MIR_RUN_CACHE, mir_user_cache(arena)) &&
           add_text_to_spool(self, MIR_RUN_CXX, getenv(MIR_CXX_VARIABLE));
}

static bool append_lines(mir_arena *arena, const char *folder, const char *lines)
{
    const char *path = mir_format(arena, "%s/run" MIR_LOG_SUFFIX, folder);
    return mir_make_folders(folder) && mir_write_file(path, MIR_APPEND, lines, strlen(lines));
}

static bool has_entries(const char *folder)
{
    DIR *stream = opendir(folder);
    int count = 0;
    while (stream && count <= 2 && readdir(stream))
        count++;
    if (stream)
        (void)closedir(stream);
    return count > 2;
}

/* Until the last record joins the first, the log says that this run has not ended. */
static void start_log(build *self)
{
    self->has_earlier_logs = has_entries(self->log);
    self->has_started_log = append_lines(self->arena, self->folder, run_start_record(&self->facts));
    if (!self->has_started_log)
        mir_mark_loss(self->folder);
}

static void set_environment(const build *self)
{
    for (const bypass *each = bypasses; each < bypasses + BYPASS_COUNT; each++)
        (void)setenv(each->variable, each->value, 1);
    const char *given = getenv("LD_PRELOAD");
    char *others = mir_format(self->arena, "%s", given ? given : "");
    copy_other_libraries(others, others);
    (void)setenv("LD_PRELOAD",
                 mir_format(self->arena, "%s%s%s/" MIR_RUN_PRELOAD, others, *others ? ":" : "",
                            self->spool.folder),
                 1);
}

/* The command may be a program that must not get LD_PRELOAD, such as a 32-bit one. The library
   knows which, so the command is started by a second `mirverify run`, which has the library loaded
   and only calls exec. */
static const char start_option[] = "--start-command";

static char **through_second_process(mir_arena *arena, char **command, int count)
{
    char **words = MIR_NEW(arena, char *, (size_t)count + 4);
    words[0] = "/proc/self/exe";
    words[1] = "run";
    words[2] = (char *)start_option;
    memcpy((void *)(words + 3), (void *)command, (size_t)count * sizeof *command);
    return words;
}

static bool has_processes_left(void)
{
    pid_t child = 0;
    while ((child = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return child == 0;
}

static summary *summarise_quietly(mir_arena *arena, const char *folder)
{
    summary *sum = MIR_NEW(arena, summary, 1);
    *sum = (summary){.arena = arena, .reader.is_silent = true};
    summarise_logs(sum, (char *const *)&folder, 1);
    return sum;
}

/* Returns the folder that now has the records. If that is the spool, it is kept. */
static const char *deliver_records(build *self)
{
    mir_arena *arena = self->arena;
    self->facts.removed_earlier_logs =
        self->has_started_log && self->has_earlier_logs && access(self->folder, F_OK) != 0;
    if (self->spool.state->write_error)
        self->failure = mir_format(arena, "cannot write the log in %s: %s", self->spool.top,
                                   strerror(self->spool.state->write_error));
    const char *lines = run_end_records(&self->facts, self->spool.state,
                                        &summarise_quietly(arena, self->spool.log)->total);
    bool is_there = access(self->spool.log, F_OK) == 0;
    if ((!is_there || copy_logs(arena, self->spool.log, self->folder)) &&
        append_lines(arena, self->folder, lines))
        return self->folder;
    self->failure = mir_format(arena, "cannot write the log in %s: %s; the records are in %s",
                               self->log, strerror(errno), self->spool.log);
    mir_mark_loss(self->folder);
    append_lines(arena, self->spool.log, lines);
    return self->spool.log;
}

/* Says why, if parts had to be built in the spool, which is about to be removed. */
static const char *note_on_parts(const build *self)
{
    mir_arena *arena = self->arena;
    const char *problem = has_entries(mir_cache_in_run(arena, self->spool.folder))
                              ? mir_open_cache(arena, mir_user_cache(arena))
                              : NULL;
    return problem ? mir_format(arena, "parts are not cached: %s; ", problem) : "";
}

static void print_last_line(const build *self, const char *folder)
{
    mir_arena *arena = self->arena;
    summary *sum = summarise_quietly(arena, folder);
    if (folder != self->folder)
        add_problem(sum, (problem){.kind = PROBLEM_LOSS_MARK, .detail = self->log, .count = 1});
    const cJSON *head = make_report(sum, NULL, (report_rules){0}).head;
    const char *end = self->failure ? self->failure : mir_format(arena, "log in %s", self->log);
    complain("%s; %s; %s%s", verdict_line(arena, head, false), coverage_line(arena, head),
             printable(arena, note_on_parts(self)), printable(arena, end));
}

/* What the build left running may still compile, and then needs the spool. */
static void finish_log(build *self, const char *outer_run)
{
    bool is_in_use = has_processes_left();
    self->facts.records = self->spool.state->records;
    is_in_use = is_in_use && redirect_spool(&self->spool, self->folder);
    const char *folder = deliver_records(self);
    if (outer_run) {
        const char *copy =
            mir_format(self->arena, "%s/" MIR_RUN_LOG "/%s", outer_run, self->facts.id);
        if (!copy_logs(self->arena, folder, copy))
            mir_mark_loss(copy);
    }
    print_last_line(self, folder);
    if (folder == self->folder)
        remove_tree(is_in_use ? self->spool.log : self->spool.top);
}

static int run(mir_arena *arena, int argc, char **argv)
{
    build self = {.arena = arena, .log = ""};
    if (read_options(&self, argc, argv) != STATUS_CLEAN || read_settings(&self) != STATUS_CLEAN)
        return STATUS_BAD_INPUT;
    const char *library = installed_file(arena, "mirverify-preload.so");
    if (!library || !installed_file(arena, "mirverify.so"))
        return STATUS_BAD_INPUT;
    char **command = argv + optind;
    describe_run(&self, command[0]);
    start_log(&self);
    if (!create_spool(&self.spool, arena, library) || !fill_spool(&self))
        return complain("cannot make a temporary folder: %s; set TMPDIR", strerror(errno));
    const char *outer_run = leave_outer_run();
    if (outer_run)
        append_lines(arena, mir_format(arena, "%s/" MIR_RUN_LOG "/%s", outer_run, self.facts.id),
                     run_start_record(&self.facts));
    set_environment(&self);
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    self.facts.end = run_program(through_second_process(arena, command, argc - optind), 0);
    finish_log(&self, outer_run);
    return self.facts.end.status;
}

int run_command(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], start_option) == 0)
        return exec_program(argv + 2);
    return with_arena(run, argc, argv);
}
