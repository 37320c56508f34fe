/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/run/preload/watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "plugin/unit/command_line.h"

static watch current;
static bool has_joined, has_left;

static void join_run(void)
{
    Dl_info self;
    if (!dladdr(&current, &self) || *self.dli_fname != '/' ||
        strlen(self.dli_fname) >= sizeof current.folder)
        return;
    const char *name = mir_base_name(self.dli_fname);
    memcpy(current.folder, self.dli_fname, (size_t)(name - 1 - self.dli_fname));
    current.is_hidden = strcmp(name, MIR_RUN_HIDDEN_PRELOAD) == 0;
    current.state = mir_map_run_state(current.folder);
}

const watch *current_watch(void)
{
    static const watch none;
    if (!has_joined) {
        int saved = errno;
        has_joined = true;
        join_run();
        errno = saved;
    }
    return has_left ? &none : &current;
}

static bool is_trusted(const mir_run_state *state, const char *program)
{
    for (int i = 0; i < MIR_MAX_TRUSTED && *state->trusted[i]; i++) {
        char glob[NAME_MAX + 1] = "";
        memcpy(glob, state->trusted[i], NAME_MAX);
        if (fnmatch(glob, mir_base_name(program), 0) == 0)
            return true;
    }
    return false;
}

void note_escape(mir_escape_reason reason, const char *program)
{
    mir_run_state *state = current_watch()->state;
    if (!state || (reason >= MIR_ESCAPE_FIRST_TRUSTABLE && is_trusted(state, program)))
        return;
    uint32_t index = __atomic_fetch_add(&state->escape_count, 1, __ATOMIC_SEQ_CST);
    if (index >= MIR_ESCAPES_NAMED)
        return;
    mir_escape *escape = &state->escapes[index];
    (void)snprintf(escape->program, sizeof escape->program, "%s", program);
    escape->reason = reason;
}

const char *mirverify_leave_run(void)
{
    const char *folder = current_watch()->folder;
    has_left = true;
    return folder;
}
