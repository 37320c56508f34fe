/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify reduce`. It tries the finding in a temporary folder. Then cvise shrinks a copy of the
   logged source in the output folder, in place, so the best result so far is always on disk. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/command.h"
#include "tools/reduce/bug_report.h"
#include "tools/report/summary.h"
#include "tools/system.h"

enum { DOES_NOT_REPRODUCE = 1 };

static const char script_name[] = "test.sh";
static const char report_name[] = "report.txt";

typedef struct reduction {
    mir_arena *arena;
    const char *output, *driver, *jobs; /* As given. */
    unsigned time_limit;
    const char *folder; /* `output`, as an absolute path. */
    /* cvise gives the path of its script to a shell unquoted, so the copy that it runs is here. */
    const char *scratch;
    unsigned file_mode; /* What is made of a private source is private. */
    test_case subject;
    reduction_test test;
} reduction;

static bool read_number(const char *text, unsigned *number)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);
    *number = (unsigned)value;
    return !*end && value > 0 && value <= INT_MAX;
}

static int read_options(reduction *self, int argc, char **argv)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"gcc", required_argument, NULL, 'g'},
        {"jobs", required_argument, NULL, 'j'},   {"time-limit", required_argument, NULL, 't'},
        {"run", optional_argument, NULL, 'r'},    {0}};
    unsigned jobs = 0;
    for (int option; (option = getopt_long(argc, argv, ":", options, NULL)) != -1;) {
        const char *value = optarg ? optarg : "";
        if (option == 'g') {
            self->driver = value;
        } else if (option == 'r') {
            self->test.emulator = value;
        } else if (option == 'o') {
            if (!read_path_option(self->arena, &self->output))
                return STATUS_BAD_INPUT;
        } else if (option != 'j' && option != 't') {
            return option_error(option, argv);
        } else if (!read_number(value, option == 'j' ? &jobs : &self->time_limit)) {
            return usage_error("'%s' is not a positive number", value);
        }
    }
    self->jobs = jobs ? mir_format(self->arena, "--n=%u", jobs) : NULL;
    return argc - optind == 2 ? STATUS_CLEAN : usage_error("a log folder and an ID are needed");
}

static const place *find_place(const summary *sum, const char *id)
{
    const bug *bugs = sum->bugs.list.items;
    unsigned count = sum->bugs.list.count;
    for (unsigned b = 0; b < count; b++) {
        if (strcmp(id, mir_id_text(sum->arena, bugs[b].id)) == 0)
            return bugs[b].places[0];
        for (unsigned i = 0; i < bugs[b].place_count; i++)
            if (strcmp(id, mir_id_text(sum->arena, bugs[b].places[i]->id)) == 0)
                return bugs[b].places[i];
    }
    complain("the logs have no finding '%s'%s", id, count ? "; their bugs are:" : "");
    for (unsigned b = 0; b < count; b++)
        (void)fprintf(stderr, "  %s  %s:%u\n", mir_id_text(sum->arena, bugs[b].id),
                      printable(sum->arena, bugs[b].places[0]->file), bugs[b].places[0]->line);
    return NULL;
}

static bool is_output_free(const reduction *self)
{
    const char *const names[] = {report_name, script_name, self->subject.source_name};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct stat status;
        if (lstat(mir_format(self->arena, "%s/%s", self->output, names[i]), &status) == 0) {
            complain("%s holds %s, which may be an earlier result; remove it, or give --output=DIR",
                     self->output, names[i]);
            return false;
        }
    }
    return true;
}

static bool save(const reduction *self, const char *name, const char *bytes, size_t length)
{
    if (mir_write_file(name, self->file_mode | MIR_CREATE, bytes, length))
        return true;
    complain("cannot write %s: %s", name, strerror(errno));
    return false;
}

static bool save_source(const reduction *self)
{
    return save(self, self->subject.source_name, self->subject.source, self->subject.source_length);
}

static bool save_script(const reduction *self)
{
    const char *script = test_script(&self->test);
    return save(self, script_name, script, strlen(script)) &&
           chmod(script_name, self->file_mode ? 0700 : 0755) == 0;
}

static bool enter(const char *folder)
{
    if (mir_make_folders(folder) && chdir(folder) == 0)
        return true;
    complain("%s: %s", folder, strerror(errno));
    return false;
}

static bool succeeds(const reduction *self, const char *command)
{
    int status = 0;
    shell_output(self->arena, command, &status);
    return status == 0;
}

static ending run_cvise(const reduction *self, const char *script)
{
    const char *words[] = {"cvise",
                           "--tidy",
                           "--skip-key-off",
                           self->subject.is_c_family ? NULL : "--not-c",
                           self->jobs,
                           script,
                           self->subject.source_name};
    char *command[sizeof words / sizeof *words + 1] = {0};
    for (size_t i = 0, count = 0; i < sizeof words / sizeof *words; i++)
        if (words[i])
            command[count++] = (char *)words[i];
    complain("shrinking %zu bytes in %s; an interrupt keeps the best result so far",
             self->subject.source_length, self->output);
    /* A shell's background jobs ignore it, and cvise could then not be stopped. */
    (void)signal(SIGINT, SIG_DFL);
    return run_program(command, self->time_limit);
}

/* cvise ends with status 0 even when it could not work, so progress is judged by the result. */
static bool save_report(const reduction *self, bool is_finished)
{
    const test_case *subject = &self->subject;
    size_t length = 0;
    const char *source =
        mir_read_file(self->arena, subject->source_name, MAX_SOURCE_BYTES, &length);
    const char *progress =
        is_finished ? "is fully reduced with cvise" : "is partly reduced with cvise";
    if (length >= subject->source_length)
        progress = "could not be reduced";
    const char *text = write_bug_report(&self->test, source ? source : "", progress, self->scratch);
    if (!save(self, report_name, text, strlen(text)))
        return false;
    printf("%s/%s: the source went from %zu to %zu bytes, in %s/%s\n", self->output, report_name,
           subject->source_length, length, self->output, subject->source_name);
    return true;
}

static int shrink(const reduction *self)
{
    if (!succeeds(self, "command -v cvise"))
        return complain("cvise is not installed; Debian's package is cvise. The finding "
                        "reproduces, and %s/%s tests for it",
                        self->output, script_name);
    const char *script = mir_format(self->arena, "%s/%s", self->scratch, script_name);
    ending end = run_cvise(self, script);
    bool is_stopped = end.interruption || end.timed_out;
    if (!succeeds(self, script)) {
        complain("what cvise left does not reproduce the finding, so the source is kept whole");
        (void)unlink(self->subject.source_name);
        if (!save_source(self))
            return STATUS_BAD_INPUT;
    }
    if (!save_report(self, !is_stopped && end.status == 0))
        return STATUS_BAD_INPUT;
    if (end.interruption)
        return 128 + end.interruption;
    return is_stopped || end.status == 0 ? STATUS_CLEAN
                                         : complain("cvise failed with status %d", end.status);
}

static int reduce_in_scratch(reduction *self)
{
    (void)setenv("TMPDIR", self->scratch, 1);
    if (!enter(self->scratch) || !save_source(self))
        return STATUS_BAD_INPUT;
    calibration result = calibrate_test(&self->test);
    if (result != CALIBRATED)
        return result == NOT_REPRODUCED ? DOES_NOT_REPRODUCE : STATUS_BAD_INPUT;
    if (!save_script(self))
        return STATUS_BAD_INPUT;
    if (!succeeds(self, mir_format(self->arena, "./%s", script_name)))
        return complain("the test does not give the same answer twice, or cannot be run in %s",
                        self->scratch);
    if (!enter(self->folder) || !save_source(self) || !save_script(self))
        return STATUS_BAD_INPUT;
    return shrink(self);
}

static int reduce(mir_arena *arena, int argc, char **argv)
{
    reduction self = {.arena = arena, .test = {.arena = arena, .subject = &self.subject}};
    if (read_options(&self, argc, argv) != STATUS_CLEAN)
        return STATUS_BAD_INPUT;
    const char *id = argv[optind + 1];
    summary sum = {.arena = arena, .reader.ignores_links = true};
    const place *where = summarise_logs(&sum, argv + optind, 1) ? find_place(&sum, id) : NULL;
    self.test.plugin = where ? installed_file(arena, "mirverify.so") : NULL;
    self.test.tool = self.test.plugin ? installed_file(arena, "mirverify") : NULL;
    if (!self.output)
        self.output = mir_format(arena, "mirverify-%s", id);
    if (!self.test.tool || !load_test_case(arena, &self.subject, where, self.driver) ||
        !is_output_free(&self))
        return STATUS_BAD_INPUT;
    self.file_mode = self.subject.is_private ? MIR_PRIVATE : 0;
    self.folder = absolute_path(arena, self.output);
    self.scratch = make_temporary_folder(arena);
    if (!self.scratch)
        return complain("cannot make a temporary folder: %s; set TMPDIR", strerror(errno));
    int status = reduce_in_scratch(&self);
    remove_tree(self.scratch);
    return status;
}

int reduce_command(int argc, char **argv)
{
    return with_arena(reduce, argc, argv);
}
