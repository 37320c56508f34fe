/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `compare` replays one pass: it judges NEW as the plugin would, having seen OLD. */
#include <stdio.h>

#include "tools/warnings.h"

/* Why the pass is neither accepted nor reported, or null. */
static const char *undecided_reason(const mir_outcome *earlier, const mir_outcome *outcome)
{
    mir_verdict verdict = outcome->comparison.verdict;
    if (verdict == MIR_UNDECIDED)
        return outcome->comparison.reason;
    if (verdict == MIR_DIFFERS)
        return "the two differ, but the old version has a fault that may be the cause";
    return outcome->skipped || verdict != MIR_UNCHANGED ? outcome->skipped : earlier->skipped;
}

static int judge(session *self, input *old, input *new)
{
    /* What is wrong with OLD already is not the fault of the pass. */
    mir_history history = {0};
    mir_outcome earlier = verify_subject(self, NULL, &old->subject, &history);
    mir_outcome outcome = verify_subject(self, &old->subject, &new->subject, &history);
    print_findings(self, old, new, new->source.function, &outcome);
    if (outcome.findings.list.count)
        return STATUS_FINDINGS;
    const char *reason = undecided_reason(&earlier, &outcome);
    if (reason) {
        print_about_function(new, "note", "undecided: %s", reason);
        return STATUS_UNDECIDED;
    }
    bool proved = outcome.comparison.verdict != MIR_TESTED;
    puts(proved ? "same" : "only tested");
    return proved ? STATUS_CLEAN : STATUS_UNDECIDED;
}

static int compare_files(session *self)
{
    bool compares = false;
    for (int id = 0; id < MIR_CHECK_COUNT; id++)
        compares |=
            mir_checks[id].scope == MIR_SCOPE_CHANGE && mir_check_in(&self->options.enabled, id);
    if (!compares)
        return usage_error("every check of the comparison is disabled");
    input old;
    input new;
    self->reader.shares = true;
    if (!load_input(self, self->files[0], &old) || !load_input(self, self->files[1], &new))
        return STATUS_BAD_INPUT;
    if (!mir_comparable(old.source.function, new.source.function)) {
        print_about_function(&new, "error", "its target or machine is not that of %s", old.path);
        return STATUS_BAD_INPUT;
    }
    return judge(self, &old, &new);
}

int compare_command(int argc, char **argv)
{
    return run_session(&(session_command){TAKES_CHECKS, 2, compare_files}, argc, argv);
}
