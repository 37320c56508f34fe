/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `compare` gives the plugin's verdict on one pass, and asks a solver if that leaves anything open.
 */
#include <stdio.h>

#include "core/decide/solution.h"
#include "tools/replay.h"
#include "tools/warnings.h"

static void print_query(const char *status, const char *query)
{
    printf("; obligation: %s\n%s(reset)\n", status, query);
}

static void print_proof(mir_decider *decider, const mir_term *const *conditions, unsigned count)
{
    print_query("proved", mir_print_smtlib(decider->terms, conditions, count).query);
}

static void print_unproved(const mir_comparison *comparison)
{
    mir_map printed = {0};
    for (unsigned i = 0; i < comparison->open.count; i++) {
        mir_terms *terms = comparison->terms;
        const mir_open_obligation *each = &comparison->open.items[i];
        const char *query = mir_print_obligation(terms, each->path, each->condition).query;
        if (!mir_map_at(terms->arena, &printed, mir_hash_text(query, strlen(query)))->number++)
            print_query(comparison->verdict == MIR_TESTED ? "only tested" : "failed", query);
    }
}

static int judge(session *self, input versions[2])
{
    mir_solver printer = {.note_proof = print_proof};
    replay result = replay_pass(self, versions, self->prints_obligations ? &printer : NULL);
    if (self->prints_obligations)
        print_unproved(&result.outcome.comparison);
    if (!is_settled(&result) && self->solver->command) {
        mir_arena_reset(&self->scratch);
        result = replay_with_solver(self, versions, FULL_CREDIT);
    }
    const input *new = &versions[1];
    print_findings(self, &versions[0], new, new->source.function, &result.outcome);
    if (result.outcome.findings.list.count)
        return STATUS_FINDINGS;
    if (result.solver_gave_up)
        print_about_function(new, "note", "the solver reached its limit, which --effort raises");
    if (result.undecided)
        print_about_function(new, "note", "undecided: %s", result.undecided);
    else
        printf("%s%s\n", self->prints_obligations ? "; " : "",
               is_settled(&result) ? "same" : "only tested");
    return is_settled(&result) ? STATUS_CLEAN : STATUS_UNDECIDED;
}

static int compare_files(session *self)
{
    bool compares = false;
    for (int id = 0; id < MIR_CHECK_COUNT; id++)
        compares |=
            mir_checks[id].scope == MIR_SCOPE_CHANGE && mir_check_in(&self->options.enabled, id);
    if (!compares)
        return usage_error("every check of the comparison is disabled");
    input versions[2];
    if (!load_versions(self, (const char *const *)self->files, versions))
        return STATUS_BAD_INPUT;
    return judge(self, versions);
}

int compare_command(int argc, char **argv)
{
    return run_session(&(session_command){TAKES_CHECKS | TAKES_SOLVER, 2, compare_files}, argc,
                       argv);
}
