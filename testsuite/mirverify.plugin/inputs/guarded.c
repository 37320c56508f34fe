/* Fails in each way that the plugin's guard must survive, and then crashes outside it. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "plugin/unit/guard.h"

static mir_arena arena = {.limit = 1 << 20};

static void finish(void *unused)
{
    (void)unused;
}

static void exhaust(void *unused)
{
    (void)unused;
    mir_allocate(&arena, 2, 1 << 20);
}

static void crash(void *null)
{
    *(volatile int *)null = 1;
}

static void compiler_handler(int number)
{
    _exit(number == SIGSEGV ? 4 : 1);
}

int main(void)
{
    mir_arena *const arenas[] = {&arena, NULL};
    signal(SIGSEGV, compiler_handler);
    if (mir_guard(exhaust, NULL, arenas) == MIR_OUT_OF_MEMORY &&
        mir_guard(crash, NULL, arenas) == MIR_CRASHED &&
        mir_guard(crash, NULL, arenas) == MIR_CRASHED &&
        mir_guard(finish, NULL, arenas) == MIR_FINISHED)
        puts("survived");
    fflush(stdout);
    crash(NULL);
    return 0;
}
