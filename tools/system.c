/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/system.h"

#include <cjson/cJSON.h>
#include <dlfcn.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plugin/log/format.h"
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

bool read_path_option(mir_arena *arena, const char **path)
{
    *path = mir_expand_home(arena, optarg);
    if (!*path)
        complain("cannot expand the '~' in '%s'; give the full path", optarg);
    return *path != NULL;
}

const char *absolute_path(mir_arena *arena, const char *path)
{
    char directory[PATH_MAX];
    if (*path == '/' || !getcwd(directory, sizeof directory))
        return path;
    if (strcmp(path, ".") == 0)
        return mir_format(arena, "%s", directory);
    return mir_format(arena, "%s/%s", directory, path);
}

const char *make_temporary_folder(mir_arena *arena)
{
    enum { MAX_PARENT_LENGTH = 400 };
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || strlen(parent) > MAX_PARENT_LENGTH ||
        quoted(arena, parent) != parent || strchr(parent, ':') || access(parent, W_OK | X_OK) != 0)
        parent = "/tmp";
    return mkdtemp(mir_format(arena, "%s/mirverify-XXXXXX", parent));
}

void remove_tree(const char *path)
{
    char *const roots[] = {(char *)path, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info != FTS_D)
            (void)remove(entry->fts_path);
    if (tree)
        (void)fts_close(tree);
}

const char *printable(mir_arena *arena, const char *text)
{
    char *result = MIR_NEW(arena, char, strlen(text) * strlen("\\xNN") + 1);
    for (char *end = result; *text;) {
        const unsigned char *bytes = (const unsigned char *)text;
        size_t length = mir_character_length(text);
        bool control = bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
        if (!length || control) {
            end += snprintf(end, sizeof "\\xNN", "\\x%02x", bytes[0]);
            text++;
        } else {
            end = mempcpy(end, text, length);
            text += length;
        }
    }
    return result;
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

const char *leave_outer_run(void)
{
    const char *(*leave)(void) = (const char *(*)(void))dlsym(RTLD_DEFAULT, "mirverify_leave_run");
    const char *folder = leave ? leave() : NULL;
    return folder && *folder ? folder : NULL;
}

static int shell_status(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int exec_program(char *const *command)
{
    (void)execvp(command[0], command);
    int cause = errno;
    complain("cannot run '%s': %s", command[0], strerror(cause));
    return cause == ENOENT ? 127 : 126;
}

/* Other children are reaped too: `run` adopts the orphans of its build. */
static bool has_ended(pid_t child, int *status)
{
    pid_t ended = 0;
    while ((ended = waitpid(-1, status, WNOHANG)) > 0 && ended != child)
        continue;
    return ended != 0;
}

static ending wait_for(pid_t child, const sigset_t *awaited)
{
    ending end = {0};
    int status = 0;
    while (!has_ended(child, &status)) {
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
    if (child == 0) {
        (void)sigprocmask(SIG_SETMASK, &previous, NULL);
        _exit(exec_program(command));
    }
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
    unsigned first = entries->count;
    const char *problem = mir_parse_suppressions(entries, arena, path, text, length);
    if (problem)
        (void)fprintf(stderr, "%s\n", problem);
    for (unsigned i = first; !problem && i < entries->count; i++)
        if (entries->items[i].may_be_wrapped)
            (void)fprintf(stderr,
                          "%s:%u:1: warning: this line is an entry of its own; put a blank line "
                          "above it, or indent it to continue the entry above\n",
                          path, entries->items[i].line);
    return !problem;
}
