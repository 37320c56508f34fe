/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions for exec and posix_spawn may run after vfork, so they use only the stack. */
#include "tools/run/preload/exec.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugin/unit/command_line.h"
#include "tools/run/preload/program.h"
#include "tools/run/preload/watch.h"
#include "tools/run/preload_list.h"

typedef enum starter { EXECVE, EXECVPE, FEXECVE, EXECVEAT, SPAWN, SPAWNP, SYSTEM, POPEN } starter;

static const char *const starter_names[] = {"execve",      "execvpe",      "fexecve", "execveat",
                                            "posix_spawn", "posix_spawnp", "system",  "popen"};
enum { STARTER_COUNT = sizeof starter_names / sizeof *starter_names };
static void *originals[STARTER_COUNT];

/* All at once and early, since dlsym may allocate. */
__attribute__((constructor)) static void find_originals(void)
{
    for (int i = 0; i < STARTER_COUNT; i++)
        originals[i] = dlsym(RTLD_NEXT, starter_names[i]);
}

static void *original(starter which)
{
    if (!originals[which])
        find_originals();
    return originals[which];
}

#define ORIGINAL(function, which) ((__typeof__(&(function)))original(which))

/* glibc declares it only from 2.34 on. */
typedef int execveat_function(int, const char *, char *const *, char *const *, int);

/* The arguments of any of the functions that take an environment. */
typedef struct request {
    starter how;
    const char *path;
    char *const *arguments;
    int file, flags;
    pid_t *child;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
} request;

static int call_original(const request *call, char *const *environment)
{
    if (call->how == EXECVE || call->how == EXECVPE)
        return ORIGINAL(execve, call->how)(call->path, call->arguments, environment);
    if (call->how == FEXECVE)
        return ORIGINAL(fexecve, FEXECVE)(call->file, call->arguments, environment);
    if (call->how == EXECVEAT)
        return ((execveat_function *)original(EXECVEAT))(call->file, call->path, call->arguments,
                                                         environment, call->flags);
    return ORIGINAL(posix_spawn, call->how)(call->child, call->path, call->actions,
                                            call->attributes, call->arguments, environment);
}

/* The last value counts, as it does for the dynamic loader. Null if there is none. */
static const char *find_variable(char *const *environment, const char *assignment)
{
    const char *value = NULL;
    for (; environment && *environment; environment++)
        if (mir_starts_with(*environment, assignment))
            value = *environment + strlen(assignment);
    return value;
}

enum { LIBRARY_PATH_SIZE = MAX_RUN_PATH + sizeof "/" MIR_RUN_HIDDEN_PRELOAD };

static const char *path_in_run(char path[LIBRARY_PATH_SIZE], const char *name)
{
    (void)snprintf(path, LIBRARY_PATH_SIZE, "%s/%s", current_watch()->folder, name);
    return path;
}

static bool is_preloaded(const char *list)
{
    char path[LIBRARY_PATH_SIZE];
    return list && (lists_library(list, path_in_run(path, MIR_RUN_PRELOAD)) ||
                    lists_library(list, path_in_run(path, MIR_RUN_HIDDEN_PRELOAD)));
}

static int call_with_preload(const request *call, char *const *environment, bool wanted)
{
    const char *list = find_variable(environment, PRELOAD_ASSIGNMENT);
    if (wanted ? is_preloaded(list) : !list)
        return call_original(call, environment);
    char assignment[sizeof PRELOAD_ASSIGNMENT + (list ? strlen(list) : 0) + LIBRARY_PATH_SIZE];
    char *value = stpcpy(assignment, PRELOAD_ASSIGNMENT);
    char *end = copy_other_libraries(value, list ? list : "");
    bool is_set = list && (*value || !*list);
    if (wanted)
        path_in_run(stpcpy(end, is_set ? ":" : ""), MIR_RUN_HIDDEN_PRELOAD);

    size_t count = 0;
    while (environment && environment[count])
        count++;
    char *changed[count + 2];
    char **next = changed;
    for (size_t i = 0; i < count; i++)
        if (!mir_starts_with(environment[i], PRELOAD_ASSIGNMENT))
            *next++ = environment[i];
    if (wanted || is_set)
        *next++ = assignment;
    *next = NULL;
    return call_original(call, changed);
}

/* Both tests are needed. A process that has just changed its user may keep capabilities until it
   calls exec, and `access` leaves those out. */
static bool can_open(const char *name, int how)
{
    char path[LIBRARY_PATH_SIZE];
    if (access(path_in_run(path, name), how == O_RDWR ? R_OK | W_OK : R_OK) != 0)
        return false;
    int file = open(path, how | O_CLOEXEC);
    return file >= 0 && close(file) == 0;
}

/* This process may have changed its user or its root since it loaded the library. */
static bool reaches_run(const char *program)
{
    bool reaches = can_open(MIR_RUN_PRELOAD, O_RDONLY) && can_open(MIR_RUN_STATE, O_RDWR);
    if (!reaches)
        note_escape(MIR_ESCAPE_UNREACHABLE, program);
    return reaches;
}

static program_facts inspect_request(const request *call)
{
    if (call->how != FEXECVE &&
        (call->how != EXECVEAT || call->file == AT_FDCWD || *call->path == '/'))
        return inspect_program(call->path, call->how == EXECVPE || call->how == SPAWNP);
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d%s%s", call->file, *call->path ? "/" : "",
                   call->path);
    return inspect_program(path, false);
}

/* Any of the emulator's arguments may be the program that it runs. */
static void note_emulated_program(char *const *arguments)
{
    for (size_t i = 1; arguments && arguments[0] && arguments[i]; i++) {
        if (can_start_programs(arguments[i])) {
            note_escape(MIR_ESCAPE_FOREIGN, arguments[i]);
            return;
        }
    }
}

/* Whether the program should get this library. If it may compile unseen, the run is told. */
static bool can_follow(const request *call, char *const *environment)
{
    /* ldd would list the library. */
    if (find_variable(environment, "LD_TRACE_LOADED_OBJECTS="))
        return false;
    program_facts facts = inspect_request(call);
    if (facts.kind == PROGRAM_MISSING)
        return true;
    /* An emulator would hand it to a program for another machine. */
    if (!facts.is_script && mir_starts_with(mir_base_name(call->path), "qemu-")) {
        note_emulated_program(call->arguments);
        return false;
    }
    if (facts.kind != PROGRAM_ORDINARY && is_named_like_a_compiler(call->path)) {
        if (!call->arguments || !mir_only_preprocesses((const char *const *)call->arguments))
            note_escape(facts.kind == PROGRAM_STATIC ? MIR_ESCAPE_NO_PLUGINS : MIR_ESCAPE_NO_LOADER,
                        call->path);
        return false;
    }
    static const mir_escape_reason reasons[] = {[PROGRAM_STATIC] = MIR_ESCAPE_NO_LIBC,
                                                [PROGRAM_FOREIGN] = MIR_ESCAPE_FOREIGN,
                                                [PROGRAM_PRIVILEGED] = MIR_ESCAPE_PRIVILEGED};
    if (is_named_like_a_client(call->path))
        note_escape(MIR_ESCAPE_CLIENT, call->path);
    else if (facts.starts_others)
        note_escape(reasons[facts.kind], call->path);
    return (facts.kind == PROGRAM_ORDINARY || facts.kind == PROGRAM_STATIC) &&
           reaches_run(call->path);
}

static int start(request call, char *const *environment)
{
    if (!*current_watch()->folder || !call.path)
        return call_original(&call, environment);
    int saved = errno;
    bool wanted = can_follow(&call, environment);
    errno = saved;
    return call_with_preload(&call, environment, wanted);
}

int exec_unwatched(const char *path, char *const *arguments)
{
    request call = {.how = EXECVE, .path = path, .arguments = arguments};
    return call_with_preload(&call, environ, false);
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    return start((request){.how = EXECVE, .path = path, .arguments = argv}, envp);
}

EXPORTED int execv(const char *path, char *const argv[])
{
    return start((request){.how = EXECVE, .path = path, .arguments = argv}, environ);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return start((request){.how = EXECVPE, .path = file, .arguments = argv}, envp);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return start((request){.how = EXECVPE, .path = file, .arguments = argv}, environ);
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    return start((request){.how = FEXECVE, .path = "", .arguments = argv, .file = fd}, envp);
}

EXPORTED int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags)
{
    return start(
        (request){.how = EXECVEAT, .path = path, .arguments = argv, .file = fd, .flags = flags},
        envp);
}

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    return start((request){SPAWN, path, argv, 0, 0, pid, actions, attrp}, envp);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    return start((request){SPAWNP, file, argv, 0, 0, pid, actions, attrp}, envp);
}

/* For execl and its kin. With `has_environment`, that follows the null after the arguments. */
static int start_with_list(request call, const char *first, va_list rest, bool has_environment)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = 0;
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);
    char *arguments[count + 1];
    memset((void *)arguments, 0, sizeof arguments);
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, char *);
    call.arguments = arguments;
    return start(call, has_environment ? va_arg(rest, char *const *) : environ);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is that of a parameter. */
#define DEFINE_WITH_LIST(function, name, starter, has_environment)                                 \
    EXPORTED int function(const char *name, const char *arg, ...)                                  \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, arg);                                                                       \
        int result = start_with_list((request){.how = (starter), .path = (name)}, arg, rest,       \
                                     has_environment);                                             \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_WITH_LIST(execl, path, EXECVE, false)
DEFINE_WITH_LIST(execle, path, EXECVE, true)
DEFINE_WITH_LIST(execlp, file, EXECVPE, false)

/* system and popen use `environ`, which other threads may be reading. So if that lacks this
   library, a first shell restores it and becomes a second. Null if the command will do as it is;
   otherwise the caller frees the result. */
static char *command_with_preload(const char *command)
{
    static const char start[] = "LD_PRELOAD=${LD_PRELOAD+$LD_PRELOAD:}%s exec /bin/sh -c '";
    static const char quote[] = "'\\''";
    if (!command || !*current_watch()->folder || !reaches_run("/bin/sh") ||
        is_preloaded(find_variable(environ, PRELOAD_ASSIGNMENT)))
        return NULL;
    char path[LIBRARY_PATH_SIZE];
    size_t size = sizeof start + sizeof path + strlen(command) * strlen(quote) + sizeof "' sh";
    char *wrapped = malloc(size);
    if (!wrapped) {
        note_escape(MIR_ESCAPE_UNREACHABLE, "/bin/sh");
        return NULL;
    }
    char *end = wrapped + snprintf(wrapped, size, start, path_in_run(path, MIR_RUN_HIDDEN_PRELOAD));
    for (; *command; command++)
        end = *command == '\'' ? stpcpy(end, quote) : mempcpy(end, command, 1);
    stpcpy(end, "' sh");
    return wrapped;
}

EXPORTED int system(const char *command)
{
    char *wrapped = command_with_preload(command);
    int status = ORIGINAL(system, SYSTEM)(wrapped ? wrapped : command);
    free(wrapped);
    return status;
}

EXPORTED FILE *popen(const char *command, const char *modes)
{
    char *wrapped = command_with_preload(command);
    FILE *stream = ORIGINAL(popen, POPEN)(wrapped ? wrapped : command, modes);
    free(wrapped);
    return stream;
}
