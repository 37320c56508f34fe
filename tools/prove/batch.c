/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/prove/batch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/support/map.h"
#include "tools/system.h"

void clear_progress(void)
{
    if (isatty(STDERR_FILENO))
        (void)fputs("\r\033[K", stderr);
}

static void show_progress(const batch *jobs, unsigned done)
{
    if (isatty(STDERR_FILENO))
        (void)fprintf(stderr, "\r\033[Kmirverify: %u of %u %s\r", done, jobs->count, jobs->noun);
}

static pid_t start_job(const batch *jobs, unsigned index)
{
    pid_t parent = getpid();
    (void)fflush(NULL);
    pid_t child = fork();
    if (child)
        return child;
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    _exit(getppid() == parent ? jobs->work(jobs->context, index) : 0);
}

bool run_batch(mir_arena *arena, const batch *jobs)
{
    (void)signal(SIGCHLD, SIG_DFL);
    mir_map indexes = {0}; /* One more than the index, by process. */
    unsigned started = 0;
    unsigned done = 0;
    for (bool goes_on = true; done < started || (goes_on && started < jobs->count);) {
        show_progress(jobs, done);
        bool has_room = goes_on && started < jobs->count && started - done < jobs->at_once;
        pid_t child = has_room ? start_job(jobs, started) : -1;
        if (child > 0) {
            mir_map_at(arena, &indexes, (uint64_t)child)->number = ++started;
            continue;
        }
        if (done == started)
            return !complain("cannot start a process: %s", strerror(errno));
        int status = 0;
        uint64_t ended = mir_map_get(&indexes, (uint64_t)wait(&status)).number;
        if (!ended)
            continue;
        done++;
        goes_on &= jobs->finish(jobs->context, (unsigned)ended - 1,
                                WIFEXITED(status) ? WEXITSTATUS(status) : JOB_CRASHED);
    }
    if (started)
        clear_progress();
    return true;
}
