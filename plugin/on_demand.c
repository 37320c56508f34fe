/* SPDX-License-Identifier: GPL-3.0-or-later */
/* build-part.sh does the building, and describes what a cache holds. */
#include "plugin/on_demand.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plugin/log/files.h"
#include "plugin/log/run_state.h"
#include "plugin/part_cache.h"

typedef struct request {
    mir_arena *arena;
    mir_part_search *search;
    const char *program; /* The running compiler proper. */
    const char *link;    /* The name of its part in a cache. */
    const char *run;     /* The folder of the run, or null. */
} request;

/* The first line of a small file, or the empty string. */
static const char *line_in(mir_arena *arena, const char *folder, const char *name)
{
    size_t length = 0;
    char *text = mir_read_file(arena, mir_format(arena, "%s/%s", folder, name), PATH_MAX, &length);
    return text ? strsep(&text, "\n") : "";
}

/* /proc/self/exe would be the dynamic loader, for a compiler that is started through it. */
static const char *file_mapped_at(mir_arena *arena, const void *address)
{
    size_t length = 0;
    char *lines = mir_read_file(arena, "/proc/self/maps", 1 << 24, &length);
    for (char *line; (line = strsep(&lines, "\n")) && *line;) {
        uintmax_t start = strtoumax(line, &line, 16);
        uintmax_t end = strtoumax(line + 1, &line, 16);
        if (start <= (uintptr_t)address && (uintptr_t)address < end)
            return strchr(line, '/');
    }
    return NULL;
}

static const char *part_in(const request *self, const char *cache)
{
    const char *path = mir_format(self->arena, "%s/%s", cache, self->link);
    return *cache && access(path, R_OK) == 0 ? path : NULL;
}

static const char *trusted_part_in(const request *self, const char *cache)
{
    const char *path = part_in(self, cache);
    if (!path)
        return NULL;
    const char *reason = mir_reason_to_distrust(self->arena, cache);
    reason = reason ? reason : mir_reason_to_distrust(self->arena, path);
    if (!reason)
        return path;
    self->search->reason = mir_format(self->arena, "its cached part is not trusted: %s", reason);
    self->search->advice = "remove the cache, or set MIRVERIFY_CACHE to a folder of your own";
    return NULL;
}

static const char *passed_on(mir_arena *arena, const char *variable)
{
    const char *value = getenv(variable);
    return mir_format(arena, "%s=%s", variable, value ? value : "");
}

/* The script gets none of the build's descriptors, and so neither its jobserver nor its output. */
static _Noreturn void become_script(int output, const char **command, const char **environment)
{
    enum { FIRST_OTHER = STDERR_FILENO + 1 };
    output = fcntl(output, F_DUPFD, FIRST_OTHER);
    int nothing = open("/dev/null", O_RDWR);
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(nothing, STDERR_FILENO) < 0 ||
        dup2(output, STDOUT_FILENO) < 0)
        _exit(EXIT_FAILURE);
    long limit = sysconf(_SC_OPEN_MAX);
#ifdef SYS_close_range
    if (syscall(SYS_close_range, FIRST_OTHER, UINT_MAX, 0) == 0)
        limit = 0;
#endif
    for (int file = FIRST_OTHER; file < limit; file++)
        (void)close(file);
    (void)execve(command[0], (char *const *)command, (char *const *)environment);
    _exit(EXIT_FAILURE);
}

/* Waits for the script, and returns what it printed. */
static char *script_output(mir_arena *arena, const char **command, const char **environment)
{
    MIR_LIST(char) text = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) == 0) {
        pid_t child = fork();
        if (child == 0)
            become_script(ends[1], command, environment);
        (void)close(ends[1]);
        char byte = 0;
        for (ssize_t count; (count = read(ends[0], &byte, 1)) > 0 || (count < 0 && errno == EINTR);)
            if (count > 0)
                *MIR_PUSH(arena, &text) = byte;
        (void)close(ends[0]);
        if (child > 0)
            (void)waitpid(child, NULL, 0);
    }
    *MIR_PUSH(arena, &text) = '\0';
    return text.items;
}

/* The environment has no LD_PRELOAD, so the run does not follow the script. */
static const char *build_in(const request *self, const char *cache)
{
    mir_arena *arena = self->arena;
    mir_part_search *search = self->search;
    const char *command[] = {
        "/bin/sh",
        mir_format(arena, "%s/" MIR_PART_SOURCE "/plugin/build-part.sh", search->home),
        cache,
        search->name,
        self->program,
        mir_format(arena, "%s/" MIR_RUN_SETTINGS, self->run),
        NULL};
    const char *environment[] = {
        passed_on(arena, "PATH"), passed_on(arena, "COLLECT_GCC"),
        mir_format(arena, MIR_CXX_VARIABLE "=%s", line_in(arena, self->run, MIR_RUN_CXX)), NULL};
    char *lines = script_output(arena, command, environment);
    const char *path = part_in(self, cache);
    if (!path) {
        search->reason = *lines ? strsep(&lines, "\n") : "the build of its part gave no result";
        search->advice = lines && *lines ? strsep(&lines, "\n") : NULL;
    }
    return path;
}

/* Only the user who started the run writes to the cache that it names. Whoever can change the
   folder of the run can change the preloaded library too, so nothing above that folder is checked.
 */
static const char *find_or_build(const request *self, const char *user_cache)
{
    const char *own_cache = mir_cache_in_run(self->arena, self->run);
    if (mir_is_own_file(own_cache) && part_in(self, own_cache))
        return part_in(self, own_cache);
    if (!self->search->may_build)
        return NULL;
    if (mir_is_own_file(self->run) && !mir_open_cache(self->arena, user_cache))
        return build_in(self, user_cache) ? trusted_part_in(self, user_cache) : NULL;
    (void)mkdir(own_cache, 0700);
    if (mir_is_own_file(own_cache))
        return build_in(self, own_cache);
    self->search->reason = "there is no folder of this user's to build its part in";
    return NULL;
}

const char *mir_find_cached_part(mir_arena *arena, mir_part_search *search)
{
    request self = {arena, search, file_mapped_at(arena, search->in_compiler), NULL,
                    getenv(MIR_RUN_VARIABLE)};
    const char *source_id = line_in(arena, search->home, MIR_PART_SOURCE "/id");
    struct stat status;
    if (!*source_id || !self.program || stat(self.program, &status) != 0)
        return NULL;
    self.link = mir_format(arena, "%s-%jd-%jd-%s.so", search->name, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtime, source_id);
    const char *user_cache =
        self.run ? line_in(arena, self.run, MIR_RUN_CACHE) : mir_user_cache(arena);
    const char *path = part_in(&self, mir_format(arena, "%s/" MIR_SYSTEM_CACHE, search->home));
    path = path ? path : trusted_part_in(&self, user_cache);
    return path || !self.run ? path : find_or_build(&self, user_cache);
}
