/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/system.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/command.h"

static jmp_buf escape;
mir_arena json_arena = {.escape = &escape};

static void *allocate_json(size_t size)
{
    return mir_allocate_raw(&json_arena, 1, size);
}

static void leave_json(void *memory)
{
    (void)memory;
}

int with_arena(int (*command)(mir_arena *arena, int argc, char **argv), int argc, char **argv)
{
    static mir_arena arena = {.escape = &escape};
    if (setjmp(escape))
        return complain("out of memory");
    cJSON_InitHooks(&(cJSON_Hooks){allocate_json, leave_json});
    int status = command(&arena, argc, argv);
    mir_arena_free(&arena);
    mir_arena_free(&json_arena);
    return status;
}

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("mirverify: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}

int option_error(int option, char **argv)
{
    if (option == ':')
        return usage_error("'%s' needs a value", argv[optind - 1]);
    if (optopt)
        return usage_error("unknown option '-%c'", optopt);
    return usage_error("unknown option '%s'", argv[optind - 1]);
}

const char *installed_file(mir_arena *arena, const char *name)
{
    char tool[PATH_MAX];
    if (!realpath("/proc/self/exe", tool)) {
        complain("cannot tell where the tool is installed: /proc/self/exe: %s", strerror(errno));
        return NULL;
    }
    *strrchr(tool, '/') = '\0';
    const char *path = mir_format(arena, "%s/%s", tool, name);
    if (access(path, R_OK) == 0)
        return path;
    complain("%s: %s; the tool must stay beside the plugin", path, strerror(errno));
    return NULL;
}

const char *quoted(mir_arena *arena, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-=./:";
    static const char quote[] = "'\"'\"'";
    if (*text && !text[strspn(text, plain)])
        return text;
    char *word = MIR_NEW(arena, char, strlen(text) * strlen(quote) + sizeof "''");
    char *end = word;
    *end++ = '\'';
    for (; *text; text++) {
        if (*text == '\'')
            end = stpcpy(end, quote);
        else
            *end++ = *text;
    }
    *end = '\'';
    return word;
}

static int shell_status(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void become(char *const *command, const sigset_t *mask)
{
    (void)sigprocmask(SIG_SETMASK, mask, NULL);
    (void)execvp(command[0], command);
    int cause = errno;
    complain("cannot run '%s': %s", command[0], strerror(cause));
    _exit(cause == ENOENT ? 127 : 126);
}

static ending wait_for(pid_t child, const sigset_t *awaited)
{
    ending end = {0};
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t event;
        if (sigwaitinfo(awaited, &event) < 0 || event.si_signo == SIGCHLD)
            continue;
        if (event.si_signo == SIGALRM) {
            end.timed_out = true;
            (void)kill(child, SIGINT);
            continue;
        }
        end.interruption = event.si_signo;
        /* What the terminal sends has reached the program too. */
        if (event.si_code != SI_KERNEL)
            (void)kill(child, event.si_signo);
    }
    end.status = shell_status(status);
    return end;
}

ending run_program(char *const *command, unsigned time_limit)
{
    static const int signals[] = {SIGCHLD, SIGALRM, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t awaited;
    sigset_t previous;
    (void)sigemptyset(&awaited);
    (void)signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        (void)sigaddset(&awaited, signals[i]);
    (void)sigprocmask(SIG_BLOCK, &awaited, &previous);
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become(command, &previous);
    ending end = {.status = 126};
    if (child < 0) {
        complain("cannot run '%s': %s", command[0], strerror(errno));
    } else {
        (void)alarm(time_limit);
        end = wait_for(child, &awaited);
        (void)alarm(0);
    }
    (void)sigprocmask(SIG_SETMASK, &previous, NULL);
    return end;
}

char *shell_output(mir_arena *arena, const char *command, int *status)
{
    MIR_LIST(char) text = {0};
    FILE *stream = popen(command, "r");
    for (int byte; stream && (byte = getc(stream)) != EOF;)
        *MIR_PUSH(arena, &text) = (char)byte;
    *MIR_PUSH(arena, &text) = '\0';
    *status = stream ? shell_status(pclose(stream)) : 126;
    return text.items;
}

bool load_suppressions(mir_arena *arena, const char *path, mir_suppressions *entries)
{
    size_t length = 0;
    char *text = mir_read_file(arena, path, MIR_SUPPRESSIONS_MAX_BYTES, &length);
    if (!text) {
        complain("cannot read the suppressions in '%s': %s", path, strerror(errno));
        return false;
    }
    const char *problem = mir_parse_suppressions(entries, arena, path, text, length);
    if (problem)
        (void)fprintf(stderr, "%s\n", problem);
    return !problem;
}
