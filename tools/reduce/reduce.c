/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify reduce`. It works in a folder of its own, where cvise shrinks a copy of the logged
   source in place, so the best result so far is always on disk. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/command.h"
#include "tools/report/report.h"
#include "tools/system.h"

enum { MAX_SOURCE_BYTES = 256 << 20, DOES_NOT_REPRODUCE = 1 };

/* Left to itself, cvise turns a program into one that has no meaning. */
static const char sanity_options[] =
    " -Werror=return-type -Werror=uninitialized -Werror=implicit-int"
    " -Werror=implicit-function-declaration -Werror=int-conversion";

typedef struct reduction {
    mir_arena *arena;
    const char *output, *jobs;
    unsigned time_limit;
    const cJSON *finding;
    const char *check, *plugin;
    const char *driver, *options; /* Shell text. */
    const char *source;           /* Its name in the output folder. */
    const char *original;
    size_t original_length;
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
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"gcc", required_argument, NULL, 'g'},
                                            {"jobs", required_argument, NULL, 'j'},
                                            {"time-limit", required_argument, NULL, 't'},
                                            {0}};
    unsigned jobs = 0;
    for (int option; (option = getopt_long(argc, argv, ":", options, NULL)) != -1;) {
        if (option == 'o')
            self->output = optarg;
        else if (option == 'g')
            self->driver = optarg;
        else if (option != 'j' && option != 't')
            return option_error(option, argv);
        else if (!read_number(optarg, option == 'j' ? &jobs : &self->time_limit))
            return usage_error("'%s' is not a positive number", optarg);
    }
    self->jobs = jobs ? mir_format(self->arena, "--n=%u", jobs) : NULL;
    return argc - optind == 2 ? STATUS_CLEAN : usage_error("a log folder and an ID are needed");
}

static const place *find_place(const summary *sum, const char *id)
{
    for (const bug *each = sum->bugs.items; each < sum->bugs.items + sum->bugs.count; each++) {
        if (strcmp(id, id_text(sum->arena, each->id)) == 0)
            return each->places.items[0];
        for (unsigned i = 0; i < each->places.count; i++)
            if (strcmp(id, id_text(sum->arena, each->places.items[i]->id)) == 0)
                return each->places.items[i];
    }
    complain("the logs have no finding '%s'%s", id, sum->bugs.count ? "; their bugs are:" : "");
    for (const bug *each = sum->bugs.items; each < sum->bugs.items + sum->bugs.count; each++)
        (void)fprintf(stderr, "  %s  %s\n", id_text(sum->arena, each->id),
                      printable(sum->arena, each->places.items[0]->position));
    return NULL;
}

/* A driver in a build tree has to be told where its compiler is. */
static const char *logged_driver(const reduction *self)
{
    const char *driver = text_of(self->finding, "driver", "gcc");
    const char *slash = strrchr(driver, '/');
    if (slash && *driver != '/')
        driver = mir_format(self->arena, "%s/%s", text_of(self->finding, "directory", "."), driver);
    if (!slash || strncmp(slash, "/xg", 3) != 0)
        return quoted(self->arena, driver);
    int length = (int)(strrchr(driver, '/') - driver);
    return mir_format(self->arena, "%s %s", quoted(self->arena, driver),
                      quoted(self->arena, mir_format(self->arena, "-B%.*s/", length, driver)));
}

/* Options about warnings change no code, and could hide the finding or fail the compile. */
static const char *logged_options(const reduction *self)
{
    const char *options = "";
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, member(self->finding, "options"))
    {
        const char *word = cJSON_GetStringValue(item);
        if (word && strcmp(word, "-w") != 0 && strncmp(word, "-W", 2) != 0 &&
            strncmp(word, "-pedantic", strlen("-pedantic")) != 0)
            options = mir_format(self->arena, "%s %s", options, quoted(self->arena, word));
    }
    return options;
}

static int load_source(reduction *self, const place *where)
{
    const char *path = evidence_path(self->arena, where, self->finding, "reproducer");
    if (!path)
        return complain("the log has no source for this finding: %s",
                        printable(self->arena, text_of(self->finding, "no-reproducer", "?")));
    const char *suffix = strrchr(strrchr(path, '/'), '.');
    if (suffix && strcmp(suffix, ".o") == 0)
        return complain("this finding is from a link-time compile, which has no source to shrink; "
                        "'lto1 -fltrans' replays %s. Try the package without -flto",
                        printable(self->arena, path));
    self->source = mir_format(self->arena, "reduced%s", suffix ? suffix : "");
    self->original = mir_read_file(self->arena, path, MAX_SOURCE_BYTES, &self->original_length);
    if (!self->original)
        return complain("%s: %s", printable(self->arena, path), strerror(errno));
    return STATUS_CLEAN;
}

static bool save(const char *name, const char *bytes, size_t length)
{
    if (mir_write_file(name, MIR_REPLACE, bytes, length))
        return true;
    complain("cannot write %s: %s", name, strerror(errno));
    return false;
}

static const char *compile_command(const reduction *self, const char *more_options)
{
    mir_arena *arena = self->arena;
    return mir_format(
        arena,
        "MIRVERIFY='' LC_ALL=C timeout 300 %s%s%s -fplugin=%s %s "
        "-fno-diagnostics-show-caret -S -o /dev/null %s 2>&1",
        self->driver, self->options, more_options, quoted(arena, self->plugin),
        quoted(arena, mir_format(arena, "-fplugin-arg-mirverify-enable=%s", self->check)),
        quoted(arena, self->source));
}

static bool write_test(const reduction *self, const char *more_options)
{
    mir_arena *arena = self->arena;
    const char *pass = text_of(self->finding, "pass", NULL);
    const char *script = mir_format(
        arena,
        "#!/bin/sh\n# Succeeds while the source compiles, and the same check blames the same "
        "pass.\n"
        "output=$(%s) || exit 1\nprintf '%%s\\n' \"$output\" | grep -aF -- %s | grep -qaF -- %s\n",
        compile_command(self, more_options),
        quoted(arena, pass ? mir_format(arena, ": pass '%s' ", pass) : ": function '"),
        quoted(arena, mir_format(arena, "[mirverify:%s]", self->check)));
    return save("test.sh", script, strlen(script)) && chmod("test.sh", 0755) == 0;
}

static bool reproduces(const reduction *self)
{
    int status = 0;
    shell_output(self->arena, "./test.sh", &status);
    return status == 0;
}

static int prepare_test(const reduction *self)
{
    if (!save(self->source, self->original, self->original_length) ||
        !write_test(self, sanity_options))
        return STATUS_BAD_INPUT;
    if (reproduces(self) || (write_test(self, "") && reproduces(self)))
        return STATUS_CLEAN;
    int status = 0;
    const char *output = shell_output(self->arena, compile_command(self, ""), &status);
    (void)fprintf(stderr, "%.4000s", output);
    if (status == 126 || status == 127)
        return complain("cannot run the compiler %s; name another with --gcc=DRIVER",
                        printable(self->arena, self->driver));
    complain("the finding does not reproduce with %s; it was logged by GCC %s for %s",
             printable(self->arena, self->driver),
             printable(self->arena, text_of(self->finding, "compiler", "?")),
             printable(self->arena, text_of(self->finding, "target", "?")));
    return DOES_NOT_REPRODUCE;
}

static bool write_bug_report(const reduction *self, bool finished)
{
    mir_arena *arena = self->arena;
    int status = 0;
    size_t length = 0;
    const char *source = mir_read_file(arena, self->source, MAX_SOURCE_BYTES, &length);
    const char *version =
        shell_output(arena, mir_format(arena, "LC_ALL=C %s -v 2>&1", self->driver), &status);
    const char *warning = shell_output(arena, compile_command(self, ""), &status);
    const char *text = mir_format(
        arena,
        "Summary: %s\nComponent: rtl-optimization (or target, if the pass is the target's)\n"
        "Keywords: wrong-code\nVersion: %s\nTarget: %s\n\n"
        "mirverify " MIR_VERSION ", a plugin that verifies RTL after each pass, reports this in "
        "%s,\nat %s:%ju. The test case is %s reduced with cvise while the same check\nblames the "
        "same pass. It has not been run, and reducing may have made it invalid.\n\n"
        "$ cat %s\n%s\n$ %s%s -S %s\n\nWith -fplugin=mirverify added:\n\n%s\n$ %s -v\n%s",
        printable(arena, text_of(self->finding, "message", "?")),
        printable(arena, text_of(self->finding, "compiler", "?")),
        printable(arena, text_of(self->finding, "target", "?")),
        printable(arena, text_of(self->finding, "package", "?")),
        printable(arena, text_of(self->finding, "file", "?")),
        (uintmax_t)count_of(self->finding, "line"), finished ? "fully" : "partly", self->source,
        source ? source : "", self->driver, self->options, self->source, warning, self->driver,
        version);
    if (!save("report.txt", text, strlen(text)))
        return false;
    printf("%s/report.txt: the source went from %zu to %zu bytes, in %s/%s\n", self->output,
           self->original_length, length, self->output, self->source);
    return true;
}

static int shrink(const reduction *self)
{
    int status = 0;
    shell_output(self->arena, "command -v cvise", &status);
    if (status != 0)
        return complain("cvise is not installed; Debian's package is cvise. The finding "
                        "reproduces, and %s/test.sh tests for it",
                        self->output);
    bool is_c =
        strncmp(strchr(self->source, '\0') - 2, ".i", 2) == 0 || strstr(self->source, ".ii");
    const char *words[] = {"cvise",    "--tidy",    "--skip-key-off", is_c ? NULL : "--not-c",
                           self->jobs, "./test.sh", self->source};
    char *command[sizeof words / sizeof *words + 1] = {0};
    for (size_t i = 0, count = 0; i < sizeof words / sizeof *words; i++)
        if (words[i])
            command[count++] = (char *)words[i];
    complain("shrinking %zu bytes in %s; an interrupt keeps the best result so far",
             self->original_length, self->output);
    /* A shell's background jobs ignore it, and cvise could then not be stopped. */
    (void)signal(SIGINT, SIG_DFL);
    ending end = run_program(command, self->time_limit);
    bool stopped = end.interruption || end.timed_out;
    if (!reproduces(self)) {
        complain("what cvise left does not reproduce the finding, so the source is kept whole");
        if (!save(self->source, self->original, self->original_length))
            return STATUS_BAD_INPUT;
    }
    if (!write_bug_report(self, !stopped && end.status == 0))
        return STATUS_BAD_INPUT;
    if (end.interruption)
        return 128 + end.interruption;
    return stopped || end.status == 0 ? STATUS_CLEAN
                                      : complain("cvise failed with status %d", end.status);
}

static int reduce_finding(reduction *self, const place *where)
{
    self->check = text_of(self->finding, "check", "");
    self->options = logged_options(self);
    if (!self->driver)
        self->driver = logged_driver(self);
    if (load_source(self, where) != STATUS_CLEAN)
        return STATUS_BAD_INPUT;
    if (!mir_make_folders(self->output) || chdir(self->output) != 0)
        return complain("%s: %s", self->output, strerror(errno));
    if (access("report.txt", F_OK) == 0)
        return complain("%s holds an earlier result; remove it, or give --output=DIR",
                        self->output);
    int status = prepare_test(self);
    return status == STATUS_CLEAN ? shrink(self) : status;
}

/* The command is run from other folders. */
static const char *given_driver(mir_arena *arena, const char *command)
{
    char directory[PATH_MAX];
    bool is_relative = *command != '/' && command[strcspn(command, "/ ")] == '/';
    if (!is_relative || !getcwd(directory, sizeof directory))
        return command;
    return mir_format(arena, "%s/%s", quoted(arena, directory), command);
}

static int reduce(mir_arena *arena, int argc, char **argv)
{
    reduction self = {.arena = arena};
    if (read_options(&self, argc, argv) != STATUS_CLEAN)
        return STATUS_BAD_INPUT;
    const char *id = argv[optind + 1];
    summary sum = {.arena = arena};
    const place *where = summarise_logs(&sum, argv + optind, 1) ? find_place(&sum, id) : NULL;
    self.plugin = where ? installed_file(arena, "mirverify.so") : NULL;
    if (!self.plugin)
        return STATUS_BAD_INPUT;
    if (!self.output)
        self.output = mir_format(arena, "mirverify-%s", id);
    if (self.driver)
        self.driver = given_driver(arena, self.driver);
    self.finding = read_record_again(where->example);
    return reduce_finding(&self, where);
}

int reduce_command(int argc, char **argv)
{
    return with_arena(reduce, argc, argv);
}
