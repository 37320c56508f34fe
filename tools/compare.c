/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `compare` replays one pass: it judges NEW as the plugin would, having seen OLD. */
#include <stdio.h>

#include "tools/warnings.h"

static int judge(session *self, input *old, input *new)
{
    /* What is wrong with OLD already is not the fault of the pass. */
    mir_history history = {0};
    mir_outcome earlier = verify_subject(self, NULL, &old->subject, &history);
    mir_outcome outcome = verify_subject(self, &old->subject, &new->subject, &history);
    print_findings(self, old, new, new->source.function, &outcome);
    if (outcome.findings.list.count)
        return STATUS_FINDINGS;
    const char *reason = NULL;
    if (outcome.comparison.verdict == MIR_UNDECIDED)
        reason = outcome.comparison.reason;
    else if (outcome.comparison.verdict == MIR_DIFFERS)
        reason = "the two differ, but the old version has a fault that may be the cause";
    else if (outcome.comparison.verdict == MIR_UNCHANGED)
        reason = outcome.skipped ? outcome.skipped : earlier.skipped;
    if (reason) {
        print_about_function(new, "note", "undecided: %s", reason);
        return STATUS_UNDECIDED;
    }
    puts("same");
    return STATUS_CLEAN;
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
