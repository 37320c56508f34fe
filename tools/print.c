/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `print` shows a file in canonical form. */
#include "tools/session.h"

static int print_file(session *self)
{
    input file;
    if (!load_input(self, self->files[0], &file))
        return STATUS_BAD_INPUT;
    print_function(self, file.source.function);
    return STATUS_CLEAN;
}

int print_command(int argc, char **argv)
{
    return run_session(&(session_command){0, 1, print_file}, argc, argv);
}
