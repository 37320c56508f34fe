/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/guard.h"

#include <signal.h>
#include <stdbool.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
enum { CRASH_COUNT = sizeof crashes / sizeof *crashes };

static struct sigaction compiler_actions[CRASH_COUNT];
static sigjmp_buf crash_escape;
static jmp_buf memory_escape;
static volatile sig_atomic_t guarding;

static void on_crash(int number)
{
    if (guarding)
        siglongjmp(crash_escape, 1);
    for (int i = 0; i < CRASH_COUNT; i++)
        (void)sigaction(crashes[i], &compiler_actions[i], NULL);
    (void)raise(number);
}

/* Once, so that guarding costs no system call. */
static void catch_crashes(void)
{
    static bool caught;
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_NODEFER};
    for (int i = 0; !caught && i < CRASH_COUNT; i++)
        (void)sigaction(crashes[i], &action, &compiler_actions[i]);
    caught = true;
}

static __attribute__((noinline)) mir_guarded attempt(void (*work)(void *), void *argument)
{
    if (sigsetjmp(crash_escape, 0))
        return MIR_CRASHED;
    if (setjmp(memory_escape))
        return MIR_OUT_OF_MEMORY;
    work(argument);
    return MIR_FINISHED;
}

mir_guarded mir_guard(void (*work)(void *), void *argument, mir_arena *const *arenas)
{
    catch_crashes();
    for (; *arenas; arenas++)
        (*arenas)->escape = &memory_escape;
    guarding = 1;
    mir_guarded outcome = attempt(work, argument);
    guarding = 0;
    return outcome;
}
