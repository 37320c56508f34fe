/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/session.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text/print.h"
#include "core/text/spelling.h"
#include "targets/targets.h"

/* Each arena may hold this much, and this much more for each byte of input. */
enum { BASE_MEMORY = 1 << 30, MEMORY_PER_BYTE = 32 };

void complain_of_check(const char *name, size_t length)
{
    fprintf(stderr, "mirverify: unknown check '%.*s'; the valid ones are, by group:", (int)length,
            name);
    for (int id = 0; id < MIR_CHECK_COUNT; id++) {
        if (id == 0 || strcmp(mir_checks[id].group, mir_checks[id - 1].group) != 0)
            fprintf(stderr, "\n  %s:", mir_checks[id].group);
        fprintf(stderr, " %s", mir_check_name(id));
    }
    fputc('\n', stderr);
}

static bool switch_checks(mir_options *options, const char *list, bool on)
{
    for (;;) {
        size_t length = strcspn(list, ",");
        if (!mir_switch_checks(options, list, length, on)) {
            complain_of_check(list, length);
            return false;
        }
        if (!list[length])
            return true;
        list += length + 1;
    }
}

static bool set_location_level(mir_options *options, const char *name)
{
    static const mir_word levels[] = {{"off", MIR_LOCATIONS_OFF},
                                      {"rewrites", MIR_LOCATIONS_REWRITES},
                                      {"all", MIR_LOCATIONS_ALL},
                                      {NULL, 0}};
    const mir_word *level = mir_find_word(levels, name, strlen(name));
    if (level)
        options->lost_location = level->value;
    else
        usage_error("--lost-location takes off, rewrites or all, not '%s'", name);
    return level != NULL;
}

static bool take_option(session *self, int letter, const char *value)
{
    switch (letter) {
    case 'e':
    case 'd':
        return switch_checks(&self->options, value, letter == 'e');
    case 'l':
        return set_location_level(&self->options, value);
    case 'p':
        self->passes = value;
        return true;
    case 't':
        self->target = value;
        return true;
    case 'S':
        return choose_solver(self->solver, value);
    case 'E':
        return choose_effort(self->solver, value);
    case 'M':
        self->prints_obligations = true;
        return true;
    default:
        self->stats = true;
        return true;
    }
}

static bool read_arguments(session *self, const session_command *command, int argc, char **argv)
{
    static const struct option known[] = {
        {"enable", required_argument, NULL, 'e'},
        {"disable", required_argument, NULL, 'd'},
        {"lost-location", required_argument, NULL, 'l'},
        {"stats", no_argument, NULL, 's'},
        {"passes", required_argument, NULL, 'p'},
        {"target", required_argument, NULL, 't'},
        {"solver", required_argument, NULL, 'S'},
        {"effort", required_argument, NULL, 'E'},
        {"smt", no_argument, NULL, 'M'},
        {NULL, 0, NULL, 0},
    };
    for (int letter, index = 0; (letter = getopt_long(argc, argv, ":", known, &index)) != -1;) {
        unsigned needed = strchr("pt", letter)    ? TAKES_PASSES
                          : strchr("SEM", letter) ? TAKES_SOLVER
                                                  : TAKES_CHECKS;
        if (letter == ':')
            usage_error("option '%s' needs a value", argv[optind - 1]);
        else if (letter == '?')
            usage_error("unknown option '%s'", argv[optind - 1]);
        else if (!(command->takes & needed))
            usage_error("this command does not take --%s", known[index].name);
        else if (take_option(self, letter, optarg))
            continue;
        return false;
    }
    self->files = argv + optind;
    self->file_count = argc - optind;
    if (self->file_count == 0)
        usage_error("no file was given");
    else if (command->file_count && self->file_count != command->file_count)
        usage_error("this command takes %s", command->file_count == 1 ? "one file" : "two files");
    else
        return true;
    return false;
}

static __attribute__((noinline)) int attempt(session *self, int (*run)(session *self))
{
    jmp_buf escape;
    self->pool.arena.escape = self->scratch.escape = &escape;
    volatile int status = STATUS_BAD_INPUT;
    if (setjmp(escape) == 0)
        status = run(self);
    else
        fputs("mirverify: out of memory\n", stderr);
    self->pool.arena.escape = self->scratch.escape = NULL;
    return status;
}

int run_in_session(session *self, int (*run)(session *self))
{
    forget_inputs(self);
    int status = attempt(self, run);
    mir_arena_free(&self->pool.arena);
    mir_arena_free(&self->scratch);
    free(self->buffer);
    return status;
}

int run_session(const session_command *command, int argc, char **argv)
{
    solver_process solver = default_solver;
    session self = {.options = mir_default_options(), .solver = &solver};
    if (!read_arguments(&self, command, argc, argv))
        return STATUS_BAD_INPUT;
    return run_in_session(&self, command->run);
}

void forget_inputs(session *self)
{
    mir_pool_reset(&self->pool);
    mir_arena_reset(&self->scratch);
    self->pool.arena.limit = self->scratch.limit = BASE_MEMORY;
    self->reader = (mir_reader){.pool = &self->pool, .targets = mir_targets};
}

static bool enlarge_buffer(session *self, size_t capacity)
{
    if (capacity <= self->capacity)
        return true;
    char *larger = realloc(self->buffer, capacity);
    if (!larger)
        return false;
    self->buffer = larger;
    self->capacity = capacity;
    return true;
}

/* Returns the length, or -1 with errno set. */
static ssize_t read_text(session *self, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return -1;
    size_t length = 0;
    size_t expected = (size_t)status.st_size;
    while (expected <= MIR_MAX_FILE_SIZE && length <= MIR_MAX_FILE_SIZE) {
        /* There is room for the final NUL, and for a read to find the end. */
        if (!enlarge_buffer(self, length + 2 > self->capacity && length > expected
                                      ? length * 2 + BUFSIZ
                                      : expected + 2))
            return -1;
        ssize_t count = read(descriptor, self->buffer + length, self->capacity - length - 1);
        if (count < 0)
            return -1;
        /* The parser refuses a NUL, so there is no need to read on through a binary file. */
        bool done = count == 0 || (!expected && memchr(self->buffer + length, '\0', (size_t)count));
        length += (size_t)count;
        self->buffer[length] = '\0';
        if (done)
            return (ssize_t)length;
    }
    errno = EFBIG;
    return -1;
}

bool load_input(session *self, const char *path, input *file)
{
    bool standard = strcmp(path, "-") == 0;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = descriptor < 0 ? -1 : read_text(self, descriptor);
    int error = errno;
    if (!standard && descriptor >= 0)
        close(descriptor);
    file->path = standard ? "<stdin>" : path;
    if (length < 0) {
        fprintf(stderr, "%s:1:1: error: cannot read the file: %s\n", file->path,
                error == EFBIG ? "it is larger than 1 GiB" : strerror(error));
        return false;
    }
    self->pool.arena.limit = self->scratch.limit += (size_t)length * MEMORY_PER_BYTE;
    if (!mir_parse(&self->reader, self->buffer, (size_t)length, &file->source)) {
        fprintf(stderr, "%s:%u:%u: error: %s\n", file->path, file->source.error_position.line,
                file->source.error_position.column, file->source.error);
        return false;
    }
    file->subject = (mir_subject){.function = file->source.function, .arena = &self->pool.arena};
    return true;
}

mir_outcome verify_subject(session *self, mir_subject *before, mir_subject *now,
                           mir_history *history)
{
    mir_request request = {.options = &self->options,
                           .pool = &self->pool,
                           .now = now,
                           .before = before,
                           .history = history,
                           .solver = self->comparing_solver,
                           .scratch = &self->scratch};
    mir_outcome outcome;
    mir_verify(&request, &outcome);
    return outcome;
}

void print_function(session *self, const mir_function *function)
{
    mir_text text = {.arena = &self->scratch};
    mir_print_function(&text, function);
    fwrite(text.bytes, 1, text.length, stdout);
}
