/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `liveness` prints a file with its kill and dead flags worked out afresh. */
#include "core/analysis/kills.h"
#include "tools/session.h"

static int recompute_file(session *self)
{
    input file;
    if (!load_input(self, self->files[0], &file))
        return STATUS_BAD_INPUT;
    mir_recompute_flags(&file.subject);
    print_function(self, file.subject.function);
    return STATUS_CLEAN;
}

int liveness_command(int argc, char **argv)
{
    return run_session(&(session_command){0, 1, recompute_file}, argc, argv);
}
