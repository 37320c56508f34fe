/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/replay.h"

#include "tools/system.h"
#include "tools/warnings.h"

bool load_versions(session *self, const char *const paths[2], input versions[2])
{
    self->reader.shares = true;
    if (!load_input(self, paths[0], &versions[0]) || !load_input(self, paths[1], &versions[1]))
        return false;
    if (mir_comparable(versions[0].source.function, versions[1].source.function))
        return true;
    print_about_function(&versions[1], "error", "its target or machine is not that of %s",
                         versions[0].path);
    return false;
}

static const char *undecided_reason(const mir_outcome *earlier, const mir_outcome *outcome)
{
    mir_verdict verdict = outcome->comparison.verdict;
    if (verdict == MIR_UNDECIDED)
        return outcome->comparison.reason;
    if (verdict == MIR_DIFFERS)
        return "the two differ, but the old version has a fault that may be the cause";
    return outcome->skipped || verdict != MIR_UNCHANGED ? outcome->skipped : earlier->skipped;
}

replay replay_pass(session *self, input versions[2], mir_solver *solver)
{
    /* What is wrong with the old version already is not the fault of the pass. */
    mir_history history = {0};
    mir_outcome earlier = verify_subject(self, NULL, &versions[0].subject, &history);
    self->comparing_solver = solver;
    replay result = {
        .outcome = verify_subject(self, &versions[0].subject, &versions[1].subject, &history)};
    self->comparing_solver = NULL;
    if (!result.outcome.findings.list.count)
        result.undecided = undecided_reason(&earlier, &result.outcome);
    return result;
}

replay replay_with_solver(session *self, input versions[2], solver_credit credit)
{
    mir_smt_solver bridge = mir_new_smt_solver(credit * self->solver->effort);
    bridge.ask = ask_solver;
    bridge.context = self->solver;
    replay result = replay_pass(self, versions, &bridge.base);
    if (is_settled(&result))
        return result;
    if (bridge.gave_wrong_model && !self->solver->failures++)
        complain("the solver '%s' answered 'sat', and gave no model",
                 printable(&self->scratch, self->solver->command));
    result.solver_failed = bridge.has_failed || bridge.gave_wrong_model;
    result.solver_gave_up = bridge.gave_up && !result.solver_failed;
    return result;
}
