/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the command and runs it. */
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "tools/command.h"

typedef struct command {
    const char *name, *arguments, *summary;
    int (*run)(int argc, char **argv);
} command;

static const command commands[] = {
#define COMMAND(name, arguments, summary) {#name, arguments, summary, name##_command},
#include "tools/commands.def"
#undef COMMAND
    {NULL, NULL, NULL, NULL},
};

static const command *running;

static void print_usage(FILE *stream)
{
    if (running) {
        fprintf(stream, "usage: mirverify %s %s\n", running->name, running->arguments);
        return;
    }
    fputs("usage: mirverify COMMAND [ARGUMENT]...\n\n", stream);
    for (const command *each = commands; each->name; each++)
        fprintf(stream, "  %-9s %.*s\n", each->name, (int)strcspn(each->summary, "\n"),
                each->summary);
    fputs("\n'mirverify COMMAND --help' shows a command's arguments.\n", stream);
}

int usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("mirverify: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    print_usage(stderr);
    return STATUS_BAD_INPUT;
}

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2)
        return usage_error("no command was given");
    if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return STATUS_CLEAN;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("mirverify " MIR_VERSION);
        return STATUS_CLEAN;
    }
    for (const command *each = commands; each->name; each++)
        if (strcmp(each->name, argv[1]) == 0)
            running = each;
    if (!running)
        return usage_error("unknown command '%s'", argv[1]);
    if (argc > 2 && asks_for_help(argv[2])) {
        print_usage(stdout);
        printf("\n%s\n", running->summary);
        return STATUS_CLEAN;
    }
    return running->run(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "mirverify: cannot write the output: %s\n", strerror(errno));
        return STATUS_BAD_INPUT;
    }
    return status;
}
