/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify prove`. It gives the solver each obligation once. A run whose obligations all hold is
   proved. One that is undecided, or has an obligation with a model, is compared again from its
   captures. Every result is appended to the log at once, so an interrupt loses none. */
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/command.h"
#include "tools/prove/batch.h"
#include "tools/prove/jobs.h"
#include "tools/prove/records.h"
#include "tools/system.h"

enum { MOST_JOBS = 1024 };

typedef struct prover {
    agenda work;
    unsigned jobs;
    MIR_LIST(obligation *) questions;
    MIR_LIST(open_run *) replays;
    unsigned asked, replayed, lacking_files;
    bool cannot_write;
} prover;

static bool choose_jobs(prover *self, const char *number)
{
    char *end = NULL;
    long jobs = strtol(number, &end, 10);
    self->jobs = (unsigned)jobs;
    return (!*end && jobs >= 1 && jobs <= MOST_JOBS) ||
           !usage_error("--jobs takes a number from 1 to %d, not '%s'", MOST_JOBS, number);
}

static bool read_options(prover *self, int argc, char **argv)
{
    static const struct option options[] = {{"jobs", required_argument, NULL, 'j'},
                                            {"solver", required_argument, NULL, 's'},
                                            {"effort", required_argument, NULL, 'e'},
                                            {0}};
    solver_process *solver = self->work.solver;
    for (int option; (option = getopt_long(argc, argv, ":j:", options, NULL)) != -1;) {
        bool is_valid = option == 'j'   ? choose_jobs(self, optarg)
                        : option == 's' ? choose_solver(solver, optarg)
                        : option == 'e' ? choose_effort(solver, optarg)
                                        : !option_error(option, argv);
        if (!is_valid)
            return false;
    }
    return optind < argc || !usage_error("no log folder was given");
}

static bool goes_on(const prover *self)
{
    return self->work.solver->command && !self->work.solver->is_unusable && !self->cannot_write;
}

static bool take_result(prover *self, work_state *state, int status, unsigned *answers)
{
    if (status == JOB_CRASHED)
        complain("a job crashed or was killed, and its work stays open");
    if (status >= STAYS_OPEN && status <= REFUTED) {
        *state = (work_state)status;
        ++*answers;
    }
    self->work.troubles += status == FILE_IS_DAMAGED;
    self->cannot_write |= status == LOG_IS_UNWRITABLE;
    return goes_on(self);
}

static int ask(void *context, unsigned index)
{
    const prover *self = context;
    return ask_about_obligation(&self->work, self->questions.items[index]);
}

static bool take_answer(void *context, unsigned index, int status)
{
    prover *self = context;
    obligation *asked = self->questions.items[index];
    if (status == FILE_IS_DAMAGED)
        asked->file = NULL;
    return take_result(self, &asked->state, status, &self->asked);
}

static bool ask_about_obligations(prover *self)
{
    for (unsigned r = 0; r < self->work.runs.count; r++) {
        const open_run *run = self->work.runs.items[r];
        for (unsigned i = 0; run->state == UNTRIED && i < run->obligations.count; i++) {
            obligation *each = run->obligations.items[i];
            if (each->state == UNTRIED && each->file && !each->is_queued)
                *MIR_PUSH(self->work.arena, &self->questions) = each;
            each->is_queued = true;
        }
    }
    return run_batch(self->work.arena, &(batch){"obligations", self->questions.count, self->jobs,
                                                ask, take_answer, self});
}

static int replay(void *context, unsigned index)
{
    const prover *self = context;
    return replay_open_run(&self->work, self->replays.items[index]);
}

static bool take_verdict(void *context, unsigned index, int status)
{
    prover *self = context;
    return take_result(self, &self->replays.items[index]->state, status, &self->replayed);
}

static void conclude(prover *self, open_run *run, const char *reason)
{
    if (!self->cannot_write && record_proof(&self->work, run, reason))
        run->state = reason ? STAYS_OPEN : PROVED;
    else
        self->cannot_write = true;
}

/* Concludes what follows from the answers, or else lists the run for a replay. A missing file may
   yet be collected, so nothing is recorded for it. */
static void weigh_answers(prover *self, open_run *run)
{
    unsigned counts[REFUTED + 1] = {0};
    bool is_lacking = run->obligations.count == 0;
    for (unsigned i = 0; i < run->obligations.count; i++) {
        const obligation *each = run->obligations.items[i];
        counts[each->state]++;
        is_lacking |= each->state == UNTRIED && !each->file;
    }
    if (run->kept && (is_lacking || counts[REFUTED]))
        *MIR_PUSH(self->work.arena, &self->replays) = run;
    else if (counts[UNTRIED] || (run->is_missing_files && (is_lacking || counts[REFUTED])))
        self->lacking_files += is_lacking || run->is_missing_files;
    else if (is_lacking || counts[REFUTED])
        conclude(self, run,
                 is_lacking ? "the log's quota had no room for it"
                            : "an obligation has a model, and the captures were not kept");
    else
        conclude(self, run, counts[STAYS_OPEN] ? "the solver reached its limit" : NULL);
}

static bool settle_runs(prover *self)
{
    for (unsigned i = 0; i < self->work.runs.count; i++)
        if (self->work.runs.items[i]->state == UNTRIED)
            weigh_answers(self, self->work.runs.items[i]);
    return !goes_on(self) ||
           run_batch(self->work.arena, &(batch){"pass runs", self->replays.count, self->jobs,
                                                replay, take_verdict, self});
}

static int sum_up(const prover *self)
{
    const agenda *work = &self->work;
    uint64_t counts[REFUTED + 1] = {0};
    for (unsigned i = 0; i < work->runs.count; i++)
        counts[work->runs.items[i]->state]++;
    uint64_t open = counts[UNTRIED] + counts[STAYS_OPEN] + work->unlisted;
    printf("%" PRIu64 " pass runs were open: %" PRIu64 " proved, %" PRIu64 " refuted, %" PRIu64
           " still open; %u obligations answered and %u pass runs replayed this time\n",
           work->runs.count + work->unlisted, counts[PROVED], counts[REFUTED], open, self->asked,
           self->replayed);
    if (self->lacking_files)
        complain("the files of %u of them are missing or unreadable; collect the whole log folder, "
                 "and prove a private source as its owner",
                 self->lacking_files);
    if (work->unlisted)
        complain("an earlier release logged %" PRIu64 " of them, and kept nothing for a solver",
                 work->unlisted);
    if (counts[REFUTED] && !self->cannot_write)
        return STATUS_FINDINGS;
    if (work->troubles || self->cannot_write)
        return STATUS_BAD_INPUT;
    return open ? STATUS_UNDECIDED : STATUS_CLEAN;
}

static int prove(mir_arena *arena, int argc, char **argv)
{
    /* Shared with the jobs, so that a broken solver is named once. */
    solver_process *solver =
        mmap(NULL, sizeof *solver, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (solver == MAP_FAILED)
        return complain("cannot share memory: %s", strerror(errno));
    *solver = default_solver;
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    prover self = {.work = {.arena = arena, .solver = solver},
                   .jobs = processors > 1 ? (unsigned)processors : 1};
    if (!read_options(&self, argc, argv) || !read_agenda(&self.work, argv + optind, argc - optind))
        return STATUS_BAD_INPUT;
    if (!self.work.compiles)
        return complain("the logs have no finished compile");
    if (solver->command && !(ask_about_obligations(&self) && settle_runs(&self)))
        return STATUS_BAD_INPUT;
    return sum_up(&self);
}

int prove_command(int argc, char **argv)
{
    return with_arena(prove, argc, argv);
}
