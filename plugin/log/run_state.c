/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/log/run_state.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

mir_run_state *mir_map_run_state(const char *folder)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" MIR_RUN_STATE, folder);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *state = mmap(NULL, sizeof(mir_run_state), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    (void)close(file);
    return state == MAP_FAILED ? NULL : state;
}
