/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `check` verifies each file by itself. */
#include <stdio.h>

#include "tools/warnings.h"

static int check_files(session *self)
{
    int status = STATUS_CLEAN;
    unsigned checked = 0;
    unsigned skipped = 0;
    bool unjudged = false;
    for (int i = 0; i < self->file_count; i++) {
        input file;
        forget_inputs(self);
        if (!load_input(self, self->files[i], &file)) {
            status = STATUS_BAD_INPUT;
            continue;
        }
        mir_outcome outcome = verify_subject(self, NULL, &file.subject, NULL);
        print_findings(self, NULL, &file, file.source.function, &outcome);
        if (outcome.findings.list.count && status == STATUS_CLEAN)
            status = STATUS_FINDINGS;
        unjudged |= outcome.skipped && !mir_opts_out(file.source.function);
        skipped += outcome.skipped != NULL;
        checked += outcome.skipped == NULL;
    }
    if (self->stats || (skipped && status == STATUS_CLEAN))
        fprintf(stderr, "mirverify: %u functions checked, %u skipped\n", checked, skipped);
    return status == STATUS_CLEAN && unjudged ? STATUS_UNDECIDED : status;
}

int check_command(int argc, char **argv)
{
    return run_session(&(session_command){TAKES_CHECKS, 0, check_files}, argc, argv);
}
