/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/prove/jobs.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "plugin/log/obligations.h"
#include "tools/prove/batch.h"
#include "tools/prove/records.h"
#include "tools/replay.h"
#include "tools/system.h"

enum { LONGEST_CONTEXT = 16 << 20 };

static int refuse_file(const char *folder, const char *name, const char *problem)
{
    clear_progress();
    complain("%s: %s", printable(&json_arena, mir_format(&json_arena, "%s/%s", folder, name)),
             problem);
    return FILE_IS_DAMAGED;
}

/* Without a colon or a quote it can set no option and name no file, so the solver only computes. */
static bool is_plain_query(const char *query)
{
    return !query[strspn(query, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "()_#.=>- \n")];
}

static void drop_carriage_returns(char *text)
{
    char *end = text;
    for (; *text; text++)
        if (*text != '\r')
            *end++ = *text;
    *end = '\0';
}

int ask_about_obligation(const agenda *work, const obligation *asked)
{
    static const work_state results[] = {[MIR_SMT_UNSAT] = PROVED,
                                         [MIR_SMT_SAT] = REFUTED,
                                         [MIR_SMT_UNKNOWN] = STAYS_OPEN,
                                         [MIR_SMT_FAILED] = UNTRIED};
    mir_arena *arena = work->arena;
    size_t length = 0;
    char *query = mir_read_file(arena, mir_format(arena, "%s/%s", asked->folder, asked->file),
                                2 * (size_t)MIR_LONGEST_OBLIGATION, &length);
    if (!query)
        return refuse_file(asked->folder, asked->file, strerror(errno));
    drop_carriage_returns(query);
    if (!is_plain_query(query) || strcmp(mir_obligation_name(arena, query), asked->name) != 0)
        return refuse_file(asked->folder, asked->file, "this obligation is damaged");
    work_state result = STAYS_OPEN;
    for (unsigned level = 0; level < MIR_SMT_LEVELS && result == STAYS_OPEN; level++)
        result = results[ask_solver(work->solver, arena, query, "", level).answer];
    return result == UNTRIED || record_answer(work, asked, result) ? (int)result
                                                                   : LOG_IS_UNWRITABLE;
}

typedef struct rerun {
    session session;
    const agenda *work;
    const open_run *run;
    const char *paths[2];
    const cJSON *context;
    int result;
} rerun;

static const mir_location *location_of(const mir_finding *finding)
{
    if (finding->insn && finding->insn->location.file)
        return &finding->insn->location;
    for (unsigned i = 0; i < finding->remarks.count; i++)
        if (finding->remarks.items[i].insn && finding->remarks.items[i].insn->location.file)
            return &finding->remarks.items[i].insn->location;
    return NULL;
}

/* In one write, since jobs run side by side. */
static void show(mir_arena *arena, const mir_diagnostic *diagnostic)
{
    const mir_finding *finding = diagnostic->finding;
    const char *place = mir_format(arena, "%s:%u:%u", printable(arena, diagnostic->site.file),
                                   diagnostic->line, diagnostic->column);
    const char *text =
        mir_format(arena, "%s: warning: %s [mirverify:%s]\n", place,
                   printable(arena, mir_headline(arena, diagnostic)), diagnostic->site.check);
    for (unsigned i = 0; i <= finding->remarks.count; i++) {
        const char *note = i < finding->remarks.count
                               ? mir_remark_line(arena, diagnostic, &finding->remarks.items[i])
                               : mir_position_line(arena, diagnostic);
        text = mir_format(arena, "%s%s: note: %s\n", text, place, printable(arena, note));
    }
    clear_progress();
    (void)fputs(text, stderr);
}

static bool deliver(const rerun *self, const input *versions, const mir_finding *finding)
{
    mir_arena *arena = self->work->arena;
    const cJSON *context = self->context;
    const mir_location *location = location_of(finding);
    mir_diagnostic diagnostic = {
        .finding = finding,
        .before = versions[0].source.function,
        .now = versions[1].source.function,
        .site = {.check = mir_check_name(finding->check),
                 .pass = versions[1].source.function->pass,
                 .target = text_of(context, "target", ""),
                 .function = text_of(context, "function", "?"),
                 .symbol = text_of(context, "symbol", NULL),
                 .file = location ? location->file : text_of(context, "file", "?")},
        .line = location ? location->line : (uint32_t)count_of(context, "line"),
        .column = location ? location->column : (uint32_t)count_of(context, "column")};
    mir_identify_diagnostic(arena, &diagnostic);
    show(arena, &diagnostic);
    struct stat status;
    mode_t everyone = S_IRGRP | S_IROTH;
    bool is_private = stat(self->paths[1], &status) != 0 || (status.st_mode & everyone) != everyone;
    return record_finding(self->work, self->run, context, &diagnostic, is_private);
}

/* The plugin has reported what the other checks find. */
static const mir_finding *difference_in(const mir_outcome *outcome)
{
    for (unsigned i = 0; i < outcome->findings.list.count; i++)
        if (mir_checks[outcome->findings.list.items[i].check].scope == MIR_SCOPE_CHANGE)
            return &outcome->findings.list.items[i];
    return NULL;
}

static void tell_of_no_witness(const rerun *self, const char *pass)
{
    mir_arena *arena = self->work->arena;
    clear_progress();
    complain(
        "pass '%s' in function '%s' stays open: an obligation fails, but no run from the entry "
        "was found that shows it; see %s",
        printable(arena, pass ? pass : "?"),
        printable(arena, text_of(self->context, "function", "?")),
        printable(arena, self->paths[1]));
}

static int judge(rerun *self, input *versions)
{
    replay result = replay_with_solver(&self->session, versions,
                                       self->run->is_tested ? FULL_CREDIT : CREDIT_FOR_A_GLANCE);
    mir_verdict verdict = result.outcome.comparison.verdict;
    const mir_finding *difference = verdict == MIR_DIFFERS ? difference_in(&result.outcome) : NULL;
    if (difference)
        return deliver(self, versions, difference) ? REFUTED : LOG_IS_UNWRITABLE;
    if (verdict == MIR_SAME)
        return record_proof(self->work, self->run, NULL) ? PROVED : LOG_IS_UNWRITABLE;
    if (result.solver_failed)
        return UNTRIED;
    if (self->run->is_tested && result.undecided)
        tell_of_no_witness(self, versions[1].source.function->pass);
    const char *reason = result.undecided ? result.undecided : "the solver does not settle it";
    return record_proof(self->work, self->run, reason) ? STAYS_OPEN : LOG_IS_UNWRITABLE;
}

static int load_and_judge(session *base)
{
    rerun *self = (rerun *)base;
    input versions[2];
    if (load_versions(base, self->paths, versions))
        self->result = judge(self, versions);
    return STATUS_CLEAN;
}

/* The checks that were on in the compile. */
static mir_options options_in(const cJSON *context)
{
    mir_options options = mir_default_options();
    const cJSON *check = NULL;
    cJSON_ArrayForEach(check, member(context, "disabled"))
    {
        if (cJSON_IsString(check))
            (void)mir_switch_checks(&options, check->valuestring, strlen(check->valuestring),
                                    false);
    }
    return options;
}

int replay_open_run(const agenda *work, const open_run *run)
{
    static const char *const suffixes[] = {"before.mir", "after.mir", "json"};
    mir_arena *arena = work->arena;
    const char *paths[3];
    const char *name = NULL;
    for (size_t i = 0; i < 3; i++) {
        name = mir_format(arena, "%s.%s", run->kept, suffixes[i]);
        paths[i] = logged_file(arena, run->folder, name);
        if (!paths[i])
            return refuse_file(run->folder, name, "this is missing, or is no regular file");
    }
    size_t length = 0;
    const char *text = mir_read_file(arena, paths[2], LONGEST_CONTEXT, &length);
    if (!text)
        return refuse_file(run->folder, name, strerror(errno));
    const cJSON *context = cJSON_Parse(text);
    if (!cJSON_IsObject(context))
        return refuse_file(run->folder, name, "this record is damaged");
    rerun self = {.session = {.options = options_in(context), .solver = work->solver},
                  .work = work,
                  .run = run,
                  .paths = {paths[0], paths[1]},
                  .context = context,
                  .result = FILE_IS_DAMAGED};
    run_in_session(&self.session, load_and_judge);
    return self.result;
}
