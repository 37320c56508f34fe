/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/solver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tools/command.h"
#include "tools/system.h"

enum {
    LONGEST_REPLY = 4 << 20,
    MEMORY_GIGABYTES = 4,
    /* The limits in seconds only stop a solver that is broken or has no count of its own. */
    SECONDS_TO_GREET = 10,
    SECONDS_TO_ANSWER = 600,
};

/* A solver echoes this before it starts to work, which tells a busy one from a silent one. */
#define GREETING "ready"

#define Z3_CORE "'tactic.default_tactic=(then simplify solve-eqs smt)' "

/* What makes each known solver read standard input, and stop after so many of its own units. Z3's
   core settles at once most of what its default strategy needs seconds for, but not all. */
static const struct dialect {
    const char *program, *options;
    struct {
        const char *option;
        unsigned units;
    } levels[MIR_SMT_LEVELS];
} dialects[] = {
    {"z3*",
     "-smt2 -in",
     {{Z3_CORE "rlimit=", 500000}, {"rlimit=", 4000000}, {Z3_CORE "rlimit=", 25000000}}},
    {"cvc5*",
     "--lang=smt2 --fp-exp",
     {{"--rlimit-per=", 20000}, {"--rlimit-per=", 160000}, {"--rlimit-per=", 1000000}}},
};

/* These stop any other solver. They stop Z3 too if its count leaves out most of its work, as in a
 * long chain of stores. */
static const unsigned cpu_seconds[MIR_SMT_LEVELS] = {5, 20, 60};

typedef struct launch {
    const char *command;
    unsigned cpu_seconds;
} launch;

const solver_process default_solver = {.command = "z3", .effort = 1};

bool choose_solver(solver_process *solver, const char *command)
{
    command += strspn(command, " \t");
    if (!*command)
        usage_error("--solver needs a command, such as z3 or cvc5");
    solver->command = strcmp(command, "none") == 0 ? NULL : command;
    return *command;
}

bool choose_effort(solver_process *solver, const char *number)
{
    char *end = NULL;
    long effort = strtol(number, &end, 10);
    bool is_valid = !*end && effort >= 1 && effort <= MOST_EFFORT;
    if (!is_valid)
        usage_error("--effort takes a number from 1 to %d, not '%s'", MOST_EFFORT, number);
    solver->effort = (unsigned)effort;
    return is_valid;
}

static launch plan_launch(const solver_process *solver, mir_arena *arena, unsigned level)
{
    const char *command = solver->command;
    const char *program =
        basename(mir_format(arena, "%.*s", (int)strcspn(command, " \t"), command));
    for (const struct dialect *each = dialects; each < dialects + sizeof dialects / sizeof *each;
         each++)
        if (fnmatch(each->program, program, 0) == 0)
            return (launch){mir_format(arena, "exec %s %s %s%u", command, each->options,
                                       each->levels[level].option,
                                       each->levels[level].units * solver->effort),
                            cpu_seconds[level] * solver->effort};
    return (launch){mir_format(arena, "exec %s", command), cpu_seconds[level] * solver->effort};
}

static void lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > value) {
        limit.rlim_cur = value;
        (void)setrlimit(resource, &limit);
    }
}

/* It gets a process group, so that a wrapper is stopped together with what it started. */
static pid_t start(launch plan, int input, int output)
{
    (void)signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child)
        return child;
    (void)setpgid(0, 0);
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(input, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
        dup2(output, STDERR_FILENO) < 0)
        _exit(126);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, plan.cpu_seconds);
    lower_limit(RLIMIT_AS, sizeof(rlim_t) > 4 ? (rlim_t)MEMORY_GIGABYTES << 30 : RLIM_INFINITY);
    (void)execl("/bin/sh", "sh", "-c", plan.command, (char *)NULL);
    _exit(127);
}

typedef struct transcript {
    MIR_LIST(char) text;
    int status;
    unsigned seconds_waited; /* If it was stopped for taking too long, and otherwise 0. */
} transcript;

static time_t seconds_now(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* Reads until the child has ended, or is stopped. */
static void listen_to(const solver_process *solver, pid_t child, int output, mir_arena *arena,
                      transcript *heard)
{
    time_t started = seconds_now();
    for (bool is_open = true; is_open || waitpid(child, &heard->status, WNOHANG) == 0;) {
        unsigned allowed =
            heard->text.count ? SECONDS_TO_ANSWER * solver->effort : SECONDS_TO_GREET;
        bool is_late = seconds_now() - started > (time_t)allowed;
        if (is_late || heard->text.count > LONGEST_REPLY) {
            heard->seconds_waited = is_late ? allowed : 0;
            (void)kill(-child, SIGKILL);
            (void)waitpid(child, &heard->status, 0);
            return;
        }
        if (poll(&(struct pollfd){output, POLLIN, 0}, is_open, is_open ? 1000 : 1) <= 0)
            continue;
        char bytes[BUFSIZ];
        ssize_t count = read(output, bytes, sizeof bytes);
        is_open = count > 0;
        for (ssize_t i = 0; i < count; i++)
            *MIR_PUSH(arena, &heard->text) = bytes[i];
    }
}

/* False, with errno set, if it cannot be started. */
static bool converse(const solver_process *solver, mir_arena *arena, const char *script,
                     unsigned level, transcript *heard)
{
    launch plan = plan_launch(solver, arena, level);
    int ends[2] = {-1, -1};
    int input = memfd_create("query", MFD_CLOEXEC);
    bool is_ready = input >= 0 &&
                    pwrite(input, script, strlen(script), 0) == (ssize_t)strlen(script) &&
                    pipe2(ends, O_CLOEXEC) == 0;
    pid_t child = is_ready ? start(plan, input, ends[1]) : -1;
    int cause = errno;
    if (input >= 0)
        (void)close(input);
    if (is_ready)
        (void)close(ends[1]);
    if (child > 0)
        listen_to(solver, child, ends[0], arena, heard);
    if (is_ready)
        (void)close(ends[0]);
    *MIR_PUSH(arena, &heard->text) = '\0';
    errno = cause;
    return child > 0;
}

/* The first line that is more than an acknowledgement. `text` is left after it. */
static const char *first_answer(char **text)
{
    for (char *line; (line = strsep(text, "\r\n"));)
        if (fnmatch("?(" GREETING "|\"" GREETING "\"|success)", line, FNM_EXTMATCH) != 0)
            return line;
    return "";
}

static const char *explain_failure(solver_process *solver, mir_arena *arena,
                                   const transcript *heard, const char *line)
{
    int status = WIFEXITED(heard->status) ? WEXITSTATUS(heard->status) : 0;
    bool is_missing = status == 126 || status == 127;
    if (is_missing || heard->seconds_waited)
        solver->is_unusable = true;
    if (heard->seconds_waited)
        return mir_format(arena, "gave no answer in %u seconds", heard->seconds_waited);
    if (is_missing)
        return mir_format(arena,
                          "%s; install it (Debian has z3 and cvc5), or name another with "
                          "--solver",
                          status == 127 ? "was not found" : "cannot be run");
    if (heard->text.count > LONGEST_REPLY)
        return "prints without end";
    if (WIFSIGNALED(heard->status))
        return mir_format(arena, "crashed: %s", strsignal(WTERMSIG(heard->status)));
    if (!*line)
        return mir_format(arena, "ended with status %d, and gave no answer", status);
    return mir_format(arena, "printed '%.200s' in place of an answer", printable(arena, line));
}

static bool reached_limit(const transcript *heard, const char *line)
{
    /* cvc5 1.0 aborts with these words if it is stopped inside its SAT solver. */
    if (strstr(line, "can only get value in satisfied state"))
        return true;
    if (WIFSIGNALED(heard->status))
        return WTERMSIG(heard->status) == SIGXCPU;
    return fnmatch("@(unknown*|?error*@(resource limit|canceled|out of memory)*)", line,
                   FNM_EXTMATCH) == 0;
}

mir_smt_reply ask_solver(void *context, mir_arena *arena, const char *query, const char *request,
                         unsigned level)
{
    solver_process *solver = context;
    if (solver->is_unusable)
        return (mir_smt_reply){MIR_SMT_FAILED, NULL};
    const char *script =
        mir_format(arena, "(echo \"" GREETING "\")\n%s%s%s(exit)\n",
                   *request ? "(set-option :produce-models true)\n" : "", query, request);
    transcript heard = {0};
    const char *problem = NULL;
    if (converse(solver, arena, script, level, &heard)) {
        char *rest = heard.text.items;
        const char *line = first_answer(&rest);
        if (WIFEXITED(heard.status) && strcmp(line, "unsat") == 0)
            return (mir_smt_reply){MIR_SMT_UNSAT, NULL};
        if (WIFEXITED(heard.status) && strcmp(line, "sat") == 0)
            return (mir_smt_reply){MIR_SMT_SAT, rest ? rest : ""};
        if (reached_limit(&heard, line))
            return (mir_smt_reply){MIR_SMT_UNKNOWN, NULL};
        problem = explain_failure(solver, arena, &heard, line);
    } else {
        problem = mir_format(arena, "cannot be started: %s", strerror(errno));
    }
    if (!__atomic_fetch_add(&solver->failures, 1, __ATOMIC_RELAXED))
        complain("the solver '%s' %s", printable(arena, solver->command), problem);
    return (mir_smt_reply){MIR_SMT_FAILED, NULL};
}
